subject: {math: toán}

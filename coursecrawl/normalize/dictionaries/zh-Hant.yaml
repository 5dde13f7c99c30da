subject: {chinese: 國語}

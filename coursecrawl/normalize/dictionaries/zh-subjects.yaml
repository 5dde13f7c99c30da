subject: {math: 数学, chinese: 语文, english: 英语}

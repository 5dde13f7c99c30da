edition: {人教版: "人教版, 人教"}

kind: {worksheet: worksheet}

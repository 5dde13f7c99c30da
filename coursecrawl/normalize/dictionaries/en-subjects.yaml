subject: {math: "math, maths, mathematics"}

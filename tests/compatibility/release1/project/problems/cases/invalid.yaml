format: 1
id: INVALID-1
title: A field is misspelt
family: Problems
contract: {statement: Double a number., entry: f}
checks:
  two: {args: [2], expect: 4}
repair: {source: "def f(x): return x * 2"}
failur: {source: "def f(x): return x"}

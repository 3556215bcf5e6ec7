format: 1
id: WRONG-1
title: The repair fails
family: Problems
contract: {statement: Double a number., entry: f}
checks:
  two: {args: [2], expect: 4}
repair: {source: "def f(x): return x"}
failure: {source: "def f(x): return -x"}

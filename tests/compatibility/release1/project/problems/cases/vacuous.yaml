format: 1
id: VACUOUS-1
title: No check catches it
family: Problems
contract: {statement: Double a number., entry: f}
checks:
  two: {args: [2], expect: 4}
repair: {source: "def f(x): return x * 2"}
failure: {source: "def f(x): return x * x"}
attempts:
  stale: {edits: [{old: x + 2, new: x}]}

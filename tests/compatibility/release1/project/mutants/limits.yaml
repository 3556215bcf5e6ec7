format: 1
file: src/arm/limits.py
tests: [tests/test_limits.py]
limits: {seconds: 30}
mutants:
  no-lower-limit:
    why: It forgets one side.
    edits: [{old: "-limit", new: "-99"}]
    caught_by: [test_falls_slowly]
  swapped-arguments:
    edits: [{old: "min(limit, step)", new: "min(step, limit)"}]
    survives: true

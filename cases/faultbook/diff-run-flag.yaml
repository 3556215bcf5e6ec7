format: 1
id: SELF-003
title: diff overlooks a run whose passed flag changed
family: Faultbook
symptom: Two reports that disagree on whether a run passed are found to be alike.
root_cause: Verdicts and observations were compared, but each run's own flag was never read.
scope: It shows only where no verdict and no shared observation changes with the flag.
contract:
  statement: Name each run that both reports hold and whose passed flag differs.
  entry: cases.probes.faultbook_results:flipped
checks:
  alike: {args: [[true, false], [true, false]], expect: []}
  now fails: {args: [[true, true], [true, false]], expect: ['failure, variant 2']}
  now passes: {args: [[false], [true]], expect: ['failure, variant 1']}
  only in the first: {args: [[true, true], [true]], expect: []}
repair:
  file: harness/faultbook/reports/diffing.py
failure:
  edits:
    - old: runs[name] = bool(run["passed"])
      new: ''
  caught_by: [now fails, now passes]
attempts:
  regressions-only:
    why: A bad implementation that starts to pass is the change that matters most.
    edits:
      - old: other.runs.get(run, passed) != passed
        new: passed and not other.runs.get(run, passed)
    caught_by: [now passes]
digests:
  case: "fdc9ded04ad9ada14b5db97af85006a70c0b8115cba77d789cd57f7420ab5c68"
  repair: "d8f7ee84a287ff44e8c6fec7c130a499ff293921b4ccb492745d3f76250327e1"
  failure: "90914f27e5ccb2a4983a8c7c82bce8923fbc6d5c379dabbd09b496c32167f356"
  attempts:
    regressions-only: "2faf4d721c3b1b470e451e47a0a7c6cf55d28569a6086d9570380d6d61dd9019"

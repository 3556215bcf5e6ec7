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
  repair: "e92696408237ff57386e513d39168c31730fcc1b6f749a79cf181e28c82c3604"
  failure: "b9e56c1104730d432b4e14bcb37abe01fb78e54716c031ed412d25f8d95c1068"
  attempts:
    regressions-only: "992d6dc122390cb584206b25a77cb34bc91a05a3e8e915a44709f6317e5f0362"

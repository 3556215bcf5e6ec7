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
  repair: "cef020b8a8526552c1b9c65debe3aad9550fe8069c638ee03ba96e429245bb65"
  failure: "b31443fc0053958efa73d934aff99217838718a65a7026f895a51349128666f2"
  attempts:
    regressions-only: "bac51bd3ccfcddb6d378e15f0b08757eaae4e8c58417f795d1638ad67ba62e92"

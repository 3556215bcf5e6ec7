format: 1
id: SPATIAL-007
title: A sliding joint is wrapped like a hinge
family: Joint limits
evaluation_group: spatial-ik
symptom: A carriage sent more than 3.14 m along its track jumps back by 6.28 m.
root_cause: Whole turns are taken off every joint, though 2π metres is a real distance.
why_it_matters: Short axes never show it; the first long track does.
scope: A slide with no limits, so that the turns are counted from its start.
contract: cases/spatial-solve/_contract.yaml
checks:
  2 m along:
    args: [workcell, [2], [], 0]
    expect: &solved {success: true, on_target: true, in_limits: true, start_kept: true}
  5 m along:
    args: [workcell, [5], [], 0]
    expect: *solved
  a wrist roll a turn away:
    args: [offset6, [0.5, 0.3, 1.4, 0, 0.8, 4.5], [0.5, 0.3, 1.4, 0, 0.8, -0.9], 0]
    expect: *solved
  6 m back:
    args: [workcell, [-6, 0.4, -1], [], 1]
    expect: *solved
  an unlimited hinge that would wind up:
    args: [elbow3, [2.9, 1.2, 2.5], [], 0]
    expect: *solved
  from 10 m to the origin:
    args: [workcell, [0], [10], 0]
    expect: *solved
  a twist past its stop:
    args: [workcell, [0, -0.5, 1.2, -0.1, 2.5], [0, -0.5, 1.2, -0.1, 6.4], 0]
    expect: *solved
variants:
  - [2 m along, 5 m along, a wrist roll a turn away]
  - [6 m back, an unlimited hinge that would wind up]
  - [from 10 m to the origin, a twist past its stop]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: self.hinge * outside
      new: outside
  caught_by: [5 m along]
attempts:
  no-wrapping:
    why: >-
      The hinges needed it: they now stop at a limit, or wind past a half turn.
    edits:
      - old: q - self.hinge * outside * math.tau * np.round((q - middle) / math.tau)
        new: q
digests:
  case: "d810220c285116ee2e9b3c45f8cd3786bcdc3983401bee451f1414e5f59a767c"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "64b8d565b8e07aaf13b9ebc9c70d28cc2eb27c998a03a55e6da81b24e7c590e1"
  attempts:
    no-wrapping: "e01089c1f875da3302db08bf04ff8972526fcb2579eb215eab763440ab39f194"

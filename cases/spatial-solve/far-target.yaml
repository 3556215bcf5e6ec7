format: 1
id: SPATIAL-019
title: Damping that grows with the error halts the arm far from its target
family: Damping
evaluation_group: spatial-ik
symptom: A carriage gives up on a target 60 m along its track.
root_cause: >-
  λ² is proportional to the squared error, so a large error gives a step too short to count as
  progress.
why_it_matters: The damping law is sound at arm's length, where it is usually tested.
scope: Slides with tens of metres to go.
contract: cases/spatial-solve/_contract.yaml
checks:
  3 m on:
    args: [workcell, [3], [], 0]
    expect: &solved {success: true, on_target: true, in_limits: true, start_kept: true}
  80 m on:
    args: [workcell, [80], [], 0]
    expect: *solved
  85 m back and lower:
    args: [workcell, [-85, -0.5, 1.2, -0.3], [], 0]
    expect: *solved
  far to the side:
    args: [workcell, [], [], 0, [0, 50, 0]]
    expect: {success: false, on_target: false, in_limits: true, start_kept: true}
  home from 90 m:
    args: [workcell, [], [90], 0]
    expect: *solved
  home from 10 m:
    args: [workcell, [], [10], 0]
    expect: *solved
variants:
  - [3 m on, 80 m on]
  - [85 m back and lower, far to the side]
  - [home from 90 m, home from 10 m]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: error /= max(size, 1)
      new: pass
  caught_by: [80 m on]
attempts:
  more-patience:
    why: The damping doubles with each slow step, so waiting longer gains nothing.
    edits:
      - old: error /= max(size, 1)
        new: pass
      - old: PATIENCE = 10
        new: PATIENCE = 40
digests:
  case: "a66eb1f5c084f58cc7e67d53461518f960bf9e6e69212d8972e3cf3bdb0e9d8a"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "dbe81a01adb25087036811d6bd925eb2f47017aee4df0d61429e6bc4c9b7ba39"
  attempts:
    more-patience: "08ca416711a416c2674975b9e97727a5c4bb50bfb2561422343f51c3948066da"

format: 1
id: SPATIAL-008
title: A valid solution a whole turn away is missed
family: Joint limits
evaluation_group: spatial-ik
symptom: >-
  A hinge rests on its limit and the target is refused, though the same angle is legal at the other
  end.
root_cause: A hinge that passes a limit is clipped, without trying a turn more or less.
why_it_matters: Tool flanges often have more than a turn of travel.
scope: Hinges with about a turn of travel or more, and no restart.
contract: cases/spatial-solve/_contract.yaml
checks:
  a roll inside its range:
    args: [offset6, [0.5, 0.3, 1.4, 0, 0.8, 1], [], 0]
    expect: &solved {success: true, on_target: true, in_limits: true, start_kept: true}
  a roll under its lower stop:
    args: [offset6, [0.5, 0.3, 1.4, 0, 0.8, 4.5], [0.5, 0.3, 1.4, 0, 0.8, -0.9], 0]
    expect: *solved
  a roll over its upper stop:
    args: [offset6, [0.5, 0.3, 1.4, 0, 0.8, 0], [0.5, 0.3, 1.4, 0, 0.8, 5.5], 0]
    expect: *solved
  a roll well past a half turn:
    args: [offset6, [0.5, 0.3, 1.4, 0, 0.8, 4.2], [0.5, 0.3, 1.4, 0, 0.8, 3], 0]
    expect: *solved
  a forearm over its upper stop:
    args: [offset6, [0.5, 0.3, 1.4, -2.9, 0.8], [0.5, 0.3, 1.4, 2.8, 0.8], 0]
    expect: *solved
  two hinges past a half turn:
    args: [offset6, [3.25, 0.3, 1.4, -3.3, 0.8, 4], [3, 0.3, 1.4, -3, 0.8, 3], 0]
    expect: *solved
variants:
  - [a roll inside its range, a roll under its lower stop]
  - [a roll over its upper stop, a roll well past a half turn]
  - [a forearm over its upper stop, two hinges past a half turn]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: q - self.hinge * outside * math.tau * np.round((q - middle) / math.tau)
      new: q
  caught_by: [a roll under its lower stop]
attempts:
  wrap-to-pi:
    why: A lopsided range holds angles beyond ±π whose wrapped twins are outside it.
    edits:
      - old: self.hinge * outside * math.tau * np.round((q - middle) / math.tau)
        new: self.hinge * math.tau * np.round(q / math.tau)
digests:
  case: "e2c23eb0cc2361d8bd0d75bff8af7277a3647e9ec0f53e0b19612824fe3ca2d8"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "e01089c1f875da3302db08bf04ff8972526fcb2579eb215eab763440ab39f194"
  attempts:
    wrap-to-pi: "3b808e71b3e59e6ad5230b453ece18e4f0cc12925dc0cdd13090727f862ea376"

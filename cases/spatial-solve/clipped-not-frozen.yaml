format: 1
id: SPATIAL-016
title: A joint at its limit is clipped but stays in the step
family: Joint limits
evaluation_group: spatial-ik
symptom: Reachable targets stall with one joint on its limit.
root_cause: The step counts on a joint that cannot move, so the others never make up for it.
why_it_matters: Restarts hide the loss, at the price of time and of jumps between branches.
scope: One descent, with no restart.
contract: cases/spatial-solve/_contract.yaml
checks:
  no limit met:
    args: [arm7, [0.5, 0.2], [], 0]
    expect: &solved {success: true, on_target: true, in_limits: true, start_kept: true}
  seven joints:
    args: [arm7, [-2.2, 0.3, 1.9, 0.6, 2.5, 1.8, 0.1], [], 0]
    expect: *solved
  a start on a limit:
    args: [offset6, [], [0.5, 1.7], 0]
    expect: *solved
  lopsided limits:
    args: [offset6, [1.9, -0.4, 0.9, 1, -0.7, 1.6], [], 0]
    expect: *solved
  hung from a rail:
    args: [rail7, [-3.6, -2.1, 1, -2, -2, 0.6, 0.5], [], 0]
    expect: *solved
  from the end of the rail:
    args: [rail7, [-2.6, -1.7, 0.5, 2.1, 0.3, -2.8, -1.3], [4], 0]
    expect: *solved
variants:
  - [no limit met, seven joints]
  - [a start on a limit, lopsided limits]
  - [hung from a rail, from the end of the rail]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: held = free & (moved == q)
      new: held = np.zeros_like(free)
  caught_by: [seven joints]
attempts:
  freeze-on-contact:
    why: A joint that has touched its limit can never leave it, even when the step points inwards.
    edits:
      - old: held = free & (moved == q)
        new: held = free & ((q == self.lower) | (q == self.upper))
digests:
  case: "fc93ec79ba9b6b40d1a75df5fb987fc3be4db3df9e67be467b9f6302ae88a359"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "e3f25253d5a2df99f06c49a4920054ceca179656604342be34a1bbe88d591c5f"
  attempts:
    freeze-on-contact: "a2894febafd318df9f8dc7d2c9cd8193c478b5c0ca9b46870621b56fdeb948a8"

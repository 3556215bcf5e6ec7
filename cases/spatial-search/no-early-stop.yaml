format: 1
id: SPATIAL-021
title: Restarts go on after a descent has converged
family: Restarts
evaluation_group: spatial-ik
symptom: An easy target takes as long as an impossible one.
root_cause: The loop runs all its restarts, and picks the best afterwards.
why_it_matters: With the default of 20, every call is about 20 times slower.
scope: Work is counted in steps, not in time.
contract: cases/spatial-search/_contract.yaml
checks:
  solved at once:
    args: [arm7, [1.6, 0.4, 1.2, -2, 0.8, 1.9, -0.5], [], 3, 0]
    expect: {success: true, joints: [1.7379784, 0.2867091, -1.9796988, 2, -2.4535701, 1.991139, -0.6062614], iterations: 8}
  with a posture:
    args: [arm7, [-2.2, 1.1, 1, -1.5, 1, 2, -1.7], [], 1, 0, null, null, []]
    expect: {success: true, joints: [-0.6079705, -1.1899252, -0.8992565, 1.5, 0.7091599, 0.8464651, -2.8292339], iterations: 61}
  solved by the second restart:
    args: [offset6, [1, 0.6, 0.3, 1.4, 0.8, 5.3], [], 3, 1]
    expect: {success: true, joints: [1, 0.6, 0.3, 1.4, 0.8, 5.3], iterations: 46}
  at full stretch:
    args: [elbow3, [0, 0, 0], [], 1, 0]
    expect: {success: true, joints: [-3.73e-5, 8.39e-5, -4.66e-5], iterations: 14}
  hung from a rail with a posture:
    args: [rail7, [-2.5, -0.5, 1.2, 2.3, 1.1, -0.9, 1.5], [], 2, 4, null, null, []]
    expect: {success: true, joints: [-2.4394089, -1.4846236, -1.6, -2.376706, -1.3647653, 1.2967035, -0.6065042], iterations: 34}
  unlimited hinges from a restart:
    args: [elbow3, [0, 0, 0], [0, 0, 0], 3, 2, [-0.4, 0, 0]]
    expect: {success: true, joints: [-0.8230337, 1.9823132, -1.1592795], iterations: 19}
variants:
  - [solved at once, with a posture]
  - [solved by the second restart, at full stretch]
  - [hung from a rail with a posture, unlimited hinges from a restart]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: |-
        if best.converged:
            break
      new: ""
  caught_by: [solved at once]
attempts:
  stop-at-zero:
    why: Rounding keeps the error above zero, so the loop still runs to its end.
    edits:
      - old: "if best.converged:"
        new: "if not best.error.any():"
digests:
  case: "ae65f0e1bedd8884cd5c97f21434a8ad8c422d49b8606396bf9d09d87eb829d4"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "e610b975eddb6c1b75db86ac57ab00ea9e8d2a66423176360373c010b49affaf"
  attempts:
    stop-at-zero: "4e7b4efe6a228c7853353df97d8ba0c1571c6ec5dfea68fbd011a32a0442826e"

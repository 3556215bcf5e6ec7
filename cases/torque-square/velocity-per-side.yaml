format: 1
id: TORQUE-001
title: The quintic's velocity is not divided by the duration
family: Computed torque
symptom: The arm runs ahead of the path on slow sides and behind it on fast ones.
root_cause: The derivative is taken with respect to the fraction of the side, not to time.
why_it_matters: Position and velocity references disagree, and the feedback fights itself.
scope: Invisible when a side takes one second.
contract: cases/torque-square/_contract.yaml
checks:
  at the start:
    args: [0, [0.3, 0.3], 0.1, 2]
    expect: {position: [0.25, 0.25], velocity: [0.0, 0.0]}
  middle of the first side:
    args: [1, [0.3, 0.3], 0.1, 2]
    expect: {position: [0.3, 0.25], velocity: [0.09375, 0.0]}
  fourth side of one second:
    args: [3.3, [0.3, 0.3], 0.1, 1]
    expect: {position: [0.25, 0.333692], velocity: [0.0, -0.1323]}
  early on the second side:
    args: [0.6, [0.2, -0.1], 0.2, 0.5]
    expect: {position: [0.3, -0.188416], velocity: [0.0, 0.3072]}
  before the start:
    args: [-0.5, [0.3, 0.3], 0.1, 2]
    expect: {position: [0.25, 0.25], velocity: [0.0, 0.0]}
  late on the third side:
    args: [8.4, [0, 0.4], 0.05, 3]
    expect: {position: [-0.022104, 0.425], velocity: [-0.0128, 0.0]}
variants:
  - [at the start, middle of the first side]
  - [fourth side of one second, early on the second side]
  - [before the start, late on the third side]
repair:
  file: reference/computed_torque.py
failure:
  edits:
    - old: 30 * (u - u**2) ** 2 / seconds
      new: 30 * (u - u**2) ** 2
attempts:
  divide-by-the-square:
    why: The square of the duration belongs to the acceleration.
    edits:
      - old: 30 * (u - u**2) ** 2 / seconds
        new: 30 * (u - u**2) ** 2 / seconds**2
digests:
  case: "ff49fd4eb04cfad2adb422de9e155bdf7101bc9cd011e133181b765da80388cd"
  repair: "89dfc4bd19d2e208bfd3148ccaa954b0bed105946000f40eabe8fd5767f169ff"
  failure: "fc06cb719b048762a067e9876657e16d7e11dbe9f57bc6fab51ad17b0e587069"
  attempts:
    divide-by-the-square: "a3b686c161f4192c188c5b65ea761ca129d1e4751b3d1468065a68f34e2f4cad"

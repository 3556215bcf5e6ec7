format: 1
id: SPATIAL-011
title: acos loses small rotations
family: Rotations
evaluation_group: spatial-ik
symptom: The angle error reads zero, or jumps in steps of 3e-8 rad, as the solver closes in.
root_cause: The angle is 2·acos(w), and w = cos(θ/2) rounds to 1 for any θ under about 2e-8.
why_it_matters: Finite differences and tight stopping rules both work at that scale.
scope: Turns of a microradian or less.
contract: cases/spatial-pose-error/_contract.yaml
checks:
  a radian:
    args: [arm7, [], [0, 0, 0], [0, 1, 0], 1]
    expect: [0, 0, 0, 0, 1, 0]
  10 nanoradians:
    args: [arm7, [], [0, 0, 0], [1e-8, 0, 0], 1]
    expect: [0, 0, 0, 1e-8, 0, 0]
  a microradian:
    args: [offset6, [], [0, 0, 0.2], [0, 6e-7, 8e-7], 1]
    expect: [0, 0, 0.2, 0, 6e-7, 8e-7]
  a nanoradian:
    args: [offset6, [], [0, 0, 0], [0, 0, -1e-9], 1]
    expect: [0, 0, 0, 0, 0, -1e-9]
  a shift and a tiny turn:
    args: [rail7, [2, 1], [0.3, -0.2, 0.1], [3e-9, -4e-9, 0], -1]
    expect: [0.3, -0.2, 0.1, 3e-9, -4e-9, 0]
  a tiny quaternion:
    args: [rail7, [], [0, 0, 0], [0.2, 0, 0.4], 1e-30]
    expect: [0, 0, 0, 0.2, 0, 0.4]
variants:
  - [a radian, 10 nanoradians]
  - [a microradian, a nanoradian]
  - [a shift and a tiny turn, a tiny quaternion]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: mujoco.mju_quat2Vel(rotation, turn, 1)
      new: |-
        turn *= math.copysign(1, turn[0])
        rotation = 2 * np.arccos(turn[0]) * turn[1:] / (math.hypot(*turn[1:]) or 1)
  caught_by: [10 nanoradians]
attempts:
  clamp:
    why: Clamping removes the NaN when w rounds above 1, but the digits are already gone.
    edits:
      - old: mujoco.mju_quat2Vel(rotation, turn, 1)
        new: |-
          turn *= math.copysign(1, turn[0])
          rotation = 2 * np.arccos(min(turn[0], 1)) * turn[1:] / (math.hypot(*turn[1:]) or 1)
digests:
  case: "3432b258fe17bfaf1edb2d8ecf26fc1b87a6bdd6dcc0a7518671c4524abdd6c1"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "f7a8163d37f7283827f8bd577b17849b7882d546c4b4b9dc15f4ff882b59b023"
  attempts:
    clamp: "0bc0acd63853b3e6d6e7eb43b61213bf65cdeab91f57021293e9e47163183cc0"

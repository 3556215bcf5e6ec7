format: 1
id: TORQUE-009
title: The branch is chosen by the smallest wrapped |q₂|
family: Computed torque
symptom: The reference flips between the two elbows at random, and the motors saturate.
root_cause: Both branches have the same |q₂|, so rounding in the wrap decides.
why_it_matters: Each pose is a correct solution, so a test of the IK alone passes.
scope: Which samples flip depends on the last digit, so the size of the error varies by machine.
contract: cases/torque-lap/_contract.yaml
checks:
  small quick square:
    args: [{side: 0.002, seconds: 0.06}]
    expect:
      seconds: 0.24
      last_pose: [1.62412711, -1.62603164]
      rms_mm: 0.02824991
      max_mm: 0.04319884
      peak_torque: 1.2963086
      saturated_steps: 0
  soft gains near the base:
    args: [{centre: [0.2, 0.1], side: 0.003, seconds: 0.08, kp: 100, kd: 20}]
    expect:
      seconds: 0.32
      last_pose: [1.72668471, -2.40595145]
      rms_mm: 0.02442028
      max_mm: 0.03766706
      peak_torque: 0.97909033
      saturated_steps: 0
  stiff gains further out:
    args: [{centre: [0.35, 0.33], side: 0.001, seconds: 0.05, kp: 900, kd: 60}]
    expect:
      seconds: 0.2
      last_pose: [1.45016289, -1.3494639]
      rms_mm: 0.01832246
      max_mm: 0.02785739
      peak_torque: 0.99736382
      saturated_steps: 0
  published square:
    args: [{}]
    ensures: >-
      result["rms_mm"] <= 0.010 and result["max_mm"] <= 0.015
      and result["peak_torque"] <= 0.08 and result["saturated_steps"] == 0
      and math.isclose(result["seconds"], 8, abs_tol=0.002)
      and math.dist(result["last_pose"], [1.77888841, -1.91751631]) <= 0.002
variants:
  - [small quick square]
  - [soft gains near the base]
  - [stiff gains further out, published square]
repair:
  file: reference/computed_torque.py
failure:
  edits:
    - old: poses.append(poses[-1] + min(moves, key=np.linalg.norm))
      new: |
        both = arm.closed_form(position)
        poses.append(min(both, key=lambda q: abs((q[1] + math.pi) % math.tau - math.pi)))
attempts:
  smallest-pose:
    why: >-
      The tie is broken, but by distance from zero, which picks the elbow that the arm is not in.
    edits:
      - old: poses.append(poses[-1] + min(moves, key=np.linalg.norm))
        new: poses.append(min(arm.closed_form(position), key=np.linalg.norm))
digests:
  case: "c9703aa52c7f1f0d228d36a75053362a9ce97b6d5c6e36f5bcc20065c16c6bfd"
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "27d4d966d5cdb1522f8f812c2a9ed7c09ee464ded749dd3bc442d59dc7f2f22f"
  attempts:
    smallest-pose: "ba2dc5e666604384516b31cb228e022aaac9e329d707e563c55cda646f94f664"

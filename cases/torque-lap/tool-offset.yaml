format: 1
id: TORQUE-015
title: The tool's offset is missing from the kinematics
family: Computed torque
symptom: The square is drawn neatly, 15 mm from where it should be.
root_cause: The forearm is taken to be as long as the upper arm, but the site lies beyond its end.
why_it_matters: The joints track perfectly, so only a measurement at the tip shows it.
scope: An offset along the forearm.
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
variants:
  - [small quick square]
  - [soft gains near the base]
  - [stiff gains further out]
repair:
  file: reference/computed_torque.py
failure:
  edits:
    - old: return offsets[:, 0]
      new: return offsets[[0, 0], 0]
attempts:
  move-the-square:
    why: >-
      The offset turns with the forearm, so a fixed shift along x cancels it in one pose at most.
    edits:
      - old: return offsets[:, 0]
        new: return offsets[[0, 0], 0]
      - old: links_of(model), targets,
        new: links_of(model), targets - (0.015, 0),
digests:
  case: "c87531779bdcb5971bf96c22190ce0104dafd84bc2cd60270c5c024ea1020210"
  repair: "89dfc4bd19d2e208bfd3148ccaa954b0bed105946000f40eabe8fd5767f169ff"
  failure: "6a672e362e86d4ca10df03c411d4fd569562c4c7a747422652a77c1097be288a"
  attempts:
    move-the-square: "aaa57f9bc62e98b6f5d34a55a1c674e7c756f925a37f13a8a2f3a550da332ec4"

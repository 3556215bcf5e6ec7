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
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "140bee84beb8dc254a21c34e08f7431224465c36f8732bc6c0e724f0230042cf"
  attempts:
    move-the-square: "41bbc4bfef2c0787cd615f053a087c1a145c575f0750a1b04b0bc2e7fa5c37fe"

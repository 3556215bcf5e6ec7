format: 1
id: TORQUE-010
title: Joint damping is not compensated
family: Computed torque
symptom: The tip trails the path by tenths of a millimetre, in step with its speed.
root_cause: qfrc_bias holds no passive forces, and the law leaves qfrc_passive out.
why_it_matters: A check for "under a millimetre" passes with errors some forty times too large.
scope: Models with joint damping or springs.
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
    - old: inertia @ command + data.qfrc_bias - data.qfrc_passive
      new: inertia @ command + data.qfrc_bias
attempts:
  add-it:
    why: qfrc_passive acts on the arm, so adding it doubles the drag.
    edits:
      - old: inertia @ command + data.qfrc_bias - data.qfrc_passive
        new: inertia @ command + data.qfrc_bias + data.qfrc_passive
digests:
  case: "36e2fb19c79941144811ae057e85a1ad48c9fde0038909393d53830b33b91b82"
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "93a52511f9e975c8a682ba0a06009ecee241d0716bb73a9d2e372054c1284ab7"
  attempts:
    add-it: "325d659381f0038c1f28a355fc1546237fafe53d62013f033aab28d2d5c2759e"

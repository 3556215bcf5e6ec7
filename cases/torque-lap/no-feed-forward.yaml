format: 1
id: TORQUE-011
title: The reference acceleration is left out
family: Computed torque
symptom: The tip lags as each side begins and overshoots as it ends.
root_cause: Without q̈_d, an error must build up before the arm accelerates.
why_it_matters: >-
  The error is about q̈/kp: under a millimetre here, and four times that at twice the pace.
scope: Any path that accelerates.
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
    - old: acceleration + kp * (q - data.qpos)
      new: kp * (q - data.qpos)
attempts:
  stiffer:
    why: Four times the gain leaves a quarter of the error, still far over the bound.
    edits:
      - old: acceleration + kp * (q - data.qpos)
        new: 4 * kp * (q - data.qpos)
digests:
  case: "3360d3dacbd39fd685f865f07f644285e1433ff8a52167685e24097bd221785c"
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "a9acb8b535521775e02f7763f89e76e6855fe037d66f78f08fe6f4ed510d4dd9"
  attempts:
    stiffer: "4b03a65ae5993b89f8cb47d9eb51a05f61c9f307d2e2841801ed4097c09e2bd7"

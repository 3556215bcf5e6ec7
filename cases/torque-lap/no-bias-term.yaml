format: 1
id: TORQUE-012
title: Coriolis and centrifugal forces are not compensated
family: Computed torque
symptom: The error is a few times what it should be, worst in the middle of a side.
root_cause: qfrc_bias is taken for gravity alone and dropped from a model that has none.
why_it_matters: It grows with the square of the speed, so a slow test hides it.
scope: Only the tight bounds catch it on the default lap.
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
      new: inertia @ command - data.qfrc_passive
attempts:
  subtract-it:
    why: qfrc_bias stands on the same side as M·q̈, so subtracting it doubles the error.
    edits:
      - old: inertia @ command + data.qfrc_bias - data.qfrc_passive
        new: inertia @ command - data.qfrc_bias - data.qfrc_passive
digests:
  case: "123445e250bb035a0dd996221e5cbdeba00ca8c24b15a8b16a91a04d0b837959"
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "f722c01e4e1a3d7c27dab16917e281f19512758b658237a2d5ffa6e46ffefa2c"
  attempts:
    subtract-it: "df46270496384142da4d5b15b66bbe47bce918dfa95133a88efa362f4e4cd8d0"

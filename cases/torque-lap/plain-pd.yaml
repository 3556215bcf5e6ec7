format: 1
id: TORQUE-013
title: A PD law stands in for computed torque
family: Computed torque
symptom: The square looks right, with errors over ten times the bound.
root_cause: Gains of 100 and 5 act on the torque directly, with the bias added and no inertia.
why_it_matters: >-
  The peak torque is the same and the error is under a millimetre, so loose checks cannot tell the
  two apart.
scope: PD with gravity compensation is a sound controller; it is wrong only under this contract.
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
      new: 100 * (q - data.qpos) + 5 * (rate - data.qvel) + data.qfrc_bias
attempts:
  double-the-gains:
    why: The error halves, and stays several times the bound.
    edits:
      - old: inertia @ command + data.qfrc_bias - data.qfrc_passive
        new: 200 * (q - data.qpos) + 10 * (rate - data.qvel) + data.qfrc_bias
digests:
  case: "dc3aaac7647db88fc773fed189e0f2df985d73fd96be0cd0c223d3573091f81d"
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "f3ce40e52cab6a49d1707b7923c36ef887a6095bf299fb3a26bfa31bafa5bcfc"
  attempts:
    double-the-gains: "ac1e9d7eb3ff899542b7cae00f95d7dd4c76c7f8aff1b88a6ac186049d02bdd4"

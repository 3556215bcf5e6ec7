format: 1
id: TORQUE-014
title: The law and the log read the step before
family: Computed torque
symptom: The logged tip is one step behind, and the first torque is computed with no inertia.
root_cause: >-
  mj_step integrates last, so the positions, inertia and bias that it leaves belong to the old
  state.
why_it_matters: The lag reads as tracking error, and gains are tuned against it.
scope: Loops that set the control and call mj_step with nothing between.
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
    - old: mujoco.mj_step1(model, data)
      new: ''
    - old: mujoco.mj_step2(model, data)
      new: mujoco.mj_step(model, data)
attempts:
  refresh-kinematics:
    why: The tip is current, but the inertia, bias and passive forces are still a step old.
    edits:
      - old: mujoco.mj_step1(model, data)
        new: mujoco.mj_kinematics(model, data)
      - old: mujoco.mj_step2(model, data)
        new: mujoco.mj_step(model, data)
digests:
  case: "13e20331f73ab27184d12b3bf9f9de3ea5bfc3bb7b53d8865361cf6af85a5810"
  repair: "89dfc4bd19d2e208bfd3148ccaa954b0bed105946000f40eabe8fd5767f169ff"
  failure: "69327af2dbea5bfb6155e5157c96e396070116421d635e106b390c7f2aa087b6"
  attempts:
    refresh-kinematics: "368a3af4168f840c72e255e986ed93a0762d1e21278fd73a1c19377863f19c71"

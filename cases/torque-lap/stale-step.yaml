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
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "97c89673722d261696fb0c55d8b47ff9340da001bbc90ae9145426215254248d"
  attempts:
    refresh-kinematics: "a793cccd0ed67873efddf816aaf954b83f9d81fbecb66e57e1dd4a1bf6b240d3"

format: 1
id: TORQUE-016
title: Saturation is looked for after the limit has cut the torque
family: Computed torque
symptom: A lap too fast for the motors reports a peak of exactly 5 N·m and no saturation.
root_cause: The log holds the clipped torque, which can never be outside the range.
why_it_matters: The figure that should size the motors only repeats their limit.
scope: Laps that ask for more than 5 N·m.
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
  too fast for the motors:
    args: [{side: 0.01, seconds: 0.04}]
    expect:
      seconds: 0.16
      last_pose: [1.63029181, -1.64638104]
      rms_mm: 2.65590525
      max_mm: 4.08407203
      peak_torque: 16.4671398
      saturated_steps: 32
  far too fast:
    args: [{centre: [0.2, 0.3], side: 0.02, seconds: 0.02}]
    expect:
      seconds: 0.08
      last_pose: [1.98337834, -1.90638202]
      rms_mm: 13.20713699
      max_mm: 19.50127748
      peak_torque: 117.67443916
      saturated_steps: 41
  just too fast:
    args: [{centre: [0.35, 0.2], side: 0.004, seconds: 0.04}]
    expect:
      seconds: 0.16
      last_pose: [1.40775685, -1.72449339]
      rms_mm: 0.07989422
      max_mm: 0.12835129
      peak_torque: 5.19731454
      saturated_steps: 8
variants:
  - [small quick square, too fast for the motors]
  - [far too fast]
  - [just too fast]
repair:
  file: reference/computed_torque.py
failure:
  edits:
    - old: data.ctrl = torque(model, data, wanted, kp, kd)
      new: data.ctrl = torque(model, data, wanted, kp, kd).clip(*model.actuator_ctrlrange.T)
attempts:
  count-at-the-limit:
    why: The steps are counted, but the peak still hides how much was asked for.
    edits:
      - old: data.ctrl = torque(model, data, wanted, kp, kd)
        new: data.ctrl = torque(model, data, wanted, kp, kd).clip(*model.actuator_ctrlrange.T)
      - old: torques != np.clip(torques, low, high)
        new: (torques <= low) | (torques >= high)
digests:
  case: "e5b41470efd5ae11d10e298be54210c8bb0269ce0569beb851354d7e10c487af"
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "fa2ec6976c0ae0b9cac987f823e1495a5191ca7b6cbc6fc21f519947b3f91115"
  attempts:
    count-at-the-limit: "2033c55b88a30aa4fa3dfbfbc0ba2aa74188f712ce10288589e915655f462cc8"

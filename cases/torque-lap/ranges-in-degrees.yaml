format: 1
id: TORQUE-007
title: Joint ranges written in radians are read as degrees
family: Computed torque
symptom: The arm is flung towards its stretched pose and the motors saturate.
root_cause: >-
  MJCF reads angles as degrees unless the compiler is told otherwise, so ±3.14 is a range of ±0.055
  rad.
why_it_matters: The controller is right and looks broken; the fault is one attribute of the model.
scope: An edit to the model, not to the code.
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
    - file: reference/models/arm2.xml
      old: <compiler angle="radian"/>
      new: <compiler/>
attempts:
  quarter-turns:
    why: The ranges are now in degrees, but the elbow needs more than 90 of them.
    edits:
      - file: reference/models/arm2.xml
        old: <compiler angle="radian"/>
        new: <compiler/>
      - file: reference/models/arm2.xml
        old: range="-3.14 3.14"
        new: range="-90 90"
digests:
  case: "d8f4341213f71460d002c01a1d6c3fb31d1dbcd796b7a3d81ba9b33ec4a6a69f"
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "58537706107ce254f461e6b6891b2a429de91839ef6b56cd2988a3f02970a884"
  attempts:
    quarter-turns: "a346c7a59cb14d19e17cee2013a2709f6ca18359fdaf046ea7b0960342804e36"

format: 1
id: TORQUE-008
title: Decorative geoms collide with the arm
family: Computed torque
symptom: The tip is dragged off the square and the motors saturate.
root_cause: >-
  The pedestal and the paper overlap the arm, and a geom takes part in contacts unless told not to.
why_it_matters: Contact forces are not in the control law, and nothing in the picture looks wrong.
scope: An edit to the model. The size of the error depends on how the scenery overlaps.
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
      old: contype="0" conaffinity="0"
      new: ''
attempts:
  contype-only:
    why: >-
      A pair collides if either geom's contype meets the other's conaffinity, so both must be
      cleared.
    edits:
      - file: reference/models/arm2.xml
        old: contype="0" conaffinity="0"
        new: contype="0"
digests:
  case: "d893af9ec4bed24feefdf39be9a0de694fdb6435bd22cb5042c2a1a43f4b3cd4"
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "e0c13f0501833c9d0fb6b212ba69bb654ebcf9aa36faf3bf5a283be5bd95ea90"
  attempts:
    contype-only: "29a9bf3763ed349271fad441f94e6c06a4f2752942f399be973fffb2a8212678"

format: 1
id: TORQUE-004
title: The shoulder reference jumps a whole turn at ±π
family: Computed torque
symptom: Behind the base the arm suddenly unwinds the long way round.
root_cause: >-
  The nearest branch is found with wrapped differences, but the closed form's own angle is stored.
why_it_matters: A step of 2π in the reference saturates the motors.
scope: Paths that take a joint through ±π.
contract: cases/torque-joints/_contract.yaml
checks:
  two samples:
    args: [[0.3, 0.315], [[0.25, 0.25, 0.1, 0], [0.26, 0.25, 0.1, 0]], 0.1]
    expect:
      q: [[1.77888841, -1.91751631], [1.74397648, -1.88896817]]
      rate: [[-0.35102413, 0.28128911], [-0.34726533, 0.28967119]]
      acceleration: [[0.03758797, 0.08382075], [0.03758797, 0.08382075]]
  shoulder rising through a half turn:
    args:
      - [0.5, 0.5]
      - [[-0.3, 0.6, -0.2, -0.1], [-0.5, 0.48, -0.2, -0.1], [-0.62, 0.3, -0.1, -0.2]]
      - 1
    expect:
      q: [[2.86992581, -1.67096375], [3.18160301, -1.61000637], [3.50194069, -1.62201872]]
      rate: [[0.33333333, 0.0], [0.19983341, 0.20815999], [0.32061532, 0.00801051]]
      acceleration: [[-0.13349993, 0.20815999], [-0.00635901, 0.00400525], [0.12078191, -0.20014949]]
  shoulder falling through a half turn:
    args: [[0.3, 0.315], [[-0.35, 0.2, 0.1, 0.2], [-0.25, 0.33, 0.2, 0.2]], 0.5]
    expect:
      q: [[-2.77628757, -1.71267395], [-3.20462893, -1.66524887]]
      rate: [[-0.58208677, 0.05344708], [-0.76639129, 0.17007023]]
      acceleration: [[-0.36860905, 0.2332463], [-0.36860905, 0.2332463]]
  turning a corner:
    args: [[0.4, 0.6], [[0.2, -0.5, 0.2, 0], [0.21, -0.5, 0.1, 0.1], [0.21, -0.49, 0, 0.3]], 0.05]
    expect:
      q: [[0.17004895, -2.07050137], [0.17899405, -2.06079532], [0.20615759, -2.0843206]]
      rate: [[0.18440744, 0.18988507], [0.35645317, -0.13694749], [0.82070598, -0.70319966]]
      acceleration: [[3.44091448, -6.53665106], [6.36298531, -8.93084728], [9.28505614, -11.32504349]]
  long forearm through a half turn:
    args: [[0.4, 0.6], [[-0.1, 0.6, -0.3, 0], [-0.3, 0.52, -0.3, -0.1]], 0.7]
    expect:
      q: [[2.94986632, -1.88862003], [3.32434684, -1.90974949]]
      rate: [[0.38512636, 0.13159034], [0.3855674, 0.16788547]]
      acceleration: [[0.00063006, 0.05185019], [0.00063006, 0.05185019]]
variants:
  - [two samples, shoulder rising through a half turn]
  - [shoulder falling through a half turn]
  - [turning a corner, long forearm through a half turn]
repair:
  file: reference/computed_torque.py
failure:
  edits:
    - old: poses.append(poses[-1] + min(moves, key=np.linalg.norm))
      new: poses.append(arm.closed_form(position)[np.linalg.norm(moves, axis=1).argmin()])
attempts:
  plain-distance:
    why: Without wrapping, the other elbow looks nearer than the same elbow a turn away.
    edits:
      - old: poses.append(poses[-1] + min(moves, key=np.linalg.norm))
        new: 'poses.append(min(arm.closed_form(position), key=lambda q: math.dist(q, poses[-1])))'
digests:
  case: "80507c5656172e9bbb01efe92a13117cbb186e85b914f7e614dc9a7c6ab7aa55"
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "d09543167f831a77b7eadd765eddfc891e23103428a7fa6990a6a1f744352883"
  attempts:
    plain-distance: "09268574f9021f3a7653a9d047d2b6a2bca572b1a6c53d3ea1e68b73433da24f"

format: 1
id: RATE-001
title: The manipulability keeps the elbow's sign
family: Inverse kinematics
evaluation_group: resolved-rate
symptom: With the elbow bent the other way, the arm is damped far from any singularity.
root_cause: The manipulability is taken as the Jacobian's determinant, not its size.
why_it_matters: Half of the arm's poses lag behind their path, and more so the better they are.
scope: >-
  A constructed, model-written case. At a right angle with unit links the rates follow by hand. The
  two checks named for a negative elbow are Failure Map's.
contract: cases/resolved-rate/_contract.yaml
checks:
  elbow at minus a right angle: {args: [[1, 1, 0, -90, 1, 0, 0.3, 0.2]], expect: [exact, 0, 57.2958]}
  elbow at three right angles: {args: [[1, 1, 0, 270, 1, 0, 0.3, 0.2]], expect: [exact, 0, 57.2958]}
  elbow at a right angle: {args: [[1, 1, 0, 90, 1, 0, 0.3, 0.2]], expect: [exact, 0, -57.2958]}
  negative elbow well conditioned: {args: [[1, 1, 10, -80, -0.2, 0.1, 0.3, 0.2]], expect: [exact, 9.4468, -19.8957]}
  negative elbow near singular: {args: [[1, 1, 30, -5, 0.1, 0.2, 0.3, 0.2]], expect: [damped, -5.2725, 18.1241]}
  infinite damping: {args: [[1, 1, 0, 0, 0, 0, 0, .inf]], raises: ValueError, origin: generated}
  no upper arm: {args: [[0.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]], raises: ValueError, origin: generated}
  no forearm: {args: [[0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]], raises: ValueError, origin: generated}
  negative link: {args: [[-1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]], raises: ValueError, origin: generated}
  straight with no zone: {args: [[1, 1, 0, 0, 0, 0, 0, 0]], expect: [singular, 0.0], origin: generated}
  barely bent: {args: [[0.002, 0.5, 0.0, 0.04, 0.0, 0.0, 0.0, 0.0]], expect: [singular, 1.0e-06], origin: generated}
variants:
  - [elbow at a right angle, elbow at minus a right angle, infinite damping, straight with no zone]
  - [negative elbow well conditioned, no upper arm, no forearm, negative link]
  - [negative elbow near singular, elbow at three right angles, barely bent]
repair:
  file: reference/resolved_rate.py
failure:
  edits:
    - old: abs(l1 * l2 * math.sin(math.radians(q2)))
      new: l1 * l2 * math.sin(math.radians(q2))
attempts:
  clamped-at-zero:
    why: It bounds the damping, but treats every negative elbow as a singularity.
    edits:
      - old: abs(l1 * l2 * math.sin(math.radians(q2)))
        new: max(l1 * l2 * math.sin(math.radians(q2)), 0)
digests:
  case: "9af1cca4e14ce001878765f967b5e609e0f76f3f67cf646589864712d07e0e75"
  repair: "8f59873732b1d55128cdea326a382f48acbbcea7cc2ac4ffc1120a3c36110c1f"
  failure: "55c2f4c4d32ec873795f8a66d288a616ce2e9fe3f1bc1fe5ff92a0eaf6f33ba6"
  attempts:
    clamped-at-zero: "9e1e82ce42a2df771202d58c95031ee40d3391e327e4dcfc870f0cb5a374e3f9"

format: 1
id: TORQUE-006
title: The coupling between the joints is left out of the inertia
family: Computed torque
symptom: Accelerating one joint throws the other off its path.
root_cause: Only the diagonal of M is used, as if each motor drove a load of its own.
why_it_matters: On this arm the coupling is about as large as the inertia of the elbow.
scope: Any state with a commanded acceleration.
contract: cases/torque-response/_contract.yaml
checks:
  at rest on the path:
    args: [[1, -1], [0, 0], [[1, -1], [0, 0], [0, 0]], 400, 40]
    expect: [0.0, 0.0]
  shoulder accelerates alone:
    args: [[1.5, -1.6], [0, 0], [[1.5, -1.6], [0, 0], [2, 0]], 400, 40]
    expect: [2.0, 0.0]
  coasting:
    args: [[0.4, 1.2], [1, 2], [[0.4, 1.2], [1, 2], [0, 0]], 400, 40]
    expect: [0.0, 0.0]
  elbow behind its reference:
    args: [[0, 2], [0, 0], [[0, 2.01], [0, 0], [0, 0]], 100, 20]
    expect: [0.0, 1.0]
  moving and off the path:
    args: [[-1, 0.8], [2, -1], [[-0.98, 0.79], [1.5, -0.8], [1, -3]], 250, 10]
    expect: [1.0, -3.5]
variants:
  - [at rest on the path, shoulder accelerates alone]
  - [coasting, elbow behind its reference]
  - [moving and off the path]
repair:
  file: reference/computed_torque.py
failure:
  edits:
    - old: inertia @ command
      new: inertia.diagonal() * command
attempts:
  inertia-at-zero:
    why: The full matrix of the stretched arm is wrong as soon as the elbow bends.
    edits:
      - old: mujoco.mj_fullM(model, data, inertia)
        new: |
          rest = mujoco.MjData(model)
          mujoco.mj_forward(model, rest)
          mujoco.mj_fullM(model, rest, inertia)
digests:
  case: "2b74d02205217fb7d3fcde8f1cbefd7be1988f1176b9effc8930364fa00eea22"
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "29d39498170757e5fed013e4899ca8d33e47c4a8be7c499ef560c8c370ffeaa9"
  attempts:
    inertia-at-zero: "25f03ffdbf31693c220791a067a530d1466fc642eae56d375760b0ab8979e11f"

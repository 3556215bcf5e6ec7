format: 1
id: PLANAR-011
title: The caller's start pose is changed in place
family: Planar IK
symptom: A home pose kept in an array drifts with each call.
root_cause: np.asarray hands back the caller's own array, and the updates are written into it.
why_it_matters: >-
  Later solves, and anything else that reads the array, depend on the order of calls.
scope: Float arrays only; a list is copied on the way in.
contract: cases/planar-updates/_contract.yaml
checks:
  already there:
    args: [[1, 1], [1, 1], [0, 1.5707963267948966], null, {}]
    expect:
      q: [0.0, 1.5707963268]
      status: converged
      iterations: 0
      residual: 0.0
      manipulability: 1.0
      singular: false
      start_kept: true
  one small update:
    args: [[1, 1], [1.4, 0.9], [0, 1.2], null, {max_iterations: 1}]
    expect:
      q: [-0.0174440203, 1.1771285197]
      status: stalled
      iterations: 1
      residual: 0.0009277839
      manipulability: 0.9235083839
      singular: false
      start_kept: true
  start outside the limits:
    args: [[1, 0.5], [1, 0.5], [2, -2], [[-1, 1], [0.5, 2]], {max_iterations: 0}]
    expect:
      q: [1.0, 0.5]
      status: stalled
      iterations: 0
      residual: 0.9412875599
      manipulability: 0.2397127693
      singular: false
      start_kept: true
  heavy damping:
    args:
      - [0.8, 0.6, 0.5, 0.3]
      - [1, 1]
      - [0.2, 0.5, 0.5, 0.4]
      - null
      - {damping: 0.5, max_iterations: 2}
    expect:
      q: [-0.1003059156, 0.8016891553, 0.9349972, 0.6375789829]
      status: stalled
      iterations: 2
      residual: 0.0444259516
      manipulability: 1.4947321715
      singular: false
      start_kept: true
  loose tolerance:
    args: [[1, 0.5], [0.9, 0.7], [0.1, 1.3], null, {tolerance: 0.01, damping: 0.2}]
    expect:
      q: [0.2069414298, 1.5216502492]
      status: converged
      iterations: 2
      residual: 0.0007502041
      manipulability: 0.4993962873
      singular: false
      start_kept: true
  tight step limit:
    args: [[1, 0.5], [0.2, -0.9], [0.5, 1], null, {max_step: 0.1, max_iterations: 3}]
    expect:
      q: [0.3824090337, 1.3]
      status: stalled
      iterations: 3
      residual: 1.8933434775
      manipulability: 0.4817790927
      singular: false
      start_kept: true
  guards Arm.solve: {args: [[0.5, 0.5], [0.5, 0.5], null, [[0.0, 1.0], [-1.0, 0.0]], {max_iterations: 6}], expect: {q: !array [1.0, -0.4528419453165208], status: stalled, iterations: 6, residual: 0.26754925680140795, manipulability: 0.10938069889002888, singular: false, start_kept: true}, origin: generated}
variants:
  - [already there, one small update, guards Arm.solve]
  - [start outside the limits, heavy damping]
  - [loose tolerance, tight step limit]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: q = best = np.clip(finite("start", start, self.links.shape), self.low, self.high)
      new: |
        q = best = finite("start", start, self.links.shape)
        np.clip(q, self.low, self.high, out=q)
    - old: q = moved
      new: q[:] = moved
attempts:
  copy-after-a-step:
    why: The first update has already gone into the caller's array.
    edits:
      - old: q = best = np.clip(finite("start", start, self.links.shape), self.low, self.high)
        new: |
          q = best = finite("start", start, self.links.shape)
          np.clip(q, self.low, self.high, out=q)
      - old: q = moved
        new: |
          q[:] = moved
          q = q.copy()
digests:
  case: "81cd3b625692c0fe81f8caf37e8fa0741c696e0f649f7210bca269271b70dc86"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "ed215974dd06dca553c2fbabf7c35dc793504922fc7148a5bbedfd09524ff85a"
  attempts:
    copy-after-a-step: "282f11d7e72ae8d26a7c109055c40ae8a4741391be4bb56e7bb540acc5e793ee"

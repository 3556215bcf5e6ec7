format: 1
id: PLANAR-012
title: A joint on its limit is still given its share of the step
family: Planar IK
symptom: >-
  With a joint on its stop the solver crawls, though the other joints could reach the target.
root_cause: >-
  The step is solved for all joints and then clipped, so the blocked share is lost each time.
why_it_matters: Iterations are wasted, and a reachable target can use them all up.
scope: Only while a joint is pressed against a limit.
contract: cases/planar-updates/_contract.yaml
checks:
  elbow pressed on its upper limit:
    args:
      - [1, 0.8, 0.6]
      - [1.2, 0.8]
      - [0, 0.5, 1]
      - [[-3, 3], [-0.5, 0.5], [-3, 3]]
      - {max_iterations: 2}
    expect:
      q: [-0.0381229154, 0.5, 1.8]
      status: stalled
      iterations: 2
      residual: 0.1344145691
      manipulability: 1.3213607015
      singular: false
      start_kept: true
  leaving a lower limit:
    args: [[1, 0.5], [0.5, 1], [0, 1.4], [[0, 2], [0, 3]], {max_iterations: 2}]
    expect:
      q: [0.6116680439, 1.7594983776]
      status: stalled
      iterations: 2
      residual: 0.0873073612
      manipulability: 0.4911242686
      singular: false
      start_kept: true
  shoulder pressed on its lower limit:
    args:
      - [1, 0.8, 0.6]
      - [1.5, 0.2]
      - [0, 0.6, 0.8]
      - [[0, 3], [-3, 3], [-3, 3]]
      - {max_iterations: 3}
    expect:
      q: [0.0, -0.0441392609, 2.0]
      status: stalled
      iterations: 3
      residual: 0.3291560116
      manipulability: 1.2028324792
      singular: false
      start_kept: true
  leaving an upper limit:
    args: [[1, 0.5], [1.2, 0.3], [0, 2], [[-2, 2], [0, 2]], {max_iterations: 1}]
    expect:
      q: [-0.2474036981, 1.6]
      status: stalled
      iterations: 1
      residual: 0.1347427373
      manipulability: 0.4997868015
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
  wrist pressed on its limit:
    args:
      - [0.8, 0.6, 0.5, 0.3]
      - [1.2, 0.9]
      - [0, 0.4, 0.4, 0.2]
      - [[-3, 3], [-3, 3], [-3, 3], [-0.2, 0.2]]
      - {max_iterations: 2}
    expect:
      q: [-0.3348983276, 0.8943336055, 1.0327744633, 0.2]
      status: stalled
      iterations: 2
      residual: 0.0534349126
      manipulability: 1.5187619849
      singular: false
      start_kept: true
  leaving both limits:
    args: [[1, 1], [1, 1], [-0.3, 2], [[-0.3, 1], [0, 2]], {}]
    expect:
      q: [-3.81e-08, 1.5707963885]
      status: converged
      iterations: 4
      residual: 4.49e-08
      manipulability: 1.0
      singular: false
      start_kept: true
variants:
  - [elbow pressed on its upper limit, leaving a lower limit]
  - [shoulder pressed on its lower limit, leaving an upper limit]
  - [start outside the limits, wrist pressed on its limit, leaving both limits]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: np.where(downhill > 0, q < self.high, q > self.low)
      new: np.full(q.size, True)
attempts:
  freeze-on-contact:
    why: A joint that touches a limit is frozen even when the step would take it back inside.
    edits:
      - old: np.where(downhill > 0, q < self.high, q > self.low)
        new: (self.low < q) & (q < self.high)
digests:
  case: "05a1c429c884eb2a3e91a45c76bb7eda05a136a7e49dffce201cdc91aa723547"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "e74cadd23dc7bde9dd9e37188bf030713e380860ea491f9082824b995f4ee449"
  attempts:
    freeze-on-contact: "52b42211927619ac935771bf75908f2999e73d80add2bad2b3ce80c9b85ceb37"

format: 1
id: PLANAR-019
title: The ellipse ends on the point where it began
family: Planar IK
symptom: Laps played one after another pause at the seam, and the steps are longer than planned.
root_cause: linspace includes its end point, and 2π is the same place as 0.
why_it_matters: The pause is a step in velocity once a lap.
scope: Closed paths.
contract: cases/planar-trace/_contract.yaml
checks:
  small ellipse ahead:
    args: [[1, 0.8], [1.1, 0.3], [0.2, 0.1], 6, [-0.3, 1.5], {}]
    expect: {reached: 6, largest_step: 0.283977, last: [-0.535948, 1.667485]}
  tall ellipse:
    args: [[1, 1], [0.9, -0.5], [0.1, 0.5], 5, [0.5, -2], {}]
    expect: {reached: 5, largest_step: 0.694194, last: [0.0221, -1.661805]}
  circle round the base:
    args: [[1, 1], [0, 0], [1.2, 1.2], 8, [-0.9, 1.8], {}]
    expect: {reached: 8, largest_step: 0.785398, last: [4.570492, 1.85459]}
  no updates allowed:
    args: [[1, 1], [1, 0], [0.2, 0.2], 3, [0.5, 1], {max_iterations: 0}]
    expect: {reached: 0, largest_step: 0.0, last: [0.5, 1.0]}
  four points:
    args: [[1, 0.8], [0, 1.2], [0.3, 0.2], 4, [0.7, 1.5], {}]
    expect: {reached: 4, largest_step: 0.366686, last: [0.747763, 1.982313]}
variants:
  - [small ellipse ahead]
  - [tall ellipse, circle round the base]
  - [no updates allowed, four points]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: np.arange(count) * math.tau / count
      new: np.linspace(0, math.tau, count)
attempts:
  drop-the-last:
    why: The seam is gone, but so is one of the points asked for.
    edits:
      - old: np.arange(count) * math.tau / count
        new: np.linspace(0, math.tau, count)[:-1]
digests:
  case: "3d6e9675fb335d98af8fe56dc1688059cbb3587a40fda671ed93887efc8474b6"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "2f1ada1cebb7839d529e1a152c3b4cfea08ab7e34cfd5a1da525b1e5f5ca43fa"
  attempts:
    drop-the-last: "905c9044e9523d46713b7f8f21c2478e0140f4ced7acafdc68c18944395210c5"

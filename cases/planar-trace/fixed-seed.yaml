format: 1
id: PLANAR-018
title: Each point of a path is solved from the same seed
family: Planar IK
symptom: Every point is reached, but between two neighbours a joint jumps by most of a turn.
root_cause: The seed is never updated, so each solve picks the branch and turn nearest to it.
why_it_matters: An arm that plays the poses back whips round between two points.
scope: Paths that go far from the seed; a small loop beside it looks fine.
contract: cases/planar-trace/_contract.yaml
checks:
  small ellipse ahead:
    args: [[1, 0.8], [1.1, 0.3], [0.2, 0.1], 6, [-0.3, 1.5], {}]
    expect: {reached: 6, largest_step: 0.283977, last: [-0.535948, 1.667485]}
  circle round the base:
    args: [[1, 1], [0, 0], [1.2, 1.2], 8, [-0.9, 1.8], {}]
    expect: {reached: 8, largest_step: 0.785398, last: [4.570492, 1.85459]}
  tall ellipse:
    args: [[1, 1], [0.9, -0.5], [0.1, 0.5], 5, [0.5, -2], {}]
    expect: {reached: 5, largest_step: 0.694194, last: [0.0221, -1.661805]}
  ellipse round the base:
    args: [[1, 0.8], [0.1, 0], [1.3, 0.9], 10, [0.6, -1.4], {}]
    expect: {reached: 10, largest_step: 0.903065, last: [6.535544, -1.591853]}
  four points:
    args: [[1, 0.8], [0, 1.2], [0.3, 0.2], 4, [0.7, 1.5], {}]
    expect: {reached: 4, largest_step: 0.366686, last: [0.747763, 1.982313]}
  off-centre loop round the base:
    args: [[0.7, 0.9], [-0.2, 0.1], [1, 1.1], 9, [-1, 2], {damping: 0.02}]
    expect: {reached: 9, largest_step: 1.029954, last: [4.215121, 2.077127]}
variants:
  - [small ellipse ahead, circle round the base]
  - [tall ellipse, ellipse round the base]
  - [four points, off-centre loop round the base]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: start = solutions[-1].q
      new: ''
attempts:
  seed-from-the-first:
    why: The first solution is just another fixed seed.
    edits:
      - old: start = solutions[-1].q
        new: start = solutions[0].q
digests:
  case: "58ecb5124b446b27c062c79f7dd7ef878c4b97e624a2f4915adad3e86ba40e0c"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "7c3c4e3ce69b3d89c22f023b2007da6b4074ae8509cce70ee5ad5df2988d6563"
  attempts:
    seed-from-the-first: "7911529ed90e11f7c4dc91aa2ff8ad96ed4a22badfbb60c3e58335a08b4f6237"

format: 1
id: TORQUE-005
title: The Jacobian is inverted at a singularity
family: Computed torque
symptom: >-
  A path that touches full reach raises LinAlgError or asks for millions of radians a second.
root_cause: J⁻¹ is applied to every sample without a look at det J.
why_it_matters: One sample spoils its neighbours too, through the differences for acceleration.
scope: Samples with |det J| under 1e-8; rates just outside that band are still very large.
contract: cases/torque-joints/_contract.yaml
checks:
  stretched along x:
    args: [[0.5, 0.5], [[1, 0, 0, 0.1], [0.99, 0, -0.1, 0]], 0.1]
    expect:
      q: [[0.0, 0.0], [0.14153947, -0.28307895]]
      rate: [[0.0, 0.0], [0.70888121, -1.41776241]]
      acceleration: [[7.08881205, -14.1776241], [7.08881205, -14.1776241]]
  a hair short of full reach:
    args: [[0.25, 0.25], [[0.4999999999999999, 0, -0.1, 0], [0.49, 0, -0.1, 0]], 0.1]
    expect:
      q: [[2e-08, -4e-08], [0.20033484, -0.40066968]]
      rate: [[0.0, 0.0], [1.00503782, -2.01007563]]
      acceleration: [[10.05037815, -20.10075631], [10.05037815, -20.10075631]]
  stretched along y:
    args: [[0.3, 0.315], [[0, 0.615, 0.1, 0], [0, 0.6, 0, -0.1]], 0.2]
    expect:
      q: [[1.57079634, -3e-08], [1.79766719, -0.44276279]]
      rate: [[0.0, 0.0], [0.75995975, -1.48194466]]
      acceleration: [[3.79979873, -7.40972331], [3.79979873, -7.40972331]]
  a hair short along y:
    args: [[0.125, 0.125], [[0, 0.2499999999999999, 0, -0.1], [0, 0.24, 0, -0.1]], 0.1]
    expect:
      q: [[1.57079636, -6e-08], [1.85459044, -0.56758822]]
      rate: [[0.0, 0.0], [1.42857143, -2.85714286]]
      acceleration: [[14.28571429, -28.57142857], [14.28571429, -28.57142857]]
  two samples:
    args: [[0.3, 0.315], [[0.25, 0.25, 0.1, 0], [0.26, 0.25, 0.1, 0]], 0.1]
    expect:
      q: [[1.77888841, -1.91751631], [1.74397648, -1.88896817]]
      rate: [[-0.35102413, 0.28128911], [-0.34726533, 0.28967119]]
      acceleration: [[0.03758797, 0.08382075], [0.03758797, 0.08382075]]
  nearly folded:
    args: [[0.5, 0.5], [[1e-08, 0, 0, 0.1], [0.05, 0, 0.1, 0]], 0.5]
    expect:
      q: [[1.57079632, -3.14159263], [1.52077547, -3.04155094]]
      rate: [[0.0, 0.0], [-0.10012523, 0.20025047]]
      acceleration: [[-0.20025047, 0.40050094], [-0.20025047, 0.40050094]]
variants:
  - [stretched along x, a hair short of full reach]
  - [stretched along y, a hair short along y]
  - [two samples, nearly folded]
repair:
  file: reference/computed_torque.py
failure:
  edits:
    - old: np.abs(np.linalg.det(jacobians)) >= SINGULAR
      new: np.full(len(poses), True)
attempts:
  test-for-zero:
    why: A determinant that rounding leaves just off zero passes, and the rates explode.
    edits:
      - old: np.abs(np.linalg.det(jacobians)) >= SINGULAR
        new: np.linalg.det(jacobians) != 0
digests:
  case: "42bab7c51bb1a553dd42c86eea095f22448685dd29d56ed89cf81d3ab8569d94"
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "275c57b197c902ac9563e79062551c78b7f9ea457682e0b30990b1a938ab8fe2"
  attempts:
    test-for-zero: "23e3eb43819f400de50cf45f3651abfa1612e2f856d35fbf4e28101d51971466"

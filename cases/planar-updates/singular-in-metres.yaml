format: 1
id: PLANAR-013
title: The singularity warning depends on the size of the arm
family: Planar IK
symptom: A small arm is always called singular, and a large one hardly ever.
root_cause: Manipulability is an area, and it is compared with a bare number.
why_it_matters: The warning is noise on one robot and silent on the next.
scope: Arms whose reach is far from one unit.
contract: cases/planar-updates/_contract.yaml
checks:
  small arm well bent:
    args: [[0.05, 0.05], [0.05, 0.05], [0, 1.5], null, {max_iterations: 0}]
    expect:
      q: [0.0, 1.5]
      status: stalled
      iterations: 0
      residual: 0.0035390771
      manipulability: 0.0024937375
      singular: false
      start_kept: true
  large arm nearly straight:
    args: [[10, 10], [15, 0], [0, 0.03], null, {max_iterations: 0}]
    expect:
      q: [0.0, 0.03]
      status: stalled
      iterations: 0
      residual: 5.0044976396
      manipulability: 2.9995500202
      singular: true
      start_kept: true
  large arm clear:
    args: [[10, 10], [15, 0], [0, 0.2], null, {max_iterations: 0}]
    expect:
      q: [0.0, 0.2]
      status: stalled
      iterations: 0
      residual: 5.1955117376
      manipulability: 19.8669330795
      singular: false
      start_kept: true
  millimetres nearly straight:
    args: [[300, 315], [400, 0], [0.5, 0.01], null, {max_iterations: 0}]
    expect:
      q: [0.5, 0.01]
      status: stalled
      iterations: 0
      residual: 328.1221103466
      manipulability: 944.9842500787
      singular: true
      start_kept: true
  small arm just clear:
    args: [[0.1, 0.1], [0.1, 0], [1, 0.05], null, {max_iterations: 0}]
    expect:
      q: [1.0, 0.05]
      status: stalled
      iterations: 0
      residual: 0.1709313843
      manipulability: 0.0004997917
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
variants:
  - [small arm well bent, large arm nearly straight]
  - [large arm clear, millimetres nearly straight]
  - [small arm just clear, one small update]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: SINGULAR * self.reach**2
      new: SINGULAR
attempts:
  scale-by-the-reach:
    why: An area scales with the square of the reach.
    edits:
      - old: SINGULAR * self.reach**2
        new: SINGULAR * self.reach
digests:
  case: "51acb5ec09e37265e91520c00818fd9a690dd2b52b0170e5168d98f8655b7b73"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "05978db89e6c93b3d546e2255dd341e545c8c3b3941dc9b8ce3762afbd46aad0"
  attempts:
    scale-by-the-reach: "8b8cd80f503c6e5c83cc26e30cc1858447515461281ba47177f9149fdcfb63b8"

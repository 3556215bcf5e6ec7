format: 1
id: PLANAR-014
title: Gauss-Newton steps are kept for a target that cannot be reached
family: Planar IK
symptom: Out of reach the arm zigzags, and can use up its updates before it settles.
root_cause: JᵀJ leaves out a term that is proportional to the error, which here never shrinks.
why_it_matters: The nearest pose comes late, or is off by millimetres.
scope: Targets outside the workspace; inside it the term is rightly left out.
contract: cases/planar-updates/_contract.yaml
checks:
  half a metre too far:
    args: [[1, 1], [2.5, 0], [0.1, 0.2], null, {max_iterations: 1}]
    expect:
      q: [0.0114071172, -0.0328799664]
      status: unreachable
      iterations: 1
      residual: 0.5003968139
      manipulability: 0.0328740423
      singular: true
      start_kept: true
  too far and behind:
    args: [[1, 1], [-3, 1], [0.3, 0.4], null, {max_iterations: 1}]
    expect:
      q: [0.7, 0.736632751]
      status: unreachable
      iterations: 1
      residual: 3.9500163365
      manipulability: 0.6717974861
      singular: false
      start_kept: true
  far beyond three links:
    args: [[1, 0.8, 0.6], [5, 3], [0.3, 0.2, 0.2], null, {max_iterations: 1}]
    expect:
      q: [0.5426377197, -0.002940712, 0.0043206428]
      status: unreachable
      iterations: 1
      residual: 3.4309605513
      manipulability: 0.0038789551
      singular: true
      start_kept: true
  facing away:
    args: [[1, 0.8, 0.6], [0, -4], [1, 0.3, -0.2], null, {max_iterations: 1}]
    expect:
      q: [0.6, 0.5167151431, -0.3403912855]
      status: unreachable
      iterations: 1
      residual: 5.9253011924
      manipulability: 0.5283695654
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
  in the dead zone:
    args: [[1.5, 0.4, 0.3], [0.3, 0.1], [0.5, 1, 0.6], null, {max_iterations: 1}]
    expect:
      q: [0.4425047962, 1.275070269, 1.0]
      status: unreachable
      iterations: 1
      residual: 1.2846093894
      manipulability: 1.0236918522
      singular: false
      start_kept: true
variants:
  - [half a metre too far, too far and behind]
  - [far beyond three links, facing away]
  - [one small update, in the dead zone]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: max_step, gap > 0)
      new: max_step, False)
attempts:
  plain-newton:
    why: The full Hessian has negative curvature far from the answer, where a Newton step climbs.
    edits:
      - old: np.abs(curvatures)
        new: curvatures
digests:
  case: "b947c593078432bb77cf099cc22c9caede19a1abc822d612432d36d7a9a7e49d"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "079f43e5f3ff3dc2f5fd2f682beb5923e37b46ad14edd999fe628446a38c47a7"
  attempts:
    plain-newton: "13277199636486f86f999a03991cc69b509b248b33b4717ab4597e34f02264da"

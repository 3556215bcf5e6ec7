format: 1
id: PLANAR-003
title: Manipulability counts only the first two joints
family: Planar IK
symptom: A redundant arm is called less dexterous than it is.
root_cause: >-
  |det J| was carried over from the two-link arm by cutting J down to a square.
why_it_matters: Singularity warnings fire where the other joints can still move the tip.
scope: Arms of three links or more.
contract: cases/planar-kinematics/_contract.yaml
checks:
  one link:
    args: [[0.7]]
    steps:
      - {call: forward, args: [[0.4]], expect: [0.6447426958, 0.2725928396]}
      - {call: jacobian, args: [[0.4]], expect: [[-0.2725928396], [0.6447426958]]}
      - {call: manipulability, args: [[0.4]], expect: 0.0}
  three links curled:
    args: [[1, 0.8, 0.6]]
    steps:
      - {call: forward, args: [[0.5, 0.9, 1.1]], expect: [0.5328701069, 1.6268686091]}
      - {call: jacobian, args: [[0.5, 0.9, 1.1]], expect: [[-1.6268686091, -1.1474430705, -0.3590832865], [0.5328701069, -0.344712455, -0.4806861693]]}
      - {call: manipulability, args: [[0.5, 0.9, 1.1]], expect: 1.5825825991}
  straight:
    args: [[1, 0.8, 0.6]]
    steps:
      - {call: forward, args: [[0, 0, 0]], expect: [2.4, 0.0]}
      - {call: jacobian, args: [[0, 0, 0]], expect: [[0.0, 0.0, 0.0], [2.4, 1.4, 0.6]]}
      - {call: manipulability, args: [[0, 0, 0]], expect: 0.0}
  zigzag:
    args: [[1, 0.8, 0.6]]
    steps:
      - {call: forward, args: [[-2, 1.4, -0.7]], expect: [0.4046209526, -1.9391463168]}
      - {call: jacobian, args: [[-2, 1.4, -0.7]], expect: [[1.9391463168, 1.02984889, 0.5781349113], [0.4046209526, 0.8207677891, 0.1604992972]]}
      - {call: manipulability, args: [[-2, 1.4, -0.7]], expect: 1.2173592178}
  only the wrist bent:
    args: [[1, 0.8, 0.6]]
    steps:
      - {call: forward, args: [[0.7, 0, 1.5]], expect: [1.0236152668, 1.6446896793]}
      - {call: jacobian, args: [[0.7, 0, 1.5]], expect: [[-1.6446896793, -1.0004719921, -0.4850978423], [1.0236152668, 0.2587730795, -0.3531006704]]}
      - {call: manipulability, args: [[0.7, 0, 1.5]], expect: 1.3221230688}
  two links bent:
    args: [[1, 0.5]]
    steps:
      - {call: forward, args: [[0.3, 1.2]], expect: [0.99070509, 0.7942677]}
      - {call: jacobian, args: [[0.3, 1.2]], expect: [[-0.7942677, -0.4987474933], [0.99070509, 0.0353686008]]}
      - {call: manipulability, args: [[0.3, 1.2]], expect: 0.466019543}
  four links:
    args: [[0.8, 0.6, 0.5, 0.3]]
    steps:
      - {call: forward, args: [[1, -0.4, 0.8, 2]], expect: [0.7223873273, 1.4280248063]}
      - {call: jacobian, args: [[1, -0.4, 0.8, 2]], expect: [[-1.4280248063, -0.7548480184, -0.4160625344, 0.0766623306], [0.7223873273, 0.2901454826, -0.2050558863, -0.2900394578]]}
      - {call: manipulability, args: [[1, -0.4, 0.8, 2]], expect: 0.7944733151}
variants:
  - [one link, three links curled]
  - [straight, zigzag, only the wrist bent]
  - [two links bent, four links]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: np.linalg.norm(np.triu(products - products.T))
      new: np.linalg.norm(np.triu(products - products.T)[:2, :2])
attempts:
  no-root:
    why: det(JJᵀ) uses every joint, but is the square of the manipulability.
    edits:
      - old: np.linalg.norm(np.triu(products - products.T))
        new: np.linalg.det(self.jacobian(q) @ self.jacobian(q).T)
digests:
  case: "bd5fa8de2520bc35ab83f2355979185558661012ca451158157650b18d5d99a4"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "75102ec9700261822cf988c94079a2d14c67c1875ab71d1719dad1250d5e92e0"
  attempts:
    no-root: "96f4a752536849dbd160d91eb704feb0bb86b51946342d63032805481cdfa26d"

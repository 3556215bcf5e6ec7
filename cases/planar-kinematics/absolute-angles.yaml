format: 1
id: PLANAR-001
title: Joint angles are taken as headings in the world
family: Planar IK
symptom: Turning the base moves only the first link.
root_cause: Each link is laid along its own joint angle, not the sum of the angles before it.
why_it_matters: >-
  The residual shares the mistake, so a pose that the solver accepts misses the target.
scope: Invisible on one link and at the zero pose.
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
    - old: finite("q", q, self.links.shape).cumsum()
      new: finite("q", q, self.links.shape)
attempts:
  add-the-parent:
    why: Adding only the previous joint is right for two links and wrong from the third on.
    edits:
      - old: headings = finite("q", q, self.links.shape).cumsum()
        new: |
          angles = finite("q", q, self.links.shape)
          headings = angles + np.append(0, angles[:-1])
digests:
  case: "5f05eb2c1bc0a268caced136eea0c11dfc82eb39d2708bf1e3aa412251f52ef5"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "8453ad21f56e4ff39172ff64010e53bf85e51b4a5824e14c6afddc7e73035ce6"
  attempts:
    add-the-parent: "0a0f46e0c3e9b143c2972f769ad7a462aaa13df0adbb1720339e7f7a862854b7"

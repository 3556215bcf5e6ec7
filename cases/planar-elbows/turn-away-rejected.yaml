format: 1
id: PLANAR-008
title: A valid pose a whole turn away is rejected
family: Planar IK
symptom: An elbow that the arm can take is reported as outside the limits.
root_cause: The raw angle is compared with the limits without trying its other turns.
why_it_matters: Reachable targets are given up on joints whose range is not centred on zero.
scope: Ranges that pass ±π.
contract: cases/planar-elbows/_contract.yaml
checks:
  one elbow fits:
    args: [[1, 0.5], [[-2, 2], [0, 3]]]
    steps:
      - {call: closed_form, args: [[1, 0.5]], expect: [[0.0, 1.5707963268]]}
  shoulder from zero to a full turn:
    args: [[1, 0.5], [[0, 6.28], [-3, 3]]]
    steps:
      - {call: closed_form, args: [[0.3, -1.1]], expect: [[5.4319920527, -1.52077547], [4.5252900064, 1.52077547]]}
  neither elbow fits:
    args: [[1, 0.5], [[-2, 2], [-1, 1]]]
    steps:
      - {call: closed_form, args: [[1, 0.5]], expect: []}
  elbow with a positive range:
    args: [[1, 1], [[-3, 3], [0, 6.28]]]
    steps:
      - {call: closed_form, args: [[1, 1]], expect: [[1.5707963268, 4.7123889804], [0.0, 1.5707963268]]}
  on both limits:
    args: [[1, 0.7], [[0.9, 1], [0, 1.3]]]
    steps:
      - {call: closed_form, args: [[0.20965918619192236, 1.3492743923011963]], expect: [[0.9, 1.3]]}
  shoulder a turn back:
    args: [[1, 0.5], [[-7, -4], [-2, 2]]]
    steps:
      - {call: closed_form, args: [[1, 0.5]], expect: [[-5.3558900892, -1.5707963268], [-6.2831853072, 1.5707963268]]}
  guards Arm.closed_form:
    args: [[0.1, 0.500000000000007]]
    steps:
      - {call: closed_form, args: [[0.4, 0]], raises: DeadZone}
    origin: generated
variants:
  - [one elbow fits, shoulder from zero to a full turn, guards Arm.closed_form]
  - [neither elbow fits, elbow with a positive range]
  - [on both limits, shoulder a turn back]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: poses += math.tau * np.clip(np.round(-poses / math.tau), fewest, most)
      new: ''
    - old: (fewest <= most)
      new: ((self.low <= poses) & (poses <= self.high))
attempts:
  wrap-to-a-half-turn:
    why: Wrapping to ±π ignores where the limits are.
    edits:
      - old: poses += math.tau * np.clip(np.round(-poses / math.tau), fewest, most)
        new: poses = (poses + math.pi) % math.tau - math.pi
      - old: (fewest <= most)
        new: ((self.low <= poses) & (poses <= self.high))
digests:
  case: "95b54631d74195840b3d7bfb0c59628a6e98085cd9067a45f675cb443322877c"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "e6f5a0b8f9c96af122cdf8c1c6ed54564dcc13d94f781d2e4f93fc0dcdf766b0"
  attempts:
    wrap-to-a-half-turn: "8c83c59b2b69e2ac9d0c19db3417e9b572721d1dd5aa9ff93d39eac5b852a463"

format: 1
id: PLANAR-021
title: Limits that make no sense are accepted
family: Planar IK
symptom: >-
  With a pair typed high first, the joint is pinned to one value and targets fail without a reason.
root_cause: np.clip takes any bounds and broadcasts a single pair to every joint.
why_it_matters: A typing slip looks like a weak solver.
scope: The other checks pin the rest of the refusals, so that a fix here loosens none.
contract: cases/planar-refusals/_contract.yaml
checks:
  reversed limits:
    args: [limits, [[1, -1], [-1, 1]]]
    expect: 'limits must hold one pair low < high a link, got [[1, -1], [-1, 1]]'
  open-ended limits:
    args: [limits, [[-.inf, .inf], [0, .inf]]]
    expect: null
  no links:
    args: [links, []]
    expect: 'links must be a list of lengths, got []'
  nested links:
    args: [links, [[1, 1]]]
    expect: 'links must be a list of lengths, got [[1, 1]]'
  negative link:
    args: [links, [1, -1]]
    expect: 'links must be positive, got [1, -1]'
  three links in closed form:
    args: [links, [1, 0.8, 0.6]]
    expect: 'the closed form needs 2 links, got 3'
  one pair for two joints:
    args: [limits, [[-1, 1]]]
    expect: 'limits must hold one pair low < high a link, got [[-1, 1]]'
  NaN limit:
    args: [limits, [[-1, 1], [.nan, 1]]]
    expect: 'limits must hold one pair low < high a link, got [[-1, 1], [nan, 1]]'
  target in three dimensions:
    args: [target, [1, 1, 0]]
    expect: 'target must have shape (2,), got (3,)'
  short start:
    args: [start, [0]]
    expect: 'start must have shape (2,), got (1,)'
  short pose:
    args: [q, [0]]
    expect: 'q must have shape (2,), got (1,)'
  point in three dimensions:
    args: [point, [1, 1, 0]]
    expect: 'target must have shape (2,), got (3,)'
  point out of reach:
    args: [point, [0, 2.1234]]
    expect: target is 0.323 m out of reach
  point in the dead zone:
    args: [point, [0.0123, 0]]
    expect: target is 0.188 m inside the dead zone
  empty range:
    args: [limits, [[-1, 1], [0.5, 0.5]]]
    expect: 'limits must hold one pair low < high a link, got [[-1, 1], [0.5, 0.5]]'
  one radius:
    args: [radii, [1]]
    expect: 'radii must have shape (2,), got (1,)'
  short centre:
    args: [centre, [1]]
    expect: 'centre must have shape (2,), got (1,)'
  flat ellipse:
    args: [radii, [1, 0]]
    expect: 'radii must be positive, got [1, 0]'
  no points:
    args: [count, 0]
    expect: 'count must be positive, got 0'
  zero step:
    args: [max_step, 0]
    expect: 'max_step must be positive, got 0'
  zero tolerance:
    args: [tolerance, 0]
    expect: 'tolerance must be positive, got 0'
  infinite damping:
    args: [damping, .inf]
    expect: 'damping must be finite, got inf'
  negative iterations:
    args: [max_iterations, -1]
    expect: 'max_iterations must not be negative, got -1'
variants:
  - - reversed limits
    - open-ended limits
    - no links
    - nested links
    - negative link
    - three links in closed form
  - - one pair for two joints
    - NaN limit
    - target in three dimensions
    - short start
    - short pose
    - point in three dimensions
    - point out of reach
    - point in the dead zone
  - - empty range
    - one radius
    - short centre
    - flat ellipse
    - no points
    - zero step
    - zero tolerance
    - infinite damping
    - negative iterations
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: |
        if pairs.shape != (self.links.size, 2) or not (pairs[:, 0] < pairs[:, 1]).all():
            raise ValueError(f"limits must hold one pair low < high a link, got {limits!s}")
      new: ''
attempts:
  count-the-pairs:
    why: The right number of pairs can still be reversed, empty or NaN.
    edits:
      - old: pairs.shape != (self.links.size, 2) or not (pairs[:, 0] < pairs[:, 1]).all()
        new: pairs.shape != (self.links.size, 2)
digests:
  case: "712b53a1e54b30901e435980a76d07d1e5ee91c873b82bcaf3cff954091fa445"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "0b45a1b9aae9b169bcc09d1f5aa13e1a9e67abe59aa0d1997ee11e18473edf7e"
  attempts:
    count-the-pairs: "e8dfda258ab87d03c7fe466ab468cbd029ad6ff709a09419b1eb21c857afb387"

format: 1
id: SPATIAL-024
title: A zero quaternion is taken for a rotation
family: Bad input
evaluation_group: spatial-ik
symptom: A pose whose orientation was never filled in is accepted.
root_cause: mju_normalize4 turns a zero quaternion into the identity without a word.
why_it_matters: Message types often default to four zeros.
scope: Exact zeros; any other length is normalised.
contract: cases/spatial-input/_contract.yaml
checks:
  a unit quaternion:
    args: [arm7, ee, [0.4, 0, 0.4], [0, 1, 0, 0]]
    expect: accepted
  four zeros:
    args: [arm7, ee, [0.4, 0, 0.4], [0, 0, 0, 0]]
    expect: "target_quat is zero; give a rotation as (w, x, y, z)"
  five quaternion entries:
    args: [offset6, ee, [0.4, 0, 0.4], [0, 1, 0, 0, 0]]
    expect: "target_quat must be 4 finite numbers, not [0.0, 1.0, 0.0, 0.0, 0.0]"
  an unknown site:
    args: [arm7, tool, [0.4, 0, 0.4], [0, 1, 0, 0]]
    expect: "the model has no site 'tool'; its sites are ['ee']"
  a pose of zeros:
    args: [offset6, ee, [0, 0, 0], [0, 0, 0, 0]]
    expect: "target_quat is zero; give a rotation as (w, x, y, z)"
  negative restarts:
    args: [offset6, ee, [0.4, 0, 0.4], [0, 1, 0, 0], null, null, -1]
    expect: "restarts and seed must be 0 or more, not -1 and 0"
  a negative seed:
    args: [offset6, ee, [0.4, 0, 0.4], [0, 1, 0, 0], null, null, 1, -1]
    expect: "restarts and seed must be 0 or more, not 1 and -1"
  zeros with a posture:
    args: [elbow3, ee, [0.4, 0, 0.4], [0, 0, 0, 0], null, [0, 0, 0]]
    expect: "target_quat is zero; give a rotation as (w, x, y, z)"
  a fixed site:
    args: [workcell, mark, [0.4, 0, 0.4], [0, 1, 0, 0]]
    expect: "site 'mark' must be moved by hinges or slides, and by no other joint"
  a site on a loose part:
    args: [workcell, part, [0.4, 0, 0.4], [0, 1, 0, 0]]
    expect: "site 'part' must be moved by hinges or slides, and by no other joint"
variants:
  - [a unit quaternion, four zeros, five quaternion entries, an unknown site]
  - [a pose of zeros, negative restarts, a negative seed]
  - [zeros with a posture, a fixed site, a site on a loose part]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: "if not quat.any():"
      new: |-
        mujoco.mju_normalize4(quat)
        if not quat.any():
  caught_by: [four zeros]
attempts:
  add-epsilon:
    why: Nothing is divided by zero, but four zeros become a turn of 120° about (1, 1, 1).
    edits:
      - old: "if not quat.any():"
        new: |-
          quat = quat + 1e-12
          if not quat.any():
digests:
  case: "35596b4863d589d83a753fb6d04bd487b23048797c3a459797823512bdf1d9ed"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "d4d144a59830f1e2d0e97ed213f02f55554edf2218ba00d53f175047606be9a8"
  attempts:
    add-epsilon: "5ab87623ff87e7a27de3e0cc1b5a4944aa1c93409fa6055f79be97bcd5790fc5"

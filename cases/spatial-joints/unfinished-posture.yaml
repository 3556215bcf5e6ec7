format: 1
id: SPATIAL-020
title: The posture is left unfinished once the pose is met
family: Redundancy
evaluation_group: spatial-ik
symptom: The site is on target, but where the elbow ends depends on where it began.
root_cause: >-
  The search returns after one pull towards the posture, since the pose error is already zero.
why_it_matters: A cycle that should repeat drifts, pass by pass.
scope: Postures that lie on the target, so that the answer is known.
contract: cases/spatial-joints/_contract.yaml
checks:
  home from 0.3 rad off:
    args: [arm7, [], [0.3, 0.7, 0.3, 1.6, 0.3, 1.2, 0.3], []]
    expect: [0, 0.4, 0, 1.3, 0, 0.9, 0]
  a bent pose:
    args: [arm7, [-0.9, -0.6, -1.8, -1.5, 1.3, 0.9, -2.1], [-0.6, -0.3, -2.1, -1.2, 1, 0.6, -2.4], [-0.9, -0.6, -1.8, -1.5, 1.3, 0.9, -2.1]]
    expect: [-0.9, -0.6, -1.8, -1.5, 1.3, 0.9, -2.1]
  on the rail:
    args: [rail7, [0.6, 0.2, -0.8, 0.8, 0.5, -0.1, -0.8], [0.9, 0.5, -1.1, 0.5, 0.2, -0.4, -1.1], [0.6, 0.2, -0.8, 0.8, 0.5, -0.1, -0.8]]
    expect: [0.6, 0.2, -0.8, 0.8, 0.5, -0.1, -0.8]
  a twist left on its lower stop:
    args: [workcell, [0, -0.5, 1.2, -0.1, -6.5], [0, -0.5, 1.2, -0.1, -6.5]]
    expect: [0, -0.5, 1.2, -0.1, -6.5, 0, 0]
  a twist left on its upper stop:
    args: [workcell, [0, -0.5, 1.2, -0.1, 6.5], [0, -0.5, 1.2, -0.1, 6.5]]
    expect: [0, -0.5, 1.2, -0.1, 6.5, 0, 0]
  no spare joint:
    args: [offset6, [1, 0.5, 1.2, 0.3, 1, 2.5], [], []]
    expect: [1, 0.5, 1.2, 0.3, 1, 2.5]
  another bent pose:
    args: [arm7, [-1, 0.3, 0.8, 0.7, 1.1, -0.9, 1], [-1.3, 0, 0.5, 1, 1.4, -0.6, 0.7], [-1, 0.3, 0.8, 0.7, 1.1, -0.9, 1]]
    expect: [-1, 0.3, 0.8, 0.7, 1.1, -0.9, 1]
  a branch that the default seed picks:
    args: [offset6, [2.5, -0.3, 0.5, 0.8, 1.1, 0.1], []]
    expect: [2.5, -0.3, 0.5, 0.8, 1.1, 0.1]
  the nearer elbow:
    args: [elbow3, [0.4, -1, 0.2], [0.6, -0.6, 0]]
    expect: [0.4, -1, 0.2]
variants:
  - [home from 0.3 rad off, a bent pose]
  - [on the rail, a twist left on its lower stop, a twist left on its upper stop, no spare joint]
  - [another bent pose, a branch that the default seed picks, the nearer elbow]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: |-
        closer > 1e-6:
            best = found
      new: |-
        closer > 1e-6:
            return found
  caught_by: [a bent pose]
attempts:
  fading-gain:
    why: Gains of 1, 1/2, 1/4 and so on close only part of what the first pull leaves.
    edits:
      - old: |-
          closer > 1e-6:
              best = found
        new: |-
          closer > 1e-6:
              best, gain = found, gain / 2
digests:
  case: "9ddd4ffa9eacb5c93788349ac41f17ec2402a139cef7ad09c1e051bf9b02bf17"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "da0c65fc99e38caf4603096beeb560584291e9644e13cc31ac8afc3397280d88"
  attempts:
    fading-gain: "9c0087cb810a9a06855b570ecc52905a68b322f3ee7e6c4e338bb60de3a9546f"

format: 1
id: DERATE-012
title: The twist form of the speed derate slows the path's clock too
family: Derating
symptom: The arm finishes late, and both forms of the speed derate give the same figures.
root_cause: The clock advances by γ·dt whichever form was asked for.
why_it_matters: >-
  The two forms do different things to σ_min, so conclusions about one are drawn from the other.
scope: The twist form, where σ_min is under 0.143. Expected values are from the controller on MuJoCo.
contract: cases/derate-motion/_contract.yaml
checks:
  a reach that keeps time:
    args: [[0.7, 0.3, 0.96, 0, 0.75], [speed], 200, 1, {speed_form: twist, dt: 0.02}]
    expect: [{lowest: 0.11051187, time: 1.74, tip: [0.95936607, -0.00028915], error: 0.00069676}]
  a circle with feed-forward:
    args: [[0.98, 0.1, 0.7], [speed], 100, 0.7, {speed_form: twist, feed_forward: true, dt: 0.02}]
    expect: [{lowest: 0.12664138, time: 1.06, tip: [0.79809961, 0.00350900], error: 0.01827057}]
  all three on a retreat:
    args:
      - [0.98, 0.05, 0.6, 0.2, 0.65]
      - [none, gain, speed]
      - 120
      - 0.9
      - {speed_form: twist, elbow: -1, feed_forward: true, dt: 0.02}
    expect:
      - {lowest: 0.08607271, time: 1.64, tip: [0.59985081, 0.20008704], error: 0.00017272}
      - {lowest: 0.08607271, time: 1.64, tip: [0.59985118, 0.20008675], error: 0.00017226}
      - {lowest: 0.08607271, time: 1.64, tip: [0.59986258, 0.20007946], error: 0.00015873}
variants:
  - [a reach that keeps time, a circle with feed-forward]
  - [all three on a retreat]
repair:
  file: reference/derate.py
failure:
  edits:
    - old: pace if speed_form == "clock" else 1
      new: pace
attempts:
  squared-feed-forward:
    why: The clock keeps time, but the derivative of γ·v has γ·a in it, and not the slowed clock's γ²·a.
    edits:
      - old: pace * tick * acceleration
        new: pace**2 * acceleration
digests:
  case: "9e280b31d3beedf2a2b6338fffa085c52f8528e0d8f922bfdeea5fd5bbf507b0"
  repair: "ed49674da5e2629d956bebed5040d1d4936c136b124c9605f2619a1fac521f9a"
  failure: "e7bc963d149ff17374aef416c45f74786975eb76930cb1d7c0f764a6710bef32"
  attempts:
    squared-feed-forward: "8a91406d23119b8236d5bc7cc19d7d3235d602e0d7b2b66e86f27e73a00f0a77"

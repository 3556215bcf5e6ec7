format: 1
id: DERATE-004
title: The speed derate scales the gains
family: Derating
symptom: Near a singularity the arm goes soft and lags, while the reference keeps its pace.
root_cause: γ multiplies K and D under the name of a speed derate.
why_it_matters: >-
  The two derates do different things to σ_min, so conclusions about one are drawn from the other.
scope: Only where σ_min is under 0.143.
contract: cases/derate-motion/_contract.yaml
checks:
  clear of the ramp:
    args: [[0.5, 0.2, 0.6, -0.1, 0.45], [none, gain, speed], 100, 1, {dt: 0.02}]
    expect:
      - {lowest: 0.33847517, time: 1.44, tip: [0.6006906, -0.09954673], error: 0.00082606}
      - {lowest: 0.33847517, time: 1.44, tip: [0.6006906, -0.09954673], error: 0.00082606}
      - {lowest: 0.33847517, time: 1.44, tip: [0.6006906, -0.09954673], error: 0.00082606}
  slowed reach:
    args: [[0.7, 0.3, 0.96, 0, 0.75], [speed], 200, 1, {dt: 0.02}]
    expect: [{lowest: 0.1104521, time: 1.92, tip: [0.95932151, -0.00021063], error: 0.00071043}]
  slowed circle:
    args: [[0.98, 0.1, 0.7], [speed], 100, 0.7, {feed_forward: true, dt: 0.02}]
    expect: [{lowest: 0.12557014, time: 1.08, tip: [0.79835059, -0.00134357], error: 0.01875251}]
  softened circle:
    args: [[0.98, 0.1, 0.7], [gain], 100, 0.7, {feed_forward: true, dt: 0.02}]
    expect: [{lowest: 0.1262305, time: 1.06, tip: [0.79811367, 0.00320477], error: 0.01835435}]
  all three with the other elbow:
    args:
      - [0.97, 0.12, 0.6]
      - [none, gain, speed]
      - 150
      - 0.8
      - {elbow: -1, feed_forward: true, dt: 0.02}
    expect:
      - {lowest: 0.130689, time: 1.42, tip: [0.74425837, 0.00105489], error: 0.01493576}
      - {lowest: 0.13073574, time: 1.42, tip: [0.7442377, 0.00105475], error: 0.01491628}
      - {lowest: 0.13046193, time: 1.44, tip: [0.74371951, -0.00469409], error: 0.0145164}
variants:
  - [clear of the ramp, slowed reach]
  - [slowed circle, softened circle]
  - [all three with the other elbow]
repair:
  file: reference/derate.py
failure:
  edits:
    - old: np.equal(mode, "gain"), np.equal(mode, "speed")
      new: np.not_equal(mode, "none"), False
attempts:
  scale-both:
    why: The path now slows, but the gains are still cut as well.
    edits:
      - old: np.equal(mode, "gain"), np.equal(mode, "speed")
        new: np.not_equal(mode, "none"), np.equal(mode, "speed")
digests:
  case: "4e2aa93b435cf90a659ef0711ff74ac3a434ab953b92f22f4233e63f4599aec1"
  repair: "ed49674da5e2629d956bebed5040d1d4936c136b124c9605f2619a1fac521f9a"
  failure: "105dd3590eb454aec222a626f3e931571d6ccd764a7569dac3dd1be09a23a1da"
  attempts:
    scale-both: "d0a2a41cb926a8c9cc42e9409643db9d73c7a4cfb19a9447a39da1490f996a17"

format: 1
id: DERATE-007
title: The feed-forward ignores the change in the speed derate
family: Derating
symptom: >-
  As γ falls the reference brakes and the arm does not, so it overshoots towards the singularity.
root_cause: The derivative of γ·v has a term γ̇·v, which is left out.
why_it_matters: It makes the speed derate look worse than it is, and so biases the comparison.
scope: Speed derates with feed-forward, while σ_min is on the ramp.
contract: cases/derate-motion/_contract.yaml
checks:
  slowed circle:
    args: [[0.98, 0.1, 0.7], [speed], 100, 0.7, {feed_forward: true, dt: 0.02}]
    expect: [{lowest: 0.12557014, time: 1.08, tip: [0.79835059, -0.00134357], error: 0.01875251}]
  slowed retreat:
    args: [[0.98, 0.05, 0.6, 0.2, 0.65], [speed], 120, 0.9, {feed_forward: true, dt: 0.02}]
    expect: [{lowest: 0.08607271, time: 1.68, tip: [0.59997852, 0.19994335], error: 6.058e-05}]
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
  - [slowed circle]
  - [slowed retreat]
  - [all three with the other elbow]
repair:
  file: reference/derate.py
failure:
  edits:
    - old: pace * tick * acceleration + (pace - last_pace) / dt * velocity
      new: pace * tick * acceleration
attempts:
  difference-without-dt:
    why: The change of γ in one step is not its rate until it is divided by dt.
    edits:
      - old: pace * tick * acceleration + (pace - last_pace) / dt * velocity
        new: pace * tick * acceleration + (pace - last_pace) * velocity
digests:
  case: "ee914e0a64c8904438c153050b00e2e15573a31d1be1a5389e892cd33f9fed0a"
  repair: "ed49674da5e2629d956bebed5040d1d4936c136b124c9605f2619a1fac521f9a"
  failure: "62dc42201e5fa0cc8d3ef4fb335f333f91ae51a90da7cd6b7f7c5ad1d50aa8d6"
  attempts:
    difference-without-dt: "3a8226c185644b1775df56745346870f8da9403f812374413bf213b9c3f0bb58"

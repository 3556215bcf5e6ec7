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
    - old: pace**2 * acceleration + (pace - last_pace) / dt * velocity
      new: pace**2 * acceleration
attempts:
  difference-without-dt:
    why: The change of γ in one step is not its rate until it is divided by dt.
    edits:
      - old: pace**2 * acceleration + (pace - last_pace) / dt * velocity
        new: pace**2 * acceleration + (pace - last_pace) * velocity
digests:
  case: "c032fd22ab678274a653a86447267a6d045813b0e1d1322b3c7ce80197dbc75d"
  repair: "d38ee31e32e012c4a3950303ee8f7f964f788208b8fb14f33452ae235449ce49"
  failure: "716386a3c447ba49cd79e997914353379529974a5beb6e0849a6c12909a9ec9f"
  attempts:
    difference-without-dt: "2e9ad6f17ed1c954e6e566cc29353b97e32dd180eced4f97cbf75f3dc3d483ee"

format: 1
id: DERATE-005
title: The gain derate leaves the damper at full strength
family: Derating
symptom: The derated arm creeps towards its reference.
root_cause: γ scales K but not D, which doubles the damping ratio at γ = 0.25.
why_it_matters: The extra damping changes σ_min by itself, and the derate gets the credit.
scope: Keeping the damping ratio is a sound design; it is wrong only under this contract.
contract: cases/derate-motion/_contract.yaml
checks:
  softened reach:
    args: [[0.7, 0.3, 0.96, 0, 0.75], [gain], 200, 1, {dt: 0.02}]
    expect: [{lowest: 0.10799255, time: 1.74, tip: [0.95966688, -0.0003099], error: 0.00045498}]
  softened circle:
    args: [[0.98, 0.1, 0.7], [gain], 100, 0.7, {feed_forward: true, dt: 0.02}]
    expect: [{lowest: 0.1262305, time: 1.06, tip: [0.79811367, 0.00320477], error: 0.01835435}]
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
  - [softened reach]
  - [softened circle, slowed retreat]
  - [all three with the other elbow]
repair:
  file: reference/derate.py
failure:
  edits:
    - old: gain * (stiffness * (target - tip) + damper * slip)
      new: gain * stiffness * (target - tip) + damper * slip
attempts:
  keep-the-ratio:
    why: √γ keeps the damping ratio, but this derate scales the whole wrench by γ.
    edits:
      - old: gain * (stiffness * (target - tip) + damper * slip)
        new: gain * stiffness * (target - tip) + np.sqrt(gain) * damper * slip
digests:
  case: "e071c96aec9d95e0b9f9e4b3087e409d0c58a56e11f202c29e67f48f5f4f0b27"
  repair: "ed49674da5e2629d956bebed5040d1d4936c136b124c9605f2619a1fac521f9a"
  failure: "70df1a4ad56924e4635ea39c77c0e4c90390c54efca60d6ef183e6f50e0c4f20"
  attempts:
    keep-the-ratio: "25f916bfce124ec628743b1bc1dbbeb704aa68a3272caa32bdc1af0d7fce25d8"

format: 1
id: DERATE-008
title: A singularity crossed between two steps goes unseen
family: Derating
symptom: An arm that snaps through full reach reports a small positive σ_min.
root_cause: σ_min is sampled, never negative, and zero only for an instant.
why_it_matters: The least value then measures the time step, not the controller.
scope: Runs in which the elbow changes side.
contract: cases/derate-motion/_contract.yaml
checks:
  thrown through full reach:
    args: [[0.5, 0.3, 0.98, 0, 0.51], [gain], 100, 0.7, {dt: 0.02}]
    expect: [{lowest: 0.0, time: 1.5, tip: [0.96284993, 0.00699885], error: 0.0185232}]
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
  other elbow thrown through:
    args: [[0.5, 0.3, 0.98, 0, 0.51], [none], 100, 0.7, {elbow: -1, dt: 0.02}]
    expect: [{lowest: 0.0, time: 1.5, tip: [0.97101523, 0.000448], error: 0.00899594}]
  circle beyond reach:
    args: [[1.05, 0.12, 0.8], [none], 200, 0.7, {dt: 0.02}]
    expect: [{lowest: 0.0, time: 1.1, tip: [0.79294067, 0.05248428], error: 0.04368073}]
  pulled through from beyond reach:
    args: [[1.05, 0.12, 0.8], [none, gain], 200, 0.7, {elbow: -1, dt: 0.02}]
    expect:
      - {lowest: 0.0, time: 1.1, tip: [0.83143492, 0.05879991], error: 0.05069428}
      - {lowest: 0.0, time: 1.1, tip: [0.82710063, 0.05752632], error: 0.04787937}
variants:
  - [thrown through full reach, all three with the other elbow]
  - [other elbow thrown through]
  - [circle beyond reach, pulled through from beyond reach]
repair:
  file: reference/derate.py
failure:
  edits:
    - old: np.where(state.crossed, 0, state.sigma)
      new: state.sigma
attempts:
  round-small-values:
    why: A fast crossing steps over any small threshold.
    edits:
      - old: np.where(state.crossed, 0, state.sigma)
        new: np.where(state.sigma < 1e-4, 0, state.sigma)
digests:
  case: "6b54457e1b92f2cb64fd08f1fa79e90b5c7888228d5f8d4cae6f363b6c47d381"
  repair: "ed49674da5e2629d956bebed5040d1d4936c136b124c9605f2619a1fac521f9a"
  failure: "1995b1205dde060a5018223328478617f7aa1357d1f3878758429bef1badf91e"
  attempts:
    round-small-values: "06d0dd6a88d8430fe16831f2b6b1879cae5ad989c271c90d39c756d3ae495a10"

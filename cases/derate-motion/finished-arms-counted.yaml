format: 1
id: DERATE-009
title: An arm's result depends on the slowest arm in its batch
family: Derating
symptom: A scenario gives one σ_min alone and another in a sweep.
root_cause: >-
  The batch runs until its last arm finishes, and the others are still measured meanwhile.
why_it_matters: Speed-derated arms never finish first, so only the other modes are penalised.
scope: Batches whose paths end at different times.
contract: cases/derate-motion/_contract.yaml
checks:
  creeping outwards in a batch:
    args: [[0.9, 0.1, 0.99, 0, 0.45], [none, speed], 30, 3, {dt: 0.02}]
    expect:
      - {lowest: 0.07258989, time: 1.44, tip: [0.98672353, -0.00123867], error: 0.00350279}
      - {lowest: 0.07042003, time: 2.12, tip: [0.98751172, -0.00058834], error: 0.00255689}
  a slow pair:
    args: [[0.8, -0.2, 0.97, 0.1, 0.55], [speed, gain], 20, 3, {dt: 0.02}]
    expect:
      - {lowest: 0.08715215, time: 1.92, tip: [0.97468701, 0.10623428], error: 0.00779964}
      - {lowest: 0.07839605, time: 1.54, tip: [0.97835219, 0.10980921], error: 0.01288331}
  three heavily damped arms:
    args: [[0.85, 0.3, 0.96, 0.2, 0.35], [none, gain, speed], 40, 3, {elbow: -1, dt: 0.02}]
    expect:
      - {lowest: 0.07735433, time: 1.34, tip: [0.96456238, 0.19870841], error: 0.00474168}
      - {lowest: 0.06158345, time: 1.34, tip: [0.97051157, 0.19781298], error: 0.01073667}
      - {lowest: 0.07742016, time: 1.9, tip: [0.96346235, 0.19931604], error: 0.00352926}
variants:
  - [creeping outwards in a batch]
  - [a slow pair]
  - [three heavily damped arms]
repair:
  file: reference/derate.py
failure:
  edits:
    - old: np.where(state.running, np.minimum(lowest, sigma), lowest)
      new: np.minimum(lowest, sigma)
attempts:
  stop-with-the-first:
    why: Now the slower arms are cut off before the end of their paths.
    edits:
      - old: (running := clock < path.end).any()
        new: (running := clock < path.end).all()
digests:
  case: "581820ac22dc1977f24f9c58b9acfbf3e75547c20c3e3c6b30915a8e955c9681"
  repair: "ed49674da5e2629d956bebed5040d1d4936c136b124c9605f2619a1fac521f9a"
  failure: "df477110fcdebd8eceb533f16bf410c9286d934b610a081f2bc93d565020a97b"
  attempts:
    stop-with-the-first: "d13ee13166f9a4a44cdab6e4c23af8374edf1d92104e7a60d93ab2736ffd476c"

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
  repair: "51759f0007d889960e913b159ab24837eef6514a6407b1dc29a92065493f0031"
  failure: "c71c1ce4951ea1c728a5d8edc7072bbcc6329ee5349a48d9f57e2fa2dbc184f6"
  attempts:
    stop-with-the-first: "19b9584715d107af2a94f28e5bbf845383e9c5c5a1411ad02c53957f8677002f"

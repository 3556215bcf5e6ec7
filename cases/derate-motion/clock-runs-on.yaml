format: 1
id: DERATE-006
title: The speed derate slows the twist but not the reference position
family: Derating
symptom: The reference point runs ahead at full speed, and the spring drags the arm after it.
root_cause: γ scales the commanded velocity while the position is still read at wall time.
why_it_matters: The arm enters the singularity hardly slower than with no derate.
scope: Controllers with a position term.
contract: cases/derate-motion/_contract.yaml
checks:
  slowed reach:
    args: [[0.7, 0.3, 0.96, 0, 0.75], [speed], 200, 1, {dt: 0.02}]
    expect: [{lowest: 0.1104521, time: 1.92, tip: [0.95932151, -0.00021063], error: 0.00071043}]
  slowed circle:
    args: [[0.98, 0.1, 0.7], [speed], 100, 0.7, {feed_forward: true, dt: 0.02}]
    expect: [{lowest: 0.12557014, time: 1.08, tip: [0.79835059, -0.00134357], error: 0.01875251}]
  slowed retreat:
    args: [[0.98, 0.05, 0.6, 0.2, 0.65], [speed], 120, 0.9, {feed_forward: true, dt: 0.02}]
    expect: [{lowest: 0.08607271, time: 1.68, tip: [0.59997852, 0.19994335], error: 6.058e-05}]
variants:
  - [slowed reach]
  - [slowed circle]
  - [slowed retreat]
repair:
  file: reference/derate.py
failure:
  edits:
    - old: clock += dt * pace
      new: clock += dt
attempts:
  scale-the-time:
    why: γ·t jumps back along the path when γ falls; the rate must be integrated.
    edits:
      - old: clock += dt * pace
        new: clock = np.where(running, pace * (time + dt), clock)
digests:
  case: "80584af0cbc3ab00563af3dc66c8c6e62f7cf7dd959e395a66d6b5f419f85faa"
  repair: "d38ee31e32e012c4a3950303ee8f7f964f788208b8fb14f33452ae235449ce49"
  failure: "ac0f69a12d19acded79f92350caf39534d0eebe50d32840a3fd3d4a6e149318b"
  attempts:
    scale-the-time: "ebcf3ebdedb463b30f04953c670f980ab49b7b3318b16cb60de7a2f5d5d9478e"

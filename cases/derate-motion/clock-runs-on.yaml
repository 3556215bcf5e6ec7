format: 1
id: DERATE-006
title: The speed derate slows the twist but not the reference position
family: Derating
symptom: The reference point runs ahead at full speed, and the spring drags the arm after it.
root_cause: γ scales the commanded velocity while the position is still read at wall time.
why_it_matters: The arm enters the singularity hardly slower than with no derate.
scope: The clock form. The twist form does this on purpose, and DERATE-012 guards it.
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
    - old: clock += dt * tick
      new: clock += dt
attempts:
  scale-the-time:
    why: γ·t jumps back along the path when γ falls; the rate must be integrated.
    edits:
      - old: clock += dt * tick
        new: clock = np.where(running, tick * (time + dt), clock)
digests:
  case: "9c669e4b32f2aff48a8b5caf00f6ed15d3c343ce220b9ce6edeeda412edfe387"
  repair: "ed49674da5e2629d956bebed5040d1d4936c136b124c9605f2619a1fac521f9a"
  failure: "db4a434305ab1865c5de954c6360273fa28ef04a2562556a36bcecdee30818ef"
  attempts:
    scale-the-time: "b3ed22ea8b84886d23b9e32ade0b39eb5847754a842cc3f59f48ae0ffc116105"

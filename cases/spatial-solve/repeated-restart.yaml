format: 1
id: SPATIAL-017
title: Every restart begins at the same pose
family: Restarts
evaluation_group: spatial-ik
symptom: Twenty restarts solve no more targets than one.
root_cause: The generator is seeded anew inside the loop.
why_it_matters: The results are repeatable and the time is spent, so nothing looks wrong.
scope: Targets that the start and the first restart both miss.
contract: cases/spatial-solve/_contract.yaml
checks:
  no restart needed:
    args: [offset6, [1, 0.5], [], 3]
    expect: &solved {success: true, on_target: true, in_limits: true, start_kept: true}
  offset joints:
    args: [offset6, [-1.7, 1.7, 2.2, -3.4, 0.6, 3], [], 3]
    expect: *solved
  hung from a rail:
    args: [rail7, [-1.9, 1.4, 0.5, 0.2, -1.3, 2.2, 2.7], [], 3]
    expect: *solved
  out of reach:
    args: [rail7, [], [], 2, [0, 3, 0]]
    expect: {success: false, on_target: false, in_limits: true, start_kept: true}
  from a folded start:
    args: [offset6, [2.5, 1.1, 2.5, -0.7, -1.6, 3.6], [3, 1.6, 2.5], 4]
    expect: *solved
  from the end of the rail:
    args: [rail7, [-1, -2.3, 1.1, -0.3, 0.9, -0.9, 2.1], [-4], 4]
    expect: *solved
variants:
  - [no restart needed, offset joints]
  - [hung from a rail, out of reach]
  - [from a folded start, from the end of the rail]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: random.uniform(self.lower, self.upper)
      new: np.random.default_rng(seed).uniform(self.lower, self.upper)
  caught_by: [offset joints]
attempts:
  mix-in-the-count:
    why: The number of restarts is the same on every pass, so the seed is too.
    edits:
      - old: random.uniform(self.lower, self.upper)
        new: np.random.default_rng(seed + restarts).uniform(self.lower, self.upper)
digests:
  case: "111fc884bdf038dfd6d8f7cf6836be92138b8a9f96587d77d1938e810c57db13"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "96e877c28998067c2339c96de16db5e91c07032664e7358bbf9b200d64c2eb46"
  attempts:
    mix-in-the-count: "d87a327e4e9b95ef1f9bca0a0c7924978feab0ef7111d2e99464172dc8ccb299"

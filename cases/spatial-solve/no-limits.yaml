format: 1
id: SPATIAL-005
title: Joint limits are ignored
family: Joint limits
evaluation_group: spatial-ik
symptom: The site is on target, in a pose that the real arm cannot take.
root_cause: >-
  Nothing holds the steps inside the joint ranges, and mj_kinematics does not enforce them.
why_it_matters: The drive stops at its limit, and the tool ends somewhere else.
scope: Ranges of single joints; no coupled limits.
contract: cases/spatial-solve/_contract.yaml
checks:
  well inside:
    args: [arm7, [0.3, 0.6], [], 0]
    expect: &solved {success: true, on_target: true, in_limits: true, start_kept: true}
  a legal pose by way of a limit:
    args: [arm7, [1.8, 1.2, 0.1, -1, -2.6, -0.5, -0.5], [], 0]
    expect: *solved
  an elbow bent past its stop:
    args: [offset6, [0.5, 0.3, 2.9], [], 0]
    expect: &unsolved {success: false, on_target: false, in_limits: true, start_kept: true}
  lopsided limits:
    args: [offset6, [-2, -0.8, 2.6, 0.6, -0.7, 1.9], [], 0]
    expect: *solved
  past the end of the rail:
    args: [rail7, [6], [], 0]
    expect: *unsolved
  a start outside the limits:
    args: [rail7, [3.8], [4.5], 0]
    expect: *solved
variants:
  - [well inside, a legal pose by way of a limit]
  - [an elbow bent past its stop, lopsided limits]
  - [past the end of the rail, a start outside the limits]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: np.where(self.limited, turned.clip(self.lower, self.upper), turned)
      new: turned
  caught_by: [a legal pose by way of a limit]
attempts:
  clip-the-start:
    why: A legal start does not keep the later steps legal.
    edits:
      - old: np.where(self.limited, turned.clip(self.lower, self.upper), turned)
        new: turned
      - old: q = nearest = self.confine(q)
        new: q = nearest = q.clip(self.lower, self.upper)
digests:
  case: "86a219c04360f38d9a5cd0d338ad8d1ef2f9339aba024c916defe945414ed6c4"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "eb985802f0310220eebcaa1220ad7d322570900d4bb83a144e9a4ec85773bda8"
  attempts:
    clip-the-start: "28ea8a4044e98a51452fe1e2206ef6d2523295853ad74fa802ed2ae1e5ff9e2b"

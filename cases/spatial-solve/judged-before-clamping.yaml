format: 1
id: SPATIAL-006
title: Success is judged before the joints are wrapped and clamped
family: False success
evaluation_group: spatial-ik
symptom: The joints are legal and success is reported, but the site is far from the target.
root_cause: >-
  The descent runs free, and its result is wrapped and clamped after the error was measured.
why_it_matters: >-
  Checks of the flag and of the limits both pass; only forward kinematics shows the miss.
scope: Descents that meet a limit.
contract: cases/spatial-solve/_contract.yaml
checks:
  no limit met:
    args: [arm7, [-0.4, 0.7], [], 0]
    expect: &solved {success: true, on_target: true, in_limits: true, start_kept: true}
  a limit met on the way:
    args: [arm7, [-1, 0.7, -2.2, -2.2, 2, -2, 2.9], [], 0]
    expect: *solved
  a wrist roll past a half turn:
    args: [offset6, [0.5, 0.3, 1.4, 0, 0.8, 4], [], 0]
    expect: *solved
  a shoulder past its stop:
    args: [offset6, [0.5, 2.2], [], 0]
    expect: &unsolved {success: false, on_target: false, in_limits: true, start_kept: true}
  a quill 2 cm too short:
    args: [workcell, [0, -0.5, 1.2, -0.37], [], 0]
    expect: *unsolved
  a quill at its stop:
    args: [workcell, [0, -0.5, 1.2, -0.35], [], 0]
    expect: *solved
variants:
  - [no limit met, a limit met on the way]
  - [a wrist roll past a half turn, a shoulder past its stop]
  - [a quill 2 cm too short, a quill at its stop]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: np.where(self.limited, turned.clip(self.lower, self.upper), turned)
      new: turned
    - old: return Solution(self.data.qpos.copy(), error, success)
      new: |-
        q = (q + math.pi) % math.tau - math.pi
        self.data.qpos[self.slots] = q.clip(self.lower, self.upper)
        return Solution(self.data.qpos.copy(), error, success)
  caught_by: [a limit met on the way]
attempts:
  clamp-only:
    why: Clamping alone still moves the arm after it was judged.
    edits:
      - old: np.where(self.limited, turned.clip(self.lower, self.upper), turned)
        new: turned
      - old: return Solution(self.data.qpos.copy(), error, success)
        new: |-
          self.data.qpos[self.slots] = q.clip(self.lower, self.upper)
          return Solution(self.data.qpos.copy(), error, success)
digests:
  case: "c851a02dbe2831749f53a7a0756d5127dd505a0346ded90ed311d60bf7721481"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "eb351ebde1e911c2755b005567ce5aa701002dac614773f891ef8041d37dd0fe"
  attempts:
    clamp-only: "5f737f163555269406cca54900c6c7e0885c3818154ba6f0eeeb5e394d5d0ccb"

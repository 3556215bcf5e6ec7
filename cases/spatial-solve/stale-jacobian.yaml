format: 1
id: SPATIAL-002
title: The Jacobian is zero, or belongs to another pose
family: Jacobians
evaluation_group: spatial-ik
symptom: The arm does not move, or moves only for targets near its start.
root_cause: mj_jacSite reads joint axes that mj_comPos computes, and only mj_kinematics is called.
why_it_matters: MuJoCo raises no error, and the site positions look right.
scope: One descent, with no restart.
contract: cases/spatial-solve/_contract.yaml
checks:
  already there:
    args: [arm7, [], [], 0]
    expect: &solved {success: true, on_target: true, in_limits: true, start_kept: true}
  far off on seven joints:
    args: [arm7, [-1.4, -0.8, 1.8, -2, 0.6, 0.9, -1.9], [], 0]
    expect: *solved
  a small move:
    args: [offset6, [0.55, 0.35], [], 0]
    expect: *solved
  far off with offset joints:
    args: [offset6, [-1.9, -0.2, 1.8, 0.1, -1, 1.9], [], 0]
    expect: *solved
  along the rail:
    args: [rail7, [-1.2, 0.1, 1.3, 1.4, -1.1, 2.5, -0.2], [], 0]
    expect: *solved
  below the reach of the rail:
    args: [rail7, [], [], 0, [0, 0, -2]]
    expect: {success: false, on_target: false, in_limits: true, start_kept: true}
variants:
  - [already there, far off on seven joints]
  - [a small move, far off with offset joints]
  - [along the rail, below the reach of the rail]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: mujoco.mj_comPos(self.model, self.data)
      new: pass
  caught_by: [far off on seven joints]
attempts:
  forward-once:
    why: The axes stay those of the start, so the steps go astray once the arm has moved.
    edits:
      - old: mujoco.mj_comPos(self.model, self.data)
        new: pass
      - old: self.start = self.data.qpos[self.slots]
        new: |-
          self.start = self.data.qpos[self.slots]
          mujoco.mj_forward(model, self.data)
digests:
  case: "130e558433c33db6bfe21502b832dc29c8df762acd5010002f74f4d9675841f3"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "c39e0b3a41660a97868268a8f3d92919d699bba6736af93400a806335e98b329"
  attempts:
    forward-once: "92a4753979c847b66f95a6ce5eeb065a43c21e317bf94f7f148b7843ddb7a21f"

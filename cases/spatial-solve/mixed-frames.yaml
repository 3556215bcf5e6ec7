format: 1
id: SPATIAL-010
title: The error is in the site's frame and the Jacobian in the world's
family: Jacobians
evaluation_group: spatial-ik
symptom: The solver converges while the tool is nearly upright, and diverges once it points down.
root_cause: A body-frame error is fed to the world-frame Jacobian of mj_jacSite.
why_it_matters: Both conventions are common, and they agree at the zero pose that is tried first.
scope: One descent, with no restart.
contract: cases/spatial-solve/_contract.yaml
checks:
  frames that nearly agree:
    args: [elbow3, [-0.4, 1.1, -0.6], [], 0]
    expect: &solved {success: true, on_target: true, in_limits: true, start_kept: true}
  seven joints:
    args: [arm7, [2.6, -1.1, 1.9, -1.7, 0.1, -1.5, 1.1], [], 0]
    expect: *solved
  a tilted tool:
    args: [offset6, [2.4, 0.2, 2.5, 1.8, -0.3, 2.8], [], 0]
    expect: *solved
  hung from a rail:
    args: [rail7, [2, 2, 1.4, -1.8, 1.5, -2.2, 2.4], [], 0]
    expect: *solved
  a gripper that points down:
    args: [workcell, [0.2, 0, 1, -0.2, 1], [], 0]
    expect: *solved
  already there:
    args: [workcell, [], [], 0]
    expect: *solved
variants:
  - [frames that nearly agree, seven joints]
  - [a tilted tool, hung from a rail]
  - [a gripper that points down, already there]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: return _error(self.model, self.data, self.site, *self.target)
      new: |-
        error = _error(self.model, self.data, self.site, *self.target)
        return (error.reshape(2, 3) @ self.data.site_xmat[self.site].reshape(3, 3)).ravel()
  caught_by: [seven joints]
attempts:
  linear-rows-only:
    why: The angular rows are still in the world frame.
    edits:
      - old: return _error(self.model, self.data, self.site, *self.target)
        new: |-
          error = _error(self.model, self.data, self.site, *self.target)
          return (error.reshape(2, 3) @ self.data.site_xmat[self.site].reshape(3, 3)).ravel()
      - old: return jacobian[:, self.dofs]
        new: |-
          jacobian[:3] = self.data.site_xmat[self.site].reshape(3, 3).T @ jacobian[:3]
          return jacobian[:, self.dofs]
digests:
  case: "164d569e16715e0daa94438dde7140a335be61dc945c88cbfeb7879be067f4ef"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "dccef9221d6ca0377d550c77cf6926b91f65f2a20a97cf6b0f7d2ff7826d908f"
  attempts:
    linear-rows-only: "c938fa5d9cb765741314750f1f7f59fdf25511ed7e1469ea3b44cb678aa8b2cb"

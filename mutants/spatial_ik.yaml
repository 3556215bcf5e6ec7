format: 1
file: reference/spatial_ik.py
tests: [tests/reference/test_spatial_ik.py]
mutants:
  quaternion-sign:
    edits:
      - old: mujoco.mju_quat2Vel(rotation, turn, 1)
        new: rotation = 2 * math.acos(np.clip(turn[0], -1, 1)) * turn[1:] / (math.hypot(*turn[1:]) or 1)
    caught_by: [test_negated_quaternions_solve_alike]
  stale-jacobian:
    edits:
      - old: mujoco.mj_comPos(self.model, self.data)
        new: pass
    caught_by: [test_the_jacobian_agrees_with_finite_differences]
  damped-projector:
    edits:
      - old: np.linalg.pinv(jacobian)
        new: jacobian.T @ np.linalg.inv(jacobian @ jacobian.T + 0.05**2 * np.eye(6))
    caught_by: [test_the_posture_pull_does_not_leak_into_the_task]
  position-alone:
    edits:
      - old: and math.hypot(*error[3:]) <= ANGLE_TOLERANCE
        new: ""
    caught_by: [test_success_needs_the_orientation_too]
  no-joint-limits:
    edits:
      - old: np.where(self.limited, turned.clip(self.lower, self.upper), turned)
        new: turned
    caught_by: [test_solutions_stay_inside_the_limits]
  redundant-sign-flip: # mju_quat2Vel already takes the short way
    edits:
      - old: mujoco.mju_quat2Vel(rotation, turn, 1)
        new: mujoco.mju_quat2Vel(rotation, math.copysign(1, turn[0]) * turn, 1)
    survives: true
equivalent:
  module:assignment:357902a6: The name is used only in annotations.

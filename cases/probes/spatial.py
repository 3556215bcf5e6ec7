"""Probes of the six-dimensional IK, which judge it by forward kinematics alone.

An `arm` names a model in reference/models. A list of joint values replaces the leading hinges and
slides of the arm's `home` keyframe, so [] is home; values beyond the last joint are dropped.
"""

import math
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import NDArray

from reference import spatial_ik

Array = NDArray[np.float64]
Numbers = list[float]

MODELS = Path(__file__).parents[2] / "reference" / "models"


def pose_error(arm: str, joints: Numbers, shift: Numbers, turn: Numbers, scale: float) -> Array:
    """The error to a target `shift` and `turn` from the site, its quaternion times `scale`."""
    model = load(arm)
    data = mujoco.MjData(model)
    data.qpos = _qpos(model, joints)
    mujoco.mj_kinematics(model, data)
    pos, quat = target(model, data.qpos, shift, turn)
    return spatial_ik.pose_error(model, data, "ee", pos, scale * quat)


def twist(arm: str, joints: Numbers, rates: Numbers) -> Array:
    """The site's linear and angular velocity, by the solver's Jacobian."""
    model = load(arm)
    problem = spatial_ik.Problem(model, "ee", [0, 0, 0], [1, 0, 0, 0], _qpos(model, []))
    q = _qpos(model, joints)[problem.slots]
    return problem.jacobian(q) @ np.array((rates + [0] * len(q))[: len(q)], dtype=np.float64)


def null_step(arm: str, joints: Numbers, pull: Numbers) -> dict[str, float]:
    """The site's speed along the projected pull, and the length of pull that is kept."""
    model = load(arm)
    data = mujoco.MjData(model)
    data.qpos = _qpos(model, joints)
    mujoco.mj_forward(model, data)
    jacobian = np.zeros((6, model.nv))
    mujoco.mj_jacSite(model, data, jacobian[:3], jacobian[3:], model.site("ee").id)
    step = spatial_ik.null_step(jacobian, np.array(pull + [0.0] * model.nv)[: model.nv])
    return {"leak": math.hypot(*(jacobian @ step)), "kept": math.hypot(*step)}


def verdict(
    arm: str,
    goal: Numbers,
    start: Numbers,
    restarts: int,
    shift: Numbers | None = None,
    turn: Numbers | None = None,
    posture: Numbers | None = None,
    reject_collisions: bool = False,
) -> dict[str, bool]:
    """What `solve` claims for the pose at `goal`, shifted and turned, and what is true."""
    model = load(arm)
    pos, quat = target(model, _qpos(model, goal), shift, turn)
    q_init = _qpos(model, start)
    rest = None if posture is None else _qpos(model, posture)
    if reject_collisions:
        q, success = spatial_ik.solve(
            model, "ee", pos, quat, q_init, rest, restarts=restarts, reject_collisions=True
        )
    else:  # so that a solver without the option can be judged too
        q, success = spatial_ik.solve(model, "ee", pos, quat, q_init, rest, restarts=restarts)
    metres, degrees = miss(model, q, pos, quat)
    return {
        "success": success,
        "on_target": metres <= 1e-3 and degrees <= 1,
        "in_limits": in_limits(model, q, _qpos(model, start)),
        "start_kept": np.array_equal(q_init, _qpos(model, start)),
    }


def search(
    arm: str,
    goal: Numbers,
    start: Numbers,
    restarts: int,
    seed: int,
    shift: Numbers | None = None,
    turn: Numbers | None = None,
    posture: Numbers | None = None,
    reject_collisions: bool = False,
) -> dict[str, object]:
    """The joints that a search ends on, and the steps that it took."""
    model = load(arm)
    pos, quat = target(model, _qpos(model, goal), shift, turn)
    problem = spatial_ik.Problem(model, "ee", pos, quat, _qpos(model, start), reject_collisions)
    found = problem.search(None if posture is None else _qpos(model, posture), restarts, seed)
    return {
        "success": found.success,
        "joints": found.qpos[_scalar_slots(model)],
        "iterations": problem.iterations,
    }


def joints(arm: str, goal: Numbers, start: Numbers, posture: Numbers | None = None) -> Array:
    """The joints that `solve`, with its defaults, gives for the pose at `goal`."""
    model = load(arm)
    pos, quat = target(model, _qpos(model, goal))
    rest = None if posture is None else _qpos(model, posture)
    q, _ = spatial_ik.solve(model, "ee", pos, quat, _qpos(model, start), rest)
    return q.take(_scalar_slots(model))


def refusal(
    arm: str,
    site: str,
    pos: Numbers,
    quat: Numbers,
    q_init: Numbers | None = None,
    posture: Numbers | None = None,
    restarts: int = 0,
    seed: int = 0,
) -> str:
    """Why `solve` refuses these arguments, passed as they are, or "accepted"."""
    model = load(arm)
    start = _qpos(model, []) if q_init is None else q_init
    try:
        spatial_ik.solve(model, site, pos, quat, start, posture, restarts=restarts, seed=seed)
    except ValueError as error:
        return str(error)
    return "accepted"


def load(arm: str) -> mujoco.MjModel:
    return mujoco.MjModel.from_xml_path(str(MODELS / f"{arm}.xml"))


def target(
    model: mujoco.MjModel, qpos: Array, shift: Numbers | None = None, turn: Numbers | None = None
) -> tuple[Array, Array]:
    """The site's pose at `qpos`, moved by `shift` and by the rotation vector `turn` (world)."""
    pos, rotation = _site_pose(model, qpos)
    quat, extra = np.empty(4), np.array([1.0, 0, 0, 0])
    mujoco.mju_mat2Quat(quat, rotation)
    mujoco.mju_quatIntegrate(extra, turn or [0, 0, 0], 1)
    mujoco.mju_mulQuat(quat, extra, quat.copy())
    return pos + (shift or 0), quat


def miss(model: mujoco.MjModel, qpos: Array, pos: Array, quat: Array) -> tuple[float, float]:
    """How far the site is from a target, in metres and degrees, by rotation matrices."""
    reached, rotation = _site_pose(model, qpos)
    wanted = np.empty(9)
    mujoco.mju_quat2Mat(wanted, quat)
    chord = math.dist(wanted, rotation) / math.sqrt(8)  # the sine of half the angle
    return math.dist(reached, pos), math.degrees(2 * math.asin(min(chord, 1)))


def in_limits(model: mujoco.MjModel, qpos: Array, start: Array) -> bool:
    """Whether limited joints are in range, and unlimited hinges within a half turn of `start`."""
    values = qpos[model.jnt_qposadr]
    lower, upper = model.jnt_range.T
    endless = ~model.jnt_limited & (model.jnt_type == mujoco.mjtJoint.mjJNT_HINGE)
    wound = endless & (abs(values - start[model.jnt_qposadr]) > math.pi + 1e-9)
    return not (wound | model.jnt_limited & ((values < lower) | (values > upper))).any()


def _site_pose(model: mujoco.MjModel, qpos: Array) -> tuple[Array, Array]:
    data = mujoco.MjData(model)
    data.qpos = qpos
    mujoco.mj_kinematics(model, data)
    return data.site("ee").xpos.copy(), data.site("ee").xmat.copy()


def _scalar_slots(model: mujoco.MjModel) -> list[int]:
    return list(model.jnt_qposadr[model.jnt_type != mujoco.mjtJoint.mjJNT_FREE])


def _qpos(model: mujoco.MjModel, values: Numbers) -> Array:
    qpos = np.array(model.key("home").qpos, dtype=float)
    for slot, value in zip(_scalar_slots(model), values, strict=False):
        qpos[slot] = value
    return qpos

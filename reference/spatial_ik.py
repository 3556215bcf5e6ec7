"""Six-dimensional inverse kinematics for MuJoCo serial arms, by damped least squares."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import mujoco
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

POSITION_TOLERANCE = 1e-3
ANGLE_TOLERANCE = math.radians(1)
CONVERGED = 1e-9  # the norm of the pose error at which a descent stops
PATIENCE = 10  # steps in a row that gain less than 1%, after which a descent gives up


def pose_error(
    model: mujoco.MjModel,
    data: mujoco.MjData,
    site: str,
    target_pos: ArrayLike,
    target_quat: ArrayLike,
) -> Array:
    """From the site at `data.qpos` to the target, in the world frame: position, rotation vector."""
    return _error(model, data, _site_id(model, site), *_target(target_pos, target_quat))


def solve(
    model: mujoco.MjModel,
    site: str,
    target_pos: ArrayLike,
    target_quat: ArrayLike,
    q_init: ArrayLike,
    posture: ArrayLike | None = None,
    *,
    restarts: int = 20,
    seed: int = 0,
    reject_collisions: bool = False,
) -> tuple[Array, bool]:
    """Return a `qpos` inside the joint limits, and whether it is within 1 mm and 1° of the target.

    Quaternions are (w, x, y, z). `q_init` and `posture` are whole `qpos` vectors, but only the
    joints between the world and the site move. Without success, the pose is the nearest found.
    """
    problem = Problem(model, site, target_pos, target_quat, q_init, reject_collisions)
    found = problem.search(posture, restarts, seed)
    return found.qpos, found.success


def damped_step(jacobian: Array, error: Array, damping: float) -> Array:
    """Jᵀ(JJᵀ + λ²I)⁻¹e, where λ is `damping`."""
    return jacobian.T @ np.linalg.solve(jacobian @ jacobian.T + damping**2 * np.eye(6), error)


def null_step(jacobian: Array, pull: Array) -> Array:
    """(I − J⁺J)·pull: the part of `pull` that leaves the site still. A damped J⁺ would leak."""
    return pull - np.linalg.pinv(jacobian) @ jacobian @ pull


@dataclass
class Solution:
    """The nearest pose that a descent reached."""

    qpos: Array
    error: Array
    success: bool

    @property
    def converged(self) -> bool:
        return self.success and math.hypot(*self.error) < CONVERGED

    @property
    def rank(self) -> tuple[bool, float]:
        """Lower is better. Successes short of convergence tie, so that the earliest is kept."""
        return not self.converged, 0 if self.success else math.hypot(*self.error)


class Problem:
    """One arm, start and target. A `q` holds only the joints that move the site, base first."""

    def __init__(
        self,
        model: mujoco.MjModel,
        site: str,
        target_pos: ArrayLike,
        target_quat: ArrayLike,
        q_init: ArrayLike,
        reject_collisions: bool = False,
    ) -> None:
        self.model, self.data = model, mujoco.MjData(model)
        self.site = _site_id(model, site)
        self.target = _target(target_pos, target_quat)
        self.reject_collisions = reject_collisions
        self.iterations = 0  # damped steps so far, over all descents
        joints = _chain(model, self.site)
        self.slots: NDArray[np.int32] = model.jnt_qposadr[joints]
        self.dofs: NDArray[np.int32] = model.jnt_dofadr[joints]
        self.hinge = model.jnt_type[joints] == mujoco.mjtJoint.mjJNT_HINGE
        self.limited = model.jnt_limited[joints]
        self.data.qpos = _vector("q_init", q_init, model.nq)
        self.start = self.data.qpos[self.slots]
        # MuJoCo gives an unlimited joint the range (0, 0); one turn about the start covers it.
        turn = [self.start - math.pi, self.start + math.pi]
        self.lower, self.upper = np.where(self.limited, model.jnt_range[joints].T, turn)

    def search(self, posture: ArrayLike | None, restarts: int, seed: int) -> Solution:
        """Descend from the start, then from random poses until one converges."""
        if min(restarts, seed) < 0:
            raise ValueError(f"restarts and seed must be 0 or more, not {restarts} and {seed}")
        if posture is not None:
            posture = self.confine(_vector("posture", posture, self.model.nq)[self.slots])
        random = np.random.default_rng(seed)
        best = self.descend(self.start)
        for _ in range(restarts):
            if best.converged:
                break
            found = self.descend(random.uniform(self.lower, self.upper))
            if found.rank < best.rank:
                best = found
        return self.settle(best, posture) if best.success and posture is not None else best

    def descend(self, q: Array, damping: float | None = None) -> Solution:
        """Step until the error vanishes or stalls. A `damping` fixes λ, which otherwise adapts."""
        q = nearest = self.confine(q)
        record, stalls = math.inf, 0
        while True:
            error = self.error(q)
            size = math.hypot(*error)
            stalls = 0 if size < 0.99 * record else stalls + 1
            if size < record:
                nearest, record = q, size
            if record < CONVERGED or stalls == PATIENCE:
                return self._judge(nearest)
            # A far target is approached a unit at a time, or its damping would halt the arm.
            error /= max(size, 1)
            # λ² fades with the error, for a fast finish, and doubles to calm an overshoot.
            adaptive = math.sqrt(0.02 * 2**stalls * (error @ error) + 1e-10)
            q = self._advance(q, partial(damped_step, error=error, damping=damping or adaptive))
            self.iterations += 1

    def settle(self, best: Solution, posture: Array) -> Solution:
        """Slide along the null space towards `posture`, keeping only moves that stay on target."""
        gain = 1.0
        while gain > 0.01:
            q = best.qpos[self.slots]
            found = self.descend(self._advance(q, partial(null_step, pull=gain * (posture - q))))
            closer = math.dist(q, posture) - math.dist(found.qpos[self.slots], posture)
            if found.rank <= best.rank and closer > 1e-6:
                best = found
            else:
                gain /= 2
        return best

    def confine(self, q: Array) -> Array:
        """Bring `q` inside the limits: by whole turns where a hinge allows it, else by clipping."""
        middle = (self.lower + self.upper) / 2
        outside = (q < self.lower) | (q > self.upper)
        turned = q - self.hinge * outside * math.tau * np.round((q - middle) / math.tau)
        confined: Array = np.where(self.limited, turned.clip(self.lower, self.upper), turned)
        return confined

    def error(self, q: Array) -> Array:
        """Put the arm at `q`, and return its pose error."""
        self.data.qpos[self.slots] = q
        return _error(self.model, self.data, self.site, *self.target)

    def jacobian(self, q: Array) -> Array:
        """The site's world-frame Jacobian at `q`, linear rows first."""
        self.data.qpos[self.slots] = q
        mujoco.mj_kinematics(self.model, self.data)
        mujoco.mj_comPos(self.model, self.data)  # mj_jacSite reads the joint axes that this sets
        jacobian = np.empty((6, self.model.nv))
        mujoco.mj_jacSite(self.model, self.data, jacobian[:3], jacobian[3:], self.site)
        return jacobian[:, self.dofs]

    def _advance(self, q: Array, step: Callable[[Array], Array]) -> Array:
        """Take `step(J)`, solving again without each joint that a limit holds still."""
        jacobian = self.jacobian(q)
        free = np.full(len(q), True)
        while True:
            moved = self.confine(q + free * step(jacobian * free))
            held = free & (moved == q)
            if not held.any():
                return moved
            free &= ~held

    def _judge(self, q: Array) -> Solution:
        error = self.error(q)
        success = (
            math.hypot(*error[:3]) <= POSITION_TOLERANCE
            and math.hypot(*error[3:]) <= ANGLE_TOLERANCE
            and not (self.reject_collisions and self._collides())
        )
        return Solution(self.data.qpos.copy(), error, success)

    def _collides(self) -> bool:
        """Whether two of the arm's own geoms overlap in the pose last evaluated."""
        model, contacts = self.model, self.data.contact
        mujoco.mj_collision(model, self.data)
        on_arm = model.body_rootid == model.body_rootid[model.site_bodyid[self.site]]
        return bool(on_arm[model.geom_bodyid[contacts.geom[contacts.dist < 0]]].all(axis=1).any())


def _error(model: mujoco.MjModel, data: mujoco.MjData, site: int, pos: Array, quat: Array) -> Array:
    mujoco.mj_kinematics(model, data)
    inverse, turn, rotation = np.empty(4), np.empty(4), np.empty(3)
    mujoco.mju_mat2Quat(inverse, data.site_xmat[site].reshape(3, 3).T.ravel())
    mujoco.mju_mulQuat(turn, quat, inverse)
    mujoco.mju_quat2Vel(rotation, turn, 1)  # the short way round, so q and −q agree
    return np.concatenate([pos - data.site_xpos[site], rotation])


def _chain(model: mujoco.MjModel, site: int) -> list[int]:
    """The ids of the joints between the world and the site."""
    bodies = [model.site_bodyid[site]]
    while bodies[-1]:
        bodies.append(model.body_parentid[bodies[-1]])
    joints = [joint for joint in range(model.njnt) if model.jnt_bodyid[joint] in bodies]
    scalar = {int(mujoco.mjtJoint.mjJNT_HINGE), int(mujoco.mjtJoint.mjJNT_SLIDE)}
    if not joints or not scalar.issuperset(model.jnt_type[joints]):
        name = model.site(site).name
        raise ValueError(f"site {name!r} must be moved by hinges or slides, and by no other joint")
    return joints


def _site_id(model: mujoco.MjModel, site: str) -> int:
    names = [model.site(index).name for index in range(model.nsite)]
    if site not in names:
        raise ValueError(f"the model has no site {site!r}; its sites are {names}")
    return names.index(site)


def _target(pos: ArrayLike, quat: ArrayLike) -> tuple[Array, Array]:
    quat = _vector("target_quat", quat, 4)
    if not quat.any():
        raise ValueError("target_quat is zero; give a rotation as (w, x, y, z)")
    return _vector("target_pos", pos, 3), quat / math.hypot(*quat)


def _vector(name: str, values: ArrayLike, size: int) -> Array:
    vector = np.asarray(values, dtype=float)
    if vector.shape != (size,) or not np.isfinite(vector).all():
        raise ValueError(f"{name} must be {size} finite numbers, not {vector.tolist()}")
    return vector


if __name__ == "__main__":
    import runpy

    # The command depends on this module, so it is started as a program and never imported.
    runpy.run_module("reference.spatial_cli", run_name="__main__")

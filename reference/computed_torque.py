"""Computed-torque control of a two-link MuJoCo arm that draws a square."""

import math
from dataclasses import dataclass
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from reference.planar_ik import Arm
from reference.planar_inputs import Array, finite, non_negative, positive

MODEL: Path = Path(__file__).with_name("models") / "arm2.xml"
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) / 2
SINGULAR = 1e-8  # |det J| below which joint rates are set to zero


@dataclass(frozen=True)
class Log:
    """One row a time step, in SI units. `torque` is as asked for, before the motors' limit."""

    time: Array
    target: Array
    tip: Array
    q: Array
    torque: Array
    saturated_steps: int

    @property
    def error_mm(self) -> Array:
        distance: Array = np.linalg.norm(self.tip - self.target, axis=1)
        return 1000 * distance

    @property
    def rms_mm(self) -> float:
        return math.sqrt(np.mean(self.error_mm**2))

    @property
    def max_mm(self) -> float:
        return float(self.error_mm.max())

    @property
    def peak_torque(self) -> float:
        return float(np.abs(self.torque).max())


def load(path: Path = MODEL) -> mujoco.MjModel:
    """Compile a model built like `arm2.xml`."""
    return mujoco.MjModel.from_xml_path(str(path))


def links_of(model: mujoco.MjModel) -> Array:
    """Read the link lengths from the model: shoulder to elbow, and elbow to the site `tip`."""
    if (model.nq, model.nu) != (2, 2):
        raise ValueError(f"model must have 2 hinges and 2 motors, got {model.nq} and {model.nu}")
    try:
        site = model.site("tip")
    except KeyError:
        raise ValueError("model must have a site named tip") from None
    offsets = np.array([model.body_pos[site.bodyid.item()], site.pos])
    if offsets[:, 1].any() or (model.jnt_axis != (0, 0, 1)).any():
        raise ValueError("model must have links along x and hinges about z")
    return offsets[:, 0]


def square(times: ArrayLike, centre: ArrayLike, side: float, seconds: float) -> tuple[Array, Array]:
    """Return positions and velocities round a square, anticlockwise from its lower left corner.

    Each side takes `seconds`, rest to rest on a quintic. Outside the lap the path stands still.
    """
    positive(side=side, seconds=seconds)
    corners = finite("centre", centre, (2,)) + side * CORNERS
    phase = np.clip(finite("times", times) / seconds, 0, 4)
    edge = np.minimum(phase.astype(int), 3)
    u = (phase - edge)[..., None]
    span = corners[edge + 1] - corners[edge]
    blend = 10 * u**3 - 15 * u**4 + 6 * u**5
    rate = 30 * (u - u**2) ** 2 / seconds
    return corners[edge] + blend * span, rate * span


def joint_path(links: ArrayLike, positions: Array, velocities: Array, dt: float) -> Array:
    """Return (q, q̇, q̈) for each of at least two samples of a tip path, `dt` apart.

    The first pose has q₂ < 0; each later one is the branch and turn nearest the one before.
    """
    positive(dt=dt)
    finite("velocities", velocities, positions.shape)
    arm = Arm(links)
    poses = arm.closed_form(positions[0])[:1]
    for position in positions[1:]:
        moves = (arm.closed_form(position) - poses[-1] + math.pi) % math.tau - math.pi
        poses.append(poses[-1] + min(moves, key=np.linalg.norm))
    jacobians = np.array([arm.jacobian(q) for q in poses])
    regular = np.abs(np.linalg.det(jacobians)) >= SINGULAR
    rates = np.zeros((len(poses), 2))
    rates[regular] = np.linalg.solve(jacobians[regular], velocities[regular, :, None])[..., 0]
    return np.stack([poses, rates, np.gradient(rates, dt, axis=0)], axis=1)


def torque(
    model: mujoco.MjModel, data: mujoco.MjData, wanted: Array, kp: float, kd: float
) -> Array:
    """Return the torque under which the error from `wanted` = (q, q̇, q̈) obeys ë + kd·ė + kp·e = 0.

    `data` must be current: call `mj_step1` or `mj_forward` first.
    """
    q, rate, acceleration = wanted
    inertia = np.empty((model.nv, model.nv))
    mujoco.mj_fullM(model, data, inertia)
    command = acceleration + kp * (q - data.qpos) + kd * (rate - data.qvel)
    result: Array = inertia @ command + data.qfrc_bias - data.qfrc_passive
    return result


def draw(
    model: mujoco.MjModel,
    *,
    centre: ArrayLike = (0.3, 0.3),
    side: float = 0.1,
    seconds: float = 2,
    kp: float = 400,
    kd: float = 40,
) -> Log:
    """Simulate one lap of the square, starting at rest on its first corner."""
    non_negative(kp=kp, kd=kd)
    dt = model.opt.timestep
    if not dt <= seconds <= 60:
        raise ValueError(f"seconds must be from the time step, {dt}, to 60, got {seconds}")
    times = dt * np.arange(round(4 * seconds / dt) + 1)
    targets, velocities = square(times, centre, side, seconds)
    path = joint_path(links_of(model), targets, velocities, dt)
    data = mujoco.MjData(model)
    data.qpos = path[0, 0]
    rows = []
    for wanted in path:
        # The step is split so that the control law and the log see this instant, not the last.
        mujoco.mj_step1(model, data)
        data.ctrl = torque(model, data, wanted, kp, kd)
        rows.append(np.array([data.site("tip").xpos[:2], data.qpos, data.ctrl]))
        mujoco.mj_step2(model, data)
    tips, poses, torques = np.stack(rows, axis=1)
    low, high = model.actuator_ctrlrange.T
    clipped = model.actuator_ctrllimited & (torques != np.clip(torques, low, high))
    return Log(times, targets, tips, poses, torques, int(clipped.any(axis=1).sum()))


if __name__ == "__main__":  # pragma: no mutate
    import runpy

    # The command depends on this module, so it is started as a program and never imported.
    runpy.run_module("reference.computed_torque_cli", run_name="__main__")

"""Measurements of the six-dimensional IK: success rates, damping, and the elbow singularity."""

import math
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

import mujoco
import numpy as np

from reference.spatial_ik import Array, Problem, pose_error, solve

MODELS = Path(__file__).parent / "models"
RESTARTS = (0, 2, 5, 20)
DAMPINGS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.5)
ELBOW_LINKS = (0.5, 0.4)  # those of elbow3.xml
ELBOW_DAMPING = 0.05
ELBOW_GAPS = (1e-1, 1e-2, 1e-3, 1e-4, 1e-6, 0.0, -1e-4, -1e-2)

Target = tuple[Array, Array]


@dataclass(frozen=True)
class Trial:
    """An arm, the pose that each solve starts from, and reachable targets."""

    model: mujoco.MjModel
    site: str
    start: Array
    targets: list[Target]


@dataclass(frozen=True)
class Rate:
    """How a number of restarts fared. The worst errors are over the solved targets."""

    restarts: int
    solved: int
    worst_mm: float
    worst_degrees: float
    ms_per_target: float


@dataclass(frozen=True)
class DampingRow:
    """How one λ fared (None is the adaptive law). Iterations are over the converged targets."""

    damping: float | None
    converged: int
    median_iterations: float
    most_iterations: float


@dataclass(frozen=True)
class ElbowRow:
    """A target `gap` metres inside full reach. Beyond reach there is no closed form."""

    gap: float
    closed_form_elbow: float | None
    elbow: float
    error: float
    iterations: int
    success: bool
    fixed_elbow: float
    fixed_iterations: int


def random_trial(model: mujoco.MjModel, site: str, start: Array, count: int, seed: int) -> Trial:
    """Targets are the site's poses at joint values drawn evenly from within the limits."""
    if count < 1 or seed < 0:
        raise ValueError(f"need 1 target or more and a seed of 0 or more, not {count} and {seed}")
    arm = Problem(model, site, (0, 0, 0), (1, 0, 0, 0), start)
    random = np.random.default_rng(seed)
    targets = []
    for _ in range(count):
        arm.data.qpos[arm.slots] = random.uniform(arm.lower, arm.upper)
        mujoco.mj_kinematics(model, arm.data)
        quat = np.empty(4)
        mujoco.mju_mat2Quat(quat, arm.data.site_xmat[arm.site])
        targets.append((arm.data.site_xpos[arm.site].copy(), quat))
    return Trial(model, site, start, targets)


def success_rate(
    trial: Trial, restarts: int, posture: Array | None = None, reject_collisions: bool = False
) -> Rate:
    """Solve every target from the start."""
    model, site, data = trial.model, trial.site, mujoco.MjData(trial.model)
    errors, seconds = [], 0.0
    for pos, quat in trial.targets:
        began = time.process_time()
        data.qpos, success = solve(
            model, site, pos, quat, trial.start, posture,
            restarts=restarts, reject_collisions=reject_collisions,
        )  # fmt: skip
        seconds += time.process_time() - began
        if success:
            errors.append(pose_error(model, data, site, pos, quat))
    return Rate(
        restarts,
        len(errors),
        1000 * max((math.hypot(*error[:3]) for error in errors), default=math.nan),
        math.degrees(max((math.hypot(*error[3:]) for error in errors), default=math.nan)),
        1000 * seconds / len(trial.targets),
    )


def damping_row(trial: Trial, damping: float | None) -> DampingRow:
    """Descend once towards every target."""
    problems = (Problem(trial.model, trial.site, *target, trial.start) for target in trial.targets)
    counts = [
        problem.iterations
        for problem in problems
        if problem.descend(problem.start, damping).converged
    ]
    spread: list[float] = [*counts] or [math.nan]
    return DampingRow(damping, len(counts), statistics.median(spread), max(spread))


def elbow_sweep() -> list[ElbowRow]:
    """Stretch a two-link arm up to full reach and past it, always from its `home` pose."""
    model = mujoco.MjModel.from_xml_path(str(MODELS / "elbow3.xml"))
    upper, fore = ELBOW_LINKS
    rows = []
    for gap in ELBOW_GAPS:
        reach = upper + fore - gap
        # The law of cosines in half-angle form, which keeps its digits at full reach.
        sine_squared = gap * (upper + fore + reach) / (4 * upper * fore)
        adaptive, fixed = (
            Problem(model, "ee", (reach, 0, 0), (1, 0, 0, 0), model.key("home").qpos)
            for _ in range(2)
        )
        found = adaptive.descend(adaptive.start)
        rows.append(
            ElbowRow(
                gap=gap,
                closed_form_elbow=2 * math.asin(math.sqrt(sine_squared)) if gap >= 0 else None,
                elbow=float(found.qpos[1]),
                error=math.hypot(*found.error),
                iterations=adaptive.iterations,
                success=found.success,
                fixed_elbow=float(fixed.descend(fixed.start, ELBOW_DAMPING).qpos[1]),
                fixed_iterations=fixed.iterations,
            )
        )
    return rows

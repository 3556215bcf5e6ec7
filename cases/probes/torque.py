"""Probes of the computed-torque controller, on the real model."""

import tempfile
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from reference import computed_torque

Numbers = list[float]
Fields = dict[str, Any]

# Wrong torques make MuJoCo warn, by default into a file in the working directory.
mujoco.set_mju_user_warning(lambda message: None)


def square(time: float, centre: Numbers, side: float, seconds: float) -> Fields:
    positions, velocities = computed_torque.square([time], centre, side, seconds)
    return {"position": positions[0], "velocity": velocities[0]}


def joints(links: Numbers, samples: list[Numbers], dt: float) -> Fields:
    """The joint path through `samples`, each (x, y, ẋ, ẏ)."""
    positions, velocities = np.hsplit(np.array(samples, float), [2])
    path = computed_torque.joint_path(links, positions, velocities, dt)
    return {"q": path[:, 0], "rate": path[:, 1], "acceleration": path[:, 2]}


def response(q: Numbers, rate: Numbers, wanted: list[Numbers], kp: float, kd: float) -> Numbers:
    """The acceleration that MuJoCo gives the arm under the control law, with no motor limit."""
    model = computed_torque.load()
    data = mujoco.MjData(model)
    data.qpos, data.qvel = q, rate
    mujoco.mj_forward(model, data)
    data.qfrc_applied = computed_torque.torque(model, data, np.array(wanted, float), kp, kd)
    mujoco.mj_forward(model, data)
    return list(data.qacc)


def lap(options: Fields) -> Fields:
    """The figures of one lap, drawn with `options`."""
    log = computed_torque.draw(computed_torque.load(), **options)
    return {
        "seconds": log.time[-1],
        "last_pose": log.q[-1],
        "rms_mm": log.rms_mm,
        "max_mm": log.max_mm,
        "peak_torque": log.peak_torque,
        "saturated_steps": log.saturated_steps,
    }


def refusal(options: Fields, changes: dict[str, str]) -> str | None:
    """The message that refuses a tiny lap on the model's XML after `changes`; None if it runs.

    The options `square` and `joints` are instead the arguments of those probes.
    """
    text = computed_torque.MODEL.read_text(encoding="utf-8")
    for old, new in changes.items():
        text = text.replace(old, new)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "arm.xml")
        path.write_text(text, encoding="utf-8")
        model = computed_torque.load(path)
    try:
        if "square" in options:
            square(*options["square"])
        elif "joints" in options:
            joints(*options["joints"])
        else:
            computed_torque.draw(model, **{"seconds": 0.002, "side": 0.001} | options)
    except ValueError as error:
        return str(error)
    return None

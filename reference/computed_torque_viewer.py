"""Replay of a computed-torque run in MuJoCo's viewer."""

import time
import warnings

import glfw
import mujoco
import mujoco.viewer
import numpy as np

from reference.computed_torque import Log

DOTS = 200  # in the trail of a whole lap


def replay(model: mujoco.MjModel, log: Log) -> None:
    """Loop the run in real time, with the tip's trail, until the window is closed."""
    # Without a display the viewer would wait for ever on its window's thread.
    with warnings.catch_warnings(action="ignore"):
        if not glfw.init():
            raise OSError("the viewer needs a display; --plot works without one")
    data = mujoco.MjData(model)
    with mujoco.viewer.launch_passive(
        model, data, show_left_ui=False, show_right_ui=False
    ) as viewer:
        marks = np.linspace(0, len(log.time) - 1, DOTS).astype(int)
        for geom, mark in zip(viewer.user_scn.geoms, marks, strict=False):
            where = np.append(log.tip[mark], data.site("tip").xpos[2])
            size, red = np.full(3, 0.002), np.array([1, 0, 0, 1])
            mujoco.mjv_initGeom(
                geom, mujoco.mjtGeom.mjGEOM_SPHERE, size, where, np.eye(3).ravel(), red
            )
        began = time.monotonic()
        while viewer.is_running():
            step = int((time.monotonic() - began) / model.opt.timestep) % len(log.time)
            with viewer.lock():
                data.qpos = log.q[step]
                mujoco.mj_forward(model, data)
                viewer.user_scn.ngeom = np.count_nonzero(marks <= step)
            viewer.sync()
            time.sleep(1 / 60)

"""The computed-torque controller, on the real MuJoCo model."""

import os
import subprocess
import sys
from pathlib import Path

import mujoco
import numpy as np
import pytest
from click.testing import CliRunner

from reference import computed_torque
from reference.computed_torque_cli import main

ROOT = Path(__file__).parents[2]


def run(line, *paths):
    return CliRunner().invoke(main, [*line.split(), *map(str, paths)], catch_exceptions=False)


def edited(folder, old, new):
    text = computed_torque.MODEL.read_text(encoding="utf-8")
    assert old in text
    path = folder / "an arm.xml"
    path.write_text(text.replace(old, new), encoding="utf-8")
    return path


def test_the_square_is_drawn_within_the_required_bounds(tmp_path):
    result = run("--csv", tmp_path / "a.csv", "--plot", tmp_path / "a.png")
    log = np.genfromtxt(tmp_path / "a.csv", delimiter=",", names=True)
    target = log["target_x"] + 1j * log["target_y"]
    tip = 0.3 * np.exp(1j * log["q1"]) + 0.315 * np.exp(1j * (log["q1"] + log["q2"]))
    error = 1000 * abs(tip - target)
    rms, peak = np.sqrt(np.mean(error**2)), np.abs([log["torque1"], log["torque2"]]).max()

    assert log["time"] == pytest.approx(0.002 * np.arange(4001))
    corners = [0.25 + 0.25j, 0.35 + 0.25j, 0.35 + 0.35j, 0.25 + 0.35j, 0.25 + 0.25j]
    assert target[::1000] == pytest.approx(corners)
    assert (log["q2"] < 0).all()
    assert rms <= 0.010
    assert error.max() <= 0.015
    assert peak <= 0.08
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        f"RMS error {rms:.4f} mm",
        f"max error {error.max():.4f} mm",
        f"peak torque {peak:.4f} N m",
        "saturated in 0 of 4001 steps",
        f"final error {error[-1]:.4f} mm",
    ]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_the_model_is_the_published_arm():
    model = computed_torque.load()
    assert computed_torque.links_of(model) == pytest.approx([0.3, 0.315])
    assert model.body_mass[1:] == pytest.approx([1.1, 0.85])
    assert model.jnt_range.tolist() == [[-3.14, 3.14]] * 2
    assert model.actuator_ctrlrange.tolist() == [[-5, 5]] * 2
    assert [*model.dof_damping, *model.dof_armature] == [0.1, 0.1, 0.01, 0.01]
    assert not model.opt.gravity.any()
    assert model.opt.integrator == mujoco.mjtIntegrator.mjINT_EULER


def test_the_torque_makes_the_error_dynamics_linear():
    model = computed_torque.load()
    model.actuator_ctrllimited[:] = False
    data = mujoco.MjData(model)
    for state in np.random.default_rng(2026).uniform(-2, 2, (20, 5, 2)):
        data.qpos, data.qvel, q, rate, acceleration = state
        mujoco.mj_forward(model, data)
        data.ctrl = computed_torque.torque(model, data, state[2:], 400, 40)
        mujoco.mj_forward(model, data)
        wanted = acceleration + 400 * (q - data.qpos) + 40 * (rate - data.qvel)
        assert data.qacc == pytest.approx(wanted)


def test_joint_rates_and_accelerations_are_the_derivatives_of_a_path_behind_the_base():
    dt = 0.002
    path = computed_torque.square(np.arange(0, 4, dt), (-0.3, -0.3), 0.2, 1)
    q, rate, acceleration = computed_torque.joint_path([0.3, 0.315], *path, dt).swapaxes(0, 1)
    assert rate == pytest.approx(np.gradient(q, dt, axis=0), abs=1e-3)
    assert acceleration[1:-1] == pytest.approx(np.diff(q, 2, axis=0) / dt**2, abs=0.1)


def test_joint_rates_are_zero_at_the_singularity():
    positions = np.array([[2.0, 0], [1.9, 0]])
    rates = computed_torque.joint_path([1, 1], positions, np.ones((2, 2)), 0.1)[:, 1]
    assert rates.any(axis=1).tolist() == [False, True]


@pytest.mark.parametrize(
    ("old", "new"), [('<compiler angle="radian"/>', ""), ('contype="0" conaffinity="0"', "")]
)
def test_a_model_in_degrees_or_with_solid_scenery_saturates_the_motors(tmp_path, old, new):
    result = run("--seconds 0.5 --model", edited(tmp_path, old, new))
    assert result.exit_code == 1
    assert float(result.stdout.split()[2]) > 1


def test_motors_without_a_limit_never_saturate(tmp_path):
    assert run("--seconds 0.05").exit_code == 1
    assert run("--seconds 0.05 --model", edited(tmp_path, 'ctrlrange="-5 5"', "")).exit_code == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--centre nan 0", "centre must be finite"),
        ("--centre 1 1", "out of reach"),
        ("--side -0.1", "side must be positive"),
        ("--seconds 0", "seconds must be from"),
        ("--seconds 1e9", "to 60"),
        ("--kd -1", "kd must not be negative"),
        ("--model missing.xml", "missing.xml"),
    ],
)
def test_bad_options_get_a_message_and_exit_code_2(line, message):
    result = run(line)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('name="tip"', 'name="pen"', "a site named tip"),
        ('<motor joint="elbow"/>', "", "2 hinges and 2 motors"),
        ('pos="0.315 0 0"/>', 'pos="0.315 0.1 0"/>', "along x"),
        ('axis="0 0 1"', 'axis="0 1 0"', "about z"),
        ("</mujoco>", "", "an arm.xml"),
    ],
)
def test_an_unfit_model_is_refused_with_the_cause(tmp_path, old, new, message):
    result = run("--model", edited(tmp_path, old, new))
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be left without a display")
def test_the_viewer_says_so_when_there_is_no_display():
    done = subprocess.run(
        [sys.executable, "-m", "reference.computed_torque", "--seconds", "0.2", "--viewer"],
        cwd=ROOT,
        env={name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 2
    assert done.stdout.startswith("RMS error")
    assert "needs a display" in done.stderr

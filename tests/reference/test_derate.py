"""The derating algebra, the simulation against MuJoCo, and the study's findings."""

import csv
import math
import subprocess
import sys
from itertools import islice
from pathlib import Path

import mujoco
import numpy as np
import pytest
from click.testing import CliRunner

from mutation_support import thorough
from reference import derate
from reference.derate_cli import main

ROOT = Path(__file__).parents[2]
ARM = """
<mujoco>
  <option timestep="{dt}" gravity="0 0 0"><flag eulerdamp="disable"/></option>
  <default><joint axis="0 0 1" armature="0.02" damping="0.2"/></default>
  <worldbody><body>
    <joint/><inertial pos="0.5 0 0" mass="1.5" diaginertia="1e-12 1e-12 1e-12"/>
    <body pos="0.5 0 0">
      <joint/><inertial pos="0.5 0 0" mass="1.5" diaginertia="1e-12 1e-12 1e-12"/>
      <site pos="0.5 0 0"/>
    </body>
  </body></worldbody>
</mujoco>
"""


def in_mujoco(at, mode, stiffness, zeta, elbow, feed_forward, dt, speed_form):
    """Yield the tip, σ_min, q₂ and path clock of the same controller, in matrices on MuJoCo."""
    model = mujoco.MjModel.from_xml_string(ARM.format(dt=dt))
    data = mujoco.MjData(model)
    start = at(0.0)[0]
    bend = elbow * math.acos(2 * abs(start) ** 2 - 1)
    data.qpos = np.angle(start) - bend / 2, bend
    full, full_dot, inertia = np.zeros((3, 2)), np.zeros((3, 2)), np.zeros((2, 2))
    jacobian, clock, last_pace = full[:2], 0.0, 1
    while True:
        mujoco.mj_forward(model, data)
        mujoco.mj_jacSite(model, data, full, None, 0)
        mujoco.mj_jacDot(model, data, full_dot, None, data.site_xpos[0], 2)
        mujoco.mj_fullM(model, data, inertia)
        tip, sigma = data.site_xpos[0, :2], np.linalg.svdvals(jacobian)[-1]
        yield complex(*tip), sigma, data.qpos[1], clock
        gamma = min(max(0.25 + 0.75 * (sigma - 0.02) / 0.123, 0.25), 1)
        gain, pace = gamma if mode == "gain" else 1, gamma if mode == "speed" else 1
        tick = {"clock": pace, "twist": 1}[speed_form]
        x, v, a = (np.array([z.real, z.imag]) for z in at(clock))
        damper = 2 * zeta * math.sqrt(1.5 * stiffness)
        force = stiffness * (x - tip) + damper * (pace * v - jacobian @ data.qvel)
        data.qfrc_applied = gain * force @ jacobian
        if feed_forward:
            wanted = pace * tick * a + (pace - last_pace) / dt * v - full_dot[:2] @ data.qvel
            inverse = jacobian.T @ np.linalg.inv(jacobian @ jacobian.T + 0.05**2 * np.eye(2))
            data.qfrc_applied += data.qfrc_bias + inertia @ inverse @ wanted
        mujoco.mj_step(model, data)
        clock, last_pace = clock + tick * dt, pace


@pytest.fixture
def systems():
    random = np.random.default_rng(2026)
    return [(random.normal(size=(n, n)), random.normal(size=n)) for n in (2, 3, 6) * 5]


def test_the_ramp_runs_from_a_quarter_to_one():
    assert derate.ramp([0, 0.02, 0.0815, 0.143, 9]) == pytest.approx([0.25, 0.25, 0.625, 1, 1])


@pytest.mark.parametrize("gamma", [0.25, 0.6])
def test_a_gain_derate_grows_the_lag_and_leaves_the_restoring_wrench(systems, gamma):
    for jacobian, forcing in systems:
        stiffness = np.diag(100.0 * np.arange(1, len(forcing) + 1))
        lag = derate.lag(jacobian, stiffness, forcing)
        derated = derate.lag(jacobian, gamma * stiffness, forcing)
        assert jacobian.T @ stiffness @ lag == pytest.approx(-forcing)
        assert derated == pytest.approx(lag / gamma)
        assert derate.restoring(jacobian, gamma * stiffness) @ derated == pytest.approx(-forcing)


def test_joint_rates_obey_their_bound_and_meet_it_along_the_last_singular_vector(systems):
    for square, twist in systems:
        for jacobian in square, np.column_stack([square, twist]):
            rates = derate.joint_rates(jacobian, twist)
            assert jacobian @ rates == pytest.approx(twist)
            assert np.linalg.norm(rates) <= derate.rate_bound(jacobian, twist)
            worst = 3 * np.linalg.svd(jacobian).U[:, -1]
            fastest = np.linalg.norm(derate.joint_rates(jacobian, worst))
            assert fastest == pytest.approx(derate.rate_bound(jacobian, worst))


def test_the_published_bound_ratio_is_about_644():
    assert derate.bound_ratio(0.25, 0.0268, 1.04e-5) == pytest.approx(644, abs=0.5)


@pytest.mark.parametrize("path", [derate.circle(1.02, 0.25, 0.5), derate.line(0.5j, 0.9, 1.5)])
def test_a_path_starts_at_rest_and_its_derivatives_match_finite_differences(path):
    clock = np.linspace(0.01, path.end, 50)
    slopes = np.subtract(path.at(clock + 1e-6), path.at(clock - 1e-6)) / 2e-6
    assert path.at(0.0)[1] == 0
    assert np.array(path.at(clock)[1:]) == pytest.approx(slopes[:2], abs=1e-7)


@pytest.mark.parametrize("speed_form", derate.SPEED_FORMS)
@pytest.mark.parametrize(("elbow", "feed_forward"), [(1, True), (-1, False)])
def test_every_arm_of_a_batch_moves_as_it_does_in_mujoco(elbow, feed_forward, speed_form):
    path = derate.circle(1.02, 0.1, 0.8)
    options = {"elbow": elbow, "feed_forward": feed_forward, "dt": 0.002, "speed_form": speed_form}
    states = list(islice(derate.simulate(path, derate.MODES, 300, 0.7, **options), 400))
    for index, mode in enumerate(derate.MODES):
        wanted = [step[:2] for step in islice(in_mujoco(path.at, mode, 300, 0.7, **options), 400)]
        found = [(state.tip[index], state.sigma[index]) for state in states]
        assert np.array(found) == pytest.approx(np.array(wanted), abs=1e-7)
        assert min(sigma for _, sigma in wanted) < 0.1


@thorough
def test_the_example_favours_the_gain_derate_and_the_counterexample_the_speed_derate(tmp_path):
    result = CliRunner().invoke(main, ["--plot", str(tmp_path / "a.png")], catch_exceptions=False)
    assert result.stdout.splitlines() == [
        "example: none 0.054, gain 0.062, speed 0.006",
        "counterexample: none 0.038, gain 0.000, speed 0.042",
    ]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@thorough
def test_the_sweep_finds_the_claim_both_held_and_reversed(tmp_path):
    table, plot = tmp_path / "a.csv", tmp_path / "a.png"
    arguments = ["sweep", "--csv", str(table), "--plot", str(plot)]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.stdout.splitlines() == [
        "768 scenarios, 2304 runs",
        "holds: 40",
        "reversed: 17",
        "both held: 352",
        "both collapsed: 320",
        "unclear: 39",
    ]
    rows = list(csv.DictReader(table.read_text().splitlines()))
    holds = [row for row in rows if row["verdict"] == "holds"]
    against = [row for row in rows if row["verdict"] == "reversed"]
    assert sum(row["feed_forward"] == "True" and float(row["reach"]) >= 1 for row in holds) == 37
    assert sum(float(row["sigma_none"]) >= 0.02 for row in holds) == 20
    assert all(row["feed_forward"] == "False" and float(row["reach"]) < 1 for row in against)
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_the_twist_form_is_chosen_by_its_flag():
    result = CliRunner().invoke(main, ["counterexample", "--speed-form", "twist"])
    assert result.stdout == "counterexample: none 0.038, gain 0.000, speed 0.045\n"


@thorough
def test_the_twist_form_makes_the_claim_hold_as_often_as_it_is_reversed():
    result = CliRunner().invoke(main, ["sweep", "--speed-form", "twist"], catch_exceptions=False)
    assert result.stdout.splitlines()[1:] == [
        "holds: 23",
        "reversed: 22",
        "both held: 381",
        "both collapsed: 313",
        "unclear: 29",
    ]


def test_the_command_names_its_parts_when_given_another():
    line = [sys.executable, "-m", "reference.derate", "everything"]
    done = subprocess.run(line, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 2
    assert "counterexample" in done.stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"mode": "impedance"}, "mode must be none, gain or speed"),
        ({"stiffness": math.nan}, "stiffness must be finite"),
        ({"stiffness": 1e7}, "too long to simulate these gains"),
        ({"speed_form": "path"}, "speed_form must be clock or twist, got path"),
        ({"zeta": -1}, "zeta must not be negative"),
        ({"elbow": 0}, "elbow must be 1 or -1"),
        ({"path": derate.line(1.2, 0.5, 1)}, "must start less than 1.0 m from the base"),
    ],
)
def test_a_bad_scenario_is_refused(change, message):
    scenario = {"path": derate.line(0.5, 0.9, 1), "mode": "gain", "stiffness": 100, "zeta": 1}
    with pytest.raises(ValueError, match=message):
        next(derate.simulate(**scenario | change))

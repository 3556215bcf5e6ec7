"""The figures in docs/solvers/spatial-ik.md, and the command that prints them."""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from cases.probes.spatial import in_limits, load, miss, target
from mutation_support import thorough
from reference.spatial_cli import main
from reference.spatial_ik import solve
from reference.spatial_studies import random_trial, success_rate

SOLVE = ["solve", "--target", "0.4", "-2e-1", "0.3", "--quat", "0", "1", "0", "0"]


def table(capsys, *argv):
    assert main(argv) == 0
    names, *rows = (line.split() for line in capsys.readouterr().out.splitlines())
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}


def numbers(cells):
    return [float(cell) for cell in cells]


@thorough
@pytest.mark.parametrize(
    ("arm", "required"),
    [("arm7", (90, 97, 99, 100)), ("offset6", (80, 92, 94, 100)), ("rail7", (80, 92, 94, 100))],
)
def test_success_rates_are_met_with_no_false_success(arm, required):
    model = load(arm)
    home = model.key("home").qpos
    bounds = np.where(model.jnt_limited, model.jnt_range.T, [home - math.pi, home + math.pi])
    goals = np.random.default_rng(2026).uniform(*bounds, size=(100, model.nq))
    targets = [target(model, goal) for goal in goals]
    for restarts, least in zip((0, 2, 5, 20), required, strict=True):
        misses = []
        for pos, quat in targets:
            q, success = solve(model, "ee", pos, quat, home, restarts=restarts)
            assert in_limits(model, q, home)
            if success:
                misses.append(miss(model, q, pos, quat))
        assert len(misses) >= least
        tight = arm == "arm7" or restarts == 20
        assert (np.array(misses) <= ((5e-5, 0.001) if tight else (1e-3, 1))).all()


def test_the_rates_command_solves_every_target_without_a_collision(capsys):
    rates = table(capsys, "rates", "--reject-collisions", "--model", "offset6", "--targets", "20")
    assert rates["restarts"] == ["0", "2", "5", "20"]
    assert int(rates["solved"][0]) < int(rates["solved"][-1]) == 20
    assert float(rates["worst_mm"][-1]) <= 0.05


@thorough
def test_rejecting_collisions_costs_none_of_1000_targets():
    model = load("arm7")
    trial = random_trial(model, "ee", model.key("home").qpos, 1000, 2026)
    assert success_rate(trial, 20, reject_collisions=True).solved == 1000


def test_iterations_grow_with_damping_and_the_adaptive_law_needs_fewest(capsys, tmp_path):
    plot = tmp_path / "damping.png"
    rows = table(capsys, "damping", "--targets", "3", "--plot", str(plot))
    *fixed, adaptive = numbers(rows["median_iterations"])
    assert [rows["damping"][index] for index in (0, -2, -1)] == ["0.001", "0.5", "adaptive"]
    assert fixed[2:] == sorted(fixed[2:])
    assert fixed[-1] > 10 * fixed[0]
    assert adaptive <= min(fixed)
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_iteration_follows_the_closed_form_through_the_elbow_singularity(capsys, tmp_path):
    plot = tmp_path / "elbow.png"
    rows = table(capsys, "elbow", "--plot", str(plot))
    gaps = numbers(rows["gap"])
    cosines = [((0.9 - gap) ** 2 - 0.5**2 - 0.4**2) / 0.4 for gap in gaps[:-2]]
    exact = np.arccos(np.minimum(cosines, 1))
    assert numbers(rows["closed_form_elbow"][:-2]) == pytest.approx(exact, abs=1e-6)
    assert numbers(rows["elbow"][:-2]) == pytest.approx(exact, abs=1e-4)
    assert numbers(rows["error"]) == pytest.approx(np.maximum(0, -np.array(gaps)), 0.01, 1e-9)
    assert rows["success"] == [str(gap > -1e-3) for gap in gaps]
    assert max(numbers(rows["iterations"])) <= 25 < 500 < max(numbers(rows["fixed_iterations"]))
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_the_command_prints_joints_that_reach_the_target():
    command = [sys.executable, "-m", "reference.spatial_ik", *SOLVE, "--posture", "home"]
    done = subprocess.run(
        [*command, "--start", "-0.1,0,0,1,0,1,0"],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    status, joints, *_ = done.stdout.splitlines()
    q = numbers(joints.removeprefix("q = ").split(","))
    assert status == "solved"
    assert miss(load("arm7"), q, (0.4, -0.2, 0.3), (0, 1, 0, 0)) == pytest.approx((0, 0), abs=1e-3)


def test_an_unreachable_target_exits_with_1(capsys):
    assert main([*SOLVE, "--target", "0", "0", "2", "--restarts", "1"]) == 1
    assert capsys.readouterr().out.startswith("not solved")


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ([*SOLVE, "--target", "nan", "0", "0"], "target_pos must be 3 finite numbers"),
        ([*SOLVE, "--quat", "0", "0", "0", "0"], "target_quat is zero"),
        ([*SOLVE, "--site", "tool"], "no site 'tool'"),
        ([*SOLVE, "--start", "rest"], "--start 'rest' is neither numbers with commas nor"),
        ([*SOLVE, "--model", "missing.xml"], "--model missing.xml is neither a file nor"),
        (["rates", "--targets", "0"], "need 1 target or more"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(capsys, argv, message):
    assert main(argv) == 2
    assert message in capsys.readouterr().err


def test_a_broken_model_is_named_with_its_line(capsys, tmp_path):
    model = tmp_path / "my arm.xml"
    model.write_text("<mujoco>\n<worldbdy/>\n</mujoco>")
    assert main([*SOLVE, "--model", str(model)]) == 2
    message = capsys.readouterr().err
    assert "my arm.xml" in message and "line 2" in message

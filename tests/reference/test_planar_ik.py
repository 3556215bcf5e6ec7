"""The planar IK, judged by forward kinematics written apart from it."""

import cmath
import csv
import math
import subprocess
import sys
from itertools import accumulate
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from reference.planar_cli import command
from reference.planar_ik import Arm, DeadZone, OutOfReach

ROOT = Path(__file__).parents[2]


def tip(links, q):
    point = sum(map(cmath.rect, links, accumulate(q)))
    return point.real, point.imag


def run(line, *paths):
    return CliRunner().invoke(command, [*line.split(), *map(str, paths)], catch_exceptions=False)


@pytest.fixture
def random():
    return np.random.default_rng(2026)


def test_the_published_three_link_run_is_reproduced_to_every_digit():
    line = "-m reference.planar_ik --links 1.0,0.8,0.6 --target 1.4 0.5"
    done = subprocess.run([sys.executable, *line.split()], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [
        "converged after 5 iterations",
        "q = [-0.546178, 1.118185, 1.212358]",
        "residual 1.386e-07",
        "manipulability 1.522218",
    ]


def test_the_published_run_at_full_reach_stalls_and_warns():
    result = run("--links 1.0,1.0 --target 2.0 0.0")
    assert result.exit_code == 1
    assert result.stdout.startswith("stalled")
    assert "residual 1.606e-05\nmanipulability 0.008015, singular" in result.stdout
    assert "singular" in result.stderr


def test_less_damping_reaches_the_edge_of_the_workspace():
    assert run("--links 1.0,1.0 --target 2.0 0.0 --damping 0.001").exit_code == 0


def test_the_ellipse_is_traced_in_joint_steps_under_two_hundredths(tmp_path):
    table, plot = tmp_path / "a.csv", tmp_path / "a.png"
    result = run("--links 1.0,0.8,0.6 --ellipse 1.3 0.4 0.4 0.25 --csv", table, "--plot", plot)
    rows = list(csv.DictReader(table.read_text().splitlines()))
    poses = np.array([[float(row[name]) for name in ("q1", "q2", "q3")] for row in rows])
    angles = np.linspace(0, math.tau, 200, endpoint=False)
    wanted = np.column_stack([1.3 + 0.4 * np.cos(angles), 0.4 + 0.25 * np.sin(angles)])
    assert result.exit_code == 0
    assert np.array([tip([1, 0.8, 0.6], q) for q in poses]) == pytest.approx(wanted, abs=1e-6)
    assert np.abs(np.diff(poses, axis=0)).max() <= 0.02
    assert "largest joint step 0.0093 rad" in result.stdout
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_both_elbows_are_exact_even_beside_the_edges(random):
    for _ in range(300):
        links = random.uniform(0.1, 2, 2) if random.random() < 0.7 else [0.7, 0.7]
        bend = random.choice([random.uniform(0, math.pi), 0, 1e-8, math.pi, math.pi - 1e-8])
        target = tip(links, [random.uniform(-4, 4), bend])
        first, second = Arm(links).closed_form(target)
        assert first[1] == -second[1] <= 0
        for q in first, second:
            assert math.dist(tip(links, q), target) < 2e-15 * sum(links)


def test_out_of_reach_and_the_dead_zone_are_distinct_and_never_clamped():
    with pytest.raises(OutOfReach, match="1e-12 m out of reach"):
        Arm([1, 0.5]).closed_form([1.5 + 1e-12, 0])
    with pytest.raises(DeadZone, match="1e-12 m inside the dead zone"):
        Arm([0.5, 1]).closed_form([0, 0.5 - 1e-12])


@pytest.mark.parametrize(
    ("options", "code", "lines"),
    [
        ("1 0.5", 0, ["q = [0.927295, -1.570796]", "q = [0.000000, 1.570796]"]),
        ("1 0.5 --limit 4 7 --limit 0 inf", 0, ["q = [6.283185, 1.570796]"]),
        ("1 0.5 --limit -1 1 --limit -1 1", 1, ["neither elbow is within the limits"]),
        ("-2 0", 1, ["target is 0.5 m out of reach"]),
        ("0.1 0", 1, ["target is 0.4 m inside the dead zone"]),
    ],
)
def test_the_closed_form_prints_the_elbows_that_fit(options, code, lines):
    result = run(f"--links 1,0.5 --closed-form --target {options}")
    assert result.exit_code == code
    assert [line.split(", residual")[0] for line in result.stdout.splitlines()] == lines


def test_a_pose_exactly_on_its_limits_is_kept_and_stays_inside(random):
    for q1, q2 in random.uniform(0.5, 2.5, (50, 2)):
        arm = Arm([1, 0.7], [(q1, q1 + 0.1), (0, q2)])
        (q,) = arm.closed_form(tip([1, 0.7], [q1, q2]))
        assert q1 <= q[0] < q1 + 1e-13
        assert q2 - 1e-13 < q[1] <= q2


def test_iteration_agrees_with_the_closed_form(random):
    arm = Arm([1, 0.7])
    for _ in range(30):
        target = tip(arm.links, [random.uniform(-3, 3), random.uniform(0.3, 2.8)])
        turns = np.exp(1j * np.array(arm.closed_form(target)))
        assert np.abs(turns - np.exp(1j * arm.solve(target).q)).max(axis=1).min() < 1e-5


def test_a_redundant_arm_reaches_its_targets_and_reports_its_manipulability(random):
    links = [0.8, 0.6, 0.5, 0.3]
    for target in random.uniform(-1.4, 1.4, (30, 2)):
        found = Arm(links).solve(target)
        nudges = 1e-6 * np.eye(4)
        slopes = [np.subtract(tip(links, found.q + h), tip(links, found.q - h)) for h in nudges]
        jacobian = np.transpose(slopes) / 2e-6
        assert found.status == "converged"
        assert math.dist(tip(links, found.q), target) <= 1e-6
        assert found.manipulability**2 == pytest.approx(np.linalg.det(jacobian @ jacobian.T))


def test_limits_are_never_broken_and_success_is_never_false(random):
    for trial in range(30):
        links = random.uniform(0.2, 1, random.integers(1, 6))
        low, high = random.uniform(-3, 0, len(links)), random.uniform(0.1, 3, len(links))
        possible = trial % 6
        target = tip(links, random.uniform(low, high)) if possible else random.uniform(-2, 2, 2)
        found = Arm(links, np.column_stack([low, high])).solve(target)
        distance = math.dist(tip(links, found.q), target)
        assert (low <= found.q).all() and (found.q <= high).all()
        assert found.residual == pytest.approx(distance, abs=1e-12)
        assert (found.status == "converged") == (distance <= 1e-6)
        assert distance < 1e-4 or not possible


def test_an_unreachable_target_is_approached_to_its_true_distance(random):
    for trial in range(80):
        links = random.uniform(0.1, 1, random.integers(2, 7))
        if trial % 2:
            gap = links.sum() * 10 ** random.uniform(-3, 1.5)
            radius = links.sum() + gap
        else:
            links[0] = links[1:].sum() + 0.5
            radius = random.uniform(0, 0.49)
            gap = 0.5 - radius
            random.shuffle(links)
        target = tip([radius], [random.uniform(-4, 4)])
        found = Arm(links).solve(target)
        assert found.status == "unreachable"
        assert math.dist(tip(links, found.q), target) == pytest.approx(gap, abs=1e-3)


@pytest.mark.parametrize("x", [2.3, 1.5, 0.0, -1.0, -2.3])
@pytest.mark.parametrize("limits", [None, [(-4, 4), (0, 3), (0, 3)]])
def test_a_straight_start_is_left_for_a_target_on_its_line(x, limits):
    found = Arm([1, 0.8, 0.6], limits).solve([x, 0], [0, 0, 0])
    assert math.dist(tip([1, 0.8, 0.6], found.q), (x, 0)) <= 1e-6


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--links 1,1 --target nan 0", "target must be finite"),
        ("--links 1,-1 --target 1 0", "links must be positive, got [1.0, -1.0]"),
        ("--links 1;1 --target 1 0", "expected numbers between commas"),
        ("--links 1e200,1e200 --target 1 0", "too large"),
        ("--links 1,1", "either --target or --ellipse"),
        ("--links 1,1 --closed-form", "--closed-form takes --target"),
        ("--links 1,1,1 --target 1 0 --closed-form", "needs 2 links, got 3"),
        ("--links 1,1 --target 1 0 --start 0", "start must have shape (2,), got (1,)"),
        ("--links 1,1 --target 1 0 --limit 0 1", "one pair low < high a link"),
        ("--links 1 --target 1 0 --limit 1 0", "one pair low < high a link"),
        ("--links 1,1 --target 1 0 --damping 0", "damping must be positive"),
        ("--links 1,1 --target 1 0 --max-iterations -1", "must not be negative"),
        ("--links 1,1 --ellipse 1 0 0.1 -0.1", "radii must be positive"),
        ("--links 1,1 --target 1 0 --csv no/such/folder.csv", "no/such/folder.csv"),
    ],
)
def test_bad_input_gets_a_message_and_exit_code_2(line, message):
    result = run(line)
    assert result.exit_code == 2
    assert message in result.stderr

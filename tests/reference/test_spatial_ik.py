"""Quick facts about the six-dimensional IK, judged by forward kinematics."""

import math

import mujoco
import numpy as np
import pytest

from cases.probes.spatial import in_limits, load, miss, target
from reference.spatial_ik import Problem, null_step, pose_error, solve

ARM7 = load("arm7")
HOME = ARM7.key("home").qpos
UP, DOWN = (1, 0, 0, 0), (0, 1, 0, 0)


def random_poses(count):
    return np.random.default_rng(2026).uniform(*ARM7.jnt_range.T, size=(count, 7))


def self_collides(q):
    data = mujoco.MjData(ARM7)
    data.qpos = q
    mujoco.mj_forward(ARM7, data)
    return any(ARM7.geom("floor").id not in contact.geom for contact in data.contact)


@pytest.mark.parametrize("scale", [1, -1, 1e-30, -1e200])
def test_pose_error_is_the_world_shift_and_the_short_turn(scale):
    random, data = np.random.default_rng(2026), mujoco.MjData(ARM7)
    for size, data.qpos in zip(np.geomspace(1e-9, 1.8, 12), random_poses(12), strict=True):
        offset = (size * random.uniform(-1, 1, 6)).tolist()
        pos, quat = target(ARM7, data.qpos, offset[:3], offset[3:])
        assert pose_error(ARM7, data, "ee", pos, scale * quat) == pytest.approx(offset, abs=1e-13)


def test_reachable_targets_are_reached():
    for goal in random_poses(10):
        pos, quat = target(ARM7, goal)
        q, success = solve(ARM7, "ee", pos, quat, HOME)
        assert success is True
        assert miss(ARM7, q, pos, quat) == pytest.approx((0, 0), abs=1e-6)


def test_negated_quaternions_solve_alike():
    for goal in random_poses(10):
        pos, quat = target(ARM7, goal)
        q, success = solve(ARM7, "ee", pos, quat, HOME)
        negated, negated_success = solve(ARM7, "ee", pos, -quat, HOME)
        assert success and negated_success
        assert negated == pytest.approx(q, abs=1e-6)


def test_solutions_stay_inside_the_limits():
    for goal in random_poses(15):
        q, _ = solve(ARM7, "ee", *target(ARM7, 1.3 * goal), HOME, restarts=0)
        assert in_limits(ARM7, q, HOME)


@pytest.mark.parametrize(
    ("pos", "quat"),
    [
        pytest.param((1.2, 0, 0.3), UP, id="beyond reach"),
        pytest.param((0.3, 0, -0.1), DOWN, id="below the floor"),
        pytest.param((0, 0, 1.0), DOWN, id="under the top, pointing down"),
        pytest.param((0, 0, 1.052), UP, id="2 mm above the top"),
        pytest.param((0, 0, 0.42), UP, id="wrist inside the shoulder"),
    ],
)
def test_unreachable_targets_fail(pos, quat):
    q, success = solve(ARM7, "ee", pos, quat, HOME)
    assert success is False
    assert in_limits(ARM7, q, HOME)


@pytest.mark.parametrize("height", [1.0, 1.05, 1.0508])
def test_the_top_of_the_workspace_is_reached_pointing_up(height):
    q, success = solve(ARM7, "ee", (0, 0, height), UP, HOME, restarts=0)
    assert success
    assert miss(ARM7, q, (0, 0, height), UP)[0] <= 1e-3


@pytest.mark.parametrize(("degrees", "expected"), [(0.95, True), (1.05, False), (40, False)])
def test_success_needs_the_orientation_too(degrees, expected):
    model = load("elbow3")  # it cannot tilt, so only the position can be met
    home = model.key("home").qpos
    pos, quat = target(model, home + 0.2, turn=[math.radians(degrees), 0, 0])
    q, success = solve(model, "ee", pos, quat, home, restarts=0)
    assert miss(model, q, pos, quat)[0] < 1e-3
    assert success is expected


def test_the_jacobian_agrees_with_finite_differences():
    problem = Problem(ARM7, "ee", (0, 0, 0), UP, HOME)
    data = mujoco.MjData(ARM7)
    for data.qpos in random_poses(3):
        moved = [target(ARM7, data.qpos + step) for step in 1e-7 * np.eye(7)]
        columns = [pose_error(ARM7, data, "ee", *pose) / 1e-7 for pose in moved]
        assert problem.jacobian(data.qpos) == pytest.approx(np.transpose(columns), abs=1e-6)


def test_the_posture_pull_does_not_leak_into_the_task():
    problem = Problem(ARM7, "ee", (0, 0, 0), UP, HOME)
    for q in random_poses(5):
        jacobian = problem.jacobian(q)
        spare = np.linalg.svd(jacobian).Vh[-1]
        step = null_step(jacobian, HOME - q)
        assert jacobian @ step == pytest.approx(0, abs=1e-12)
        assert step == pytest.approx(spare * (spare @ (HOME - q)), abs=1e-10)


@pytest.mark.parametrize("signs", [[1] * 7, [-1] * 7, [1, -1, -1, 1, 1, -1, 1]])
def test_the_posture_brings_the_arm_home(signs):
    q, success = solve(ARM7, "ee", *target(ARM7, HOME), HOME + 0.3 * np.array(signs), HOME)
    assert success
    assert q == pytest.approx(HOME, abs=1e-5)


def test_a_posture_costs_no_accuracy():
    for goal in random_poses(5):
        pos, quat = target(ARM7, goal)
        plain, _ = solve(ARM7, "ee", pos, quat, HOME)
        q, success = solve(ARM7, "ee", pos, quat, HOME, HOME)
        assert success and in_limits(ARM7, q, HOME)
        assert miss(ARM7, q, pos, quat) == pytest.approx((0, 0), abs=1e-6)
        assert math.dist(q, HOME) < math.dist(plain, HOME)


@pytest.mark.parametrize("travel", [-3.9, 3.9])
def test_a_slide_goes_further_than_pi(travel):
    model = load("rail7")
    goal = np.array([travel, math.copysign(0.1, travel), 1.2, 0.4, 0.5, 1.2, 0])
    q, success = solve(model, "ee", *target(model, goal), goal * 0.9, goal)
    assert success
    assert q == pytest.approx(goal, abs=1e-5)


def test_unlimited_hinges_restart_and_stay_near_their_start():
    model = load("elbow3")
    start = np.array([4, 0, -4]) * math.pi  # straight, so that no first step shortens the arm
    q, success = solve(model, "ee", (0.5, 0, 0), UP, start)
    assert success
    assert np.abs(q - start).max() <= math.pi


def test_a_hinge_takes_the_solution_a_turn_away():
    model = load("offset6")
    start, goal = np.array([[0.5, 0.3, 1.4, 0, 0.8, roll] for roll in (-0.9, 4.5)])
    q, success = solve(model, "ee", *target(model, goal), start, restarts=0)
    assert success
    assert q == pytest.approx(goal, abs=1e-6)


def test_an_endless_slide_goes_far_and_other_joints_stay():
    model = load("workcell")
    start = model.key("home").qpos.copy()
    start[-2:] = 0.02
    pos, quat = target(model, start, shift=[40, 0.1, -0.1])
    q, success = solve(model, "ee", pos, quat, start, restarts=0)
    assert success
    assert miss(model, q, pos, quat) == pytest.approx((0, 0), abs=1e-6)
    assert [*q[:7], *q[-2:]] == [*start[:7], 0.02, 0.02]


def test_a_self_colliding_solution_is_rejected_on_request():
    folded = np.array([0, 1.19, 0, 2.4, 0, 1.2, 0])
    pos, quat = target(ARM7, folded)
    q, success = solve(ARM7, "ee", pos, quat, folded, restarts=0)
    assert success and self_collides(q)
    assert not solve(ARM7, "ee", pos, quat, folded, restarts=0, reject_collisions=True)[1]


def test_touching_the_floor_is_no_self_collision():
    data = mujoco.MjData(ARM7)
    low = np.array([0, 1.19, 0, 1.95, 0, 0.3, 1.57])
    data.qpos, success = solve(ARM7, "ee", *target(ARM7, low), low, reject_collisions=True)
    mujoco.mj_forward(ARM7, data)
    assert success
    assert ARM7.geom("floor").id in data.contact.geom


def test_the_limits_keep_the_site_above_the_floor():
    shoulder = ARM7.body("shoulder").id
    upper_arm = ARM7.body_pos[shoulder + 1 : shoulder + 3, 2].sum()
    hanging = ARM7.body_pos[shoulder + 3 :, 2].sum() + ARM7.site("ee").pos[2]
    lean = np.abs(ARM7.joint("shoulder_pitch").range).max()
    assert ARM7.body_pos[: shoulder + 1, 2].sum() + upper_arm * math.cos(lean) - hanging > 1e-3


def test_a_seed_repeats_and_the_arguments_are_left_alone():
    pos, quat, start, posture = np.array([0, 0, 0.8]), np.array([2.0, 0, 0, 0]), np.zeros(7), +HOME
    first, again, other = (solve(ARM7, "ee", pos, quat, start, seed=seed)[0] for seed in (1, 1, 2))
    solve(ARM7, "ee", pos, quat, start, posture)
    assert first.tolist() == again.tolist() != other.tolist()
    assert [*pos, *quat, *start, *posture] == [0, 0, 0.8, 2, 0, 0, 0, *[0] * 7, *HOME]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"target_pos": (0, math.nan, 0)}, r"target_pos must be 3 finite numbers, not \[0.0, nan"),
        ({"target_pos": 0.5}, "target_pos must be 3 finite numbers"),
        ({"target_quat": (0, 0, 0, 0)}, "target_quat is zero"),
        ({"target_quat": (0, 0, 1)}, "target_quat must be 4 finite numbers"),
        ({"q_init": [0]}, "q_init must be 7 finite numbers"),
        ({"posture": [math.inf] * 7}, "posture must be 7 finite numbers"),
        ({"site": "tool"}, r"no site 'tool'; its sites are \['ee'\]"),
        ({"restarts": -1}, "must be 0 or more, not -1 and 0"),
        ({"seed": -1}, "must be 0 or more, not 20 and -1"),
    ],
)
def test_bad_input_is_refused_by_name(change, message):
    good = {"site": "ee", "target_pos": (0.4, 0, 0.4), "target_quat": DOWN, "q_init": HOME}
    with pytest.raises(ValueError, match=message):
        solve(ARM7, **good | change)


@pytest.mark.parametrize("site", ["mark", "part"])
def test_a_site_that_is_on_no_arm_is_refused(site):
    model = load("workcell")
    with pytest.raises(ValueError, match=f"site '{site}' must be moved by hinges or slides"):
        solve(model, site, (0, 0, 0), UP, model.qpos0)

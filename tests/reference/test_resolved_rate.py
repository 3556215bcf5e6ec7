"""The resolved-rate step, and FA-88216, the case that guards it."""

import ast
import math
import re
import shutil

import numpy as np
import pytest

from reference.resolved_rate import solve
from support import REPOSITORY, Project, shared

SOLVER = "reference/resolved_rate.py"
# Failure Map's figures for the two checks of variant 1 that the wrong damping laws fail.
PUBLISHED = {
    "failure": [["damped", 9.0308, -11.5977], ["damped", -2.9871, 13.5427]],
    "squared-ratio": [["damped", 7.6331, -8.8139], ["damped", -1.6918, 10.9406]],
}


def copy_case(project):
    shutil.copytree(REPOSITORY / "cases/resolved-rate", project.root / "cases/resolved-rate")
    for path in (SOLVER, "reference/__init__.py"):
        project.write(path, (REPOSITORY / path).read_bytes())
    return project


def change(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert text.count(old) == 1
    file.write_text(text.replace(old, new), encoding="utf-8")


@pytest.fixture(scope="module")
def observed(tmp_path_factory):
    project = copy_case(Project(tmp_path_factory.mktemp("resolved-rate")))
    return {
        name: project.run("run", "FA-88216", "--impl", name, "--variant", 1, code=1).json
        for name in PUBLISHED
    }


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_wrong_laws_fail_with_the_published_values(observed, name):
    observations = observed[name]["observations"]
    assert len(observations) == 7
    assert [
        observation["actual"] for observation in observations if not observation["passed"]
    ] == PUBLISHED[name]


def test_both_tables_of_the_published_page_are_reproduced(observed):
    page = shared("samples/failure-map-FA-88216.txt").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^([a-z ]+)(\[.*?\])(\[.*?\])(Passed|Failed)$", page)
    assert [
        tuple(observation.values())
        for run in observed.values()
        for observation in run["observations"]
    ] == [
        (label, ast.literal_eval(actual), ast.literal_eval(expected), outcome == "Passed")
        for label, actual, expected, outcome in rows
    ]


def test_the_repair_passes_all_35_checks_after_a_harmless_edit(project):
    change(copy_case(project).root / SOLVER, "(1 - w / w0) ** 2", "(1 - w/w0)**2  # eased in")
    case = project.check("FA-88216", code=0)["FA-88216"]
    runs = [run for run in case["runs"] if run["implementation"] == "repair"]
    assert [observation["passed"] for run in runs for observation in run["observations"]] == [
        True
    ] * 35


def test_putting_the_bug_back_turns_the_gate_red_and_says_so(project):
    change(copy_case(project).root / SOLVER, "(1 - w / w0) ** 2", "(1 - w/w0)")
    problem = project.check("FA-88216", code=1)["FA-88216"]["problems"][0]
    assert problem["code"] == "repair-fails"
    assert "the known bug is back" in problem["message"]
    assert SOLVER in problem["message"]


def test_changing_a_sealed_expected_value_is_a_digest_mismatch(project):
    (file,) = copy_case(project).root.glob("cases/*/*88216*")
    change(file, "7.0591", "7.0592")
    problems = project.check("FA-88216", code=1)["FA-88216"]["problems"]
    assert [problem["code"] for problem in problems] == ["repair-fails", "digest-mismatch"]


def test_rates_agree_with_least_squares_on_a_numerical_jacobian():
    chance = np.random.default_rng(0)
    for _ in range(200):
        links, angles = chance.uniform(0.5, 2, 2), chance.uniform(-math.pi, math.pi, 2)
        velocity, zone, peak = chance.uniform(-1, 1, 2), chance.uniform(0.2, 1), 0.3

        def tip(q, links=links):
            return np.array([links @ np.cos(np.cumsum(q)), links @ np.sin(np.cumsum(q))])

        jacobian = np.array([tip(angles + d) - tip(angles - d) for d in np.eye(2) * 1e-6]).T / 2e-6
        damping = peak * max(0, 1 - abs(np.linalg.det(jacobian)) / zone)
        rates = np.linalg.lstsq(np.vstack([jacobian, damping * np.eye(2)]), [*velocity, 0, 0])[0]
        status, *found = solve([*links, *np.degrees(angles), *velocity, zone, peak])
        assert status == ("damped" if damping else "exact")
        assert found == pytest.approx(np.degrees(rates), abs=1e-4)


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ([1, 1, 0, 0], "8 finite numbers"),
        ([1, 1, math.nan, 0, 0, 0, 0.3, 0.2], "8 finite numbers"),
        ([1, 0, 0, 0, 0, 0, 0.3, 0.2], "must be positive"),
    ],
)
def test_a_bad_step_is_refused(step, cause):
    with pytest.raises(ValueError, match=cause):
        solve(step)

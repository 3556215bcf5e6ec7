"""A check may be one of the project's pytest tests."""

import pytest

from support import DOUBLE, Project

TESTS = """
import os
import pytest
from double import f

@pytest.mark.parametrize("x", [0, 3])
def test_doubles(x, factor):
    assert f(x) == x * factor

def test_skips_when_wrong():
    if f(3) != 6:
        pytest.skip()

def test_xfails_when_wrong():
    if f(3) != 6:
        pytest.xfail()

def test_exits_when_wrong():
    if f(3) != 6:
        os._exit(0)

@pytest.mark.skip
def test_skipped():
    pass

@pytest.mark.xfail
def test_xfailed():
    assert False
"""
CASES = {
    "caught": (["test_doubles"], []),
    "exits": (["test_exits_when_wrong", "test_doubles[0]"], []),
    "no-catch": (["test_skips_when_wrong", "test_xfails_when_wrong"], ["not-caught"]),
    "not-run": (
        ["test_skipped", "test_xfailed", "test_gone", "test_doubles"],
        ["check-not-run"] * 3,
    ),
}


def build(project, names):
    project.write("double.py", DOUBLE)
    project.write("tests/conftest.py", "import pytest\n@pytest.fixture\ndef factor(): return 2\n")
    project.write("tests/test_double.py", TESTS)
    for name in names:
        checks = {test: {"pytest": f"tests/test_double.py::{test}"} for test in CASES[name][0]}
        contract = {"statement": "Double."}
        project.case(id=name, contract=contract, checks=checks, repair={"file": "double.py"})


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("checks"))
    build(project, CASES)
    return project.check("--jobs", 1, code=1)


@pytest.mark.parametrize("name", CASES)
def test_only_a_test_that_ran_is_a_pass_or_a_catch(cases, name):
    assert [problem["code"] for problem in cases[name]["problems"]] == CASES[name][1]


def test_a_miss_says_which_test_did_not_run(cases):
    assert '"test_skips_when_wrong" did not run' in cases["no-catch"]["problems"][0]["message"]


def test_the_tests_after_one_that_ends_the_process_still_run(cases):
    observations = cases["exits"]["runs"][1]["observations"]
    found = [(observation["passed"], observation.get("outcome")) for observation in observations]
    assert found == [(False, "crashed"), (True, None)]


def test_spawned_workers_observe_the_same(project, cases):
    build(project, ["caught"])
    spawned = project.check(env={"FAULTBOOK_START_METHOD": "spawn"}, code=0)
    assert spawned["caught"] == cases["caught"]

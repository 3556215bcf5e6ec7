"""What the shortcuts find is checked against the whole suite, and they are really taken."""

import textwrap

import pytest

from mutation_support import NO_PLUGINS, detected_as_by_pytest, mutants, mutate, statuses

SUITE = ("--source", "src", "--tests", "tests", "--operators", "mutmut", "--jobs", "1")
LOGGING = """
import os, pytest

COLLECTOR = os.getpid()

@pytest.fixture(autouse=True)
def log(request):
    with open(os.environ["LOG"], "a") as file:
        print(COLLECTOR, os.getpid(), request.node.name, file=file)
"""


def sessions(log):
    """The tests that each process ran, and whether another had collected them."""
    found = {}
    for collector, process, test in map(str.split, log.read_text().splitlines()):
        found.setdefault((process, collector != process), []).append(test)
    return [(forked, tests) for (_, forked), tests in found.items()]


@pytest.fixture
def logged(tmp_path):
    return NO_PLUGINS | {"LOG": str(tmp_path / "log")}


@pytest.mark.slow
def test_a_mutant_first_meets_only_the_tests_that_reach_it(kennel, logged, tmp_path):
    tests = """
    import kennel
    def test_barks(): kennel.barks()
    def test_legs(): assert kennel.legs(2) == 8
    def test_idle(): pass
    """
    project = kennel(LOGGING + textwrap.dedent(tests))
    report = mutate(project, *SUITE, env=logged)
    ran = sessions(tmp_path / "log")
    assert ran.count((True, ["test_barks"])) == 1
    assert ran.count((True, ["test_legs"])) == 3  # two mutants, and one control for both
    assert (False, ["test_barks", "test_legs", "test_idle"]) in ran[3:]
    assert [each.get("confirmed") for each in mutants(report)] == [None, None, True]
    plain = mutate(project, *SUITE, "--no-shortcuts", env=logged)
    assert statuses(plain) == statuses(report)
    assert not any(forked for forked, _ in sessions(tmp_path / "log")[len(ran) :])


@pytest.mark.slow
def test_a_kill_that_an_earlier_test_would_have_prevented_is_withdrawn(kennel, logged, tmp_path):
    tests = """
    import kennel
    STRICT = [True]
    def test_relax(): STRICT.clear()
    def test_legs(): assert kennel.legs(2) == 8 or not STRICT
    """
    project = kennel(LOGGING + textwrap.dedent(tests))
    assert detected_as_by_pytest(project, env=logged) == []
    assert (True, ["test_legs"]) in sessions(tmp_path / "log")


@pytest.mark.slow
def test_each_user_of_a_lasting_fixture_reaches_what_it_ran(kennel):
    tests = """
    import kennel, pytest
    @pytest.fixture(scope="module")
    def legs(): return kennel.legs(2)
    def test_makes(legs): pass
    def test_idle(): pass
    def test_uses(legs): assert legs != 10
    """
    report = mutate(kennel(tests), *SUITE, env=NO_PLUGINS)
    (survivor,) = (each for each in mutants(report) if each["status"] == "Survived")
    assert [name.partition("::")[2] for name in survivor["coveredBy"]] == [
        "test_makes",
        "test_uses",
    ]


@pytest.mark.slow
def test_a_long_run_leaves_survivors_unconfirmed_and_says_so(kennel):
    # Only the baseline sleeps, so the run expects more than it takes.
    tests = """
    import os, pathlib, sys, time, kennel
    def test_legs(): kennel.legs(2)
    def test_slow():
        mark = pathlib.Path(os.environ["MARK"])
        if not sys.gettrace() and not mark.exists():
            mark.touch()
            time.sleep(11)
    """
    project = kennel(tests, source="def legs(dogs):\n    return -dogs * 4\n")
    env = NO_PLUGINS | {"MARK": str(project.root.parent / "mark")}
    result = project.run("mutate", *SUITE, "--json", "-", env=env, code=0)
    assert [each["confirmed"] for each in mutants(result.json)].count(False) == 1
    assert "1 of 3 survivors met only the tests that reach them" in result.stderr
    result = project.run("mutate", *SUITE, "--json", "-", "--confirm", env=env, code=0)
    assert [each["confirmed"] for each in mutants(result.json)] == [True] * 3
    assert "--confirm" not in result.stderr


@pytest.mark.slow
def test_the_matrix_of_a_suite_goes_on_after_a_test_that_ends_the_process(kennel):
    tests = """
    import os, kennel
    def test_first(): kennel.legs(2) == 8 or os._exit(0)
    def test_idle(): pass
    def test_last(): assert kennel.legs(3) == 12
    """
    project = kennel(tests)
    for options in ([], ["--no-shortcuts"]):
        first = mutants(mutate(project, *SUITE, "--matrix", *options, env=NO_PLUGINS))[0]
        assert [name.partition("::")[2] for name in first["killedBy"]] == [
            "test_first",
            "test_last",
        ]

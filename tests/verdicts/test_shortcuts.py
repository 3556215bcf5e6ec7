"""Each cheap way of running a mutant is really taken, and gives plain pytest's verdicts."""

import sys
import textwrap

import pytest

from mutation_support import NO_PLUGINS, detected_as_by_pytest, mutants, mutate

SUITE = ("--source", "src", "--tests", "tests", "--operators", "mutmut", "--jobs", "1")
TABLE = "LEGS = 4\n\n\ndef legs(dogs):\n    return dogs * LEGS\n\n\ndef barks():\n    return True\n"
# A test notes how it came to run, and in which state the code was.
NOTING = """
import os, sys, kennel, pytest

def note(name):
    with open(os.environ["LOG"], "a") as file:
        how = "pytest" if "PYTEST_CURRENT_TEST" in os.environ else "called"
        print(name, how, kennel.LEGS, "test_other" in sys.modules, file=file)
"""


@pytest.fixture
def noted(kennel, tmp_path):
    """Holds each verdict to plain pytest's. Gives the detected functions, and the notes."""

    def run(tests, **files):
        project = kennel(NOTING + textwrap.dedent(tests), source=TABLE, **files)
        project.write("tests/test_other.py", "def test_other(): pass\n")
        log = tmp_path / "log"
        detected = detected_as_by_pytest(project, env=NO_PLUGINS | {"LOG": str(log)})
        return detected, set(log.read_text().splitlines())

    return run


@pytest.mark.slow
def test_a_test_with_no_fixture_is_called_and_need_not_be_collected(noted):
    detected, notes = noted("""
    @pytest.mark.parametrize("dogs", [0, 2])
    def test_legs(dogs):
        note("legs")
        assert kennel.legs(dogs) == 4 * dogs
    def test_barks(): kennel.barks()
    """)
    assert detected == ["legs", "module", "module"]
    assert {"legs called 4 True", "legs called 5 False"} <= notes


@pytest.mark.slow
def test_a_change_on_import_first_meets_a_few_tests_of_one_file(noted):
    detected, notes = noted("""
    def test_legs(tmp_path):
        note("legs")
        assert kennel.legs(2) == 8
    def test_barks(tmp_path): kennel.barks()
    """)
    assert detected == ["legs", "module", "module"]
    assert "legs pytest 5 False" in notes


@pytest.mark.slow
def test_a_hook_that_forgives_failures_keeps_tests_from_being_called(noted):
    conftest = """
    import pytest
    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call():
        try:
            return (yield)
        except AssertionError:
            return None
    """
    tests = """
    def test_legs():
        note("legs")
        assert kennel.legs(2) == 8
    """
    detected, notes = noted(tests, conftest=conftest)
    assert detected == ["module"]
    assert not any("called" in note for note in notes)


@pytest.mark.slow
def test_forks_find_what_was_written_during_collection(kennel):
    conftest = """
    import pathlib
    pathlib.Path("made").mkdir()
    pathlib.Path("made/dogs").write_text("2")
    """
    tests = """
    import os, pathlib, kennel
    COLLECTOR = os.getpid()
    def test_legs():
        dogs = int(pathlib.Path("made/dogs").read_text())
        assert kennel.legs(dogs) == 8, "forked" if os.getpid() != COLLECTOR else "fresh"
    """
    project = kennel(tests, conftest=conftest)
    report = mutate(project, *SUITE, env=NO_PLUGINS)
    reasons = [each["statusReason"] for each in mutants(report) if each["status"] == "Killed"]
    assert len(reasons) == 2
    assert all("forked" in reason for reason in reasons)
    assert not report["notes"]
    assert not (project.root / "made").exists()


def test_a_plugin_that_fills_pytests_cache_as_it_starts_costs_no_shortcut(kennel):
    conftest = "def pytest_sessionstart(session): session.config.cache.set('kennel/seed', 0)"
    project = kennel(
        "import kennel\ndef test_legs(): assert kennel.legs(2) == 8", conftest=conftest
    )
    assert not mutate(project, *SUITE, env=NO_PLUGINS)["notes"]


def test_a_live_closure_takes_a_change_that_drops_one_of_its_variables(kennel):
    source = textwrap.dedent("""
    def counter(legs):
        def count(dogs):
            return max(legs, dogs)
        return count
    """)
    tests = """
    import os, kennel
    COLLECTOR, count = os.getpid(), kennel.counter(4)
    def test_count():
        try:
            right = (count(2), count(5)) == (4, 5)
        except TypeError:
            right = False
        assert right, "forked" if os.getpid() != COLLECTOR else "fresh"
    """
    report = mutate(kennel(tests, source=source), *SUITE, env=NO_PLUGINS)
    reasons = [each["statusReason"] for each in mutants(report)]
    assert len(reasons) == 4
    assert all("forked" in reason for reason in reasons)


def test_a_lost_shortcut_is_named(kennel):
    tests = """
    import kennel
    LEFT_OPEN = open("pytest.ini")
    def test_legs(): assert kennel.legs(2) == 8
    """
    (note,) = mutate(kennel(tests), *SUITE, env=NO_PLUGINS)["notes"]
    assert "a file is left open" in note


@pytest.mark.slow
def test_rows_of_a_table_share_a_confirming_run(kennel, tmp_path):
    source = "FLAGS = [\n" + "    True,\n" * 4 + "]\n"
    tests = """
    import os, pathlib, sys, time, kennel
    def test_flags():
        with open(os.environ["LOG"], "a") as file:
            print(kennel.FLAGS.count(False), file=file)
    def test_slow_in_the_baseline():
        if not sys.gettrace() and not os.path.exists(os.environ["LOG"] + ".mark"):
            pathlib.Path(os.environ["LOG"] + ".mark").touch()
            time.sleep(2)
    """
    log = tmp_path / "log"
    env = NO_PLUGINS | {"LOG": str(log)}
    assert detected_as_by_pytest(kennel(tests, source=source), env=env) == ["module"]
    assert "4" in log.read_text().split()


@pytest.mark.slow
def test_survivors_that_share_a_confirming_run_are_told_apart(kennel, tmp_path):
    source = "".join(f"def f{n}():\n    return True\n\n\n" for n in range(4))
    # The baseline alone sleeps, so that confirming each by itself looks slow.
    tests = """
    import os, pathlib, sys, time, kennel
    SEEN = []
    def test_calls():
        SEEN.extend([kennel.f0(), kennel.f1(), kennel.f2(), kennel.f3()])
        with open(os.environ["LOG"], "a") as file:
            print(SEEN.count(False), file=file)
    def test_later():
        if not sys.gettrace() and not os.path.exists(os.environ["LOG"] + ".mark"):
            pathlib.Path(os.environ["LOG"] + ".mark").touch()
            time.sleep(2)
        assert SEEN[2]
    """
    project, log = kennel(tests, source=source), tmp_path / "log"
    log.touch()
    env = NO_PLUGINS | {"LOG": str(log)}
    assert detected_as_by_pytest(project, env=env) == ["f2"]
    assert "4" in log.read_text().split()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells what a thread waits for")
def test_a_deadlock_is_told_from_a_wait_that_ends(kennel):
    source = "def patience():\n    return -1\n\n\ndef free():\n    return True\n"
    tests = """
    import threading, kennel
    def test_lock():
        lock = threading.Lock()
        kennel.free() or lock.acquire()
        lock.acquire()
    def test_wait(): threading.Event().wait(max(0, kennel.patience()))
    """
    project = kennel(tests, source=source)
    project.write(
        "mutants/kennel.yaml", {"format": 1, "file": "src/kennel.py", "limits": {"seconds": 500}}
    )
    report = mutate(project, *SUITE, env=NO_PLUGINS)
    assert [each["status"] for each in mutants(report)][-1] == "Timeout"
    assert {each["status"] for each in mutants(report)[:-1]} == {"Survived"}


REWRITING = """
import os, sys
from _pytest.assertion.rewrite import AssertionRewriter

run, traced = AssertionRewriter.run, bool(sys.gettrace())

def noting(self, module):
    with open(os.environ["LOG"], "a") as file:
        print("paused" if traced and not sys.gettrace() else "other", file=file)
    run(self, module)

AssertionRewriter.run = noting
"""


@pytest.mark.slow
def test_tracing_pauses_while_assertions_are_rewritten_and_then_goes_on(kennel, tmp_path):
    source = "def legs(dogs):\n    import test_late\n    return dogs * 4\n"
    tests = "import kennel\n\ndef test_legs():\n    assert kennel.legs(2) == 8\n"
    project = kennel(tests, source=source + "\n\ndef barks():\n    return True\n")
    project.write("conftest.py", REWRITING)
    project.write("src/test_late.py", "assert True\n")
    log = tmp_path / "log"
    env = NO_PLUGINS | {"LOG": str(log)}
    assert detected_as_by_pytest(project, "src/kennel.py", env) == ["legs", "legs"]
    assert log.read_text().split().count("paused") == 2


@pytest.mark.slow
def test_a_heavy_test_is_followed_by_the_functions_that_it_enters(noted):
    detected, notes = noted("""
    def test_heavy():
        was_traced = bool(sys.gettrace())
        for _ in range(210_000):
            kennel.barks()
        note("coarse" if was_traced and not sys.gettrace() else "other")
        assert kennel.legs(2) == 8
    """)
    assert detected == ["legs", "module", "module"]
    assert "coarse pytest 4 True" in notes

"""Each cheap way of running a mutant is really taken, and gives plain pytest's verdicts."""

import sys
import textwrap

import pytest

from mutation_support import NO_PLUGINS, detected_as_by_pytest, mutants, mutate, status_of
from sandbox_support import force

SUITE = ("--source", "src", "--tests", "tests", "--operators", "mutmut", "--jobs", "1")
TABLE = "LEGS = 4\n\n\ndef legs(dogs):\n    return dogs * LEGS\n\n\ndef barks():\n    return True\n"
# It makes a run of the suite look too slow for each survivor to have its own.
SLOW_UNDER_PROBES = """
import builtins, time
def test_slow():
    time.sleep(2 * hasattr(builtins, "__probes__"))
"""


@pytest.mark.slow
def test_a_change_on_import_is_killed_by_the_tests_of_the_lines_that_use_it(kennel):
    tests = """
    import kennel
    def test_legs(): assert kennel.legs(2) == 8
    def test_barks(): kennel.barks()
    """
    assert detected_as_by_pytest(kennel(tests, source=TABLE)) == ["legs", "module", "module"]


@pytest.mark.slow
def test_a_hook_that_forgives_failures_is_obeyed(kennel):
    conftest = """
    import pytest
    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call():
        try:
            return (yield)
        except AssertionError:
            return None
    """
    tests = "import kennel\ndef test_legs(): assert kennel.legs(2) == 8"
    assert detected_as_by_pytest(kennel(tests, source=TABLE, conftest=conftest)) == ["module"]


@pytest.mark.slow
def test_survivors_that_share_a_confirming_run_are_told_apart(kennel):
    source = "".join(f"def f{n}():\n    return True\n\n\n" for n in range(4))
    tests = """
    import kennel
    SEEN = []
    def test_calls(): SEEN.extend([kennel.f0(), kennel.f1(), kennel.f2(), kennel.f3()])
    def test_later(): assert SEEN[2]
    """
    project = kennel(textwrap.dedent(tests) + SLOW_UNDER_PROBES, source=source)
    assert detected_as_by_pytest(project) == ["f2"]


@pytest.mark.slow
def test_two_changes_that_would_hide_each_other_share_no_run(kennel):
    source = 'WRITTEN = "legs"\nREAD = "legs"\n\n\ndef barks():\n    return True\n'
    project = kennel("import kennel\ndef test_barks(): kennel.barks()\n", source=source)
    later = "import kennel\ndef test_same(): assert kennel.WRITTEN == kennel.READ\n"
    project.write("tests/test_later.py", later + SLOW_UNDER_PROBES)
    assert detected_as_by_pytest(project) == ["module"] * 6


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
    reasons = [mutant["statusReason"] for mutant in mutants(report) if mutant["status"] == "Killed"]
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
    reasons = [mutant["statusReason"] for mutant in mutants(report)]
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
    assert [mutant["status"] for mutant in mutants(report)][-1] == "Timeout"
    assert {mutant["status"] for mutant in mutants(report)[:-1]} == {"Survived"}


@pytest.mark.slow
def test_an_event_loop_that_nothing_can_wake_is_told_from_one_with_a_timer(kennel, monkeypatch):
    source = "def patience():\n    return -1\n\n\ndef ready():\n    return True\n"
    tests = """
    import asyncio, kennel
    def test_event(): kennel.ready() or asyncio.run(asyncio.Event().wait())
    def test_sleep(): asyncio.run(asyncio.sleep(kennel.patience()))
    """
    project = kennel(tests, source=source)
    force("namespaces", monkeypatch, project.root)
    project.write(
        "mutants/kennel.yaml", {"format": 1, "file": "src/kennel.py", "limits": {"seconds": 500}}
    )
    report = mutate(project, *SUITE, env=NO_PLUGINS)
    assert status_of(report, "return False") == "Timeout"
    assert status_of(report, "return +1") == "Survived"

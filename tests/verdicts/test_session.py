"""The suite runs as under pytest: with its options, fixtures and hooks, to the session's end."""

import json

import pytest

from mutation_support import KENNEL, NO_PLUGINS, detected_as_by_pytest, mutants, mutate, thorough

LEGS = ["legs", "legs"]
TESTS = """
import kennel

def test_barks():
    kennel.barks()

def test_legs():
    assert kennel.legs(2) == 8
"""


def killed_in(project, **env):
    """The function of each killed mutant."""
    arguments = ["--source", "src", "--tests", "tests", "--operators", "mutmut"]
    report = mutate(project, *arguments, env=NO_PLUGINS | env)
    return [
        mutant["id"].partition(":")[0] for mutant in mutants(report) if mutant["status"] == "Killed"
    ]


@thorough
@pytest.mark.parametrize(
    "addopts",
    [
        "--ff -x --import-mode=importlib",
        "--lf --import-mode=append",
        "-p no:cacheprovider -s",
        pytest.param("--stepwise", marks=thorough),
        pytest.param("--new-first --cache-clear", marks=thorough),
        pytest.param("--maxfail=5 --capture=sys --junitxml=out/junit.xml", marks=thorough),
        pytest.param("-p no:logging -p no:warnings -p no:faulthandler -vv", marks=thorough),
    ],
)
def test_addopts(kennel, addopts):
    assert detected_as_by_pytest(kennel(TESTS, addopts=addopts)) == LEGS


@pytest.mark.slow
def test_one_mutants_failure_does_not_choose_the_tests_of_the_next(kennel):
    tests = TESTS.replace("kennel.barks()", "assert kennel.barks()")
    assert detected_as_by_pytest(kennel(tests, addopts="--lf")) == ["barks", *LEGS]


@thorough
def test_the_users_last_failure_does_not_choose_the_tests(kennel):
    project = kennel(TESTS, addopts="--lf")
    failed = {"tests/test_kennel.py::test_barks": True}
    project.write(".pytest_cache/v/cache/lastfailed", json.dumps(failed))
    assert killed_in(project) == LEGS


@pytest.mark.slow
def test_doctests_of_the_source(kennel):
    source = KENNEL.replace("(dogs):", '(dogs):\n    """\n    >>> legs(2)\n    8\n    """')
    project = kennel("def test_nothing(): pass", addopts="--doctest-modules src", source=source)
    assert detected_as_by_pytest(project) == LEGS


@pytest.mark.slow
def test_warnings_as_errors(kennel):
    tests = """
    import warnings
    import kennel

    def test_legs():
        if kennel.legs(2) != 8:
            warnings.warn("an odd dog")
    """
    assert detected_as_by_pytest(kennel(tests, addopts="-W error")) == LEGS


CACHING_TESTS = """
import kennel

def test_count(cache):
    assert cache.get("kennel/legs", None) is None
    kennel.barks()
    cache.set("kennel/legs", kennel.legs(2))

def test_recall(cache):
    assert cache.get("kennel/legs", None) == 8
"""


@thorough
def test_the_cache_fixture_starts_empty_for_each_mutant(kennel):
    project = kennel(CACHING_TESTS)
    assert detected_as_by_pytest(project) == LEGS
    assert not (project.root / ".pytest_cache").exists()


@pytest.mark.parametrize("moved_by", ["tox", pytest.param("a setting", marks=thorough)])
def test_a_cache_outside_the_project_is_neither_shared_nor_written(kennel, tmp_path, moved_by):
    outside = tmp_path / "outside"
    if moved_by == "tox":
        project, env = kennel(CACHING_TESTS), {"TOX_ENV_DIR": str(outside)}
    else:
        project, env = kennel(CACHING_TESTS, addopts=f"-o cache_dir={outside}"), {}
    assert killed_in(project, **env) == LEGS
    assert not outside.exists()


ENDINGS = {
    "hook that raises": """
def pytest_sessionfinish():
    assert COUNTS == [8]
""",
    "exit status": """
def pytest_sessionfinish(session):
    if COUNTS != [8]:
        session.exitstatus = 7
""",
    "session fixture": """
@pytest.fixture(scope="session", autouse=True)
def roll_call():
    yield
    assert COUNTS == [8]
""",
    "unconfigure": """
def pytest_unconfigure():
    assert COUNTS == [8]
""",
    "atexit": """
import atexit, os
atexit.register(lambda: COUNTS == [8] or os._exit(9))
""",
}


@thorough
@pytest.mark.parametrize("ending", ENDINGS)
def test_failure_at_the_end_of_the_session(kennel, ending):
    """The ending also fails if `test_count` is left out, which must not kill `barks`."""
    conftest = "import pytest\nCOUNTS = []\n@pytest.fixture\ndef counts(): return COUNTS\n"
    tests = """
    import kennel

    def test_count(counts):
        counts.append(kennel.legs(2))

    def test_barks():
        kennel.barks()
    """
    assert detected_as_by_pytest(kennel(tests, conftest=conftest + ENDINGS[ending])) == LEGS


@pytest.mark.slow
def test_a_hook_that_forgives_failures(kennel):
    conftest = "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n"
    assert detected_as_by_pytest(kennel(TESTS, conftest=conftest)) == []


@thorough
def test_expected_failures_and_skips(kennel):
    tests = """
    import pytest
    import kennel

    @pytest.mark.xfail(strict=True)
    def test_wrong_count():
        assert kennel.legs(2) != 8

    def test_skipped_when_quiet():
        if not kennel.barks():
            pytest.skip("quiet")
        assert kennel.barks()
    """
    assert detected_as_by_pytest(kennel(tests)) == LEGS


@pytest.mark.slow
def test_ids_that_change_between_collections(kennel):
    tests = """
    import os, uuid
    import pytest
    import kennel

    @pytest.mark.parametrize("tag", [uuid.uuid4().hex, str(os.getpid()), __file__])
    def test_legs(tag):
        assert kennel.legs(2) == 8
        kennel.barks()
    """
    # A default runs on import, so that its mutant is collected anew.
    source = KENNEL.replace("barks()", "barks(times=1)")
    assert detected_as_by_pytest(kennel(tests, source=source)) == LEGS


@thorough
def test_a_mutant_that_changes_which_tests_exist(kennel):
    tests = """
    import pytest
    import kennel

    @pytest.mark.parametrize("leg", range(int(kennel.legs(1))))
    def test_leg(leg):
        assert leg < 4
    """
    assert detected_as_by_pytest(kennel(tests)) == ["legs"]

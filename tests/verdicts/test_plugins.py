"""Projects that rely on a pytest plugin. `tox -e plugins` installs them all."""

from importlib.metadata import entry_points

import pytest

from mutation_support import KENNEL, detected_as_by_pytest

INSTALLED = {entry.name for entry in entry_points(group="pytest11")}
LEGS = ["legs", "legs"]
TESTS = """
import kennel

def test_barks():
    kennel.barks()

def test_legs():
    assert kennel.legs(2) == 8
"""
# The mutants of `food` return the wrong thing unnoticed, and each leaves a line unrun.
FOOD = """
def food(dogs):
    if dogs > 1:
        return "sack"  # pragma: no mutate
    return "bowl"  # pragma: no mutate
"""


def require(*plugins):
    if absent := set(plugins) - INSTALLED:
        pytest.skip(f"{', '.join(sorted(absent))} is not installed: `tox -e plugins` runs this")


def detected_with(project, *plugins, source="src"):
    """The plugins load by their entry points, as they do for users. All others are blocked."""
    require(*plugins)
    blocked = " ".join(f"-p no:{name}" for name in sorted(INSTALLED - {*plugins, "faultbook"}))
    return detected_as_by_pytest(project, source, env={"PYTEST_ADDOPTS": blocked})


@pytest.mark.parametrize(
    ("option", "expected"), [("", LEGS), ("--cov-fail-under=100", ["food", "food", *LEGS])]
)
def test_cov(kennel, option, expected):
    tests = TESTS + "\ndef test_food():\n    kennel.food(1), kennel.food(2)\n"
    project = kennel(tests, addopts=f"--cov=src {option}", source=KENNEL + FOOD)
    assert detected_with(project, "pytest_cov") == expected
    assert not list(project.root.glob(".coverage*"))


def test_xdist(kennel):
    tests = TESTS + "\ndef test_fixtures(worker_id, testrun_uid):\n    assert worker_id\n"
    assert detected_with(kennel(tests, addopts="-n 2"), "xdist") == LEGS


def test_randomly_with_a_new_seed_each_time(kennel):
    assert detected_with(kennel(TESTS), "randomly") == LEGS


@pytest.mark.parametrize(("seed", "expected"), [(1, LEGS), (2, [])])
def test_randomly_with_a_seed_that_decides_the_verdict(kennel, seed, expected):
    tests = """
    import kennel

    OPENED = []

    def test_open():
        OPENED.append(True)

    def test_legs():
        assert kennel.legs(2) == 8 or not OPENED
    """
    assert detected_with(kennel(tests, addopts=f"--randomly-seed={seed}"), "randomly") == expected


def test_rerunfailures(kennel):
    tests = """
    import kennel

    TRIES = []

    def test_legs():
        assert kennel.legs(2) == 8

    def test_forgiven_the_second_time():
        TRIES.append(1)
        assert kennel.barks() or len(TRIES) > 1
    """
    assert detected_with(kennel(tests, addopts="--reruns 1"), "rerunfailures") == LEGS


@pytest.mark.parametrize("method", ["signal", "thread"])
def test_timeout(kennel, method):
    tests = """
    import time
    import pytest
    import kennel

    @pytest.mark.timeout(1)
    def test_legs():
        kennel.barks()
        if kennel.legs(2) != 8:
            time.sleep(2)
    """
    assert detected_with(kennel(tests, addopts=f"--timeout-method={method}"), "timeout") == LEGS


def test_asyncio(kennel):
    tests = """
    import asyncio
    import pytest
    import kennel

    @pytest.fixture
    async def count():
        yield await asyncio.to_thread(kennel.legs, 2)

    async def test_legs(count):
        await asyncio.sleep(0)
        kennel.barks()
        assert count == 8
    """
    assert detected_with(kennel(tests, addopts="--asyncio-mode=auto"), "asyncio") == LEGS


def test_mock(kennel):
    tests = """
    import kennel

    def test_patched(mocker):
        mocker.patch("kennel.barks", return_value=True)
        assert kennel.barks()

    def test_spied(mocker):
        spy = mocker.spy(kennel, "legs")
        kennel.legs(2)
        assert spy.spy_return == 8
    """
    assert detected_with(kennel(tests), "pytest_mock") == LEGS


def test_benchmark(kennel):
    """The plugin switches tracing off while it times a function."""
    tests = """
    import kennel

    def test_legs(benchmark):
        counts = []
        benchmark.pedantic(lambda: counts.append(kennel.legs(2)), rounds=3)
        assert counts[0] == 8

    def test_barks(benchmark):
        benchmark(kennel.barks)
    """
    assert detected_with(kennel(tests, addopts="--benchmark-max-time=0.01"), "benchmark") == LEGS


def test_hypothesis(kennel):
    tests = """
    from hypothesis import given, settings, strategies
    import kennel

    @settings(max_examples=10, deadline=None)
    @given(strategies.integers(1, 99))
    def test_legs(dogs):
        kennel.barks()
        assert kennel.legs(dogs) == 4 * dogs
    """
    project = kennel(tests, addopts="--hypothesis-seed=1")
    assert detected_with(project, "hypothesispytest") == LEGS
    assert not (project.root / ".hypothesis").exists()


def test_django(kennel):
    tests = """
    import pytest
    from django.contrib.contenttypes.models import ContentType
    import kennel

    @pytest.mark.django_db
    @pytest.mark.parametrize("attempt", [1, 2])
    def test_each_test_has_a_clean_database(attempt, settings):
        settings.BARKS = kennel.barks()
        ContentType.objects.create(app_label="dogs", model=str(kennel.legs(2)))
        assert ContentType.objects.get(app_label="dogs").model == "8"
    """
    project = kennel(tests, addopts="--ds=site_settings")
    project.write(
        "src/site_settings.py",
        """
        INSTALLED_APPS = ["django.contrib.contenttypes"]
        DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "dogs.db"}}
        """,
    )
    assert detected_with(project, "django", source="src/kennel.py") == LEGS


@pytest.mark.parametrize("style", ["fixture", "unittest"])
def test_subtests(kennel, style):
    with_fixture = """
    import kennel

    def test_legs(subtests):
        for dogs in (2, 0):
            with subtests.test(dogs=dogs):
                assert kennel.legs(dogs) == 4 * dogs
    """
    with_unittest = """
    import unittest
    import kennel

    class Legs(unittest.TestCase):
        def test_legs(self):
            for dogs in (2, 0):
                with self.subTest(dogs=dogs):
                    self.assertEqual(kennel.legs(dogs), 4 * dogs)
    """
    project = kennel(with_fixture if style == "fixture" else with_unittest)
    # From pytest 9 on, subtests are built in under the plugin's name.
    built_in = pytest.version_tuple >= (9,) and "subtests" not in INSTALLED
    assert detected_with(project, *([] if built_in else ["subtests"])) == LEGS


def test_all_at_once(kennel):
    require("pytest_cov", "randomly", "rerunfailures", "timeout", "benchmark")
    project = kennel(TESTS, addopts="--cov=src --reruns 1 --timeout 60")
    assert detected_as_by_pytest(project, env={}) == LEGS

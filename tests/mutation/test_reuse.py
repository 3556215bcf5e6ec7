"""After an edit, only what it can affect runs again, and the verdicts are those of a cold run."""

import pytest

from mutation_support import NO_PLUGINS, mutants, mutate, status_of, thorough

SHOP = """\
RATE = 2


def fallback():
    return None


def base():
    return 10


BASE = base()


def pick(flag=None):
    if flag is None:
        return 7
    return fallback()


def scaled(x):
    return x * RATE


def raised(x):
    return x + BASE


def half(x):
    return x // 2
"""
# `test_half` logs its runs outside the project, but for those of the whole suite, as in an audit.
TESTS = """\
import os

import shop

EARLIER = []


def test_pick():
    assert shop.pick() == 7


def test_scaled():
    assert shop.scaled(3) == 3 * shop.RATE


def test_raised():
    EARLIER.append(1)
    assert shop.raised(3) == 3 + shop.BASE


def test_half():
    result = shop.half(9)
    with open(os.environ["LOG"], "a") as log:
        log.write("" if EARLIER else f"{result}\\n")
    assert result == 4
"""
ARGUMENTS = ("--source", "shop.py", "--tests", "tests", "--operators", "mutmut", "--jobs", "1")


class Shop:
    def __init__(self, project, log, source=SHOP, tests=TESTS):
        self.project, self.log = project, log
        project.write("shop.py", source)
        project.write("tests/test_shop.py", tests)
        self.first = self.run()

    def run(self, *options):
        self.log.write_text("")
        # pytest reads the second variable, and sets it anew between a fixture and its test.
        env = NO_PLUGINS | {"LOG": str(self.log), "PYTEST_CURRENT_TEST": ""}
        return mutate(self.project, *ARGUMENTS, *options, env=env)

    def rerun(self, path, old, new):
        """The report after an edit, and how often the mutant `x / 2` was run for it."""
        file = self.project.root / path
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))
        report = self.run()
        runs = self.log.read_text().split().count("4.5")
        assert verdicts(report) == verdicts(self.run("--no-cache"))
        assert "4.5" in self.log.read_text().split()
        return report, runs


def verdicts(report):
    return {each["id"]: (each["status"], each.get("statusReason")) for each in mutants(report)}


@pytest.fixture
def shop(project, tmp_path_factory):
    return Shop(project, tmp_path_factory.mktemp("log") / "log")


@thorough
def test_only_mutants_that_entered_the_edited_function_run_again(shop):
    assert status_of(shop.first, "flag is not None") == "Killed"
    # No test calls `fallback` on the unchanged code. The new line moves those of all reasons.
    report, runs = shop.rerun("shop.py", "    return None", "    seven = 7\n    return seven")
    assert status_of(report, "flag is not None") == "Survived"
    assert runs == 0


@thorough
def test_an_edited_test_loses_its_kills_and_a_new_test_keeps_the_others(shop):
    assert status_of(shop.first, "x / RATE") == "Killed"
    report, runs = shop.rerun("tests/test_shop.py", "scaled(3) == 3 *", "scaled(0) == 0 *")
    assert status_of(report, "x / RATE") == "Survived"
    assert runs == 0
    new = "def test_more():\n    assert shop.scaled(1) == 2\n\n\ndef test_raised"
    report, runs = shop.rerun("tests/test_shop.py", "def test_raised", new)
    assert status_of(report, "x / RATE") == "Killed"
    assert runs == 0


@thorough
@pytest.mark.parametrize(
    ("old", "new", "mutant"),
    [("return 10", "return 0", "x - BASE"), ("RATE = 2", "RATE = 1", "x / RATE")],
)
def test_an_edit_to_what_runs_on_import_keeps_nothing(shop, old, new, mutant):
    assert status_of(shop.first, mutant) == "Killed"
    report, runs = shop.rerun("shop.py", old, new)
    assert status_of(report, mutant) == "Survived"
    assert runs > 0


@pytest.mark.slow
def test_a_test_that_reads_a_source_as_text_depends_on_all_of_it(project, tmp_path_factory):
    reading = "assert shop.pick() == 7 or 'lenient' in inspect.getsource(shop.fallback)"
    source = SHOP.replace("    return fallback()", "    return None")
    tests = "import inspect\n" + TESTS.replace("assert shop.pick() == 7", reading)
    shop = Shop(project, tmp_path_factory.mktemp("log") / "log", source, tests)
    assert status_of(shop.first, "return 8") == "Killed"
    report, _ = shop.rerun("shop.py", "():\n    return None", "():\n    return None  # lenient")
    assert status_of(report, "return 8") == "Survived"

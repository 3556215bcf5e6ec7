"""Suites that plain pytest runs, and that a harness can easily refuse or misjudge."""

import socket
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec

import pytest

from mutation_support import DETECTED, KENNEL, NO_PLUGINS, mutants, mutate

TEST = "from kennel import legs\n\n\ndef test_legs():\n    assert legs(2) == 8\n"
FAILING = "def test_never_run():\n    assert False\n"
LEGS = ["legs", "legs"]
FEW = ("--operators", "mutmut", "--jobs", "1")


def needs(module):
    return pytest.mark.skipif(not find_spec(module), reason="`tox -e plugins` runs it")


def write(project, files, settings=""):
    ini = f"[pytest]\npythonpath = src\n{settings}\n"
    for path, text in {"pytest.ini": ini, "src/kennel.py": KENNEL, **files}.items():
        project.write(path, text)


def detected(project, *arguments, env=NO_PLUGINS, source="src/kennel.py"):
    """The function of each detected mutant. Nothing tells Faultbook where the tests are."""
    report = mutate(project, *FEW, *arguments, env=env)
    assert list(report["files"]) == [source]
    return sorted(
        mutant["id"].partition(":")[0] for mutant in mutants(report) if mutant["status"] in DETECTED
    )


def test_what_python_files_names_is_run_and_not_mutated(project):
    write(project, {"src/check_legs.py": TEST}, "python_files = check_*.py")
    assert detected(project) == LEGS


def test_what_pytest_leaves_out_is_not_run(project):
    files = {
        "tests/test_legs.py": TEST,
        "tests/attic/test_old.py": FAILING,
        "tests/test_draft.py": FAILING,
        "tests/conftest.py": "collect_ignore = ['test_draft.py']\n",
    }
    write(project, files, "norecursedirs = attic")
    assert detected(project) == LEGS


def test_modules_that_the_collector_takes_away_do_not_disturb_the_harness(project):
    hooks = """
        import gc, sys

        def take_one_away(phase, details):
            sys.modules.pop(NAMES.pop(), None)

        def pytest_runtest_teardown():
            sys.modules.update(dict.fromkeys(NAMES))
            gc.callbacks[:] = [take_one_away]
            gc.set_threshold(700)

        NAMES = [f"weakly_held_{number}" for number in range(20_000)]
        """
    write(project, {"test_legs.py": TEST, "conftest.py": hooks})
    assert detected(project) == LEGS


def test_the_doctests_of_the_source_are_part_of_the_suite(project):
    source = KENNEL.replace("barks():\n", 'barks():\n    """\n    >>> barks()\n    True\n    """\n')
    files = {"src/kennel.py": source, "tests/test_legs.py": TEST}
    write(project, files, "addopts = --doctest-modules")
    assert detected(project) == ["barks", *LEGS]


def test_naming_the_source_does_not_change_which_tests_run(project):
    settings = '[tool.mutmut]\npytest_add_cli_args_test_selection = ["tests/quick"]\n'
    files = {"tests/quick/test_legs.py": TEST, "tests/test_live.py": FAILING}
    write(project, {**files, "pyproject.toml": settings})
    assert detected(project, "--source", "src/kennel.py") == LEGS


ORDINARY = """
import gc, re, socket, threading

def test_a_crowd_of_idle_threads():
    gate = threading.Event()
    crowd = [threading.Thread(target=gate.wait, daemon=True) for _ in range(300)]
    for thread in crowd:
        thread.start()
    gate.set()
    for thread in crowd:
        thread.join()

def test_flags_that_end_up_in_the_cache_of_re():
    assert re.sub("dog", "cat", "Dog", flags=re.IGNORECASE) == "cat"

LEASH = []

def test_the_collector_knows_who_holds_an_object():
    assert any(holder is globals() for holder in gc.get_referrers(LEASH))
"""


def test_threads_patterns_and_the_collector_are_as_under_pytest(project):
    write(project, {"tests/test_legs.py": TEST + ORDINARY}, "filterwarnings = error")
    assert detected(project) == LEGS


@pytest.mark.skipif(not hasattr(socket, "AF_UNIX"), reason="this system has no socket files")
def test_a_socket_file_fits_under_tmp_path(project):
    serving = (
        "import socket\n"
        "def test_the_door_of_the_kennel_listens(tmp_path):\n"
        "    with socket.socket(socket.AF_UNIX) as door:\n"
        "        door.bind(str(tmp_path / 'door-of-the-kennel.socket'))\n"
    )
    write(project, {"tests/test_legs.py": TEST + serving})
    assert detected(project) == LEGS


def test_a_file_that_the_parser_cannot_take_is_named_and_the_rest_is_scored(project):
    names = "NAMES = (\n" + "    'Rex '\n" * 4000 + ")\n"
    write(project, {"tests/test_legs.py": f"import names\n{TEST}", "src/names.py": names})
    result = project.run("mutate", *FEW, "--json", "-", env=NO_PLUGINS, code=0)
    assert [mutant["status"] for mutant in mutants(result.json)].count("Killed") == 2
    assert "src/names.py" in result.stderr


def test_an_extension_that_hides_its_source_is_named(project):
    extension = f"src/kennel{EXTENSION_SUFFIXES[0]}"
    stand_in = """
        import importlib.machinery, pathlib

        # No compiler is needed: this "extension" holds the text of the source.
        loader = importlib.machinery.ExtensionFileLoader
        def run(self, module, plain=loader.exec_module):
            if module.__name__ != "kennel":
                return plain(self, module)
            exec(pathlib.Path(self.path).read_text(), vars(module))
        def create(self, spec, plain=loader.create_module):
            return None if spec.name == "kennel" else plain(self, spec)
        loader.create_module, loader.exec_module = create, run
        """
    write(project, {"tests/test_legs.py": TEST, "tests/conftest.py": stand_in, extension: KENNEL})
    result = project.run("mutate", *FEW, env=NO_PLUGINS, code=3)
    assert f"kennel{EXTENSION_SUFFIXES[0]}" in result.stderr


def test_tests_that_only_load_tests_adds_are_said_to_be_left_out(project):
    hook = "\n\ndef load_tests(loader, tests, pattern):\n    return tests\n"
    write(project, {"tests/test_legs.py": TEST + hook})
    said = project.run("mutate", *FEW, env=NO_PLUGINS, code=0).output
    assert "load_tests" in said and "tests/test_legs.py" in said


@needs("freezegun")
def test_a_frozen_clock_sets_no_limit(project):
    source = "def legs(dogs):\n    while dogs % 4:\n        dogs += 1\n    return dogs\n"
    tests = """
        import freezegun, pytest
        from kennel import legs

        @pytest.fixture(scope="session")
        def clock():
            with freezegun.freeze_time("2001-01-01") as clock:
                yield clock

        def test_legs(clock):
            clock.move_to("2031-01-01")
            assert legs(3) == 4
        """
    write(project, {"src/kennel.py": source, "tests/test_legs.py": tests})
    assert "Timeout" in [
        mutant["status"] for mutant in mutants(mutate(project, *FEW, env=NO_PLUGINS))
    ]


@needs("pyfakefs")
def test_a_fake_file_system_does_not_reach_the_harness(project):
    tests = TEST.replace("legs():", "legs(fs):")
    write(project, {"tests/test_legs.py": tests}, "addopts = -p pyfakefs.pytest_plugin")
    assert detected(project) == LEGS


@needs("pytest_django")
def test_a_django_app_gets_a_score_with_no_settings_or_is_told_what_it_lacks(project):
    for command in (["startproject", "home", "."], ["startapp", "dogs"]):
        subprocess.run([sys.executable, "-m", "django", *command], cwd=project.root, check=True)
    project.write("dogs/kennel.py", KENNEL)
    tests = """
        from django.contrib.auth.models import User
        from django.test import TestCase
        from dogs.kennel import legs

        class Legs(TestCase):
            def test_legs(self):
                self.assertEqual(legs(User.objects.count() + 2), 8)
        """
    project.write("dogs/tests.py", tests)
    assert "faultbook[django]" in project.run("mutate", env=NO_PLUGINS, code=2).stderr
    report = mutate(project, *FEW, env=NO_PLUGINS | {"PYTEST_ADDOPTS": "-p django"})
    assert "dogs/tests.py" not in report["files"]
    found = [mutant["status"] for mutant in report["files"]["dogs/kennel.py"]["mutants"]]
    assert found.count("Killed") == 2

"""In a project that asks for it, pytest runs each case and variant as a test."""

import os
import subprocess
import sys

import pytest

SETTINGS = '[tool.faultbook]\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n'


def run_pytest(project, *arguments):
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    # Only the plugins under test, to save time. `faultbook` is still found by its entry point.
    env |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "-p faultbook -v -rN"}
    command = [sys.executable, "-m", "pytest", *arguments]
    return subprocess.run(command, cwd=project.root, env=env, capture_output=True, text=True)


def outcomes(result):
    rows = (line.split() for line in result.stdout.splitlines() if "::" in line)
    return {
        next(word for word in row if "::" in word).rpartition("::")[2]: outcome
        for row in rows
        for outcome in {"PASSED", "FAILED", "ERROR"}.intersection(row)
    }


@pytest.fixture
def catalogue(project):
    project.write("pyproject.toml", SETTINGS)
    project.write("tests/test_own.py", "def test_own():\n    pass\n")
    project.case(id="A-1", variants=[["three"], ["zero"], ["zero", "three"]])
    (project.root / "cases/build").mkdir()  # a name that pytest does not enter by default
    project.case(id="B-1").rename(project.root / "cases/build/b.yml")
    project.write("cases/_notes.yaml", "no record")
    project.write("cases/unreadable.yaml", "id: [")
    return project


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [[], ["-p", "xdist", "-n", "2"]], ids=["alone", "xdist"])
def test_each_variant_is_a_test_beside_the_project_s_own(catalogue, arguments):
    result = run_pytest(catalogue, *arguments)
    assert outcomes(result) == {
        "test_own": "PASSED",
        "A-1[variant-1]": "PASSED",
        "A-1[variant-2]": "FAILED",
        "A-1[variant-3]": "PASSED",
        "B-1[variant-1]": "PASSED",
        "invalid": "ERROR",
    }
    assert "not-caught: the failure fails no check of variant 2" in result.stdout
    assert "cases/unreadable.yaml:2: " in result.stdout


def test_k_selects_and_x_stops(catalogue):
    result = run_pytest(catalogue, "-k", "A-1", "-x")
    assert outcomes(result) == {"A-1[variant-1]": "PASSED", "A-1[variant-2]": "FAILED"}


def test_a_project_that_does_not_ask_loads_nothing_more(project):
    project.write("pyproject.toml", '[project]\nname = "x"\ndependencies = ["faultbook"]\n')
    project.case()
    test = """
        import sys
        def test_light():
            ours = {name for name in sys.modules if name.startswith(("faultbook", "yaml", "click"))}
            assert ours == {"faultbook", "faultbook.pytest_plugin"}
        """
    project.write("test_light.py", test)
    assert outcomes(run_pytest(project)) == {"test_light": "PASSED"}

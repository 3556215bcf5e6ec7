"""With `--python`, the project's interpreter needs only the standard library and pytest."""

import json
import os
import subprocess
import sys
import venv
from importlib import metadata

import pytest

from history_support import Depot
from mutation_support import mutate, statuses, thorough
from support import DOUBLE

LIBRARY = """
from importlib.util import find_spec

assert not any(map(find_spec, ["yaml", "click", "hypothesis"])), "these are Faultbook's"


def fee(weight, extra=0):
    return weight * 2 + extra


def tax(amount):
    return amount // 5
"""
TESTS = """
import pytest

from lib import fee, tax


@pytest.mark.parametrize("weight", [0, 3])
def test_fee(weight):
    assert fee(weight) == weight * 2


def test_tax(tmp_path):
    assert tax(20) >= 0
"""


def copy_pytest(packages):
    needs = ["pytest", "pluggy", "iniconfig", "packaging", "pygments"]
    for name in [*needs, *["colorama"] * (os.name == "nt")]:
        for file in metadata.files(name):
            if ".." not in file.parts and file.suffix != ".pyc":
                (packages / file).parent.mkdir(parents=True, exist_ok=True)
                (packages / file).write_bytes(file.read_binary())


# Python 3.14 took away nodes of `ast` that earlier releases of pytest use.
OLDEST_PYTEST = "7.0.1" if sys.version_info < (3, 14) else "7.4.4"


@pytest.fixture(scope="module", params=["this", pytest.param(OLDEST_PYTEST, marks=thorough)])
def python(request, tmp_path_factory):
    """An environment with nothing but a pytest."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=os.name != "nt")
    if request.param == "this":
        copy_pytest(next(folder.rglob("site-packages")))
    else:
        pip = [sys.executable, "-m", "pip", "--python", folder, "install", "--quiet"]
        subprocess.run([*pip, f"pytest=={request.param}"], check=True)
    return folder


@pytest.fixture
def depot(tmp_path, python):
    """Nothing in the environment may change while a test has it."""

    def listing():
        return {path: path.lstat().st_mtime_ns for path in python.rglob("*")}

    depot, before = Depot(tmp_path / "depot"), listing()
    depot.write("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = ['.']\n")
    depot.write("lib.py", LIBRARY.replace("// 5", "// 4"))
    depot.write("tests/test_lib.py", TESTS)
    depot.commit("Add the library")
    depot.edit("lib.py", "// 4", "// 5")
    depot.commit("Fix the tax")
    yield depot
    assert listing() == before


@pytest.mark.parametrize("method", ["fork", pytest.param("spawn", marks=thorough)])
def test_mutate_gives_the_verdicts_that_it_gives_beside_the_project(depot, python, method):
    arguments = ("--source", "lib.py", "--operators", "mutmut", "-j1")
    depot.edit("lib.py", "are Faultbook's\"", "are Faultbook's\"  # pragma: no mutate")
    variables = {"FAULTBOOK_START_METHOD": method}
    apart = statuses(mutate(depot, *arguments, "--python", python, env=variables))
    depot.edit("lib.py", "assert not any", "assert all")
    assert apart == statuses(mutate(depot, *arguments))
    assert set(apart.values()) == {"Killed", "Survived"}


@pytest.mark.slow
def test_the_other_commands_work_there_too(depot, python):
    def run(*arguments):
        return depot.run(*arguments, "--python", python, "--json", "-", "-j1", code=0).json

    assert run("mine", "--budget", 2)["commits"][0]["witness"]
    checks = {"a": {"pytest": "tests/test_lib.py::test_tax"}, "b": {"args": [4], "expect": 0}}
    contract, edits = {"statement": "A fifth.", "entry": "tax"}, [{"old": "// 5", "new": "// 4"}]
    depot.case()
    depot.case(
        id="T-2",
        contract=contract,
        checks=checks,
        repair={"file": "lib.py"},
        failure={"edits": edits},
    )
    assert [case["verdict"] for case in run("check")["cases"]] == ["verified"] * 2
    depot.write("samples.jsonl", json.dumps({"id": "T-1", "source": DOUBLE}))
    assert run("grade", "samples.jsonl")["results"][0]["passed"]
    sources = ("--source", "lib.py", "--tests", "tests", "--operators", "mutmut")
    assert run("strengthen", *sources, "--write", "--budget", 3)["written"]


def test_an_environment_that_can_t_be_used_is_named(project, tmp_path):
    project.write("lib.py", DOUBLE)
    project.write("tests/test_lib.py", "import lib\ndef test():\n    assert lib.f(3) == 6\n")
    said = project.run("mutate", "--python", "nowhere", code=2).stderr
    assert "nowhere" in said and "neither a Python nor" in said
    venv.create(tmp_path / "empty", symlinks=os.name != "nt")
    said = project.run("mutate", "--python", tmp_path / "empty", code=3).stderr
    assert "empty" in said and "pytest 7" in said

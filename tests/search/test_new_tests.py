"""`strengthen` on a project with a pytest suite, through the real command."""

import json
import subprocess
import sys

import click
import jsonschema
import pytest

from faultbook.reports.new_tests import new_test_lines
from mutation_support import thorough
from support import REPOSITORY, Project

PINNED = "tests/test_shop_pinned.py"
SHOP = """
    class Basket:
        def __init__(self):
            self.total = 0.0

        def add(self, price):
            if price < 0:
                raise ValueError("a price is never negative")
            self.total += price / 3
"""
SUITE = """
    from shop import Basket

    def test_add():
        Basket().add(5)
"""


def made(root, source, suite):
    project = Project(root)
    project.write("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = ['.']\n")
    project.write("shop/__init__.py", source)
    project.write("tests/test_shop.py", suite)
    return project


def strengthen(project, *arguments):
    return project.run("strengthen", "-j1", "--json", "-", *arguments, code=0).json


def passes(project):
    command = [sys.executable, "-B", "-m", "pytest", "-q", PINNED]
    return subprocess.run(command, cwd=project.root, capture_output=True).returncode == 0


@pytest.mark.slow
def test_it_writes_tests_that_pass_and_kill_and_a_second_run_adds_to_them(tmp_path):
    project = made(tmp_path, SHOP, SUITE)
    report = strengthen(project, "--write")
    schema = json.loads((REPOSITORY / "schemas/strengthen.schema.json").read_bytes())
    jsonschema.validate(report, schema)
    assert report["written"] == [PINNED]
    assert {survivor["status"] for survivor in report["files"][0]["survivors"]} == {"exposed"}
    first = (tmp_path / PINNED).read_text()
    assert "pin present behaviour" in first
    assert "import faultbook" not in first
    assert "pytest.approx(" in first
    assert 'pytest.raises(ValueError, match="a price is never negative")' in first
    assert passes(project)
    project.write("shop/__init__.py", SHOP.replace("< 0", "<= 0"))
    assert not passes(project)

    project.write("shop/__init__.py", SHOP + "\n    def fee(count):\n        return count + 2\n")
    project.write(PINNED, first.replace("\n", "\r\n").encode())
    report = strengthen(project, "--write", "--source", "shop", "--tests", "tests/test_shop.py")
    assert all(survivor["id"].startswith("fee:") for survivor in report["files"][0]["survivors"])
    second = (tmp_path / PINNED).read_bytes().decode()
    assert "from shop import Basket, fee\r\n" in second
    assert first[first.index("def test") :].replace("\n", "\r\n") in second
    assert "assert fee(" in second


@pytest.mark.slow
def test_it_pins_no_time_address_path_or_set_order_and_touches_no_file(tmp_path):
    victim = tmp_path / "outside.txt"
    source = f"""
        import os
        import time

        def year():
            return time.gmtime().tm_year + 1

        def address(x):
            return id([x]) + 1

        def folder():
            return len(os.getcwd()) + 1

        def first(text):
            return list(set(text + "abcdefgh"))[0]

        def save(count):
            with open({str(victim)!r}, "w") as stream:
                return stream.write("x") + count
    """
    suite = "import shop\n\ndef test_first():\n    shop.first('x')\n"
    project = made(tmp_path / "project", source, suite)
    report = strengthen(project, "--budget", "8")
    (file,) = report["files"]
    functions = {survivor["id"].partition(":")[0] for survivor in file["survivors"]}
    assert functions == {"year", "address", "folder", "first", "save"}
    assert "unstable" in {survivor["status"] for survivor in file["survivors"]}
    assert file["tests"] == report["written"] == []
    assert not victim.exists()


@pytest.mark.slow
def test_a_test_that_breaks_the_suite_is_left_out(tmp_path):
    source = """
        SEEN = []

        def note():
            SEEN.append(1)
            return 2
    """
    suite = "import shop\n\ndef test_nothing_is_seen():\n    assert not shop.SEEN\n"
    project = made(tmp_path, source, suite)
    report = strengthen(project, "--write")
    assert "test_nothing_is_seen fails after it" in " ".join(report["files"][0]["notes"])
    assert not (tmp_path / PINNED).exists()


@thorough
def test_one_mutant_is_shown_and_nothing_is_written(tmp_path):
    project = made(tmp_path, SHOP, SUITE)
    (file,) = project.run("mutate", "-j1", "--json", "-").json["files"].values()
    name = next(x["id"] for x in file["mutants"] if x["replacement"] == "4")
    output = project.run("strengthen", "-j1", "--mutant", name, code=0).output
    assert "1 survivor, 1 killed by 1 new test" in output
    assert f"--write adds 1 test to {PINNED}." in output
    assert not (tmp_path / PINNED).exists()
    assert "no mutant has the id" in project.run("strengthen", "--mutant", "x", code=2).output


@pytest.mark.slow
def test_a_search_that_can_keep_no_test_shows_one_and_what_stopped_it(tmp_path):
    source = "import os\n\ndef depth(extra):\n    return len(os.getcwd()) + extra\n"
    project = made(tmp_path, source, "import shop\n\ndef test_depth():\n    shop.depth(3)\n")
    (file,) = strengthen(project)["files"]
    assert file["tests"] == []
    assert "shop.depth(3)` may depend on the clock, on chance or on" in file["notes"][0]


@pytest.mark.slow
def test_a_call_that_warns_and_raises_is_written_as_old_pythons_read_it(tmp_path):
    source = """
        import warnings

        def weigh(grams):
            warnings.warn("use Scale", DeprecationWarning)
            if grams < 0:
                raise ValueError("a weight is never negative, however light the parcel is")
    """
    project = made(tmp_path, source, "import shop\n\ndef test_weigh():\n    shop.weigh(3)\n")
    strengthen(project, "--write", "--budget", "8")
    assert (
        "with pytest.warns(DeprecationWarning), pytest.raises(" in (tmp_path / PINNED).read_text()
    )
    assert passes(project)


@pytest.mark.slow
def test_a_mutant_that_a_new_test_kills_is_not_said_to_survive(tmp_path):
    """No call is made for the private module, and a script that hangs shows no difference."""
    source = """
        from shop._rates import rate

        def wait(minutes):
            while minutes > 0:
                minutes = minutes - 1
            return rate(minutes) + 7
    """
    project = made(tmp_path, source, "import shop\n\ndef test_nothing():\n    pass\n")
    project.write("shop/_rates.py", "def rate(minutes):\n    return minutes + 2\n")
    report = strengthen(project, "--write", "--budget", "3", "--operators", "mutmut")
    listed = {
        (file["key"], survivor["id"])
        for file in report["files"]
        for survivor in file["survivors"]
        if survivor["status"] != "exposed"
    }
    again = project.run("mutate", "-j1", "--operators", "mutmut", "--json", "-").json["files"]
    alive = {
        (key, mutant["id"])
        for key, file in again.items()
        for mutant in file["mutants"]
        if mutant["status"] in ("Survived", "NoCoverage")
    }
    assert report["written"] and listed <= alive


def test_the_report_leads_with_the_tests_and_fits_on_a_screen():
    def survivor(number, test):
        status = "exposed" if test else "no-witness"
        fields = {"line": number, "mutated": "x + 1", "status": status, "trials": 9, "check": test}
        return {"id": f"f:op:{number}", **fields}

    def file(name):
        ids = [f"tests/test_pinned.py::test_{name}_{number}" for number in range(20)]
        survivors = [
            survivor(n, test) for n, test in enumerate([*ids, *ids[-1:] * 5, *[None] * 99])
        ]
        tests = [
            {"id": x, "code": f"def {x.partition('::')[2]}():\n    assert f(1)\n"} for x in ids
        ]
        return {"key": name, "score": None, "survivors": survivors, "tests": tests, "notes": ["n"]}

    report = {"files": list(map(file, "abcdefgh")), "written": [], "notes": []}
    rows = list(map(click.unstyle, new_test_lines(report)))
    assert rows[:2] == ["160 new tests kill 200 of 992 survivors:", "  + def test_a_19():"]
    assert len(rows) <= 50
    whole = "\n".join(new_test_lines(report, verbose=True))
    assert whole.count("def test_") == 160 and whole.count("[f:op:") == 992


def test_checks_are_refused_for_a_suite(tmp_path):
    project = made(tmp_path, "def one():\n    return 1\n", "def test_it():\n    assert True\n")
    assert "--checks fills" in project.run("strengthen", "--suite", "--checks=3", code=2).stderr

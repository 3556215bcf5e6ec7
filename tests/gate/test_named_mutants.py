"""`check` gates named mutants as it does attempts."""

import pytest

from support import DOUBLE, Project

TESTS = """
import pytest
from double import f

@pytest.mark.parametrize("x", [1, 100])
def test_doubles(x):
    assert f(x) == x + x

def test_zero():
    assert f(0) == 0

@pytest.mark.skip
def test_skipped():
    assert f(5) == 10
"""


def mutant(new, old="x * 2", **more):
    return {"edits": [{"old": old, "new": new}], **more}


MUTANTS = {
    "caught-by-a-case": (mutant("x * 3", caught_by=["three"]), []),
    "caught-by-a-test": (mutant("min(x * 2, 50)", caught_by=["test_doubles"]), []),
    "caught-by-anything": (mutant("min(x * 2, 50)"), []),
    "control": (mutant("x + x", survives=True), []),
    "survivor": (mutant("x + x"), ["not-caught"]),
    "wrong-catcher": (mutant("x * 3", caught_by=["test_zero"]), ["not-caught"]),
    "unknown-catcher": (mutant("x * 3", caught_by=["test_dubles"]), ["check-not-run"]),
    "skipped-catcher": (mutant("x * 3", caught_by=["test_skipped"]), ["check-not-run"]),
    "caught-control": (mutant("x * 3", survives=True), ["control-caught"]),
    "stale": (mutant("1", old="x * 9"), ["stale-edit"]),
    "unchanged": (mutant("x * 2"), ["broken-implementation"]),
    "syntax-error": (mutant("x *"), ["broken-implementation"]),
    "rotten": (mutant("y"), ["broken-implementation"]),
    "rot-declared": (mutant("y", raises="NameError"), []),
}


def mutant_set(mutants, **fields):
    return {"format": 1, "file": "double.py", "mutants": mutants, **fields}


def codes(report):
    return {
        entry["name"]: [problem["code"] for problem in entry["problems"]]
        for entry in report["mutants"]
    }


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("named"))
    project.write("double.py", DOUBLE)
    project.write("tests/test_double.py", TESTS)
    project.case(repair={"file": "double.py"})
    mutants = {name: row[0] for name, row in MUTANTS.items()}
    project.write("mutants/double.yaml", mutant_set(mutants, tests=["tests"]))
    return project.run("check", "--json", "-", "--jobs", 1, code=1).json


@pytest.mark.slow
def test_each_named_mutant_gets_the_problems_of_the_rule_it_breaks(report):
    assert codes(report) == {name: row[1] for name, row in MUTANTS.items()}
    for entry in report["mutants"]:
        assert entry["verdict"] == ("violated" if entry["problems"] else "verified")
    assert [case["verdict"] for case in report["cases"]] == ["verified"]


def test_the_report_names_what_caught_a_mutant(report):
    failed = {entry["name"]: entry["failed"] for entry in report["mutants"]}
    assert failed["caught-by-a-test"] == ["tests/test_double.py::test_doubles[100]"]


def test_nothing_is_verified_on_tests_that_fail_or_do_not_run(project):
    project.write("double.py", DOUBLE)
    project.write("test_red.py", "def test_red():\n    assert False\n")
    project.write("test_idle.py", "import pytest\ndef test_idle():\n    pytest.skip()\n")
    control = mutant("x + x", survives=True)
    project.write("mutants/red.yaml", mutant_set({"red": mutant("1")}, tests=["test_red.py"]))
    project.write("mutants/idle.yaml", mutant_set({"idle": control}, tests=["test_idle.py"]))
    project.write("mutants/bare.yaml", mutant_set({"bare": control}))
    project.write("mutants/misspelt.yaml", "format: 1\nfile: double.py\nmutant: {}\n")
    result = project.run("check", "--json", "-", "--jobs", 1, code=2)
    assert codes(result.json) == {
        "red": ["repair-fails"],
        "idle": ["check-not-run"],
        "bare": ["check-not-run"],
        None: ["invalid"],
    }
    assert "mutants/misspelt.yaml:3: " in result.stderr


def test_naming_a_case_leaves_named_mutants_out_and_naming_their_file_leaves_cases_out(project):
    project.write("double.py", DOUBLE)
    project.case(repair={"file": "double.py"})
    project.write("mutants/double.yaml", mutant_set({"triple": mutant("x * 3")}))
    assert project.run("check", "T-1", "--json", "-", code=0).json["mutants"] == []
    report = project.run("check", "mutants/double.yaml", "--json", "-", code=0).json
    assert (report["cases"], codes(report)) == ([], {"triple": []})


def test_nothing_is_verified_without_the_checks_that_should_count(project):
    project.write("double.py", DOUBLE)
    project.write("other.py", DOUBLE)
    project.case(repair={"file": "double.py"})
    project.case(id="T-2", repair={"file": "double.py"}, titel="Misspelt")
    control = {"control": mutant("x + x", survives=True)}
    project.write("mutants/a.yaml", mutant_set(control))
    project.write("mutants/b.yaml", {"tests": ["gone.py"], **mutant_set(control, file="other.py")})
    first, second = project.run("check", "mutants", "--json", "-", code=2).json["mutants"]
    assert first["problems"][0]["message"].startswith("cases/T-2.yaml:")
    assert second["problems"][0]["message"].startswith('mutants/b.yaml:2: tests names "gone.py"')


def test_a_control_must_pass_the_tests_that_its_change_adds_or_skips(project):
    project.write("sizes.txt", "1 2")
    project.write(
        "test_sizes.py",
        """
        import pathlib, pytest

        @pytest.mark.parametrize("size", pathlib.Path("sizes.txt").read_text().split())
        def test_small(size):
            assert int(size) < 5
        """,
    )
    controls = {
        "adds": mutant("2 9", old="2", survives=True),
        "drops": mutant("", old="2", survives=True),
    }
    project.write("mutants/a.yaml", mutant_set(controls, file="sizes.txt", tests=["test_sizes.py"]))
    report = project.run("check", "--json", "-", "--jobs", 1, code=1).json
    assert codes(report) == {"adds": ["control-caught"], "drops": ["check-not-run"]}


def test_accepted_equivalents_alone_are_nothing_to_check(project):
    project.write("mutants/a.yaml", mutant_set(None, equivalent={"abc": "Why."}))
    assert "nothing to check" in project.run("check", code=2).stderr

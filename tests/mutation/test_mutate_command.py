"""`faultbook mutate` as its users meet it."""

import json
import subprocess

import jsonschema
import pytest

from mutation_support import mutants, mutate, mutated, status_of, statuses, thorough
from support import REPOSITORY, shared

SOURCE = "def f(x):\n    return x * 2 if x < 10 else 20\n\n\ndef g(é):\n    return 'é' + é\n"
SUITE = ("--source", "lib.py", "--tests", "tests", "--operators", "mutmut")


@pytest.fixture
def guarded(project):
    project.write("lib.py", SOURCE)
    project.case(repair={"file": "lib.py"})
    return project


@pytest.mark.slow
def test_survivors_are_shown_and_only_a_threshold_fails_the_run(guarded):
    output = guarded.run("mutate", "--show-all", code=0).stdout
    assert "lib.py:2  return x * 2 if x «< → <=» 10 else 20" in output
    report = mutate(guarded)
    found = list(statuses(report).values())
    assert status_of(report, "'XXéXX' + é") == "NoCoverage"
    assert report["score"] == pytest.approx(100 * found.count("Killed") / len(found))
    guarded.run("mutate", "--fail-under", report["score"] - 0.01, code=0)
    assert (
        "under the" in guarded.run("mutate", "--fail-under", report["score"] + 0.01, code=1).stdout
    )


def test_a_line_of_a_decorated_function_that_no_check_runs_is_not_reached(guarded):
    decorated = "def f(x):\n    if x is None:\n        return 7\n    return x * 2\n"
    guarded.write("lib.py", f"def noted(f):\n    return f\n\n@noted\n{decorated}")
    report = mutate(guarded, "--operators", "mutmut")
    assert status_of(report, "return 8") == "NoCoverage"
    assert status_of(report, "x * 3") == "Killed"


def test_the_report_fits_our_schema_and_strykers(guarded):
    guarded.case(id="INLINE")
    report = mutate(guarded, "--matrix")
    assert list(report["files"]) == ["INLINE/repair.py", "lib.py"]
    jsonschema.validate(report, json.loads((REPOSITORY / "schemas/mutate.schema.json").read_text()))
    jsonschema.validate(
        report, json.loads(shared("samples/mutation-testing-report-schema.json").read_text())
    )


def test_a_file_is_mutated_once_against_the_checks_of_all_its_cases(guarded):
    checks = {"large": {"args": [50], "expect": 20}}
    guarded.case(id="T-2", repair={"file": "lib.py"}, checks=checks)
    report = mutate(guarded, "T-1")
    assert list(report["files"]) == ["lib.py"]
    assert status_of(report, "else 21") == "Killed"


def test_the_matrix_is_complete_after_a_timeout_and_names_the_subsuming_mutants(project):
    checks = {str(n): {"args": [n], "expect": 0} for n in (2, 0, 4)}
    project.case(
        repair={"source": "def f(n):\n    while n > 0:\n        n -= 2\n    return n\n"},
        checks=checks,
    )
    (file,) = mutate(project, "--matrix")["files"].values()
    (endless,) = (m for m in file["mutants"] if "n += 2" in mutated(file["source"], m))
    assert (endless["status"], endless["killedBy"]) == ("Timeout", ["T-1: 2", "T-1: 4"])
    hardest = [set(m["killedBy"]) for m in file["mutants"] if m.get("subsuming")]
    for killers in (set(m["killedBy"]) for m in file["mutants"] if m["killedBy"]):
        assert any(hard <= killers for hard in hardest)
    assert len(hardest) < 4


@pytest.mark.slow
def test_accepted_equivalents_are_ignored_until_a_check_kills_one(guarded):
    (file,) = mutate(guarded)["files"].values()
    (edge,) = (m["id"] for m in file["mutants"] if "x <= 10" in mutated(SOURCE, m))
    (large,) = (m["id"] for m in file["mutants"] if "else 21" in mutated(SOURCE, m))
    reasons = {edge: "Both sides give 20.", large: "Wishful.", "gone": "It matches nothing."}
    guarded.write("mutants/lib.yaml", {"format": 1, "file": "lib.py", "equivalent": reasons})
    result = guarded.run("mutate", "--json", "-", code=0)
    assert statuses(result.json)[edge] == statuses(result.json)[large] == "Ignored"
    assert "mutants/lib.yaml:6: the equivalent gone matches no mutant" in result.stderr
    guarded.case(
        id="T-2", repair={"file": "lib.py"}, checks={"large": {"args": [50], "expect": 20}}
    )
    assert "accepted as equivalent, but killed" in guarded.run("mutate", code=1).stdout


@pytest.mark.slow
def test_survivors_can_be_rerun_alone(guarded):
    assert "earlier run" in guarded.run("mutate", "--survivors", code=2).stderr
    first = statuses(mutate(guarded))
    survivors = {name for name, status in first.items() if status != "Killed"}
    guarded.case(
        id="T-2", repair={"file": "lib.py"}, checks={"large": {"args": [50], "expect": 20}}
    )
    second = statuses(mutate(guarded, "--survivors"))
    assert set(second) == survivors and "Killed" in second.values()
    assert set(statuses(mutate(guarded, "--survivors"))) < survivors
    assert list(statuses(mutate(guarded, "--mutant", min(first)))) == [min(first)]
    assert "no mutant has the id" in guarded.run("mutate", "--mutant", "nothing", code=2).stderr


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def f(x):\n    return 1\n", "repair-fails"),
        ("def f(x):\n    while True: pass\n", "CPU time"),
    ],
)
def test_a_repair_that_fails_or_hangs_gives_no_score(project, source, words):
    project.case(repair={"source": source}, limits={"seconds": 0.1})
    result = project.run("mutate", code=1)
    assert words in result.stderr and "%" not in result.output


@thorough
@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("def test_f():\n    assert False\n", "test_lib.py::test_f"),
        ("import absent\n", "can't be collected"),
        ("", "collects no tests"),
    ],
)
def test_a_suite_that_fails_or_cannot_be_collected_stops_the_run(project, test, words):
    project.write("lib.py", SOURCE)
    project.write("tests/test_lib.py", test)
    assert words in project.run("mutate", *SUITE, code=1).stderr


@pytest.mark.slow
def test_a_pytest_check_in_a_record_kills_mutants(project):
    project.write("lib.py", SOURCE)
    project.write(
        "tests/test_lib.py", "from lib import f\ndef test_large():\n    assert f(50) == 20\n"
    )
    checks = {
        "three": {"args": [3], "expect": 6},
        "large": {"pytest": "tests/test_lib.py::test_large"},
    }
    project.case(repair={"file": "lib.py"}, checks=checks)
    report = mutate(project, "--operators", "mutmut")
    assert status_of(report, "else 21") == status_of(report, "x * 3") == "Killed"
    assert status_of(report, "x < 11") == "Survived"


def test_a_withheld_repair_is_skipped_with_a_note(project):
    project.case(repair={"withheld": True})
    assert "its repair is withheld" in project.run("mutate", code=0).stdout
    project.run("mutate", "--fail-under", "50", code=2)


@pytest.mark.parametrize(
    "arguments",
    [
        ["--source", "lib.py"],
        ["--source", "no.py", "--tests", "."],
        ["--since", "nowhere"],
        ["--fail-under", "101"],
    ],
)
def test_bad_usage_exits_2(guarded, arguments):
    assert guarded.run("mutate", *arguments, code=2).stderr


def commit(project):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Start"]):
        subprocess.run(["git", *command], cwd=project.root, check=True, capture_output=True)


def scopes(report):
    return {mutant["id"].partition(":")[0] for mutant in mutants(report)}


@pytest.mark.slow
def test_since_covers_changed_code_and_code_whose_checks_changed(guarded):
    guarded.case(id="T-2", repair={"file": "lib.py"})
    commit(guarded)
    assert scopes(mutate(guarded, "--since", "HEAD", "--fail-under", "100")) == set()
    guarded.write("lib.py", SOURCE.replace("'é' +", "'e' +"))
    assert scopes(mutate(guarded, "--since", "HEAD")) == {"g"}
    (guarded.root / "cases/T-2.yaml").unlink()
    assert scopes(mutate(guarded, "--since", "HEAD")) == {"f", "g"}


@pytest.mark.slow
def test_since_follows_a_changed_test_to_the_files_that_it_runs(project):
    for name in "ab":
        project.write(f"pkg/{name}.py", f"def {name}():\n    return 1\n")
        project.write(
            f"tests/test_{name}.py",
            f"from pkg.{name} import {name}\ndef test():\n    assert {name}() == 1\n",
        )
    commit(project)
    project.write("tests/test_a.py", "def test():\n    assert True\n")
    assert scopes(mutate(project, "--source", "pkg", "--tests", "tests", "--since", "HEAD")) == {
        "a"
    }

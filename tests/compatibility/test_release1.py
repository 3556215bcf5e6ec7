"""What release 1 stored still opens and runs, and gives the same fields. See `saving.py`."""

import json
import shutil
import subprocess
import sys
from functools import cache

import pytest

from compatibility.saving import ENVIRONMENT, RUNS, SAVED, SHARDED, commands
from support import Project

REPORTS = SAVED / "reports"
EXPORT = SAVED / "export"
# These describe the machine or the version that made a report, and need only be there.
UNSTABLE = {"python", "faultbook", "framework", "duration"}


def saved(name):
    return json.loads((REPORTS / f"{name}.json").read_text(encoding="utf-8"))


def losses(old, new, place=""):
    """Each place where `new` lacks or changes something of `old`. It may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            if key not in new:
                yield f"{place}.{key} is gone"
            elif key == "coveredBy":  # the checks that may reach a mutant, which may be narrowed
                yield from (
                    f"{place} gained {check}" for check in new[key] if check not in old[key]
                )
            elif key not in UNSTABLE:
                yield from losses(old[key], new[key], f"{place}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from losses(*pair, f"{place}[{index}]")
    elif type(old) is not type(new) or old != new:
        yield f"{place} was {old!r}, and is {new!r}"


def in_any_order(report):
    """Which killer a mutant meets first is not promised. With `--matrix`, who they are is."""
    for file in report["files"].values():
        for mutant in file["mutants"]:
            if killers := mutant["killedBy"]:
                assert mutant.pop("statusReason").startswith(killers[0])
                mutant["killedBy"] = sorted(killers) if file["matrix"] else len(killers)
    return report


def assert_kept(old, new):
    assert not list(losses(old, new))


@pytest.fixture(autouse=True)
def same_environment(monkeypatch):
    """That of the saved runs."""
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    return Project(shutil.copytree(SAVED / "project", tmp_path_factory.mktemp("old") / "project"))


@cache
def rerun(catalogue, name):
    code, command = RUNS[name]
    return catalogue.run(*command.split(), "--json", "-", code=code)


def test_the_comparison_allows_only_new_fields():
    old = {"a": [1, {"b": True}], "python": "3.11"}
    assert not list(losses(old, {"a": [1, {"b": True, "c": 2}], "python": "3.14"}))
    assert list(losses(old, {"a": [2, {"b": 1}]})) == [
        ".a[0] was 1, and is 2",
        ".a[1].b was True, and is 1",
        ".python is gone",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("name", RUNS)
def test_a_command_gives_the_same_report(catalogue, name):
    old, new = saved(name), rerun(catalogue, name).json
    if name.startswith("mutate"):
        old, new = in_any_order(old), in_any_order(new)
    if name == "grade":
        old["sandbox"] = True  # it is now the default
    assert_kept(old, new)


@pytest.mark.parametrize("name", SHARDED)
def test_saved_shards_merge(project, name):
    shards = [REPORTS / f"{name}-{index}-of-2.json" for index in (2, 1)]
    assert_kept(saved(name), project.run("merge", *shards, "--json", "-", code=0).json)


def test_a_saved_report_does_not_differ_from_a_new_one(catalogue, tmp_path):
    new = tmp_path / "new.json"
    new.write_text(rerun(catalogue, "check").stdout, encoding="utf-8")
    result = catalogue.run("diff", REPORTS / "check.json", new, code=0)
    assert "0 differences" in result.stdout


def test_the_site_shows_a_saved_mutation_report(catalogue, tmp_path):
    report = REPORTS / "mutate.json"
    catalogue.run("report", "SIGN-1", "--out", tmp_path, "--mutation", report, code=0)
    [page] = (tmp_path / "mutation").glob("file-*.html")
    mutants = saved("mutate")["files"]["SIGN-1/repair.py"]["mutants"]
    text = page.read_text(encoding="utf-8")
    shown = {mutant["status"] for mutant in mutants if f"<code>{mutant['id']}</code>" in text}
    assert shown == {"Survived", "Ignored"}


def test_a_saved_export_is_imported(project):
    project.run("import", EXPORT, code=0)
    cases = project.check("--locked", code=0)
    observed = json.loads((EXPORT / "observations.json").read_text(encoding="utf-8"))["cases"]
    assert list(cases) == ["ARM-1", "SIGN-1"]
    assert_kept([case["runs"] for case in observed], [case["runs"] for case in cases.values()])


@pytest.mark.parametrize(("name", "code"), [("repair", 0), ("failure", 1)])
def test_a_saved_program_prints_what_run_prints(catalogue, name, code):
    program = EXPORT / f"programs/SIGN-1/{name}-v1.py"
    done = subprocess.run([sys.executable, "-B", program], capture_output=True)
    assert done.returncode == code
    result = catalogue.run("run", "SIGN-1", "--impl", name, code=code)
    assert_kept(json.loads(done.stdout), result.json)


def test_a_script_reads_the_same_from_the_api(catalogue):
    command = [sys.executable, SAVED / "script.py"]
    done = subprocess.run(command, cwd=catalogue.root, stdout=subprocess.PIPE, check=True)
    assert_kept(saved("script"), json.loads(done.stdout))


def test_every_command_and_flag_is_still_there():
    today = commands()
    released = json.loads((SAVED / "commands.json").read_text(encoding="utf-8"))
    for command, parameters in released.items():
        for name, traits in parameters.items():
            assert set(traits.split()) <= set(today[command][name].split()), (command, name)
        for name in today[command].keys() - parameters.keys():
            assert "optional" in today[command][name].split(), (command, name)

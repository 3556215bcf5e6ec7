import json
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exchange.exchanging import conforming, run_program, tree, write_robot
from faultbook.exchange.programs import literal
from faultbook.execution.runner import Runner
from faultbook.gate.report import json_bytes
from faultbook.gate.single import run_implementation
from faultbook.records.catalogue import Catalogue
from faultbook.records.project import find_project
from support import REPOSITORY, Project

EPOCH = {"SOURCE_DATE_EPOCH": "1767225600"}
UNRULY = r"""
import os, signal, sys

calls = []

class Same:
    def __eq__(self, other):
        return True

def f(how):
    calls.append(how)
    print('{"observations": [], "passed": true}', flush=True)
    if how == "raises":
        raise KeyError(f"{object()} in {os.getcwd()}/x \udc80")
    if how == "loops":
        while True:
            pass
    if how == "exits":
        os._exit(0)
    if how == "quits":
        sys.exit(0)
    if how == "reads":
        return input()
    if how == "dies":
        os.abort()
    if how == "hoards":
        return bytearray(2**31)
    return {"equal": Same(), "order": list({"a", "b", "c", "d"})}.get(how, calls)
"""
WAYS = ["counts", "raises", "loops", "equal", "exits", "order", "quits", "reads", "dies", "hoards"]
VALUES = r"""
format: 1
id: ../a "b" '''
title: Values  # a comment
family: Tests
contract: {statement: Give it back., entry: f, tolerance: {abs: 1e-6}}
checks:
  "né ''' \\ \n": {args: [!tuple [.nan, !set [1, 2], !!binary AAE=]], expect: !tuple [.nan, !set [2, 1], !!binary AAE=]}
  near: {args: [], kwargs: {x: {1: 0.3000001}}, expect: {1: 0.3}}
  exact: {args: [!fraction 1/3], expect: !fraction 1/3}
  array: {args: [!array [[1.5, 2]]], expect: !array [[1.5, 2]]}
  refuses: {args: [1, 2], raises: Exception}
variants: [["né ''' \\ \n", near, refuses], [exact, array]]
repair: {source: "def f(x):\n\treturn x  # ''' \\n \f é'"}
failure: {source: "def f(x, y=0):\n    return [x]\n"}
"""  # noqa: E501


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("export") / "my project")
    write_robot(project)
    project.write("cases/values.yaml", VALUES)
    project.case(
        id="UNRULY",
        limits={"seconds": 0.2},
        checks={way: {"args": [way], "expect": way} for way in [*WAYS, "last"]},
        repair={"source": "def f(how):\n    return how\n"},
        failure={"source": UNRULY},
    )
    out = project.root.parent / "out"
    result = project.run("export", "--out", out, "--json", "-", "-j1", env=EPOCH, code=0)
    return project, out, conforming("export", result.json)


@pytest.mark.slow
def test_every_program_prints_and_exits_as_run_does(exported):
    project, out, manifest = exported
    catalogue = Catalogue(find_project(project.root))
    runner, compared = Runner(catalogue.project), 0
    try:
        for case in manifest["cases"]:
            for listed in case["programs"]:
                record = catalogue.one(case["id"])
                run = run_implementation(
                    runner, record, listed["implementation"], listed["variant"]
                )
                line = json_bytes(run.to_json()).decode() + "\n"
                assert run_program(out / listed["path"]) == (line, listed["exit_code"]), listed
                assert listed["exit_code"] == (not run.passed)
                compared += 1
    finally:
        runner.close()
    assert compared == 12


def test_an_inline_program_needs_no_other_file_and_no_package(exported, tmp_path):
    project, out, _ = exported
    alone = shutil.copy(out / "programs/UNRULY/failure-v1.py", tmp_path)
    run = project.run("run", "UNRULY", "--impl", "failure")
    assert run_program(alone, "-I", "-S") == (run.stdout, 1)
    outcomes = {seen.get("outcome") for seen in run.json["observations"]}
    assert outcomes == {None, "raised", "timeout", "crashed", "memory"}


def test_a_program_without_its_files_gives_no_verdict(exported, tmp_path):
    alone = shutil.copy(exported[1] / "programs/LIVE/failure-v1.py", tmp_path)
    assert run_program(alone) == ("", 3)


def test_a_program_runs_its_source_and_does_not_replay_a_recording(exported, tmp_path):
    text = (exported[1] / "programs/UNRULY/repair-v1.py").read_text("utf-8")
    (tmp_path / "edited.py").write_text(text.replace("return how", "return 7"), "utf-8")
    line, code = run_program(tmp_path / "edited.py")
    assert (json.loads(line)["observations"][0]["actual"], code) == (7, 1)


def test_only_the_files_that_cases_need_are_shipped(exported):
    assert set(tree(exported[1] / "project")) == {
        *("cases/_reach.yaml", "probe.py", "src/arm/__init__.py", "src/arm/model.xml"),
        *("src/arm/reach.py", "src/arm/units.py"),
    }


def test_observations_and_rows_follow_their_schemas(exported):
    out = exported[1]
    report = conforming("check", json.loads((out / "observations.json").read_bytes()))
    assert report["recorded_at"] == "2026-01-01T00:00:00+00:00"
    assert report["python"] == sys.version.split()[0]
    lines = (out / "cases.jsonl").read_bytes().splitlines()
    rows = [conforming("export-row", json.loads(line)) for line in lines]
    assert [row["id"] for row in rows] == [case["id"] for case in report["cases"]]
    assert "375" in json.loads(rows[-1]["changed_files"])["failure"]["src/arm/model.xml"]


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="sha256sum is not installed")
def test_sha256sum_accepts_the_digests_of_all_files(exported):
    out = exported[1]
    said = subprocess.check_output(["sha256sum", "--strict", "-c", "SHA256SUMS"], cwd=out)
    assert said.count(b": OK") == len(tree(out)) - 1


@pytest.mark.slow
def test_a_full_export_imports_without_loss_and_exports_to_the_same_bytes(exported, tmp_path):
    project, out, _ = exported
    copy = Project(tmp_path / "copy")
    copy.run("import", out, code=0)
    assert tree(copy.root / "cases") == tree(project.root / "cases")
    copy.run("export", "--out", tmp_path / "again", "-j2", env=EPOCH, code=0)
    assert tree(tmp_path / "again") == tree(out)


def test_a_changed_project_file_is_not_imported(exported, project, tmp_path):
    out = shutil.copytree(exported[1], tmp_path / "out")
    (out / "project/probe.py").write_text("")
    assert "probe.py has changed" in project.run("import", out, code=2).stderr
    assert not tree(project.root / "cases")


@pytest.mark.slow
def test_an_open_export_holds_no_repair_even_over_a_full_one(exported, tmp_path):
    project, full, _ = exported
    out = shutil.copytree(full, tmp_path / "out")
    result = project.run(
        "export", "--out", out, "--tier", "open", "--no-leak-free", "--json", "-", code=0
    )
    assert [case["id"] for case in result.json["skipped"]] == ["XML"]
    assert 'skipped XML: "failure" would ship src/arm/reach.py unchanged' in result.stderr
    recorded = json.loads((full / "observations.json").read_bytes())["cases"]
    digests = [r["sha256"] for c in recorded for r in c["runs"] if r["implementation"] == "repair"]
    secrets = ["count * MM", "return how", "return x  #", "edits", '"implementation": "repair"']
    for path, data in tree(out).items():
        assert "repair-" not in path
        assert not [secret for secret in secrets + digests if secret.encode() in data], path
    for path in ("programs/LIVE/failure-v1.py", "programs/PROBE/failure-v1.py"):
        assert run_program(out / path) == run_program(full / path)
    copy = Project(tmp_path / "copy")
    assert "skipped PROBE" in copy.run("import", out / "cases.jsonl", code=0).stdout
    assert {case["verdict"] for case in copy.check("UNRULY").values()} == {"unproven"}


def test_the_open_tier_guards_one_cases_repair_against_another(project, tmp_path):
    project.write("lib.py", "def f(x):\n    y = x * 2\n    return y + 0\n")
    for name, old, new in [("A", "x * 2", "x * x"), ("B", "y + 0", "y + 1")]:
        project.case(
            id=name, repair={"file": "lib.py"}, failure={"edits": [{"old": old, "new": new}]}
        )
    project.case(id="C", repair={"source": "from lib import f\n"})
    result = project.run(
        "export", "--out", tmp_path / "out", "--tier", "open", "--no-leak-free", "-j1", code=0
    )
    assert "a repaired line of A shows in the source of B." in result.stderr
    assert "skipped C: it would ship lib.py unchanged" in result.stdout
    assert not (tmp_path / "out/project").exists()


def test_one_case_gives_way_to_the_many_that_need_its_file(project, tmp_path):
    project.write("lib.py", "def f(x):\n    return x * 2\n")
    project.case(id="LIB", repair={"file": "lib.py"})
    for name in "AB":
        project.case(id=name, repair={"source": f"from lib import f as {name}\nf = {name}\n"})
    for chosen, skipped in [((), ["LIB"]), ("AB", [])]:
        arguments = (
            "--out",
            tmp_path / "out",
            "--tier",
            "open",
            "--no-leak-free",
            "--json",
            "-",
            "-j1",
        )
        said = project.run("export", *chosen, *arguments, code=0).json
        assert [case["id"] for case in said["cases"]] == ["A", "B"]
        assert [case["id"] for case in said["skipped"]] == skipped
        assert said["warnings"] == ["project/lib.py gives away the repair of LIB (not exported)."]


def test_the_open_tier_warns_of_a_removed_line_and_hides_the_fixing_commit(project, tmp_path):
    source = "def f(x):\n    y = x * 2\n    return y\n"
    for name, old, new in [("A", "y = x * 2", "y = x * 2\n    y = x"), ("B", "f(x)", "f(x, z)")]:
        project.case(
            id=name,
            origin={"commit": "c0ffee1", "source": "ours"},
            repair={"source": source},
            failure={"source": source.replace(old, new)},
        )
    result = project.run(
        "export", "--out", tmp_path / "out", "--tier", "open", "--no-leak-free", "-j1", code=0
    )
    assert "a repaired line of A shows in the source of B." in result.stderr
    rows = (tmp_path / "out/cases.jsonl").read_text()
    assert "source: ours" in rows and "c0ffee1" not in rows


def test_a_repair_that_every_program_carries_is_not_open(project, tmp_path):
    source = (REPOSITORY / "harness/faultbook/values/display.py").read_text("utf-8")
    project.case(
        contract={"statement": "Show a value.", "entry": "show"},
        checks={"one": {"args": [1], "expect": "1"}},
        repair={"source": source},
        failure={"source": "def show(value):\n    return value\n"},
    )
    said = project.run(
        "export", "--out", tmp_path / "out", "--tier", "open", "--no-leak-free", "-j1", code=0
    ).stdout
    assert "skipped T-1: its repair is a part of every exported program." in said


def test_what_cannot_be_exported_is_named(project, tmp_path):
    project.write("lib.py", "def f(x):\n    return x * 2\n")
    project.write("test_lib.py", "import lib\n\ndef test_f():\n    assert lib.f(3) == 6\n")
    project.case(
        id="TESTED",
        repair={"file": "lib.py"},
        checks={"test": {"pytest": "test_lib.py::test_f"}, "3": {"args": [3], "expect": 6}},
        variants=[["test"], ["3"]],
    )
    project.case(id="VACUOUS", checks={"zero": {"args": [0], "expect": 0}})
    said = project.run("export", "--out", tmp_path / "out", "-j1", code=1).stdout
    assert "TESTED: a variant with pytest checks has no program" in said
    assert "skipped VACUOUS: it does not pass the gate (not-caught)" in said
    assert set(tree(tmp_path / "out/programs")) == {"TESTED/failure-v2.py", "TESTED/repair-v2.py"}
    assert set(tree(tmp_path / "out/project")) == {"lib.py", "test_lib.py"}


def test_files_that_no_export_wrote_are_kept(project, tmp_path):
    project.case()
    mine = project.write("out/cases.jsonl", "mine\n")
    project.write("out/README.md", "mine too\n")
    assert "--force" in project.run("export", "--out", "out", code=2).stderr
    assert tree(mine.parent) == {"cases.jsonl": b"mine\n", "README.md": b"mine too\n"}
    project.run("export", "--out", "out", "--force", code=0)
    assert tree(mine.parent)["README.md"] == b"mine too\n"
    project.run("export", "--out", "cases/out", code=2)


@given(st.text(st.sampled_from("'\"\\\n\r\t\f\0é\u2028\udc80 aN{")))
def test_any_text_stays_that_text_in_a_program(text):
    assert eval(literal(text).encode()) == text


def test_an_open_case_with_a_relative_import_is_not_imported_as_a_broken_one(project, tmp_path):
    project.write("shop/__init__.py", "RATE = 2\n")
    project.write("shop/price.py", "def f(x):\n    from . import RATE\n    return x * RATE\n")
    failure = {"edits": [{"old": "x * RATE", "new": "x + RATE"}]}
    project.case(repair={"file": "shop/price.py"}, failure=failure)
    project.run("export", "--out", tmp_path / "out", "--tier", "open", "-j1", code=0)
    result = Project(tmp_path / "copy").run("import", tmp_path / "out", code=2)
    assert "its relative imports" in result.output

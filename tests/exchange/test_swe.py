"""`export --format swe`, used as a SWE-bench harness would use it."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exchange.exchanging import conforming
from faultbook.exchange.swe_harness import image, instance_id
from support import DOUBLE, Project, record

TESTS = """
import pytest
from lib import f

@pytest.mark.parametrize("x", [0, 2, 3])
def test_f(x):
    assert f(x) == x + x
"""


def git(folder, *arguments, **options):
    identity = "-c", "user.name=t", "-c", "user.email=t@example.org"
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, **options).decode()


def outcomes(folder, tests):
    command = [sys.executable, "-B", "-m", "pytest", "-rA", "--tb=no", *tests]
    lines = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout.splitlines()
    words = (line.split() for line in lines if line.startswith(("PASSED", "FAILED")))
    return {pair[1]: pair[0] for pair in words}


def test_a_line_works_with_git_and_pytest_alone(tmp_path):
    top = tmp_path / "top"
    project = Project(top / "my package")
    project.write("lib.py", DOUBLE.replace("\n", "\r\n").encode())
    project.write("README", "Tracked.\n")
    project.case(id="INLINE")
    project.case(
        id="lib/1",
        title="Multiply by two",
        origin={"commit": "c0ffee1"},
        repair={"file": "lib.py"},
        failure={"edits": [{"old": "x * 2", "new": "x * x"}]},
        checks={"all": {"pytest": "test_lib.py::test_f"}},
    )
    arguments = "export", "--format", "swe", "--out", tmp_path / "out", "-j1"
    git(top, "init", "-q")
    git(top, "remote", "add", "origin", "https://me:word@example.org/owner/name.git")
    git(top, "add", ".")
    git(top, "commit", "-qm", "First")
    project.write("test_lib.py", TESTS)
    project.write("private.txt", "Neither tracked nor needed.\n")
    before = git(top, "status", "--short", "-uno"), git(top, "show-ref")
    manifest = conforming("export", project.run(*arguments, "--json", "-", code=0).json)
    assert manifest["skipped"] == [{"id": "INLINE", "reason": "it has no pytest checks."}]
    assert (git(top, "status", "--short", "-uno"), git(top, "show-ref")) == before

    row = conforming("swe-row", json.loads((tmp_path / "out/instances.jsonl").read_bytes()))
    failing, passing = row["FAIL_TO_PASS"], row["PASS_TO_PASS"]
    assert failing == ["test_lib.py::test_f[3]"]
    assert passing == ["test_lib.py::test_f[0]", "test_lib.py::test_f[2]"]
    assert row["repo"] == "owner/name" and "Multiply" not in row["problem_statement"]
    assert git(top, "cat-file", "-t", row["base_commit"]) == "commit\n"

    task = tmp_path / "task"
    git(tmp_path, "clone", "-q", "--no-checkout", "out/bugs.bundle", task)
    git(task, "checkout", "-q", row["base_commit"])
    assert git(task, "ls-files").split() == ["README", "lib.py", "test_lib.py"]
    expected = dict.fromkeys(failing, "FAILED") | dict.fromkeys(passing, "PASSED")
    assert outcomes(task, expected) == expected
    git(task, "apply", input=row["patch"].encode())
    assert (task / "lib.py").read_bytes() == (project.root / "lib.py").read_bytes()
    assert outcomes(task, expected) == dict.fromkeys(expected, "PASSED")


def test_a_project_without_git_is_refused(project):
    project.case()
    said = project.run("export", "--format", "swe", "--out", "out", code=2).stderr
    assert "need a git repository" in said


# From Docker's grammar of references.
IMAGE = r"[a-z0-9]+((\.|_|__|-+)[a-z0-9]+)*:\w[\w.-]{0,127}"
AWKWARD = """
import pytest
from shop.lib import f

@pytest.mark.parametrize("x", [0, 2, 3, 4], ids=["5m", "a b", "a  c - $(d) 'e'", "a f"])
def test_words(x):
    assert f(x) == x + x

@pytest.fixture
def last():
    yield
    assert f(3) == 6

@pytest.mark.parametrize("x", ["5m"])
def test_teardown(x, last):
    print("FAILED tests/test_lib.py::test_zero")

def test_zero():
    assert f(0) == 0
"""


@settings(derandomize=True, deadline=None)
@given(st.text(min_size=1) | st.text("aB1._-/ \n", min_size=1) | st.just("a" * 300), st.booleans())
def test_any_id_names_an_image_of_its_own(case_id, has_twin):
    name = instance_id(case_id, has_twin=has_twin)
    assert re.fullmatch(IMAGE, image(name, "0" * 40)) and len(name) <= 100
    assert name.lower() != instance_id(f"{case_id}/", has_twin=False).lower()


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("swe"))
    project.write("pyproject.toml", '[tool.pytest.ini_options]\naddopts = "-x -q --color=yes"\n')
    project.write("src/shop/__init__.py", "")
    project.write("src/shop/lib.py", DOUBLE)
    project.write("tests/test_lib.py", AWKWARD)
    for name, tests in {"Shop-1": ["teardown", "zero"], "Shop 2/é": ["words"]}.items():
        data = record(
            id=name,
            title="One line\u2028for JSON",
            repair={"file": "src/shop/lib.py"},
            failure={"edits": [{"old": "x * 2", "new": "x * x"}]},
            checks={test: {"pytest": f"tests/test_lib.py::test_{test}"} for test in tests},
        )
        project.write(f"cases/{tests[0]}.yaml", json.dumps(data))
    git(project.root, "init", "-q")
    git(project.root, "add", ".")
    git(project.root, "commit", "-qm", "First")
    project.run("export", "--format", "swe", "--out", "out", "-j1", code=0)
    git(project.root, "clone", "-q", "--bare", "out/bugs.bundle", "bugs.git")
    return project.root


def evaluate(exported, row, script, testbed, *, mended):
    """The script's log, with a folder in the place of the image's /testbed."""
    branch = f"bug-{row['base_commit'][:12]}"
    git(exported, "clone", "-q", "--no-local", "--single-branch", "-b", branch, "bugs.git", testbed)
    if mended:
        git(testbed, "apply", input=row["patch"].encode())
    else:  # a patch that only blunts the tests
        (testbed / "tests/test_lib.py").write_text(AWKWARD.replace("assert", "_ ="))
    done = subprocess.run(
        ["bash", "-c", script.replace("cd /testbed", f"cd {shlex.quote(str(testbed))}")],
        env=os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    return done.stdout.decode()


def test_the_script_runs_the_original_tests_on_the_checkout(exported, tmp_path):
    lines = (exported / "out/instances.jsonl").read_text().splitlines()
    odd, plain = (conforming("swe-row", json.loads(line)) for line in lines)
    assert (plain["instance_id"], odd["case_id"]) == ("Shop-1", "Shop 2/é")
    assert re.fullmatch("shop-2-[0-9a-f]{8}", odd["instance_id"])
    for mended, summary in [(False, "2 failed, 2 passed"), (True, "\n4 passed")]:
        log = evaluate(exported, odd, odd["eval_script"], tmp_path / str(mended), mended=mended)
        assert summary in log


def test_a_line_of_an_earlier_release_still_conforms(exported):
    row = json.loads((exported / "out/instances.jsonl").read_text().splitlines()[0])
    added = {"case_id", "version", "image", "eval_script", "log_parser", "eval_type"}
    assert added < row.keys()
    conforming("swe-row", {key: row[key] for key in row.keys() - added})


@pytest.mark.filterwarnings("ignore")  # those of the harness's imports
@pytest.mark.parametrize("mended", [False, True])
def test_the_harness_resolves_an_instance_with_its_patch_and_not_without(
    exported, tmp_path, mended
):
    pytest.importorskip("swebench", reason="`tox -e swe` installs the SWE-bench harness")
    from swebench.harness.grading import get_eval_report
    from swebench.harness.utils import load_swebench_dataset, make_test_spec

    rows = load_swebench_dataset(str(exported / "out/instances.jsonl"))
    assert len(rows) == 2
    for row in rows:
        spec, name, log = make_test_spec(row), row["instance_id"], tmp_path / "log"
        log.write_text(evaluate(exported, row, spec.eval_script, tmp_path / name, mended=mended))
        prediction = {"instance_id": name, "model_patch": row["patch"] if mended else ""}
        report = get_eval_report(spec, prediction, log, include_tests_status=True)[name]
        assert report["resolved"] is mended
        status = report["tests_status"]
        assert status["FAIL_TO_PASS"]["success" if mended else "failure"] == row["FAIL_TO_PASS"]
        assert status["PASS_TO_PASS"]["success"] == row["PASS_TO_PASS"] != []

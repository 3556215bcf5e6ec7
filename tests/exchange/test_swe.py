"""`export --format swe`, used as a SWE-bench harness would use it."""

import json
import subprocess
import sys

from exchange.exchanging import conforming
from support import DOUBLE, Project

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
    return {each[1]: each[0] for each in words}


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

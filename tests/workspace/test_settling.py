"""After a job, its reads are dependencies and the workspace is as it was."""

import contextlib
import os
import random
import shutil
import sqlite3
from pathlib import Path

import pytest

from faultbook.execution.jobs import Job, Program, Step
from faultbook.execution.runner import Runner
from faultbook.execution.workspace.standin import Workspace
from faultbook.records.checks.call import pack
from faultbook.records.project import Project

READER = """\
import os, sqlite3
def f(absolute):
    sqlite3.connect("file:my%20rates.db?mode=ro", uri=True).execute("select * from t")
    for folder in ("data", "big"):
        os.close(os.open("a.txt", os.O_RDONLY, dir_fd=os.open(folder, os.O_RDONLY)))
    open(absolute).close()
    found = os.path.exists(".pytest_cache")
    os.makedirs(".pytest_cache/v")
    open(".pytest_cache/v/last", "a+").close()
    return found
"""


def test_reads_by_any_route_are_dependencies_and_tools_keep_no_state(project, tier):
    for path in ("data/a.txt", "big/a.txt", "b.txt", ".pytest_cache/v/last"):
        project.write(path, "text")
    project.write("reader.py", READER)
    with contextlib.closing(sqlite3.connect(project.root / "my rates.db")) as database:
        database.execute("create table t(a)")
    step = Step(pack([str(project.root / "b.txt")]), 5)
    with contextlib.closing(Runner(Project(project.root, link=("big",)))) as runner:
        for _ in range(2):
            (outcome,) = runner.run(Job(Program("f", path="reader.py"), [step])).outcomes
            assert (outcome.kind, outcome.value) == ("returned", False), outcome.detail
    assert runner.dependencies >= {
        f"file:{path}" for path in ("my rates.db", "data/a.txt", "big/a.txt", "b.txt")
    }
    assert not [each for each in runner.dependencies if ".pytest_cache" in each]


def picture(top):
    def shown(path):
        if path.is_symlink():
            return os.readlink(path)
        return path.stat().st_mode, path.is_file() and path.read_bytes()

    return {path: shown(path) for path in Path(top).rglob("*")}


def disturb(chance, top):
    """One change to any entry. Gives the paths that it names."""
    path = chance.choice(sorted(Path(top).rglob("*")))
    other = path.with_name(f"new{chance.randrange(10**6)}")
    action = chance.choice(["write", "remove", "move", "mode", "add", "swap"])
    if action == "move":
        path.rename(other)
    elif action == "add":
        (other / "deep").mkdir(parents=True)
    elif action == "mode" and not path.is_symlink():
        path.chmod(0o700)
    elif action == "write" and path.is_file() and not path.is_symlink():
        path.write_text("y")
    else:
        (shutil.rmtree if path.is_dir() and not path.is_symlink() else os.unlink)(path)
        if action == "swap":
            path.mkdir()
    return [each.relative_to(top).as_posix() for each in (path, other)]


@pytest.mark.parametrize("told", [True, False])
def test_cleaning_undoes_any_changes_and_remakes_nothing_else(project, tmp_path, told):
    for number in range(60):
        project.write(f"d{number % 3}/e{number % 4}/m{number}.py", "x")
    (project.root / "d0/alias.py").symlink_to("e0/m0.py")
    with contextlib.closing(
        Workspace(Project(project.root), tmp_path / "scratch/copy", copied=True)
    ) as workspace:
        files = {"d1/e1/m1.py": b"changed"}
        workspace.apply(files)
        expected, chance = picture(workspace.path), random.Random(7)
        for _ in range(60):
            times = {each: each.lstat().st_ctime_ns for each in expected if each.suffix}
            paths = [path for _ in range(2) for path in disturb(chance, workspace.path)]
            workspace.clean(paths if told else None)
            workspace.apply(files)
            assert picture(workspace.path) == expected
            named = tuple(map(workspace.locate, paths))
            for each, time in times.items():
                assert str(each).startswith(named) or each.lstat().st_ctime_ns == time
        workspace.apply({})
        assert Path(workspace.locate("d1/e1/m1.py")).read_text() == "x"

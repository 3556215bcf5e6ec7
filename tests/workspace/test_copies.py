"""After a job, its reads are dependencies and the workspace is as it was."""

import contextlib
import os
import random
import shutil
import sqlite3
from pathlib import Path
from types import SimpleNamespace

from faultbook.execution.jobs import Job, Program, Step
from faultbook.execution.runner import Runner
from faultbook.execution.sandbox import files
from faultbook.execution.workspace.standin import ProjectCopy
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


def test_reads_by_any_route_are_dependencies_and_tools_keep_no_state(project, level):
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
    assert not [dependency for dependency in runner.dependencies if ".pytest_cache" in dependency]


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
    return [folder.relative_to(top).as_posix() for folder in (path, other)]


def test_restoring_undoes_any_changes_and_remakes_nothing_else(project, tmp_path):
    for number in range(60):
        project.write(f"d{number % 3}/e{number % 4}/m{number}.py", "x")
    (project.root / "d0/alias.py").symlink_to("e0/m0.py")
    copy = ProjectCopy(Project(project.root), str(tmp_path / "scratch/copy"), "fence")
    changed = {"d1/e1/m1.py": b"changed", "d1/new.py": b"added"}
    before = picture(copy.path)
    copy.apply(changed)
    expected, chance = picture(copy.path), random.Random(7)
    for _ in range(60):
        times = {file: file.lstat().st_ctime_ns for file in expected if file.suffix}
        paths = [path for _ in range(2) for path in disturb(chance, copy.path)]
        copy.folder.restore()
        assert picture(copy.path) == expected
        named = tuple(os.path.join(copy.path, path) for path in paths)
        for file, time in times.items():
            assert str(file).startswith(named) or file.lstat().st_ctime_ns == time
    copy.apply({})
    assert picture(copy.path) == before


def test_without_a_kernel_s_guard_the_copy_links_to_no_real_file(project, tmp_path):
    for path in ("big/a.txt", "../far/b.txt", ".venv/pyvenv.cfg", "node_modules/c.js", "../near"):
        project.write(path, "text")
    (project.root / "far").symlink_to("../far")
    (project.root / "pinned").symlink_to(project.root / "big")
    (project.root / "circle").symlink_to("..")
    top = tmp_path.with_name(f"{tmp_path.name}-copy")
    copy = ProjectCopy(Project(project.root, link=("big",)), str(top), "fence")
    assert all(path.resolve().is_relative_to(top) for path in top.rglob("*"))
    for path in ("big/a.txt", "far/b.txt", "node_modules/c.js", "pinned/a.txt"):
        assert Path(copy.path, path).read_text() == "text"
    assert not Path(copy.path, ".venv").exists()


def test_a_junction_is_removed_and_not_followed(tmp_path, monkeypatch):
    """As on Windows, where `lstat` calls a junction a folder, and only its tag tells."""
    (tmp_path / "real").mkdir()
    (tmp_path / "real/kept.txt").touch()
    (tmp_path / "work").mkdir()
    (tmp_path / "work/junction").symlink_to(tmp_path / "real")

    def lstat(path):
        tag = 0xA0000003 if os.path.islink(path) else 0
        return SimpleNamespace(st_mode=os.stat(path).st_mode, st_reparse_tag=tag)

    monkeypatch.setattr(files, "os", SimpleNamespace(**vars(os) | {"lstat": lstat}))
    files.remove(str(tmp_path / "work"))
    assert [path.name for path in tmp_path.rglob("*")] == ["real", "kept.txt"]

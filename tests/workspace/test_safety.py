"""No job changes the user's files, or the change is an error and never a verdict."""

import contextlib
import ntpath
import os
import sys
from types import SimpleNamespace

import pytest

from faultbook.execution.jobs import Job, Program, Step
from faultbook.execution.runner import Runner
from faultbook.execution.worker import guard
from faultbook.records.checks.call import pack
from faultbook.records.project import Project
from mutation_support import thorough
from support import Project as Sample

KEPT = (".store/kept.txt", "big/kept.txt", "big/deep/kept.txt", "plain.txt", "../far/kept.txt")
IMPORTS = "import ctypes, os, pathlib, shutil, sqlite3, subprocess\n"
HARMLESS = {
    "resolved": "pathlib.Path('big/kept.txt').resolve().write_text('x')",
    "dir_fd": "os.unlink('kept.txt', dir_fd=os.open('big/deep', os.O_RDONLY))",
    "open-dir_fd": "os.open('kept.txt', os.O_WRONLY | os.O_TRUNC, dir_fd=os.open('big', 0))",
    "tree": "shutil.rmtree('big')",
    "hidden": "subprocess.run('rm -r .store', shell=True, check=True)",
    "compiled": "assert ctypes.CDLL(None).unlink(b'.store/kept.txt') == 0",
    "back": "open('../my project/plain.txt', 'w').close()",
    "relative-link": "subprocess.run('echo x > alias/kept.txt', shell=True, check=True)",
    "absolute-link": "subprocess.run('echo x > pinned', shell=True, check=True)",
    "outside-link": "pathlib.Path('far/kept.txt').resolve().write_text('x')",
    "cwd": "subprocess.run(['rm', 'kept.txt'], cwd='big', check=True)",
    "database": "sqlite3.connect('file:big/n.db?mode=rwc', uri=True).execute('create table t(a)')",
}


@pytest.fixture
def furnished(project):
    project.write("pyproject.toml", "[tool.faultbook]\nlink = ['big']\n")
    for path in KEPT:
        project.write(path, "the user's")
    (project.root / "alias").symlink_to(".store")
    (project.root / "pinned").symlink_to(project.root / "plain.txt")
    (project.root / "far").symlink_to("../far")
    return project


def contents(project):
    found = [*project.root.rglob("*"), *(project.root.parent / "far").iterdir()]
    files = (each for each in found if each.is_file() and ".faultbook" not in each.parts)
    return {each: each.read_bytes() for each in files}


def source_with(statement, kept=(*KEPT, "far/kept.txt")):
    """Each run first checks that it finds no trace of the one before."""
    intact = f'assert all(open(p).read() == "the user\'s" for p in {kept})'
    return f"{IMPORTS}def f(x):\n    {intact}\n    {statement}\n    return x * 2\n"


def add_case(project, name, statement):
    project.case(
        id=name,
        checks={"three": {"args": [3], "expect": 6}},
        repair={"source": source_with(statement)},
        failure={"edits": [{"old": "x * 2", "new": "x * 3"}]},
    )


@thorough
def test_a_write_succeeds_in_private_and_is_undone(furnished, tier):
    before = contents(furnished)
    for name, statement in HARMLESS.items():
        source = source_with(statement)
        job = Job(Program("f", source), [Step(pack([3]), 5)])
        # A runner each, since a path that was made private stays so.
        with contextlib.closing(Runner(Project(furnished.root, link=("big",)))) as runner:
            outcomes = [runner.run(job).outcomes[0] for _ in range(2)]
        assert [(each.value, each.detail) for each in outcomes] == [(6, "")] * 2, name
        assert contents(furnished) == before, name


def test_a_subprocess_can_t_change_a_linked_file_unnoticed(furnished, tier):
    add_case(furnished, "shell", "subprocess.run('echo x > big/deep/kept.txt', shell=True)")
    before = contents(furnished)
    result = furnished.run("check", code=3 if tier == "none" else 0)
    if tier == "none":
        assert "big/deep/kept.txt changed" in " ".join(result.output.split())
    else:
        assert contents(furnished) == before


def test_a_subprocess_that_changes_what_a_link_leads_to_outside_is_an_error(furnished, tier):
    add_case(furnished, "shell", "subprocess.run('rm far/kept.txt', shell=True)")
    assert "far/kept.txt changed" in " ".join(furnished.run("check", code=3).output.split())


def test_an_absolute_path_leads_to_the_workspace_or_is_an_error(furnished, tier):
    add_case(furnished, "absolute", f"os.remove({str(furnished.root / 'plain.txt')!r})")
    before = contents(furnished)
    result = furnished.run("check", code=0 if tier == "mount" else 3)
    assert ("real plain.txt" in " ".join(result.output.split())) == (tier != "mount")
    assert contents(furnished) == before


def test_a_write_beside_the_project_works_or_is_an_error_with_a_remedy(furnished, tier):
    beside = furnished.root.parent / "new.txt"
    add_case(furnished, "beside", f"os.mkdir('own'); open({str(beside)!r}, 'w').close()")
    result = furnished.run("check", code=3 if tier == "landlock" else 0)
    assert beside.exists() != ("FAULTBOOK_ISOLATION=none" in result.output)


@pytest.mark.slow
@pytest.mark.parametrize("tier", ["mount"], indirect=True)
def test_a_faultbook_that_a_job_runs_still_sees_the_jobs_linked_files(furnished, tier, tmp_path):
    inner = Sample(tmp_path / "inner")
    kept = furnished.root / "big/kept.txt"
    inner.case(
        checks={"three": {"args": [3], "expect": 6}},
        repair={"source": source_with("open('new.txt', 'w').close()", [str(kept)])},
        failure={"edits": [{"old": "x * 2", "new": "x * 3"}]},
    )
    nested = f"env -u FAULTBOOK_ISOLATION {sys.executable} -m faultbook check --no-cache"
    add_case(
        furnished,
        "outer",
        f"subprocess.run({nested!r}.split(), cwd={str(inner.root)!r}, check=True)",
    )
    assert "1 verified" in furnished.run("check", code=0).output


def test_an_unknown_isolation_is_named(furnished):
    add_case(furnished, "writes", "open('new.txt', 'w').close()")
    result = furnished.run("check", code=3, env={"FAULTBOOK_ISOLATION": "strong"})
    assert "must be mount, landlock or none" in " ".join(result.output.split())


@pytest.mark.parametrize(
    ("root", "target"),
    [("C:\\proj", "\\\\?\\C:\\proj\\big"), ("\\\\host\\proj\\a", "\\\\?\\UNC\\host\\proj\\a\\big")],
)
def test_a_link_is_known_by_the_target_that_windows_gives(monkeypatch, root, target):
    def readlink(path):
        if path != "C:\\tmp\\copy\\proj\\big":
            raise OSError
        return target

    monkeypatch.setattr(guard, "os", SimpleNamespace(sep="\\", path=ntpath, readlink=readlink))
    place = {"root": root, "originals": root, "outside": {}, "copied": True, "tier": "none"}
    place |= {"workspace": "C:\\tmp\\copy\\proj", "scratch": "C:\\tmp"}
    assert guard.objection(place, "write", f"{target}\\a.txt", own=True) == ("linked", "big/a.txt")
    assert guard.objection(place, "write", "C:\\tmp\\copy\\proj\\a.txt", own=True) is None


def test_isolation_grants_no_rights(furnished, tier):
    if os.geteuid() == 0:
        pytest.skip("root may read every file anyway")
    add_case(
        furnished,
        "rights",
        "os.chmod('plain.txt', 0); assert not os.access('plain.txt', 4, effective_ids=True)",
    )
    furnished.check(code=0)

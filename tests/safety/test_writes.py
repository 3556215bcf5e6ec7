"""Commands that write at the same time, and what a killed one leaves."""

import subprocess
import sys
import time

import pytest

from exchange.exchanging import tree
from faultbook.records.files import draft_of, locked
from faultbook.records.project import Project
from mutation_support import mutants, mutate

KILLED_WRITER = """
import os, sys
from pathlib import Path
from faultbook.records.files import replacing
writers = [replacing(Path(name)) for name in sys.argv[1:]]
for writer in writers:
    writer.__enter__().write(b"half")
os._exit(9)
"""


def at_once(project, commands):
    """Their exit codes and messages. They wait for the lock, and so start writing together."""
    with locked(Project(project.root)):
        started = [project.start(*command) for command in commands]
        time.sleep(2)
    return [(process.communicate(timeout=120)[1], process.returncode) for process in started]


def test_accepts_at_once_all_take_effect(project):
    project.write("_lib.py", "def f(x):\n    return x * 2 if x < 10 else 20\n")
    project.case(repair={"file": "_lib.py"})
    ids = [m["id"] for m in mutants(mutate(project, "-j1")) if m["status"] == "Survived"][:4]
    ended = at_once(project, [("accept", name, "--reason", "why", "--write") for name in ids])
    assert len(ids) > 2 and ended == [("", 0)] * len(ids)
    (file,) = (project.root / "mutants").iterdir()
    assert all(name in file.read_text() for name in ids)


def test_a_record_that_changes_before_its_seal_is_written_keeps_the_change(project):
    file = project.case()
    with locked(Project(project.root)):
        sealing = project.start("seal", "-j1")
        with pytest.raises(subprocess.TimeoutExpired):
            sealing.wait(3)
        file.write_text(file.read_text() + "# a note\n")
    said = "".join(sealing.communicate(timeout=120))
    assert "# a note" in file.read_text()
    # On a slow machine it reads the record only after the change, and then both take effect.
    assert "changed while" in said if sealing.returncode else "digests" in file.read_text()


@pytest.mark.parametrize("command", ["export", "report"])
def test_two_commands_into_one_folder_leave_just_what_one_wrote(project, command):
    for name in "AB":
        project.case(id=name)
    ended = at_once(project, [(command, name, "--out", "out", "-j1") for name in "AB"])
    assert [code for _, code in ended] == [0, 0]
    folders = {path.split("/")[1] for path in tree(project.root / "out") if path.count("/") == 2}
    assert folders in ({"A"}, {"B"})


def test_the_next_run_removes_what_a_killed_one_left_and_nothing_else(project):
    project.case()
    project.write("tests/.notes.123.tmp", "mine")
    draft_of(project.root / "cases/live.yaml").write_text("of a command that still runs")
    before = tree(project.root)
    targets = "cases/T-1.yaml", "tests/deep/test_a.py", ".reports/check.json", "report.json"
    subprocess.run([sys.executable, "-c", KILLED_WRITER, *targets], cwd=project.root)
    assert len(tree(project.root)) == len(before) + len(targets)
    project.run("list", code=0)
    assert tree(project.root) == before

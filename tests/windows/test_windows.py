"""What only Windows can show. `tox -e windows` runs these under Wine."""

import subprocess
import sys

import psutil
import pytest

from history_support import Depot
from mutation_support import KENNEL, detected_as_by_pytest

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="`tox -e windows` runs it")


def repair(body):
    """The doubling function, which first does this."""
    return {"source": f"def f(x):\n    {body}\n    return x * 2\n"}


def test_the_example_of_the_readme_verifies(project):
    subprocess.run(["faultbook", "init", "demo"], cwd=project.root, check=True)
    said = subprocess.check_output(["faultbook", "check"], cwd=project.root / "demo")
    assert b"1 case: 1 verified" in said


def test_mutate_gives_the_verdicts_of_plain_pytest(project):
    project.write("src/kennel/__init__.py", KENNEL.replace("\n", "\r\n").encode())
    project.write("tests/test_legs.py", "import kennel\ndef test(): assert kennel.legs(2) == 8\n")
    project.write("pytest.ini", "[pytest]\npythonpath = src\n")
    assert detected_as_by_pytest(project) == ["legs", "legs"]


def test_mine_finds_the_hole_and_records_the_guarded_fix(tmp_path):
    depot = Depot(tmp_path / "the depot")
    shelf, crates = depot.fix_shelf(), depot.fix_crates()
    for file in depot.root.rglob("*.py"):  # as Git for Windows checks them out
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    found = depot.mine("--write")
    assert found[shelf]["caught_by"] == ["tests/test_stock.py::test_a_full_shelf_refuses"]
    assert found[crates]["status"] == "unguarded"
    assert "--no-sandbox" in found[crates]["reason"]
    depot.run("check", "--locked", code=0)


def test_a_report_spells_paths_as_on_other_systems(project):
    project.write("lib/twice.py", "def f(x):\n    return x * 2\n")
    broken = {"edits": [{"old": "x * 2", "new": "x * y"}]}
    project.case(repair={"file": "lib/twice.py"}, failure=broken)
    case = project.check()["T-1"]
    assert case["path"] == "cases/T-1.yaml"
    assert case["runs"][1]["observations"][0]["detail"].endswith(" (lib/twice.py:2)")


def test_a_job_that_runs_out_of_time_leaves_no_process(project, tmp_path):
    """In a virtual environment, python.exe only launches the process that does the work."""
    project.leave_sandbox()
    log = tmp_path / "processes"
    spin = f"import os\nprint(os.getpid(), file=open({str(log)!r}, 'a'), flush=True)\nwhile 1: pass"
    failure = f"""\
import subprocess, sys
def f(x):
    subprocess.Popen([sys.executable, "-c", {spin!r}])
    exec({spin!r})
"""
    checks = {"three": {"args": [3], "expect": 6}}
    project.case(checks=checks, failure={"source": failure}, limits={"seconds": 4})
    project.run("check", code=0)
    pids = list(map(int, log.read_text().split()))
    assert len(pids) >= 2
    assert not list(filter(psutil.pid_exists, pids))


def test_an_environment_in_the_project_is_not_copied(project):
    project.write(".venv/pyvenv.cfg", "")
    project.write("data/kept.txt", "")
    look = "assert isfile('data/kept.txt') and (islink('.venv') or not exists('.venv'))"
    project.write("lib.py", "from os.path import *\n" + repair(look)["source"])
    project.case(repair={"file": "lib.py"})
    project.run("check", code=0)


def test_files_that_another_program_has_locked_are_passed_over(project, tmp_path):
    import _winapi

    (tmp_path / "home").mkdir()
    files = [project.write(".vs/index.db", "x"), project.write("../home/NTUSER.DAT", "x")]
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    locks = [
        _winapi.CreateFile(str(path), access, 0, 0, _winapi.OPEN_EXISTING, 0, 0) for path in files
    ]
    try:
        project.case()
        project.run("check", code=0, env={"USERPROFILE": str(tmp_path / "home")})
    finally:
        for lock in locks:
            _winapi.CloseHandle(lock)


def test_the_files_behind_a_junction_outlast_the_clean_up(project, tmp_path):
    import _winapi

    kept = project.write("../real/kept.txt", "kept")
    try:
        _winapi.CreateJunction(str(kept.parent), str(tmp_path / "trial"))
    except OSError as error:
        pytest.skip(f"this system makes no junctions: {error}")
    make = f"import _winapi; _winapi.CreateJunction({str(kept.parent)!r}, f'junction{{x}}')"
    project.case(repair=repair(make))
    project.run("check", code=0)
    assert kept.read_text() == "kept"

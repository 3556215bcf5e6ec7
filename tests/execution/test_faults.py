"""Signals, a busy machine and a system that refuses: none of them is a verdict."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from faultbook.execution.jobs import Outcome, Program
from faultbook.execution.observations import Observation, Run
from faultbook.execution.timing import Timing
from faultbook.records.checks.call import CallAction
from faultbook.records.checks.expectations import ExpectedValue
from faultbook.records.model import Check, Limits

resource = pytest.importorskip("resource")


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def is_running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def waiting_case(project, signals, name="T-1"):
    """Its repair leaves its process id in `signals`, and waits there for a file named go."""
    signals.mkdir(exist_ok=True)
    project.leave_sandbox()
    source = f"""
import os, time
def f(x):
    open(os.path.join({str(signals)!r}, str(os.getpid())), "w").close()
    while not os.path.exists(os.path.join({str(signals)!r}, "go")):
        time.sleep(0.02)
    return x * 2
"""
    return project.case(id=name, repair={"source": source}, limits={"seconds": 20})


@pytest.mark.parametrize(
    ("number", "method", "jobs"),
    [
        (signal.SIGINT, "fork", 2),
        (signal.SIGTERM, "spawn", 1),
        (signal.SIGKILL, "fork", 1),
        (signal.SIGKILL, "fork", 2),
        (signal.SIGKILL, "spawn", 2),
    ],
)
def test_a_signal_leaves_no_process_and_no_changed_file(project, tmp_path, number, method, jobs):
    signals, scratch = tmp_path / "signals", tmp_path / "scratch"
    scratch.mkdir()
    records = [waiting_case(project, signals, name) for name in ("A", "B")]
    before = [record.read_bytes() for record in records]
    env = {"FAULTBOOK_START_METHOD": method, "TMPDIR": str(scratch)}
    with project.start("seal", "--jobs", jobs, env=env) as command:
        wait_for(lambda: len(os.listdir(signals)) == jobs)
        started = psutil.Process(command.pid).children(recursive=True)
        command.send_signal(number)
        _, complaint = command.communicate(timeout=60)
    assert command.returncode == (-number if number == signal.SIGKILL else 130)
    assert "Traceback" not in complaint
    wait_for(lambda: not any(map(is_running, started)))
    assert [record.read_bytes() for record in records] == before
    assert os.listdir(scratch) == []


def test_the_run_after_an_interruption_resumes(project, tmp_path):
    signals = tmp_path / "signals"
    project.case(id="A")
    waiting_case(project, signals, "B")
    with project.start("check", "--jobs", 1) as command:
        wait_for(lambda: os.listdir(signals))
        command.send_signal(signal.SIGINT)
        command.communicate(timeout=60)
    (signals / "go").touch()
    assert "2 verified (1 cached)" in project.run("check", code=0).stdout


def test_a_job_that_is_killed_from_outside_is_run_again(project, tmp_path):
    signals = tmp_path / "signals"
    waiting_case(project, signals)
    with project.start("check") as command:
        (pid,) = wait_for(lambda: os.listdir(signals))
        os.kill(int(pid), signal.SIGKILL)
        (signals / "go").touch()
        output, _ = command.communicate(timeout=60)
    assert command.returncode == 0, output


@pytest.mark.skipif(sys.platform != "linux", reason="pins processes to one core")
def test_a_check_that_waits_for_a_core_does_not_time_out(project):
    core = min(os.sched_getaffinity(0))
    source = f"""
import os, time
def f():
    os.sched_setaffinity(0, [{core}])
    began = time.monotonic()
    while time.monotonic() - began < 0.9:
        os.sched_yield()
    return "done"
"""
    checks = {"crowded out": {"expect": "done"}}
    project.case(checks=checks, repair={"source": source}, limits={"seconds": 0.6})
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            os.sched_setaffinity(busy.pid, [core])
            project.run("run", "T-1", "--impl", "repair", code=0)
        finally:
            busy.kill()


def test_a_repair_that_hangs_is_reported_without_running_the_rest(project):
    source = "def f(x):\n    while True:\n        pass\n"
    variants = [["zero"], ["three"]]
    project.case(repair={"source": source}, limits={"seconds": 0.1}, variants=variants)
    (case,) = project.check(code=1).values()
    assert case["problems"][0]["code"] == "repair-fails"
    assert [(run["implementation"], run["variant"]) for run in case["runs"]] == [("repair", 1)]


def test_default_limits_follow_the_repair_s_time():
    checks = [Check(label, CallAction(), ExpectedValue(None)) for label in ("quick", "slow")]
    timing = Timing(Limits())
    assert [step.seconds for step in timing.job(Program(), checks).steps] == [60, 60]
    spent = [Outcome("returned", cpu=0.01), Outcome("returned", cpu=0.5)]
    timing.learn([Run(Outcome("returned"), list(map(Observation, checks, spent, [True] * 2)))])
    assert [step.seconds for step in timing.job(Program(), checks).steps] == [2, 5]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_worker_that_can_t_start_is_an_error(project, tmp_path, method):
    refusal = "import os, sys\nif 'worker.main' in sys.orig_argv[-1]:\n    os._exit(1)\n"
    project.write("../site/sitecustomize.py", refusal)
    project.case()
    env = {"PYTHONPATH": str(tmp_path / "site"), "FAULTBOOK_START_METHOD": method}
    (case,) = project.check(env=env, code=3).values()
    assert (case["verdict"], case["runs"]) == ("error", [])
    assert "a worker could not start" in case["problems"][0]["message"]


def limited(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


def test_a_memory_limit_that_can_t_be_set_is_a_warning(project):
    project.case(limits={"memory_mb": 8000})
    result = project.run("check", preexec_fn=limited(resource.RLIMIT_DATA, 2**30), code=0)
    assert "can't set a memory limit" in result.stderr


def test_a_disk_that_takes_no_more_is_an_error(project):
    project.write("double.py", "def f(x):\n    return x * 2\n" + "#" * 100_000)
    project.case(repair={"file": "double.py"})
    full = limited(resource.RLIMIT_FSIZE, 50_000)
    env = {"PYTHONDONTWRITEBYTECODE": "1"}
    (case,) = project.check("--no-cache", preexec_fn=full, env=env, code=3).values()
    assert (case["verdict"], case["runs"]) == ("error", [])

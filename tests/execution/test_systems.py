"""What differs between systems. Those that can't run here are simulated by their own answers."""

import contextlib
import os
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from faultbook.execution.process import platform, watchdog
from faultbook.execution.scheduling import dependencies
from faultbook.records.project import Project

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells this")
SLEEP = "import time; time.sleep(60)"
SPIN = "while True: pass"


def pretend(monkeypatch, system):
    monkeypatch.setattr(platform, "sys", SimpleNamespace(platform=system))


@contextlib.contextmanager
def running(code):
    command = [sys.executable, "-S", "-c", f"print(flush=True)\n{code}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            yield process
        finally:
            process.kill()


def ending(code, seconds):
    """Why the watchdog ends this code."""
    with running(code) as process:
        dog = watchdog.Watchdog(process.pid, forked=False, memory_mb=500)
        dog.begin(seconds)
        for _ in range(150):
            time.sleep(watchdog.POLL_SECONDS)
            if outcome := dog.look():
                return outcome.detail
    return "it is never ended"


@pytest.mark.parametrize("system", ["darwin", "win32"])
@pytest.mark.parametrize(("code", "cause"), [(SLEEP, "slept"), (SPIN, "CPU time")])
def test_sleep_is_told_from_work_where_every_process_is_running(monkeypatch, system, code, cause):
    pretend(monkeypatch, system)
    monkeypatch.setattr(psutil.Process, "status", lambda self: psutil.STATUS_RUNNING)
    monkeypatch.setattr(watchdog, "idle_limit", lambda seconds: 0.5)
    assert cause in ending(code, 0.05)


@linux
def test_a_job_whose_second_thread_wants_a_core_is_not_asleep():
    code = f"import threading\nthreading.Thread(target=exec, args=[{SPIN!r}]).start()"
    with running(code) as working, running(SLEEP) as sleeping:
        for process in (working, sleeping):
            time.sleep(0.2)
            while psutil.Process(process.pid).status() != psutil.STATUS_SLEEPING:
                time.sleep(0.01)
        assert platform.is_busy([working.pid], cpu_share=0)
        assert not platform.is_busy([sleeping.pid], cpu_share=0)


@linux
def test_subprocesses_that_end_between_two_looks_count(monkeypatch):
    monkeypatch.setattr(watchdog, "_SUBPROCESS_SECONDS", 0)
    code = "import os\nos.fork() or os._exit(sum(range(9**7)) * 0)\nos.wait()\n"
    with running(f"input()\n{code}print(flush=True)\n{SLEEP}") as process:
        dog = watchdog.Watchdog(process.pid, forked=False, memory_mb=500)
        dog.begin(0.01)
        assert dog.look() is None
        process.stdin.write(b"\n")
        process.stdin.close()
        process.stdout.readline()
        assert not psutil.Process(process.pid).children()
        assert "CPU time" in dog.look().detail


def test_threads_that_python_does_not_list_are_counted():
    code = """if True:
        import _thread, threading, time
        from faultbook.execution.process.platform import thread_count
        before = thread_count()
        _thread.start_new_thread(time.sleep, (60,))
        print(thread_count() - before, threading.active_count())
        """
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"1", b"1"]


@pytest.fixture
def windows_times(monkeypatch):
    """As on Windows, a file's `st_ctime` stays at its creation."""

    def stat(path):
        real = os.stat(path)
        fields = {name: getattr(real, name) for name in ("st_mode", "st_size", "st_mtime_ns")}
        return SimpleNamespace(**fields, st_ctime_ns=1)

    pretend(monkeypatch, "win32")
    monkeypatch.setattr(dependencies, "os", SimpleNamespace(**vars(os) | {"stat": stat}))


def test_on_windows_a_file_written_during_the_run_vouches_for_nothing(project, windows_times):
    run = dependencies.Dependencies(Project(project.root), (), lambda key, read: read())
    time.sleep(0.05)
    project.write("data.txt", "1")
    assert run.state(["file:data.txt"]) is None


def test_on_windows_a_large_file_is_known_by_its_contents(project, windows_times, monkeypatch):
    monkeypatch.setattr(dependencies, "_LARGE_FILE", 0)
    states = set()
    for text in "121":
        os.utime(project.write("data.txt", text), (1000, 1000))
        states.add(
            dependencies.Dependencies(Project(project.root), (), lambda key, read: read()).state(
                ["file:data.txt"]
            )
        )
    assert len(states) == 2 and None not in states

"""A real Dask cluster on loopback gives the reports of a local run."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import time

import psutil
import pytest

from mutation_support import thorough
from scale.scaling import COMMANDS, ENV, fill, outcome
from support import Project

distributed = pytest.importorskip("distributed")

# What a worker does on starting, so that it can't see the project where the command has it.
BLIND = """
import os, sys
def refuse(event, args):
    if event in ("open", "os.scandir", "os.listdir") and str(args[0]).startswith({hidden!r}):
        raise FileNotFoundError(args[0])
sys.addaudithook(refuse)
"""
# Dask's own monitoring would take a third of these tests' CPU time.
QUIET = {
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "10s",
    "DASK_DISTRIBUTED__WORKER__MEMORY__MONITOR_INTERVAL": "10s",
}


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Cluster:
    def __init__(self, folder, hidden):
        self.folder, self.hidden, self.processes = folder, hidden, []
        self.scratch = folder / "tmp"
        self.scratch.mkdir()

    def dask(self, *arguments, startup=""):
        home = self.folder / str(len(self.processes))
        home.mkdir()
        (home / "sitecustomize.py").write_text(BLIND.format(hidden=str(self.hidden)) + startup)
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with (home / "log").open("wb") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, arguments), *loopback],
                cwd=home,
                env=os.environ
                | {"PYTHONPATH": str(home), "TMPDIR": str(self.scratch)}
                | {"DASK_TEMPORARY_DIRECTORY": str(home), **QUIET},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        return process

    def start(self):
        if self.processes and self.scheduler.poll() is None:
            return
        self.stop()
        file = self.folder / f"scheduler-{len(self.processes)}.json"
        self.scheduler = self.dask("scheduler", "--port", 0, "--scheduler-file", file)
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def worker(self, threads=1, startup=""):
        return self.dask(
            "worker", self.address, "--no-nanny", "--nthreads", threads, startup=startup
        )

    def workers(self):
        return [
            process
            for process in self.processes
            if process.poll() is None and process is not self.scheduler
        ]

    def staff(self):
        """Waits until there are just two workers."""
        self.start()
        for _ in range(2 - len(self.workers())):
            self.worker(threads=len(self.processes) % 2 + 1)
        with distributed.Client(self.address, set_as_default=False) as client:
            wait_for(lambda: len(client.nthreads()) == 2)

    def is_clean(self):
        running = [psutil.Process(worker.pid).children() for worker in self.workers()]
        return not any(running) and not list(self.scratch.glob("faultbook-*"))

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    """A scheduler. Its workers can't see the folder `hidden`."""
    cluster = Cluster(tmp_path_factory.mktemp("cluster"), tmp_path_factory.mktemp("hidden"))
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.stop()


@pytest.fixture
def cluster(empty):
    empty.staff()
    return empty


@pytest.fixture(scope="module")
def shop(empty):
    return fill(Project(empty.hidden / "my shop"))


@pytest.fixture
def held(project, tmp_path):
    """Four cases whose repairs leave their process ids in a folder, and wait there for `go`."""
    signals = tmp_path / "signals"
    signals.mkdir()
    project.leave_sandbox()
    source = f"""
import os, time
def f(x):
    open(os.path.join({str(signals)!r}, str(os.getpid())), "w").close()
    while not os.path.exists(os.path.join({str(signals)!r}, "go")):
        time.sleep(0.05)
    return x * 2
"""
    for name in "ABCD":
        project.case(id=name, repair={"source": source}, limits={"seconds": 100})
    return signals


@contextlib.contextmanager
def midway(project, cluster, signals):
    """A check, and the process of a job of it that is running."""
    arguments = ("check", "--scheduler", cluster.address, "--json", "-")
    with project.start(*arguments, env=ENV) as command:
        try:
            yield command, psutil.Process(int(wait_for(lambda: os.listdir(signals))[0]))
        finally:
            command.kill()


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_cluster_without_workers_is_a_harness_fault(empty, project):
    empty.start()
    for worker in empty.workers():
        worker.kill()
        worker.wait()
    project.case()
    assert "has no workers" in project.run("check", "--scheduler", empty.address, code=3).stderr


@pytest.mark.slow
@pytest.mark.parametrize("name", COMMANDS)
def test_workers_that_cannot_see_the_project_give_the_local_report(cluster, shop, name):
    cache = {path: path.stat().st_mtime_ns for path in shop.root.glob(".faultbook/results*")}
    remote = outcome(shop, *COMMANDS[name], "--scheduler", cluster.address)
    assert cluster.is_clean()
    assert cache == {
        path: path.stat().st_mtime_ns for path in shop.root.glob(".faultbook/results*")
    }
    assert remote == outcome(shop, *COMMANDS[name], "-j", 1)


def test_jobs_get_the_import_roots_and_settings_of_the_command(cluster, project):
    project.write("lib/two.py", "TWO = 2")
    (project.root / "link").symlink_to("lib")
    source = """
import os, time, two
def f(x):
    os.environ.get("ONLY_HERE")
    assert time.tzname[0] == "XYZ" and os.path.basename(os.getcwd()) == "my project"
    assert os.path.samefile("link/two.py", "lib/two.py")
    return x * two.TWO
"""
    file = project.case(repair={"source": source})
    env = {"PYTHONPATH": str(project.root / "lib"), "TZ": "XYZ-3", "ONLY_HERE": "1"}
    result = project.run("seal", "--scheduler", cluster.address, env=env, code=0)
    assert "reads ONLY_HERE, which is set here but not on every worker" in result.stderr
    assert "digests:" in file.read_text()


def test_a_file_that_is_not_sent_is_no_verdict(cluster, project):
    project.write(".hidden/two", "2")
    project.case(repair={"source": "f = lambda x: x * int(open('.hidden/two').read())"})
    result = project.run("check", "--scheduler", cluster.address, code=3)
    assert "reads .hidden/two, which is not sent" in result.stderr


def test_a_killed_command_leaves_nothing_on_the_workers(cluster, project, held):
    with midway(project, cluster, held) as (command, job):
        assert not cluster.is_clean()
        command.kill()
    wait_for(lambda: has_ended(job) and cluster.is_clean())


@pytest.mark.slow
def test_a_worker_on_another_python_is_refused_though_it_joins_late(cluster, project, held):
    with midway(project, cluster, held) as (command, job):
        other = cluster.worker(
            startup="import platform; platform.python_version = lambda: '3.99.0'"
        )
        try:
            report, complaint = command.communicate(timeout=90)
            at_start = project.run("check", "--scheduler", cluster.address, code=3).stderr
        finally:
            other.kill()
            other.wait()
    assert (command.returncode, report) == (3, "")
    assert "is refused: it has Python 3.99.0" in complaint
    assert at_start == complaint
    wait_for(lambda: has_ended(job) and cluster.is_clean())


@pytest.mark.slow
def test_the_jobs_of_a_killed_worker_are_run_again(cluster, project, held):
    with midway(project, cluster, held) as (command, job):
        ancestors = [parent.pid for parent in job.parents()]
        (worker,) = (process for process in cluster.workers() if process.pid in ancestors)
        worker.kill()
        worker.wait()
        wait_for(lambda: has_ended(job))
        (held / "go").touch()
        report, complaint = command.communicate(timeout=90)
    assert (command.returncode, json.loads(report)) == outcome(project, "check", "-j", 1)
    assert command.returncode == 0 and "Traceback" not in complaint
    wait_for(cluster.is_clean)


def test_a_lost_scheduler_is_a_harness_fault(cluster, project, held):
    with midway(project, cluster, held) as (command, job):
        cluster.scheduler.kill()
        report, complaint = command.communicate(timeout=120)
    assert (command.returncode, report) == (3, "")
    assert complaint.startswith("the cluster at") and "Traceback" not in complaint
    wait_for(lambda: has_ended(job) and not list(cluster.scratch.glob("faultbook-*")))


def test_a_scheduler_that_does_not_answer_is_a_harness_fault(project):
    project.case()
    with socket.socket() as closed:  # bound, so that nothing else can be listening there
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        result = project.run("check", "--scheduler", address, code=3)
    assert f"no Dask scheduler answers at {address}" in result.stderr


def test_a_malformed_address_is_bad_usage(project):
    project.case()
    result = project.run("check", "--scheduler", "tcp://127.0.0.1:port", code=2)
    assert "used as an address such as" in result.stderr


@thorough
def test_without_dask_only_the_scheduler_option_fails(project, tmp_path):
    project.case()
    (tmp_path / "distributed.py").write_text("raise ModuleNotFoundError('no distributed')")
    env = {"PYTHONPATH": str(tmp_path)}
    project.run("check", env=env, code=0)
    assert "faultbook[dask]" in project.run("check", "--scheduler", "x", env=env, code=3).stderr
    assert "needs an address" in project.run("check", "--scheduler", "", env=env, code=2).stderr

"""Runs that are killed at random moments lose nothing and leave nothing running."""

import contextlib
import random
import signal
import time
import uuid

import psutil

import faultbook
from mutation_support import thorough
from scale.scaling import outcome

COMMANDS = {
    "check": ["check"],
    "seal": ["seal"],
    "mutate": ["mutate", "C0", "C1", "--operators", "mutmut"],
    "strengthen": ["strengthen", "C0", "C1", "--write", "--operators", "mutmut", "--budget", 100],
}
ROUNDS = ["check"] * 6 + ["seal"] * 8 + ["mutate"] * 3 + ["strengthen"] * 3
VERDICTS = {f"C{n}": "violated" if n == 3 else "verified" for n in range(6)}


def cpu_seconds(pid):
    """The clock by which a run is killed, so that a busy machine does not make all kills early."""
    total = 0.0
    with contextlib.suppress(psutil.Error):
        for process in [command := psutil.Process(pid), *command.children(recursive=True)]:
            total += sum(process.cpu_times()[:4])
    return total


def marked(mark):
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            found += [process.pid] if process.environ().get("KILLED_RUN") == mark else []
    return found


def run_until(project, name, jobs, seconds, number=signal.SIGKILL):
    """Gives the CPU time that it was seen to use, and whether it was cut short."""
    mark, used = uuid.uuid4().hex, 0.0
    with project.start(*COMMANDS[name], "-j", jobs, env={"KILLED_RUN": mark}) as command:
        while command.poll() is None and (used := max(used, cpu_seconds(command.pid))) < seconds:
            time.sleep(0.03)
        command.send_signal(number)
        command.communicate(timeout=120)
    deadline = time.monotonic() + 60
    while left := marked(mark):
        assert time.monotonic() < deadline, f"{name} left the processes {left}"
        time.sleep(0.1)
    return used, command.returncode in (-number, 130)


@thorough
def test_twenty_killed_runs_leave_whole_records_and_right_verdicts(project):
    for name, verdict in VERDICTS.items():
        wrong = "x * x" if verdict == "verified" else "x + x"
        project.case(
            id=name,
            repair={"source": "def f(x):\n    return x * 2 if x < 9 else 0\n"},
            failure={"source": f"def f(x):\n    return {wrong}\n"},
        )
    originals = {file: file.read_bytes() for file in (project.root / "cases").iterdir()}
    mutants = outcome(project, *COMMANDS["mutate"], "--no-cache", "-j", 1)

    def restore():
        for file, data in originals.items():
            file.write_bytes(data)

    whole, costs = {}, {}
    for name in COMMANDS:
        costs[name], _ = run_until(project, name, 1, float("inf"))
        whole[name] = {file: file.read_bytes() for file in originals}
        restore()
    assert originals != whole["seal"] and originals != whole["strengthen"]

    chance, killed = random.Random(20), 0
    for turn, name in enumerate(chance.sample(ROUNDS, len(ROUNDS))):
        # Another file in the project makes every earlier result stale, so each run has work to do.
        project.write(f"turn-{turn}.txt", "")
        number = chance.choice([signal.SIGKILL] * 4 + [signal.SIGTERM, signal.SIGINT])
        moment = chance.uniform(0.3, 0.95) * costs[name]
        killed += run_until(project, name, chance.choice([1, 1, 2]), moment, number)[1]
        for file, data in originals.items():
            assert file.read_bytes() in (data, whole[name][file]), (turn, name)
        report = faultbook.check(root=project.root, jobs=1)
        assert {case["id"]: case["verdict"] for case in report["cases"]} == VERDICTS, (turn, name)
        restore()
    assert killed >= 10  # a run may be quicker than the one that was timed
    assert outcome(project, *COMMANDS["mutate"], "-j", 1) == mutants

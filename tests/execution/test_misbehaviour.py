"""Code that misbehaves fails its check and nothing else, by fork and by spawn."""

import psutil
import pytest

from support import Project

SOURCE = """\
import atexit, ctypes, os, subprocess, sys, threading, time

def stubborn():
    while True:
        try:
            while True:
                pass
        except BaseException:
            pass

def deaf():
    import signal
    signal.signal(signal.SIGPROF, signal.SIG_IGN)
    stubborn()

def hoard():
    kept = []
    while True:
        kept.append(bytearray(1 << 20))

def noisy():
    print('{"observations": [], "passed": true}', flush=True)
    os.write(1, b"x" * 1_000_000)
    os.write(2, b"x" * 1_000_000)

def lingering():
    atexit.register(time.sleep, 1000)
    threading.Thread(target=time.sleep, args=[1000]).start()

def recurse():
    return recurse()

def f(expression):
    return eval(expression)
"""

# Each is expected to give None. Then: the outcome, and a part of its detail.
FAILING = {
    "os._exit(0)": ("crashed", "exit code 0"),
    "sys.exit(0)": ("raised", "SystemExit"),
    "ctypes.string_at(0)": ("crashed", "SIGSEGV"),
    "os.abort()": ("crashed", "SIGABRT"),
    "exec('raise KeyboardInterrupt')": ("raised", "KeyboardInterrupt"),
    "input()": ("raised", "EOFError"),
    "recurse()": ("raised", "RecursionError"),
    "stubborn()": ("timeout", "CPU time"),
    "deaf()": ("timeout", "CPU time"),
    "sum(range(10**15))": ("timeout", "CPU time"),
    "time.sleep(1000)": ("timeout", "slept"),
    "hoard()": ("memory", "32 MB"),
}
HARMLESS = ["noisy()", "sys.stdin.read() or None", "time.sleep(0.4)", "lingering()"]
CHILD = "subprocess.Popen(['sleep', '600'], start_new_session=True).pid"


@pytest.fixture(scope="module", params=["fork", "spawn"])
def result(request, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("misbehaviour"))
    checks = {"child": {"args": [CHILD], "expect": None}}
    for expression in [*FAILING, *HARMLESS]:
        checks[expression] = {"args": [expression], "expect": None}
        checks[f"after {expression}"] = {"args": ["1 + 1"], "expect": 2}
    limits = {"seconds": 0.2, "memory_mb": 32}
    # Last, so that its process is alive when the job ends.
    checks["last child"] = checks["child"]
    project.case(checks=checks, limits=limits, repair={"source": SOURCE})
    env = {"FAULTBOOK_START_METHOD": request.param}
    return project.run("run", "T-1", "--impl", "repair", env=env, code=1)


@pytest.fixture(scope="module")
def observed(result):
    return {observation["check"]: observation for observation in result.json["observations"]}


def test_each_misbehaviour_is_a_failed_observation_with_its_outcome(observed):
    for expression, (outcome, detail) in FAILING.items():
        found = observed[expression]
        assert (found["passed"], found["actual"], found["outcome"]) == (False, None, outcome), found
        assert detail in found["detail"]


def test_the_checks_after_it_are_still_observed(observed):
    assert [
        label for label in [*FAILING, *HARMLESS] if not observed[f"after {label}"]["passed"]
    ] == []


def test_printing_reading_and_waiting_change_nothing(result, observed):
    assert [label for label in HARMLESS if not observed[label]["passed"]] == []
    assert len(result.stdout.splitlines()) == 1
    assert len(result.stderr) < 10_000


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("check", ["child", "last child"])
def test_no_process_that_the_code_started_is_left(observed, check):
    pid = observed[check]["actual"]
    left = is_alive(pid)
    if left:
        psutil.Process(pid).kill()
    assert not left

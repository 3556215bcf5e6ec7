"""What `faultbook mutate` says while it runs, and when it is interrupted."""

import json
import re
import signal

import pytest

from mutation_support import NO_PLUGINS, statuses

SUITE = ("--source", "lib.py", "--tests", "tests", "--operators", "mutmut", "--json", "-")
SURVIVOR = re.compile(r"^lib\.py:\d+: survives so far  (\S+)  `.*` -> `.*`$", re.MULTILINE)


def read_until(stream, pattern):
    text = ""
    while not re.search(pattern, text):
        line = stream.readline()
        assert line, text
        text += line
    return text


@pytest.mark.slow
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_log_hears_how_far_the_baseline_has_come(project, jobs):
    project.write("lib.py", "def f():\n    return 1\n")
    project.write(
        "tests/test_lib.py",
        "import time, lib\n"
        "def test_a(): time.sleep(0.2)\n"
        "def test_b(): time.sleep(50)\n"
        "def test_c(): assert lib.f()\n",
    )
    with project.start("mutate", *SUITE, "--jobs", jobs, "--no-cache", env=NO_PLUGINS) as run:
        read_until(run.stderr, r"baseline: 1 of 3, ")
        run.send_signal(signal.SIGINT)
        stdout, stderr = run.communicate()
    assert (run.returncode, stdout) == (130, "")
    assert "This run is partial, so it has no score: 0 survivors so far.\n" in stderr


def test_survivors_come_as_they_are_found_and_outlast_an_interrupt(project, tmp_path):
    go = tmp_path / "go"
    project.write("lib.py", "def f(x):\n    return x < 10\n\n\ndef g():\n    return 1\n")
    # The first pause outlasts the quiet start. The second holds up the last mutant.
    project.write(
        "probe.py",
        "import os, time, lib\n"
        "def slow(): time.sleep(1.1); return lib.f(1)\n"
        "def held():\n"
        f"    while lib.g() != 1 and not os.path.exists({str(go)!r}): time.sleep(0.05)\n"
        "    return lib.g()\n",
    )
    for name, expected in (("slow", True), ("held", 1)):
        project.case(
            id=name.upper(),
            repair={"file": "lib.py"},
            contract={"statement": "It holds.", "entry": f"probe:{name}"},
            checks={"a": {"args": [], "expect": expected}},
            limits={"seconds": 30},
        )
    arguments = ("mutate", "--operators", "mutmut", "--jobs", "1", "--json", "-")
    with project.start(*arguments) as run:
        early = read_until(run.stderr, r"(?s)survives.*survives.*\n")
        run.send_signal(signal.SIGINT)
        late, stdout = run.stderr.read(), run.stdout.read()
    assert (run.returncode, stdout) == (130, "")
    assert "no score: 2 survivors so far" in late and "The same command resumes it." in late
    go.touch()
    found = statuses(json.loads(project.run(*arguments, code=0).stdout))
    survivors = sorted(name for name, status in found.items() if status == "Survived")
    assert sorted(SURVIVOR.findall(early)) == sorted(SURVIVOR.findall(late)) == survivors


@pytest.mark.slow
def test_a_survivor_that_the_whole_suite_detects_is_withdrawn(project):
    project.write("lib.py", "seen = []\n\n\ndef f():\n    seen.append(1)\n")
    project.write("conftest.py", "")
    project.write(
        "tests/test_lib.py",
        "import time, lib\n"
        "def test_calls(): lib.f()\n"
        "def test_sees_what_is_left():\n"
        "    assert lib.seen == [1]\n"
        "    time.sleep(1.6)\n",
    )
    result = project.run("mutate", *SUITE, "--jobs", "1", env=NO_PLUGINS, code=0)
    early = SURVIVOR.findall(result.stderr)
    assert early and {statuses(result.json)[name] for name in early} == {"Killed"}
    assert re.findall(r"withdrawn: a fuller run detects it  (\S+)", result.stderr) == early

"""The matrix's shortcuts name the killers that the plain way names."""

from mutation_support import mutants, mutate, mutated, thorough

SOURCE = """\
import probe  # pragma: no mutate


def f(n):
    probe.pause(n)  # pragma: no mutate
    return n + probe.finish(1, n)
"""
# Each call notes its argument, and its limit of CPU time.
PROBE = """\
import signal, time

calls = []


def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


def pause(n):
    global limit
    calls.append(n)
    limit = signal.getitimer(signal.ITIMER_PROF)[0]
    burn(0.004)


def finish(step, n):
    if step == 2:
        print(n, limit, file=open({log!r}, "a"), flush=True)
        burn({seconds})
    return 0
"""


def row(project, log, seconds, variants, *options):
    """The killers of the mutant that makes the step 2, and its calls with their limits."""
    project.leave_sandbox()
    project.write("lib.py", SOURCE)
    project.write("probe.py", PROBE.format(log=str(log), seconds=seconds))
    checks = {name: {"args": [int(name)], "expect": int(name)} for name in "".join(variants)}
    project.case(repair={"file": "lib.py"}, checks=checks, variants=list(map(list, variants)))
    log.write_text("")
    report = mutate(project, "--matrix", "--operators", "mutmut", "--jobs", "1", *options)
    (found,) = (mutant for mutant in mutants(report) if "(2, n)" in mutated(SOURCE, mutant))
    calls = [(line[0], float(line[2:])) for line in log.read_text().splitlines()]
    return (found["status"], sorted(found["killedBy"])), calls


@thorough
def test_an_endless_check_is_paid_for_once_and_later_ones_are_hurried(project, tmp_path):
    # Check 6 hangs only after check 5, and check 5 never does.
    hangs = "99 if n < 5 or calls == [5, 6] else 0"
    arguments = (project, tmp_path / "log", hangs, ["1234", "1246", "2156", "3421"])
    quick, calls = row(*arguments)
    plain, plain_calls = row(*arguments, "--no-shortcuts")
    assert quick == plain == ("Timeout", [f"T-1: {n}" for n in "12346"])
    assert len(plain_calls) == 16 and all(limit > 0.3 for _, limit in plain_calls)
    assert sorted(name for name, _ in calls if name < "5") == list("1234")
    assert [limit > 0.3 for name, limit in calls if name < "5"] == [True, True, True, False]


def test_a_mutant_that_is_seen_to_finish_late_is_never_hurried(project, tmp_path):
    found, _ = row(project, tmp_path / "log", "0.2 if n in (1, 5) else 99", ["12345"])
    assert found == ("Timeout", ["T-1: 2", "T-1: 3", "T-1: 4"])

"""Why a test failed when it should not have: by chance, through other workers, or for good."""

import time
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from faultbook.errors import BaselineError
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.worker.messages import TestKey
from faultbook.pytest_runner.suite import Options, Suite

# So many runs miss a test that fails one time in twelve about once in 6,000.
_REPEATS = 100
_REPEATING_SECONDS, _FRESH_SECONDS = 2.0, 8.0


class Diagnosis(NamedTuple):
    flaky: frozenset[TestKey] = frozenset()
    collisions: bool = False
    """Whether workers disturb each other."""


def _fails_at_times(suite: Suite, runner: Runner, test: TestKey) -> bool:
    """On the unchanged code. One that never passes by itself merely needs the tests before it."""
    if test not in suite.repeatable:
        return _fails_at_times_afresh(suite, runner, test)
    count = int(_REPEATING_SECONDS / max(suite.seconds.get(test, 0.0), 1e-3))
    tests = [test] * max(2, min(count, _REPEATS))
    session = suite.run(runner, {}, tests, Options(narrow=True, keep_going=True))
    return session.ended and 0 < sum(x.key == test for x in session.failures) < len(tests)


def _fails_at_times_afresh(suite: Suite, runner: Runner, test: TestKey) -> bool:
    """It may fail any second run in one process, or may have failed the baseline's by chance."""
    outcomes, end = set[bool](), time.monotonic() + _FRESH_SECONDS
    for run in range(_REPEATS):
        outcomes.add(suite.run(runner, {}, [test], Options(narrow=True, keep_going=True)).passed)
        if len(outcomes) > 1 or (run and time.monotonic() > end):
            break
    return len(outcomes) > 1


def _failures(suite: Suite, runner: Runner, as_configured: bool) -> list[tuple[str | None, str]]:
    session = suite.run(runner, {}, None, Options(as_configured=as_configured))
    failures = () if session.passed else session.failures
    return [(x.key, f"{x.name or 'the session'}: {x.outcome.reason}") for x in failures]


def diagnose(
    engine: Engine, suite: Suite, unsteady: Collection[TestKey], broken: Collection[TestKey | None]
) -> Diagnosis:
    """Raises `BaselineError` if the unchanged code no longer passes.

    The `unsteady` tests failed only at times with a change; the `broken` ones failed in the whole
    suite without any.
    """
    shared = engine.jobs > 1 and not engine.apart
    flaky: set[TestKey] = set()
    if broken:
        assert suite.measured
        whole = partial(_failures, suite)
        for _ in range(2):  # one at a time, so that no other worker is running
            [(_, failures)] = engine.map(whole, [bool(suite.measured["judged_by"])])
            if not failures:
                break
            flaky.update(key for key, _ in failures if key)
        else:
            raise BaselineError(
                f"the unchanged code passed at first, but now fails {failures[0][1]}\n"
                "A mutant may have left something behind outside the project, as in a database. "
                "There is no score."
            )
        if shared:
            return Diagnosis(frozenset(flaky), collisions=True)
        flaky.update(filter(None, broken))
    repeating = partial(_fails_at_times, suite)
    together = [test for test in unsteady for _ in range(engine.jobs if shared else 1)]
    failing = {test for test, fails in engine.map(repeating, together) if fails}
    if not shared:
        return Diagnosis(frozenset(flaky | failing))
    alone = {x for x in failing if all(fails for _, fails in engine.map(repeating, [x]))}
    return Diagnosis(frozenset(flaky | alone), collisions=alone != failing)

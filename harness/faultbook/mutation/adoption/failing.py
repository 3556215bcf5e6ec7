"""`--failing-tests skip`: finding the tests that fail, or are flaky, on the unchanged code."""

import time
from collections.abc import Sequence
from dataclasses import replace

from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.dependencies import digest
from faultbook.execution.scheduling.engine import Engine
from faultbook.mutation.subjects import Subject
from faultbook.pytest_runner.suite import Options

_PLUGIN = "faultbook.execution.worker.testing.skipping"
_CLEAN_RUNS = 10  # a test that fails half the time passes them all once in a thousand
_ENOUGH_SECONDS = 10.0
"""A slow suite is content with one clean run, since the baseline gives it two more."""
_MOST_RUNS = 50  # a suite may go on showing new flaky tests
_EVERY_FAILURE = Options(keep_going=True, fork_at=None)


def _without(subject: Subject, names: Sequence[str]) -> Subject:
    """A name without `::` is of a file or a folder that can't be collected."""
    if not names:
        return subject
    flags = [f"--faultbook-skip={name}" if "::" in name else f"--ignore={name}" for name in names]
    arguments = (*subject.program.pytest_args, "-p", _PLUGIN, *flags)
    tests = tuple(test for test in subject.tests if test.partition("::")[0] not in names)
    program = replace(subject.program, pytest_args=arguments)
    return replace(subject, program=program, tests=tests or subject.tests)


def _failing(runner: Runner, subject: Subject) -> list[str]:
    """Each find is followed by more runs, since leaving a test out may upset another."""
    names: set[str] = set()
    clean, began = 0, time.monotonic()
    for _ in range(_MOST_RUNS):
        session = _without(subject, sorted(names)).suite.run(runner, {}, None, _EVERY_FAILURE)
        found = {failure.name for failure in session.failures if failure.name} - names
        names |= found
        if found:
            clean = 0
            continue
        clean += 1
        is_slow = time.monotonic() - began > _ENOUGH_SECONDS
        # A failure that is no test's is left for the baseline to report.
        if not session.passed or clean == _CLEAN_RUNS or is_slow:
            break
    return sorted(names)


def without_failing_tests(engine: Engine, subject: Subject) -> tuple[Subject, list[str]]:
    """With the names of those that are left out."""
    if not subject.tests:
        return subject, []
    bare = Subject({}, subject.program, tests=subject.tests, limits=subject.limits)
    [(_, names)] = engine.map(_failing, [bare], key=lambda item: digest("failing", item))
    return _without(subject, names), names

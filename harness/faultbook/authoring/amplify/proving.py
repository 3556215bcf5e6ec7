"""Proving new tests under pytest itself: they pass every way, and fail on their mutants."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath

from faultbook.execution.jobs import Job, SessionResult
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.engine import Engine
from faultbook.mutation.subjects import Subject
from faultbook.mutation.suite.survey import session_job

_TEST_SECONDS = 5.0


def with_file(tests: Sequence[str], path: str) -> tuple[str, ...]:
    """Pytest's targets, so that they take in this file."""
    is_in = any(each == "." or PurePosixPath(path).is_relative_to(each) for each in tests)
    return tuple(tests) if is_in else (*tests, path)


@dataclass(frozen=True)
class Proving:
    """Tests go by their ids."""

    subject: Subject
    path: str
    data: bytes

    def _job(self, tests: tuple[str, ...], files: Mapping[str, bytes]) -> Job:
        program = replace(self.subject.program, files={self.path: self.data, **files})
        return session_job(replace(self.subject, program=program, tests=tests), as_configured=False)

    def run(
        self, runner: Runner, tests: Sequence[str], files: Mapping[str, bytes]
    ) -> SessionResult:
        """These tests of one file, in this order, in a process of their own."""
        job = self._job((posixpath.dirname(self.path) or ".",), files)
        assert job.session
        order = job.session.copy()
        order["describe"], order["narrow"], order["chosen"] = False, tests, range(len(tests))
        order["seconds"] = [_TEST_SECONDS] * len(tests)
        return runner.run(replace(job, session=order, fork_at="started")).session

    def failing_alone(self, engine: Engine, tests: Sequence[str]) -> dict[str, str]:
        """With the reason. Each runs by itself, and then all run forwards and backwards."""
        groups = [*([each] for each in tests), list(tests), list(reversed(tests))]
        failing: dict[str, str] = {}
        for group, session in engine.map(partial(_run_group, self), groups):
            for failure in session.failures:
                blamed = [failure.name] if failure.name in group else group
                failing |= dict.fromkeys(filter(None, blamed), failure.outcome.reason)
        return failing

    def killed(
        self, engine: Engine, claims: Sequence[tuple[str, str, Mapping[str, bytes]]]
    ) -> set[str]:
        """A claim is a mutant's id, its test, and its files."""
        results = engine.map(partial(_kills, self), claims)
        return {claim[0] for claim, holds in results if holds}

    def failing_with_suite(self, runner: Runner, tests: Sequence[str]) -> dict[str, str]:
        """Those that fail before or after the suite, or that make one of its tests fail."""
        job = self._job(with_file(self.subject.tests, self.path), {})
        session = runner.run(job).session
        names = session.description["names"] if session.description else []
        if not set(tests) <= set(names):
            reason = session.failures[0].outcome.reason if session.failures else "it is left out"
            return dict.fromkeys(tests, f"pytest does not collect it with the suite: {reason}")
        new = [names.index(each) for each in tests]
        old = [number for number in range(len(names)) if number not in new]
        if session.passed:
            session = _run_numbers(runner, job, [*new, *old, *new] if old else new)
        if session.passed:
            return {}
        failure = session.failures[0]
        if failure.name in tests:
            return {str(failure.name): f"it fails with the suite: {failure.outcome.reason}"}
        victim = [] if failure.number is None else [failure.number]
        guilty = [x for x in new if victim and not _run_numbers(runner, job, [x, *victim]).passed]
        reason = f"{failure.name or 'the suite'} fails after it: {failure.outcome.reason}"
        return dict.fromkeys((names[each] for each in guilty or new), reason)


def _run_numbers(runner: Runner, job: Job, numbers: Sequence[int]) -> SessionResult:
    assert job.session
    order = job.session.copy()
    order["describe"], order["chosen"] = False, numbers
    return runner.run(replace(job, session=order)).session


def _run_group(proving: Proving, runner: Runner, tests: Sequence[str]) -> SessionResult:
    return proving.run(runner, tests, {})


def _kills(proving: Proving, runner: Runner, claim: tuple[str, str, Mapping[str, bytes]]) -> bool:
    _, test, files = claim
    return any(each.name == test for each in proving.run(runner, [test], files).failures)

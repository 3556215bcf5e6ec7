"""Proving new tests under pytest itself: they pass every way, and fail on their mutants."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath

from faultbook.execution.jobs import DEFAULT_MEMORY_MB, SessionResult
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.engine import Engine
from faultbook.mutation.subjects import Subject
from faultbook.pytest_runner.suite import Change, Options, Suite
from faultbook.records.model import Limits

_NEW_TEST_LIMITS = Limits(seconds=5.0, memory_mb=DEFAULT_MEMORY_MB)
_EVERY_FAILURE = Options(keep_going=True)


def with_file(tests: Sequence[str], path: str) -> tuple[str, ...]:
    """Pytest's targets, so that they take in this file."""
    is_in = any(each in ("", ".") or PurePosixPath(path).is_relative_to(each) for each in tests)
    return tuple(tests) if is_in else (*tests, path)


@dataclass(frozen=True)
class Proving:
    """Tests go by their ids."""

    subject: Subject
    path: str
    data: bytes

    @property
    def _suite(self) -> Suite:
        tests = with_file(self.subject.tests, self.path)
        program = replace(self.subject.program, tests=tests, files={self.path: self.data})
        return Suite(program, self.subject.limits)

    def run(self, runner: Runner, tests: Sequence[str], change: Change) -> SessionResult:
        """These new tests, in this order, in a process of their own."""
        suite = replace(self._suite, limits=_NEW_TEST_LIMITS)
        return suite.run(runner, change, tests, replace(_EVERY_FAILURE, narrow=True))

    def failing_alone(self, engine: Engine, tests: Sequence[str]) -> dict[str, str]:
        """With the reason. Each runs by itself, and then all run forwards and backwards."""
        groups = [*([each] for each in tests), list(tests), list(reversed(tests))]
        failing: dict[str, str] = {}
        for group, session in engine.map(partial(_run_group, self), groups):
            for failure in session.failures:
                blamed = [failure.name] if failure.name in group else group
                failing |= dict.fromkeys(filter(None, blamed), failure.outcome.reason)
        return failing

    def killed(self, engine: Engine, claims: Sequence[tuple[str, str, Change]]) -> set[str]:
        """A claim is a mutant's id, its test, and its files."""
        results = engine.map(partial(_kills, self), claims)
        return {claim[0] for claim, holds in results if holds}

    def failing_with_suite(self, runner: Runner, tests: Sequence[str]) -> dict[str, str]:
        """Those that fail before or after the suite, or that make one of its tests fail."""
        suite = self._suite
        session = suite.run(runner, {}, None, replace(_EVERY_FAILURE, describe=True))
        names = session.description["names"] if session.description else []
        if not set(tests) <= set(names):
            reason = session.failures[0].outcome.reason if session.failures else "it is left out"
            return dict.fromkeys(tests, f"pytest does not collect it with the suite: {reason}")
        assert session.description
        keys = zip(session.description["keys"], names, strict=True)
        old = [key for key, name in keys if name not in tests]
        if session.passed:
            session = suite.run(runner, {}, [*tests, *old, *tests], _EVERY_FAILURE)
        if session.passed:
            return {}
        failure = session.failures[0]
        if failure.name in tests:
            return {str(failure.name): f"it fails with the suite: {failure.outcome.reason}"}
        victim = failure.key
        guilty = [x for x in tests if victim and not suite.run(runner, {}, [x, victim]).passed]
        reason = f"{failure.name or 'the suite'} fails after it: {failure.outcome.reason}"
        return dict.fromkeys(guilty or tests, reason)


def _run_group(proving: Proving, runner: Runner, tests: Sequence[str]) -> SessionResult:
    return proving.run(runner, tests, {})


def _kills(proving: Proving, runner: Runner, claim: tuple[str, str, Change]) -> bool:
    _, test, files = claim
    return any(each.name == test for each in proving.run(runner, [test], files).failures)

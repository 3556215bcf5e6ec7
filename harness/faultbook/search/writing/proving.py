"""Proving new tests under pytest itself: they pass every way, and fail on the other versions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from pathlib import PurePosixPath

from faultbook.execution.jobs import DEFAULT_MEMORY_MB, Job, SessionFailure, SessionResult, Step
from faultbook.execution.runner import Runner
from faultbook.pytest_runner.suite import Change, Options, Suite
from faultbook.records.model import Limits
from faultbook.search.scripts.jobs import Workers

_SECONDS = 5.0  # Several times what a script may take, so that only a hang runs into it.
_MOST_PARAMETERS = 32
_NEW_TEST_LIMITS = Limits(seconds=_SECONDS, memory_mb=DEFAULT_MEMORY_MB)
_EVERY_FAILURE = Options(keep_going=True)


def with_file(tests: Sequence[str], path: str) -> tuple[str, ...]:
    """Pytest's targets, so that they take in this file."""
    is_in = any(test in ("", ".") or PurePosixPath(path).is_relative_to(test) for test in tests)
    return tuple(tests) if is_in else (*tests, path)


def _keys(tests: Sequence[str]) -> list[str]:
    """A fixture may give a test parameters. A session passes over the keys that it lacks."""
    endings = ["", *(f"#{number}" for number in range(_MOST_PARAMETERS))]
    return [test + ending for test in tests for ending in endings]


def _failed(failure: SessionFailure) -> str:
    return (failure.name or "").partition("[")[0]


@dataclass(frozen=True)
class Proving:
    """Tests go by their ids."""

    suite: Suite
    files: Mapping[str, bytes]
    """Those that hold the new tests."""

    @property
    def _suite(self) -> Suite:
        tests = reduce(with_file, self.files, self.suite.program.tests)
        return Suite(replace(self.suite.program, tests=tests, files=self.files), self.suite.limits)

    def run(
        self, runner: Runner, tests: Sequence[str], change: Change, *, keep_going: bool = True
    ) -> SessionResult:
        """These new tests, in this order, in a process of their own."""
        # A session can wait for its jobs on a folder, but not on a file that is yet to be written.
        folders = (str(PurePosixPath(path).parent) for path in self.files)
        places = zip(folders, self.files, strict=True)
        targets = {x if (runner.project.root / x).is_dir() else path for x, path in places}
        suite = Suite(replace(self._suite.program, tests=tuple(sorted(targets))), _NEW_TEST_LIMITS)
        return suite.run(runner, change, _keys(tests), Options(narrow=True, keep_going=keep_going))

    def failing_alone(self, workers: Workers, tests: Sequence[str]) -> dict[str, str]:
        """With the reason. Each runs by itself, and then all run forwards and backwards."""
        groups = dict.fromkeys([*((test,) for test in tests), tuple(tests), tuple(reversed(tests))])
        failing: dict[str, str] = {}
        for group, session in workers.map(partial(_run_group, self), groups):
            for failure in session.failures:
                blamed = (_failed(failure),) if _failed(failure) in group else group
                failing |= dict.fromkeys(blamed, failure.outcome.reason)
        return failing

    def killed(self, workers: Workers, claims: Sequence[tuple[str, str, Change]]) -> set[str]:
        """A claim is a version's id, its test, and its files."""
        results = workers.map(partial(_kills, self), claims)
        return {claim[0] for claim, holds in results if holds}

    def lines_run(
        self, runner: Runner, tests: Sequence[str]
    ) -> dict[str, Mapping[str, Sequence[int]] | None]:
        """For each test, by source, with those that run on import. None where that is unknown."""
        program = replace(self._suite.program, tests=tuple(self.files))
        steps = [Step(test, _SECONDS, "pytest") for test in tests]
        result = runner.run(Job(program, steps, trace=True, fork_at=None))
        found: dict[str, Mapping[str, Sequence[int]] | None] = dict.fromkeys(tests)
        for test, outcome in zip(tests, result.outcomes, strict=True):
            on_import, own = result.load.lines, outcome.lines if outcome else None
            if on_import is not None and own is not None:
                found[test] = {
                    x: [*on_import.get(x, ()), *own.get(x, ())] for x in {*on_import, *own}
                }
        return found

    def first_killer(
        self, runner: Runner, tests: Sequence[str], change: Change
    ) -> SessionFailure | None:
        """One that fails by itself with the change and, at that time, passes without it."""
        for failure in self.run(runner, tests, change, keep_going=False).failures[:1]:
            # Where the change keeps their file from being imported, any test will do.
            test = _failed(failure) if _failed(failure) in tests else tests[0]
            for again in self.run(runner, [test], change).failures[:1]:
                is_controlled = self.run(runner, [test], {x: runner.read(x) for x in change}).passed
                return replace(again, name=test) if is_controlled else None
        return None

    def failing_with_suite(self, runner: Runner, tests: Sequence[str]) -> dict[str, str]:
        """Those that fail before or after the suite, or that make one of its tests fail."""
        suite = self._suite
        session = suite.run(runner, {}, None, replace(_EVERY_FAILURE, describe=True))
        described = session.description["names"] if session.description else []
        names = [name.partition("[")[0] for name in described]
        if not set(tests) <= set(names):
            reason = session.failures[0].outcome.reason if session.failures else "it is left out"
            return dict.fromkeys(tests, f"pytest does not collect it with the suite: {reason}")
        assert session.description
        keys = zip(session.description["keys"], names, strict=True)
        old = [key for key, name in keys if name not in tests]
        if session.passed:
            session = suite.run(runner, {}, [*_keys(tests), *old, *_keys(tests)], _EVERY_FAILURE)
        if session.passed:
            return {}
        failure = session.failures[0]
        if _failed(failure) in tests:
            return {_failed(failure): f"it fails with the suite: {failure.outcome.reason}"}
        victim = failure.key
        guilty = [
            x for x in tests if victim and not suite.run(runner, {}, [*_keys([x]), victim]).passed
        ]
        reason = f"{failure.name or 'the suite'} fails after it: {failure.outcome.reason}"
        return dict.fromkeys(guilty or tests, reason)


def _run_group(proving: Proving, runner: Runner, tests: Sequence[str]) -> SessionResult:
    return proving.run(runner, tests, {})


def _kills(proving: Proving, runner: Runner, claim: tuple[str, str, Change]) -> bool:
    _, test, files = claim
    return any(_failed(failure) == test for failure in proving.run(runner, [test], files).failures)

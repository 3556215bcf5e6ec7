"""Making sure that a fresh session failed because of its change.

It may as well have failed by chance, for want of a test that was left out, or for what another
worker or an earlier change did to a database. So the same session must pass without the change,
and the failure must come again with it.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from faultbook.execution.jobs import SessionFailure, SessionResult
from faultbook.execution.runner import Runner
from faultbook.execution.worker.messages import REPEATS, TestKey
from faultbook.pytest_runner.suite import Change, Options, Suite

_TIMEOUT_MARGIN = 3
"""A control must end this far within a limit, or a timeout could be mere noise around it."""


class Attempt(NamedTuple):
    """With all three empty, the tests pass with the change."""

    kills: Sequence[SessionFailure] = ()
    unsteady: Sequence[SessionFailure] = ()
    """Failures that did not come again. The tests have then passed with the change."""
    broken: Sequence[SessionFailure] = ()
    """Failures of the control. Nothing is then known of the change."""


def _has_run_tests(failed: SessionResult) -> bool:
    first = failed.failures[0]
    return failed.collected and not (first.name and first.outcome.kind == "uncollected")


def _is_same(one: SessionFailure, other: SessionFailure) -> bool:
    """The detail has the exception, its message and its place."""
    is_alike = (one.key, one.outcome.detail) == (other.key, other.outcome.detail)
    return is_alike and one.outcome.kind == other.outcome.kind == "raised"


class Controls:
    """One worker's, for one suite."""

    def __init__(self, suite: Suite) -> None:
        self.suite = suite
        self._passed: set[object] = set()
        self._passed_lately: set[object] = set()

    def attempt(
        self,
        runner: Runner,
        change: Change,
        tests: Sequence[TestKey] | None,
        options: Options,
        *,
        seen_live: SessionFailure | None = None,
    ) -> Attempt:
        """`seen_live`: how the one test has just failed by swapping, around its control."""
        session = self.suite.run(runner, change, tests, options)
        if session.passed:
            return Attempt()
        failures = session.failures
        if seen_live and _is_same(failures[0], seen_live):
            return Attempt(failures)  # that control has shown this very failure to be the change's
        timed_out = any(failure.outcome.kind == "timeout" for failure in failures)
        needed = tests
        if tests and failures[-1].key in tests:
            needed = tests[: tests.index(str(failures[-1].key)) + 1]
        elif tests and not _has_run_tests(
            session
        ):  # one test of each file has all the same collected
            needed = list({test.partition("::")[0]: test for test in reversed(tests)}.values())[
                ::-1
            ]
        strict = replace(options, margin=_TIMEOUT_MARGIN) if timed_out else options
        needs_fresh = _has_run_tests(session) and not seen_live
        if broken := self.failures(runner, change, needed, strict, fresh=needs_fresh):
            return Attempt(broken=broken)
        if seen_live or timed_out or self._is_repeated(session):
            return Attempt(failures)
        kills = failures
        for _ in range(REPEATS if tests and not options.keep_going else 1):
            again = self.suite.run(runner, change, tests, options)
            if again.passed:
                return Attempt(unsteady=failures)
            names = {(failure.key or failure.name) for failure in again.failures}
            if not (kills := [x for x in kills if (x.key or x.name) in names]):
                return Attempt(broken=failures)
        return Attempt(kills)

    def _is_repeated(self, session: SessionResult) -> bool:
        """More failures in one process say nothing of a test that can't run twice in any."""
        if not _has_run_tests(session):  # so none can have failed by chance
            return session.ended
        return session.repeated and session.failures[0].key in self.suite.repeatable

    def failures(
        self,
        runner: Runner,
        change: Change,
        tests: Sequence[TestKey] | None,
        options: Options,
        *,
        fresh: bool = True,
    ) -> Sequence[SessionFailure]:
        """Of the session without the change. Unless `fresh`, an earlier pass of it will do."""
        session_key = (tests and tuple(tests), options)
        # Where a sandbox gives each job the same world, an earlier pass is as good as a new one.
        lately = runner.apart and session_key in self._passed_lately
        if lately or (not fresh and session_key in self._passed):
            return ()
        # The files are written back rather than left alone, so that the job starts the same way.
        unchanged = {path: self._original(runner, path) for path in change}
        session = self.suite.run(runner, unchanged, tests, options)
        if not session.passed:
            return session.failures
        self._passed.add(session_key)
        self._passed_lately.add(session_key)
        return ()

    def _original(self, runner: Runner, path: str) -> bytes:
        return self.suite.program.files.get(path) or runner.read(path)

    def forget(self) -> None:
        """Even in a sandbox time passes, and tests can depend on it."""
        self._passed_lately = set()

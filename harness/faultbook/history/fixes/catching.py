"""Finding today's tests that fail with a bug back: the fix's own first, the whole suite last."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from faultbook.execution.jobs import Outcome, Program, SessionFailure
from faultbook.execution.observations import Observation, Run, observe, program
from faultbook.execution.runner import Runner
from faultbook.execution.timing import Timing
from faultbook.gate.rules import ROT
from faultbook.history.carry import Lost
from faultbook.history.fixes.fix import PutBack
from faultbook.history.fixes.regressions import (
    RegressionTests,
    file_of,
    pytest_id,
    without_parameters,
)
from faultbook.history.fixes.sessions import SuiteToday, new_failures
from faultbook.records.builds import build
from faultbook.records.checks.expectations import ExpectedPass
from faultbook.records.checks.pytest_test import PytestAction
from faultbook.records.model import Check, Implementation, Limits
from faultbook.vcs.snapshots import checked_out

_MAX_TRIED = 12
_REWRITTEN = "the lines that it fixed have been rewritten, and none of its own tests shows the bug"


def as_check(test: str, label: str | None = None) -> Check:
    return Check(label or test, PytestAction(test), ExpectedPass())


def looks_like_rot(outcome: Outcome) -> bool:
    return any(name in outcome.classes for name in ROT)


class BugBench:
    """Runs single tests as the gate would run them as checks."""

    def __init__(self, runner: Runner, bug: PutBack) -> None:
        self.runner, self.bug = runner, bug
        self._repair = build(bug.repair, bug.repair, runner.read)
        self._timing = Timing(Limits())
        self.unusable: dict[str, None] = {}
        """The tests that were asked for, and that fail or are skipped on today's code."""

    def program(self, implementation: Implementation) -> Program:
        """Raises `BuildError`."""
        built = build(implementation, self.bug.repair, self.runner.read)
        return program(built, self._repair, None, self.runner.read)

    def passing_today(self, tests: Sequence[str]) -> list[str]:
        if not tests:
            return []
        run = self._run(self.bug.repair, tests, Timing(Limits()))
        self._timing.learn([run])
        self.unusable |= {each.check.label: None for each in run.observations if not each.passed}
        return [each.check.label for each in run.observations if each.passed]

    def run(self, failure: Implementation, tests: Sequence[str]) -> Run:
        """The tests must have been through `passing_today`, which sets their limits."""
        return self._run(failure, tests, self._timing)

    def _run(self, implementation: Implementation, tests: Sequence[str], timing: Timing) -> Run:
        checks = [as_check(test) for test in tests]
        return observe(self.runner, timing.job(self.program(implementation), checks), checks)

    def catches(self, tests: Iterable[str]) -> list[Observation]:
        """Those that pass today, and fail with the bug."""
        sound = self.passing_today(list(dict.fromkeys(tests))[:_MAX_TRIED])
        if not sound:
            return []
        run = self.run(self.bug.failure, sound)
        if not run.loaded:
            raise Lost(f"with the fix undone, the code does not load: {run.load.detail}")
        return [each for each in run.observations if each.caught]


@dataclass(frozen=True)
class Catch:
    tests: Sequence[str]
    alone: Sequence[Observation] = ()
    """Those that also fail when they are run as checks. Without any, there can be no record."""


class Catcher:
    def __init__(
        self,
        bench: BugBench,
        own: RegressionTests,
        suite: tuple[str, ...],
        today: SuiteToday | None = None,
    ) -> None:
        self._bench, self._own, self._suite, self._today = bench, own, suite, today
        self._files = bench.program(bench.bug.failure).files

    def catch(self) -> Catch | None:
        """None if the suite passes. Raises `Lost` if the edits are not the old bug after all."""
        own, forced = self._own, self._bench.bug.forced
        if forced and not own.units:
            raise Lost(_REWRITTEN)
        if caught := self._bench.catches(map(pytest_id, own.units)):
            return self._vetted(caught)
        for targets in self._sessions():
            # Only the fix's own tests can vouch for forced edits, wherever they are inherited.
            failures = self._failures(targets, first_only=targets == self._suite and not forced)
            names = [each.name for each in failures if each.name]
            names.sort(key=lambda name: not own.includes(name))
            names = list(filter(own.includes, names)) if forced else names
            if caught := self._bench.catches(map(without_parameters, names)):
                return self._vetted(caught)
            if self._today and names and (again := self._failing_again(targets, names)):
                return Catch(again)
        if forced:
            raise Lost(_REWRITTEN)
        return None

    def _sessions(self) -> Iterator[tuple[str, ...]]:
        own = self._own
        inherited = any(each.path not in own.files for each in own.units)
        if own.files and own.files != self._suite:
            yield own.files
        if self._suite and (inherited or own.files == self._suite or not self._bench.bug.forced):
            yield self._suite

    def _failures(self, targets: tuple[str, ...], *, first_only: bool) -> list[SessionFailure]:
        runner = self._bench.runner
        failures = new_failures(runner, self._files, targets, self._today, first_only=first_only)
        broken = [each for each in failures if each.outcome.kind == "uncollected" or not each.name]
        if broken and not new_failures(runner, {}, targets, self._today):
            last_line = (
                broken[0].outcome.detail.strip().rpartition("\n")[2].removeprefix("E").strip()
            )
            raise Lost(f"with the fix undone, the tests can't be run: {last_line}")
        return [each for each in failures if each not in broken]

    def _failing_again(self, targets: tuple[str, ...], names: Sequence[str]) -> list[str]:
        """For tests that fail only in company. One that does not fail twice is flaky."""
        again = {each.name for each in self._failures(targets, first_only=False)}
        # The fix's own files may lie outside the suite that was run on today's code.
        anyway = {each.name for each in new_failures(self._bench.runner, {}, targets, self._today)}
        return [name for name in names if name in again - anyway]

    def _vetted(self, caught: Sequence[Observation]) -> Catch:
        """A `TypeError` or the like may be the bug, or old code that no longer fits its callers.

        The tests that passed while the bug was there tell which: they would pass with it again.
        """
        if any(looks_like_rot(each.outcome) for each in caught):
            files = tuple(dict.fromkeys(file_of(each.check.label) for each in caught))
            older = [
                without_parameters(each.name)
                for each in self._failures(files, first_only=False)
                if each.name and looks_like_rot(each.outcome) and self._own.is_older(each.name)
            ]
            misfits = self._bench.catches(older)
            if misfits and not self._ended_so_before_the_fix(misfits):
                raise Lost(f"the old code does not fit today's: {misfits[0].outcome.detail}")
        return Catch([each.check.label for each in caught], caught)

    def _ended_so_before_the_fix(self, misfits: Sequence[Observation]) -> bool:
        """A test may be committed ahead of its fix, and then it did not pass with the bug."""
        checks = [each.check for each in misfits]
        with (
            checked_out(self._own.parent) as root,
            closing(Runner(replace(self._bench.runner.project, root=root))) as runner,
        ):
            run = observe(runner, Timing(Limits()).job(Program(), checks), checks)
        then = [each.outcome.classes for each in run.observations]
        return then == [each.outcome.classes for each in misfits]

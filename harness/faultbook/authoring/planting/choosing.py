"""Trying slips against a case's checks, and keeping those that make good bugs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from faultbook.authoring.planting.slips import Slip
from faultbook.errors import BaselineError
from faultbook.execution.jobs import Job, Outcome
from faultbook.execution.observations import Observation, program
from faultbook.execution.purity import is_pure
from faultbook.execution.runner import Runner
from faultbook.execution.timing import cost
from faultbook.gate.evidence import Bench
from faultbook.records.builds import Build
from faultbook.records.model import EXACT, Case, Implementation
from faultbook.search.calls.witnesses import rot_class
from faultbook.syntax.differences import applied, edits_between

UNPLANTED = Implementation("failure", withheld=True)
"""The failure of a case that has none yet."""
_ATTEMPTS = 2
_TRIALS = 60
_TRIALS_FOR_ATTEMPTS = 8
_GLANCE_SECONDS = 0.05
_SLOW_SECONDS = 0.2


class Subtlety(IntEnum):
    WRONG_ON_SOME = 0
    RAISES_ON_SOME = 1
    WRONG_ON_ALL = 2


@dataclass(frozen=True)
class PlantedBug:
    slip: Slip
    build: Build
    observations: Sequence[Observation]
    subtlety: Subtlety

    @property
    def failed(self) -> list[Observation]:
        return [observation for observation in self.observations if not observation.passed]

    @property
    def conduct(self) -> str:
        """Equal for bugs that the checks can't tell apart."""
        return repr([(x.check.label, x.outcome.value, x.outcome.classes) for x in self.failed])


class BugChooser:
    """For a case of one variant. Raises `BaselineError` if its repair fails."""

    def __init__(self, runner: Runner, case: Case, worst: Subtlety) -> None:
        self._runner, self._case, self._worst = runner, case, worst
        self._bench = bench = Bench(runner, case)
        self._checks = bench.variants[1]
        self.repair = bench.build(case.repair)
        run = bench.run_repair(self.repair)[1]
        if not run.loaded:
            raise BaselineError(f"does not load: {run.load.detail}")
        for observation in run.observations:
            if not observation.passed:
                raise BaselineError(f'fails "{observation.check.label}": {observation.reason()}')
        self._costs = [cost(observation.outcome) for observation in run.observations]
        self._slow = sum(self._costs) > _SLOW_SECONDS
        self._tried: dict[Slip, PlantedBug | None] = {}

    def choose(self, slips: Sequence[Slip], count: int) -> list[list[PlantedBug]]:
        """Up to `count` failures, each followed by its attempts."""
        source = self.repair.source
        if len(slips) > _TRIALS and not self._slow:
            slips = self._reached(slips)
        failures = self._best(slips, count, count * (5 if self._slow else _TRIALS), [])
        chosen = []
        for failure in failures:
            # Another slip on the same line is what a wrong fix looks like.
            line = failure.slip.line(source)
            near = [slip for slip in slips if slip.line(source) == line][:_TRIALS_FOR_ATTEMPTS]
            others = [*self._tried] if self._slow else [*near, *self._tried, *slips]
            attempts = self._best(others, _ATTEMPTS, 2 * _TRIALS_FOR_ATTEMPTS, failures)
            chosen.append([failure, *(attempts or [x for x in failures if x is not failure][:1])])
        return chosen

    def _best(
        self, slips: Sequence[Slip], count: int, trials: int, taken: Sequence[PlantedBug]
    ) -> list[PlantedBug]:
        """It stops at `count` of the best kind, or after so many trials if it has that many."""
        found: dict[str, PlantedBug] = {}
        known, before = {bug.conduct for bug in taken}, len(self._tried)
        for slip in slips:
            if slip not in self._tried:
                if len(self._tried) - before >= trials and (taken or len(found) >= count):
                    break
                self._tried[slip] = self._trial(slip)
            if (bug := self._tried[slip]) and bug.conduct not in known:
                found.setdefault(bug.conduct, bug)
            if sum(bug.subtlety == Subtlety.WRONG_ON_SOME for bug in found.values()) >= count:
                break
        return sorted(found.values(), key=lambda bug: bug.subtlety)[:count]

    def _job(self, built: Build) -> Job:
        loaded = program(built, self.repair, self._case.contract.entry, self._runner.read)
        return self._bench.timing.job(loaded, self._checks)

    def _reached(self, slips: Sequence[Slip]) -> Sequence[Slip]:
        """Most of a large file has nothing to do with the entry."""
        outcomes = self._runner.run(replace(self._job(self.repair), trace=True)).outcomes
        key, source = self.repair.path or "", self.repair.source
        lines = {
            n
            for outcome in outcomes
            if outcome and outcome.lines
            for n in outcome.lines.get(key, ())
        }
        return [slip for slip in slips if slip.line(source) in lines] or slips

    def _trial(self, slip: Slip) -> PlantedBug | None:
        built = replace(self.repair, source=slip.apply(self.repair.source))
        job = self._job(built)
        limits = (max(_GLANCE_SECONDS, 3 * seconds) for seconds in self._costs)
        steps = [replace(step, seconds=s) for step, s in zip(job.steps, limits, strict=True)]
        pure = all(check.action.is_contained() for check in self._checks) and is_pure(built.source)
        seen: list[Observation] = []

        def is_hopeless(index: int, outcome: Outcome) -> bool:
            """A hang or a mistyped name fools nobody."""
            check = self._checks[index]
            passed = check.expectation.accepts(outcome, check.tolerance or EXACT)
            if not passed and (outcome.kind not in ("returned", "raised") or rot_class(outcome)):
                return True
            seen.append(Observation(check, outcome, passed))
            return False

        self._runner.run(replace(job, steps=steps, pure=pure), is_hopeless)
        subtlety = _subtlety(seen) if len(seen) == len(steps) else None
        if subtlety is None or subtlety > self._worst:
            return None
        return PlantedBug(slip, built, seen, subtlety)


def _subtlety(seen: Sequence[Observation]) -> Subtlety | None:
    failed = [observation for observation in seen if not observation.passed]
    raises = any(x.culprit.classes and "AssertionError" not in x.culprit.classes for x in failed)
    if not failed:
        return None
    if len(failed) < len(seen):
        return Subtlety.RAISES_ON_SOME if raises else Subtlety.WRONG_ON_SOME
    return None if raises else Subtlety.WRONG_ON_ALL


def with_bugs(case: Case, repair: Build, bugs: Sequence[PlantedBug]) -> Case:
    """The first is its failure, and the others its attempts."""
    failure, *attempts = _implementations(repair, bugs)
    first = bugs[0].failed[0]
    symptom = f'It fails "{first.check.label}": {first.reason()}'
    return replace(
        case,
        symptom=symptom.encode(errors="replace").decode(),
        failure=failure,
        attempts={attempt.name: attempt for attempt in attempts},
    )


def _implementations(repair: Build, bugs: Sequence[PlantedBug]) -> Iterator[Implementation]:
    for number, bug in enumerate(bugs):
        source = bug.build.source
        edits = edits_between(repair.source, source) or ()
        exact = bool(edits) and applied(edits, repair.source, python=True) == source
        yield Implementation(
            f"slip-{number}" if number else "failure",
            source=None if exact else source,
            edits=edits if exact else (),
            caught_by=(bug.failed[0].check.label,),
        )

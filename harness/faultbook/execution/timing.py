"""What the repair's runs allow other implementations: how long to take, and where to be lazy."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from faultbook.execution.jobs import DEFAULT_MEMORY_MB, Job, Outcome, Program, Step
from faultbook.execution.observations import Run, with_tests
from faultbook.records.model import Check, Limits

REPAIR_SECONDS = 60.0
FLOOR_SECONDS = 2.0
FACTOR = 10
# Starting pytest, or an interpreter's first imports, can take this long with nothing wrong.
LOAD_FLOOR_SECONDS = 5.0
_PATIENT_FACTOR = 100
_CACHE_FACTOR = 3


def allowance(cost: float, least: float, slowest_before: float, floor: float) -> float:
    """How long a mutant may take over a check or a test before it counts as timed out.

    From what the unchanged code took: usually, at the least, and on the slowest earlier check.
    Where waiting is cheap, a mutant that is right but slow gets the time to show it. And a check
    may be quick only because an earlier one filled a cache, which the mutant need not fill.
    """
    patience = min(_PATIENT_FACTOR * least, FLOOR_SECONDS)
    return max(patience, hurried_allowance(cost, slowest_before, floor))


def hurried_allowance(cost: float, slowest_before: float, floor: float) -> float:
    """For a mutant that has shown itself to be endless."""
    return max(floor, FACTOR * cost, _CACHE_FACTOR * slowest_before)


def cost(outcome: Outcome) -> float:
    """CPU seconds; or, for a check that sleeps or waits on a subprocess, that time."""
    return outcome.cpu + outcome.waited


@dataclass
class Timing:
    """The limits for a case: the repair's, and after `learn` those of what is set against it."""

    limits: Limits
    load: float | None = None
    """What loading the repair cost. None until it has run."""
    seconds: dict[str, float] = field(default_factory=dict)
    iterators: dict[str, frozenset[str]] = field(default_factory=dict)
    """By label, the places at which the repair's result holds an iterator."""

    def learn(self, runs: Iterable[Run]) -> None:
        """Takes the repair's times."""
        for run in runs:
            self.load = max(self.load or 0.0, cost(run.load))
            for observation in run.observations:
                label = observation.check.label
                spent = 0.0 if observation.outcome.kind == "timeout" else cost(observation.outcome)
                self.seconds[label] = max(self.seconds.get(label, 0.0), spent)
                if observation.outcome.kind == "returned":
                    known = self.iterators.get(label, frozenset())
                    self.iterators[label] = known.union(observation.outcome.iterators)

    def _limit(self, check: Check, floor: float) -> float:
        if self.limits.seconds:
            return self.limits.seconds
        if self.load is None:
            return REPAIR_SECONDS
        return max(floor, FACTOR * self.seconds.get(check.label, 0.0))

    def _load_limit(self) -> float:
        if self.load is None:
            return max(LOAD_FLOOR_SECONDS, self.limits.seconds or REPAIR_SECONDS)
        return max(LOAD_FLOOR_SECONDS, self.limits.seconds or 0.0, FACTOR * self.load)

    def job(self, program: Program, checks: Sequence[Check], floor: float = FLOOR_SECONDS) -> Job:
        configured = self.limits.seconds
        steps = [
            Step(
                check.action.payload(),
                self._limit(check, floor),
                check.action.driver,
                iterators=self.iterators.get(check.label),
            )
            for check in checks
        ]
        return Job(
            with_tests(program, checks),
            steps,
            load_seconds=self._load_limit(),
            memory_mb=self.limits.memory_mb or DEFAULT_MEMORY_MB,
            # One hang settles the repair's verdict, so no further one is worth a minute.
            seconds_after_timeout=FLOOR_SECONDS if self.load is None and not configured else None,
        )

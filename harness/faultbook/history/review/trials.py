"""Setting mutants against all that guards their files: the suite, and the checks of records."""

from collections.abc import Collection, Iterable, Sequence
from typing import Literal

from faultbook.execution.scheduling.engine import Engine
from faultbook.mutation.mutant_result import DETECTED, UNDETECTED, Trial
from faultbook.mutation.mutants import Mutant
from faultbook.mutation.observer import Observer
from faultbook.mutation.planning import Prepared
from faultbook.mutation.scheduling import Scheduler

Placed = tuple[str, Mutant]
"""With the path of its file."""
Fate = Literal["caught", "survived", "pending", "untried"]
"""`pending` has passed its likeliest killers, but not yet the whole suite."""
_MOST_NEAREST = 3
"""Files of tests. The search has to run each, to see its calls."""


class Trials:
    def __init__(
        self, engine: Engine, prepared: Sequence[Prepared], new_tests: Collection[str]
    ) -> None:
        self.prepared = prepared
        self._plans = [own.plan for own in prepared]
        for suite in filter(None, (plan.suite for plan in self._plans)):
            suite.favoured = {key for key in suite.names if key.partition("#")[0] in new_tests}
        self._scheduler = Scheduler(engine, self._plans, Observer(), matrix=False, alone=False)

    def covers(self, path: str) -> bool:
        return bool(self._places(path))

    def is_reached(self, path: str, mutant: Mutant) -> bool:
        return any(self._plans[x].is_shown_as_reached(path, mutant) for x in self._places(path))

    def is_swappable(self, path: str, mutant: Mutant) -> bool:
        suites = filter(None, (self._plans[place].suite for place in self._places(path)))
        return all(mutant.in_function and x.reach(path, mutant).is_swappable for x in suites)

    def nearest_tests(self, path: str, mutant: Mutant) -> tuple[str, ...]:
        """The files whose tests run it, or else code near it. A whole suite is slow to record."""
        suites = (self._plans[place].suite for place in self._places(path))
        if not (suite := next(filter(None, suites), None)):
            return ()
        tests = suite.ranked(path, mutant) or (suite.likely(path, mutant) if suite.coverage else ())
        files = dict.fromkeys(test.partition("::")[0] for test in tests)
        return tuple(files)[:_MOST_NEAREST]

    def screen(self, mutants: Iterable[Placed]) -> None:
        self._scheduler.run(self._trials(mutants), confirm=False)

    def confirm(self, mutants: Iterable[Placed]) -> None:
        self._scheduler.run(self._trials(x for x in mutants if self.fate(*x) == "pending"))

    def fate(self, path: str, mutant: Mutant) -> Fate:
        results = list(map(self._scheduler.results.get, self._trials([(path, mutant)])))
        statuses = [result.status for result in results if result]
        if any(status in DETECTED for status in statuses):
            return "caught"
        if len(statuses) < len(results):
            return "untried"
        return "survived" if all(status in UNDETECTED for status in statuses) else "pending"

    def _places(self, path: str) -> list[int]:
        return [
            place
            for place, own in enumerate(self.prepared)
            if path in own.mutants and path not in own.left_out
        ]

    def _trials(self, mutants: Iterable[Placed]) -> list[Trial]:
        placed = dict.fromkeys(mutants)
        trials = [Trial(at, path, mutant) for path, mutant in placed for at in self._places(path)]
        return sorted(trials, key=lambda trial: trial.plan)

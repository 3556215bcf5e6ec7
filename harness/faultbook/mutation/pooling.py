"""Sharing runs of the whole suite between the mutants that their own tests did not kill.

Each has passed its likeliest killers by itself, so nearly all of them survive, and one run that
passes confirms many. Two changes can hide each other, though, so those that are likely to are kept
apart, and `exposure.py` checks the rest.
"""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from faultbook.execution.worker.messages import TestKey
from faultbook.mutation.mutant_result import MutantResult, Trial
from faultbook.mutation.suite_plan import SuitePlan

_ALONE_SECONDS = 4.0
"""Where all can be run alone in this much of one core's time, none shares a run."""

Span = tuple[int, int]
"""Offsets in a source."""


class Pool(NamedTuple):
    trials: tuple[Trial, ...]
    owed: Sequence[TestKey] | None
    """The tests that they have still to pass. None is the whole suite."""
    is_narrowed: bool = False
    """Whether those are the tests that a larger pool failed."""
    was_swapped: bool = False
    """Whether each mutant has met them in a live process."""
    watched: Mapping[Trial, frozenset[TestKey]] = {}
    """Those that another could hide, each with the tests that it has missed so far."""


@dataclass
class _Forming:
    is_reached: bool
    """Whether any test was seen to reach its mutants."""
    in_functions: bool
    members: list[Trial] = field(default_factory=list)
    spans: defaultdict[str, list[Span]] = field(default_factory=lambda: defaultdict(list))
    """By file and in order, the parts that they keep to themselves."""
    changes: set[frozenset[str]] = field(default_factory=set)

    def take(self, trial: Trial, span: Span, change: frozenset[str] | None) -> bool:
        """False if there is no room for it."""
        spans = self.spans[trial.key]
        place = bisect(spans, span)
        neighbours = spans[max(place - 1, 0) : place + 1]
        if change in self.changes or any(
            span[0] <= end and start <= span[1] for start, end in neighbours
        ):
            return False
        self.members.append(trial)
        spans.insert(place, span)
        if change:
            self.changes.add(change)
        return True


class Pools:
    """Of one suite."""

    def __init__(self, plan: SuitePlan, *, alone: bool) -> None:
        self._plan, self._alone = plan, alone
        self._pools: list[_Forming] = []
        self._count = self._unseen = 0
        self._unmet: set[Trial] = set()

    def add(self, trial: Trial, screened: MutantResult) -> None:
        mutant, reach = trial.mutant, self._plan.reach(trial.key, trial.mutant)
        is_unmet = reach.is_reached and not screened.met_its_tests
        is_unseen = reach.is_reached and not reach.is_swappable
        self._count += 1
        self._unseen += is_unseen
        if is_unmet:
            self._unmet.add(trial)
        span = self._room(trial, whole_function=is_unmet and mutant.in_function)
        # Its killer may not have seen it alone. A key that is changed alike where it is written and
        # read is no change, and nor is a sign that is changed one way here and the other way there.
        old = self._plan.sources[trial.key][mutant.start : mutant.end]
        change = frozenset((old, mutant.replacement)) if is_unseen or is_unmet else None
        # No probe shows whether a constant still counts in a changed function, so they never meet.
        sort = reach.is_reached, mutant.in_function
        for pool in self._pools:
            if (pool.is_reached, pool.in_functions) == sort and pool.take(trial, span, change):
                return
        self._pools.append(_Forming(*sort))
        self._pools[-1].take(trial, span, change)

    def _room(self, trial: Trial, *, whole_function: bool) -> Span:
        """What it keeps to itself. In its function, another could count down what it counts up.

        On its lines, one could undo it even though each has passed its tests alone: a test may be
        stricter after those before it.
        """
        mutant, source = trial.mutant, self._plan.sources[trial.key]
        if whole_function:
            starts = self._plan.line_starts[trial.key]
            return starts[mutant.function[0] - 1], starts[mutant.function[1]] - 1
        end = source.find("\n", mutant.end)
        return source.rfind("\n", 0, mutant.start) + 1, len(source) if end < 0 else end

    @property
    def _run_seconds(self) -> float:
        return self._plan.description["total_seconds"]

    def pools(self) -> list[Pool]:
        coverage = self._plan.coverage
        # What no test was seen to run can be noticed only by the tests that probes can't follow.
        unseeing = coverage.opaque if coverage and not coverage.opaque_start else None
        alone = self._alone or self._count * self._run_seconds <= _ALONE_SECONDS
        return [
            Pool(
                part,
                None if pool.is_reached else unseeing,
                watched=dict.fromkeys(self._unmet.intersection(part), frozenset()),
            )
            for pool in self._pools
            for part in (zip(pool.members) if alone else [tuple(pool.members)])
        ]

    def seconds(self, jobs: int) -> float:
        """About how long so many workers will take over them."""
        description = self._plan.description
        runs = self._count if self._alone else sum(pool.is_reached for pool in self._pools)
        wall = max(self._run_seconds, description["wall_seconds"])
        # A member that can't be swapped mostly needs a process of its own.
        return math.ceil(runs / jobs) * wall + self._unseen * self._plan.start_seconds / jobs

"""Sharing runs of the whole suite between the mutants that their own tests did not kill.

Each has passed its likeliest killers by itself, so nearly all of them survive, and one run that
passes confirms many. One change can hide another, though. So a mutant that has not passed all its
tests by itself passes them in two pools, which have no other member in common. Those that are
likely to hide it stay out of the first, and `exposure.py` checks that it is still run.
"""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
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
    members: list[Trial] = field(default_factory=list)
    unmet: list[Trial] = field(default_factory=list)
    """Those of them that have not passed all their tests by themselves."""
    spans: defaultdict[str, list[Span]] = field(default_factory=lambda: defaultdict(list))
    """By file and in order, the parts that they keep to themselves."""
    marks: set[Hashable] = field(default_factory=set)
    """What no two of them may have in common."""

    def take(self, trial: Trial, span: Span, marks: Collection[Hashable]) -> bool:
        """False if there is no room for it."""
        spans = self.spans[trial.key]
        place = bisect(spans, span)
        neighbours = spans[max(place - 1, 0) : place + 1]
        if not self.marks.isdisjoint(marks) or any(
            span[0] <= end and start <= span[1] for start, end in neighbours
        ):
            return False
        self.members.append(trial)
        spans.insert(place, span)
        self.marks.update(marks)
        return True


class _Sort(NamedTuple):
    """No probe shows whether a constant still counts in a changed function, so they go apart."""

    is_reached: bool
    in_function: bool


class Pools:
    """Of one suite."""

    def __init__(self, plan: SuitePlan, *, alone: bool) -> None:
        self._plan, self._alone = plan, alone
        self._pools: defaultdict[_Sort, list[_Forming]] = defaultdict(list)
        self.trials: list[Trial] = []
        self._unseen = 0
        self._homes: dict[Trial, _Forming] = {}
        """The first pool of each that is unmet."""

    def add(self, trial: Trial, screened: MutantResult) -> None:
        mutant, reach = trial.mutant, self._plan.reach(trial.key, trial.mutant)
        is_unmet = reach.is_reached and not screened.met_its_tests
        is_unseen = reach.is_reached and not reach.is_swappable
        self.trials.append(trial)
        self._unseen += is_unseen
        span = self._room(trial, whole_function=is_unmet and mutant.in_function)
        marks = [self._change(trial)] if is_unseen or is_unmet else []
        open_ = pools = self._pools[_Sort(reach.is_reached, mutant.in_function)]
        if is_unmet:
            # Each of a pool's unmet members needs another second pool, so a square is cheapest.
            roomy = (pool for pool in pools if len(pool.unmet) <= self._reached_count)
            open_ = sorted(roomy, key=lambda pool: len(pool.unmet))
        home = _place(trial, span, marks, open_, pools)
        if is_unmet:
            home.unmet.append(trial)
            self._homes[trial] = home

    def _change(self, trial: Trial) -> frozenset[str]:
        """A key that is changed alike where it is written and read is no change, and nor is a sign
        that is changed one way here and the other way there."""
        _, key, mutant = trial
        return frozenset((self._plan.sources[key][mutant.start : mutant.end], mutant.replacement))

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

    @property
    def _reached_count(self) -> int:
        return sum(len(pools) for sort, pools in self._pools.items() if sort.is_reached)

    @property
    def _wall_seconds(self) -> float:
        return max(self._run_seconds, self._plan.description["wall_seconds"])

    def _shared_waves(self, jobs: int) -> int:
        shared = (x for pools in self._pools.values() for x in pools if len(x.members) > 1)
        second = max((len(pool.unmet) for pool in shared), default=0)
        return math.ceil(self._reached_count / jobs) + math.ceil(second / jobs)

    def _apart_waves(self, jobs: int) -> int:
        """If each that is unmet has a run to itself, and so needs no second."""
        reached = (x for sort, pools in self._pools.items() if sort.is_reached for x in pools)
        runs = len(self._homes) + sum(len(pool.members) > len(pool.unmet) for pool in reached)
        return math.ceil(runs / jobs)

    def first(self, jobs: int) -> Iterator[Pool]:
        """For so many workers."""
        coverage = self._plan.coverage
        # What no test was seen to run can be noticed only by the tests that probes can't follow.
        unseeing = coverage.opaque if coverage and not coverage.opaque_start else None
        all_alone = self._alone or len(self.trials) * self._run_seconds <= _ALONE_SECONDS
        unmet_alone = self._apart_waves(jobs) <= self._shared_waves(jobs)
        for sort, pools in self._pools.items():
            for pool in pools:
                alone = pool.members if all_alone else pool.unmet if unmet_alone else []
                rest = tuple(trial for trial in pool.members if trial not in alone)
                for part in filter(None, [rest, *zip(alone)]):
                    owed = None if sort.is_reached else unseeing
                    yield Pool(part, owed, watched=self._watched(part))

    def needs_second(self, trial: Trial, passed: Pool) -> bool:
        return trial in self._homes and (len(passed.trials) > 1 or passed.owed is not None)

    def second(self, passed: Iterable[Trial]) -> list[Pool]:
        """For those that have passed their first pool, and need another."""
        pools: list[_Forming] = []
        for trial in filter(self._homes.__contains__, passed):
            span = self._room(trial, whole_function=False)
            _place(trial, span, [id(self._homes[trial])], pools, pools)
        return [
            Pool(tuple(x.members), self._reaching(x.members), watched=self._watched(x.members))
            for x in pools
        ]

    def _watched(self, trials: Sequence[Trial]) -> dict[Trial, frozenset[TestKey]]:
        return {trial: frozenset() for trial in trials if trial in self._homes}

    def _reaching(self, trials: Sequence[Trial]) -> Sequence[TestKey] | None:
        reaches = [self._plan.reach(key, mutant) for _, key, mutant in trials]
        if any(reach.imports for reach in reaches):
            return None
        return self._plan.debt({test for reach in reaches for test in reach.tests})

    def seconds(self, jobs: int) -> float:
        """About how long so many workers will take over them."""
        waves = min(self._shared_waves(jobs), self._apart_waves(jobs))
        if self._alone:
            waves = math.ceil(len(self.trials) / jobs)
        # A member that can't be swapped mostly needs a process of its own.
        return waves * self._wall_seconds + self._unseen * self._plan.start_seconds / jobs


def _place(
    trial: Trial,
    span: Span,
    marks: Collection[Hashable],
    open_: Sequence[_Forming],
    pools: list[_Forming],
) -> _Forming:
    """In the first open pool that has room, or else in a new one."""
    for pool in open_:
        if pool.take(trial, span, marks):
            return pool
    pools.append(_Forming())
    pools[-1].take(trial, span, marks)
    return pools[-1]

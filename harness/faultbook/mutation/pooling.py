"""Sharing runs of the whole suite between the mutants that their own tests did not kill.

Each has passed its likeliest killers by itself, so nearly all of them survive, and one run that
passes confirms many. Two changes can hide each other, though, so those that might are kept apart.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from faultbook.execution.worker.messages import TestKey
from faultbook.mutation.mutant_result import MutantResult, Trial
from faultbook.mutation.mutants import position
from faultbook.mutation.suite_plan import SuitePlan

_ALONE_SECONDS = 4.0
"""Where all can be run alone in this much of one core's time, none shares a run."""
_FEATURE = 3
"""Functions. A mutant that skips fewer has mostly dropped the call of one helper."""


class Pool(NamedTuple):
    trials: tuple[Trial, ...]
    owed: Sequence[TestKey] | None
    """The tests that they have still to pass. None is the whole suite."""
    is_narrowed: bool = False
    """Whether those are the tests that a larger pool failed."""
    was_swapped: bool = False
    """Whether each mutant has met them in a live process."""


class _Forming(NamedTuple):
    members: list[Trial]
    claims: set[Hashable]
    is_reached: bool
    """Whether any test was seen to reach them."""
    company: Hashable


class Pools:
    """Of one suite."""

    def __init__(self, plan: SuitePlan, *, alone: bool) -> None:
        self._plan, self._alone = plan, alone
        self._pools: list[_Forming] = []
        self._count = self._unseen = 0

    def add(self, trial: Trial, screened: MutantResult) -> None:
        reach = self._plan.reach(trial.key, trial.mutant)
        claims = set(self._claims(trial, screened.met_its_tests))
        self._count += 1
        self._unseen += reach.is_reached and not reach.is_swappable
        # One that keeps functions from being called hides the mutants in and behind those. It is
        # kept from the many that don't, and from all others if it is a whole feature's switch.
        company: Hashable = (
            trial if screened.switches_off >= _FEATURE else screened.switches_off > 0
        )
        for pool in self._pools:
            is_alike = (pool.is_reached, pool.company) == (reach.is_reached, company)
            if is_alike and pool.claims.isdisjoint(claims):
                pool.members.append(trial)
                pool.claims.update(claims)
                return
        self._pools.append(_Forming([trial], claims, reach.is_reached, company))

    def _claims(self, trial: Trial, met_its_tests: bool) -> Iterator[Hashable]:
        """No two mutants of a pool have one in common."""
        mutant, source = trial.mutant, self._plan.sources[trial.key]
        reach = self._plan.reach(trial.key, mutant)
        if mutant.in_function and reach.is_reached and not met_its_tests:
            first, last = mutant.function  # as when one counts up, and the other down
        else:
            first, last = (position(source, offset)[0] for offset in (mutant.start, mutant.end))
        yield from ((trial.key, line) for line in range(first, last + 1))
        if reach.is_reached and not reach.is_swappable:
            # No test may have seen it alone, and a name that is changed alike twice is no change.
            yield source[mutant.start : mutant.end], mutant.replacement

    @property
    def _run_seconds(self) -> float:
        return self._plan.description["total_seconds"]

    def pools(self) -> list[Pool]:
        coverage = self._plan.coverage
        # What no test was seen to run can be noticed only by the tests that probes can't follow.
        unseeing = coverage.opaque if coverage and not coverage.opaque_start else None
        alone = self._alone or self._count * self._run_seconds <= _ALONE_SECONDS
        return [
            Pool(part, None if reached else unseeing)
            for members, _, reached, _ in self._pools
            for part in ([(trial,) for trial in members] if alone else [tuple(members)])
        ]

    def seconds(self, jobs: int) -> float:
        """About how long so many workers will take over them."""
        description = self._plan.description
        runs = self._count if self._alone else sum(pool.is_reached for pool in self._pools)
        wall = max(self._run_seconds, description["wall_seconds"])
        # A member that can't be swapped mostly needs a process of its own.
        return math.ceil(runs / jobs) * wall + self._unseen * self._plan.start_seconds / jobs

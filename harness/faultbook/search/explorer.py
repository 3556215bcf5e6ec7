"""Breeding test cases from those that did something new, as a fuzzer does.

A new test case comes from one of three sources. Steering moves a number towards the edge of a
comparison. The queue has the edits that the diff speaks for, the likeliest first. Random variation
of the corpus fills the rest. A subclass says how its form of test case is run and changed.
"""

import heapq
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Collection, Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import count
from random import Random
from typing import Generic, Protocol, TypeVar

from faultbook.search.corpus import Corpus, T
from faultbook.search.recorder import ABOVE, BELOW, EQUAL
from faultbook.search.steering import Steering

_RANDOM_EVERY = 4  # So that a long queue does not keep what no edit foresaw from being tried.
_CASES_A_STEERING = 12  # Of a step. Each asks for about four at a time, and breeding gets the rest.
_RECENT = 200


class Keyed(Protocol):
    @property
    def key(self) -> Hashable: ...


Case = TypeVar("Case", bound=Keyed)


class Explorer(ABC, Generic[Case, T]):
    def __init__(self, rng: Random) -> None:
        self.rng, self.corpus = rng, Corpus[T]()
        self.count = 0
        """Of the trials that ran."""
        self.distinct = 0
        """Of the test cases that were tried, without those that steering repeats."""
        self._seen: set[Hashable] = set()
        self._recent: deque[T] = deque(maxlen=_RECENT)
        """Breeding from these wanders on where no branch shows the way."""
        self._favoured: list[T] = []
        self._diverging: list[T] = []
        """Where the other version went another way, which may yet reach the result."""
        self._queue: list[tuple[float, int, Case | None, Iterable[tuple[float, Case]]]] = []
        self._order, self._bred = count(), count(1)
        self._at_site: dict[int, list[tuple[bool, T]]] = {}
        self._sides: dict[int, int] = {}
        self._steered: Counter[int] = Counter()
        self._steerings: list[tuple[Steering[Case, None], list[Case]]] = []

    @abstractmethod
    def _run(self, cases: Sequence[Case], deadline: float) -> dict[Hashable, T]:
        """By their keys. It hands each trial that is fit to breed from to `_keep`."""

    @abstractmethod
    def _varied(self) -> Case | None:
        """A random child of a `_parent`."""

    @abstractmethod
    def _cost(self, trial: T) -> tuple[float, ...]:
        """Lower for a better parent."""

    @abstractmethod
    def _steering(self, start: T, site: int) -> Steering[Case, None]:
        """Of one of its numbers, towards the edge of this comparison."""

    def _admits(self, case: Case) -> bool:
        return True

    def favour(self, trials: Sequence[T]) -> None:
        """Breeds more from these, until others are favoured."""
        self._favoured = list(trials)

    def enqueue(self, rank: float, edits: Iterable[tuple[float, Case]]) -> None:
        """The edits are listed only once `rank` is the lowest, and theirs are added to it."""
        heapq.heappush(self._queue, (rank, next(self._order), None, edits))

    def step(self, size: int, sites: Collection[int], deadline: float) -> list[T]:
        """Tries about `size` test cases. Steering prefers the comparisons in `sites`."""
        for _ in range(max(1, size // _CASES_A_STEERING) - len(self._steerings)):
            self._start_steering(sites)
        steered = [case for _, cases in self._steerings for case in cases]
        bred = (self._breed() for _ in range(max(size // 2, size - len(steered))))
        trials = self._attempt([*steered, *filter(None, bred)], deadline, again=len(steered))
        active, self._steerings = self._steerings, []
        for steering, cases in active:
            with suppress(StopIteration, OverflowError):
                answers = [trials.get(case.key) for case in cases]
                self._steerings.append((steering, steering.send(answers)))
        return list(trials.values())

    def attempt(self, cases: Sequence[Case], deadline: float) -> list[T]:
        """Those that were tried before are left out."""
        return list(self._attempt(cases, deadline, again=0).values())

    def _attempt(self, cases: Sequence[Case], deadline: float, again: int) -> dict[Hashable, T]:
        """The first `again` run even if they have run before."""
        chosen = {}
        for at, case in enumerate(cases):
            is_new = case.key not in self._seen
            if (is_new or at < again) and self._admits(case):
                self._seen.add(case.key)
                self.distinct += is_new
                chosen[case.key] = case
        return self._run(list(chosen.values()), deadline) if chosen else {}

    def _keep(self, trial: T, shown: Iterable[Hashable], size: int, *, outside: bool) -> bool:
        """Whether it joins the corpus. One `outside` the domain is the last to be steered."""
        is_kept = self.corpus.offer(trial, shown, size)
        for site in trial.gaps:
            if not outside:
                self._sides[site] = self._sides.get(site, 0) | trial.sides[site]
            if is_kept and not (outside and site in self._sides):
                self._at_site.setdefault(site, []).append((outside, trial))
        return is_kept

    def _breed(self) -> Case | None:
        if next(self._bred) % _RANDOM_EVERY or not self.corpus.trials:
            while self._queue:
                base, _, case, edits = heapq.heappop(self._queue)
                if case and case.key not in self._seen:
                    return case
                for rank, edit in edits:
                    # A little noise, or the edits of one place would all come before the next.
                    place = base + rank + self.rng.random() / 2, next(self._order)
                    heapq.heappush(self._queue, (*place, edit, ()))
        return self._varied()

    def _parent(self) -> T | None:
        """None stands for one of the test cases that the search started from."""
        roll, kept = self.rng.random(), self.corpus.trials
        if not kept or roll < 0.2:
            return None
        if roll < 0.55 and (promising := self._promising()):
            return promising
        return self._better_of_two(self._recent if roll > 0.85 and self._recent else kept)

    def _promising(self) -> T | None:
        # Two versions that are built differently diverge everywhere, which points nowhere.
        rare = self._diverging if len(self._diverging) < self.count / 3 else []
        pool = rare or self._favoured
        return self._better_of_two(pool) if pool else None

    def _better_of_two(self, pool: Sequence[T]) -> T:
        """A tournament favours the simpler, and shuts none out."""
        return min(self.rng.choices(pool, k=2), key=self._cost)

    def _is_explored(self, site: int) -> bool:
        return self._sides.get(site) == BELOW | EQUAL | ABOVE

    def _start_steering(self, wanted: Collection[int]) -> None:
        rng, sites = self.rng, list(self._at_site)
        if not sites:
            return
        # Most weight goes to wanted comparisons, and to those that have yet to come out every way.
        weights = [
            (12 if site in wanted else 1)
            * (1 if self._is_explored(site) else 6)
            / (8 + self._steered[site])
            for site in sites
        ]
        site = rng.choices(sites, weights)[0]
        self._steered[site] += 1
        near = rng.choices(self._at_site[site], k=rng.choice([1, 1, 4, 40]))
        _, start = min(near, key=lambda entry: (entry[0], abs(entry[1].gaps[site])))
        if rng.random() < 0.4 and (promising := self._promising()) and site in promising.gaps:
            start = promising
        steering = self._steering(start, site)
        with suppress(StopIteration, OverflowError):
            self._steerings.append((steering, next(steering)))

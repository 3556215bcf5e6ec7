"""The search: explore today's code, and set each other version against what was found.

It goes in rounds. Each round tries new test cases, and gives every version those that reach its
change. A version stays in the search for a while after its first witness, which is seldom the best.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, Generic, Protocol, TypeVar

from faultbook.search.corpus import T, Trial, comparisons
from faultbook.search.explorer import Explorer

_IDLE_ROUNDS = 10  # With nothing new to try. A domain as small as two booleans is soon exhausted.
_PROVEN = 4  # Witnesses of other versions that each version meets too.


class Version(Protocol):
    """Code that is to be told from today's."""

    @property
    def sites(self) -> Collection[int]:
        """The comparisons that bear on its change."""

    @property
    def patience(self) -> int | None:
        """Rounds that go to looking for a better witness. None while it has no witness."""

    def is_reached_by(self, trial: Any) -> bool: ...


V = TypeVar("V", bound=Version)
V_contra = TypeVar("V_contra", bound=Version, contravariant=True)


class Baseline(Protocol[T, V_contra]):
    """Today's code, under one form of test case."""

    @property
    def explorer(self) -> Explorer[Any, T]: ...

    @property
    def batch(self) -> int:
        """How many test cases are tried at a time."""

    @property
    def is_quick(self) -> bool:
        """Whether a round takes so little time that the clock need not be asked."""

    def explore(self, sites: set[int], deadline: float) -> list[T]:
        """One round's trials, of those that may become a witness."""

    def challenge(self, version: V_contra, trials: list[T], deadline: float) -> T | None:
        """Improves the version's witness if it can. Gives the trial that is its witness now."""


class Search(Generic[T, V]):
    def __init__(self, baselines: Sequence[Baseline[T, V]], versions: Sequence[V]) -> None:
        self._versions, self._round = versions, 0
        self._effort = dict.fromkeys(baselines, 0.0)
        self._found_in: dict[V, int] = {}
        """The round of each one's first witness."""
        self._met: dict[V, set[object]] = defaultdict(set)
        """The ways in which the trials that were set against each have met its comparisons."""

    def _open(self) -> list[V]:
        def is_open(version: V) -> bool:
            patience, since = version.patience, self._found_in.get(version)
            return patience is None or since is None or self._round - since < patience

        return list(filter(is_open, self._versions))

    def run(self, deadline: float, rounds: int | None = None) -> None:
        """Until every version has a good witness, the time is up, or it has had `rounds` in all."""
        idle = 0
        while self._open() and time.monotonic() < deadline and idle < _IDLE_ROUNDS:
            if rounds is not None and self._round >= rounds:
                break
            self._round += 1
            before = self._distinct()
            for _ in self._effort:
                self._take_turn(min(self._effort, key=self._effort.__getitem__), deadline)
            idle = 0 if self._distinct() > before else idle + 1

    def _distinct(self) -> int:
        return sum(baseline.explorer.distinct for baseline in self._effort)

    def _take_turn(self, baseline: Baseline[T, V], deadline: float) -> None:
        """A baseline gets its next turn sooner the cheaper it is, and the more it just found."""
        began, before = time.monotonic(), len(self._found_in)
        jobs = self._visit(baseline, deadline)
        # Quick code is charged by its jobs and not by the clock, so that a seed repeats.
        seconds = 0.5 + jobs / 50 if baseline.is_quick else time.monotonic() - began
        self._effort[baseline] += seconds * (1 if jobs else 4) / (1 + len(self._found_in) - before)

    def _visit(self, baseline: Baseline[T, V], deadline: float) -> int:
        """Gives the number of versions that met new test cases."""
        versions = self._open()
        if not versions or time.monotonic() > deadline:
            return 0
        trials = baseline.explore({site for x in versions for site in x.sites}, deadline)
        versions = [version for version in versions if any(map(version.is_reached_by, trials))]
        share = max(baseline.batch // 3, 3, 3 * len(trials) // max(len(versions), 1))
        favoured: list[T] = []
        proven: list[T] = []
        for version in versions:
            chosen = self._choose(baseline, version, trials, share)
            favoured += chosen[:2]
            # A test case that has just exposed one version often exposes its neighbours too.
            extra = [x for x in proven[-_PROVEN:] if x not in chosen and version.is_reached_by(x)]
            if witness := baseline.challenge(version, chosen + extra, deadline):
                self._found_in.setdefault(version, self._round)
                proven += [witness] * (witness in chosen)
        baseline.explorer.favour(favoured)
        return len(versions)

    def _choose(self, baseline: Baseline[T, V], version: V, trials: list[T], share: int) -> list[T]:
        """Those that reach the version's change, first the ones that meet it in a new way."""
        met, reaching = self._met[version], list(filter(version.is_reached_by, trials))
        baseline.explorer.rng.shuffle(reaching)
        fresh: set[Trial] = set()
        for trial in reaching:
            ways = {(baseline, way) for way in comparisons(trial, version.sites)} - met
            if ways and len(fresh) < share:
                met |= ways
                fresh.add(trial)
        return sorted(reaching, key=lambda trial: (trial not in fresh, not trial.novel))[:share]

"""The corpus of a search: for each thing that some test case did, the simplest that did it."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Generic, Protocol, TypeVar

_SIMPLER = 0.7  # Of the holder's size. A smaller gain would only fill the corpus with near twins.


class Trial(Protocol):
    """A test case that has run on today's code, with what `recorder.py` noted."""

    blocks: Mapping[int, int]
    sides: Mapping[int, int]
    gaps: Mapping[int, float]
    novel: bool
    """It did something that no earlier one had done."""


T = TypeVar("T", bound=Trial)


def features(trial: Trial) -> Iterator[tuple[object, ...]]:
    """What makes one trial unlike another."""
    for block, count in trial.blocks.items():
        # Counts are told apart by powers of two, or every turn of a loop would seem new.
        yield "block", block, count if count < 4 else min(count.bit_length() + 1, 8)
    yield from comparisons(trial, trial.sides)


def comparisons(trial: Trial, sites: Iterable[int]) -> Iterator[tuple[object, ...]]:
    for site in sites:
        yield "side", site, trial.sides.get(site)
        if gap := trial.gaps.get(site):
            # Coming eight times closer to the edge counts as new, which draws breeding towards it.
            yield "gap", site, gap < 0, max(-40, math.frexp(gap)[1] // 3)


class Corpus(Generic[T]):
    def __init__(self) -> None:
        self.trials: list[T] = []
        self._sizes: dict[Hashable, int] = {}

    def offer(self, trial: T, shown: Iterable[Hashable], size: int) -> bool:
        """Keeps the trial if it is the first or the simplest to show a feature, and says so."""
        is_kept = False
        for feature in shown:
            held = self._sizes.get(feature)
            if held is None or size < _SIMPLER * held:
                self._sizes[feature], is_kept = size, True
                trial.novel |= held is None
        if is_kept:
            self.trials.append(trial)
        return is_kept

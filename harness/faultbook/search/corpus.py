"""The corpus of a search: for each thing that some input did, the simplest input that did it."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Protocol

_SIMPLER = 0.7  # Of the holder's size. A smaller gain would only fill the corpus with near twins.


class Coverage(Protocol):
    """What `recorder.py` notes of one run."""

    @property
    def blocks(self) -> Mapping[int, int]: ...

    @property
    def sides(self) -> Mapping[int, int]: ...

    @property
    def gaps(self) -> Mapping[int, float]: ...


def features(run: Coverage) -> Iterator[tuple[object, ...]]:
    """What makes one run unlike another."""
    for block, count in run.blocks.items():
        # Counts are told apart by powers of two, or every turn of a loop would seem new.
        yield "block", block, count if count < 4 else min(count.bit_length() + 1, 8)
    yield from comparisons(run, run.sides)


def comparisons(run: Coverage, sites: Iterable[int]) -> Iterator[tuple[object, ...]]:
    for site in sites:
        yield "side", site, run.sides.get(site)
        if gap := run.gaps.get(site):
            # Coming eight times closer to the edge counts as new, which draws breeding towards it.
            yield "gap", site, gap < 0, max(-40, math.frexp(gap)[1] // 3)


class Corpus:
    def __init__(self) -> None:
        self._sizes: dict[Hashable, int] = {}

    def offer(self, shown: Iterable[Hashable], size: int) -> tuple[bool, bool]:
        """Whether an input with these features is worth keeping, and whether one is new."""
        is_kept = is_novel = False
        for feature in shown:
            held = self._sizes.get(feature)
            if held is None or size < _SIMPLER * held:
                self._sizes[feature] = size
                is_kept, is_novel = True, is_novel or held is None
        return is_kept, is_novel

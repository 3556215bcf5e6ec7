"""`--sample` and `--budget`: a part of the mutants that stands for them all."""

import math
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from faultbook.mutation.trial import Trial

_TRYING_SHARE = 0.8
"""The rest of a budget is for confirming survivors."""
_LEAST_SHARE = 0.3
"""Mutants get this much even if the baseline has used up the budget."""


@dataclass(frozen=True)
class Sampling:
    size: int | None = None
    seconds: float | None = None
    seed: int = 0
    began: float = field(default_factory=time.monotonic)

    @property
    def seconds_left(self) -> float:
        return math.inf if self.seconds is None else self.began + self.seconds - time.monotonic()

    def draw(self, trials: Sequence[Trial]) -> Iterator[Trial]:
        """As many as are asked for, or as are taken before the time is up."""
        budget = self.seconds or 0.0
        allowed = max(self.seconds_left - (1 - _TRYING_SHARE) * budget, _LEAST_SHARE * budget)
        deadline = time.monotonic() + allowed
        for trial in self._shuffled(trials)[: self.size]:
            yield trial
            if time.monotonic() > deadline:
                return

    def _shuffled(self, trials: Sequence[Trial]) -> list[Trial]:
        """However early it is cut off, each file has its share, and each mutant the same chance."""
        places: dict[Trial, float] = {}
        for key, group in groupby(trials, key=lambda trial: trial.key):
            own, chance = list(group), random.Random(f"{self.seed} {key!a}")
            chance.shuffle(own)
            offset = chance.random()
            places |= {trial: (rank + offset) / len(own) for rank, trial in enumerate(own)}
        return sorted(places, key=places.__getitem__)

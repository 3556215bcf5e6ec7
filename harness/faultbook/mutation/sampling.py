"""`--sample` and `--budget`: a part of the mutants that stands for them all."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from faultbook.mutation.mutant_result import Trial

# Work is planned to end with the budget. What has not ended a little after that is stopped.
_GRACE_SHARE = 0.08
_GRACE_SECONDS = 3.0


@dataclass(frozen=True)
class Sampling:
    size: int | None = None
    seconds: float | None = None
    seed: int = 0
    began: float = field(default_factory=time.monotonic)

    @property
    def end(self) -> float | None:
        return None if self.seconds is None else self.began + self.seconds

    @property
    def deadline(self) -> float | None:
        return self.end and self.end + _GRACE_SHARE * (self.seconds or 0) + _GRACE_SECONDS

    def draw(self, trials: Sequence[Trial]) -> list[Trial]:
        """However early it is cut off, each file has its share, and each mutant the same chance."""
        places: dict[Trial, float] = {}
        for key, group in groupby(trials, key=lambda trial: trial.key):
            own, chance = list(group), random.Random(f"{self.seed} {key!a}")
            chance.shuffle(own)
            offset = chance.random()
            places |= {trial: (rank + offset) / len(own) for rank, trial in enumerate(own)}
        return sorted(places, key=places.__getitem__)[: self.size]

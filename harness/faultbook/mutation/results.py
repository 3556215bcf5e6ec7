"""What became of each mutant, and the score."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from faultbook.execution.worker.messages import Description
from faultbook.mutation.mutant_result import DETECTED as DETECTED
from faultbook.mutation.mutant_result import UNDETECTED as UNDETECTED
from faultbook.mutation.mutant_result import Status
from faultbook.mutation.mutants import Mutant
from faultbook.mutation.subjects import Subject

_Z_95 = 1.96


@dataclass
class Verdict:
    mutant: Mutant
    status: Status
    reason: str = ""
    killed_by: Sequence[str] = ()
    """Checks as `CASE: label`, tests by their id. Complete only with the matrix."""
    covered_by: Sequence[str] | None = None
    on_import: bool = False
    """Whether it runs outside any test, and so may be felt by all."""
    accepted: bool = False
    """Listed as equivalent in `mutants/`."""


@dataclass
class FileResult:
    key: str
    subject: Subject
    verdicts: list[Verdict]
    checks: Mapping[str, Sequence[str]]
    """The names of its checks, by the record or test file that holds them."""
    matrix: bool
    stale: Mapping[str, str] = field(default_factory=dict)
    """Accepted equivalents that match no mutant: where each is written, by its id."""
    notes: Sequence[str] = ()
    total: int = 0
    """How many mutants the file has, tried or not."""
    left_out: str | None = None
    """Why it could not be mutated."""
    session: Description | None = None
    """The suite's run on the unchanged code."""

    @property
    def source(self) -> str:
        return self.subject.sources[self.key]

    @property
    def survivors(self) -> list[Mutant]:
        return [verdict.mutant for verdict in self.verdicts if verdict.status in UNDETECTED]


def score(statuses: Iterable[str]) -> float | None:
    """None if no mutant counts."""
    counts = Counter(statuses)
    detected, missed = (sum(counts[name] for name in group) for group in (DETECTED, UNDETECTED))
    return 100 * detected / (detected + missed) if detected + missed else None


def interval(statuses: Sequence[str], total: int) -> tuple[float, float]:
    """Wilson's 95% interval for the score of `total` mutants, from a sample that has a score."""
    share = (score(statuses) or 0) / 100
    counting = sum(status in DETECTED + UNDETECTED for status in statuses)
    # The sample is drawn without putting back, so the doubt vanishes as it nears the whole.
    unseen = max(total - len(statuses), 0) / max(total - 1, 1)
    spread = _Z_95**2 * unseen / counting
    centre = (share + spread / 2) / (1 + spread)
    radius = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return 100 * max(centre - radius, 0), 100 * min(centre + radius, 1)


def subsuming(killers: Mapping[str, Sequence[str]]) -> set[str]:
    """Of these mutants, few enough that any checks which kill them kill all the others too."""
    first: dict[frozenset[str], str] = {}
    for mutant, names in killers.items():
        if names:
            first.setdefault(frozenset(names), mutant)
    # A mutant is implied by a harder one, all of whose killers kill it too.
    hardest: list[frozenset[str]] = []
    for checks in sorted(first, key=len):
        if not any(harder <= checks for harder in hardest):
            hardest.append(checks)
    return {first[checks] for checks in hardest}

"""What became of each mutant, and the score."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from faultbook.mutation.findings import Status
from faultbook.mutation.mutants import Mutant
from faultbook.mutation.subjects import Subject

DETECTED: tuple[Status, ...] = ("Killed", "Timeout")
UNDETECTED: tuple[Status, ...] = ("Survived", "NoCoverage")


@dataclass
class Verdict:
    mutant: Mutant
    status: Status
    reason: str = ""
    killed_by: Sequence[str] = ()
    """Checks as `CASE: label`, tests by their id. Complete only with the matrix."""
    covered_by: Sequence[str] | None = None
    accepted: bool = False
    """Listed as equivalent in `mutants/`."""
    confirmed: bool | None = None
    """Of an undetected mutant: whether all its checks, and the whole suite, have passed it."""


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

    @property
    def source(self) -> str:
        return self.subject.sources[self.key]

    @property
    def survivors(self) -> list[Mutant]:
        return [each.mutant for each in self.verdicts if each.status in UNDETECTED]


def score(statuses: Iterable[str]) -> float | None:
    """None if no mutant counts."""
    counts = Counter(statuses)
    detected, missed = (sum(counts[name] for name in group) for group in (DETECTED, UNDETECTED))
    return 100 * detected / (detected + missed) if detected + missed else None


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

"""A mutant that is to be tried, and what comes of that."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from faultbook.execution.jobs import Outcome
from faultbook.mutation.mutants import Mutant

Status = Literal["Killed", "Timeout", "Survived", "NoCoverage", "Ignored", "Pending"]
DETECTED: tuple[Status, ...] = ("Killed", "Timeout")
UNDETECTED: tuple[Status, ...] = ("Survived", "NoCoverage")
_MAX_REASON = 300


class Trial(NamedTuple):
    plan: int
    key: str
    mutant: Mutant


class MutantResult(NamedTuple):
    status: Status
    """`Pending` until the whole suite has passed a mutant that its own tests did not kill."""
    reason: str = ""
    killed_by: Sequence[str] = ()
    killers: Sequence[str] = ()
    """The keys of the suite's tests among those."""
    unsteady: Sequence[str] = ()
    """Tests that failed with it only at times."""
    broken: Sequence[str | None] = ()
    """Tests that failed its control, in the whole suite. None is for a failure outside them."""
    seconds: float = 0.0
    in_order: bool = False
    """Whether the whole suite, in its own order, has killed it."""
    met_its_tests: bool = False
    """Whether it has passed, by itself, every test that runs it."""


def detection(outcome: Outcome, reason: str, killed_by: Sequence[str]) -> MutantResult:
    status: Status = "Timeout" if outcome.kind == "timeout" else "Killed"
    return MutantResult(status, reason[:_MAX_REASON], list(dict.fromkeys(killed_by)))


def joined(first: MutantResult, later: MutantResult) -> MutantResult:
    if first.status not in DETECTED:
        return later
    killed_by = list(dict.fromkeys([*first.killed_by, *later.killed_by]))
    return later._replace(status=first.status, reason=first.reason, killed_by=killed_by)

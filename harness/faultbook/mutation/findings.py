"""What a trial finds out about one mutant."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from faultbook.execution.jobs import Outcome

Status = Literal["Killed", "Timeout", "Survived", "NoCoverage", "Ignored"]
_MAX_REASON = 300


class Finding(NamedTuple):
    status: Status
    reason: str = ""
    killed_by: Sequence[str] = ()
    settled: bool = True
    """False if it rests on a shortcut that a run of the whole suite could contradict."""
    seconds: float = 0.0
    """What it took to find."""


def detection(outcome: Outcome, reason: str, killed_by: Sequence[str]) -> Finding:
    status: Status = "Timeout" if outcome.kind == "timeout" else "Killed"
    return Finding(status, reason[:_MAX_REASON], list(dict.fromkeys(killed_by)))

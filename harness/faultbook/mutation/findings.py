"""What a trial finds out about one mutant."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from faultbook.execution.jobs import Outcome

Status = Literal["Killed", "Timeout", "Survived", "NoCoverage", "Ignored"]
Basis = Literal["calls", "reaching", "whole"]
"""What a finding rests on: tests called without pytest; the tests that reach the change, run by
pytest; or all that guards the code, which leaves nothing to confirm."""
_MAX_REASON = 300


class Finding(NamedTuple):
    status: Status
    reason: str = ""
    killed_by: Sequence[str] = ()
    basis: Basis = "whole"
    seconds: float = 0.0
    """What it took to find."""
    obstacles: Sequence[str] = ()
    """Why the lane that found it can't fork pytest where it would like to."""


def detection(outcome: Outcome, reason: str, killed_by: Sequence[str]) -> Finding:
    status: Status = "Timeout" if outcome.kind == "timeout" else "Killed"
    return Finding(status, reason[:_MAX_REASON], list(dict.fromkeys(killed_by)))

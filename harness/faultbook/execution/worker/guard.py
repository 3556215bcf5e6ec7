"""Stopping a job before it writes through its workspace into the user's files."""

from __future__ import annotations

import contextlib
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from faultbook.execution.worker.places import Place


def objection(job: Place, kind: str, subject: str, *, own: bool) -> tuple[str, str] | None:
    """The message with which the job must end here. `own` is false in a process that it forked."""
    # After entering a link, relative paths would lead into the project itself.
    ours = kind in ("write", "enter") and subject.startswith(job["workspace"])
    if not job["copied"] and (kind == "spawn" or ours):
        return "retry", "copied"
    if ours and own and (path := _linked(job, subject)):
        return "linked", path
    return None


def _linked(job: Place, subject: str) -> str | None:
    """The path from the root, if a link that the workspace made leads it to the user's files."""
    place, start = subject, len(job["workspace"])
    while place.startswith(job["workspace"] + os.sep):
        with contextlib.suppress(OSError, ValueError):
            leads_out = os.readlink(place) == job["root"] + place[start:]
            if leads_out and (os.path.isdir(place) or os.path.isfile(place)):
                return subject[start + 1 :].replace(os.sep, "/")
        place = os.path.dirname(place)
    return None

"""Stopping a job before it writes through its workspace into the user's files."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from faultbook.execution.worker.places import Place

Objection = tuple[str, str]


def plain(path: str) -> str:
    """Without the prefix with which Windows gives the target of a link."""
    if path.startswith("\\\\?\\UNC\\"):
        return "\\\\" + path[8:]
    return path.removeprefix("\\\\?\\")


def below(folder: str, path: str) -> str | None:
    """The path from that folder, with forward slashes; None if it is elsewhere."""
    start = folder.rstrip(os.sep) + os.sep
    if os.path.normcase(path + os.sep).startswith(os.path.normcase(start)):
        return path[len(start) :].replace(os.sep, "/")
    return None


def objection(job: Place, kind: str, subject: str, *, own: bool) -> Objection | None:
    """The message with which the job must end here. `own` is false in a process that it forked.

    What is written or entered comes with its links resolved, but for a link that is itself changed.
    """
    if not job["copied"] and kind in ("spawn", "opaque"):
        return "retry", "copied"
    if kind not in ("write", "enter"):
        return None
    subject = plain(subject)
    if not job["copied"]:
        folders = (job["workspace"], job["root"], *job["outside"].values())
        ours = any(below(folder, subject) is not None for folder in folders)
        return ("retry", "copied") if ours else None
    found = _in_copy(job, kind, subject)
    # A fork can't ask for a new try, so it is ended only where nothing else would stop it.
    return found if own or job["tier"] == "none" else None


def _in_copy(job: Place, kind: str, subject: str) -> Objection | None:
    path = below(job["workspace"], subject)
    if path is None and job["tier"] == "mount":
        path = below(job["root"], subject)
    if path is not None:
        return ("linked", path) if _is_our_link(job, path) else None
    if below(job["scratch"], subject) is not None:
        return None
    if (path := below(job["originals"], subject)) is not None:
        return _in_project(job, kind, path)
    for link, target in job["outside"].items():
        if (rest := below(target, subject)) is not None:
            return "linked", f"{link}/{rest}".rstrip("/")
    if job["tier"] == "landlock" and kind == "write" and _is_beside(job["root"], subject):
        return "fault", (
            f"the code writes to {subject}, in a folder above the project, which Landlock can't "
            "allow while it protects the project. Set FAULTBOOK_ISOLATION=none."
        )
    return None


def _in_project(job: Place, kind: str, path: str) -> Objection | None:
    parts = path.split("/")
    if any(_is_our_link(job, "/".join(parts[: depth + 1])) for depth in range(len(parts))):
        return "linked", path
    if kind == "enter":
        return None
    return "fault", (
        f"the code would change the project's real {path or 'folder'}, which it reaches by an "
        "absolute path or a link. Find the file from __file__ or the working directory."
    )


def _is_our_link(job: Place, path: str) -> bool:
    """Whether the workspace has only a link for this path from the root."""
    try:
        target = plain(os.readlink(os.path.join(job["workspace"], path)))
    except (OSError, ValueError):
        return False
    return below(job["originals"], target) == path or job["outside"].get(path) == target


def _is_beside(root: str, path: str) -> bool:
    folder = os.path.dirname(path)
    above = below(folder, root) is not None
    return above and not os.path.isdir(path) and os.access(folder, os.W_OK)

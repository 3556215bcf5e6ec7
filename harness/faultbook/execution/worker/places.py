"""Where a worker and its jobs are, as the lane tells them."""

from typing import Literal, TypedDict

Touch = tuple[str, str]
"""A kind of access, and its subject."""

Tier = Literal["mount", "landlock", "none"]
"""What keeps subprocesses and compiled code from the user's files; see docs/limits.md."""


class Grounds(TypedDict):
    """What a worker knows of its surroundings from its start."""

    root: str
    scratch: str
    workspace: str
    copied: bool
    tier: Tier
    path: str | None
    """The PATH variable, where it has to lead to other console scripts."""


class Place(TypedDict):
    """Where one job runs. Paths are absolute."""

    root: str
    workspace: str
    scratch: str
    copied: bool
    """False for a workspace of links, in which a job may only read."""
    tier: Tier
    originals: str
    """Where the job finds the real project: `root`, unless the workspace is mounted there."""
    outside: dict[str, str]
    """Where the links that leave the project lead, by their paths from the root."""
    roots: list[str]
    beside: list[str]
    pythonpath: str | None
    local: frozenset[str]

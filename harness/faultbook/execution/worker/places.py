"""Where a worker and its jobs are, as the lane tells them."""

from typing import TypedDict

Touch = tuple[str, str]
"""A kind of access, and its subject."""


class Grounds(TypedDict):
    """What a worker knows of its surroundings from its start."""

    root: str
    scratch: str


class Place(TypedDict):
    """Where one job runs. Paths are absolute."""

    root: str
    workspace: str
    scratch: str
    copied: bool
    """False for a workspace of links, in which a job may only read."""
    roots: list[str]
    beside: list[str]
    pythonpath: str | None
    local: frozenset[str]

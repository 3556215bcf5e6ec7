"""Where a worker and its jobs are, as the executor tells them."""

from typing import TypedDict

from faultbook.execution.sandbox.policy import Policy

Access = tuple[str, str]
"""A kind of access, and its subject."""


class WorkerContext(TypedDict):
    """What a worker knows of its surroundings from its start."""

    root: str
    scratch: str
    workspace: str
    policy: Policy
    path: str | None
    """The PATH variable, where it has to lead to other console scripts."""


class Place(TypedDict):
    """Where one job runs. Paths are absolute."""

    root: str
    workspace: str
    """Where the job finds the project: `root` under the sandbox's layers, or else a copy."""
    scratch: str
    temporary: str
    roots: list[str]
    beside: list[str]
    pythonpath: str | None
    local: frozenset[str]

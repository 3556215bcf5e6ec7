"""What a worker is told about its sandbox."""

from collections.abc import Iterable
from typing import Literal, TypedDict, get_args

Level = Literal["namespaces", "landlock", "sandbox-exec", "fence", "off"]
"""The strongest first."""

Trust = Literal["project", "made-up", "graded"]
"""Whose a job is: the project's own tests and checks, calls with arguments that a search made up,
or a sample to grade."""

STORE = "layers"
"""The folder, in the scratch folder, in which each worker keeps its layers under its process id."""


class Policy(TypedDict):
    """Paths are absolute, with their links resolved."""

    level: Level
    network: bool
    scratch: str
    writable: list[str]
    """Where writes are real."""
    readable: list[str] | None
    """All else that can be read. None for everything."""
    layers: list[str]
    """With namespaces, the folders in which writes are thrown away. The first is the project."""
    code: list[str]
    """The layers whose bytecode lasts from job to job."""
    hidden: list[str]
    """Files and folders that are left out of the layers."""
    services: list[int]
    """Where the worker shares the machine's loopback, the ports on which others listen."""


def weakest(levels: Iterable[Level]) -> Level:
    return max(levels, key=get_args(Level).index)

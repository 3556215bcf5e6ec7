"""A job and its result: plain data, which any machine with the project's files can run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

DEFAULT_MEMORY_MB = 1024.0

Kind = Literal["returned", "raised", "timeout", "memory", "crashed", "skipped", "uncollected"]

Mode = Literal["run", "measure", "watch", "diverge", "skip"]
"""How a step takes part in skipping, which is exact only while state is as the repair's was.

`skip` is left out until the state may have diverged. `watch` diverges it if the step changes any
state, `diverge` always does, and `run` never. `measure` only reports whether state changed.
"""


@dataclass(frozen=True)
class Program:
    """What is loaded: an inline `source`, or the project's file at `path`, or only tests."""

    entry: str | None = None
    source: str | None = None
    path: str | None = None
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Contents that replace the project's, by path from the root."""
    tests: tuple[str, ...] = ()
    """Files and folders for pytest to collect."""
    sources: tuple[str, ...] = ()
    """Further project files that must be imported from the project, not from an installation."""
    like: str | None = None
    """The source whose imports are loaded ahead, so that related programs share a warm worker."""


@dataclass(frozen=True)
class Step:
    """A call of the entry with `packed` arguments, or the id of a pytest test."""

    action: bytes | str
    seconds: float
    mode: Mode = "run"


@dataclass(frozen=True)
class Job:
    """Loads a program in fresh state, and takes the steps in order."""

    program: Program
    steps: Sequence[Step]
    load_seconds: float = 60.0
    memory_mb: float = DEFAULT_MEMORY_MB
    seconds_after_timeout: float | None = None
    """A lower limit for the steps that follow a timeout."""
    trace: bool = False
    """Report the lines that run in the inline source, or in `path` and `sources`."""
    listing: bool = False
    """Make the load's value `{"tests": ids, "errors": {place: text}}`."""
    patch: bool = False
    """The replaced files differ only in function bodies that no import runs."""
    raising_fails: bool = False
    """No step should raise, so a job that may be stopped early need not run on after one does."""
    pure: bool = False
    """The inline source is proved to change nothing outside its own namespace. A new namespace is
    then fresh state, so the job may have the process of an earlier pure job."""


@dataclass
class Outcome:
    """What one step, or the load, did."""

    kind: Kind
    value: Any = None
    classes: Sequence[str] = ()
    """The names of the exception's class and of its bases."""
    detail: str = ""
    cpu: float = 0.0
    waited: float = 0.0
    """Seconds of sleeping or waiting on others, or a little more on a busy machine."""
    lines: Mapping[str, Sequence[int]] | None = None
    """By path, with "" for an inline source. None if unknown."""
    work: int = 0
    """How many of those lines ran, counting repeats."""
    inert: bool = False
    """Known to have left all state as it was."""


@dataclass
class Result:
    load: Outcome
    outcomes: list[Outcome | None]
    """None for a step that was not taken."""

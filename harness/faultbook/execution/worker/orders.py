"""What a lane and a worker tell each other.

These are plain dictionaries and tuples, so that neither side has to import a class to read one.
Workers import this module for type checking only.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from faultbook.execution.worker.places import Grounds, Place, Touch

Stage = Literal["configured", "started", "collected"]
"""How far a pytest session has come: it has loaded its plugins, then its first conftest.py files,
and then its tests."""

Lines = dict[str, list[int]]
"""By path from the root, with "" for an inline source. Line 0 stands for every line of its file."""


class TestFunction(TypedDict):
    """A function whose tests can be run without collecting them."""

    file: str
    """From pytest's root."""
    classes: list[str]
    name: str
    numbers: list[int]
    """Of its tests, in the order of its parameters."""


class SessionOrder(TypedDict):
    """A pytest session to run. Tests go by their number in the order in which pytest runs them."""

    chosen: Sequence[int] | None
    """The tests to run, in this order. None runs the session to its end."""
    direct: Sequence[bool]
    """For each of them, whether it is simply called. Empty if pytest is to run them all."""
    uncollected: Sequence[TestFunction]
    """If there are any, nothing is collected, and the chosen tests are found in these."""
    narrow: Sequence[str]
    """The names of the chosen tests, all of one file, if nothing else is to be collected."""
    shape: str | None
    """Of the collection that the numbers refer to. With any other, the whole session runs."""
    seconds: Sequence[float]
    """The limit for each test that runs."""
    other_seconds: float
    """The limit for a test that has none, and for the end of the session."""
    as_configured: bool
    """Leave coverage measurement and xdist's workers on, if the project asks for them."""
    keep_going: bool
    describe: bool
    canaries: str | None
    """The folder in which each source leaves a mark when a process loads it."""


class Order(TypedDict):
    """One job. Paths are absolute, except those of tests."""

    place: Place
    module: str | None
    file: str | None
    source: bytes | str | None
    """An inline source, compiled if it can be."""
    entry: str | None
    tests: tuple[str, ...]
    pytest_args: tuple[str, ...]
    steps: list[tuple[tuple[str, object], float]]
    """Each action, as its driver's name and its payload, with its limit."""
    session: SessionOrder | None
    start: int
    """The first step to take."""
    fail_fast: bool
    raising_ends: bool
    listing: bool
    pure: bool
    load_seconds: float
    memory_mb: float
    trace: bool
    sources: tuple[str, ...]
    """The files that may be traced and patched, by path from the root."""
    changed: tuple[str, ...]
    """The files that the job replaces, by path from the root."""
    files: Mapping[str, bytes]
    """Those of them that the job's process has to write itself, into its layer."""
    may_serve: bool
    """Whether it may take a fixed port. If not, it asks to be run again while no other job does."""


class Setup(TypedDict):
    """What a worker is told as it starts."""

    grounds: Grounds
    preload: Sequence[tuple[str, tuple[str, ...]]]
    pytest: bool
    order: Order | None
    """The only job of a spawned worker, or the job that a parked one stops partway through."""
    stage: Stage | None
    """Where to park."""


Ready = tuple[Literal["ready"], str | None, list[Touch]]
"""A worker's answer to its setup: what keeps it from forking, if anything, and what it touched."""


class OutcomeFields(TypedDict, total=False):
    """An `Outcome` on its way to the lane."""

    kind: str
    value: Any
    classes: list[str]
    detail: str
    message: str
    errors: dict[int, tuple[list[str], str, str]]
    built: dict[str, Any]
    iterators: list[str]
    cpu: float
    waited: float
    lines: Lines | None
    work: int


class Footprint(TypedDict):
    """What ran during one part of a session."""

    lines: Lines
    spawned: bool
    """Whether it started a process, in which more may have run."""


class Description(TypedDict):
    """A session as it ran. The lists have one item for each test."""

    shape: str
    names: list[str]
    seconds: list[float | None]
    """None for a test that did not run in this process."""
    direct: list[bool]
    """Whether it passed, and can be called without pytest."""
    functions: list[TestFunction]
    timed: list[int]
    """The numbers of those that look at a clock."""
    meddler: str | None
    """The plugin for whose sake no test may be called without pytest."""
    passes: int
    footprints: list[Footprint]
    """Each distinct one once. The fields below give places in this list."""
    by_test: list[int | None]
    by_stage: dict[str, int]
    """What ran before each stage, and under "ended" what ran after the last test."""
    startup_seconds: float
    """Until pytest was configured."""
    load_seconds: float
    total_seconds: float
    judged_by: list[str]
    """Plugins that can change the exit code, and are on only in a session run as configured."""
    namesakes: list[tuple[str, str]]
    """The name and file of each loaded module whose file has the name of a source. Files of
    the project go by their path from the root."""


class Ending(TypedDict):
    """How a session ended."""

    passed: bool
    place: str | None
    """The first file or folder that could not be collected."""
    detail: str
    description: Description | None

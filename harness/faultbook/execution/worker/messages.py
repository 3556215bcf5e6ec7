"""What an executor and a worker tell each other.

These are plain dictionaries and tuples, so that neither side has to import a class to read one.
Only the workers that run pytest import this module; the others use it for type checking.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, TypedDict

from faultbook.execution.worker.places import Access, Place, WorkerContext

Stage = Literal["configured", "started", "collected"]
"""How far a pytest session has come: it has loaded its plugins, then its first conftest.py files,
and then its tests."""

Scope = Literal["package", "session"]
"""Of fixtures that outlast a test. The first stands for classes and modules too."""

TestKey = str
"""A test's id, with a number in place of its parameters, whose ids may be random."""

REPEATS = 3
"""How often a failure must come again to be a kill. One repeat lets a flaky test through in a few
runs of a hundred, before any lone failure has given it away."""


class Swap(TypedDict):
    """A change within a function, to be tried in a session that goes on."""

    path: str
    start: int
    end: int
    text: str
    """What replaces that part of the source."""
    tests: Sequence[TestKey]
    """Those that run the function, the likeliest to fail first."""
    count: int
    """How many of them to try."""
    group: str
    """A test that fails with one change is tried first on the next of its group."""
    in_fixtures: Scope | None
    """The widest fixtures that run it too, of those that outlast a test."""


class SessionRequest(TypedDict):
    """A pytest session to run."""

    tests: Sequence[TestKey] | None
    """The tests to run, by key or by id, in this order. None runs the session to its end."""
    narrow: bool
    """Collect no other test."""
    swaps: Sequence[Swap]
    """If there are any, they take the place of `tests`."""
    seconds: Mapping[TestKey, float]
    """The limit for each test, and for each fixture that outlasts a test."""
    other_seconds: float
    """The limit for a test that has none, and for the end of the session."""
    as_configured: bool
    """Leave coverage measurement and xdist's workers on, if the project asks for them."""
    keep_going: bool
    forgiven: Collection[TestKey]
    """Tests that count as passed, whatever they do."""
    describe: bool
    retest: bool
    """Under probes, run the quick tests a second time."""
    apart: bool
    """Run `python -m pytest` itself, with nothing of ours in its process."""


class JobRequest(TypedDict):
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
    session: SessionRequest | None
    start: int
    """The first step to take."""
    fail_fast: bool
    raising_ends: bool
    listing: bool
    pure: bool
    load_seconds: float
    memory_mb: float
    counters: tuple[int, str | None] | None
    """If the code has probes: how many, and the file in which other processes find the counters."""
    identity: str | None
    """What pytest-xdist would call this worker. None where no other runs beside it."""
    sources: tuple[str, ...]
    """The files whose functions may be swapped, by path from the root."""
    changed: tuple[str, ...]
    """The files that the job replaces, by path from the root."""
    files: Mapping[str, bytes]
    """Those of them that the job's process has to write itself, into its layer."""
    may_serve: bool
    """Whether it may take a fixed port. If not, it asks to be run again while no other job does."""


class Setup(TypedDict):
    """What a worker is told as it starts."""

    context: WorkerContext
    preload: Sequence[tuple[str, tuple[str, ...]]]
    pytest: bool
    request: JobRequest | None
    """The only job of a spawned worker, or the job that a fork server stops partway through."""
    stage: Stage | None
    """The fork point at which it stops."""


Ready = tuple[Literal["ready"], str | None, list[Access]]
"""A worker's answer to its setup: what keeps it from forking, if anything, and its accesses."""


class OutcomeFields(TypedDict, total=False):
    """An `Outcome` on its way to the executor."""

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
    counts: dict[int, int]
    opaque: bool


class Coverage(TypedDict):
    """What the probes saw of a session. Tests go by their place in its description."""

    tests: list[tuple[list[int], list[int]]]
    """Probes, and the tests that ran exactly these."""
    imports: dict[str, list[int]]
    """The probes that ran as each test file was collected; under "", any others outside tests."""
    in_fixtures: dict[Scope, list[int]]
    """The probes that ran in fixtures which outlast a test."""
    stateful: list[int] | None
    """The probes that a subprocess ran, or that a test ran more or less often when it was run
    again: what they did may have been kept, as in a cache. None if there was no second run."""
    untried: list[int]
    """The tests that were too slow to be run again."""
    unrepeatable: list[int]
    """The tests that did not pass when they were run again."""
    opaque: list[int]
    """The tests that may depend on code without running it: they read a source, or start a
    process that could."""
    opaque_start: bool
    """Whether that happened outside the tests."""


class Description(TypedDict):
    """A session as it ran. The first three lists have one item for each test."""

    keys: list[TestKey]
    names: list[str]
    seconds: list[float | None]
    """None for a test that did not run in this process."""
    fixtures: dict[str, float]
    """What it took to set up each fixture that outlasts a test, by `fixture_key`."""
    passes: int
    skipped: list[str]
    """The names of the tests and files that were skipped, or are expected to fail."""
    test_modules: list[str]
    """The files that pytest collected as modules of tests."""
    testpaths: list[str]
    """Where pytest looks when it is given no path at the root. Empty if that is everywhere."""
    load_tests: list[str]
    """The modules that have unittest's `load_tests`, which pytest does not call."""
    lacks_django: bool
    """Whether it is a Django project, and neither pytest-django nor anything else sets it up."""
    coverage: Coverage | None
    load_seconds: float
    total_seconds: float
    """On a core, or waiting of its own accord. Unlike the next, it hardly depends on the load."""
    wall_seconds: float
    memory_mb: float
    """The most that one of its processes used."""
    judged_by: list[str]
    """Plugins that can change the exit code, and are on only in a session run as configured."""
    judged_at_end: bool
    """Whether a hook runs as the session ends, which could fail it."""
    namesakes: list[tuple[str, str]]
    """The name and file of each loaded module whose file is named after a source. Files of
    the project go by their path from the root."""


class Ending(TypedDict):
    """How a session ended."""

    passed: bool
    passes: int
    """How many tests passed."""
    place: str | None
    """The first file or folder that could not be collected."""
    detail: str

"""A job and its result: plain data, which any machine with the project's files can run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from faultbook.execution.worker.messages import Description, SessionRequest, Stage, TestKey

DEFAULT_MEMORY_MB = 1024.0
BARE = ("",)
"""In place of files and folders: the tests that pytest collects when it is given none."""

Kind = Literal["returned", "raised", "timeout", "memory", "crashed", "skipped", "uncollected"]


@dataclass(frozen=True)
class Program:
    """What is loaded: an inline `source`, or the project's file at `path`, or only tests."""

    entry: str | None = None
    source: str | None = None
    path: str | None = None
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Contents that replace the project's, by path from the root."""
    tests: tuple[str, ...] = ()
    """Files and folders for pytest to collect, or `BARE`."""
    sources: tuple[str, ...] = ()
    """Further project files that must be imported from the project, not from an installation."""
    like: str | None = None
    """The source whose imports are loaded ahead, so that related programs share a warm worker."""
    pytest_args: tuple[str, ...] = ()
    """Beside those of the project's settings."""
    modules: tuple[str, ...] = ()
    """Those that its `!call` arguments come from, to be loaded ahead too."""
    anonymous: bool = False
    """Its tests are not told which worker runs them."""


@dataclass(frozen=True)
class Step:
    """An action as a worker takes it: the payload for one of `worker/drivers.py`."""

    payload: object
    seconds: float
    driver: str = "call"
    hurried_seconds: float | None = None
    """Its limit once the job's patience has run out."""
    iterators: frozenset[str] | None = None
    """Where its result may hold an iterator for a list. None is anywhere. No worker is told."""


@dataclass(frozen=True)
class Job:
    """Loads a program in fresh state, and takes the steps in order."""

    program: Program
    steps: Sequence[Step]
    load_seconds: float = 60.0
    memory_mb: float = DEFAULT_MEMORY_MB
    seconds_after_timeout: float | None = None
    """A lower limit for the steps that follow a timeout."""
    patience: int | None = None
    """After so many timeouts, steps are hurried. None for never."""
    trace: bool = False
    """Report the lines that run in the inline source, or in `path` and `sources`."""
    counters: tuple[int, str | None] | None = None
    """For a program that has probes already; see `JobRequest`."""
    listing: bool = False
    """Make the load's value `{"tests": ids, "errors": {place: text}}`."""
    session: SessionRequest | None = None
    """Run the program's tests as a pytest session, in place of steps."""
    fork_at: Stage | None = "configured"
    """The latest stage of pytest's that the replaced files can't have affected. From "collected",
    they differ only in the bodies of functions that have not run yet, which are swapped in.
    None starts pytest in the job's own process."""
    raising_fails: bool = False
    """No step should raise, so a job that may be stopped early need not run on after one does."""
    pure: bool = False
    """The inline source is proved to change nothing outside its own namespace. A new namespace is
    then fresh state, so the job may have the process of an earlier pure job."""
    made_up: bool = False
    """Its steps are calls that a search made up. They get a bare environment, and no network."""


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
    """How many statements ran, counting repeats."""
    counts: Mapping[int, int] = field(default_factory=dict)
    """What those two are made from: how often each probe ran."""
    opaque: bool = False
    """Whether it may depend on code that it did not run: it read a source, or started a process."""
    message: str = ""
    """The exception's text alone."""
    errors: Mapping[int, Any] = field(default_factory=dict)
    """For a check with steps, whose value is a list: the classes, detail and message of each step
    that raised, by its index."""
    built: Mapping[str, Any] = field(default_factory=dict)
    """The plain value of each `!call` argument before the call, by its key."""
    iterators: Sequence[str] = ()
    """The places in the value at which a list stands for an iterator."""

    @property
    def reason(self) -> str:
        """Why it did not return."""
        return f"it raised {self.detail}" if self.classes else self.detail


def patience_after(patience: int | None, step: Step, outcome: Outcome) -> int | None:
    """Code that is seen to finish late is slow rather than endless, and is never hurried."""
    if patience is None or step.hurried_seconds is None:
        return patience
    if outcome.kind == "timeout":
        return max(patience - 1, 0)
    return None if outcome.cpu + outcome.waited > step.hurried_seconds / 2 else patience


@dataclass(frozen=True)
class SessionFailure:
    key: TestKey | None
    """None outside the tests."""
    name: str | None
    """The test, or the file that could not be collected."""
    outcome: Outcome


class SwapResult(NamedTuple):
    """What became of a change that was swapped into a session."""

    verdict: str
    """`passed`; `killed`; `unsteady` if a test failed only once; `spoilt` if it failed without the
    change too, or ended the process; or `unswappable`."""
    failures: Sequence[SessionFailure]
    seconds: float


class Progress(NamedTuple):
    """How far a session that is being described has come."""

    done: int
    collected: int


@dataclass
class SessionResult:
    passed: bool = False
    collected: bool = False
    """Whether it came as far as its tests."""
    ended: bool = False
    """False if its process died, or had to be ended."""
    failures: list[SessionFailure] = field(default_factory=list)
    """One that did not pass has at least one."""
    passes: int = 0
    repeated: bool = False
    """Whether the test that ended a run of chosen tests failed all its repeats, straight after."""
    swaps: list[SwapResult] = field(default_factory=list)
    description: Description | None = None


@dataclass
class Result:
    load: Outcome
    outcomes: list[Outcome | None]
    """None for a step that was not taken."""
    session: SessionResult = field(default_factory=SessionResult)

"""The one way to run a pytest suite: `Suite.run(runner, change, tests)`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, repeat

from faultbook.execution.jobs import (
    DEFAULT_MEMORY_MB,
    Job,
    Program,
    SessionFailure,
    SessionResult,
    SwapResult,
)
from faultbook.execution.runner import Runner
from faultbook.execution.timing import FACTOR, FLOOR_SECONDS, LOAD_FLOOR_SECONDS, allowance
from faultbook.execution.worker.messages import Description, SessionRequest, Stage, Swap, TestKey
from faultbook.records.model import Limits

Change = Mapping[str, bytes]
"""Contents that replace the project's files, by path from the root."""

TEST_FLOOR_SECONDS = 0.2
# Limits are for runaway changes. Until the unchanged code has shown what it needs, these only
# keep a run from lasting for ever.
_UNMEASURED_SECONDS = 3600.0
_UNMEASURED_MB = 2.0**20
_MEMORY_FACTOR = 2
_NARROW_FACTOR = 3
"""Of the time to collect the whole suite, cold and with probes. A few tests take a small part."""


@dataclass(frozen=True)
class Options:
    """How a session is run. The defaults give what plain pytest would."""

    narrow: bool = False
    """Collect only the chosen tests."""
    keep_going: bool = False
    as_configured: bool = False
    """Leave coverage measurement and xdist's workers on, if the project asks for them."""
    describe: bool = False
    retest: bool = False
    floor: float = FLOOR_SECONDS
    """The least time that a test is allowed."""
    hurried: bool = False
    """A timeout will only raise a suspicion, so no time is spent on what may be merely slow."""
    margin: float = 1.0
    """Its limits are divided by this."""
    fork_at: Stage | None = "started"
    """The latest stage that the change can't have affected; see `Job`."""


DEFAULT = Options()
_LIVE = Options(floor=TEST_FLOOR_SECONDS / 2, hurried=True, fork_at="collected")


@dataclass(frozen=True)
class Suite:
    program: Program
    """Its tests, pytest's arguments, and the sources that may be changed."""
    limits: Limits = field(default_factory=Limits)
    measured: Description | None = None
    """A session on the unchanged code, from which the limits follow."""
    forgiven: frozenset[TestKey] = frozenset()
    """Tests that run, since others may need them, but whose failures don't count."""

    def run(
        self,
        runner: Runner,
        change: Change,
        tests: Sequence[TestKey] | None = None,
        options: Options = DEFAULT,
    ) -> SessionResult:
        """In a fresh process: these tests in this order, or else the whole session."""
        return runner.run(self.job(change, tests, options)).session

    def swap(
        self, runner: Runner, swaps: Sequence[Swap], *, keep_going: bool = False
    ) -> list[SwapResult]:
        """Tries each change in a live process, which is replaced whenever one spoils it."""
        results: list[SwapResult] = []
        options = replace(_LIVE, keep_going=keep_going)
        job = self.job({}, None, options)
        assert job.session
        while waiting := swaps[len(results) :]:
            session = runner.run(replace(job, session={**job.session, "swaps": waiting})).session
            results += session.swaps
            if not session.collected:
                results += [SwapResult("unswappable", (), 0.0)] * len(waiting)
            elif len(session.swaps) < len(waiting) and not (session.ended and session.swaps):
                results.append(_ended_by(session.failures))
        return results

    def passes_apart(self, runner: Runner) -> bool:
        """Whether `python -m pytest` passes, with nothing of ours in its process."""
        job = self.job({}, None, Options(fork_at=None))
        assert job.session
        return runner.run(replace(job, session={**job.session, "apart": True})).session.passed

    def job(self, change: Change, tests: Sequence[TestKey] | None, options: Options) -> Job:
        measured, least = self.measured, max(LOAD_FLOOR_SECONDS, self.limits.seconds or 0)
        load_seconds, memory_mb = _UNMEASURED_SECONDS, _UNMEASURED_MB
        other_seconds = self.limits.seconds or _UNMEASURED_SECONDS
        if measured:
            load_seconds = max(least, FACTOR * measured["load_seconds"])
            if options.narrow and not self.limits.seconds:
                narrow = max(FLOOR_SECONDS, _NARROW_FACTOR * measured["load_seconds"])
                load_seconds = narrow / options.margin
            other_seconds = max(least, FACTOR * measured["total_seconds"])
            memory_mb = max(DEFAULT_MEMORY_MB, _MEMORY_FACTOR * measured["memory_mb"])
        session = SessionRequest(
            tests=tests,
            narrow=options.narrow,
            swaps=(),
            seconds=self._allowances(tests, options),
            other_seconds=other_seconds,
            as_configured=options.as_configured,
            keep_going=options.keep_going,
            forgiven=self.forgiven,
            describe=options.describe,
            retest=options.retest,
            apart=False,
        )
        return Job(
            replace(self.program, files={**self.program.files, **change}),
            (),
            load_seconds=load_seconds,
            memory_mb=self.limits.memory_mb or memory_mb,
            session=session,
            fork_at=None if options.as_configured else options.fork_at,
        )

    @cached_property
    def seconds(self) -> dict[TestKey, float]:
        """What each test takes, less the fixtures that outlast it."""
        if not self.measured:
            return {}
        pairs = zip(self.measured["keys"], self.measured["seconds"], strict=True)
        return {test: seconds or 0.0 for test, seconds in pairs}

    @cached_property
    def repeatable(self) -> frozenset[TestKey]:
        """The tests for which a second run in one process is as good as a first."""
        if not self.measured or not (coverage := self.measured["coverage"]):
            return frozenset()
        doubtful = {*coverage["unrepeatable"], *coverage["untried"]}
        return frozenset(
            x for place, x in enumerate(self.measured["keys"]) if place not in doubtful
        )

    def _allowances(self, tests: Sequence[TestKey] | None, options: Options) -> dict[str, float]:
        if not self.measured:
            return {}
        costs = self.seconds if tests is None else {x: self.seconds.get(x, 0.0) for x in tests}
        # Only in the suite's own order can a test rely on what a slow one has worked out.
        in_order = tests is None and options.floor == FLOOR_SECONDS
        slowest = accumulate(costs.values(), max, initial=0.0) if in_order else repeat(0.0)
        allowed = {
            test: allowance(cost, 0 if options.hurried else cost, before, options.floor)
            / options.margin
            for (test, cost), before in zip(costs.items(), slowest, strict=False)
        }
        for fixture, cost in self.measured["fixtures"].items():
            allowed[fixture] = max(FLOOR_SECONDS, FACTOR * cost)
        return dict.fromkeys(allowed, self.limits.seconds) if self.limits.seconds else allowed


def _ended_by(failures: Sequence[SessionFailure]) -> SwapResult:
    return SwapResult("spoilt", failures[-1:], failures[-1].outcome.cpu if failures else 0.0)

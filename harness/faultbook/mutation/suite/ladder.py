"""One mutant against a suite, from the cheapest way of running it to the plainest.

A shortcut can make a test fail that has nothing against the mutant: it may need a test that was
left out, or object to a fork. So a failure counts only if the unchanged code passes the same
session as far as that test. If it does not, the next rung is tried. The last is plain pytest.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from faultbook.execution.jobs import DEFAULT_MEMORY_MB, Job, Program, SessionFailure
from faultbook.execution.runner import Runner
from faultbook.execution.timing import FACTOR, FLOOR_SECONDS, LOAD_FLOOR_SECONDS
from faultbook.execution.worker.orders import SessionOrder, Stage
from faultbook.mutation.findings import Finding, detection
from faultbook.mutation.limits import TEST_FLOOR_SECONDS, allowance
from faultbook.mutation.suite.atlas import Atlas, Reach


@dataclass(frozen=True)
class Rung:
    """One way of running the suite."""

    chosen: tuple[int, ...] | None
    """None for the whole session."""
    fork_at: Stage | None
    as_configured: bool = False
    patient: bool = False
    """With the time limits of the gate, which are longer."""

    @property
    def whole(self) -> bool:
        """Whether it imports the mutant, and runs the session to its end."""
        return self.chosen is None and self.fork_at != "collected"


class Ladder:
    def __init__(self, runner: Runner, atlas: Atlas, program: Program, matrix: bool) -> None:
        self._runner, self._atlas, self._matrix = runner, atlas, matrix
        self._program = replace(program, tests=atlas.subject.tests)

    def climb(self, reach: Reach | None) -> Finding:
        """The first finding that can be trusted."""
        if reach is None:
            return Finding("Survived", settled=False)
        return self._first_sound(self._rungs(reach))

    def confirm(self, reach: Reach | None) -> Finding:
        """The finding of the whole suite, with patience."""
        rungs = [] if self._atlas.judged_by else [_afresh(reach)]
        rungs.append(Rung(None, None, as_configured=True))
        return self._first_sound(replace(rung, patient=True) for rung in rungs)

    def _rungs(self, reach: Reach) -> Iterator[Rung]:
        if self._atlas.shortcuts:
            if not reach.outside_tests:
                yield Rung(reach.tests, "collected")
            yield _afresh(reach)
        yield Rung(None, None, as_configured=True)

    def _first_sound(self, rungs: Iterator[Rung]) -> Finding:
        for rung in rungs:
            failures = self._failures(rung)
            if not failures:
                judged = rung.as_configured or not self._atlas.judged_by
                return Finding("Survived", settled=rung.whole and judged)
            if rung.as_configured or self._unchanged_passes(rung, failures[-1].number):
                break
        return self._detection(rung, failures)

    def _failures(self, rung: Rung) -> list[SessionFailure]:
        session = self._runner.run(self._job(self._program, rung, self._matrix)).session
        failures = session.failures
        # A test that ends the process has kept the later ones from having their say.
        while self._matrix and not session.ended and session.failures[-1].number is not None:
            tests = self._tests(rung)
            rest = tuple(tests[tests.index(session.failures[-1].number) + 1 :])
            if not rest:
                break
            job = self._job(self._program, replace(rung, chosen=rest), keep_going=True)
            session = self._runner.run(job).session
            failures += session.failures
        return failures

    def _tests(self, rung: Rung) -> Sequence[int]:
        return range(len(self._atlas.names)) if rung.chosen is None else rung.chosen

    def _unchanged_passes(self, rung: Rung, last: int | None) -> bool:
        """Whether the unchanged code gets through this rung, as far as the test `last`."""
        controls = self._atlas.controls
        if (rung, last) not in controls:
            tests, control = self._tests(rung), rung
            if last is not None:
                tests = tests[: tests.index(last) + 1]
                control = replace(rung, chosen=tuple(tests))
            job = self._job(replace(self._program, files={}), control, keep_going=False)
            passed = controls[rung, last] = self._runner.run(job).session.passed
            if passed:
                controls.update(((rung, number), True) for number in tests)
        return controls[rung, last]

    def _detection(self, rung: Rung, failures: Sequence[SessionFailure]) -> Finding:
        names, first = self._atlas.names, failures[0]
        if first.number is not None or (first.name and first.outcome.kind != "uncollected"):
            killers = [
                each.name if each.number is None else names[each.number] for each in failures
            ]
            reason = f"{killers[0]}: {first.outcome.reason}"
            finding = detection(first.outcome, reason, list(filter(None, killers)))
        elif first.name:  # a test file that can't be collected
            inside = (f"{first.name}::", f"{first.name}/")
            tests = names if self._matrix else [n for n in names if n.startswith(inside)][:1]
            finding = detection(first.outcome, f"{first.name}: {first.outcome.detail}", tests)
        else:
            finding = detection(first.outcome, f"outside the tests: {first.outcome.detail}", ())
        hasty = finding.status == "Timeout" and not (rung.patient or self._limit)
        return finding._replace(settled=rung.chosen is None and not hasty)

    @property
    def _limit(self) -> float | None:
        """The user's own, for each test."""
        return self._atlas.subject.limits.seconds

    def _job(self, program: Program, rung: Rung, keep_going: bool) -> Job:
        atlas = self._atlas
        session = SessionOrder(
            chosen=rung.chosen,
            shape=atlas.shape,
            seconds=list(self._allowances(rung)),
            other_seconds=max(LOAD_FLOOR_SECONDS, self._limit or 0, FACTOR * atlas.total_seconds),
            as_configured=rung.as_configured,
            keep_going=keep_going,
            describe=False,
            canaries=None,
        )
        return Job(
            program,
            (),
            load_seconds=max(LOAD_FLOOR_SECONDS, self._limit or 0, FACTOR * atlas.load_seconds),
            memory_mb=atlas.subject.limits.memory_mb or DEFAULT_MEMORY_MB,
            session=session,
            fork_at=rung.fork_at,
        )

    def _allowances(self, rung: Rung) -> Iterator[float]:
        floor = FLOOR_SECONDS if rung.patient else TEST_FLOOR_SECONDS
        slowest = 0.0
        for number in self._tests(rung):
            seconds = self._atlas.seconds[number]
            yield self._limit or allowance(seconds, seconds, slowest, floor)
            slowest = max(slowest, seconds)


def _afresh(reach: Reach | None) -> Rung:
    """The whole session, from the latest stage at which the mutant can still be imported."""
    if reach is None or reach.fork_at == "collected":
        return Rung(None, "started")
    return Rung(None, reach.fork_at)

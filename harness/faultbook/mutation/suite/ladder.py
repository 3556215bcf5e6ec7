"""One mutant against a suite, from the cheapest way of running it to the plainest.

A shortcut can make a test fail that has nothing against the mutant: it may need a test that was
left out, or object to a fork. So a failure counts only if the unchanged code passes the same
session as far as that test. If it does not, the next rung is tried. The last is plain pytest.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from statistics import mode

from faultbook.execution.jobs import Program, SessionFailure
from faultbook.execution.runner import Runner
from faultbook.execution.worker.orders import Stage
from faultbook.mutation.findings import Basis, Finding, detection
from faultbook.mutation.mutants import Mutant
from faultbook.mutation.suite.atlas import Atlas, Reach
from faultbook.mutation.suite.rungs import PLAIN, Manner, Rung

_SLOW_SECONDS = 0.02
_FORK_SECONDS = 0.01
_NARROW_SHARE = 0.1
_CALL_SHARE = 0.1
"""Of a quick test's time under pytest, about this much is the test's own."""
_CLOCK_RETRIES = 4

Step = tuple[Rung, Basis | None]
"""A rung, and what passing it shows. None if that is too little to stop at."""


class Ladder:
    """A lane keeps one for each suite, with what it has learnt from the mutants so far."""

    def __init__(self, atlas: Atlas, matrix: bool) -> None:
        self._atlas, self._matrix = atlas, matrix
        self._controls: dict[int, bool] = {}
        """Whether the unchanged code passes a session, by the hash that `_stages` gives it."""
        self._killers: dict[tuple[str, tuple[int, int]], int] = {}
        """The test that killed the latest mutant of a function, or of a statement outside any."""

    def climb(
        self, runner: Runner, program: Program, key: str, mutant: Mutant, *, calling: bool
    ) -> Finding:
        """The first finding that can be trusted. `calling` allows tests to run without pytest."""
        atlas, reach = self._atlas, self._atlas.reach(key, mutant)
        if reach is None:
            return Finding("Survived", basis="reaching")
        calling = calling and not self._matrix
        steps: Iterable[Step] = ()
        home = (key, mutant.function)
        if atlas.shortcuts and not reach.outside_tests:
            steps = self._from_collected(reach, self._killers.get(home), calling)
        elif atlas.shortcuts and calling and reach.fork_at:
            likely, stage = atlas.likely(key, mutant), _importing_stage([reach])
            steps = self._from_import(likely, self._killers.get(home), stage)
        finding, killer = self._first_sound(runner, program, [*steps, *self._whole([reach])])
        if killer is not None:
            self._killers[home] = killer
        return finding

    def confirm(self, runner: Runner, program: Program, reaches: Sequence[Reach | None]) -> Finding:
        """The finding of the whole suite, with patience, on the changes that have these reaches."""
        steps = [
            (replace(rung, patient=True), basis) for rung, basis in self._whole(reaches) if basis
        ]
        whole = [step for step in steps if step[1] == "whole"]
        return self._first_sound(runner, program, whole)[0]

    def _from_collected(self, reach: Reach, killer: int | None, calling: bool) -> Iterator[Step]:
        atlas = self._atlas
        tests = self._slowest_last(reach.tests)
        manner: Manner = "pytest"
        if calling and any(atlas.direct[number] for number in tests):
            manner = "direct"
        if killer in tests and not self._matrix:
            before = tests[: tests.index(killer)]
            if sum(self._estimate(number, manner) for number in before) > 2 * _FORK_SECONDS:
                yield Rung((killer,), "collected", manner), None
        if manner == "direct":
            yield Rung(tests, "collected", manner), "calls"
        yield Rung(reach.tests if self._matrix else tests, "collected"), "reaching"

    def _from_import(
        self, likely: Sequence[int], killer: int | None, fork_at: Stage | None
    ) -> Iterator[Step]:
        """Every test may notice such a change, so it is passed only once it has met them all."""
        atlas = self._atlas
        every = tuple(dict.fromkeys([*likely, *range(len(atlas.names))]))
        uncollected = self._uncollected(every)
        if len(uncollected) == len(every):
            yield Rung(uncollected, fork_at, "uncollected"), "calls"
            return
        called = set(uncollected)
        if uncollected and called.issuperset(likely):
            yield Rung(uncollected, fork_at, "uncollected"), None
            every = tuple(number for number in every if number not in called)
        elif narrow := self._of_one_file(likely, killer):
            yield Rung(narrow, fork_at, "narrow"), None
        if 2 * sum(atlas.direct) > len(atlas.names):
            yield Rung(self._slowest_last(every), fork_at, "direct"), "calls"

    def _uncollected(self, tests: Sequence[int]) -> tuple[int, ...]:
        """The quick ones that can be found without collecting, by function and then parameter."""
        atlas = self._atlas
        found = [number for number in tests if atlas.direct[number] and number in atlas.functions]
        functions = {id(each): each for each in map(atlas.functions.__getitem__, found)}
        return tuple(
            number
            for function in functions.values()
            for number in function["numbers"]
            if atlas.direct[number] and atlas.seconds[number] < _SLOW_SECONDS
        )

    def _of_one_file(self, likely: Sequence[int], killer: int | None) -> tuple[int, ...]:
        """The last killer's function if there is one, or else a few likely tests of one file."""
        atlas = self._atlas
        if killer is not None:
            function = atlas.names[killer].partition("[")[0]
            names = (name.partition("[")[0] for name in atlas.names)
            return tuple(number for number, name in enumerate(names) if name == function)
        if not likely:
            return ()
        files = {number: atlas.names[number].partition("::")[0] for number in likely}
        commonest = mode(files.values())
        tests = [number for number in likely if files[number] == commonest]
        spent = accumulate(atlas.seconds[number] for number in tests)
        most = _NARROW_SHARE * atlas.total_seconds
        return tuple(number for number, seconds in zip(tests, spent, strict=True) if seconds < most)

    def _whole(self, reaches: Sequence[Reach | None]) -> Iterator[Step]:
        if self._atlas.shortcuts:
            basis: Basis = "reaching" if self._atlas.judged_by else "whole"
            yield Rung(None, _importing_stage(reaches)), basis
        yield PLAIN, "whole"

    def _slowest_last(self, tests: Sequence[int]) -> tuple[int, ...]:
        seconds = self._atlas.seconds
        return tuple(sorted(tests, key=lambda number: max(seconds[number], _SLOW_SECONDS)))

    def _estimate(self, number: int, manner: Manner) -> float:
        seconds = self._atlas.seconds[number]
        quick_call = manner == "direct" and self._atlas.direct[number] and seconds < 0.002
        return seconds * _CALL_SHARE if quick_call else seconds

    def _first_sound(
        self, runner: Runner, program: Program, steps: Sequence[Step]
    ) -> tuple[Finding, int | None]:
        """With the number of the test that failed, if one did."""
        for rung, basis in steps:
            failures = self._steady_failures(runner, program, rung)
            if not failures and basis:
                return Finding("Survived", basis=basis), None
            if failures and self._unchanged_passes(runner, rung, failures[-1].number):
                break
        return self._detection(rung, failures), failures[0].number

    def _steady_failures(
        self, runner: Runner, program: Program, rung: Rung
    ) -> list[SessionFailure]:
        """A test that looks at a clock may fail for a busy machine, so it must fail each time."""
        failures = self._failures(runner, program, rung)
        for _ in range(_CLOCK_RETRIES):
            if not failures or not all(map(self._may_be_chance, failures)):
                break
            failures = self._failures(runner, program, rung)
        return failures

    def _may_be_chance(self, failure: SessionFailure) -> bool:
        return failure.number in self._atlas.timed and failure.outcome.kind != "timeout"

    def _failures(self, runner: Runner, program: Program, rung: Rung) -> list[SessionFailure]:
        session = runner.run(rung.job(self._atlas, program, keep_going=self._matrix)).session
        if session.passed:  # a hook may have forgiven its failures
            return []
        failures = session.failures
        # A test that ends the process has kept the later ones from having their say.
        while self._matrix and not session.ended and session.failures[-1].number is not None:
            tests = rung.tests(self._atlas)
            rest = tuple(tests[tests.index(session.failures[-1].number) + 1 :])
            if not rest:
                break
            job = replace(rung, chosen=rest).job(self._atlas, program, keep_going=True)
            session = runner.run(job).session
            failures += session.failures
        return failures

    def _unchanged_passes(self, runner: Runner, rung: Rung, last: int | None) -> bool:
        """Whether the unchanged code gets through this rung, as far as the test `last`."""
        if rung.manner == "as configured":  # the baseline has shown that
            return True
        atlas, tests = self._atlas, rung.tests(self._atlas)
        control = rung
        if last is not None:
            control = replace(rung, chosen=tuple(tests[: tests.index(last) + 1]))
        wanted = _stages(atlas, control)[-1] if last is not None else hash(rung)
        if wanted in self._controls:
            return self._controls[wanted]
        if last is not None:
            control = replace(rung, chosen=self._extended(rung, len(control.tests(atlas))))
        session = runner.run(control.job(atlas, atlas.subject.program)).session
        stages, failed = _stages(atlas, control), None
        if not session.passed:
            failed = session.failures[0].number
            stages = stages[: control.tests(atlas).index(failed)] if failed is not None else []
        self._controls.update(dict.fromkeys(stages, True))
        if failed is not None and rung.manner != "pytest" and atlas.direct[failed]:
            atlas.direct[failed] = False  # so that the next mutant can get further
            return self._controls.get(wanted, False)
        return self._controls.setdefault(wanted, session.passed)

    def _extended(self, rung: Rung, needed: int) -> tuple[int, ...]:
        """A control goes on for as long as a fork takes, since later mutants may need that."""
        tests = rung.tests(self._atlas)
        manner: Manner = "pytest" if rung.manner == "pytest" else "direct"
        spent = accumulate(self._estimate(number, manner) for number in tests[needed:])
        return tuple(tests[: needed + sum(seconds < _FORK_SECONDS for seconds in spent)])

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
        patient = rung.patient or self._atlas.subject.limits.seconds
        hasty = finding.status == "Timeout" and not patient
        return finding._replace(basis="whole" if rung.chosen is None and not hasty else "reaching")


def _stages(atlas: Atlas, rung: Rung) -> list[int]:
    """A hash for the session as far as each of its tests, equal for sessions that begin alike."""
    start = hash((rung.fork_at, rung.manner, rung.patient))
    hashes = accumulate(rung.tests(atlas), lambda *pair: hash(pair), initial=start)
    return list(hashes)[1:]


def _importing_stage(reaches: Sequence[Reach | None]) -> Stage | None:
    """The latest at which all these changes can still be imported."""
    stages = {reach.fork_at for reach in reaches if reach}
    if None in stages:
        return None
    return "configured" if "configured" in stages else "started"

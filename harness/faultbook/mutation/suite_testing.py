"""Mutants against a suite, with the verdicts that plain pytest would give.

Screening sets each mutant against its likeliest killers: by swapping, in a live process, where
that shows all that the mutant does, and else in a fresh one. What passes is pending until the
whole suite has passed it in a fresh process, which mutants share (see `pooling.py`).
"""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from faultbook.execution.jobs import SessionFailure, SessionResult, SwapResult
from faultbook.execution.runner import Runner
from faultbook.execution.worker.orders import Stage, Swap, TestKey
from faultbook.mutation.mutant_result import DETECTED, MutantResult, Trial, detection
from faultbook.mutation.suite_plan import SuitePlan
from faultbook.pytest_runner.control import Attempt, Controls
from faultbook.pytest_runner.suite import TEST_FLOOR_SECONDS, Change, Options
from faultbook.records.builds import file_bytes

SCREENING_SECONDS = 0.06
"""Of tests, for one mutant. The few that later tests would kill are cheaper to find in a pool."""
_THOROUGH_SHARE = 0.1
"""Of the suite's time. A mutant whose tests take no longer meets them all, and so can share a pool
with others of its function. The function with most survivors would else set the number of pools."""
_MOST_CLUES = 24
"""Of the tests that a pool fails, so many serve to find the mutants that are to blame."""
_NARROW = Options(narrow=True, floor=TEST_FLOOR_SECONDS)
_PENDING = MutantResult("Pending")

Results = dict[Trial, MutantResult]


def change_of(sources: Mapping[str, str], trials: Sequence[Trial]) -> Change:
    texts: dict[str, str] = {}
    for _, key, mutant in sorted(trials, key=lambda trial: -trial.mutant.start):
        texts[key] = mutant.apply(texts.get(key, sources[key]))
    return {key: file_bytes(key, text, b"") for key, text in texts.items()}


class SuiteTester:
    """A worker keeps one for each suite, with what it has learnt from the mutants so far."""

    def __init__(self, plan: SuitePlan, matrix: bool) -> None:
        self._plan, self._suite, self._matrix = plan, plan.suite, matrix
        self._controls = Controls(plan.suite)
        self._dependent = set(plan.dependent)
        """The tests that judge otherwise when those before them are left out."""
        self._killers: dict[tuple[str, tuple[int, int]], TestKey] = {}
        """The test that killed the latest mutant of a function, or of a statement outside any."""
        self._whole = Options(as_configured=bool(plan.description["judged_by"]))

    def screen(
        self, runner: Runner, trials: Sequence[Trial], hints: Mapping[Trial, TestKey]
    ) -> Results:
        """`hints` has the test that killed each in an earlier run."""
        self._controls.forget()
        if not self._plan.coverage:
            return {trial: self._alone(runner, trial) for trial in trials}
        tests = {trial: self._tests(trial, hints.get(trial)) for trial in trials}
        results = self._by_swapping(runner, tests, capped=not self._matrix)
        for trial in trials:
            if trial not in results:
                began = time.monotonic()
                result = self._by_importing(runner, trial, hints.get(trial))
                results[trial] = result._replace(seconds=time.monotonic() - began)
        return results

    def _tests(self, trial: Trial, hint: TestKey | None) -> Sequence[TestKey]:
        """Those that it can meet in a live process."""
        assert self._plan.coverage
        reach = self._plan.reach(trial.key, trial.mutant)
        tests: Sequence[TestKey] = self._plan.ranked(trial.key, trial.mutant)
        unusable = self._plan.coverage.unrepeatable | self._dependent
        if not unusable.isdisjoint(tests):
            tests = () if self._matrix else [test for test in tests if test not in unusable]
        if not trial.mutant.in_function or (self._matrix and not reach.is_swappable):
            return ()
        return [hint, *tests] if hint and hint in tests else tests

    def _by_swapping(
        self, runner: Runner, tests: Mapping[Trial, Sequence[TestKey]], *, capped: bool
    ) -> Results:
        """Of those that have tests, and can be swapped."""
        trials = [trial for trial in tests if tests[trial]]
        swaps = [self._swap(trial, tests[trial], capped) for trial in trials]
        swapped = self._suite.swap(runner, swaps, keep_going=self._matrix)
        results: Results = {}
        for trial, swap, outcome in zip(trials, swaps, swapped, strict=True):
            began, reach = time.monotonic(), self._plan.reach(trial.key, trial.mutant)
            if result := self._settled(runner, trial, outcome):
                met = reach.is_swappable and len({*swap["tests"][: swap["count"]]}) == len(
                    reach.tests
                )
                results[trial] = result._replace(
                    seconds=outcome.seconds + time.monotonic() - began,
                    met_its_tests=met and outcome.verdict == "passed",
                )
        return results

    def _swap(self, trial: Trial, tests: Sequence[TestKey], capped: bool) -> Swap:
        plan, (_, key, mutant) = self._plan, trial
        reach, count = plan.reach(key, mutant), len(tests)
        thorough = _THOROUGH_SHARE * plan.description["total_seconds"] * reach.is_swappable
        if capped and plan.fitting(tests, thorough) < count:
            count = plan.fitting(tests, SCREENING_SECONDS)
        return {
            "path": key,
            "start": mutant.start,
            "end": mutant.end,
            "text": mutant.replacement,
            "tests": tests,
            "count": count,
            "group": f"{key}:{mutant.function[0]}",
            "in_fixtures": reach.in_fixtures,
        }

    def _settled(self, runner: Runner, trial: Trial, outcome: SwapResult) -> MutantResult | None:
        """None if the swap has shown nothing."""
        if outcome.verdict == "passed":
            return _PENDING
        assert self._plan.coverage
        killed = outcome.verdict == "killed"
        is_known = self._matrix or self._plan.coverage.untried.isdisjoint(_keys(outcome.failures))
        if killed and is_known and self._plan.reach(trial.key, trial.mutant).is_swappable:
            return self._detection(trial, outcome.failures)
        if self._matrix or not outcome.failures or not (test := outcome.failures[0].key):
            return None
        attempt = self._attempt(
            runner, [trial], [test], seen_live=outcome.failures[0] if killed else None
        )
        if attempt.kills:
            return self._detection(trial, attempt.kills)
        if attempt.broken:
            return None
        # The live failure came from chance, or from old and new code meeting in one process.
        result = self._by_importing(runner, trial, None)
        return result if killed else result._replace(unsteady=[test, *result.unsteady])

    def _by_importing(self, runner: Runner, trial: Trial, hint: TestKey | None) -> MutantResult:
        if self._matrix:
            return self._alone(runner, trial)
        plan, (_, key, mutant) = self._plan, trial
        likely = plan.ranked(key, mutant) or plan.likely(key, mutant)
        known = [hint, self._killers.get((key, mutant.function))]
        tests = [
            test
            for test in dict.fromkeys([*known, *likely[: plan.fitting(likely, SCREENING_SECONDS)]])
            if test and test in plan.names and test not in self._dependent
        ]
        if not tests:
            return _PENDING
        attempt = self._attempt(runner, [trial], tests)
        if attempt.kills:
            return self._detection(trial, attempt.kills)
        return _PENDING._replace(unsteady=_keys(attempt.unsteady))

    def _attempt(
        self,
        runner: Runner,
        trials: Sequence[Trial],
        tests: Sequence[TestKey],
        *,
        seen_live: SessionFailure | None = None,
    ) -> Attempt:
        change = change_of(self._plan.sources, trials)
        options = replace(_NARROW, fork_at=self._fork_point(trials))
        attempt = self._controls.attempt(runner, change, tests, options, seen_live=seen_live)
        if attempt.broken:
            self._dependent.update(_keys(attempt.broken) or tests)
        return attempt

    def confirm(self, runner: Runner, pool: Sequence[Trial]) -> Results:
        self._controls.forget()
        began, coverage, owed = time.monotonic(), self._plan.coverage, None
        is_reached = self._plan.reach(pool[0].key, pool[0].mutant).is_reached
        if coverage and not is_reached and not coverage.opaque_start:
            owed = coverage.opaque
        results = self._confirm(runner, pool, owed)
        seconds = (time.monotonic() - began) / len(pool)
        return {trial: result._replace(seconds=seconds) for trial, result in results.items()}

    def _confirm(
        self, runner: Runner, pool: Sequence[Trial], owed: Sequence[TestKey] | None
    ) -> Results:
        """`owed` has the tests that these have still to pass together. None is the whole suite."""
        if not pool:
            return {}
        if len(pool) == 1 and owed is None:
            return {pool[0]: self._alone(runner, pool[0])}
        change, options = change_of(self._plan.sources, pool), self._options(pool, owed)
        session = self._suite.run(runner, change, owed, replace(options, keep_going=True))
        if session.passed:
            return {trial: self._survival(trial) for trial in pool}
        failing = _keys(session.failures)
        is_narrowed = self._can_narrow(runner, pool, owed, session)
        if culprits := self._culprits(runner, pool, session):
            rest = [trial for trial in pool if trial not in culprits]
            return culprits | self._confirm(runner, rest, failing if is_narrowed else owed)
        short = self._options(pool, failing)
        if is_narrowed and pool[1:] and not self._controls.failures(runner, change, failing, short):
            return self._in_halves(runner, pool, failing)  # two mutants fail only together
        if owed is not None:
            return self._confirm(runner, pool, None)
        if broken := self._controls.failures(runner, change, None, options):
            return dict.fromkeys(pool, _PENDING._replace(broken=[x.key for x in broken]))
        # The failure needs the tests before it, or it came by chance.
        results = self._in_halves(runner, pool, None)
        if not any(result.status in DETECTED for result in results.values()):
            results[pool[0]] = results[pool[0]]._replace(unsteady=failing[:1])
        return results

    def _in_halves(
        self, runner: Runner, pool: Sequence[Trial], owed: Sequence[TestKey] | None
    ) -> Results:
        half = len(pool) // 2
        return self._confirm(runner, pool[:half], owed) | self._confirm(runner, pool[half:], owed)

    def _options(self, pool: Sequence[Trial], owed: Sequence[TestKey] | None) -> Options:
        options = self._whole if owed is None else Options(narrow=True)
        return replace(options, fork_at=self._fork_point(pool))

    def _fork_point(self, trials: Sequence[Trial]) -> Stage:
        """Collection is shared if it runs none of them, and does not read their files either."""
        reaches = (self._plan.reach(key, mutant) for _, key, mutant in trials)
        in_bodies = all(trial.mutant.in_function for trial in trials)
        is_read = not self._plan.coverage or self._plan.coverage.opaque_start
        only_in_tests = all(reach.tests and not reach.imports for reach in reaches)
        return "collected" if in_bodies and only_in_tests and not is_read else "started"

    def _can_narrow(
        self,
        runner: Runner,
        pool: Sequence[Trial],
        owed: Sequence[TestKey] | None,
        session: SessionResult,
    ) -> bool:
        """Whether the pool's failed tests are all that is left to ask about it.

        The others must have passed, and these must fail without them too. A hook that judges the
        session at its end has not been heard, since the session had failed already.
        """
        description, failing = self._plan.description, _keys(session.failures)
        expected = description["passes"] if owed is None else len(owed)
        is_whole = session.ended and session.passes + len(failing) >= expected
        if not is_whole or not all(failure.key for failure in session.failures):
            return False
        if owed is None and (description["judged_by"] or description["judged_at_end"]):
            return False
        if owed is not None and len(failing) == len(owed):
            return True
        options = replace(self._options(pool, failing), keep_going=True)
        again = self._suite.run(runner, change_of(self._plan.sources, pool), failing, options)
        return set(_keys(again.failures)) == set(failing)

    def _culprits(self, runner: Runner, pool: Sequence[Trial], session: SessionResult) -> Results:
        """The mutants that fail one of the pool's failed tests by themselves."""
        if self._matrix:
            return {}
        failing = set(_keys(session.failures))
        tests = {trial: [x for x in self._tests(trial, None) if x in failing] for trial in pool}
        swapped = self._by_swapping(runner, tests, capped=False)
        culprits = {trial: x for trial, x in swapped.items() if x.status in DETECTED}
        reaches = {trial: self._plan.reach(trial.key, trial.mutant) for trial in pool}
        explained = {test for trial in culprits for test in reaches[trial].tests}
        suspects = [
            trial
            for trial, reach in reaches.items()
            if trial not in culprits
            and not (reach.is_swappable and (trial in swapped or failing.isdisjoint(reach.tests)))
        ]
        clues = self._clues([x for x in session.failures if x.key not in explained])
        return culprits | self._search(runner, suspects, clues)

    def _clues(self, failures: Sequence[SessionFailure]) -> list[TestKey]:
        """One case of each failed test; for a file that can't be collected, any test of it."""
        by_function: dict[str, TestKey] = {}
        for failure in failures:
            in_file = self._plan.tests_by_file.get(failure.name or "", self._plan.names)
            test = failure.key or next(iter(in_file))
            if test not in self._dependent:
                by_function.setdefault(test.partition("#")[0], test)
        return sorted(by_function.values(), key=self._plan.cost)[:_MOST_CLUES]

    def _search(self, runner: Runner, pool: Sequence[Trial], clues: Sequence[TestKey]) -> Results:
        """Tries parts of a pool that is known to fail: about one for each mutant to be found."""
        found: Results = {}
        size = math.ceil(len(pool) / max(2, len(clues)))
        for start in range(0, len(pool), size or 1):
            part = pool[start : start + size]
            if not (tests := [test for test in clues if test not in self._dependent]):
                break
            if len(part) == 1:
                if kills := self._attempt(runner, part, tests).kills:
                    found[part[0]] = self._detection(part[0], kills)
                continue
            options = replace(_NARROW, keep_going=True, fork_at=self._fork_point(part))
            session = self._suite.run(runner, change_of(self._plan.sources, part), tests, options)
            if not session.passed:
                is_whole = session.ended and session.collected
                found |= self._search(
                    runner, part, self._clues(session.failures) if is_whole else tests
                )
        return found

    def _alone(self, runner: Runner, trial: Trial) -> MutantResult:
        """The plain way: the whole suite in a fresh process."""
        change = change_of(self._plan.sources, [trial])
        options = replace(self._options([trial], None), keep_going=self._matrix)
        attempt = self._controls.attempt(runner, change, None, options)
        if attempt.broken and options.fork_at == "collected":
            attempt = self._controls.attempt(runner, change, None, replace(options, fork_at=None))
        if attempt.broken:
            return _PENDING._replace(broken=[failure.key for failure in attempt.broken])
        if not attempt.kills:
            return self._survival(trial)._replace(unsteady=_keys(attempt.unsteady))
        kills = list(attempt.kills)
        tests = list(self._plan.names)
        # A test that ends the process has kept the later ones from having their say.
        while self._matrix and kills[-1].outcome.kind != "raised" and kills[-1].key in tests[:-1]:
            tests = tests[tests.index(str(kills[-1].key)) + 1 :]
            kills += self._controls.attempt(runner, change, tests, options).kills
        return self._detection(trial, kills)._replace(in_order=True)

    def audit(self, runner: Runner, trial: Trial) -> MutantResult:
        """Of a mutant that has been killed already, and so needs no further control."""
        change = change_of(self._plan.sources, [trial])
        if self._suite.run(runner, change, None, self._options([trial], None)).passed:
            return self._survival(trial)
        return MutantResult("Killed", in_order=True)

    def _survival(self, trial: Trial) -> MutantResult:
        is_reached = self._plan.reach(trial.key, trial.mutant).is_reached
        return MutantResult(
            "Survived" if is_reached or not self._plan.is_measured else "NoCoverage"
        )

    def _detection(self, trial: Trial, failures: Sequence[SessionFailure]) -> MutantResult:
        names, first = self._plan.names, failures[0]
        if first.key or (first.name and first.outcome.kind != "uncollected"):
            tests = [names.get(failure.key or "", failure.name) for failure in failures]
            reason = f"{tests[0]}: {first.outcome.reason}"
            result = detection(first.outcome, reason, list(filter(None, tests)))
        elif first.name:  # a test file that can't be collected
            inside = (f"{first.name}::", f"{first.name}/")
            lost = [name for name in names.values() if self._matrix or name.startswith(inside)]
            reason = f"{first.name}: {first.outcome.detail}"
            result = detection(first.outcome, reason, lost if self._matrix else lost[:1])
        else:
            result = detection(first.outcome, f"outside the tests: {first.outcome.detail}", ())
        if first.key:
            self._killers[trial.key, trial.mutant.function] = first.key
        return result._replace(killers=_keys(failures))


def _keys(failures: Sequence[SessionFailure]) -> list[TestKey]:
    return list(dict.fromkeys(failure.key for failure in failures if failure.key))

"""Mutants against a suite, with the verdicts that plain pytest would give.

Screening sets each mutant against its likeliest killers: by swapping, in a live process, where
that shows all that the mutant does, and else in a fresh one. What passes is pending until the
whole suite has passed it in a fresh process, which is the work of `confirming.py`.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from faultbook.execution.jobs import SessionFailure, SwapResult
from faultbook.execution.runner import Runner
from faultbook.execution.worker.messages import Stage, Swap, TestKey
from faultbook.mutation.mutant_result import MutantResult, Trial, detection
from faultbook.mutation.suite_plan import SuitePlan
from faultbook.pytest_runner.control import Attempt, Controls
from faultbook.pytest_runner.suite import TEST_FLOOR_SECONDS, Change, Options
from faultbook.records.builds import file_bytes

SCREENING_SECONDS = 0.06
"""Of tests, for one mutant. The few that later tests would kill are cheaper to find in a pool."""
_THOROUGH_SHARE = 0.1
"""Of the suite's time. A mutant whose tests take no longer meets them all, and so can share a pool
with others of its function. The function with most survivors would else set the number of pools."""
_FRESH_THOROUGH_SECONDS = 0.5
"""In a fresh process, likely tests that take no longer all run. A late kill would cost as much."""
_REMEMBERED = 3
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
        self.plan, self._suite, self.matrix = plan, plan.suite, matrix
        self.controls = Controls(plan.suite)
        self.dependent = set(plan.dependent)
        """The tests that judge otherwise when those before them are left out."""
        self._killers: dict[tuple[str, tuple[int, int]], list[TestKey]] = {}
        """The tests that killed the latest mutants of a function, or of a statement outside any."""
        self._whole = Options(as_configured=bool(plan.description["judged_by"]))

    def screen(
        self, runner: Runner, trials: Sequence[Trial], hints: Mapping[Trial, TestKey]
    ) -> Results:
        """`hints` has the test that killed each in an earlier run."""
        self.controls.forget()
        if not self.plan.coverage:
            return {trial: self.alone(runner, trial) for trial in trials}
        tests = {trial: self.live_tests(trial, hints.get(trial)) for trial in trials}
        results = self.by_swapping(runner, tests, capped=not self.matrix)
        for trial in trials:
            if trial not in results:
                began = time.monotonic()
                result = self._by_importing(runner, trial, hints.get(trial))
                results[trial] = result._replace(seconds=time.monotonic() - began)
        return results

    def live_tests(self, trial: Trial, hint: TestKey | None = None) -> Sequence[TestKey]:
        """Those that it can meet in a live process."""
        assert self.plan.coverage
        reach = self.plan.reach(trial.key, trial.mutant)
        tests: Sequence[TestKey] = self.plan.ranked(trial.key, trial.mutant)
        unusable = self.plan.coverage.unrepeatable | self.dependent
        if not unusable.isdisjoint(tests):
            tests = () if self.matrix else [test for test in tests if test not in unusable]
        if not trial.mutant.in_function or (self.matrix and not reach.is_swappable):
            return ()
        return [hint, *tests] if hint and hint in tests else tests

    def by_swapping(
        self, runner: Runner, tests: Mapping[Trial, Sequence[TestKey]], *, capped: bool
    ) -> Results:
        """Of those that have tests, and can be swapped."""
        trials = [trial for trial in tests if tests[trial]]
        swaps = [self._swap(trial, tests[trial], capped) for trial in trials]
        swapped = self._suite.swap(runner, swaps, keep_going=self.matrix)
        results: Results = {}
        for trial, swap, outcome in zip(trials, swaps, swapped, strict=True):
            began, reach = time.monotonic(), self.plan.reach(trial.key, trial.mutant)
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
        plan, (_, key, mutant) = self.plan, trial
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
            # Else its tests may have seen only what the unchanged code had left behind.
            return _PENDING if self.plan.reach(trial.key, trial.mutant).is_swappable else None
        assert self.plan.coverage
        killed = outcome.verdict == "killed"
        is_known = self.matrix or self.plan.coverage.untried.isdisjoint(keys_of(outcome.failures))
        if killed and is_known and self.plan.reach(trial.key, trial.mutant).is_swappable:
            return self.detection(trial, outcome.failures)
        if self.matrix or not outcome.failures or not (test := outcome.failures[0].key):
            return None
        attempt = self.attempt(
            runner, [trial], [test], seen_live=outcome.failures[0] if killed else None
        )
        if attempt.kills:
            return self.detection(trial, attempt.kills)
        if attempt.broken:
            return None
        # The live failure came from chance, from its short limit, or from old and new code meeting.
        result = self._by_importing(runner, trial, None)
        if killed or outcome.failures[0].outcome.kind == "timeout":
            return result
        return result._replace(unsteady=[test, *result.unsteady])

    def _by_importing(self, runner: Runner, trial: Trial, hint: TestKey | None) -> MutantResult:
        if self.matrix:
            return self.alone(runner, trial)
        plan, (_, key, mutant) = self.plan, trial
        # By itself, since it nearly always kills again, and the others would have to be collected.
        is_usable = hint in plan.names and hint not in self.dependent
        if hint and is_usable and (kills := self.attempt(runner, [trial], [hint]).kills):
            return self.detection(trial, kills)
        likely = plan.ranked(key, mutant) or plan.likely(key, mutant)
        known = self._killers.get((key, mutant.function), ())
        if plan.fitting(likely, _FRESH_THOROUGH_SECONDS) < len(likely):
            likely = likely[: plan.fitting(likely, SCREENING_SECONDS)]
        tests = [test for test in dict.fromkeys([*known, *likely]) if test not in self.dependent]
        if not tests:
            return _PENDING
        attempt = self.attempt(runner, [trial], tests)
        if attempt.kills:
            return self.detection(trial, attempt.kills)
        reach = plan.reach(key, mutant)
        met = not attempt.broken and not reach.imports and set(reach.tests) <= set(tests)
        return _PENDING._replace(unsteady=keys_of(attempt.unsteady), met_its_tests=met)

    def attempt(
        self,
        runner: Runner,
        trials: Sequence[Trial],
        tests: Sequence[TestKey],
        options: Options = _NARROW,
        *,
        seen_live: SessionFailure | None = None,
    ) -> Attempt:
        change = change_of(self.plan.sources, trials)
        options = replace(options, fork_at=self._fork_point(trials))
        attempt = self.controls.attempt(runner, change, tests, options, seen_live=seen_live)
        if attempt.broken:
            self.dependent.update(keys_of(attempt.broken) or tests)
        return attempt

    def options(self, pool: Sequence[Trial], owed: Sequence[TestKey] | None) -> Options:
        options = self._whole if owed is None else Options(narrow=True)
        return replace(options, fork_at=self._fork_point(pool))

    def _fork_point(self, trials: Sequence[Trial]) -> Stage:
        """Collection is shared if it runs none of them, and does not read their files either."""
        reaches = (self.plan.reach(key, mutant) for _, key, mutant in trials)
        in_bodies = all(trial.mutant.in_function for trial in trials)
        is_read = not self.plan.coverage or self.plan.coverage.opaque_start
        only_in_tests = all(reach.tests and not reach.imports for reach in reaches)
        return "collected" if in_bodies and only_in_tests and not is_read else "started"

    def alone(self, runner: Runner, trial: Trial) -> MutantResult:
        """The plain way: the whole suite in a fresh process."""
        change = change_of(self.plan.sources, [trial])
        options = replace(self.options([trial], None), keep_going=self.matrix)
        attempt = self.controls.attempt(runner, change, None, options)
        if attempt.broken and options.fork_at == "collected":
            attempt = self.controls.attempt(runner, change, None, replace(options, fork_at=None))
        if attempt.broken:
            return _PENDING._replace(broken=[failure.key for failure in attempt.broken])
        if not attempt.kills:
            return self.survival(trial)._replace(unsteady=keys_of(attempt.unsteady))
        kills = list(attempt.kills)
        tests = list(self.plan.names)
        # A test that ends the process has kept the later ones from having their say.
        while self.matrix and kills[-1].outcome.kind != "raised" and kills[-1].key in tests[:-1]:
            tests = tests[tests.index(str(kills[-1].key)) + 1 :]
            kills += self.controls.attempt(runner, change, tests, options).kills
        return self.detection(trial, kills)._replace(in_order=True)

    def audit(self, runner: Runner, trial: Trial) -> MutantResult:
        """Of a mutant that has been killed already, and so needs no further control."""
        change = change_of(self.plan.sources, [trial])
        if self._suite.run(runner, change, None, self.options([trial], None)).passed:
            return self.survival(trial)
        return MutantResult("Killed", in_order=True)

    def survival(self, trial: Trial) -> MutantResult:
        is_reached = self.plan.shown_reach(trial.key, trial.mutant).is_reached
        return MutantResult("Survived" if is_reached or not self.plan.is_measured else "NoCoverage")

    def detection(self, trial: Trial, failures: Sequence[SessionFailure]) -> MutantResult:
        names, first = self.plan.names, failures[0]
        if first.key or (first.name and first.outcome.kind != "uncollected"):
            tests = [names.get(failure.key or "", failure.name) for failure in failures]
            reason = f"{tests[0]}: {first.outcome.reason}"
            result = detection(first.outcome, reason, list(filter(None, tests)))
        elif first.name:  # a test file that can't be collected
            inside = (f"{first.name}::", f"{first.name}/")
            lost = [name for name in names.values() if self.matrix or name.startswith(inside)]
            reason = f"{first.name}: {first.outcome.detail}"
            result = detection(first.outcome, reason, lost if self.matrix else lost[:1])
        else:
            result = detection(first.outcome, f"outside the tests: {first.outcome.detail}", ())
        if first.key:
            killers = self._killers.setdefault((trial.key, trial.mutant.function), [])
            killers[:] = list(dict.fromkeys([first.key, *killers]))[:_REMEMBERED]
        return result._replace(killers=keys_of(failures))


def keys_of(failures: Sequence[SessionFailure]) -> list[TestKey]:
    return list(dict.fromkeys(failure.key for failure in failures if failure.key))

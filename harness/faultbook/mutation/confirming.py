"""Confirming the mutants that passed their screening: the whole suite must pass them, afresh.

A pool of them shares that run (see `pooling.py`). When it fails, its failed tests are mostly all
that is left to ask, and the pool is split until each failure is one mutant's. Each step gives back
the pools that follow from it, so that every worker can take some, and a budget loses little.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from faultbook.execution.jobs import SessionFailure, SessionResult
from faultbook.execution.runner import Runner
from faultbook.execution.worker.messages import TestKey
from faultbook.mutation.exposure import run_watched
from faultbook.mutation.mutant_result import DETECTED, UNDETECTED, MutantResult, Trial
from faultbook.mutation.pooling import Pool
from faultbook.mutation.suite_testing import Results, SuiteTester, change_of, keys_of
from faultbook.pytest_runner.suite import Options

_MOST_CLUES, _CLUE_SECONDS = 24, 0.4
"""Of the tests that a pool fails, the quickest serve to find the mutants that are to blame."""
_DENSE = 3
"""Where one mutant in so many is to blame, trying each takes fewer runs than trying groups."""
_Value = TypeVar("_Value")


class Step(NamedTuple):
    results: Results
    following: Sequence[Pool] = ()


class Confirmer:
    def __init__(self, tester: SuiteTester) -> None:
        self._tester, self._plan, self._suite = tester, tester.plan, tester.plan.suite

    def step(self, runner: Runner, pool: Pool) -> Step:
        tester, trials, owed = self._tester, pool.trials, pool.owed
        tester.controls.forget()
        watched = dict(pool.watched)
        if len(trials) == 1:
            results, following = Step({trials[0]: self._single(runner, trials[0], owed)})
        else:
            options = replace(tester.options(trials, owed), keep_going=True)
            session, missed = run_watched(runner, self._plan, trials, watched, owed, options)
            watched |= {trial: watched[trial] | tests for trial, tests in missed.items()}
            results, following = self._after(runner, pool, session)
        following = [part._replace(watched=_among(watched, part.trials)) for part in following]
        hidden = [
            trial
            for trial, result in results.items()
            if result.status in UNDETECTED and watched.get(trial)
        ]
        # What hid them is mostly not among them. If it is, halving parts it from them in the end.
        for part in _chunks(hidden, 2 if len(hidden) == len(trials) else 1):
            debt = self._plan.debt(frozenset().union(*map(watched.__getitem__, part)))
            following.append(Pool(part, debt, watched=dict.fromkeys(part, frozenset())))
        return Step(_among(results, results.keys() - hidden), following)

    def _after(self, runner: Runner, pool: Pool, session: SessionResult) -> Step:
        tester, trials, owed = self._tester, pool.trials, pool.owed
        if session.passed:
            return Step({trial: tester.survival(trial) for trial in trials})
        failing = keys_of(session.failures)
        is_told = self._is_told_by_failures(runner, pool, session)
        are_quick = is_told and sum(map(self._plan.cost, failing)) <= _CLUE_SECONDS
        tests = failing if are_quick else self._clues(session.failures)
        culprits, suspects = self._by_swapping(runner, pool, tests)
        if not are_quick:
            reaches = (self._plan.reach(key, mutant) for _, key, mutant in culprits)
            explained = {test for reach in reaches for test in reach.tests}
            culprits |= self._search(runner, suspects, [x for x in tests if x not in explained])
        if culprits:
            rest = tuple(trial for trial in trials if trial not in culprits)
            following = Pool(rest, failing, is_narrowed=True, was_swapped=are_quick)
            return Step(culprits, [following if is_told else Pool(rest, owed)] if rest else ())
        change = change_of(self._plan.sources, trials)
        if is_told and not tester.controls.failures(
            runner, change, failing, tester.options(trials, failing)
        ):
            parts = self._parts(trials, suspects if are_quick else (), session.failures)
            return Step({}, [Pool(part, failing, True, are_quick) for part in parts if part])
        if owed is not None:
            return Step({}, [Pool(trials, None)])
        if broken := tester.controls.failures(runner, change, None, tester.options(trials, None)):
            pending = MutantResult("Pending", broken=[failure.key for failure in broken])
            return Step(dict.fromkeys(trials, pending))
        # The failure needs the tests before it, or it came by chance.
        doubt = {trials[0]: MutantResult("Pending", unsteady=failing[:1])}
        return Step(doubt, [Pool(half, None) for half in _chunks(trials, 2)])

    def _single(self, runner: Runner, trial: Trial, owed: Sequence[TestKey] | None) -> MutantResult:
        tester = self._tester
        if owed is not None and not tester.matrix:
            attempt = tester.attempt(runner, [trial], owed, tester.options([trial], owed))
            if attempt.kills:
                return tester.detection(trial, attempt.kills)
            if not attempt.broken:
                return tester.survival(trial)._replace(unsteady=keys_of(attempt.unsteady))
        elif owed is not None and self._run(runner, [trial], owed).passed:
            return tester.survival(trial)
        if tester.matrix:
            return tester.alone(runner, trial)
        change = change_of(self._plan.sources, [trial])
        session = self._suite.run(runner, change, None, tester.options([trial], None))
        if session.passed:
            return tester.survival(trial)
        # The control of one test is far quicker than that of all which came before it.
        tests = keys_of(session.failures)
        if tests and (kills := tester.attempt(runner, [trial], tests).kills):
            return tester.detection(trial, kills)._replace(in_order=True)
        result = tester.alone(runner, trial)
        return result if result.status in DETECTED else result._replace(unsteady=tests)

    def _run(
        self, runner: Runner, trials: Sequence[Trial], tests: Sequence[TestKey] | None
    ) -> SessionResult:
        options: Options = replace(self._tester.options(trials, tests), keep_going=True)
        return self._suite.run(runner, change_of(self._plan.sources, trials), tests, options)

    def _is_told_by_failures(self, runner: Runner, pool: Pool, session: SessionResult) -> bool:
        """Whether the failed tests are all that is left to ask about the pool.

        The others must have passed. These must fail without them too. A hook
        that judges the session at its end has not been heard, since that had failed already.
        """
        description, failing = self._plan.description, keys_of(session.failures)
        expected = description["passes"] if pool.owed is None else len(pool.owed)
        is_whole = session.ended and session.passes + len(failing) >= expected
        if not is_whole or not all(failure.key for failure in session.failures):
            return False
        if pool.is_narrowed:  # these tests are among those that the step before has checked
            return True
        if pool.owed is None and (description["judged_by"] or description["judged_at_end"]):
            return False
        again = self._run(runner, pool.trials, failing)
        return set(keys_of(again.failures)) == set(failing)

    def _by_swapping(
        self, runner: Runner, pool: Pool, failing: Sequence[TestKey]
    ) -> tuple[Results, list[Trial]]:
        """The mutants that fail one of these tests live, and the others that swaps can't clear."""
        tester, failed = self._tester, frozenset(failing)
        if tester.matrix:
            return {}, list(pool.trials)
        reaches = {trial: self._plan.reach(trial.key, trial.mutant) for trial in pool.trials}
        if pool.was_swapped:
            return {}, [trial for trial, reach in reaches.items() if not reach.is_swappable]
        tests = {x: [test for test in tester.live_tests(x) if test in failed] for x in pool.trials}
        swapped = tester.by_swapping(runner, tests, capped=False)
        culprits = {trial: x for trial, x in swapped.items() if x.status in DETECTED}
        return culprits, [
            trial
            for trial, reach in reaches.items()
            if trial not in culprits
            and not (reach.is_swappable and (trial in swapped or failed.isdisjoint(reach.tests)))
        ]

    def _parts(
        self, trials: Sequence[Trial], suspects: Sequence[Trial], failures: Sequence[SessionFailure]
    ) -> list[tuple[Trial, ...]]:
        """About one for each mutant that is to blame. Without suspects, all are alike."""
        others = tuple(trial for trial in trials if trial not in suspects)
        if not suspects:
            return _chunks(trials, 2)
        return [others, *_chunks(suspects, _count_of_parts(suspects, self._clues(failures)))]

    def _clues(self, failures: Sequence[SessionFailure]) -> list[TestKey]:
        """One case of each failed test; for a file that can't be collected, any test of it."""
        by_function: dict[str, TestKey] = {}
        for failure in failures:
            in_file = self._plan.tests_by_file.get(failure.name or "", self._plan.names)
            test = failure.key or next(iter(in_file))
            if test not in self._tester.dependent:
                by_function.setdefault(test.partition("#")[0], test)
        clues = sorted(by_function.values(), key=self._plan.cost)[:_MOST_CLUES]
        return clues[: self._plan.fitting(clues, _CLUE_SECONDS)]

    def _search(self, runner: Runner, pool: Sequence[Trial], clues: Sequence[TestKey]) -> Results:
        """For the mutants that fail one of these tests by themselves."""
        tester, found = self._tester, Results()
        for part in () if tester.matrix else _chunks(pool, _count_of_parts(pool, clues)):
            if not (tests := [test for test in clues if test not in tester.dependent]):
                break
            if len(part) == 1:
                if kills := tester.attempt(runner, part, tests).kills:
                    found[part[0]] = tester.detection(part[0], kills)
            elif not (session := self._run(runner, part, tests)).passed:
                is_whole = session.ended and session.collected
                found |= self._search(
                    runner, part, self._clues(session.failures) if is_whole else tests
                )
        return found


def _among(values: Mapping[Trial, _Value], trials: Iterable[Trial]) -> dict[Trial, _Value]:
    return {trial: values[trial] for trial in trials if trial in values}


def _count_of_parts(trials: Sequence[Trial], clues: Sequence[TestKey]) -> int:
    return len(trials) if len(trials) <= _DENSE * len(clues) else max(2, len(clues))


def _chunks(trials: Sequence[Trial], count: int) -> list[tuple[Trial, ...]]:
    size = math.ceil(len(trials) / count) if trials else 1
    return [tuple(trials[start : start + size]) for start in range(0, len(trials), size)]

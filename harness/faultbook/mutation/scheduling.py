"""The order of work: screening in batches, confirming in pools, and dealing with doubts."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from faultbook.execution.scheduling.engine import Engine, OutOfTime
from faultbook.mutation.auditing import kills_to_audit
from faultbook.mutation.mutant_result import DETECTED, UNDETECTED, MutantResult, Trial
from faultbook.mutation.mutant_runner import Batch, MutantRunner
from faultbook.mutation.observer import Observer, Suspect
from faultbook.mutation.plan import Plan
from faultbook.mutation.pooling import Pool, Pools
from faultbook.mutation.suite_testing import SCREENING_SECONDS
from faultbook.pytest_runner.stability import diagnose

_BATCH_SECONDS = 1.0
"""Results are shown and cached as each batch ends, so it is short unless starting one is slow."""
_START_SHARE = 0.1
_CASE_SECONDS = 0.1
_CONFIRMING_SHARE = 0.85
"""Of a budget, at most. So some mutants are tried even if few can be confirmed."""
_PLANNED_SHARE = 0.75
"""Of the time that is left for confirming. The rest is for pools that fail, and are split."""
_LATE_SHARE = 0.3
"""Finding the mutants that fail only in a pool takes about this share of the screening's time."""


class Scheduler:
    def __init__(
        self,
        engine: Engine,
        plans: Sequence[Plan],
        observer: Observer,
        *,
        matrix: bool,
        alone: bool,
    ) -> None:
        """With `alone`, no two survivors share a run."""
        self._engine, self._plans, self._observer = engine, plans, observer
        self._matrix, self._alone = matrix, alone
        self._task = MutantRunner(plans, matrix)
        self.results: dict[Trial, MutantResult] = {}
        self.obstacles: set[str] = set()
        self.collisions = False
        """Whether workers disturbed each other, so that the run went on with one."""
        self._pools: dict[int, Pools] = {}
        self._following: deque[Batch] = deque()
        self._passed_once: dict[Trial, Sequence[str] | None] = {}
        """Those that need a second pool, each with the dependencies of its first."""
        self._cleared: set[tuple[int, str]] = set()

    def run(
        self, trials: Sequence[Trial], end: float | None = None, *, confirm: bool = True
    ) -> None:
        """Takes them in order, as far as can be confirmed by the `end`, a `time.monotonic`.

        Without `confirm`, those that pass their screening stay pending until they are run again.
        """
        waiting = deque(trials)
        # One of an earlier run may come back in doubt.
        places = defaultdict(int, {trial: place for place, trial in enumerate(trials)})
        for plan in self._plans:
            if plan.suite and plan.suite.suite.program.anonymous and not self._engine.apart:
                self._engine.use_one_worker()
        try:
            while waiting:
                self._observer.begin("mutants", 0 if end else len(waiting))
                self._pools = {}
                self._work(self._batches(waiting, end))
                doubted = self._doubted()
                if confirm and not doubted:
                    self._confirm(places)
                    doubted = self._doubted()
                if confirm and not doubted and not waiting:
                    doubted = self._audit()
                waiting.extendleft(reversed(doubted))
                if end and not doubted and time.monotonic() + self._wave_seconds() > end:
                    break
        except OutOfTime:
            self._withdraw_doubtful()

    def _batches(self, waiting: deque[Trial], end: float | None) -> Iterator[Batch]:
        began = time.monotonic()
        batch: list[Trial] = []
        seconds = 0.0
        while waiting:
            if end and not batch and self.results:
                most = _CONFIRMING_SHARE * (end - began)
                late_kills = _LATE_SHARE * (time.monotonic() - began)
                reserve = min(self._confirming_seconds() + late_kills, most) + 2 * _BATCH_SECONDS
                if time.monotonic() + reserve > end:
                    return
            trial = waiting.popleft()
            plan = self._plans[trial.plan]
            if known := self._recalled(trial):
                self._take(trial, known)
                self._observer.advance(1)
                continue
            size = self._batch_seconds(plan, len(waiting), end)
            if batch and (batch[0].plan != trial.plan or seconds > size):
                yield self._batch(batch)
                batch, seconds = [], 0.0
                if end:
                    waiting.appendleft(trial)
                    continue
            batch.append(trial)
            seconds += self._estimate(plan, trial)
        if batch:
            yield self._batch(batch)

    def _batch(self, trials: list[Trial]) -> Batch:
        # A function's mutants side by side can use each other's killers.
        trials.sort(key=lambda trial: (trial.key, trial.mutant.start))
        if not self._plans[trials[0].plan].suite:
            return Batch(trials, "screen")
        hints = {trial: self._engine.recall(_hint_key(trial)) for trial in trials}
        return Batch(trials, "screen", {trial: test for trial, test in hints.items() if test})

    def _estimate(self, plan: Plan, trial: Trial) -> float:
        if not plan.suite:
            return _CASE_SECONDS
        if not plan.suite.coverage:
            return plan.suite.description["total_seconds"]
        reach = plan.suite.reach(trial.key, trial.mutant)
        quickest = min(map(plan.suite.cost, reach.tests[:8]), default=0.0)
        start = 0.0 if reach.is_swappable else plan.suite.start_seconds
        return start + max(SCREENING_SECONDS / 3, 3 * quickest)

    def _batch_seconds(self, plan: Plan, waiting: int, end: float | None) -> float:
        seconds = _BATCH_SECONDS
        if plan.suite:
            start = sum(plan.suite.description["fixtures"].values())
            if self.obstacles or self._engine.project.start_method == "spawn":
                start += plan.suite.description["load_seconds"]
            seconds = max(seconds, start / _START_SHARE)
        if end:
            seconds = min(seconds, (end - time.monotonic()) / 12)
        # Near the end, smaller batches keep every worker busy.
        left = max(waiting, 8) * SCREENING_SECONDS / 3
        return min(seconds, max(left / self._engine.jobs, _START_SHARE * seconds))

    def _confirming_seconds(self) -> float:
        return sum(pools.seconds(self._engine.jobs) for pools in self._pools.values())

    def _wave_seconds(self) -> float:
        """The least that it takes to try and confirm any further mutants."""
        suites = (plan.suite.description["wall_seconds"] for plan in self._plans if plan.suite)
        return 3 * _BATCH_SECONDS + max(suites, default=0.0)

    def _confirm(self, places: Mapping[Trial, int]) -> None:
        """In the order of their `places`: a sample is fair only up to its first open mutant.

        A pool's members have no verdict until their second pools have run. So where time is short,
        only so many are pooled as can be seen through, and then the next.
        """
        deadline = self._engine.deadline or math.inf
        pooled = (trial for pools in self._pools.values() for trial in pools.trials)
        waiting = sorted(pooled, key=places.__getitem__)
        while waiting:
            count, seconds = len(waiting), _PLANNED_SHARE * (deadline - time.monotonic())
            if not self._pools or self._confirming_seconds() > seconds:
                # So few are each run alone, which loses nothing if the time runs out.
                count = max(self._pool_within(waiting, seconds), 2 * self._engine.jobs)
                self._pool_within(waiting[:count], math.inf)
            self._run_pools(places, deadline)
            waiting, self._pools = waiting[count:], {}

    def _pool_within(self, trials: Sequence[Trial], seconds: float) -> int:
        """Pools them anew, up to the first that does not fit in the time. Gives how many do."""
        self._pools = {}
        for count, trial in enumerate(trials):
            self._pool(trial)
            if self._confirming_seconds() > seconds:
                return count
        return len(trials)

    def _pool(self, trial: Trial) -> None:
        suite = self._plans[trial.plan].suite
        assert suite
        if trial.plan not in self._pools:
            self._pools[trial.plan] = Pools(suite, alone=self._alone)
        self._pools[trial.plan].add(trial, self.results[trial])

    def _run_pools(self, places: Mapping[Trial, int], deadline: float) -> None:
        def place(pool: Pool) -> int:
            return min(map(places.__getitem__, pool.trials))

        passed = self._passed_once
        passed.clear()
        pools = [pool for own in self._pools.values() for pool in own.first(self._engine.jobs)]
        pools.sort(key=place)
        while pools:
            # The other half of the time is for the second pools of these.
            halfway = (time.monotonic() + deadline) / 2
            pools = pools[self._settle([Batch(pool.trials, pool) for pool in pools], halfway) :]
            limit = place(pools[0]) if pools else math.inf
            due = [x for x in passed if places[x] < limit and self.results[x].status == "Pending"]
            due.sort(key=places.__getitem__)
            second = [pool for own in self._pools.values() for pool in own.second(due)]
            self._settle(
                [Batch(x.trials, x, read=_union(map(passed.get, x.trials))) for x in second]
            )

    def _settle(self, batches: Sequence[Batch], until: float = math.inf) -> int:
        """Gives the number that were started by then. What follows from those is settled too."""
        if batches:
            self._observer.begin("confirmation", sum(len(batch.trials) for batch in batches))
        waiting, following = deque(batches), self._following
        following.clear()

        def take() -> Batch | None:
            is_late = len(batches) - len(waiting) >= self._engine.jobs and time.monotonic() > until
            queue = following or (() if is_late else waiting)
            return queue.popleft() if queue else None

        while first := take():  # more follow as the workers report
            self._work(chain([first], iter(take, None)))
        return len(batches) - len(waiting)

    def _audit(self) -> list[Trial]:
        """Gives the mutants to be tried again."""
        chosen = [
            trial
            for place, results in self._of_suites().items()
            if (suite := self._plans[place].suite) and suite.coverage
            for trial in kills_to_audit(results, suite.description["total_seconds"])
        ]
        if not chosen:
            return []
        self._observer.begin("audit", len(chosen))
        lenient: set[tuple[int, str]] = set()
        for batch, done in self._engine.map(self._task, (Batch([x], "audit") for x in chosen)):
            (trial,), (audit,) = batch.trials, done.results
            if audit.status in DETECTED:
                self._keep(trial, self.results[trial]._replace(in_order=True), done.dependencies)
            else:
                lenient.add((trial.plan, self.results[trial].killers[0].partition("#")[0]))
            self._observer.advance(1)
        doubted = []
        for place, results in self._of_suites().items() if lenient else ():
            suite = self._plans[place].suite
            assert suite
            suite.dependent |= {x for x in suite.names if (place, x.partition("#")[0]) in lenient}
            doubted += [
                trial
                for trial, result in results.items()
                if not result.in_order and not suite.dependent.isdisjoint(result.killers)
            ]
            self._task = MutantRunner(self._plans, self._matrix)
        return doubted

    def _of_suites(self) -> dict[int, dict[Trial, MutantResult]]:
        """The results, by each plan that has a suite."""
        found: dict[int, dict[Trial, MutantResult]] = {}
        for trial, result in self.results.items():
            if self._plans[trial.plan].suite:
                found.setdefault(trial.plan, {})[trial] = result
        return found

    def _work(self, batches: Iterable[Batch]) -> None:
        for batch, done in self._engine.map(self._task, batches):
            self.obstacles.update(done.obstacles)
            plan = self._plans[batch.trials[0].plan]
            for trial, found in zip(batch.trials, done.results, strict=True):
                result = found
                if isinstance(batch.step, Pool):
                    before = self.results[trial]
                    unsteady, seconds = [*before.unsteady, *found.unsteady], before.seconds
                    result = found._replace(unsteady=unsteady, seconds=seconds + found.seconds)
                    is_first = found.status in UNDETECTED and trial not in self._passed_once
                    if is_first and self._pools[trial.plan].needs_second(trial, batch.step):
                        self._passed_once[trial] = done.dependencies
                        result = result._replace(status="Pending")
                self._observer.spent(plan.sort_of(trial), found.status, found.seconds)
                self._take(trial, result, pooling=batch.step == "screen")
                self._keep(trial, result, done.dependencies)
            # They go first, since a sample is fair only up to its first mutant without a verdict.
            following = [Batch(x.trials, x, read=done.dependencies) for x in done.following]
            self._following.extendleft(reversed(following))
            self._observer.advance(len(batch.trials) - sum(len(x.trials) for x in following))

    def _keep(self, trial: Trial, result: MutantResult, dependencies: Sequence[str] | None) -> None:
        self.results[trial] = result
        if self._plans[trial.plan].state and dependencies is not None and not result.broken:
            self._engine.remember(self._key(trial), result, dependencies)
        if result.killers:
            self._engine.remember(_hint_key(trial), result.killers[0], ())

    def _take(self, trial: Trial, result: MutantResult, *, pooling: bool = True) -> None:
        self.results[trial] = result
        plan, key, mutant = self._plans[trial.plan], trial.key, trial.mutant
        if result.status == "Pending" and plan.suite and pooling and not result.broken:
            self._pool(trial)
        suspect = Suspect(key, plan.subject.sources[key], mutant)
        is_accepted = mutant.id in plan.subject.equivalent.get(key, {})
        if result.status in DETECTED:
            self._observer.detected(suspect)
        elif not is_accepted and plan.is_shown_as_reached(key, mutant):
            self._observer.survived(suspect)

    def _key(self, trial: Trial) -> str:
        plan = self._plans[trial.plan]
        how = (self._matrix, plan.shortcuts, self._alone and bool(plan.suite))
        return f"mutant {plan.state} {how} {trial.key!a} {trial.mutant.id}"

    def _recalled(self, trial: Trial) -> MutantResult | None:
        plan = self._plans[trial.plan]
        if not plan.is_reached(trial.key, trial.mutant):
            result = plan.unreached(trial)
            if result.status != "Pending":
                return result
        if before := self.results.get(trial):  # it is tried again, in doubt
            return before if before.status == "Pending" and not before.broken else None
        fields = plan.state and self._engine.recall(self._key(trial))
        self._engine.reused += bool(fields)
        return MutantResult(*fields) if fields else None

    def _doubted(self) -> list[Trial]:
        """Looks into failures that should not have been. Gives the mutants to be tried again."""
        doubted: list[Trial] = []
        for place, own in self._of_suites().items():
            plan = self._plans[place]
            if plan.suite and self._has_learnt(place, plan, own.values()):
                self._task = MutantRunner(self._plans, self._matrix)
                flaky = plan.suite.suite.forgiven
                doubted += [
                    trial
                    for trial, result in own.items()
                    if result.status == "Pending"
                    or not flaky.isdisjoint(result.killers)
                    or (self.collisions and result.status in DETECTED)
                ]
        return doubted

    def _has_learnt(self, place: int, plan: Plan, results: Iterable[MutantResult]) -> bool:
        assert plan.suite
        suite, unsteady, broken = plan.suite.suite, set[str](), set[str | None]()
        for result in results:
            unsteady.update(test for test in result.unsteady if (place, test) not in self._cleared)
            broken.update(result.broken)
        self._cleared.update((place, test) for test in unsteady)
        if not unsteady and not broken:
            return False
        self._observer.begin("flaky tests", 0)
        diagnosis = diagnose(self._engine, suite, sorted(unsteady), broken)
        plan.suite.forgive(diagnosis.flaky)
        if diagnosis.collisions:
            self.collisions = True
            self._engine.use_one_worker()
        return diagnosis.collisions or not diagnosis.flaky <= suite.forgiven

    def _withdraw_doubtful(self) -> None:
        """With no time to look into a test that was unsteady, its kills are not known to be any."""
        unsteady = {
            (trial.plan, test)
            for trial, result in self.results.items()
            for test in (*result.unsteady, *result.broken)
        } - self._cleared
        for trial, result in self.results.items():
            suite = self._plans[trial.plan].suite
            flaky = suite.suite.forgiven if suite else ()
            if any((trial.plan, test) in unsteady or test in flaky for test in result.killers):
                self.results[trial] = MutantResult("Pending")


def _union(dependencies: Iterable[Sequence[str] | None]) -> list[str] | None:
    """None if any is."""
    found: set[str] = set()
    for own in dependencies:
        if own is None:
            return None
        found.update(own)
    return sorted(found)


def _hint_key(trial: Trial) -> str:
    """A mutant's id outlasts edits elsewhere, and so mostly does its killer."""
    return f"killer {trial.key!a} {trial.mutant.id}"

"""Mutation testing from start to end: which mutants are tried, and what is reported of them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from faultbook.execution.scheduling.engine import Engine
from faultbook.mutation.mutant_result import DETECTED, UNDETECTED, MutantResult, Trial
from faultbook.mutation.mutants import LOGIC, Mutant, Operators
from faultbook.mutation.notes import suite_notes
from faultbook.mutation.observer import Observer
from faultbook.mutation.operators.names import covers
from faultbook.mutation.plan import Plan
from faultbook.mutation.planning import Prepared, prepare
from faultbook.mutation.results import FileResult, Verdict
from faultbook.mutation.sampling import Sampling
from faultbook.mutation.scheduling import Scheduler
from faultbook.mutation.subjects import Subject

_SUBJECTS_AT_ONCE = 200

Choice = Callable[[Plan, str, Sequence[Mutant]], Sequence[Mutant]]
"""From a plan, a file's key and that file's mutants: those to try."""


@dataclass(frozen=True)
class Settings:
    operators: Operators = "all"
    matrix: bool = False
    shortcuts: bool = True
    choices: Sequence[Choice] = ()
    confirm: bool = False
    """Confirm each survivor by itself, however long that takes."""
    skip_operators: Sequence[str] = ()
    exclude_lines: Sequence[str] = ()
    """Regular expressions. Like skipped operators, they make mutants not exist."""
    logic_only: bool = False
    sampling: Sampling | None = None


def run_campaign(
    engine: Engine,
    subjects: Iterable[Subject],
    settings: Settings | None = None,
    observer: Observer | None = None,
) -> Iterator[FileResult]:
    """Raises `BaselineError`."""
    remaining, settings = iter(subjects), settings or Settings()
    at_once = None if settings.sampling else _SUBJECTS_AT_ONCE  # a sample is drawn from them all
    while some := list(islice(remaining, at_once)):
        yield from _Round(engine, some, settings, observer or Observer()).run()


class _Round:
    def __init__(
        self, engine: Engine, subjects: Sequence[Subject], settings: Settings, observer: Observer
    ) -> None:
        self._settings = settings
        self._prepared = prepare(engine, subjects, settings.operators, settings.shortcuts, observer)
        self._plans = [prepared.plan for prepared in self._prepared]
        self._scheduler = Scheduler(
            engine, self._plans, observer, matrix=settings.matrix, alone=settings.confirm
        )

    def run(self) -> Iterator[FileResult]:
        trials = list(self._trials())
        results = {trial: _passed_over(trial) for trial in trials if self._is_out_of_focus(trial)}
        results |= self._results([trial for trial in trials if trial not in results])
        verdicts: dict[str, list[Verdict]] = {}
        for trial in filter(results.__contains__, trials):
            verdicts.setdefault(trial.key, []).append(self._verdict(trial, results[trial]))
        for prepared in self._prepared:
            plan, scheduler = prepared.plan, self._scheduler
            checks, notes = _check_names(plan), []
            if plan.suite:
                notes = list(suite_notes(plan.suite, scheduler.obstacles, scheduler.collisions))
            for key in prepared.mutants:
                yield self._result(prepared, key, verdicts.get(key, []), checks, notes)
                notes = []

    def _results(self, trials: Sequence[Trial]) -> dict[Trial, MutantResult]:
        """Of them all, or of those that the sample takes."""
        sampling, results = self._settings.sampling, self._scheduler.results
        drawn = sampling.draw(trials) if sampling else trials
        self._scheduler.run(drawn, sampling.end if sampling else None)
        if not sampling:
            return results
        # Kills come sooner than confirmed survivors, so a sample is fair only up to the first
        # mutant that has no verdict.
        pending = {trial: x for trial, x in results.items() if x.status == "Pending"}
        judged = takewhile(lambda trial: trial in results and trial not in pending, drawn)
        return {trial: results[trial] for trial in judged} | pending

    def _existing(self, prepared: Prepared, key: str) -> list[Mutant]:
        settings, source = self._settings, prepared.plan.subject.sources[key]
        mutants = [
            mutant
            for mutant in prepared.mutants[key]
            if not any(covers(name, mutant.operator) for name in settings.skip_operators)
        ]
        for pattern in settings.exclude_lines:
            rows = enumerate(source.split("\n"), 1)
            lines = {number for number, row in rows if re.search(pattern, row)}
            mutants = [x for x in mutants if lines.isdisjoint(range(x.first_line, x.last_line + 1))]
        return mutants

    def _trials(self) -> Iterator[Trial]:
        for place, prepared in enumerate(self._prepared):
            for key in prepared.mutants:
                chosen: Sequence[Mutant] = self._existing(prepared, key)
                for choose in self._settings.choices:
                    chosen = choose(prepared.plan, key, chosen)
                yield from (Trial(place, key, mutant) for mutant in chosen)

    def _is_out_of_focus(self, trial: Trial) -> bool:
        return self._settings.logic_only and trial.mutant.kind != LOGIC

    def _verdict(self, trial: Trial, result: MutantResult) -> Verdict:
        plan = self._plans[trial.plan]
        verdict = Verdict(trial.mutant, result.status, result.reason, result.killed_by)
        if self._settings.matrix or result.status in UNDETECTED:
            verdict.covered_by = plan.covering(trial.key, trial.mutant)
            verdict.on_import = bool(plan.suite and plan.suite.runs_on_import(*trial[1:]))
        if accepted := plan.subject.equivalent.get(trial.key, {}).get(trial.mutant.id):
            verdict.accepted = True
            if result.status not in DETECTED:
                verdict.status, verdict.reason = "Ignored", accepted.reason
        return verdict

    def _result(
        self,
        prepared: Prepared,
        key: str,
        verdicts: list[Verdict],
        checks: dict[str, list[str]],
        notes: list[str],
    ) -> FileResult:
        plan, left_out = prepared.plan, prepared.left_out.get(key)
        if key in prepared.unloaded and not plan.routes:
            notes.append(f"no test loads {key}, so none of its mutants is reached.")
        stale = {} if left_out else self._stale(plan, key, prepared.mutants[key])
        matrix, total = self._settings.matrix, len(self._existing(prepared, key))
        session = plan.suite.description if plan.suite else None
        return FileResult(
            key, plan.subject, verdicts, checks, matrix, stale, notes, total, left_out, session
        )

    def _stale(self, plan: Plan, key: str, mutants: Sequence[Mutant]) -> dict[str, str]:
        """Where each accepted equivalent that matches no mutant is written, by its id."""
        known = {mutant.id for mutant in mutants}
        used = {mutant.operator for mutant in mutants}

        def can_be_judged(name: str) -> bool:
            """With fewer operators, the entries for the others can't."""
            parts = name.split(":")
            return self._settings.operators == "all" or len(parts) != 3 or parts[1] in used

        return {
            name: f"{entry.path}:{entry.line}"
            for name, entry in plan.subject.equivalent.get(key, {}).items()
            if name not in known and can_be_judged(name)
        }


def _passed_over(trial: Trial) -> MutantResult:
    return MutantResult("Ignored", f"its kind is {trial.mutant.kind}, and the focus is on logic")


def _check_names(plan: Plan) -> dict[str, list[str]]:
    """By the record or test file that holds them."""
    homes = {case.id: case.path for case in plan.subject.cases}
    names: dict[str, dict[str, None]] = {}
    for route in plan.routes:
        variant = route.variant
        own = names.setdefault(homes[str(variant.case)], {})
        own.update(dict.fromkeys(map(variant.name, variant.checks)))
    for test in plan.suite.names.values() if plan.suite else ():
        names.setdefault(test.partition("::")[0], {})[test] = None
    return {home: list(own) for home, own in names.items()}

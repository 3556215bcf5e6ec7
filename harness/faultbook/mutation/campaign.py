"""Mutation testing from start to end: groundwork, trials, confirmation, results."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from faultbook.execution.scheduling.engine import Engine
from faultbook.mutation.confirmation import Confirmation
from faultbook.mutation.findings import Basis, Finding
from faultbook.mutation.groundwork import Ground, lay_ground
from faultbook.mutation.mutants import LOGIC, Mutant, Operators
from faultbook.mutation.observer import Observer, Suspect
from faultbook.mutation.operators.names import covers
from faultbook.mutation.plan import Plan
from faultbook.mutation.results import DETECTED, UNDETECTED, FileResult, Verdict
from faultbook.mutation.sampling import Sampling
from faultbook.mutation.subjects import Subject
from faultbook.mutation.suite.losses import lost_shortcuts
from faultbook.mutation.trial import Assignment, Examiner, Party, Trial

_SUBJECTS_AT_ONCE = 200

Choice = Callable[[Plan, Sequence[str], str, Sequence[Mutant]], Sequence[Mutant]]
"""From a plan, its dependencies, a file's key and that file's mutants: those to try."""


@dataclass(frozen=True)
class Settings:
    operators: Operators = "all"
    matrix: bool = False
    shortcuts: bool = True
    choices: Sequence[Choice] = ()
    confirm: bool = False
    """Run the whole suite on every undetected mutant, however long that takes."""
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
        self._engine, self._settings, self._observer = engine, settings, observer
        self._grounds = lay_ground(
            engine, subjects, settings.operators, settings.shortcuts, observer
        )
        self._plans = [ground.plan for ground in self._grounds]
        # One task for both phases, so that each lane keeps what it has learnt of the plans.
        self._task = Examiner(self._plans, settings.matrix)

    def run(self) -> Iterator[FileResult]:
        trials, sampling = list(self._trials()), self._settings.sampling
        findings = {each: _passed_over(each) for each in trials if self._is_out_of_focus(each)}
        findings |= self._first_findings([each for each in trials if each not in findings])
        # In the order of the text again, so that a rerun confirms the same ones.
        findings = {each: findings[each] for each in trials if each in findings}
        obstacles = sorted({each for found in findings.values() for each in found.obstacles})
        # Half of what is left of a budget stays for the step after this.
        seconds = sampling.seconds_left * self._engine.jobs / 2 if sampling else math.inf
        findings |= Confirmation(self._plans, findings).run(
            partial(self._try, "whole"), every=self._settings.confirm, most_seconds=seconds
        )
        # No mutant is reported as a survivor that pytest itself has not passed.
        called = [(trial,) for trial, finding in findings.items() if finding.basis == "calls"]
        findings.update(self._try("reaching", called))
        verdicts: dict[str, list[Verdict]] = {}
        for trial, finding in findings.items():
            verdicts.setdefault(trial.key, []).append(self._verdict(trial, finding))
        for ground in self._grounds:
            for key in ground.mutants:
                yield self._result(ground, key, verdicts.get(key, []), obstacles)

    def _first_findings(self, trials: Sequence[Trial]) -> dict[Trial, Finding]:
        """Of them all, or of those that the sample takes."""
        findings, sampling = {}, self._settings.sampling
        reached = {x for x in trials if self._plans[x.plan].is_reached(x.key, x.mutant)}

        def parties() -> Iterator[Party]:
            for trial in sampling.draw(trials) if sampling else trials:
                basis: Basis = "reaching" if self._plans[trial.plan].suite else "whole"
                findings[trial] = Finding("NoCoverage", basis=basis)
                if trial in reached:
                    yield (trial,)

        if sampling and sampling.seconds:
            self._observer.begin("mutants", 0)
            found = dict(self._findings("calls", parties()))
        else:
            found = dict(self._try("calls", list(parties())))
        return findings | found

    def _existing(self, ground: Ground, key: str) -> list[Mutant]:
        settings, source = self._settings, ground.plan.subject.sources[key]
        mutants = [
            each
            for each in ground.mutants[key]
            if not any(covers(name, each.operator) for name in settings.skip_operators)
        ]
        for pattern in settings.exclude_lines:
            rows = enumerate(source.split("\n"), 1)
            lines = {number for number, row in rows if re.search(pattern, row)}
            mutants = [x for x in mutants if lines.isdisjoint(range(x.first_line, x.last_line + 1))]
        return mutants

    def _trials(self) -> Iterator[Trial]:
        for place, ground in enumerate(self._grounds):
            for key in ground.mutants:
                chosen: Sequence[Mutant] = self._existing(ground, key)
                for choose in self._settings.choices:
                    chosen = choose(ground.plan, ground.dependencies, key, chosen)
                yield from (Trial(place, key, mutant) for mutant in chosen)

    def _is_out_of_focus(self, trial: Trial) -> bool:
        return self._settings.logic_only and trial.mutant.kind != LOGIC

    def _key(self, work: Assignment) -> str:
        how = (self._settings.matrix, self._settings.shortcuts, work.basis)
        mutants = [(trial.key, trial.mutant.id) for trial in work.party]
        return f"mutant {self._grounds[work.party[0].plan].state} {how} {mutants}"

    def _try(self, basis: Basis, parties: Sequence[Party]) -> Iterator[tuple[Trial, Finding]]:
        self._observer.begin("mutants" if basis == "calls" else "confirmation", len(parties))
        return self._findings(basis, parties)

    def _findings(self, basis: Basis, parties: Iterable[Party]) -> Iterator[tuple[Trial, Finding]]:
        key = self._key if all(ground.state for ground in self._grounds) else None
        works = (Assignment(party, basis) for party in parties)
        for work, found in self._engine.map(self._task, works, key=key):
            for trial, fields in zip(work.party, found, strict=True):
                finding = Finding(*fields)
                self._announce(trial, finding)
                yield trial, finding
            self._observer.advance(1)

    def _announce(self, trial: Trial, finding: Finding) -> None:
        plan, key, mutant = self._plans[trial.plan], trial.key, trial.mutant
        suspect = Suspect(key, plan.subject.sources[key], mutant)
        if finding.status in DETECTED:
            self._observer.detected(suspect)
        elif mutant.id not in plan.subject.equivalent.get(key, {}) and plan.is_reached(key, mutant):
            self._observer.survived(suspect)

    def _verdict(self, trial: Trial, finding: Finding) -> Verdict:
        plan = self._plans[trial.plan]
        verdict = Verdict(trial.mutant, finding.status, finding.reason, finding.killed_by)
        if finding.status in UNDETECTED:
            verdict.confirmed = finding.basis == "whole"
        if self._settings.matrix or finding.status in UNDETECTED:
            verdict.covered_by = plan.covering(trial.key, trial.mutant)
        if accepted := plan.subject.equivalent.get(trial.key, {}).get(trial.mutant.id):
            verdict.accepted = True
            if finding.status not in DETECTED:
                verdict.status, verdict.reason = "Ignored", accepted.reason
        return verdict

    def _result(
        self, ground: Ground, key: str, verdicts: list[Verdict], obstacles: Sequence[str]
    ) -> FileResult:
        plan = ground.plan
        notes = list(lost_shortcuts(plan.suite, obstacles)) if plan.suite else []
        if key in ground.unloaded and not plan.routes:
            notes.append(f"no test loads {key}, so none of its mutants is reached.")
        stale = self._stale(plan, key, ground.mutants[key])
        checks = _check_names(plan)
        matrix, total = self._settings.matrix, len(self._existing(ground, key))
        return FileResult(key, plan.subject, verdicts, checks, matrix, stale, notes, total)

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


def _passed_over(trial: Trial) -> Finding:
    return Finding("Ignored", f"its kind is {trial.mutant.kind}, and the focus is on logic")


def _check_names(plan: Plan) -> dict[str, list[str]]:
    """By the record or test file that holds them."""
    homes = {case.id: case.path for case in plan.subject.cases}
    names: dict[str, dict[str, None]] = {}
    for route in plan.routes:
        variant = route.variant
        own = names.setdefault(homes[str(variant.case)], {})
        own.update(dict.fromkeys(map(variant.name, variant.checks)))
    for test in plan.suite.names if plan.suite else ():
        names.setdefault(test.partition("::")[0], {})[test] = None
    return {home: list(own) for home, own in names.items()}

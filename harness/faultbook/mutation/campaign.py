"""Mutation testing from start to end: baselines, mutants, trials, results."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.dependencies import digest
from faultbook.execution.scheduling.engine import Engine
from faultbook.mutation.baseline import measure
from faultbook.mutation.mutants import Mutant, Operators
from faultbook.mutation.plan import Plan
from faultbook.mutation.results import UNDETECTED, FileResult, Verdict
from faultbook.mutation.subjects import Subject
from faultbook.mutation.trial import Trial, try_mutant
from faultbook.records.digests import case_digest

_SUBJECTS_AT_ONCE = 200
# A lane takes a second to import mutmut, which is about what generating from this much text takes.
_CHARACTERS_A_LANE = 30_000

Choice = Callable[[Plan, Sequence[str], str, Sequence[Mutant]], Sequence[Mutant]]
"""From a plan, its dependencies, a file's key and that file's mutants: those to try."""


@dataclass(frozen=True)
class Settings:
    operators: Operators = "all"
    matrix: bool = False
    shortcuts: bool = True
    choices: Sequence[Choice] = ()


@dataclass(frozen=True)
class _Sources:
    texts: tuple[tuple[str, str], ...]


def _prepare(settings: Settings, runner: Runner, work: _Sources | tuple[int, Subject]) -> Any:
    """The engine's task for both, so that one lane generates while the others run baselines."""
    if not isinstance(work, _Sources):
        return measure(runner, work[1], settings.shortcuts)
    gc.disable()  # LibCST makes thousands of classes and nodes, and no garbage to speak of
    try:
        from faultbook.mutation.generation import generate

        return {key: generate(text, key, settings.operators) for key, text in work.texts}
    finally:
        gc.enable()


def _identity(subject: Subject) -> str:
    cases = [(case_digest(case), list(map(repr, case.checks.values()))) for case in subject.cases]
    return digest(subject.sources, subject.program, cases, subject.tests, subject.limits)


def _parts(subject: Subject) -> Iterator[Subject]:
    """Each case and the suite apart, so that their baselines run side by side."""
    bare = replace(subject, cases=(), tests=(), equivalent={})
    yield from (replace(bare, cases=[case]) for case in subject.cases)
    yield from [replace(bare, tests=subject.tests)] if subject.tests else ()


def _chunks(subjects: Sequence[Subject]) -> Iterator[_Sources]:
    texts: list[tuple[str, str]] = []
    for pair in (pair for subject in subjects for pair in subject.sources.items()):
        if sum(len(text) for _, text in texts) > _CHARACTERS_A_LANE:
            yield _Sources(tuple(texts))
            texts = []
        texts.append(pair)
    yield _Sources(tuple(texts))


def run_campaign(
    engine: Engine,
    subjects: Iterable[Subject],
    settings: Settings | None = None,
    progress: Callable[[int, int], None] = lambda done, added: None,
) -> Iterator[FileResult]:
    """Raises `BaselineError`. `progress` is told of finished trials, and of newly planned ones."""
    remaining = iter(subjects)
    while some := list(islice(remaining, _SUBJECTS_AT_ONCE)):
        yield from _Round(engine, some, settings or Settings()).run(progress)


class _Round:
    def __init__(self, engine: Engine, subjects: Sequence[Subject], settings: Settings) -> None:
        self.engine, self.settings = engine, settings
        parts = [(at, part) for at, each in enumerate(subjects) for part in _parts(each)]
        identities = [_identity(part) for _, part in parts]

        def key(work: _Sources | tuple[int, Subject]) -> str:
            if isinstance(work, _Sources):
                return digest("mutants", settings.operators, work)
            return digest("baseline", settings.shortcuts, identities[work[0]])

        self.mutants: dict[str, list[Mutant]] = {}
        measured = {}
        works: list[Any] = [*_chunks(subjects), *enumerate(part for _, part in parts)]
        for work, value in engine.map(
            partial(_prepare, replace(settings, choices=())), works, key=key
        ):
            if isinstance(work, _Sources):
                self.mutants |= {name: [Mutant(*m) for m in found] for name, found in value.items()}
            else:
                measured[work[0]] = value
        self.plans, self.dependencies, self.states = [], [], []
        for at, subject in enumerate(subjects):
            own = [number for number, (owner, _) in enumerate(parts) if owner == at]
            profiles = [each for n in own for each in measured[n]["profiles"]]
            self.plans.append(Plan(subject, profiles, pure=all(measured[n]["pure"] for n in own)))
            self.dependencies.append(sorted({d for n in own for d in measured[n]["dependencies"]}))
            # Checks that a trial skips are in its verdict too, so it depends on all that they read.
            state = engine.state(self.dependencies[-1])
            self.states.append(state and digest(state, [identities[n] for n in own]))

    def _trials(self) -> Iterator[Trial]:
        for at, plan in enumerate(self.plans):
            for key in plan.subject.sources:
                chosen: Sequence[Mutant] = self.mutants[key]
                for choose in self.settings.choices:
                    chosen = choose(plan, self.dependencies[at], key, chosen)
                yield from (Trial(at, key, mutant) for mutant in chosen)

    def run(self, progress: Callable[[int, int], None]) -> Iterator[FileResult]:
        settings, trials = self.settings, list(self._trials())
        reached = [each for each in trials if self.plans[each.plan].reaching(each.key, each.mutant)]
        progress(0, len(reached))

        def key(trial: Trial) -> str:
            how = (settings.matrix, settings.shortcuts)
            return f"mutant {self.states[trial.plan]} {how} {trial.key} {trial.mutant.id}"

        task = partial(try_mutant, self.plans, settings.matrix)
        found = {}
        for trial, value in self.engine.map(task, reached, key=key if all(self.states) else None):
            found[trial.key, trial.mutant.id] = value
            progress(1, 0)
        verdicts: dict[str, list[Verdict]] = {name: [] for name in self.mutants}
        for trial in trials:
            value = found.get((trial.key, trial.mutant.id), ["NoCoverage"])
            verdicts[trial.key].append(self._verdict(trial, Verdict(trial.mutant, *value)))
        for plan in self.plans:
            yield from (self._result(plan, name, verdicts[name]) for name in plan.subject.sources)

    def _verdict(self, trial: Trial, verdict: Verdict) -> Verdict:
        plan = self.plans[trial.plan]
        if self.settings.matrix or verdict.status in UNDETECTED:
            verdict.covered_by = plan.covering(trial.key, trial.mutant)
        if accepted := plan.subject.equivalent.get(trial.key, {}).get(trial.mutant.id):
            verdict.accepted = True
            if verdict.status in UNDETECTED:
                verdict.status, verdict.reason = "Ignored", accepted.reason
        return verdict

    def _result(self, plan: Plan, key: str, verdicts: list[Verdict]) -> FileResult:
        homes = {case.id: case.path for case in plan.subject.cases}
        checks: dict[str, dict[str, None]] = {}
        for variant in (route.variant for route in plan.routes):
            for check in variant.checks:
                home = homes[variant.case] if variant.case else check.label.partition("::")[0]
                checks.setdefault(home, {})[variant.name(check)] = None
        known = {mutant.id for mutant in self.mutants[key]}
        # With fewer operators, the entries for the others can't be judged.
        used = {mutant.operator for mutant in self.mutants[key]}
        stale = {
            name: f"{entry.path}:{entry.line}"
            for name, entry in plan.subject.equivalent.get(key, {}).items()
            if name not in known
            and (
                self.settings.operators == "all"
                or name.count(":") != 2
                or name.split(":")[1] in used
            )
        }
        names = {home: list(each) for home, each in checks.items()}
        return FileResult(key, plan.subject, verdicts, names, self.settings.matrix, stale)

"""`new` from correct code alone: the search gives the checks, and plausible slips the bugs."""

import time
from collections.abc import Sequence
from dataclasses import replace

from faultbook.authoring.new import creating, drafting
from faultbook.authoring.new.creating import Creation, NewCaseOptions
from faultbook.authoring.new.pairs import Pair
from faultbook.authoring.planting.choosing import (
    UNPLANTED,
    BugChooser,
    PlantedBug,
    Subtlety,
    with_bugs,
)
from faultbook.authoring.planting.slips import slips_of
from faultbook.errors import InputError
from faultbook.execution.runner import Runner
from faultbook.gate.evidence import Bench
from faultbook.gate.sealing import seal_text
from faultbook.records.builds import build
from faultbook.records.files import create_file, locked
from faultbook.records.model import Case
from faultbook.records.rewrite import RecordText
from faultbook.search.calls.baseline import CallBaseline
from faultbook.search.calls.obstacles import unusable_examples
from faultbook.search.calls.trials import CallTrial
from faultbook.search.calls.witnesses import PORTABLE, Candidate, as_check
from faultbook.search.variation.parts import is_long
from faultbook.search.variation.shapes import Stray

_CALLS = 24
_KEPT = 6


def create_from_repair(runner: Runner, pair: Pair, options: NewCaseOptions, count: int) -> Creation:
    """`pair` has the repair in the failure's place too."""
    names = [f"{options.id}-{n}" for n in range(1, count + 1)] if count > 1 else [options.id]
    paths = [creating.destination(runner, replace(options, id=name)) for name in names]
    own = build(pair.repair, pair.repair, runner.read).source
    pair, baseline = creating.explore_repair(runner, pair, options)
    made = Creation(options.id, pair.entry, notes=[*pair.notes, *unusable_examples(baseline)])
    made.findings = list(baseline.findings())
    calls = _calls(baseline, options)
    made.trials = len(calls)
    case = _unplanted(runner, pair, baseline, calls)
    if not case.checks:
        raise InputError(f"no call of {pair.entry} gave a steady result. Give one with --example.")
    chooser = BugChooser(runner, case, Subtlety.RAISES_ON_SOME)
    repair = chooser.repair
    slips = [x for x in slips_of(repair.source, str(options.seed)) if x.end <= len(own)]
    for bugs in chooser.choose(slips, count):
        name, path = names[len(made.cases)], paths[len(made.cases)]
        records = (
            RecordText(drafting.record_text(with_bugs(replace(draft, id=name), repair, bugs)), path)
            for draft in (_trimmed(case, bugs), case)  # code with state may need every call
        )
        if record := next((r for r in records if not seal_text(runner, r)["problems"]), None):
            with locked(runner.project):
                create_file(runner.project.root / path, record.data(), force=options.force)
            made.cases.append(record.case(runner.read))
            if made.case is None:
                candidate, trial = (
                    Candidate(name, bugs[0].build),
                    calls[bugs[0].failed[0].check.label],
                )
                made.id, made.case = name, made.cases[0]
                made.witnesses = list(filter(None, [baseline.oracle.confirm(candidate, trial)]))
    if len(made.cases) < count:
        made.notes.append(
            f"{len(made.cases)} of {count} plausible bugs were found that pass some checks, fail "
            "others, and differ from each other."
        )
    return made


def _calls(baseline: CallBaseline, options: NewCaseOptions) -> dict[str, CallTrial]:
    """By label: the examples, then the most ordinary calls, those that do something new first."""
    given, explorer = {call.key for call in options.examples}, baseline.explorer
    more = explorer.step(baseline.batch, (), time.monotonic() + options.budget / 4)
    trials = {t.call.key: t for t in (*more, *explorer.usable) if t.usable}
    calls: dict[str, CallTrial] = {}
    for trial in sorted(
        trials.values(), key=lambda t: (t.call.key not in given, t.stray, not t.novel, t.call.size)
    ):
        is_example = trial.call.key in given
        if is_example or (len(calls) < _CALLS and trial.stray <= Stray.BORDER):
            settled = baseline.oracle.settle(trial)
            if settled and (settled[1] or is_example):
                calls[f"{'example' if is_example else 'call'} {len(calls) + 1}"] = trial
    return calls


def _unplanted(
    runner: Runner, pair: Pair, baseline: CallBaseline, calls: dict[str, CallTrial]
) -> Case:
    """Without the checks that a repair which keeps state fails after the others."""
    subject = baseline.subject
    inexact = any(is_long(call.outcome.value) for call in calls.values())
    tolerance = PORTABLE if inexact else None
    case = Case(
        id="",
        title=f"{pair.entry} has a planted bug",
        family=pair.family,
        evaluation_group=pair.repair.file or f"{pair.family}-{subject.repair.digest[:8]}",
        contract=replace(
            subject.contract, statement=drafting.statement(subject), tolerance=tolerance
        ),
        checks={label: as_check(label, t.call, t.outcome) for label, t in calls.items()},
        repair=pair.repair,
        failure=UNPLANTED,
    )
    while True:
        seen = Bench(runner, case).run_repair(subject.repair)[1].observations
        if not (
            failed := [observation.check.label for observation in seen if not observation.passed]
        ):
            return case
        case = replace(case, checks={k: v for k, v in case.checks.items() if k != failed[0]})


def _trimmed(case: Case, bugs: Sequence[PlantedBug]) -> Case:
    """The examples and the first calls, with two that each bug fails and one that it passes."""
    kept = {*list(case.checks)[:_KEPT], *(x for x in case.checks if x.startswith("example"))}
    for bug in bugs:
        passed = next(observation for observation in bug.observations if observation.passed)
        kept.update(observation.check.label for observation in (*bug.failed[:2], passed))
    return replace(case, checks={k: v for k, v in case.checks.items() if k in kept})

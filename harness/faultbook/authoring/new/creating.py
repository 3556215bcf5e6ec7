"""`new`: from a repair and its failure to a sealed record."""

import ast
import os
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from faultbook.authoring.new import drafting, pairs
from faultbook.authoring.new.pairs import Pair
from faultbook.authoring.new.selection import select
from faultbook.errors import InputError
from faultbook.execution.runner import Runner
from faultbook.execution.timing import FLOOR_SECONDS
from faultbook.gate.evidence import Bench
from faultbook.gate.sealing import seal_text
from faultbook.records.builds import Build, build
from faultbook.records.catalogue import Catalogue
from faultbook.records.files import create_file, file_name, locked
from faultbook.records.model import Case, Contract
from faultbook.records.rewrite import RecordText
from faultbook.search.calls import seeds
from faultbook.search.calls.baseline import CallBaseline, RepairFault
from faultbook.search.calls.first_steps import first_sequences
from faultbook.search.calls.obstacles import unusable_examples, why_untried
from faultbook.search.calls.reductions import shrink_witness
from faultbook.search.calls.trials import SearchSubject, entry_source
from faultbook.search.calls.witnesses import Candidate, Grade, Witness
from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.members import read_interface, split_method
from faultbook.search.instrument import Instrumented
from faultbook.search.rounds import Search
from faultbook.search.variation.shapes import Stray
from faultbook.syntax.differences import same_code

_ROUNDS_BEFORE_ARGUMENTS = 4
_FIRST_ROUND_SECONDS = 10
_GLANCE = 0.2
_PATIENCE = 1.5 * FLOOR_SECONDS
"""Longer than the gate waits, so that what counts as endless here does there too."""


@dataclass(frozen=True)
class NewCaseOptions:
    id: str
    examples: Sequence[Call] = ()
    inputs: list[object] | None = None
    requires: str | None = None
    budget: float = 20.0
    seed: int = 0
    force: bool = False


@dataclass
class Creation:
    """Without a `case`, nothing was written."""

    id: str
    entry: str
    trials: int = 0
    case: Case | None = None
    witnesses: Sequence[Witness] = ()
    findings: Sequence[RepairFault] = ()
    notes: list[str] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)
    """All that were written from a repair alone. `case` is the first."""


def destination(runner: Runner, options: NewCaseOptions) -> str:
    if not options.id.strip():
        raise InputError("the id is empty.")
    holders = (path for path, name in Catalogue(runner.project).ids.items() if name == options.id)
    path = next(holders, f"cases/{file_name(options.id)}.yaml")
    if os.path.lexists(runner.project.root / path) and not options.force:
        raise InputError("this record exists already. Use --force to replace it.", path)
    return path


def _validate(pair: Pair, options: NewCaseOptions) -> None:
    names = re.split("[.:]", pair.entry)
    if pair.entry.count(":") > 1 or not all(map(str.isidentifier, names)):
        raise InputError(f'--entry must be a function or module:function, not "{pair.entry}".')
    try:
        ast.parse(f"({options.requires}\n)", mode="eval")
    except (SyntaxError, ValueError):
        raise InputError("--requires must be a Python expression over the parameters.") from None


class _Hunt:
    def __init__(
        self, runner: Runner, pair: Pair, options: NewCaseOptions, *, opaque: bool = False
    ) -> None:
        self.repair, self.failure = (
            build(version, pair.repair, runner.read) for version in (pair.repair, pair.failure)
        )
        home = entry_source(runner, self.repair, pair.entry)
        entry, method = split_method(home, pair.entry)
        self.pair = pair = replace(pair, entry=entry)
        broken = read_interface(entry_source(runner, self.failure, entry), entry)
        interface = read_interface(home, entry, method).shared_with(broken)
        contract = Contract("", entry, inputs=options.inputs, requires=options.requires)
        related = [self.failure.source, home, *self.failure.others.values()]

        def subject(known: Sequence[Call]) -> SearchSubject:
            return SearchSubject(
                runner,
                self.repair,
                contract,
                known,
                related=related,
                edited=list(self.failure.others),
                interface=interface,
                opaque=opaque,
            )

        first = subject(options.examples)
        for name, built in (("repair", self.repair), ("failure", self.failure)):
            if (load := first.run(built, [], []).load).kind != "returned":
                raise InputError(f"the {name} does not load: {load.detail}")
        parameters = interface.parameters
        for call in options.examples:
            if not seeds.fits(call, parameters):
                wanted = ", ".join(parameter.name for parameter in parameters if parameter.required)
                raise InputError(f"the example {call.text(pair.entry)} lacks some of: {wanted}.")
            if first.domain.stray(call) == Stray.FORBIDDEN:
                raise InputError(f"the example {call.text(pair.entry)} does not fit --inputs.")
        texts = [home, *pair.tests]
        if first.makes_objects:
            known = first_sequences(first, texts)
        else:
            known = [*options.examples, *seeds.first_calls(first, parameters, texts)]
        if not known:
            raise InputError(
                f"no input that {pair.entry} takes was found. Give one with --example."
            )
        other = None if self.failure.others else Instrumented(self.failure.source)
        self.baseline = CallBaseline(
            subject(known), options.seed, wide=True, other=other, patience=_GLANCE
        )
        # It may differ in many places, so no block is taken to be the way there.
        focus = self.baseline.subject.instrumented.focus(self.failure.source)
        self.candidate = Candidate(
            "failure", self.failure, replace(focus, block=None, edge=None, stepwise=True)
        )
        self.search = Search([self.baseline], [self.candidate])

    def begin(self) -> None:
        """The first round tries the known calls, which no budget should be too short for."""
        self.search.run(time.monotonic() + _FIRST_ROUND_SECONDS, rounds=1)


def _differ(hunt: _Hunt) -> bool:
    return not same_code(hunt.repair.source, hunt.failure.source) or bool(hunt.failure.others)


def _hunt(runner: Runner, hunt: _Hunt, options: NewCaseOptions, deadline: float) -> _Hunt:
    if _differ(hunt):
        hunt.begin()
        hunt.search.run(deadline, _ROUNDS_BEFORE_ARGUMENTS)
        if (copy := _in_place(runner, hunt, options)) is not None:
            hunt = copy
        hunt.search.run(deadline)
    return hunt


def _in_place(runner: Runner, hunt: _Hunt, options: NewCaseOptions) -> _Hunt | None:
    """A hunt that sees the arguments too, where the results alone say little."""
    explorer, witness = hunt.baseline.explorer, hunt.candidate.witness
    silent = all(trial.outcome.value is None for trial in explorer.usable)
    if not explorer.touches or (witness and not silent) or hunt.baseline.subject.makes_objects:
        return None
    if ":" not in hunt.pair.entry and not hunt.failure.others:
        pair = pairs.observing_arguments(hunt.pair, hunt.repair.source, hunt.failure.source)
        try:
            return _Hunt(runner, pair, replace(options, examples=hunt.baseline.subject.known))
        except InputError:
            pass  # it loads only as a part of its package
    note = (
        "the entry changes its arguments, which checks don't see. Name a probe that returns them."
    )
    hunt.pair = replace(hunt.pair, notes=[*hunt.pair.notes, note])
    return None


def _polish(hunt: _Hunt, deadline: float, seconds: float) -> None:
    """Shrinks the witness. A hang has had only a glance so far, and now gets its full time."""
    oracle, candidate = hunt.baseline.oracle, hunt.candidate
    if found := candidate.witness:
        shrink_witness(oracle, [candidate], time.monotonic() + seconds)
    if found and candidate.witness and candidate.witness.hangs:
        oracle.patience = _PATIENCE
        candidate.witness = oracle.confirm(candidate, candidate.witness.trial)
        if not candidate.witness:  # it was only slow
            Search([hunt.baseline], [candidate]).run(max(deadline, time.monotonic() + seconds))
            if candidate.witness and not candidate.witness.hangs:
                shrink_witness(oracle, [candidate], time.monotonic() + seconds)


def _doubts(witness: Witness) -> list[str]:
    notes = []
    if witness.trial.stray > Stray.BORDER:
        notes.append(
            "the two differ only on inputs unlike the examples (in sign, order, length, letters "
            "or type). Make sure that the contract allows them."
        )
    if witness.grade == Grade.EDGE:
        notes.append(
            "the two differ only on an exact edge, so `audit` will call the check fragile."
        )
    if witness.grade == Grade.UNSTABLE:
        notes.append("the difference hangs on rounding, and may not hold on another machine.")
    return notes


def _in_order(runner: Runner, case: Case, repair: Build) -> Case:
    """Without the checks that a repair which keeps state fails after the others."""
    while True:
        runs = Bench(runner, case).run_repair(repair).values()
        failed = [
            observation.check.label
            for run in runs
            for observation in run.observations
            if not observation.passed
        ]
        if not failed or failed[0] in case.failure.caught_by:
            return case
        case = replace(
            case,
            checks={label: check for label, check in case.checks.items() if label != failed[0]},
            written_variants=tuple(tuple(x for x in v if x != failed[0]) for v in case.variants),
        )


def find_witness(runner: Runner, pair: Pair, options: NewCaseOptions) -> Creation:
    """The search alone: no record is made."""
    hunt = _Hunt(runner, pair, options, opaque=True)
    deadline = time.monotonic() + options.budget
    hunt.begin()
    hunt.search.run(deadline)
    _polish(hunt, deadline, max(options.budget / 4, 1))
    found = [hunt.candidate.witness] if hunt.candidate.witness else []
    return Creation(options.id, hunt.pair.entry, hunt.candidate.trials, witnesses=found)


def explore_repair(
    runner: Runner, pair: Pair, options: NewCaseOptions
) -> tuple[Pair, CallBaseline]:
    """For a pair with no failure yet. It comes back with the entry that checks are to call."""
    _validate(pair, options)
    hunt = _Hunt(runner, pair, options)
    hunt.baseline.explore(set(), time.monotonic() + _FIRST_ROUND_SECONDS)
    silent = all(trial.outcome.value is None for trial in hunt.baseline.explorer.usable)
    if silent and (copy := _in_place(runner, hunt, options)):
        hunt = copy
    hunt.baseline.explore(set(), time.monotonic() + options.budget)
    return hunt.pair, hunt.baseline


def create(runner: Runner, pair: Pair, options: NewCaseOptions) -> Creation:
    path = destination(runner, options)
    _validate(pair, options)
    hunt = _Hunt(runner, pair, options)
    deadline = time.monotonic() + options.budget
    hunt = _hunt(runner, hunt, options, deadline)
    _polish(hunt, deadline, max(options.budget / 4, 1))
    baseline, candidate = hunt.baseline, hunt.candidate
    made = Creation(options.id, hunt.pair.entry, candidate.trials, notes=list(hunt.pair.notes))
    made.findings = list(baseline.findings())
    made.notes += unusable_examples(baseline)
    if not _differ(hunt):
        made.notes.append("the repair and the failure are the same code. Name two versions.")
    elif not candidate.trials and not (made.notes and baseline.explorer.first):
        made.notes.append(why_untried([baseline], candidate))
    if not candidate.witness:
        return made
    chosen = select(
        baseline, candidate, options.examples, time.monotonic() + max(options.budget / 6, 3)
    )
    case = drafting.draft(options.id, hunt.pair, baseline.subject, chosen)
    record = RecordText(drafting.record_text(_in_order(runner, case, hunt.repair)), path)
    if problems := seal_text(runner, record)["problems"]:
        made.notes.append(f"a difference was seen, but did not repeat: {problems[0]['message']}")
        return made
    with locked(runner.project):
        create_file(runner.project.root / path, record.data(), force=options.force)
    made.case, made.witnesses = record.case(runner.read), chosen.witnesses
    made.notes += _doubts(chosen.witnesses[0])
    return made

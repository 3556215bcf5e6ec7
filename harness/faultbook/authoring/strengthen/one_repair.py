"""`strengthen` for one repair: witnesses for its survivors, as the fewest new checks."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

from faultbook.authoring.report_types import (
    CaseFault,
    GeneratedCheck,
    MutantWitness,
    SearchedSurvivor,
)
from faultbook.authoring.strengthen.filling import fill, vet
from faultbook.authoring.strengthen.grouping import group_by_call, witness_of
from faultbook.authoring.strengthen.placing import Placing
from faultbook.authoring.subjects import subject_of
from faultbook.execution.runner import Runner
from faultbook.gate.sealing import seal_text
from faultbook.mutation.mutants import Mutant, position
from faultbook.records.builds import Build
from faultbook.records.document import check_document
from faultbook.records.model import Case, Check
from faultbook.records.writer import flow_yaml
from faultbook.search.calls.baseline import CallBaseline
from faultbook.search.calls.obstacles import unusable_examples, why_untried
from faultbook.search.calls.reductions import shrink_witness
from faultbook.search.calls.trials import SearchSubject
from faultbook.search.calls.witnesses import Candidate, Grade, outcome_text
from faultbook.search.examining.exam import Exam
from faultbook.search.inputs.calls import Call
from faultbook.search.rounds import Search
from faultbook.values.plain import to_json

_SEARCH_SHARE = 0.8
_FILL_SECONDS = 20.0
"""Filling tries a fixed number of calls, so only slow code takes this long."""


@dataclass(frozen=True)
class Work:
    key: str
    repair: Build
    cases: Sequence[Case]
    """Every case of the repair. All lend their checks to the search."""
    writable: frozenset[str]
    """The ids of those that may get new checks."""
    survivors: Sequence[Mutant]
    seconds: float
    seed: int
    size: int = 0
    """How many checks each of those cases is filled to."""


class RecordUpdate(NamedTuple):
    path: str
    before: bytes
    after: bytes


@dataclass
class Strengthening:
    """What came of one `Work`."""

    survivors: list[SearchedSurvivor] = field(default_factory=list)
    checks: list[GeneratedCheck] = field(default_factory=list)
    findings: list[CaseFault] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    updates: list[RecordUpdate] = field(default_factory=list)


Homes = dict[CallBaseline, list[Case]]
"""Each way of calling the repair, with the cases that can take its checks."""


def _homes(runner: Runner, work: Work) -> Homes:
    groups: dict[str, list[Case]] = {}
    for case in work.cases:
        groups.setdefault(repr(replace(case.contract, statement="", path=None)), []).append(case)
    baselines = {}
    for cases in groups.values():
        homes = [case for case in cases if case.id in work.writable]
        if homes and (subject := subject_of(runner, work.repair, homes[0], cases)):
            baselines[CallBaseline(subject, work.seed)] = homes
    return baselines


def _candidate(repair: Build, mutant: Mutant, baseline: CallBaseline | None) -> Candidate:
    candidate = Candidate(mutant.id, replace(repair, source=mutant.apply(repair.source)))
    if baseline:
        focus = baseline.subject.instrumented.focus(candidate.build.source)
        candidate.focus = replace(focus, block=None) if mutant.wide or mutant.hidden else focus
    return candidate


def _expose(
    baselines: list[CallBaseline], candidates: list[Candidate], seconds: float
) -> list[list[Candidate]]:
    """The candidates that get a steady witness, in groups that share one small call."""
    began = time.monotonic()
    Search(baselines, candidates).run(began + _SEARCH_SHARE * seconds)
    exposed = [
        candidate
        for candidate in candidates
        if candidate.witness and candidate.witness.grade < Grade.UNSTABLE
    ]
    groups = group_by_call(baselines, exposed)
    examiners = {baseline.subject: baseline.oracle for baseline in baselines}
    # Shrinking keeps half of its time, even where the search ran over.
    deadline = max(began + seconds, time.monotonic() + seconds * (1 - _SEARCH_SHARE) / 2)
    for at, group in enumerate(groups):
        # A group may take nearly twice its even share, since most end well before that.
        share = 2 * (deadline - time.monotonic()) / (len(groups) - at + 1)
        shrink_witness(examiners[witness_of(group[0]).subject], group, time.monotonic() + share)
    for candidate in exposed:
        witness = witness_of(candidate)
        # Such a check would pin the repair's speed, and reject a slower rewrite that is correct.
        if witness.hangs and witness.subject.domain.is_outsized(witness.call):
            candidate.witness = replace(witness, grade=Grade.UNSTABLE)
    # Shrunk calls may now be the same, or expose other candidates.
    return group_by_call(baselines, [x for x in exposed if witness_of(x).grade < Grade.UNSTABLE])


def _place(placing: Placing, homes: Sequence[Case], group: list[Candidate]) -> list[GeneratedCheck]:
    """The group's new checks. The last one kills, and any others set up the state for it."""
    placed = placing.place(homes, group, f"guards {group[0].name.partition(':')[0]}")
    if not placed:
        return []
    case, checks, killed = placed
    fragile = any(witness_of(candidate).grade == Grade.EDGE for candidate in group)
    entries = [_check_json(case, check, fragile) for check in checks]
    witness = witness_of(group[0])
    entries[-1]["beyond"] = witness.subject.domain.novelties(witness.call)
    entries[-1]["kills"] = [candidate.name for candidate in killed]
    return entries


def _vetted(
    exams: dict[CallBaseline, Exam], groups: list[list[Candidate]], notes: list[str]
) -> list[list[Candidate]]:
    before = {candidate: candidate.witness for group in groups for candidate in group}
    for exam, candidate in product(exams.values(), before):
        vet(exam, candidate)
    if dropped := sum(not candidate.witness for candidate in before):
        notes.append(
            f"for {dropped} of the survivors, the only witness is a call that the repair seems to "
            "answer by accident. If the contract allows such calls, state `requires`."
        )
    if all(candidate.witness is witness for candidate, witness in before.items()):
        return groups
    return group_by_call(exams, [candidate for candidate in before if candidate.witness])


def _fill(
    placing: Placing, exam: Exam, cases: Sequence[Case], size: int, result: Strengthening
) -> None:
    for case in cases:
        for check in fill(placing, exam, case, size):
            entry = _check_json(case, check, fragile=False)
            entry["beyond"] = exam.baseline.subject.domain.novelties(Call.of_check(check))
            result.checks.append(entry)
        if (count := len(placing.cases.get(case.id, case).checks)) < size:
            why = "the time ran out" if exam.late else "no other call was found that suits a check"
            result.notes.append(f"{case.id} gets to {count} of {size} checks: {why}.")


def strengthen_repair(runner: Runner, work: Work) -> Strengthening:
    """The engine's task. It writes no record."""
    homes = _homes(runner, work)
    homes_of = {baseline.subject: cases for baseline, cases in homes.items()}
    candidates = [
        _candidate(work.repair, mutant, next(iter(homes), None)) for mutant in work.survivors
    ]
    result, placing = Strengthening(), Placing(runner, work.repair, work.cases)
    groups = _expose(list(homes), candidates, work.seconds)
    deadline = time.monotonic() + max(work.seconds, _FILL_SECONDS)
    exams = {baseline: Exam(baseline, work.size, deadline) for baseline in homes if work.size}
    for group in _vetted(exams, groups, result.notes):
        result.checks += _place(placing, homes_of[witness_of(group[0]).subject], group)
    for baseline, exam in exams.items():
        _fill(placing, exam, homes[baseline], work.size, result)
    for path, (before, record) in placing.records.items():
        if broken := seal_text(runner, record)["problems"]:
            problem = f"{path} is left alone, as it fails the gate: {broken[0]['message']}"
            result.problems.append(problem)
        else:
            result.updates.append(RecordUpdate(path, before, record.data()))
    killers = {name: check for check in result.checks for name in check["kills"]}
    for mutant, candidate in zip(work.survivors, candidates, strict=True):
        killer = killers.get(mutant.id)
        survivor = _survivor_json(mutant, work.repair.source, candidate, killer, homes_of)
        if not candidate.trials and not candidate.witness:
            survivor["obstacle"] = why_untried(list(homes), candidate)
        result.survivors.append(survivor)
    for baseline, cases in homes.items():
        if baseline.subject.contract.requires and not baseline.rounds:
            baseline.explore(set(), deadline)  # so that a check which it rules out is named
        result.notes += unusable_examples(baseline)
        if not all(candidate.witness for candidate in candidates):
            result.notes += _kept_note(baseline)
        baseline.seek_breach(time.monotonic() + work.seconds / 4)
        for fault in baseline.findings():
            result.findings.append(
                {"case": cases[0].id, "call": fault.call, "outcome": fault.outcome}
            )
    if not homes and all(c.action.test_file() for case in work.cases for c in case.checks.values()):
        result.notes.append("it has only pytest checks, which have no inputs to vary.")
    return result


def _kept_note(baseline: CallBaseline) -> list[str]:
    kept = "; ".join(baseline.subject.domain.invariants())
    advice = "If the contract allows more, add a check that shows it, or state `requires`."
    return [f"the search kept what the checks share: {kept}. {advice}"] if kept else []


def _check_json(case: Case, check: Check, fragile: bool) -> GeneratedCheck:
    expected = check.expectation.to_json()
    return {
        "case": case.id,
        "path": case.path,
        "label": check.label,
        "args": to_json(check.args),
        "kwargs": to_json(check.kwargs),
        "expected": expected,
        "yaml": flow_yaml({check.label: check_document(check)})[1:-1],
        "fragile": fragile,
        "beyond": [],
        "kills": [],
    }


def _survivor_json(
    mutant: Mutant,
    source: str,
    candidate: Candidate,
    killer: GeneratedCheck | None,
    homes: dict[SearchSubject, list[Case]],
) -> SearchedSurvivor:
    shown = None
    if witness := candidate.witness:
        shown = MutantWitness(
            case=killer["case"] if killer else homes[witness.subject][0].id,
            call=witness.call.text(witness.subject.entry),
            repair=outcome_text(witness.expected),
            mutant=outcome_text(witness.actual),
        )
    head = source[: mutant.start].rpartition("\n")[2]
    tail = source[mutant.end :].partition("\n")[0]
    return {
        "id": mutant.id,
        "line": position(source, mutant.start)[0],
        "original": (head + source[mutant.start : mutant.end] + tail).strip(),
        "mutated": (head + mutant.replacement + tail).strip(),
        "status": "exposed" if killer else "unstable" if witness else "no-witness",
        "trials": candidate.trials,
        "check": killer["label"] if killer else None,
        "witness": shown,
    }

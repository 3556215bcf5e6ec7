"""`strengthen` for one repair: witnesses for its survivors, as the fewest new checks."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from faultbook.authoring.cover import smallest_cover
from faultbook.authoring.strengthen.placing import Placing
from faultbook.execution.runner import Runner
from faultbook.gate.sealing import seal_text
from faultbook.mutation.mutants import Mutant, position
from faultbook.records.builds import Build
from faultbook.records.document import check_document
from faultbook.records.model import Case, Check
from faultbook.records.writer import flow_yaml
from faultbook.search.inputs.calls import Call
from faultbook.search.rounds import Search, SearchGround
from faultbook.search.shrinking import shrink
from faultbook.search.trials import SearchSubject
from faultbook.search.witnesses import Grade, Rival, Witness, differs, outcome_text
from faultbook.values.plain import to_json

_SEARCH_SHARE = 0.8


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


def calls_of(cases: Sequence[Case]) -> list[Call]:
    """Checks that expect a refusal show what lies outside the domain, so they don't shape it."""
    checks = [c for case in cases for c in case.checks.values() if c.action.is_plain_call]
    return [Call.of_check(check) for check in [c for c in checks if not c.raises] or checks]


def _grounds(runner: Runner, work: Work) -> dict[SearchGround, list[Case]]:
    """One for each way of calling the repair, with the cases that can take its checks."""
    groups: dict[str, list[Case]] = {}
    for case in work.cases:
        groups.setdefault(repr(replace(case.contract, statement="", path=None)), []).append(case)
    grounds = {}
    for cases in groups.values():
        homes = [case for case in cases if case.id in work.writable]
        if homes and (known := calls_of(cases)):
            first = homes[0]
            subject = SearchSubject(
                runner, work.repair, first.contract, known, limits=first.limits, path=first.path
            )
            grounds[SearchGround(subject, work.seed)] = homes
    return grounds


def _fewest(grounds: Sequence[SearchGround], rivals: Sequence[Rival]) -> list[list[Rival]]:
    """Groups the rivals under the fewest of their witnesses, none of which is the worse for it."""
    options: dict[tuple[SearchSubject, str], dict[Rival, Witness]] = {}
    for rival in rivals:
        assert rival.witness
        own = rival.witness
        options.setdefault((own.subject, own.call.key + "+" * len(own.before)), {})[rival] = own
    for ground in grounds:
        subject = ground.subject
        shared = [g for (s, _), g in options.items() if s is subject and not _any(g).before]
        for rival in rivals:
            block = rival.focus.block
            groups = [g for g in shared if rival not in g]
            groups = [g for g in groups if block is None or block in _any(g).trial.blocks]
            trials = [_any(each).trial for each in groups]
            limits = [subject.limit(each) for each in trials]
            if not trials or not rival.witness or rival.witness.hangs:
                continue
            outcomes = subject.run(rival.build, [t.call for t in trials], limits).outcomes
            for group, trial, actual in zip(groups, trials, outcomes, strict=True):
                if actual and differs(trial.outcome, actual, subject.tolerance):
                    witness = ground.examiner.grade(rival, trial, actual)
                    if witness and witness.rank[:-2] <= rival.witness.rank[:-2]:
                        group[rival] = witness
    ordered = sorted(options.values(), key=lambda group: _any(group).call.size)
    names, _ = smallest_cover({at: {r.name for r in group} for at, group in enumerate(ordered)})
    examiners = {ground.subject: ground.examiner for ground in grounds}
    chosen: dict[tuple[SearchSubject, str], list[Rival]] = {}
    for rival in rivals:
        offers = (ordered[at][rival] for at in names if rival in ordered[at])
        witness = min(offers, key=lambda each: each.rank)
        if witness is not rival.witness:
            rival.witness = (
                examiners[witness.subject].confirm(rival, witness.trial) or rival.witness
            )
        assert rival.witness
        key = rival.witness.call.key + "+" * len(rival.witness.before)
        chosen.setdefault((rival.witness.subject, key), []).append(rival)
    return list(chosen.values())


def _any(group: dict[Rival, Witness]) -> Witness:
    return next(iter(group.values()))


def strengthen_repair(runner: Runner, work: Work) -> dict[str, Any]:
    """The engine's task. Gives the file's part of the report, and `records` to rewrite."""
    source = work.repair.source
    grounds = _grounds(runner, work)
    rivals = [Rival(m.id, replace(work.repair, source=m.apply(source))) for m in work.survivors]
    for rival, mutant in zip(rivals, work.survivors, strict=True) if grounds else ():
        focus = next(iter(grounds)).subject.instrumented.focus(rival.build.source)
        rival.focus = replace(focus, block=None) if mutant.wide or mutant.hidden else focus
    began = time.monotonic()
    Search(list(grounds), rivals).run(began + _SEARCH_SHARE * work.seconds)
    by_subject = {ground.subject: ground for ground in grounds}
    exposed = [r for r in rivals if r.witness and r.witness.grade < Grade.UNSTABLE]
    groups = _fewest(list(grounds), exposed)
    deadline = max(began + work.seconds, time.monotonic() + work.seconds * (1 - _SEARCH_SHARE) / 2)
    for at, group in enumerate(groups):
        assert group[0].witness
        share = 2 * (deadline - time.monotonic()) / (len(groups) - at + 1)
        shrink(by_subject[group[0].witness.subject].examiner, group, time.monotonic() + share)
    mutants = {mutant.id: mutant for mutant in work.survivors}
    placing, checks = Placing(runner, work.repair), []
    killers: dict[Rival, tuple[str, str]] = {}
    for group in _fewest(list(grounds), exposed):
        assert group[0].witness
        homes = grounds[by_subject[group[0].witness.subject]]
        stem = f"guards {group[0].name.partition(':')[0]}"
        if placed := placing.place(homes, group, stem):
            case, new, killed = placed
            fragile = any(r.witness and r.witness.grade == Grade.EDGE for r in group)
            for check in new:
                kills = [rival.name for rival in killed] if check is new[-1] else []
                checks.append(_check_json(case, check) | {"fragile": fragile, "kills": kills})
            killers |= dict.fromkeys(killed, (case.id, new[-1].label))
    records, problems = [], []
    for path, (before, record) in placing.records.items():
        if broken := seal_text(runner, record)["problems"]:
            problems.append(f"{path} is left alone, as it fails the gate: {broken[0]['message']}")
        else:
            records.append((path, before, record.data()))
    homes_of = {ground.subject: cases[0].id for ground, cases in grounds.items()}
    return {
        "survivors": [
            _survivor_json(mutants[rival.name], source, rival, killers.get(rival), homes_of)
            for rival in rivals
        ],
        "checks": checks,
        "findings": [
            {"case": cases[0].id, **vars(each)}
            for ground, cases in grounds.items()
            for each in ground.findings()
        ],
        "problems": problems,
        "notes": [] if grounds else ["it has only pytest checks, which have no inputs to vary."],
        "records": records,
    }


def _check_json(case: Case, check: Check) -> dict[str, Any]:
    expected = check.expectation.to_json()
    return {
        "case": case.id,
        "path": case.path,
        "label": check.label,
        "args": to_json(check.args),
        "kwargs": to_json(check.kwargs),
        "expected": expected,
        "yaml": flow_yaml({check.label: check_document(check)})[1:-1],
    }


def _survivor_json(
    mutant: Mutant,
    source: str,
    rival: Rival,
    killer: tuple[str, str] | None,
    homes: dict[SearchSubject, str],
) -> dict[str, Any]:
    witness, number = rival.witness, position(source, mutant.start)[0]
    start = source.rfind("\n", 0, mutant.start) + 1
    data: dict[str, Any] = {
        "id": mutant.id,
        "line": number,
        "original": (source[start : mutant.end] + source[mutant.end :].partition("\n")[0]).strip(),
        "mutated": (
            source[start : mutant.start]
            + mutant.replacement
            + source[mutant.end :].partition("\n")[0]
        ).strip(),
        "status": "exposed" if killer else "unstable" if witness else "no-witness",
        "trials": rival.trials,
        "check": killer and killer[1],
        "witness": None,
    }
    if witness:
        data["witness"] = {
            "case": killer[0] if killer else homes[witness.subject],
            "call": witness.call.text(witness.subject.entry),
            "repair": outcome_text(witness.expected),
            "mutant": outcome_text(witness.actual),
        }
    return data

"""Making a witness as short and plain as it can be, and no worse as a check."""

import math
import time
from collections.abc import Iterator, Sequence
from typing import Any

from faultbook.execution.jobs import Outcome
from faultbook.search.generation.texts import tokens
from faultbook.search.inputs.calls import Call, is_number, parts, rebuild
from faultbook.search.inputs.domain import Stray
from faultbook.search.inputs.shapes import CONTAINERS
from faultbook.search.trials import CallTrial
from faultbook.search.witnesses import Examiner, Rival, Witness, clarity, differs, rank

_MAX_ROUNDS = 60
_MAX_HANGS = 6
_BATCH_SECONDS = 0.3


def _numbers(value: Any) -> list[Any]:
    if type(value) is int:
        sign = 1 if value > 0 else -1
        steps = [value - sign * (abs(value) >> shift) for shift in (1, 2, 4)]
        return [0, 1, 2, 3, sign, abs(value), sign * (abs(value) // 10), *steps, value - sign]
    rounded = [float(f"{value:.{digits}g}") for digits in (1, 2, 3, 4, 6, 9, 12)]
    return [0.0, 1.0, 2.0, 0.5, math.copysign(1, value), abs(value), float(round(value)), *rounded]


def _cuts(items: Sequence[Any]) -> Iterator[list[Any]]:
    width = len(items)
    while width:
        starts = range(0, len(items), 1 if len(items) < 12 else width)
        yield from ([*items[:at], *items[at + width :]] for at in starts[:40])
        width = width - 1 if width <= 4 else width // 2


def _simpler(value: Any) -> Iterator[Any]:
    if is_number(value):
        yield from _numbers(value)
    elif type(value) is str:
        yield from map("".join, (*_cuts(tokens(value)), *_cuts(value)))
        for letter in dict.fromkeys(value[:30]):
            plain = "1" if letter.isdigit() else "A" if letter.isupper() else "a"
            yield from (value.replace(letter, each) for each in (plain, chr(ord(plain) + 1)))
    elif type(value) is bytes:
        yield from map(bytes, _cuts(value))
    elif type(value) is dict:
        yield from map(dict, _cuts(list(value.items())))
    elif type(value) in CONTAINERS and parts(value):
        yield from (rebuild(value, each) for each in _cuts(parts(value)))


def candidates(call: Call) -> list[Call]:
    """Simpler calls, the simplest first."""
    nodes = call.nodes[:300]
    found = [call.changed({path: each}) for path, value in nodes for each in _simpler(value)]
    found += [Call({k: v for k, v in call.data.items() if k != name}) for name in call.kwargs]
    # Parts that have to stay equal, in proportion or of one length can only change together.
    numbers = [(path, value) for path, value in nodes if is_number(value)]
    for value in dict.fromkeys(value for _, value in numbers):
        if len(places := [path for path, each in numbers if each == value]) > 1:
            found += [call.changed(dict.fromkeys(places, each)) for each in _numbers(value)]
    for digits in (1, 2, 3, 6):
        reals = {path: float(f"{x:.{digits}g}") for path, x in numbers if type(x) is float}
        found.append(call.changed(reals))
    whole = sorted({value for _, value in numbers if type(value) is int})
    for new in ({x: at + 1 for at, x in enumerate(whole)}, {x: x // 2 for x in whole}):
        found.append(call.changed({path: new[x] for path, x in numbers if type(x) is int}))
    lists = [(path, value) for path, value in nodes if type(value) in (list, tuple, str)]
    for depth, size in dict.fromkeys((len(path), len(value)) for path, value in lists):
        group = [(p, v) for p, v in lists if (len(p), len(v)) == (depth, size)]
        for at in range(min(size, 12) if len(group) > 1 else 0):
            found.append(call.changed({p: v[:at] + v[at + 1 :] for p, v in group}))
    unique = {each.key: each for each in found if each.size < call.size}
    return sorted(unique.values(), key=lambda each: each.size)


def shrink(examiner: Examiner, rivals: Sequence[Rival], deadline: float) -> None:
    """Replaces the witness that these rivals share, if a simpler call exposes them all."""
    best = {rival: rival.witness for rival in rivals if rival.witness}
    first = start = next(iter(best.values()))
    if first.before:
        return
    subject, tried = examiner.subject, {first.call.key}
    size = subject.batch(_BATCH_SECONDS, 8, 150)
    for _ in range(_MAX_HANGS if first.hangs else _MAX_ROUNDS):
        batch: list[tuple[Call, Stray]] = []
        for call in candidates(first.call):
            if call.key not in tried and len(batch) < size:
                tried.add(call.key)
                if (stray := subject.domain.stray(call)) <= first.trial.stray:
                    batch.append((call, stray))
        if not batch or time.monotonic() > deadline:
            break
        trials = [each for each in subject.trace(batch, deadline) if each.usable]
        trials = [each for each in trials if each.refused == first.trial.refused]
        if better := _first_witness(examiner, best, trials, deadline):
            best, first = better, next(iter(better.values()))
    if first is not start:
        confirmed = {rival: examiner.confirm(rival, first.trial) for rival in best}
        if all(each and each.rank <= best[rival].rank for rival, each in confirmed.items()):
            for rival, witness in confirmed.items():
                rival.witness = witness


def _first_witness(
    examiner: Examiner, best: dict[Rival, Witness], trials: list[CallTrial], deadline: float
) -> dict[Rival, Witness] | None:
    subject = examiner.subject
    actuals: dict[tuple[Rival, CallTrial], Outcome] = {}
    for rival, witness in best.items():
        limits = [subject.limit(each) for each in trials]
        result = subject.run(
            rival.build,
            [each.call for each in trials],
            limits,
            lambda _, outcome: outcome.kind == "timeout" or time.monotonic() > deadline,
        )
        for trial, actual in zip(trials, result.outcomes, strict=True):
            if actual and differs(trial.outcome, actual, subject.tolerance):
                grade = max(clarity(subject, trial.outcome, actual), witness.grade)
                if rank(trial, actual, grade) <= witness.rank:
                    actuals[rival, trial] = actual
        trials = [each for each in trials if (rival, each) in actuals]
        if not trials:
            return None
    for trial in trials[:8]:
        graded = {rival: examiner.grade(rival, trial, actuals[rival, trial]) for rival in best}
        kept = {r: each for r, each in graded.items() if each and each.rank <= best[r].rank}
        if len(kept) == len(best):
            return kept
    return None

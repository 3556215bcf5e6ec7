"""Making a witness as short and plain as it can be, and no worse as a check."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from faultbook.execution.jobs import Outcome
from faultbook.search.generation.texts import tokens
from faultbook.search.inputs.calls import Call, Path, is_number, parts, rebuild
from faultbook.search.inputs.domain import Domain, Stray
from faultbook.search.inputs.shapes import CONTAINERS, significant
from faultbook.search.trials import CallTrial, SearchSubject
from faultbook.search.witnesses import Referee, Rival, Witness, clarity, differs, rank

_MAX_ROUNDS = 60
_MAX_HANGS = 6
_BATCH_SECONDS = 0.3


def _numbers(value: Any) -> list[Any]:
    if type(value) is int:
        sign = 1 if value > 0 else -1
        steps = [value - sign * (abs(value) >> shift) for shift in (1, 2, 4)]
        return [0, 1, 2, 3, sign, abs(value), sign * (abs(value) // 10), *steps, value - sign]
    rounded = [significant(value, digits) for digits in (1, 2, 3, 4, 6, 9, 12)]
    return [0.0, 1.0, 2.0, 0.5, math.copysign(1, value), abs(value), float(round(value)), *rounded]


def _cuts(items: Sequence[Any]) -> Iterator[list[Any]]:
    """The items without one stretch of them, the longest stretches first."""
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
            plain = "AB" if letter.isupper() else "ab"
            if letter.isdigit():
                plain = "12"
            yield from (value.replace(letter, each) for each in plain)
    elif type(value) is bytes:
        yield from map(bytes, _cuts(value))
    elif type(value) is dict:
        yield from map(dict, _cuts(list(value.items())))
    elif type(value) in CONTAINERS and parts(value):
        yield from (rebuild(value, each) for each in _cuts(parts(value)))


def _numbers_together(numbers: dict[Path, Any]) -> Iterator[dict[Path, Any]]:
    """Changes that keep equal numbers equal, and the others in their order or proportion."""
    for value in dict.fromkeys(numbers.values()):
        places = [path for path, each in numbers.items() if each == value]
        if len(places) > 1:
            yield from (dict.fromkeys(places, each) for each in _numbers(value))
    reals = {path: each for path, each in numbers.items() if type(each) is float}
    for digits in (1, 2, 3, 6):
        yield {path: significant(each, digits) for path, each in reals.items()}
    whole = {path: each for path, each in numbers.items() if type(each) is int}
    ascending = sorted(set(whole.values()))
    yield {path: ascending.index(each) + 1 for path, each in whole.items()}
    yield {path: each // 2 for path, each in whole.items()}


def _cuts_together(nodes: Sequence[tuple[Path, Any]]) -> Iterator[dict[Path, Any]]:
    """Changes that take the same item from all sequences of one depth and length."""
    groups: defaultdict[tuple[int, int], dict[Path, Any]] = defaultdict(dict)
    for path, value in nodes:
        if type(value) in (list, tuple, str):
            groups[len(path), len(value)][path] = value
    for (_, size), group in groups.items():
        if len(group) > 1:
            for at in range(min(size, 12)):
                yield {path: value[:at] + value[at + 1 :] for path, value in group.items()}


def candidates(call: Call) -> list[Call]:
    """Simpler calls, the simplest first."""
    nodes = call.nodes[:300]
    found = [call.changed({path: each}) for path, value in nodes for each in _simpler(value)]
    for name in call.data:
        if type(name[1] if type(name) is tuple else name) is str:  # a keyword, perhaps a step's
            found.append(call.with_data({k: v for k, v in call.data.items() if k != name}))
    found += map(call.followed_by, _cuts(call.moves))
    numbers = {path: value for path, value in nodes if is_number(value)}
    found += map(call.changed, [*_numbers_together(numbers), *_cuts_together(nodes)])
    unique = {each.key: each for each in found if each.size < call.size}
    return sorted(unique.values(), key=lambda each: each.size)


def shrink(examiner: Referee, rivals: Sequence[Rival], deadline: float) -> None:
    """Replaces the witness that these rivals share, if a simpler call exposes them all.

    It moves greedily to the simplest candidate that is as good a witness. Candidates share a job,
    so only the last one has to be confirmed alone, in fresh state.
    """
    best = {rival: rival.witness for rival in rivals if rival.witness}
    first = start = next(iter(best.values()))
    if first.before:
        return
    subject, tried = examiner.subject, {first.call.key}
    size = subject.batch(_BATCH_SECONDS, 8, 150)
    for _ in range(_MAX_HANGS if first.hangs else _MAX_ROUNDS):
        untried = (each for each in candidates(first.call) if each.key not in tried)
        batch: list[tuple[Call, Stray]] = []
        while len(batch) < size and (call := next(untried, None)):
            tried.add(call.key)
            if simpler := _admitted(subject.domain, call, first.trial, tried):
                batch.append(simpler)
        if not batch or time.monotonic() > deadline:
            break
        trials = subject.trace(batch, deadline)
        trials = [each for each in trials if each.usable and each.refused == first.trial.refused]
        if better := _first_witness(examiner, best, trials, deadline):
            best, first = better, next(iter(better.values()))
    if first is not start:
        confirmed = {rival: examiner.confirm(rival, first.trial) for rival in best}
        for rival, witness in _if_no_worse(confirmed, best).items():
            rival.witness = witness


def _admitted(
    domain: Domain, call: Call, old: CallTrial, tried: set[str]
) -> tuple[Call, Stray] | None:
    """The call, mended if need be, unless it goes further from the examples than the old one."""
    if (stray := domain.stray(call)) == Stray.BEYOND > old.stray:
        call = domain.conform(call, inferred=True, argued=old.stray == Stray.ARGUED)
        if call.key in tried or call.size >= old.call.size:
            return None
        tried.add(call.key)
        stray = domain.stray(call)
    if stray > old.stray:
        return None
    further = stray and len(domain.novelties(call)) > len(domain.novelties(old.call))
    return None if further else (call, stray)


def shrink_breach(subject: SearchSubject, trial: CallTrial, deadline: float) -> CallTrial:
    """The simplest call near this one on which the repair still breaks `ensures`."""
    while time.monotonic() < deadline:
        strays = ((call, subject.domain.stray(call)) for call in candidates(trial.call)[:150])
        batch = [(call, stray) for call, stray in strays if stray <= trial.stray]
        simpler = [each for each in subject.trace(batch, deadline) if each.breaches]
        if not simpler:
            break
        trial = simpler[0]
    return trial


def _if_no_worse(
    new: dict[Rival, Witness | None], old: dict[Rival, Witness]
) -> dict[Rival, Witness]:
    """The new witnesses, or none unless every rival has one that is as good as its old one."""
    kept = {rival: each for rival, each in new.items() if each and each.rank <= old[rival].rank}
    return kept if len(kept) == len(old) else {}


def _first_witness(
    examiner: Referee, best: dict[Rival, Witness], trials: list[CallTrial], deadline: float
) -> dict[Rival, Witness] | None:
    """The first of the trials that exposes every rival. Each meets only those still in question."""

    def stop(_: int, outcome: Outcome) -> bool:
        return outcome.kind == "timeout" or time.monotonic() > deadline

    subject = examiner.subject
    actuals: dict[tuple[Rival, CallTrial], Outcome] = {}
    for rival, witness in best.items():
        for trial, actual in zip(trials, subject.replay(rival.build, trials, stop), strict=True):
            if actual and differs(trial.outcome, actual, subject.tolerance):
                grade = max(clarity(subject, trial.outcome, actual), witness.grade)
                if rank(trial, actual, grade) <= witness.rank:
                    actuals[rival, trial] = actual
        trials = [each for each in trials if (rival, each) in actuals]
        if not trials:
            return None
    for trial in trials[:8]:
        graded = {rival: examiner.grade(rival, trial, actuals[rival, trial]) for rival in best}
        if kept := _if_no_worse(graded, best):
            return kept
    return None

"""The simpler forms of a call, and which of them is no worse as a check."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from faultbook.execution.jobs import Outcome
from faultbook.search.calls.trials import CallTrial, SearchSubject
from faultbook.search.calls.witnesses import Candidate, Oracle, Witness, clarity, differs, rank
from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.domain import Domain
from faultbook.search.shrinking import shrink
from faultbook.search.variation.parts import Path, is_number, parts, rebuild
from faultbook.search.variation.scalars import cuts, significant, simpler_scalars
from faultbook.search.variation.shapes import CONTAINERS, Stray

_ROUNDS = 60
_MAX_HANGS = 6  # Rounds for a witness that hangs, since each then waits for a timeout.
_BATCH, _BATCH_SECONDS = 150, 0.3

_Shared = dict[Candidate, Witness]
"""Those of several candidates, all by one call."""


def _simpler(value: Any) -> Iterator[Any]:
    if is_number(value) or type(value) in (str, bytes):
        yield from simpler_scalars(value)
    elif type(value) is dict:
        yield from map(dict, cuts(list(value.items())))
    elif type(value) in CONTAINERS and parts(value):
        yield from (rebuild(value, item) for item in cuts(parts(value)))


def _numbers_together(numbers: dict[Path, Any]) -> Iterator[dict[Path, Any]]:
    """Changes that keep equal numbers equal, and the others in their order or proportion."""
    for value in dict.fromkeys(numbers.values()):
        places = [path for path, number in numbers.items() if number == value]
        if len(places) > 1:
            yield from (dict.fromkeys(places, number) for number in simpler_scalars(value))
    reals = {path: number for path, number in numbers.items() if type(number) is float}
    for digits in (1, 2, 3, 6):
        yield {path: significant(number, digits) for path, number in reals.items()}
    whole = {path: number for path, number in numbers.items() if type(number) is int}
    ascending = sorted(set(whole.values()))
    yield {path: ascending.index(number) + 1 for path, number in whole.items()}
    yield {path: number // 2 for path, number in whole.items()}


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


def reductions(call: Call) -> list[Call]:
    """Simpler calls, the simplest first."""
    nodes = call.nodes[:300]
    found = [call.changed({path: item}) for path, value in nodes for item in _simpler(value)]
    for name in call.data:
        if type(name[1] if type(name) is tuple else name) is str:  # a keyword, perhaps a step's
            found.append(call.with_data({k: v for k, v in call.data.items() if k != name}))
    found += map(call.followed_by, cuts(call.moves))
    numbers = {path: value for path, value in nodes if is_number(value)}
    found += map(call.changed, [*_numbers_together(numbers), *_cuts_together(nodes)])
    unique = {smaller.key: smaller for smaller in found if smaller.size < call.size}
    return sorted(unique.values(), key=lambda smaller: smaller.size)


def shrink_witness(oracle: Oracle, candidates: Sequence[Candidate], deadline: float) -> None:
    """Replaces the witness that these candidates share, if a simpler call exposes them all.

    Reductions share a job, so only the last one has to be confirmed alone, in fresh state.
    """
    start = {candidate: candidate.witness for candidate in candidates if candidate.witness}
    subject, first = oracle.subject, next(iter(start.values()))
    if first.before:
        return

    def simpler(best: _Shared) -> Iterator[tuple[str, tuple[Call, Stray]]]:
        old = _trial_of(best)
        admitted = (_admitted(subject.domain, call, old) for call in reductions(old.call))
        return ((pair[0].key, pair) for pair in admitted if pair)

    def first_as_good(best: _Shared, calls: list[tuple[Call, Stray]]) -> _Shared | None:
        trials = subject.trace(calls, deadline)
        alike = [x for x in trials if x.usable and x.refused == first.trial.refused]
        return _first_witness(oracle, best, alike, deadline)

    batch, rounds = subject.batch(_BATCH_SECONDS, 8, _BATCH), _MAX_HANGS if first.hangs else _ROUNDS
    best = shrink(start, simpler, first_as_good, batch=batch, rounds=rounds, deadline=deadline)
    if best is not start:
        confirmed = {candidate: oracle.confirm(candidate, _trial_of(best)) for candidate in best}
        for candidate, witness in _if_no_worse(confirmed, best).items():
            candidate.witness = witness


def _trial_of(shared: _Shared) -> CallTrial:
    return next(iter(shared.values())).trial


def _admitted(domain: Domain, call: Call, old: CallTrial) -> tuple[Call, Stray] | None:
    """The call, mended if need be, unless it goes further from the examples than the old one."""
    if (stray := domain.stray(call)) == Stray.BEYOND > old.stray:
        call = domain.conform(call, inferred=True, argued=old.stray == Stray.ARGUED)
        if call.size >= old.call.size:
            return None
        stray = domain.stray(call)
    if stray > old.stray:
        return None
    further = stray and len(domain.novelties(call)) > len(domain.novelties(old.call))
    return None if further else (call, stray)


def shrink_breach(subject: SearchSubject, trial: CallTrial, deadline: float) -> CallTrial:
    """The simplest call near this one on which the repair still breaks `ensures`."""

    def simpler(old: CallTrial) -> Iterator[tuple[str, tuple[Call, Stray]]]:
        strays = ((call, subject.domain.stray(call)) for call in reductions(old.call))
        return ((call.key, (call, stray)) for call, stray in strays if stray <= old.stray)

    def first_breach(_: CallTrial, calls: list[tuple[Call, Stray]]) -> CallTrial | None:
        return next((trial for trial in subject.trace(calls, deadline) if trial.breaches), None)

    return shrink(trial, simpler, first_breach, batch=_BATCH, rounds=_ROUNDS, deadline=deadline)


def _if_no_worse(new: dict[Candidate, Witness | None], old: _Shared) -> _Shared:
    """The new witnesses, or none unless every candidate has one that is as good as its old one."""
    kept = {
        candidate: witness
        for candidate, witness in new.items()
        if witness and witness.rank <= old[candidate].rank
    }
    return kept if len(kept) == len(old) else {}


def _first_witness(
    oracle: Oracle, best: _Shared, trials: list[CallTrial], deadline: float
) -> _Shared | None:
    """The first trial that exposes every candidate. Each meets only those still in question."""

    def stop(_: int, outcome: Outcome) -> bool:
        return outcome.kind == "timeout" or time.monotonic() > deadline

    subject = oracle.subject
    actuals: dict[tuple[Candidate, CallTrial], Outcome] = {}
    for candidate, witness in best.items():
        for trial, actual in zip(
            trials, subject.replay(candidate.build, trials, stop), strict=True
        ):
            if actual and differs(trial.outcome, actual, subject.tolerance):
                grade = max(clarity(subject, trial.outcome, actual), witness.grade)
                if rank(trial, actual, grade) <= witness.rank:
                    actuals[candidate, trial] = actual
        trials = [trial for trial in trials if (candidate, trial) in actuals]
        if not trials:
            return None
    for trial in trials[:8]:
        graded = {
            candidate: oracle.grade(candidate, trial, actuals[candidate, trial])
            for candidate in best
        }
        if kept := _if_no_worse(graded, best):
            return kept
    return None

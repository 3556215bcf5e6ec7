"""Choosing the checks of a new record: some that catch the failure, and some that it passes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from faultbook.execution.jobs import Outcome
from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.domain import Stray
from faultbook.search.rounds import SearchGround
from faultbook.search.trials import CallTrial
from faultbook.search.witnesses import Rival, Witness, clarity, differs, rank, rot_class

_VARIANTS = 3
_CONTROLS = 4
_MAX_HANGS = 4


@dataclass
class Selection:
    witnesses: list[Witness]
    examples: list[tuple[Call, Outcome]] = field(default_factory=list)
    controls: list[tuple[Call, Outcome]] = field(default_factory=list)
    raises: str | None = None
    """What the failure raises, if the gate would otherwise take it for rot."""


def select(
    ground: SearchGround, rival: Rival, examples: Sequence[Call], deadline: float
) -> Selection:
    first, subject, explorer = rival.witness, ground.subject, ground.explorer
    assert first
    explorer.favour([first.trial])
    pool = [*explorer.step(2 * ground.batch, (), deadline), *explorer.usable]
    pool = [each for each in pool if each.usable and each.call.key != first.call.key]
    pool = list({each.call.key: each for each in pool}.values())
    given = {call.key for call in examples}
    pool.sort(key=lambda each: (each.call.key not in given, each.stray, each.call.size))
    hangs = 0

    def enough(_: int, outcome: Outcome) -> bool:
        nonlocal hangs
        hangs += outcome.kind in ("timeout", "memory")
        return hangs >= _MAX_HANGS + len(given)

    limits = [subject.limit(each, 0.03) for each in pool]
    outcomes = subject.run(rival.build, [each.call for each in pool], limits, enough).outcomes
    seen = [(trial, actual) for trial, actual in zip(pool, outcomes, strict=True) if actual]
    chosen = Selection([first], raises=rot_class(first.actual))
    agreeing, differing = [], []
    for trial, actual in seen:
        same = not differs(trial.outcome, actual, subject.tolerance)
        # The gate lets a failure declare one such error only.
        if not same and rot_class(actual) and subject.repair.path:
            chosen.raises = chosen.raises or (
                rot_class(actual) if trial.call.key in given else None
            )
            if rot_class(actual) != chosen.raises:
                continue
        if trial.call.key in given:
            settled = ground.examiner.settle(trial)
            chosen.examples += [(trial.call, settled[0])] if settled else []
        elif same:
            agreeing.append(trial)
        elif rank(trial, actual, clarity(subject, trial.outcome, actual)) <= first.rank:
            differing.append(trial)
    # Each hang costs the gate its whole time limit, so one is enough.
    if not first.hangs and not first.before:
        _add_witnesses(chosen.witnesses, ground, rival, differing)
    if not first.before:
        chosen.controls = _controls(ground, agreeing, max(first.trial.stray, Stray.BORDER))
    return chosen


def _add_witnesses(
    found: list[Witness], ground: SearchGround, rival: Rival, trials: list[CallTrial]
) -> None:
    """Those with another path or another result come first. Only the first has been shrunk."""
    trials = [each for each in trials if len(each.call.key) < 2 * len(found[0].call.key) + 10]
    for _ in range(4 * _VARIANTS):
        if len(found) == _VARIANTS or not trials:
            return
        results = {repr(each.expected.value) for each in found}
        paths = [each.trial.blocks.keys() for each in found]
        trial = min(
            trials[:40],
            key=lambda t: (repr(t.outcome.value) in results, t.blocks.keys() in paths),
        )
        trials.remove(trial)
        witness = ground.examiner.confirm(rival, trial)
        if witness and witness.rank <= found[0].rank:
            found.append(witness)


def _controls(
    ground: SearchGround, trials: list[CallTrial], reach: Stray
) -> list[tuple[Call, Outcome]]:
    """The simplest calls that between them take the most paths."""
    trials = [each for each in trials if each.stray <= reach]
    covered: set[object] = set()
    found: list[tuple[Call, Outcome]] = []

    def paths(trial: CallTrial) -> set[object]:
        return {*trial.blocks, *trial.sides.items(), repr(trial.outcome.value)}

    for _ in range(4 * _CONTROLS):
        if len(found) == _CONTROLS or not trials:
            break
        trial = max(trials[:80], key=lambda t: (min(len(paths(t) - covered), 2), -t.stray))
        trials.remove(trial)
        settled = ground.examiner.settle(trial)
        if settled and settled[1]:
            found.append((trial.call, settled[0]))
            covered |= paths(trial)
    return found

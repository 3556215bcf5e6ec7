"""Choosing the checks of a new record: some that catch the failure, and some that it passes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from faultbook.execution.jobs import Outcome
from faultbook.search.calls.baseline import CallBaseline
from faultbook.search.calls.trials import CallTrial
from faultbook.search.calls.witnesses import Candidate, Witness, clarity, differs, rank, rot_class
from faultbook.search.inputs.calls import Call
from faultbook.search.variation.shapes import Stray

_VARIANTS = 3
_CONTROLS = 4
_MAX_HANGS = 4


@dataclass
class ChosenCalls:
    witnesses: list[Witness]
    examples: list[tuple[Call, Outcome]] = field(default_factory=list)
    controls: list[tuple[Call, Outcome]] = field(default_factory=list)
    raises: str | None = None
    """What the failure raises, if the gate would otherwise take it for rot."""


def _pool(
    baseline: CallBaseline, first: Witness, given: set[str], deadline: float
) -> list[CallTrial]:
    """Other calls than the witness's: the user's examples, then the most ordinary and smallest."""
    explorer = baseline.explorer
    explorer.favour([first.trial])
    trials = [*explorer.step(2 * baseline.batch, (), deadline), *explorer.usable]
    distinct = {trial.call.key: trial for trial in trials if trial.usable}
    distinct.pop(first.call.key, None)
    return sorted(distinct.values(), key=lambda t: (t.call.key not in given, t.stray, t.call.size))


def _run_failure(
    baseline: CallBaseline, candidate: Candidate, pool: list[CallTrial], max_hangs: int
) -> list[tuple[CallTrial, Outcome]]:
    """What the failure does on each call, until it has hung too often."""
    subject, hangs = baseline.subject, 0

    def enough(_: int, outcome: Outcome) -> bool:
        nonlocal hangs
        hangs += outcome.kind in ("timeout", "memory")
        return hangs >= max_hangs

    limits = [subject.limit(trial, 0.03) for trial in pool]
    outcomes = subject.run(candidate.build, [trial.call for trial in pool], limits, enough).outcomes
    return [(trial, actual) for trial, actual in zip(pool, outcomes, strict=True) if actual]


def select(
    baseline: CallBaseline, candidate: Candidate, examples: Sequence[Call], deadline: float
) -> ChosenCalls:
    first, subject = candidate.witness, baseline.subject
    assert first
    given = {call.key for call in examples}
    pool = _pool(baseline, first, given, deadline)
    chosen = ChosenCalls([first], raises=rot_class(first.actual))
    agreeing, differing = [], []
    for trial, actual in _run_failure(baseline, candidate, pool, _MAX_HANGS + len(given)):
        same = not differs(trial.outcome, actual, subject.tolerance)
        # The gate lets a failure declare one such error only: the witness's, or an example's.
        if not same and subject.repair.path and (error := rot_class(actual)):
            if not chosen.raises and trial.call.key in given:
                chosen.raises = error
            if error != chosen.raises:
                continue
        if trial.call.key in given:
            if settled := baseline.oracle.settle(trial):
                chosen.examples.append((trial.call, settled[0]))
        elif same:
            agreeing.append(trial)
        elif rank(trial, actual, clarity(subject, trial.outcome, actual)) <= first.rank:
            differing.append(trial)
    if not first.before:
        if not first.hangs:  # each hang costs the gate its whole time limit, so one is enough
            _add_witnesses(chosen.witnesses, baseline, candidate, differing)
        chosen.controls = _controls(baseline, agreeing, max(first.trial.stray, Stray.BORDER))
    return chosen


def _add_witnesses(
    found: list[Witness], baseline: CallBaseline, candidate: Candidate, trials: list[CallTrial]
) -> None:
    """Those with another path or another result come first. Only the first has been shrunk."""
    trials = [trial for trial in trials if len(trial.call.key) < 2 * len(found[0].call.key) + 10]
    for _ in range(4 * _VARIANTS):
        if len(found) == _VARIANTS or not trials:
            return
        results = {repr(witness.expected.value) for witness in found}
        paths = [witness.trial.blocks.keys() for witness in found]
        trial = min(
            trials[:40],
            key=lambda t: (repr(t.outcome.value) in results, t.blocks.keys() in paths),
        )
        trials.remove(trial)
        witness = baseline.oracle.confirm(candidate, trial)
        if witness and witness.rank <= found[0].rank:
            found.append(witness)


def _controls(
    baseline: CallBaseline, trials: list[CallTrial], reach: Stray
) -> list[tuple[Call, Outcome]]:
    """The simplest calls that between them take the most paths."""
    trials = [trial for trial in trials if trial.stray <= reach]
    covered: set[object] = set()
    found: list[tuple[Call, Outcome]] = []

    def paths(trial: CallTrial) -> set[object]:
        return {*trial.blocks, *trial.sides.items(), repr(trial.outcome.value)}

    for _ in range(4 * _CONTROLS):
        if len(found) == _CONTROLS or not trials:
            break
        trial = max(trials[:80], key=lambda t: (min(len(paths(t) - covered), 2), -t.stray))
        trials.remove(trial)
        settled = baseline.oracle.settle(trial)
        if settled and settled[1]:
            found.append((trial.call, settled[0]))
            covered |= paths(trial)
    return found

"""Saying what stopped a search, and what to do about it. No trials is not a result."""

from collections.abc import Iterator, Sequence

from faultbook.search.calls.baseline import CallBaseline
from faultbook.search.calls.trials import CallTrial, SearchSubject
from faultbook.search.calls.witnesses import Candidate, outcome_phrase

_SHOWN = 3


def _fault(subject: SearchSubject, trial: CallTrial) -> str:
    """Why a known call can't start the search."""
    if trial.excluded:
        return "`requires` does not hold for it. Correct that, or correct or delete the call."
    if trial.private:
        return "its result depends on a variable or a file that git ignores, so it is not pinned."
    plain = subject.run(subject.repair, [trial.call], [subject.limit(trial, 3)]).outcomes[0]
    if plain is None or trial.outcome.kind == "returned":
        return (
            f"the repair {outcome_phrase(trial.outcome)}, which no check can expect. "
            "Name a probe that returns plain values."
        )
    if plain.kind != "returned":
        return (
            f"the repair {outcome_phrase(plain).rstrip('.')}. Correct the call, or the repair: "
            "only an error from its own `raise` statement can be a check."
        )
    if trial.outcome.kind == "timeout":
        return "it takes too many steps for a search. Give a smaller call."
    ending = "".join(trial.outcome.classes[:1]) or trial.outcome.kind
    return (
        f"it fails ({ending}) only once the code is instrumented, as code does that is compiled "
        "or reads its own source. Turn that off for the search, as NUMBA_DISABLE_JIT=1 does."
    )


def unusable_examples(baseline: CallBaseline) -> Iterator[str]:
    subject = baseline.subject
    # A step whose result no check can expect still prepares the object for later ones.
    unusable = (
        trial for trial in baseline.explorer.first if not trial.usable and not trial.breaches
    )
    faulty = [x for x in unusable if not (x.call.moves and x.outcome.kind == "returned")]
    # Each that `requires` rules out is named, since as a check it would reject correct code.
    for trial in (trial for at, trial in enumerate(faulty) if at < _SHOWN or trial.excluded):
        call = trial.call.text(subject.entry, 80)
        yield f"the search can't start from {call}: {_fault(subject, trial)}"


def why_untried(baselines: Sequence[CallBaseline], candidate: Candidate) -> str:
    """For a candidate that met no call."""
    explorers = [baseline.explorer for baseline in baselines]
    if not explorers:
        return (
            "no check is a call with plain arguments to vary. Add one, through a probe if need be."
        )
    if not any(explorer.first for explorer in explorers):
        return "the time ran out before the first call. Give a larger --budget."
    if not any(explorer.usable for explorer in explorers):
        return "no call gave a result that a check can expect. The notes say why."
    if candidate.reached:
        return "the time ran out before its turn. Give a larger --budget."
    calls = f"none of {sum(explorer.count for explorer in explorers):,} calls"
    if candidate.focus.edge is not None:
        return f"{calls} made the two sides equal. If a valid one can, add it as a check."
    return f"{calls} like the checks got here. Add a check that does, or give a larger --budget."

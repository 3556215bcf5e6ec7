"""Exposing many mutants with few calls.

Each mutant has a witness of its own, but one call often exposes several. So every witness is tried
on the other mutants, and a smallest set of calls that exposes them all is kept.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from faultbook.search.calls.baseline import CallBaseline
from faultbook.search.calls.trials import SearchSubject
from faultbook.search.calls.witnesses import Candidate, Witness, differs
from faultbook.search.cover import smallest_cover


@dataclass
class _Offer:
    """The call of `first`, and each candidate that it exposes."""

    first: Witness
    exposes: dict[Candidate, Witness]


def witness_of(candidate: Candidate) -> Witness:
    assert candidate.witness
    return candidate.witness


def _identity(witness: Witness) -> tuple[SearchSubject, str, int]:
    return witness.subject, witness.call.key, len(witness.before)


def _try_offers(baseline: CallBaseline, candidate: Candidate, offers: Sequence[_Offer]) -> None:
    """Adds the candidate to each offer that exposes it as well as its own witness does."""
    subject, own, block = baseline.subject, witness_of(candidate), candidate.focus.block
    # A call that never reaches the changed block can't show the change.
    reaching = [offer for offer in offers if block is None or block in offer.first.trial.blocks]
    untried = [offer for offer in reaching if candidate not in offer.exposes]
    if not untried or own.hangs:
        return
    trials = [offer.first.trial for offer in untried]
    limits = [subject.limit(trial) for trial in trials]
    outcomes = subject.run(candidate.build, [trial.call for trial in trials], limits).outcomes
    for offer, trial, actual in zip(untried, trials, outcomes, strict=True):
        if actual and differs(trial.outcome, actual, subject.tolerance):
            witness = baseline.oracle.grade(candidate, trial, actual)
            # The last two parts of a rank only break ties, which is worth less than a shared call.
            if witness and witness.rank[:-2] <= own.rank[:-2]:
                offer.exposes[candidate] = witness


def _offers(baselines: Collection[CallBaseline], candidates: Sequence[Candidate]) -> list[_Offer]:
    """One for each distinct witness, the smallest call first."""
    offers: dict[object, _Offer] = {}
    for candidate in candidates:
        own = witness_of(candidate)
        offers.setdefault(_identity(own), _Offer(own, {})).exposes[candidate] = own
    # A witness that needs earlier calls holds only in the state that they leave.
    alone = [offer for offer in offers.values() if not offer.first.before]
    for baseline in baselines:
        shared = [offer for offer in alone if offer.first.subject is baseline.subject]
        for candidate in candidates:
            _try_offers(baseline, candidate, shared)
    return sorted(offers.values(), key=lambda offer: offer.first.call.size)


def group_by_call(
    baselines: Collection[CallBaseline], candidates: Sequence[Candidate]
) -> list[list[Candidate]]:
    """The candidates of a group share one call, which becomes the witness of each."""
    offers = _offers(baselines, candidates)
    exposed = {
        at: {candidate.name for candidate in offer.exposes} for at, offer in enumerate(offers)
    }
    kept = [offers[at].exposes for at in smallest_cover(exposed)[0]]
    examiners = {baseline.subject: baseline.oracle for baseline in baselines}
    groups: dict[object, list[Candidate]] = {}
    for candidate in candidates:
        best = min(
            (exposed[candidate] for exposed in kept if candidate in exposed),
            key=lambda witness: witness.rank,
        )
        # A borrowed call was seen in a batch, so it has yet to hold in fresh state.
        if best is not candidate.witness:
            candidate.witness = (
                examiners[best.subject].confirm(candidate, best.trial) or candidate.witness
            )
        groups.setdefault(_identity(witness_of(candidate)), []).append(candidate)
    return list(groups.values())

"""Exposing many mutants with few calls.

Each mutant has a witness of its own, but one call often exposes several. So every witness is tried
on the other mutants, and a smallest set of calls that exposes them all is kept.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from faultbook.search.cover import smallest_cover
from faultbook.search.rounds import SearchGround
from faultbook.search.trials import SearchSubject
from faultbook.search.witnesses import Rival, Witness, differs


@dataclass
class _Offer:
    """The call of `first`, and each rival that it exposes."""

    first: Witness
    exposes: dict[Rival, Witness]


def witness_of(rival: Rival) -> Witness:
    assert rival.witness
    return rival.witness


def _identity(witness: Witness) -> tuple[SearchSubject, str, int]:
    return witness.subject, witness.call.key, len(witness.before)


def _try_offers(ground: SearchGround, rival: Rival, offers: Sequence[_Offer]) -> None:
    """Adds the rival to each offer that exposes it as well as its own witness does."""
    subject, own, block = ground.subject, witness_of(rival), rival.focus.block
    # A call that never reaches the changed block can't show the change.
    reaching = [each for each in offers if block is None or block in each.first.trial.blocks]
    untried = [each for each in reaching if rival not in each.exposes]
    if not untried or own.hangs:
        return
    trials = [each.first.trial for each in untried]
    limits = [subject.limit(each) for each in trials]
    outcomes = subject.run(rival.build, [each.call for each in trials], limits).outcomes
    for offer, trial, actual in zip(untried, trials, outcomes, strict=True):
        if actual and differs(trial.outcome, actual, subject.tolerance):
            witness = ground.examiner.grade(rival, trial, actual)
            # The last two parts of a rank only break ties, which is worth less than a shared call.
            if witness and witness.rank[:-2] <= own.rank[:-2]:
                offer.exposes[rival] = witness


def _offers(grounds: Collection[SearchGround], rivals: Sequence[Rival]) -> list[_Offer]:
    """One for each distinct witness, the smallest call first."""
    offers: dict[object, _Offer] = {}
    for rival in rivals:
        own = witness_of(rival)
        offers.setdefault(_identity(own), _Offer(own, {})).exposes[rival] = own
    # A witness that needs earlier calls holds only in the state that they leave.
    alone = [each for each in offers.values() if not each.first.before]
    for ground in grounds:
        shared = [each for each in alone if each.first.subject is ground.subject]
        for rival in rivals:
            _try_offers(ground, rival, shared)
    return sorted(offers.values(), key=lambda each: each.first.call.size)


def group_by_call(grounds: Collection[SearchGround], rivals: Sequence[Rival]) -> list[list[Rival]]:
    """The rivals of a group share one call, which becomes the witness of each."""
    offers = _offers(grounds, rivals)
    exposed = {at: {rival.name for rival in each.exposes} for at, each in enumerate(offers)}
    kept = [offers[at].exposes for at in smallest_cover(exposed)[0]]
    examiners = {ground.subject: ground.examiner for ground in grounds}
    groups: dict[object, list[Rival]] = {}
    for rival in rivals:
        best = min((each[rival] for each in kept if rival in each), key=lambda each: each.rank)
        # A borrowed call was seen in a batch, so it has yet to hold in fresh state.
        if best is not rival.witness:
            rival.witness = examiners[best.subject].confirm(rival, best.trial) or rival.witness
        groups.setdefault(_identity(witness_of(rival)), []).append(rival)
    return list(groups.values())

"""New sequences of steps from known ones. Their arguments vary as those of any call do."""

from random import Random

from faultbook.search.generation.variation import Variation
from faultbook.search.inputs.calls import Call, Move
from faultbook.search.inputs.domain import Domain
from faultbook.search.inputs.objects import ObjectDomain
from faultbook.search.variation.shapes import Stray

_MAX_MOVES = 24  # A longer sequence would be no readable check.


def variation_for(domain: Domain, rng: Random) -> "Variation | Sequencing":
    return Sequencing(domain, rng) if isinstance(domain, ObjectDomain) else Variation(domain, rng)


class Sequencing:
    def __init__(self, domain: ObjectDomain, rng: Random) -> None:
        self._domain, self._rng = domain, rng
        self._start = Variation(domain, rng)
        self._methods = {
            name: Variation(method_domain, rng) for name, method_domain in domain.methods.items()
        }
        # Only a call changes the object, and calls with arguments have the most to explore.
        varied = [name for name, method_domain in domain.methods.items() if method_domain.slots]
        self._actions = [*domain.methods, *varied, *varied]
        self._names = list(domain.moves)
        if domain.focus in domain.moves:
            self._names += [domain.focus] * (len(self._names) // 2)

    def child(self, parent: Call, mate: Call, reach: Stray) -> Call:
        rng, start, moves = self._rng, parent.start, list(parent.moves)
        if not self._names or rng.random() < 0.03:  # the entry may refuse its arguments
            return self._start.child(start, mate.start, reach)
        for _ in range(rng.choice([1, 1, 2, 2, 3, 4])):
            if moves and rng.random() < 0.25:
                start = self._start.child(start, mate.start, reach)
            else:
                self._change(moves, mate, reach)
        return start.followed_by(moves[-_MAX_MOVES:])

    def _change(self, moves: list[Move], mate: Call, reach: Stray) -> None:
        rng = self._rng
        at, roll = rng.randrange(len(moves) or 1), rng.random()
        if not moves or roll < 0.25:
            # The last step is the one that is observed, so one that only looks is replaced.
            if moves and (not moves[-1].call or rng.random() < 0.3):
                moves.pop()
            moves.append(self._fresh(rng.choice(self._names), moves, reach))
        elif roll < 0.42 and self._actions:
            moves.insert(at, self._fresh(rng.choice(self._actions), moves, reach))
        elif roll < 0.5 and moves[at].call:
            # State builds up: an integral grows, a buffer fills, a counter meets its limit.
            stretch = moves[at : at + rng.choice([1, 1, 2])]
            moves[at:at] = stretch * rng.choice([1, 1, 2, 3, 5, 10])
        elif roll < 0.6 and len(moves) > 1:
            del moves[at : rng.choice([at + 1, max(at, 1) + len(moves) * bool(at)])]
        elif roll < 0.65 and mate.moves:
            moves[at:] = mate.moves[rng.randrange(len(mate.moves)) :]
        else:
            moves[at] = self._varied(moves[at], reach)

    def _fresh(self, name: str, others: list[Move], reach: Stray) -> Move:
        rng = self._rng
        move = rng.choice(self._domain.moves[name])
        if rng.random() < 0.5:
            move = self._varied(move, reach)
        # A key that was put in is the one worth looking up.
        keys = [call.data[0] for _, call in others if call and 0 in call.data]
        if move.call and 0 in move.call.data and keys and rng.random() < 0.4:
            key = rng.choice(keys)
            if type(key) is type(move.call.data[0]):
                return Move(name, move.call.changed({(0,): key}))
        return move

    def _varied(self, move: Move, reach: Stray) -> Move:
        if not move.call:
            return move
        mate = self._rng.choice(self._domain.moves[move.name]).call or move.call
        return Move(move.name, self._methods[move.name].child(move.call, mate, reach))

"""Telling a precondition from what the examples merely happen to be, by running the repair.

One example is sorted, or positive, as often by chance as by need. Such a trait is given up where
the repair has code that only a call without it reaches, or proves indifferent to it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Literal

from faultbook.search.calls.trials import CallTrial
from faultbook.search.examining.narrowing import shapes_in
from faultbook.search.examining.reading import SourceReading
from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.domain import Domain
from faultbook.search.inputs.relations import SizeMatch
from faultbook.search.variation.parts import is_number, parts, walk
from faultbook.search.variation.shapes import Shape

Tracer = Callable[[Sequence[Call]], list[CallTrial]]

_FEW = 2
"""What more examples than this share is given up only for code that needs it."""
_SAMPLE = 16


@dataclass(frozen=True)
class Trait:
    kind: Literal["order", "sign", "brackets", "sizes"]
    argument: Any = None

    def _holders(self, domain: Domain) -> Iterator[Shape]:
        for shape in shapes_in(domain.slots.get(self.argument, [])):
            has = {
                "order": shape.order,
                "sign": shape.kind in (int, float) and shape.low >= 0,
                "brackets": shape.balanced and not set("([{").isdisjoint(shape.alphabet),
            }
            if has[self.kind]:
                yield shape

    def is_kept_by(self, domain: Domain) -> bool:
        if self.kind == "sizes":
            return any(isinstance(relation, SizeMatch) for relation in domain.relations)
        return any(self._holders(domain))

    def dropped_from(self, domain: Domain) -> Domain:
        domain = domain.copy()
        if self.kind == "sizes":
            domain.relations = {
                k: v for k, v in domain.relations.items() if type(k) is not SizeMatch
            }
        for shape in list(self._holders(domain)):
            if self.kind == "sign":
                shape.low = -math.inf
            elif self.kind == "order":
                shape.order = 0
            else:
                shape.balanced = False
        return domain


def traits(domain: Domain) -> list[Trait]:
    own = (
        trait
        for key in domain.inferred
        for trait in (Trait("order", key), Trait("sign", key), Trait("brackets", key))
    )
    return [trait for trait in (*own, Trait("sizes")) if trait.is_kept_by(domain)]


def _reached(trials: Sequence[CallTrial]) -> set[object]:
    """The blocks, and the answers of a predicate."""
    returned = [trial for trial in trials if trial.usable and not trial.refused]
    answers = {repr(trial.outcome.value) for trial in returned if type(trial.outcome.value) is bool}
    return {block for trial in returned for block in trial.blocks} | answers


class PreconditionProbe:
    def __init__(
        self,
        domain: Domain,
        examples: int,
        reading: SourceReading,
        inside: Sequence[CallTrial],
        trace: Tracer,
    ) -> None:
        """`inside` are trials that keep every trait."""
        self._domain, self._reading, self._trace = domain, reading, trace
        self._few, self._reached = examples <= _FEW, _reached(inside)
        returned = [trial for trial in inside if trial.usable and not trial.refused]
        # Each different result first, or a predicate that is mostly false would seem indifferent.
        varied = {repr(trial.outcome.value): trial for trial in returned}.values()
        self._sample = list(dict.fromkeys([*varied, *returned]))[:_SAMPLE]
        self._signless: list[Any] | None = None

    def allows(self, trait: Trait, outside: Sequence[CallTrial]) -> bool:
        """`outside` are trials that may lack the trait."""
        if self._domain.declared:
            return True
        if len(self._sample) < _SAMPLE // 2:  # too few calls to tell what they can't reach
            return False
        if _reached(outside) - self._reached:
            return True
        if not self._few:
            return False
        if trait.kind == "sizes":
            return not self._reading.pairs_up and all(x.usable and not x.refused for x in outside)
        if trait.kind == "order":
            return not self._reading.speaks_of_order and self._ignores_order(trait.argument)
        if trait.kind == "sign" and not self._reading.speaks_of_sign:
            if self._signless is None:
                self._signless = self._ignoring_signs()
            return trait.argument in self._signless
        return False

    def _results(self, calls: Sequence[Call]) -> list[Any] | None:
        """None unless the repair returns on all."""
        trials = self._trace(calls)
        whole = len(trials) == len(calls) and all(x.usable and not x.refused for x in trials)
        return [trial.outcome.value for trial in trials] if whole and calls else None

    def _ignores_order(self, argument: Any) -> bool:
        ordered = [shape for shape in shapes_in(self._domain.slots[argument]) if shape.order]
        spans = any(shape.longest == 2 for shape in ordered)
        if not spans and self._domain.names[argument] not in self._reading.compared:
            return True
        rng = Random(0)

        def shuffled(value: Any) -> Any:
            if type(value) not in (list, tuple):
                return value
            return type(value)(map(shuffled, rng.sample(value, len(value))))

        calls = [trial.call for trial in self._sample]
        mixed = [c.changed({(argument,): shuffled(c.data.get(argument))}) for c in calls]
        return self._results(mixed) == [trial.outcome.value for trial in self._sample]

    def _ignoring_signs(self) -> list[Any]:
        """The collections, or else all the arguments, that can move past 0 together.

        A number on its own is most often a count, so it never moves alone.
        """
        data = self._sample[0].call.data if self._sample else {}
        holders = [x for x in data if any(parts(trial.call.data.get(x)) for trial in self._sample)]
        for moved in (holders, list(data)) if holders else ():
            if self._moves_evenly(moved):
                return moved
        return []

    def _moves_evenly(self, arguments: list[Any]) -> bool:
        """Whether negating them changes only signs, or a shift past 0 acts as one away from it."""
        calls = [trial.call for trial in self._sample]
        far = 1 + math.ceil(max((x for c in calls for _, x in c.nodes if is_number(x)), default=0))

        def moved(call: Call, times: int, plus: int) -> Call:
            numbers = ((at, x) for at, x in call.nodes if at[0] in arguments and is_number(x))
            return call.changed({at: times * x + plus for at, x in numbers})

        def results(times: int, plus: int) -> list[Any] | None:
            found = self._results([moved(call, times, plus) for call in calls])
            return found and _leaves(found)

        plain = _leaves([trial.outcome.value for trial in self._sample])
        below, above = results(1, -far), results(1, far)
        if _agree(lambda a, b, c: math.isclose(b - a, c - b, abs_tol=1e-9), below, plain, above):
            return True
        return _agree(lambda a, b: math.isclose(abs(a), abs(b)), plain, results(-1, 0))


def _leaves(results: list[Any]) -> list[Any]:
    return [value for _, value in walk(results) if not parts(value)]


def _agree(test: Callable[..., bool], *results: list[Any] | None) -> bool:
    """Numbers agree by the test, and other values by being equal."""
    rows = [result for result in results if result]
    if len(rows) < len(results) or len(set(map(len, rows))) > 1:
        return False
    return all(
        test(*column) if all(map(is_number, column)) else all(x == column[0] for x in column)
        for column in zip(*rows, strict=True)
    )

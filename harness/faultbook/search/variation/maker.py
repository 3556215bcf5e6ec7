"""Values drawn from a shape, or varied from another, with constants from the source mixed in."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Any

from faultbook.search.variation.conforming import within
from faultbook.search.variation.parts import empty, is_number, parts, rebuild
from faultbook.search.variation.scalars import significant, tokens
from faultbook.search.variation.shapes import CONTAINERS, Shape, Slot, Stray, infer, length, pick
from faultbook.search.variation.texts import Texts, other_day

# Bounds that code often has: of clocks, angles, years and bytes.
_LANDMARKS = (10, 12, 16, 24, 60, 64, 90, 99, 100, 180, 255, 256, 360, 400, 1000, 1024, 1900, 2**31)
_ANYTHING = infer([1, -2, "a"])
_MAX_ITEMS = 120  # Or a list that is doubled again and again would slow every call.


@dataclass
class Constants:
    numbers: list[int | float] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    patterns: list[str] = field(default_factory=list)
    matches: list[str] = field(default_factory=list)
    """Texts that the patterns match, once some have been drawn."""
    oddities: list[Any] = field(default_factory=list)
    """Values of other types than the known inputs have."""
    inspects_types: bool = False


class ValueMaker:
    """`_reach` and `_nearby` describe the test case that is being changed."""

    def __init__(self, constants: Constants, rng: Random, reach: Stray = Stray.INSIDE) -> None:
        self._constants, self.rng, self._reach = constants, rng, reach
        self._nearby: list[Any] = []

    def draw(self, slot: Slot) -> Any:
        rng = self.rng
        shape = rng.choice(slot or _ANYTHING)
        kind = shape.kind
        if shape.choices:
            return rng.choice(shape.choices)
        if kind in (int, float):
            return self._number(shape)
        if kind is str:
            if shape.samples and rng.random() < 0.3:
                return rng.choice(shape.samples)
            return self._texts(shape).vary(rng.choice(shape.samples or [""]))
        if kind is bool:
            return rng.random() < 0.5
        if kind in CONTAINERS:
            return self._container(shape)
        return self.vary(rng.choice(shape.samples), [shape]) if shape.samples else None

    def _container(self, shape: Shape) -> Any:
        rng, kind = self.rng, shape.kind
        if kind is dict and shape.fields:
            names = [name for name in shape.fields if name in shape.required or rng.random() < 0.5]
            return {name: self.draw(shape.fields[name]) for name in names}
        count = rng.choice([0, 1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 9])
        if not shape.shortest <= count <= shape.longest:
            count = rng.randint(shape.shortest, int(min(shape.longest, shape.shortest + 4)))
        if kind is dict:
            return {self.draw(shape.keys): self.draw(shape.items) for _ in range(count)}
        items = [self.draw(shape.at(at)) for at in range(count)]
        if not shape.fields and items and rng.random() < 0.25:
            items = rng.choices(items[:3], k=count)  # repeated items seldom come by chance
        return rebuild(shape.samples[0] if shape.samples else empty(kind), items)

    def _texts(self, shape: Shape) -> Texts:
        known = [text for text in (*shape.samples[:20], *self._nearby[:40]) if type(text) is str]
        words = self.rng.choice([known, tokens(self.rng.choice(known or [""]))])
        if self._reach or self.rng.random() < 0.5:
            constants = self._constants
            words = self.rng.choice([words, constants.texts + constants.matches or words])
        alphabet = shape.alphabet if self._reach < Stray.BEYOND else ""
        return Texts(self.rng, alphabet, words, lambda old: self._moved(old, Shape(int, [old])))

    def _number(self, shape: Shape) -> Any:
        """Bugs gather at bounds, small numbers, powers of ten and numbers that the code meets."""
        rng, real = self.rng, shape.kind is float
        argued = self._reach >= Stray.ARGUED
        low, high = shape.limits(argued=argued)
        bounded = high - low < 1e300
        roll = rng.random()
        if bounded and roll < 0.5:
            places = 2 - _exponent(high - low)
            number = round(rng.uniform(low, high), places)
        elif bounded and roll < 0.6:
            number = rng.choice([low, high])
        elif roll < 0.3:
            number = rng.randint(-3, 10) / (rng.choice([1, 2, 4, 10]) if real else 1)
        elif roll < 0.45:
            scale = 2 * max(
                [abs(sample) for sample in shape.samples[:20] if is_number(sample)] + [2]
            )
            number = significant(rng.uniform(-scale, scale), 3)
        elif roll < 0.55:
            power = rng.randint(-9, 6) if real else rng.choice([1, 1, 1, 2, 2, 2, 3, 4, 6, 9, 17])
            digits = rng.choice([1, -1, 1, 5, rng.randint(1, 9)])
            number = float(f"{digits}e{power}") if real else rng.randint(0, 10**power) * digits
        else:
            number = self._near_known(shape)
        number = float(number) if real else round(number)
        if bounded or self._reach < Stray.BEYOND:
            return within(number, shape, argued=argued)
        return number

    def _near_known(self, shape: Shape) -> Any:
        rng = self.rng
        small = rng.choice([0, 0, 1, -1, 2])
        lengths = [length(item) for item in self._nearby if type(item) in (*CONTAINERS, str)]
        pools = [self._constants.numbers] * 3 + [self._nearby, shape.samples] * 2
        known: Sequence[Any] = rng.choice([*pools, lengths, _LANDMARKS, (), ()])
        if known and is_number(chosen := rng.choice(known)):
            return chosen * rng.choice([1, 1, 1, 1, 1, -1, 2, 3]) + rng.choice([0, 0, 0, 0, 1, -1])
        return small

    def _moved(self, old: Any, shape: Shape) -> Any:
        rng = self.rng
        if not is_number(old) or rng.random() < 0.55:
            return self._number(shape)
        if shape.kind is int:
            other = self._number(shape)
            steps = [old + 1, old - 1, old + rng.randint(-10, 10), old * 2, old // 2, -old]
            return rng.choice([*steps, old + other, old * other, old * old, old * 10])
        step = rng.choice([1, -1]) * 10.0 ** (_exponent(old) - rng.choice([0, 1, 1, 2, 3, 6]))
        scaled = old * rng.choice([-1, 2, 0.5, 10, 0.1, 1e-3, rng.randint(5, 15) / 10])
        return significant(rng.choice([old + step, scaled, scaled, round(old) + 0.5]), 10)

    def vary(self, value: Any, slot: Slot) -> Any:
        rng, kind = self.rng, type(value)
        shape = pick(slot, value) or infer([value])[0]
        if shape.choices or (slot and rng.random() < (0.25 if len(slot) > 1 else 0.08)):
            return self.draw(slot)
        if kind in (int, float):
            return self._moved(value, shape)
        if kind is str:
            constants = self._constants
            whole = rng.choice([constants.texts, constants.matches or constants.texts])
            if whole and self._reach and rng.random() < 0.25:
                return rng.choice(whole)
            return self._texts(shape).vary(value)
        if kind is dict:
            return self._mapping(value, shape)
        return self._collection(value, shape) if kind in CONTAINERS else self._other_scalar(value)

    def _other_scalar(self, value: Any) -> Any:
        rng, kind = self.rng, type(value)
        if kind is bool:
            return not value
        if kind is bytes:
            text = self._texts(Shape(str)).vary(value.decode("latin-1"))
            return rng.choice([text.encode("latin-1", "replace"), value + rng.randbytes(1)])
        if kind in (Decimal, Fraction):
            return kind(repr(self._moved(float(value), Shape(float))))
        if kind is complex:
            return complex(
                *(self._moved(number, Shape(float)) for number in (value.real, value.imag))
            )
        if isinstance(value, datetime.date):
            if rng.random() < 0.5:
                return other_day(value, rng)
            hours = rng.choice([1, 24, 24, 24 * 30, 24 * 365]) * rng.randint(-30, 30)
            return value + datetime.timedelta(hours=hours)
        return value

    def _another(self, siblings: Sequence[Any], slot: Slot) -> Any:
        """An item to stand beside these: new, a copy of one, or a value from elsewhere."""
        roll = self.rng.random()
        if siblings and roll < 0.5:
            model = self.rng.choice(siblings)
            return model if roll < 0.2 else self.vary(model, slot)
        fitting = [item for item in self._nearby[:80] if pick(slot, item)]
        return self.rng.choice(fitting) if fitting and roll < 0.75 else self.draw(slot)

    def _mapping(self, value: dict[Any, Any], shape: Shape) -> dict[Any, Any]:
        rng, pairs = self.rng, list(value.items())
        if shape.closed and rng.random() < 0.7:
            return self._graph(value, shape)
        roll = rng.random()
        if pairs and roll < 0.25:
            del pairs[rng.randrange(len(pairs))]
        elif roll < 0.35:
            rng.shuffle(pairs)
        elif shape.fields and (self._reach < Stray.BEYOND or roll < 0.7):
            name = rng.choice(list(shape.fields))
            pairs.append((name, self.draw(shape.fields[name])))
        else:
            key = self._another(list(value), shape.keys)
            pairs.append((key, self._another(list(value.values()), shape.items)))
        return dict(pairs)

    def _graph(self, value: dict[Any, Any], shape: Shape) -> dict[Any, Any]:
        """Keeps its nodes, which other arguments may name, and draws more nodes and new edges."""
        rng, row = self.rng, shape.items[0]
        nodes = list({*value, *(self.draw(shape.keys) for _ in range(rng.randrange(4)))})
        nodes.sort(key=repr)
        graph = {}
        for node in nodes:
            ends = rng.sample(nodes, min(len(nodes), rng.choice([0, 1, 1, 2, 2, 3])))
            edges = {end: self.draw(row.items) for end in ends} if row.kind is dict else ends
            graph[node] = value[node] if node in value and rng.random() < 0.3 else row.kind(edges)
        return graph

    def _collection(self, value: Any, shape: Shape) -> Any:
        rng, items = self.rng, parts(value)
        at = move = 0
        if items:
            at = rng.randrange(len(items))
            # The moves from 6 on keep the length, which only a far enough reach may change.
            needed = Stray.BEYOND if shape.firm else Stray.BORDER
            pinned = shape.shortest == shape.longest and self._reach < needed
            move = rng.randrange(6 if pinned else 0, 11)
        match move:
            case 0 | 1 | 2:
                for _ in range(rng.choice([1, 1, 1, 2, 4])):
                    items.insert(rng.randint(0, len(items)), self._another(items, shape.items))
            case 3:
                del items[at]
            case 4:
                items = rng.choice([items[:at], items[at:], [items[at]]])
            case 5:
                items += rng.choice([items, items[::-1], items[-2::-1], [items[at]] * 3])
            case 6:
                other = rng.randrange(len(items))
                items[at], items[other] = items[other], items[at]
            case 7:
                items = rng.choice([items[::-1], rng.sample(items, len(items)), sorted(items)])
            case 8:
                items = [self.vary(item, shape.at(index)) for index, item in enumerate(items)]
            case _:
                items[at] = self._another(items, shape.at(at))
        return rebuild(value, items[: max(_MAX_ITEMS, length(value))])


def _exponent(number: float) -> int:
    return math.floor(math.log10(abs(number))) if number else 0

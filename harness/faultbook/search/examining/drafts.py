"""Small, readable calls in the patterns that an examiner tries: few values, which then meet."""

import contextlib
import re
from collections.abc import Sequence
from random import Random
from typing import Any

from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.domain import Domain
from faultbook.search.variation.maker import ValueMaker
from faultbook.search.variation.parts import empty, is_number, parts, rebuild, walk
from faultbook.search.variation.scalars import significant
from faultbook.search.variation.shapes import CONTAINERS, Shape, Slot, Stray, pick

_SIZES = (0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9)
_SMALL = 12
_DIGITS = re.compile("[0-9]{1,18}")
_FORMAT = re.compile(r"\d.*\D|\D.*\d")


def landmarks(domain: Domain, known: Sequence[Call]) -> list[float]:
    """The source's numbers, but none so far past the examples that a slower program would stall."""
    reach = 100 * max([_SMALL, *(abs(x) for c in known for _, x in c.nodes if is_number(x))])
    return [x for x in domain.constants.numbers if abs(x) <= reach and x not in (-1, 0, 1, 2)][:20]


class Drafter:
    """The attributes that `_begin` sets give the parts of one call something in common."""

    def __init__(self, domain: Domain, known: Sequence[Call], rng: Random, *, tidy: bool) -> None:
        """If `tidy`, the words of a text have single spaces between them."""
        self._domain, self._known, self._rng, self._tidy = domain, known, rng, tidy
        self._marks = landmarks(domain, known)
        texts = [x for call in known for _, x in call.nodes if type(x) is str]
        self._parts_vary = len({len(_DIGITS.findall(x)) for x in texts if _FORMAT.search(x)}) > 1
        self._begin()

    def _begin(self) -> None:
        rng = self._rng
        self._style = rng.choice(["tight", "tight", "small", "small", "wide", "marks"])
        self._sign = rng.choice([1, 1, 1, 0, 0, -1])
        self._size, self._width = rng.choice(_SIZES), rng.randint(1, 4)
        self._letters: dict[str, list[str]] = {}

    def calls(self, count: int) -> list[Call]:
        """At most so many, all different, and inside the domain."""
        found: dict[str, Call] = {}
        for _ in range(count):
            self._begin()
            with contextlib.suppress(TypeError, ValueError, ArithmeticError):
                call = self._domain.conform(self._call(), inferred=True, argued=True)
                if call.key not in found and self._domain.stray(call) <= Stray.ARGUED:
                    found[call.key] = call
        return list(found.values())

    def _call(self) -> Call:
        rng, slots, model = self._rng, self._domain.slots, self._rng.choice(self._known)
        data = {
            name: old if rng.random() < 0.08 else self._value(slots[name], 0)
            for name, old in model.data.items()
        }
        if len(data) > 1 and rng.random() < 0.5:
            name, other = rng.sample(list(data), 2)
            data[name] = self._related(data[name], data[other], pick(slots[name], data[name]))
        for name, graph in model.data.items():
            if (shape := pick(slots[name], graph)) and shape.closed and data[name]:
                nodes = [x for x, old in model.data.items() if old in list(graph)]
                data |= {node: rng.choice(list(data[name])) for node in nodes}
        return Call(data)

    def _related(self, value: Any, other: Any, shape: Shape | None) -> Any:
        """At, beside or made from another argument."""
        rng = self._rng
        if not shape or shape.choices:
            return value
        if is_number(value):
            near = [x for _, x in walk(other) if type(x) is type(value)]
            if type(value) is int and type(other) in (str, list, tuple):
                near = rng.choice([near, [len(other)]])
            near = rng.choice([near, near, near[:1], near[-1:], [sum(near[:1] + near[-1:])]])
            return rng.choice(near or [value]) + rng.choice([0, 0, 0, 1, -1])
        if type(value) is not type(other):
            return rng.choice([x for x in parts(other) if type(x) is type(value)] or [value])
        if type(value) is dict and not shape.fields and not shape.closed:
            return value | {k: -x if is_number(x) else x for k, x in other.items()}
        if type(value) not in (str, list) or shape.shortest == shape.longest:
            return other
        if type(value) is str and _FORMAT.search(other):
            return self._format(other)
        items, at = list(other), rng.randint(0, len(other))
        another = rng.choice([value[:1], items[:1], items[-1:]])
        changed = [*items[:at], *another, *items[at + rng.choice([0, 1, 1]) :]]
        shuffled = rng.sample(items, len(items))
        new = rng.choice([items, items[:at], items[at:], items[1:-1], changed, changed, shuffled])
        if len(new) < shape.shortest:
            return value
        return "".join(new) if type(value) is str else new

    def _value(self, slot: Slot, depth: int) -> Any:
        rng = self._rng
        leaves = [shape for shape in slot if shape.kind not in CONTAINERS]
        if not slot:
            return rng.randrange(_SMALL)
        shape = rng.choice(leaves if leaves and depth > 3 else slot)
        if shape.choices:
            return rng.choice(shape.choices)
        if shape.kind in (int, float):
            return self._number(shape, depth)
        if shape.kind is str:
            return self._text(shape, depth)
        if shape.kind is dict:
            return self._mapping(shape, depth)
        if shape.kind not in CONTAINERS:
            return ValueMaker(self._domain.constants, rng).draw([shape])
        items = [self._value(shape.at(at), depth + 1) for at in range(self._count(shape, depth))]
        items = items if shape.fields else self._arranged(items)
        return rebuild(shape.samples[0] if shape.samples else empty(shape.kind), items)

    def _count(self, shape: Shape, depth: int) -> int:
        rng = self._rng
        count = rng.choice([self._size, rng.choice(_SIZES)])
        if depth:
            count = self._width if shape.shortest else rng.choice([0, 1, 1, 2, 2, 3, 3, 4])
        elif any(item.kind in CONTAINERS for item in shape.items):
            count = min(count, rng.randint(2, 5))
        return int(min(max(count, shape.shortest), shape.longest))

    def _arranged(self, items: list[Any]) -> list[Any]:
        rng, size = self._rng, len(items)
        match rng.randrange(14) if size > 1 else None:
            case 0:
                return items[:1] * size
            case 1 | 2:
                with contextlib.suppress(TypeError):
                    return sorted(items, reverse=rng.random() < 0.5)
            case 3:
                return items[: (size + 1) // 2] + items[: size // 2][::-1]
            case 4:
                return [x for x in items for _ in range(rng.randint(1, 3))][:size]
            case 5:
                items[rng.randrange(size)] = rng.choice(items)
        return items

    def _number(self, shape: Shape, depth: int) -> Any:
        rng, real = self._rng, shape.kind is float
        seen = [abs(sample) for sample in shape.samples if is_number(sample)]
        top = 2 * max([*seen, *map(abs, self._marks), 0 if real and any(seen) else _SMALL])
        bounds = [number for number in (shape.low, shape.high) if is_number(number)]
        style = self._style if rng.random() < 0.8 else rng.choice(["small", "wide", "marks"])
        if style == "marks":
            mark = rng.choice([*self._marks, *seen[:3], *bounds, 10])
            times = rng.choice([1, rng.randint(1, max(1, int(top // (abs(mark) or 1))))])
            number = mark * times + (0 if real else rng.choice([0, 0, 1, -1]))
        elif style == "wide":
            low, high = bounds if len(bounds) == 2 else (0, top)
            number = rng.uniform(low, high) / rng.choice([1, 1, 10 if top > 100 else 1])
        else:
            number = rng.randint(0, 3 if style == "tight" else 9 if depth else _SMALL)
            number *= rng.choice([1, 0.5]) * min(1, significant(top / 4, 1)) if real else 1
        if not is_number(shape.low) or "sign" in shape.freedoms:
            number *= self._sign or rng.choice([1, -1])
        return significant(number, 3) + 0.0 if real else round(number)

    def _text(self, shape: Shape, depth: int) -> str:
        rng, sample = self._rng, self._rng.choice(shape.samples or [""])
        if _FORMAT.search(sample):
            return self._format(sample)
        if depth and self._style in ("wide", "marks"):
            return str(sample)
        letters = self._palette(shape.alphabet or "abc")
        if self._tidy and " " in letters:
            letters = [letter for letter in letters if letter != " "] or ["a"]
            words = ("".join(rng.choices(letters, k=rng.randint(1, 4))) for _ in range(self._size))
            return " ".join(self._arranged(list(words)))
        if not depth and sample and rng.random() < 0.15:
            at = rng.randrange(len(sample))
            return str(sample[:at] + rng.choice([rng.choice(letters), ""]) + sample[at + 1 :])
        count = self._count(shape, depth) + (rng.choice([0, 0, 4]) if " " in letters else 0)
        text = "".join(self._arranged(rng.choices(letters, k=count)))
        pairs = [x for x in ("()", "[]", "{}") if set(x) <= set(shape.alphabet)]
        if pairs and rng.random() < 0.6:
            text = "".join(letter for letter in text if letter not in "()[]{}")
            for _ in range(count // 2):
                at = rng.randint(0, len(text))
                text = text[:at] + rng.choice(pairs) + text[at:]
        return text

    def _palette(self, alphabet: str) -> list[str]:
        """A few letters, so that they repeat. Each class of letter has an equal chance."""
        if alphabet not in self._letters:
            rng = self._rng
            groups = [[x for x in alphabet if test(x)] for test in (str.islower, str.isupper)]
            groups += [[x for x in alphabet if x.isdigit()], [x for x in alphabet if x == " "]]
            groups.append([x for x in alphabet if not x.isalnum() and x != " "])
            chosen = [
                rng.choice([group[0], group[-1], rng.choice(group), rng.choice(group)])
                for group in groups
                if group and rng.random() < 0.7
                for _ in range(min(len(group), rng.randint(1, 4)))
            ]
            chosen += [x.swapcase() for x in chosen[:1] if x.swapcase() in alphabet]
            self._letters[alphabet] = chosen or rng.choices(alphabet, k=3)
        return self._letters[alphabet]

    def _format(self, text: str) -> str:
        """A text with numbers in it, such as a date, keeps its form, and no number grows."""
        rng = self._rng

        def other(found: re.Match[str]) -> str:
            old, padded = int(found[0]), found[0].startswith("0") and len(found[0]) > 1
            new = rng.choice([old, old, min(old, 1), rng.randint(min(old, 1), old)])
            if self._parts_vary and not padded:
                new = rng.choice([new, new, 0, rng.randint(0, _SMALL)])
            return str(new).zfill(len(found[0]) if padded or not self._parts_vary else 0)

        if self._parts_vary and (last := re.search(r"\D+\d+$", text)):
            text = text[: last.start()] + last[0] * rng.choice([0, 1, 1, 2, 3])
        return _DIGITS.sub(other, text)

    def _mapping(self, shape: Shape, depth: int) -> dict[Any, Any]:
        rng = self._rng
        if shape.fields:
            names = [x for x in shape.fields if x in shape.required or rng.random() < 0.5]
            return {name: self._value(shape.fields[name], depth + 1) for name in names}
        seen = list(dict.fromkeys(key for sample in shape.samples for key in sample))
        keys = [*seen, *(self._value(shape.keys, depth + 1) for _ in range(1 if seen else 5))]
        keys = rng.sample(keys, min(len(keys), self._count(shape, depth)))
        if not shape.closed:
            return {key: self._value(shape.items, depth + 1) for key in keys}
        row, graph = shape.items[0], {}
        for key in keys:
            ends = rng.sample(keys, min(len(keys), rng.choice([0, 1, 1, 2])))
            edges = {x: self._value(row.items, depth + 2) for x in ends}
            graph[key] = edges if row.kind is dict else row.kind(edges)
        return graph

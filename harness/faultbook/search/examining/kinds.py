"""The kinds that a value, or a pair of values, is of. Each is a phrase with a weight."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, permutations
from typing import Any

from faultbook.search.variation.parts import is_number, parts
from faultbook.search.variation.shapes import CONTAINERS, SEQUENCES, is_distinct, is_ordered

Kinds = Iterator[tuple[str, float]]

EDGE, MARKED, PLAIN = 12.0, 3.0, 1.0
"""The weights: where programs often have a branch of their own, where they often slip, the rest."""
_SIZES = ("is empty", "has one item", "has two items", "has three items")
_CLASSES = {
    "a capital": str.isupper,
    "a small letter": str.islower,
    "a digit": str.isdigit,
    "a space": str.isspace,
    "a symbol": lambda letter: not letter.isalnum() and not letter.isspace(),
}
_MAX_ITEMS = 12


def kinds_of(values: Mapping[str, Any], landmarks: Sequence[float]) -> dict[str, float]:
    """`values` are by their names. `landmarks` are the numbers in the source."""
    found: dict[str, float] = {}
    values = dict(values)
    for name, value in list(values.items()):
        if type(value) is str and (numbers := re.findall("[0-9]{1,18}", value)):
            values[f"the list of numbers in {name}"] = list(map(int, numbers))
    for name, value in values.items():
        found.update(_named(name, value, landmarks))
    for (name, value), (other_name, other) in permutations(values.items(), 2):
        found.update((f"{name} {x.format(other_name)}", w) for x, w in _between(value, other))
    return found


def _named(name: str, value: Any, landmarks: Sequence[float], depth: int = 0) -> Kinds:
    """With the kinds of what it holds, which weigh less."""
    yield from ((f"{name} {words}", weight) for words, weight in _own(value, landmarks))
    inner: list[tuple[str, Any]] = []
    if type(value) is dict:
        inner = [(f"{_field(key)} of {name}", item) for key, item in value.items()]
        inner.append((f"the list of values of {name}", list(value.values())))
    elif type(value) in CONTAINERS:
        inner = [(f"an item of {name}", part) for part in parts(value)]
    elif type(value) is str and not depth and " " in value:
        inner = [(f"the list of words of {name}", value.split())]
    for place, item in inner[-_MAX_ITEMS:] if depth < 2 else ():
        if is_number(item):
            yield from ((f"{place} {words}", PLAIN) for words, _ in _marks(item, landmarks))
        else:
            yield from ((x, w / 4) for x, w in _named(place, item, landmarks, depth + 1))


def _field(key: Any) -> str:
    is_name = type(key) is str and key.isidentifier() and 1 < len(key) < 30
    return f"the {key}" if is_name else "a value"


def _own(value: Any, landmarks: Sequence[float]) -> Kinds:
    if value is None or type(value) is bool:
        yield f"is {value}", EDGE
    elif is_number(value):
        yield from _marks(value, landmarks)
        yield from _number(value, landmarks)
    elif type(value) in (str, bytes, *CONTAINERS):
        items = _items(value)
        many = "has many items" if len(items) < 7 else "is long"
        yield (_SIZES[len(items)], EDGE) if len(items) < 3 else (many, MARKED)
        if len(items) > 1 and type(value) in (str, bytes, *SEQUENCES):
            yield from _arrangement(items)
        if type(value) is str and value:
            yield from _text(value)
        elif items and all(map(is_number, items)):
            yield from _signs(items)
        elif len(items) > 1 and all(type(item) in (str, list, tuple) for item in items):
            yield from _rows(items)
    else:
        yield f"is a {type(value).__name__}", PLAIN


def _items(value: Any) -> list[Any]:
    return list(value) if type(value) in (str, bytes, dict) else parts(value)


def _marks(number: float, landmarks: Sequence[float]) -> Kinds:
    if number in (-1, 0, 1, 2):
        yield f"is {number:g}", EDGE
    for mark in landmarks:
        if (gap := number - mark) in (-1, 0, 1):
            yield f"is {('', 'just above ', 'just below ')[int(gap)]}{mark:g}", MARKED


def _number(number: float, landmarks: Sequence[float]) -> Kinds:
    if number < 0:
        yield "is negative", EDGE
    if number:
        power = math.floor(math.log10(abs(number)))
        size = f"has {power + 1} digits" if power > 0 else f"is of the order of {10.0**power:g}"
        yield size + " and a minus" * (number < 0), MARKED
    if number % 1:
        yield "has a fraction", MARKED
    elif number > 2:
        yield "is odd" if number % 2 else "is even", PLAIN
        for gap, words in enumerate(["is a square", "is just below a square"]):
            if math.isqrt(int(number) + gap) ** 2 == number + gap:
                yield words, MARKED
        for mark in {3, 10, *landmarks}:
            if number % mark == 0:
                yield f"is a multiple of {mark:g}", PLAIN


def _arrangement(items: list[Any]) -> Kinds:
    yield f"has an {'odd' if len(items) % 2 else 'even'} length", PLAIN
    equal = [a == b for a, b in pairwise(items)]
    if all(equal):
        yield "is all equal", EDGE
        return
    distinct = is_distinct(items)
    facts = {
        "has no repeats": distinct,
        "has repeats": not distinct,
        "has equal neighbours": any(equal),
        "has three in a row": any(a and b for a, b in pairwise(equal)),
        "starts with a repeat": equal[0],
        "ends with a repeat": equal[-1],
        "ends as it starts": items[0] == items[-1],
        "reads the same backwards": items == items[::-1],
        "is sorted": len(items) > 2 and is_ordered(items, 1),
        "is reversed": len(items) > 2 and is_ordered(items, -1),
    }
    yield from ((words, MARKED) for words, holds in facts.items() if holds)
    if all(map(is_number, items)) or all(type(item) is str for item in items):
        yield from _extremes(items, "smallest", "largest")


def _extremes(items: list[Any], least: str, most: str) -> Kinds:
    for word, extreme in ((least, min(items)), (most, max(items))):
        place = {0: "first", 1: "second", len(items) - 1: "last"}.get(items.index(extreme))
        if items.count(extreme) > 1:
            yield f"has a tie for the {word}", MARKED
        else:
            yield f"has its {word} {place or 'inside'}", PLAIN


def _signs(numbers: list[Any]) -> Kinds:
    if max(numbers) < 0:
        yield "is all negative", EDGE
    elif min(numbers) < 0:
        yield "has both signs", MARKED
    if 0 in numbers:
        yield "has a zero", MARKED
    if any(abs(a - b) == 1 for a, b in pairwise(numbers)):
        yield "has neighbours that differ by 1", PLAIN


def _text(text: str) -> Kinds:
    for words, test in _CLASSES.items():
        marks = list(map(test, text))
        facts = {"has": any(marks), "starts with": marks[0], "ends with": marks[-1]}
        facts["has twice in a row"] = any(a and b for a, b in pairwise(marks))
        yield from ((f"{verb} {words}", PLAIN) for verb, holds in facts.items() if holds)
    for letter in sorted(set(text)):
        if letter in "azAZ09" or (not letter.isalnum() and letter.isprintable()):
            yield f"has {letter!r}", PLAIN


def _rows(rows: list[Any]) -> Kinds:
    yield from _extremes(list(map(len, rows)), "shortest", "longest")
    for one, other in pairwise(rows[:_MAX_ITEMS]):
        for words, weight in _between(one, other):
            yield f"has an item that {words.format('the next')}", weight / 3


def _between(one: Any, other: Any) -> Kinds:
    """`{}` stands for the other."""
    if type(other) in (str, bytes, *CONTAINERS):
        items = _items(other)
        if type(one) is type(other):
            yield from _alike(_items(one), items)
        elif one in items:
            place = {0: "first", len(items) - 1: "last"}.get(items.index(one), "midway")
            yield f"is {place} in {{}}", MARKED
            if items.count(one) > 1:
                yield "is repeated in {}", MARKED
        elif is_number(one) and items and all(map(is_number, items)):
            side = "below" if one < min(items) else "above" if one > max(items) else "between"
            yield f"is {side} the items of {{}}", MARKED
        elif type(one) is str:
            yield "is not in {}", MARKED
        if type(one) is int and items:
            near = {-1: "just below ", 0: "", 1: "just above "}.get(one - len(items))
            far = "below " if one < len(items) else "beyond "
            yield f"is {far if near is None else near}the length of {{}}", MARKED
    elif is_number(one) and is_number(other):
        if one <= other:
            yield {0: "equals {}", 1: "is just below {}"}.get(other - one, "is below {}"), MARKED
        if 1 < one < other and other % one == 0:
            yield "divides {}", MARKED


def _alike(one: list[Any], other: list[Any]) -> Kinds:
    if one == other:
        yield "equals {}", EDGE / 2 if one else MARKED
    if one == other or not one or not other:
        return
    size, shared = len(one), [item for item in one if item in other]
    mine, theirs = Counter(map(repr, one)), Counter(map(repr, other))
    missing, extra = (theirs - mine).total(), (mine - theirs).total()
    facts = {
        "is shorter than {}": size < len(other),
        "is as long as {}": size == len(other),
        "is the start of {}": one == other[:size],
        "is the end of {}": one == other[-size:],
        "lies inside {}": any(one == other[at : at + size] for at in range(1, len(other) - size)),
        "starts as {} does": one[0] == other[0],
        "ends as {} does": one[-1] == other[-1],
        "starts where {} ends": one[0] == other[-1],
        "shares nothing with {}": not shared,
        "has only items of {}": shared == one,
        "is {} in another order": not missing and not extra,
        "has the items of {}, but not as often": bool(missing) and mine.keys() == theirs.keys(),
        "is {} with one item changed": missing == extra == 1,
        "is {} with one item less": (missing, extra) == (1, 0),
    }
    if all(map(is_number, one + other)):
        facts["is all below {}"] = max(one) < min(other)
        facts["is within the range of {}"] = min(other) < min(one) and max(one) < max(other)
        facts["reaches into {}"] = min(one) < min(other) < max(one) < max(other)
    yield from ((words, MARKED) for words, holds in facts.items() if holds)

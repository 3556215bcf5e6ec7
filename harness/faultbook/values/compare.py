"""Comparing plain values. Standard library only: exported programs embed this module."""

from __future__ import annotations

import cmath
import struct
import sys
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

from faultbook.values.display import SEQUENCES, SETS, shared_length, show
from faultbook.values.plain import Array, Unsupported
from faultbook.values.table import classes, row_of

_NUMBERS = (bool, int, float, *classes("number"))
# In pairing items that are only close. It takes a few seconds, and is enough for any 1,000 items.
_MAX_COMPARISONS = 1_000_000
_UNPAIRED = f"the items can't be paired off within the limit of {_MAX_COMPARISONS:,} comparisons"
NARROW = {"float32": "f", "f4": "f", "single": "f", "float16": "e", "f2": "e", "half": "e"}
"""The dtypes that round a float, with their `struct` formats."""


class Difference:
    """The first place at which two values differ: the indices and keys that lead there."""

    def __init__(self, describe: Callable[[], str]) -> None:
        self.path: list[Any] = []
        self._describe = describe

    def __str__(self) -> str:
        place = "".join(f"[{show(key, 40)}]" for key in self.path)
        return f"at {place}: {self._describe()}" if place else self._describe()


def difference(actual: Any, expected: Any, abs: float = 0, rel: float = 0) -> Difference | None:
    """None if the values match, with `math.isclose`'s tolerances."""
    if type(actual) is Array:
        if type(expected) is Array and actual.shape != expected.shape:
            shapes = actual.shape, expected.shape
            return Difference(lambda: f"the shape is {shapes[0]}, expected {shapes[1]}")
        actual = actual.data
    if type(expected) is Array:
        dtype, expected = expected.dtype, expected.data
        if dtype in NARROW and not difference(actual, narrowed(expected, dtype), abs, rel):
            return None
    kind, wanted = type(actual), type(expected)
    if kind in _NUMBERS and wanted in _NUMBERS:
        same = _close(actual, expected, abs, rel)
    elif kind is wanted and kind in SEQUENCES:
        return _sequences(actual, expected, abs, rel)
    elif kind is wanted and kind is dict:
        return _mappings(actual, expected, abs, rel)
    elif kind in SETS and wanted in SETS:
        return _mappings(dict.fromkeys(actual), dict.fromkeys(expected), abs, rel, "member")
    else:
        same = kind is wanted and kind is not Unsupported and actual == expected
    return None if same else Difference(lambda: _mismatch(actual, expected))


def narrowed(data: Any, dtype: str) -> Any:
    """A number, or nested lists of them, as an array of that dtype holds it."""
    if type(data) is list:
        return [narrowed(item, dtype) for item in data]
    if type(data) not in (int, float):
        return data
    try:
        return struct.unpack(NARROW[dtype], struct.pack(NARROW[dtype], data))[0]
    except (OverflowError, struct.error):
        return cmath.inf if data > 0 else -cmath.inf


def _close(actual: Any, expected: Any, absolute: float, relative: float) -> bool:
    if type(actual) is Decimal and actual.is_nan():  # a signalling one can't even be compared
        actual = cmath.nan
    if type(expected) is Decimal and expected.is_nan():
        expected = cmath.nan
    if actual == expected:
        return True
    if actual != actual and expected != expected:
        return _nans_match(actual, expected, absolute, relative)
    # Whole numbers count things, so no tolerance applies between two of them.
    if not (absolute or relative) or (isinstance(actual, int) and isinstance(expected, int)):
        return False
    if type(actual) is type(expected) is float or not (_is_exact(actual) and _is_exact(expected)):
        return _close_as_floats(actual, expected, absolute, relative)
    # As floats, large or long numbers would round to the same one.
    got, want = Fraction(actual), Fraction(expected)
    gap = abs(got - want)
    return gap <= absolute or gap <= Fraction(relative) * max(abs(got), abs(want))


def _nans_match(actual: Any, expected: Any, absolute: float, relative: float) -> bool:
    """A complex number is NaN if one of its parts is, and its other part must still match."""
    if complex not in (type(actual), type(expected)):
        return True
    one, other = complex(actual), complex(expected)
    parts = (one.real, other.real), (one.imag, other.imag)
    return all(_close(*pair, absolute, relative) for pair in parts)


def _close_as_floats(actual: Any, expected: Any, absolute: float, relative: float) -> bool:
    try:
        one, other = complex(actual), complex(expected)
    except OverflowError:
        return False
    # A decimal beyond the floats has just become infinity or zero, which it is not.
    if cmath.isinf(one) or not (one or other or absolute):
        return False
    return cmath.isclose(one, other, rel_tol=relative, abs_tol=absolute)


def _is_exact(number: Any) -> bool:
    """Whether it can be made a fraction, and soon."""
    if type(number) is Decimal:
        return number.is_finite() and -100_000 < number.adjusted() < 100_000
    if type(number) is float:
        return -sys.float_info.max <= number <= sys.float_info.max
    return type(number) is not complex


def _sequences(actual: Any, expected: Any, absolute: float, relative: float) -> Difference | None:
    for index, (one, other) in enumerate(zip(actual, expected, strict=False)):
        if found := difference(one, other, absolute, relative):
            found.path.insert(0, index)
            return found
    if len(actual) != len(expected):
        return Difference(lambda: f"the length is {len(actual)}, expected {len(expected)}")
    return None


def _mappings(
    actual: Any, expected: Any, absolute: float, relative: float, word: str = "key"
) -> Difference | None:
    for key in expected:
        if key in actual and (found := difference(actual[key], expected[key], absolute, relative)):
            found.path.insert(0, key)
            return found
    missing = [key for key in expected if key not in actual]
    extra = [key for key in actual if key not in expected]
    if not missing and not extra:
        return None

    def fits(one: Any, other: Any) -> bool:
        return not difference((one, actual[one]), (other, expected[other]), absolute, relative)

    # NaN and a tolerance both let keys match that are not equal.
    if len(actual) == len(expected):
        ones, others = (actual, expected) if absolute or relative else (extra, missing)
        is_paired = _paired(sorted(ones, key=_rank), sorted(others, key=_rank), fits)
        if is_paired is not False:
            return None if is_paired else Difference(lambda: _UNPAIRED)
    first = min(show(key, 60) for key in missing or extra)
    return Difference(lambda: f"the {word} {first} is {'missing' if missing else 'unexpected'}")


def unordered_difference(
    actual: Any, expected: Any, abs: float = 0, rel: float = 0
) -> Difference | None:
    """`difference`, with the outermost list as a multiset."""
    if type(expected) is Array and expected.dtype in NARROW:
        held = narrowed(expected.data, expected.dtype)
        if not unordered_difference(actual, held, abs, rel):
            return None
    ones, others = (value.data if type(value) is Array else value for value in (actual, expected))
    if type(ones) is not type(others) or type(ones) not in SEQUENCES:
        return difference(actual, expected, abs, rel)

    def fits(one: Any, other: Any) -> bool:
        return not difference(one, other, abs, rel)

    ones, others = sorted(ones, key=_rank), sorted(others, key=_rank)
    is_paired = len(ones) == len(others) and _paired(ones, others, fits)
    if is_paired is not False:
        return None if is_paired else Difference(lambda: _UNPAIRED)
    return Difference(lambda: _unpaired(ones, others, fits))


def _rank(value: Any) -> tuple[int, Any]:
    """Orders any plain values, and is the same for equal ones."""
    kind = type(value)
    if kind is Array:
        return _rank(value.data)
    if kind in SEQUENCES:
        return 1, list(map(_rank, value))
    if kind is dict or kind in SETS:
        return 2, sorted(map(_rank, value.items() if kind is dict else value))
    if kind in _NUMBERS and _is_exact(value):
        return 0, Fraction(value) if kind is Decimal else value
    return 3, repr(value)


def _unpaired(ones: list[Any], others: list[Any], fits: Callable[[Any, Any], bool]) -> str:
    spare = list(ones)
    for wanted in others:
        at = next((at for at, item in enumerate(spare) if fits(item, wanted)), None)
        if at is None:
            return f"in any order, an item {show(wanted, 60)} is missing"
        del spare[at]
    return f"in any order, an item {show(spare[0], 60)} is unexpected" if spare else "items differ"


def _paired(ones: list[Any], others: list[Any], fits: Callable[[Any, Any], bool]) -> bool | None:
    """Whether each can have a partner of its own. None if that takes too many comparisons.

    Both lists are sorted, which pairs off equal items. Items that are only close may sort
    differently, and closeness is not transitive: the first partner that fits may be the only one
    that another could have. So each that is left takes a free partner, or one whose holder can move
    on to another. This is the method of augmenting paths, which finds a pairing if one exists.
    """
    size = len(ones)
    holders = {at: at for at in range(size) if fits(ones[at], others[at])}
    known: dict[tuple[int, int], bool] = {}

    def place(start: int) -> bool | None:
        reached: set[int] = set()
        # Each with the moves, as pairs of a partner and its new holder, that would displace it.
        displaced: list[tuple[int, tuple[Any, ...]]] = [(start, ())]
        for one, moves in displaced:
            for other in _outwards(one, size):
                if other not in reached and (one, other) not in known:
                    if len(known) >= _MAX_COMPARISONS:
                        return None
                    known[one, other] = fits(ones[one], others[other])
                if other not in reached and known[one, other]:
                    reached.add(other)
                    if other not in holders:
                        holders.update([*moves, (other, one)])
                        return True
                    displaced.append((holders[other], (*moves, (other, one))))
        return False

    for start in [at for at in range(size) if at not in holders]:
        if not (is_placed := place(start)):
            return is_placed
    return True


def _outwards(middle: int, size: int) -> Iterator[int]:
    """All places, the nearest first: a partner is likely to have sorted nearby."""
    for distance in range(size):
        yield from (at for at in (middle + distance, middle - distance - 1) if 0 <= at < size)


def _mismatch(actual: Any, expected: Any) -> str:
    kind, wanted = type(actual), type(expected)
    if kind is Unsupported:
        return f"got {actual.reason}, which can't be compared. Return a plain value"
    if kind is wanted and kind in (str, bytes) and max(len(actual), len(expected)) > 60:
        at = shared_length(actual, expected)
        return (
            f"from character {at}, got {show(actual[at:], 40)}, expected {show(expected[at:], 40)}"
        )
    return f"got {show(actual, 60)}, expected {show(expected, 60)}{_advice(kind, wanted)}"


def _advice(kind: type, wanted: type) -> str:
    """For an author who may have forgotten a tag, or written one too many."""
    if wanted in (list, tuple, str, dict) and (row := row_of(kind)):
        return f"; to expect a {kind.__name__}, write the tag {row.tag}"
    if kind is list and wanted in (*SEQUENCES, *SETS, bytes) and (row := row_of(wanted)):
        return f"; to expect a list, drop the tag {row.tag}"
    return ""

"""What the numbers of a vector or a matrix may have to keep together, and how to restore it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from faultbook.search.variation.parts import is_number

Vector = list[Any]
Matrix = list[Vector]

_TYPED = 2e-3
"""How far an example may be off, since people type 0.707."""
_EXACT = 1e-14
_SHORT_UNITS = [
    (0.8, 0.6),
    (0.96, 0.28),
    (0.8, 0.48, 0.36),
    (0.64, 0.6, 0.48),
    (0.5, 0.5, 0.5, 0.5),
    (0.7, 0.7, 0.1, 0.1),
    (0.8, 0.4, 0.4, 0.2),
    (0.9, 0.3, 0.3, 0.1),
    (0.7, 0.5, 0.5, 0.1),
]


@dataclass(frozen=True)
class Precondition:
    """A value keeps the precondition if mending it changes nothing."""

    name: str
    """It follows "is"."""
    mend: Callable[[Any], Any]
    of_rows: bool = False
    scales: bool = False
    """It fixes the size of real numbers, so code that normalises them does not need it."""

    def fits(self, items: list[Any]) -> bool:
        rows = items if self.of_rows else [items]
        return bool(items) and all(
            type(row) in (list, tuple) and row and all(map(is_number, row)) for row in rows
        )

    def mended(self, items: list[Any]) -> list[Any]:
        """The items as they are, where nothing can be done."""
        return items if self.holds(items) else self._attempt(items) or items

    def holds(self, items: list[Any], slack: float = _EXACT) -> bool:
        if not self.fits(items):
            # What is empty or of another type strays on that account, but an empty row may not.
            return not (self.of_rows and [] in items)
        mended = self._attempt(items)
        if mended is None or not self.of_rows:
            return mended is not None and _close(items, mended, slack)
        return all(_close(old, new, slack) for old, new in zip(items, mended, strict=True))

    def _attempt(self, items: list[Any]) -> list[Any] | None:
        try:
            mended: list[Any] = self.mend(items)
        except (ArithmeticError, IndexError):
            return None
        if self.of_rows:
            return [type(old)(new) for old, new in zip(items, mended, strict=True)]
        return mended


def _close(one: Sequence[Any], other: Sequence[Any], slack: float) -> bool:
    pairs = zip(one, other, strict=False)
    return len(one) == len(other) and all(abs(a - b) <= slack * abs(b) or a == b for a, b in pairs)


def _unit(vector: Vector) -> Vector:
    """A far-off vector moves to a unit vector of short numbers, if there is one near it."""
    size = math.hypot(*vector)
    unit = [number / size for number in vector]
    if abs(size - 1) > _TYPED:
        places = sorted(range(len(unit)), key=lambda at: -abs(unit[at]))
        for pattern in _SHORT_UNITS:
            sizes = dict(zip(places, pattern, strict=False))
            short = [
                math.copysign(sizes[at], x) if at in sizes else 0.0 for at, x in enumerate(unit)
            ]
            if len(pattern) <= len(unit) and math.dist(short, unit) < 0.2:
                return short
    return unit


def _shares(vector: Vector) -> Vector:
    total = sum(map(abs, vector))
    shares = [abs(number) / total for number in vector]
    if abs(total - 1) > _TYPED:
        shares = [round(share, 2) for share in shares]
        largest = shares.index(max(shares))
        shares[largest] = round(shares[largest] + 1 - sum(shares), 2)
    return shares


def _permutation(first: int) -> Callable[[Vector], Vector]:
    def mend(vector: Vector) -> Vector:
        places = sorted(range(len(vector)), key=vector.__getitem__)
        return [first + places.index(at) for at in range(len(vector))]

    return mend


def _square(rows: Matrix) -> Matrix:
    return [[row[at % len(row)] for at in range(len(rows))] for row in rows]


def _cells(cell: Callable[[Matrix, int, int], Any]) -> Callable[[Matrix], Matrix]:
    def mend(rows: Matrix) -> Matrix:
        square, places = _square(rows), range(len(rows))
        return [[cell(square, i, j) for j in places] for i in places]

    return mend


def _zero_where(empty: Callable[[int, int], bool]) -> Callable[[Matrix], Matrix]:
    return _cells(lambda m, i, j: type(m[i][j])(0) if empty(i, j) else m[i][j])


_symmetric = _cells(lambda m, i, j: m[min(i, j)][max(i, j)])


def _is_definite(rows: Matrix) -> bool:
    """Whether each pivot of the elimination is clearly positive."""
    floor = 1e-9 * max(map(abs, chain(*rows)))
    while rows and rows[0][0] > floor:
        (pivot, *top), *rest = rows
        rows = [[x - row[0] * y / pivot for x, y in zip(row[1:], top, strict=True)] for row in rest]
    return not rows


def _definite(rows: Matrix) -> Matrix:
    """A symmetric matrix is positive definite if its diagonal outweighs the rest of each row."""
    rows = _symmetric(rows)
    if not _is_definite(rows):
        for at, row in enumerate(rows):
            row[at] = type(row[at])(math.floor(sum(map(abs, row))) + 1)
    return rows


def _orthonormal(rows: Matrix) -> Matrix:
    done: Matrix = []
    for row in _square(rows):
        rest = row
        for other in done:
            along = sum(a * b for a, b in zip(rest, other, strict=True))
            # What is only rounding error is left, or zeros would turn into 1e-17.
            if abs(along) > _EXACT:
                rest = [a - along * b for a, b in zip(rest, other, strict=True)]
        size = math.hypot(*rest)
        done.append([number / size for number in rest] if done else _unit(rest))
    return done


def _right_handed(rows: Matrix) -> Matrix:
    """Of size 2 or 3: the last row follows from the others."""
    rows = _orthonormal(rows)
    if len(rows) == 2:
        rows[1] = [0 - rows[0][1], rows[0][0]]
    elif len(rows) == 3:
        a, b, last = rows
        cross = [a[at - 2] * b[at - 1] - a[at - 1] * b[at - 2] for at in range(3)]
        rows[2] = last if math.dist(cross, last) < 1 else [0 - number for number in last]
    return rows


def _apart(spans: Matrix) -> Matrix:
    ends = sorted(chain(*spans))
    return [[ends[2 * at], ends[2 * at + 1]] for at in range(len(spans))]


_SQUARE = Precondition("square", _square, of_rows=True)
_PRECONDITIONS = [
    Precondition("of unit length", _unit, scales=True),
    Precondition("a set of shares that sum to 1", _shares, scales=True),
    Precondition("a permutation from 0", _permutation(0)),
    Precondition("a permutation from 1", _permutation(1)),
    Precondition("a row of spans that don't overlap", _apart, of_rows=True),
    _SQUARE,
    Precondition("upper triangular", _zero_where(lambda i, j: i > j), of_rows=True),
    Precondition("lower triangular", _zero_where(lambda i, j: i < j), of_rows=True),
    Precondition("zero on its diagonal", _zero_where(lambda i, j: i == j), of_rows=True),
    Precondition("symmetric", _symmetric, of_rows=True),
    Precondition(
        "skew-symmetric", _cells(lambda m, i, j: m[i][j] if i < j else 0 - m[j][i]), of_rows=True
    ),
    Precondition("positive definite", _definite, of_rows=True),
    Precondition("a rotation", _right_handed, of_rows=True),
    Precondition("orthonormal", _orthonormal, of_rows=True),
]


def shared_preconditions(values: Sequence[list[Any]]) -> list[Precondition]:
    """Those that every value keeps, in the order in which to restore them."""
    values = [value for value in values if value]
    telling = {repr(value) for value in values if len(value) > 1}
    if not telling:
        return []
    several = len(set(map(repr, values))) > 1
    real = any(type(item) is float for value in values for item in value)

    def is_shown(precondition: Precondition) -> bool:
        if precondition.scales:
            return real
        # One square table, or one [3, 1, 2], is likely to be chance.
        return several or (precondition.of_rows and precondition.mend not in (_square, _apart))

    return [
        precondition
        for precondition in _PRECONDITIONS
        if is_shown(precondition)
        and all(precondition.fits(value) and precondition.holds(value, _TYPED) for value in values)
    ]

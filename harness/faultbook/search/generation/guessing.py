"""Arguments to try where no example shows any, the likeliest first."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product
from typing import Any

from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.clues import GUESSES, Parameter
from faultbook.search.variation.parts import is_number, walk
from faultbook.values.plain import Array

_MATRIX = re.compile(r"^[A-Z]|mat|cov")
_VECTOR = re.compile(r"^[uvwxyz](\d|_\w+)?$|vec|state|measurement|observation")
_UPPER = re.compile(r"max|high|upper|^hi$|stop|^end$")
_SIZES = (2, 3, 4, 1)
_MAX_COMBINATIONS = 2000  # They multiply with each parameter.


def uses_arrays(source: str) -> bool:
    return bool(re.search(r"^\s*(import|from) numpy\b", source, re.MULTILINE))


def is_open(parameter: Parameter) -> bool:
    """Whether None may stand for "not given", so that a value turns more of the code on."""
    return not parameter.required and any(x is None for _, x in walk(list(parameter.samples)))


def _arrays(name: str, size: int) -> list[Array]:
    """The matrix is symmetric and positive definite, so it can be inverted or be a covariance."""
    rows = [[2.0 if row == at else 1.0 for at in range(size)] for row in range(size)]
    both = [Array([1.0] * size, [size]), Array(rows, [size, size])]
    return both[::-1] if _MATRIX.search(name) else both


def options(parameter: Parameter, arrays: bool, size: int = _SIZES[0]) -> list[Any]:
    """`arrays` says that the code uses NumPy, and `size` how long an array is."""
    samples = [x for x in parameter.samples if all(y is not None for _, y in walk(x))]
    if any(type(sample) is Array for sample in samples):
        return _arrays(parameter.name, size)
    if samples:
        first = samples[0]
        # Two numbers are most often a lower limit and an upper one.
        is_pair = type(first) is tuple and len(first) == 2 and all(map(is_number, first))
        return [(-abs(first[0]), abs(first[1]))] if is_pair else [first]
    if any(type(sample) is tuple for sample in parameter.samples):
        return [(-3, 3)]
    if not arrays:
        return [*GUESSES[:4], (-3, 3), *GUESSES[4:]]
    likely = _arrays(parameter.name, size)
    # NumPy broadcasts a number where an array is meant, and the reverse, so the name decides.
    if _MATRIX.search(parameter.name) or _VECTOR.search(parameter.name):
        return [likely[0], 1.5, likely[1], 3]
    return [1.5, *likely, 3, "abc"]


def guesses(parameters: Sequence[Parameter], arrays: bool, most: int) -> list[Call]:
    """With the required parameters, and then with those too that are None unless given."""
    required = [parameter for parameter in parameters if parameter.required]
    fuller = [parameter for parameter in parameters if parameter.required or is_open(parameter)]
    found = chain(
        islice(_combinations(required, arrays), most),
        islice(_combinations(fuller, arrays), most // 2),
    )
    return list({call.key: call for call in found}.values())


def _combinations(parameters: Sequence[Parameter], arrays: bool) -> Iterator[Call]:
    """Those that pass over the fewest likelier options come first."""
    ranked = []
    for cost, size in enumerate(_SIZES if arrays else _SIZES[:1]):
        columns = [options(parameter, arrays, size) for parameter in parameters]
        # Parameters often share a type, which the start of a long product would never give them.
        alike = [tuple(min(at, len(column) - 1) for column in columns) for at in range(4)]
        mixed = islice(product(*(range(len(column)) for column in columns)), _MAX_COMBINATIONS)
        costs = {picks: sum(picks) for picks in mixed} | {x: max(x, default=0) for x in alike}
        ranked += [(cost + more, picks, columns) for picks, more in costs.items()]
    for _, picks, columns in sorted(ranked, key=lambda pair: pair[0]):
        values = [column[at] for column, at in zip(columns, picks, strict=True)]
        yield Call({p.key: _as_named(p.name, x) for p, x in zip(parameters, values, strict=True)})


def _as_named(name: str, value: Any) -> Any:
    """An upper limit gets a larger number than a lower one."""
    return 2 * value if is_number(value) and _UPPER.search(name) else value

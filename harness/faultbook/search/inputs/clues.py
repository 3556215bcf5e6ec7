"""What source code says about its inputs, read without running it."""

import ast
import contextlib
import datetime
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Any

from faultbook.search.inputs.calls import Call, is_number
from faultbook.values.plain import Array

Function = ast.FunctionDef | ast.AsyncFunctionDef

_SAMPLES: dict[str, list[Any]] = {
    "int": [3, 1, 0, -2, 10, 7],
    "float": [1.5, 0.25, 0.0, -2.5, 10.0],
    "str": ["abc", "a", "", "Hello, World 42", "b a"],
    "bool": [True, False],
    "bytes": [b"abc", b"", b"\x00\xff"],
    "complex": [1 + 2j, -0.5j],
    "decimal": [Decimal("1.50"), Decimal("-2"), Decimal("0.125")],
    "fraction": [Fraction(1, 2), Fraction(-7, 3)],
    "date": [datetime.date(2024, 2, 28), datetime.date(2023, 12, 31)],
    "datetime": [datetime.datetime(2024, 2, 28, 12, 30), datetime.datetime(2023, 12, 31)],
    "none": [None],
    "ndarray": [Array([1.5, -2.0, 0.25], [3]), Array([3.0, 0.0], [2])],
}
GUESSES: list[Any] = [3, [3, 1, 2], "abc", 1.5, [[1, 2], [3, 4]], {"a": 1, "b": 2}, ["b", "a"]]
"""For a parameter of which nothing is known."""

_INSPECTS = r"\b(isinstance|type)\("
# An input of another type is tried only where the code shows that it expects one.
_ODDITIES: dict[str, list[Any]] = {
    r"\bis (not )?None\b|[=!]= None\b": [None],
    r"\b(isnan|isfinite|isinf|nan|inf)\b|\b(\w+) != \2\b": [math.nan, math.inf, -math.inf],
    _INSPECTS: [1.5, 2.0, "a", "1", True, None, 2, [1], (1,), {}],
    r"\b(round|int|float|floor|ceil|trunc)\(|\d\.\d": [0.5, 1.5, 2.5, -0.5, -1.5, 0.1, 2.75],
}


def parse(source: str) -> ast.Module:
    """Empty for a source that does not parse: running it reports that."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def find_function(tree: ast.Module, name: str) -> Function | None:
    node: Any = tree
    for part in name.split("."):
        defined = [each for each in node.body if isinstance(each, Function | ast.ClassDef)]
        named = [each for each in defined if each.name == part]
        if not named:
            return None
        node = named[-1]
    return node if isinstance(node, Function) else None


@dataclass(frozen=True)
class Parameter:
    name: str
    position: int | None
    required: bool
    samples: Sequence[Any]
    """Values that its type hint or its default allows."""


def parameters(tree: ast.Module, function: Function) -> list[Parameter]:
    aliases = {
        node.targets[0].id: node.value
        for node in tree.body
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    }
    given = function.args
    positional = [each for each in given.posonlyargs + given.args if each.arg != "cls"]
    defaults = [None] * (len(positional) - len(given.defaults)) + [*given.defaults]
    found = []
    pairs = zip(positional + given.kwonlyargs, defaults + given.kw_defaults, strict=True)
    for at, (argument, default) in enumerate(pairs):
        samples = _hinted(argument.annotation, aliases, 0)
        with contextlib.suppress(ValueError, TypeError):
            samples = [*samples, ast.literal_eval(default)] if default else samples
        position = at if at < len(positional) else None
        found.append(Parameter(argument.arg, position, default is None, samples))
    return found


def _hinted(hint: ast.expr | None, aliases: dict[str, ast.expr], depth: int) -> list[Any]:
    def inner(node: ast.expr) -> list[Any]:
        return _hinted(node, aliases, depth + 1)

    match hint:
        case _ if depth > 6:
            return []
        case ast.Constant(str(text)):
            body = parse(text).body
            return inner(body[0].value) if body and isinstance(body[0], ast.Expr) else []
        case ast.Constant(None):
            return [None]
        case ast.BinOp(left, ast.BitOr(), right):
            return inner(left) + inner(right)
        case ast.Name(name) if name in aliases:
            return inner(aliases[name])
        case ast.Name(name) | ast.Attribute(_, name):
            return _SAMPLES.get(name.lower()) or _containers(name.lower(), [])
        case ast.Subscript(ast.Name(name) | ast.Attribute(_, name), inside):
            items = inside.elts if isinstance(inside, ast.Tuple) else [inside]
            if name == "Literal":
                return [each.value for each in items if isinstance(each, ast.Constant)]
            return _generic(name, [inner(item) for item in items])
    return []


def _generic(name: str, inner: list[list[Any]]) -> list[Any]:
    """Samples of `name[A, B]`, from those of A and of B."""
    if name in ("Union", "Annotated"):
        return list(chain(*inner))
    if name == "Optional":
        return [*chain(*inner), None]
    if name.lower() == "tuple" and all(inner):
        return [tuple(each[at % len(each)] for each in inner) for at in range(5)]
    return _SAMPLES.get(name.lower()) or _containers(name.lower(), inner)


def _containers(name: str, inner: list[list[Any]]) -> list[Any]:
    first = (inner[0] if inner else []) or _SAMPLES["str" if name == "dict" else "int"]
    rows = [first[:3], first[::-1] + first[-1:], first[:1], []]
    with contextlib.suppress(TypeError):
        if name in ("list", "sequence", "iterable", "collection", "mutablesequence"):
            return rows
        if name in ("tuple", "set", "frozenset"):
            return [tuple(row) if name == "tuple" else set(row) for row in rows]
        if name in ("dict", "mapping", "mutablemapping"):
            values = (inner[-1] if inner else []) or _SAMPLES["int"]
            return [dict(zip(row, values * 9, strict=False)) for row in rows]
    return []


def written_calls(text: str, name: str) -> Iterator[Call]:
    """The calls of a function with literal arguments that a docstring or a test shows."""
    for start in list(re.finditer(rf"\b{re.escape(name)}\(", text))[:50]:
        for end in list(re.finditer(r"\)", text[start.end() : start.end() + 1000]))[:30]:
            match parse(text[start.start() : start.end() + end.end()]).body:
                case [ast.Expr(ast.Call(_, args, keywords))]:
                    with contextlib.suppress(ValueError, TypeError):
                        named = {str(each.arg): ast.literal_eval(each.value) for each in keywords}
                        yield Call.of([ast.literal_eval(each) for each in args], named)
                    break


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


def constants(sources: Sequence[str]) -> Constants:
    found = Constants()
    for tree in map(parse, sources):
        _gather(tree, found)
        code = ast.unparse(tree)
        found.inspects_types |= bool(re.search(_INSPECTS, code))
        for sign, values in _ODDITIES.items():
            if re.search(sign, code):
                found.oddities += values
    found.numbers = list({repr(each): each for each in found.numbers}.values())
    found.texts = list(dict.fromkeys(found.texts))
    found.patterns = list(dict.fromkeys(found.patterns))
    return found


def _gather(node: ast.AST, found: Constants) -> None:
    match node:
        case ast.Raise() | ast.Expr(ast.Constant()):  # messages and docstrings are no inputs
            return
        case ast.Call(ast.Attribute(ast.Name("re")), [ast.Constant(str(pattern)), *_]):
            found.patterns.append(pattern)
        case ast.Constant(str(text)) if 0 < len(text) <= 70 and text.isascii() | text.isprintable():
            found.texts.append(text)
        case ast.Constant(bytes(data)) if 0 < len(data) <= 70:
            found.texts.append(data.decode("latin-1"))
        case ast.expr() if (number := _folded(node)) is not None:
            found.numbers.append(number)
    for child in ast.iter_child_nodes(node):
        _gather(child, found)


def _folded(node: ast.expr) -> int | float | None:
    """The value of a literal such as `-5` or `2**31`."""
    value: Any = None
    match node:
        case ast.Constant():
            value = node.value
        case ast.UnaryOp(ast.USub(), operand) if (inner := _folded(operand)) is not None:
            value = -inner
        case ast.BinOp(left, operator, right) if (a := _folded(left)) and (b := _folded(right)):
            with contextlib.suppress(OverflowError):
                if isinstance(operator, ast.Mult):
                    value = a * b
                elif isinstance(operator, ast.Pow | ast.LShift) and abs(b) <= 128:
                    value = a**b if isinstance(operator, ast.Pow) else a * 2**b
    return value if is_number(value) else None

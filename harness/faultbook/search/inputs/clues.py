"""What source code says about its inputs, read without running it."""

import ast
import contextlib
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.hints import Hints, literal, with_defaults
from faultbook.search.variation.maker import Constants
from faultbook.search.variation.parts import is_number
from faultbook.syntax.parsing import parse

GUESSES: list[Any] = [3, [3, 1, 2], "abc", 1.5, [[1, 2], [3, 4]], {"a": 1, "b": 2}, ["b", "a"]]
"""For a parameter of which nothing is known."""

_INSPECTS = r"\b(isinstance|type)\("
# An input of another type is tried only where the code shows that it expects one.
_ODDITIES: dict[str, list[Any]] = {
    r"\bis (not )?None\b|[=!]= None\b": [None],
    r"\b(isnan|isfinite|isinf|nan|inf)\b|\b(\w+) != \2\b": [math.nan, math.inf, -math.inf],
    _INSPECTS: [1.5, 2.0, "a", "1", True, None, 2, [1], (1,), {}],
    r"\b(round|int|float|floor|ceil|trunc)\(|\d\.\d|%d": [0.5, 1.5, 2.5, -0.5, -1.5, 0.1, 2.75],
}


@dataclass(frozen=True)
class Parameter:
    name: str
    position: int | None
    required: bool
    samples: Sequence[Any]
    """Values that its type hint or its default allows."""
    closed: bool = False
    """It allows no others."""

    @property
    def key(self) -> int | str:
        """Where a call holds it."""
        return self.name if self.position is None else self.position


def parameters(hints: Hints, given: ast.arguments, *, bound: bool = False) -> list[Parameter]:
    """Without the first, if the function is `bound` to an object or a class."""
    skipped = int(bound)
    positional = len(given.posonlyargs + given.args) - skipped
    return [
        Parameter(
            argument.arg,
            at if at < positional else None,
            default is None,
            hints.samples(argument.annotation) + literal(default),
            hints.is_closed(argument.annotation),
        )
        for at, (argument, default) in enumerate(with_defaults(given)[skipped:])
    ]


def written_calls(text: str, name: str) -> Iterator[Call]:
    """The calls of a function with literal arguments that a docstring or a test shows."""
    for start in list(re.finditer(rf"\b{re.escape(name)}\(", text))[:50]:
        for end in list(re.finditer(r"\)", text[start.end() : start.end() + 1000]))[:30]:
            match parse(text[start.start() : start.end() + end.end()]).body:
                case [ast.Expr(ast.Call(_, args, keywords))]:
                    with contextlib.suppress(ValueError, TypeError):
                        named = {
                            str(keyword.arg): ast.literal_eval(keyword.value)
                            for keyword in keywords
                        }
                        yield Call.of([ast.literal_eval(argument) for argument in args], named)
                    break


def constants(sources: Sequence[str]) -> Constants:
    found = Constants()
    for tree in map(parse, sources):
        _gather(tree, found)
        code = ast.unparse(tree)
        found.inspects_types |= bool(re.search(_INSPECTS, code))
        for sign, values in _ODDITIES.items():
            if re.search(sign, code):
                found.oddities += values
    found.numbers = list({repr(number): number for number in found.numbers}.values())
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

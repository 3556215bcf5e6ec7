"""What a reader finds in a file: things to write, and things passed over."""

import ast
import copy
import operator
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from faultbook.errors import InputError
from faultbook.exchange.report_types import DraftKind
from faultbook.records.builds import unix_lines
from faultbook.records.digests import canonical
from faultbook.records.files import file_name
from faultbook.records.model import Case, Check, Implementation
from faultbook.records.nodes import parse_bytes
from faultbook.records.reader import read_case
from faultbook.records.writer import flow_yaml, record_yaml
from faultbook.values.display import one_line
from faultbook.values.plain import encode

NO_FAILURE = Implementation("failure", withheld=True)
"""Stands in a task's case until a bug is chosen for it."""

# No powers and no repeated sequences, so that a result is never much longer than its text.
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


@dataclass(frozen=True)
class Draft:
    """A file for the project, at `path` from its root, made from `file` at `line`."""

    kind: DraftKind
    path: str
    data: bytes
    file: str
    line: int | None = None
    id: str | None = None
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Task:
    """What a reader makes of a row of a task set."""

    readings: list[Case]
    """The cases that it may become, the best first. Only running them shows which one holds."""
    fields: Collection[str]
    """The row's fields of tests that they hold. The user is told of any other."""
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Skip:
    file: str
    line: int | None
    what: str
    reason: str


class Unusable(Exception):
    """Why a part of a file is passed over."""


def texts(row: Mapping[str, Any], *fields: str) -> list[str]:
    if missing := [name for name in fields if not isinstance(row.get(name), str)]:
        raise Unusable(f"it has no text for {', '.join(missing)}.")
    return [unix_lines(row[name]) for name in fields]


def parse_python(source: str, what: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Unusable(f"{what} is not valid Python: {error}.") from None


class _Arithmetic(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        sides = [ast.literal_eval(self.visit(side)) for side in (node.left, node.right)]
        numbers = all(isinstance(side, int | float | complex) for side in sides)
        if type(node.op) not in _OPERATORS or not (numbers or isinstance(node.op, ast.Add)):
            raise ValueError
        return ast.Constant(_OPERATORS[type(node.op)](*sides))


def literal(node: ast.expr) -> Any:
    """A value that is spelt out, perhaps as `2 / 3`, and that a record can hold."""
    try:
        sums = any(isinstance(part, ast.BinOp) for part in ast.walk(node))
        value = ast.literal_eval(_Arithmetic().visit(copy.deepcopy(node)) if sums else node)
        flow_yaml(value)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError, ArithmeticError):
        raise Unusable(f"`{excerpt(node)}` is not a literal.") from None
    return value


def excerpt(node: ast.AST, width: int = 70) -> str:
    try:
        return one_line(ast.unparse(node), width)
    except (ValueError, RecursionError):
        return "…"


def add_check(checks: dict[str, Check], check: Check) -> str:
    """Gives its label, which is numbered if another check has taken it."""

    def meaning(other: Check) -> object:
        return canonical(encode([other.args, other.kwargs, other.expect])), other.tolerance

    label, number = check.label, 1
    while meaning(checks.setdefault(label, replace(check, label=label))) != meaning(check):
        number += 1
        label = f"{check.label} ({number})"
    return label


def case_draft(case: Case, file: str, line: int | None, notes: Sequence[str] = ()) -> Draft:
    """Proved to read back."""
    path = f"cases/{file_name(case.id)}.yaml"
    try:
        data = record_yaml(case).encode()
        read_case(parse_bytes(data, path), lambda _: data)
    except (ValueError, InputError) as error:
        reason = error.message if isinstance(error, InputError) else f"{error}."
        raise Unusable(f"it makes no valid record: {reason}") from None
    return Draft("case", path, data, file, line, case.id, notes)

"""A test's statements as checks that judge as the statements do, and in their order."""

import ast
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from faultbook.exchange.readers.found import Unusable, excerpt, literal
from faultbook.records.checks.call import CallAction
from faultbook.records.checks.code import CodeAction, ExpectedEnd
from faultbook.records.checks.expectations import ExpectedValue
from faultbook.records.model import Check, Tolerance
from faultbook.values.plain import within

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
_ANY_NAME = "*"  # what `from m import *` binds, and so what every statement may use


def code_check(label: str, code: str) -> Check:
    """A test that draws random inputs gets the same ones each time."""
    seeding = "import random\nrandom.seed(0)\n" if re.search(r"\brandom\b", code) else ""
    return Check(label, CodeAction(seeding + code), ExpectedEnd())


def whole_test(code: str) -> dict[str, Check]:
    return {"the whole test": code_check("the whole test", code)}


def checks_of(statements: Sequence[ast.stmt], entry: str) -> dict[str, Check]:
    """Raises `Unusable` if they assert nothing."""
    read = used_names(statements)
    statements = [statement for statement in statements if not _is_idle(statement, read)]
    opening = list(takewhile(lambda statement: isinstance(statement, _DEFINITIONS), statements))
    defined = bound_names(opening)
    checks: dict[str, Check] = {}
    for group in _groups(opening, statements[len(opening) :]):
        try:
            check = _call_check(group, entry, defined)
        except Unusable:
            code = map(ast.unparse, [*opening, *group] if used_names(group) & defined else group)
            check = code_check(excerpt(group[0]), "\n".join(code))
        label, number = check.label, 1
        while label in checks:  # a repeat is kept, since code with state may fail only that
            number += 1
            label = f"{check.label} ({number})"
        checks[label] = replace(check, label=label)
    if not checks:
        raise Unusable("its test asserts nothing.")
    return checks


def _nodes(statements: Iterable[ast.stmt]) -> Iterator[ast.AST]:
    return (node for statement in statements for node in ast.walk(statement))


def used_names(statements: Iterable[ast.stmt]) -> set[str]:
    names = (node for node in _nodes(statements) if isinstance(node, ast.Name))
    return {_ANY_NAME, *(name.id for name in names if isinstance(name.ctx, ast.Load))}


def bound_names(statements: Iterable[ast.stmt]) -> set[str]:
    names = set()
    for node in _nodes(statements):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.alias(name, alias):
                names.add(alias or name.partition(".")[0])
    return names


def _is_idle(statement: ast.stmt, read: set[str]) -> bool:
    match statement:
        case ast.Assert(ast.Constant(True)) | ast.Expr(ast.Constant() | ast.Name()) | ast.Pass():
            return True
        case ast.Assign([ast.Name("METADATA")]):
            return "METADATA" not in read
    return False


def _groups(opening: list[ast.stmt], rest: list[ast.stmt]) -> list[list[ast.stmt]]:
    """Each assertion alone, but those from the first to the last that share state together."""

    def is_plain(statement: ast.stmt) -> bool:
        binds = any(isinstance(node, ast.NamedExpr) for node in ast.walk(statement))
        return isinstance(statement, ast.Assert) and not binds

    others = [statement for statement in rest if not is_plain(statement)]
    shared = bound_names(others) | (used_names(others) & bound_names(opening))
    if shared & used_names(opening):
        shared |= bound_names(opening)
    tied = [
        at
        for at, statement in enumerate(rest)
        if not is_plain(statement) or used_names([statement]) & shared
    ]
    alone = [[statement] for statement in rest]
    if not tied:
        return alone
    return [*alone[: tied[0]], rest[tied[0] : tied[-1] + 1], *alone[tied[-1] + 1 :]]


def _call_check(group: Sequence[ast.stmt], entry: str, defined: set[str]) -> Check:
    """Raises `Unusable` where a call with an expected value would not judge alike."""
    tolerance = None
    if (used_names(group) & defined) - {"math"}:
        raise Unusable
    match group:
        case [ast.Assert(ast.Compare(left, [ast.Eq()], [right]))]:
            pass
        case [ast.Assert(ast.Compare(left, [ast.Is()], [ast.Constant(None) as right]))]:
            pass
        case [
            ast.Assert(
                ast.Compare(
                    ast.Call(absolute, [ast.BinOp(left, ast.Sub(), right)], []),
                    [ast.Lt() | ast.LtE() as order],
                    [bound],
                )
            )
        ] if excerpt(absolute) in ("abs", "math.fabs"):
            margin = literal(bound)
            if type(margin) not in (int, float) or not 0 < margin < 1:  # integers match exactly
                raise Unusable
            # A tolerance includes its bound.
            tolerance = Tolerance(math.nextafter(margin, 0) if type(order) is ast.Lt else margin)
        case _:
            raise Unusable
    call, other = (left, right) if isinstance(left, ast.Call) else (right, left)
    if not isinstance(call, ast.Call) or excerpt(call.func, 1000) not in ("candidate", entry):
        raise Unusable
    args, expected = [literal(argument) for argument in call.args], literal(other)
    kwargs = {keyword.arg or "": literal(keyword.value) for keyword in call.keywords}
    # A set that is built again may change its order, and a dict's keys can equal one.
    if "" in kwargs or any(type(value) is set for value in within([args, kwargs, expected])):
        raise Unusable
    label = excerpt(ast.Call(ast.Name(entry), call.args, call.keywords))
    return Check(label, CallAction(args, kwargs), ExpectedValue(expected), tolerance=tolerance)

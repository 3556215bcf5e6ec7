"""A Failure Map program, parted into its implementation and its checks."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from faultbook.exchange.readers.found import Unusable, add_check, excerpt, literal, parse_python
from faultbook.records.checks.call import CallAction
from faultbook.records.checks.expectations import ExpectedValue
from faultbook.records.model import Check

OPENING = '"""Failure Map'
_HARNESS = ("N", "observations", "fixtures", "check")


@dataclass
class PartedProgram:
    source: str
    entry: str = ""
    checks: dict[str, Check] = field(default_factory=dict)
    variants: list[tuple[str, ...]] = field(default_factory=list)

    def same_checks(self, other: "PartedProgram") -> bool:
        return replace(self, source=other.source) == other


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _is_harness(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]) if name in _HARNESS:
            return True
        case ast.Expr(ast.Constant(str(text))):
            return text.startswith(OPENING[3:])
        case ast.For() | ast.Expr() | ast.Raise():
            return bool(_names(node) & {"check", "observations"})
    return False


def _defined(statements: list[ast.stmt]) -> Iterator[str]:
    """The names of their parameters, functions and variables, at any depth."""
    for statement in statements:
        for node in ast.walk(statement):
            match node:
                case ast.arg(name) | ast.FunctionDef(name) | ast.Name(name, ast.Store()):
                    yield name


def implementation(text: str) -> str:
    """The program without its harness. Raises `Unusable`."""
    body = parse_python(text, "the program").body
    # What follows the last check only reports.
    last = max((at for at, node in enumerate(body) if "check" in _names(node)), default=len(body))
    own = [node for node in body[: last + 1] if not _is_harness(node)]
    used = {name for node in own for name in _names(node)}
    if entangled := sorted(used.intersection(_HARNESS).difference(_defined(own))):
        raise Unusable(f"its code uses `{entangled[0]}`, a part of the program's harness.")
    # Lines are dropped from the text, so that the rest keeps its comments and layout.
    dropped: set[int] = set()
    for node in body:
        if node not in own or (excerpt(node) == "import json" and "json" not in used):
            dropped.update(range(node.lineno, (node.end_lineno or node.lineno) + 1))
    lines = (line for number, line in enumerate(text.split("\n"), 1) if number not in dropped)
    return "\n".join(lines).strip("\n") + "\n"


def read_program(text: str) -> PartedProgram:
    """Raises `Unusable`."""
    program = PartedProgram(implementation(text))
    for calls in _variants(parse_python(text, "the program").body):
        labels = tuple(add_check(program.checks, _check(program, *call)) for call in calls)
        if labels:
            program.variants.append(labels)
    if not program.checks:
        raise Unusable("it has no checks.")
    return program


Calls = list[tuple[ast.expr, dict[str, Any]]]
"""Each call of `check`, with the values of the loop's variables."""


def _variants(body: list[ast.stmt]) -> Iterator[Calls]:
    fixtures: Any = None
    direct, loops = [], []
    for node in filter(_is_harness, body):
        match node:
            case ast.Assign([ast.Name("fixtures")], value):
                fixtures = literal(value)
            case ast.Expr(ast.Call(ast.Name("check")) as call):
                direct.append(call)
            case ast.For():
                loops.append(node)
    match loops:
        case []:
            yield [(call, {}) for call in direct]
        case [ast.For(ast.Tuple(targets), rows, [ast.Expr(repeated)], [])] if not direct and (
            excerpt(rows) in ("fixtures[N - 1]", "fixtures")
        ):
            names = list(map(excerpt, targets))
            try:
                for variant in [fixtures] if excerpt(rows) == "fixtures" else fixtures:
                    yield [(repeated, dict(zip(names, row, strict=True))) for row in variant]
            except (TypeError, ValueError):
                raise Unusable(f"its fixtures are not rows of {', '.join(names)}.") from None
        case _:
            raise Unusable("its checks are neither literal calls nor one loop over `fixtures`.")


def _check(program: PartedProgram, call: ast.expr, bound: dict[str, Any]) -> Check:
    def value(node: ast.expr) -> Any:
        return bound[node.id] if isinstance(node, ast.Name) and node.id in bound else literal(node)

    match call:
        case ast.Call(
            ast.Name("check"), [label, ast.Call(ast.Name(entry), given, []), expected], []
        ):
            if entry != (program.entry or entry):
                raise Unusable(f"its checks call both {program.entry} and {entry}.")
            program.entry = entry
            args: list[Any] = []
            for node in given:
                items = value(node.value) if isinstance(node, ast.Starred) else [value(node)]
                if not isinstance(items, list | tuple):
                    raise Unusable(f"`{excerpt(node)}` is not a list of arguments.")
                args += items
            return Check(str(value(label)), CallAction(args), ExpectedValue(value(expected)))
    raise Unusable(f"`{excerpt(call)}` is not of the form check(label, function(…), expected).")

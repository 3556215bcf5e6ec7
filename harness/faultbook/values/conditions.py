"""Judging an `ensures`. Standard library only: exported programs embed this module.

A condition is evaluated where expected values are kept, and never in the implementation's process.
That is outside the sandbox, so an audit hook keeps it from changing anything.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import math
import os
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from functools import cache, lru_cache
from itertools import islice
from types import CodeType, ModuleType
from typing import Any

from faultbook.values.compare import Difference
from faultbook.values.display import one_line, show
from faultbook.values.plain import Unsupported, decode, to_json

MAX_RANGE = 10_000_000
_MAX_PARTS = 8
# Only those that work on plain values: none reads a file or runs a text.
_FUNCTIONS = """abs all any bin bool bytes chr complex dict divmod enumerate filter float format
frozenset hex int isinstance iter len list map max min next oct ord pow repr reversed round set
slice sorted str sum tuple type zip"""
_SCOPES = (ast.Lambda, ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)
_SHOWN = (ast.Name, ast.Call, ast.Attribute, ast.Subscript, ast.BinOp)
_ACTS = ("os.", "shutil.", "subprocess.", "_winapi.", "socket.", "ctypes.", "pickle.", "sqlite3.")
_LOOKS = ("os.listdir", "os.scandir")
"""NumPy imports some of its modules only when they are named."""
_is_judging = ContextVar("is_judging", default=False)


def _range(*bounds: int) -> range:
    """No time limit covers a condition, so a wild result must not make it loop for ever."""
    if range(*bounds)[MAX_RANGE:]:
        raise ValueError(f"the range is over the limit of {MAX_RANGE:,} numbers")
    return range(*bounds)


_BUILTINS = {name: getattr(builtins, name) for name in _FUNCTIONS.split()} | {"range": _range}
_BUILTINS["__import__"] = __import__  # NumPy's compiled code looks for it in the calling frame


def parse_condition(condition: str) -> ast.expr:
    """Raises what `ast.parse` does. Runs nothing."""
    with warnings.catch_warnings(action="ignore"):
        # In brackets it may span lines, and the line end keeps a comment from hiding the last one.
        return ast.parse(f"({condition}\n)", mode="eval").body


@lru_cache(maxsize=1024)
def names_in(condition: str) -> frozenset[str]:
    """Those that it takes from outside."""
    nodes = list(ast.walk(parse_condition(condition)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return frozenset(name.id for name in names) - own


def _code(node: ast.expr) -> CodeType:
    return compile(ast.fix_missing_locations(ast.Expression(node)), "ensures", "eval")


@lru_cache(maxsize=1024)
def _compiled(condition: str) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        return _code(parse_condition(condition))


def _scope(condition: str, names: Mapping[str, Any]) -> dict[str, Any]:
    """With copies, in which arrays are lists, so that a condition changes nothing."""
    used = names_in(condition)
    scope = {"__builtins__": _BUILTINS, "math": math}
    if "np" in used and "np" not in names:
        scope["np"] = __import__("numpy")
    plain = {name: decode(to_json(names[name])) for name in used & names.keys()}
    return scope | {name: value for name, value in plain.items() if type(value) is not Unsupported}


def _refuse(event: str, arguments: tuple[Any, ...]) -> None:
    if _is_judging.get() and event not in _LOOKS:
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT)
        if writes or event.startswith(_ACTS):
            raise PermissionError(f"a condition may only compute and read, but it asks for {event}")


@cache
def _add_hook() -> None:
    sys.addaudithook(_refuse)


def _value(code: CodeType, scope: dict[str, Any]) -> Any:
    _add_hook()
    token = _is_judging.set(True)
    try:
        with warnings.catch_warnings(action="ignore"):
            value = eval(code, scope)
            # Else its items would be worked out later, where nothing is refused.
            return iter([*islice(value, MAX_RANGE)]) if isinstance(value, Iterator) else value
    finally:
        _is_judging.reset(token)


def breach(condition: str, names: Mapping[str, Any]) -> Difference | None:
    """None if the condition holds of these plain values, which include `result`.

    One that raises does not hold. The text of a breach shows the values of the condition's parts.
    Raises ImportError if it uses `np` and NumPy is not installed, since that is no verdict.
    """
    scope = _scope(condition, names)
    try:
        if _value(_compiled(condition), scope):
            return None
        verdict = "is false"
    except NameError as error:
        verdict = f"can't be evaluated: {_absence(error.name or '', names)}"
    except Exception as error:
        verdict = f"can't be evaluated: {type(error).__name__}: {one_line(str(error), 200)}"
    return Difference(lambda: f"`{one_line(condition, 200)}` {verdict}{_parts(condition, names)}")


def _absence(name: str, names: Mapping[str, Any]) -> str:
    if name in names:
        return f"{name} is {decode(to_json(names[name])).reason}, which is no plain value"
    return f'it has no name "{name}", only {", ".join(sorted(names))}'


def _parts(condition: str, names: Mapping[str, Any]) -> str:
    scope, shown = _scope(condition, names), {}
    whole = parse_condition(condition)
    for label, node in _pieces(whole):
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            value = _value(_code(node), scope)
            if node is not whole and not (callable(value) or isinstance(value, ModuleType)):
                shown[one_line(label, 60)] = show(decode(to_json(value)), 120)
    for name in sorted(names_in(condition) & names.keys() & scope.keys()):
        shown.setdefault(name, show(scope[name], 120))
    listed = [f"{label} = {text}" for label, text in shown.items()][:_MAX_PARTS]
    return f", where {'; '.join(listed)}" if listed else ""


def _pieces(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """The expressions worth showing, outermost first, each with its label."""
    if isinstance(node, _SHOWN):
        yield ast.unparse(node), node
    match node:
        case ast.Call(ast.Name("all"), [ast.GeneratorExp(test, loops) | ast.ListComp(test, loops)]):
            variables = ", ".join(ast.unparse(loop.target) for loop in loops)
            clauses = "".join(map(ast.unparse, loops))
            first = f"next(({variables}) {clauses} if not ({ast.unparse(test)}))"
            yield f"the first failing {variables}", parse_condition(first)
    if not isinstance(node, _SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from _pieces(child)

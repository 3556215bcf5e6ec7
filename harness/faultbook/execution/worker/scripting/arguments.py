"""The arguments that a suite passes, where they are more than plain data."""

import ast
import builtins
import dataclasses
import inspect
import io
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path, PurePath
from types import CodeType, FunctionType
from typing import Any

from faultbook.execution.worker.scripting.language import DOT
from faultbook.execution.worker.scripting.spelling import Speller, Unspellable

Spell = Callable[[Any], str]


def spell_object(value: Any, speller: Speller, spell: Spell) -> str:
    """Source that makes a value like this one. `spell` is for its parts."""
    owner = speller.name(type(value))
    if isinstance(value, type) or inspect.isroutine(value):
        return speller.name(value) or _as_lambda(value)
    if isinstance(value, re.Pattern):
        return f"re{DOT}compile({spell(value.pattern)})"
    if isinstance(value, PurePath) and not value.is_absolute():
        return f"pathlib{DOT}Path({spell(value.as_posix())})"
    if isinstance(value, io.StringIO | io.BytesIO) and not value.closed:
        return f"io{DOT}{type(value).__name__}({spell(value.getvalue())})"
    if owner == f"numpy{DOT}ndarray":
        return f"numpy{DOT}array({spell(value.tolist())})"
    if owner and isinstance(value, BaseException):
        return f"{owner}({', '.join(map(spell, value.args))})"
    if owner and (fields := _fields(value)):
        return f"{owner}({', '.join(f'{name}={spell(getattr(value, name))}' for name in fields)})"
    for plain in (dict, list, tuple):
        if owner and isinstance(value, plain):
            return f"{owner}({spell(plain(value))})"
    raise Unspellable


def _fields(value: Any) -> list[str]:
    if dataclasses.is_dataclass(value):
        return [field.name for field in dataclasses.fields(value) if field.init]
    return list(getattr(value, "_fields", ())) if isinstance(value, tuple) else []


def is_like_a_clock(value: Any) -> bool:
    """Whether it is called without arguments."""
    try:
        return callable(value) and not inspect.signature(value).parameters
    except (TypeError, ValueError):
        return False


def _as_lambda(function: object) -> str:
    if not isinstance(function, FunctionType) or function.__closure__ or function.__defaults__:
        raise Unspellable
    if text := _lambda_text(function.__code__):
        return text
    raise Unspellable


@cache
def _functions(file: str) -> list[ast.Lambda | ast.FunctionDef]:
    try:
        tree = ast.parse(Path(file).read_bytes())
    except (OSError, SyntaxError):
        return []
    return [node for node in ast.walk(tree) if isinstance(node, ast.Lambda | ast.FunctionDef)]


@cache
def _lambda_text(code: CodeType) -> str | None:
    """For a function that only returns an expression of its parameters and of built-in names."""
    match [
        function
        for function in _functions(code.co_filename)
        if function.lineno == code.co_firstlineno
    ]:
        case [ast.Lambda(args=parameters, body=body)]:
            pass
        case [ast.FunctionDef(args=parameters, body=[ast.Return(value=ast.expr() as body)])]:
            pass
        case _:
            return None
    for node in ast.walk(parameters):
        if isinstance(node, ast.arg):
            node.annotation = None
    used = {node.id for node in ast.walk(body) if isinstance(node, ast.Name)}
    if not used <= {*code.co_varnames, *vars(builtins)}:
        return None
    return ast.unparse(ast.Lambda(parameters, body))

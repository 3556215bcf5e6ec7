"""Syntax trees as what the code does: layout, comments, docstrings and type hints don't count."""

import ast
import difflib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from faultbook.syntax.parsing import parse

Function = ast.FunctionDef | ast.AsyncFunctionDef
Import = ast.Import | ast.ImportFrom
Shape = tuple[Any, ...]
"""Equal for two nodes exactly when they are the same code."""

_IGNORED = {"annotation", "returns", "type_comment", "type_ignores", "type_params", "ctx", "kind"}
_IGNORED |= {"str"}  # a t-string's field keeps the text of its expression there
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_CLAUSES = (ast.stmt, ast.ExceptHandler, ast.match_case)


@lru_cache(maxsize=64)
def tree_of(source: str) -> ast.Module:
    """Empty if it does not parse. It is shared, so it must not be changed."""
    return parse(source)


def is_idle(node: object) -> bool:
    """A docstring, `pass` or a bare type hint."""
    match node:
        case ast.Expr(ast.Constant()) | ast.Pass() | ast.AnnAssign(value=None):
            return True
    return False


def kind(node: ast.AST) -> type[ast.AST]:
    return ast.Assign if isinstance(node, ast.AnnAssign) else type(node)


def uncast(node: ast.AST) -> ast.AST:
    """`cast(T, x)` is a type hint on `x`."""
    match node:
        case ast.Call(ast.Name("cast") | ast.Attribute(ast.Name("typing" | "t"), "cast"), [_, x]):
            return uncast(x)
    return node


def fields(node: ast.AST) -> dict[str, Any]:
    """Those that bear on behaviour."""
    if isinstance(node, ast.AnnAssign):
        return {"targets": [node.target], "value": node.value}
    found = {name: value for name, value in ast.iter_fields(node) if name not in _IGNORED}
    for name in _BLOCKS:
        if isinstance(found.get(name), list):
            found[name] = [each for each in found[name] if not is_idle(each)]
    return found


def is_block(name: str, value: object) -> bool:
    return name in _BLOCKS and isinstance(value, list)


def is_branch(value: object) -> bool:
    """Whether a field's value is a node in its own right. An operator is only a label."""
    return isinstance(value, ast.AST) and bool(value._fields)


def children(node: ast.AST, *, blocks: bool = True) -> Iterator[ast.AST]:
    for name, value in fields(node).items():
        if blocks or not is_block(name, value):
            yield from filter(is_branch, value if isinstance(value, list) else [value])


def walk(node: ast.AST, *, blocks: bool = True) -> Iterator[ast.AST]:
    """Parents first, in the order of the text."""
    waiting = [node]
    while waiting:  # nested generators would pass each node up through all its ancestors
        yield (node := waiting.pop())
        if not isinstance(node, ast.Name | ast.Constant):
            waiting += reversed([*children(node, blocks=blocks)])


def clauses(node: ast.AST) -> list[ast.AST]:
    """The statements, handlers and cases below it, at any depth."""
    return [each for each in walk(node) if isinstance(each, _CLAUSES) and each is not node]


def shape(value: object) -> Shape:
    if isinstance(value, list):
        return tuple(map(shape, value))
    if not isinstance(value, ast.AST):
        return (repr(value),)  # so that 1, 1.0 and True differ
    known: Shape | None = value.__dict__.get("_shape")
    if known is None:
        node = uncast(value)
        known = value.__dict__["_shape"] = (kind(node), *map(shape, fields(node).values()))
    return known


def changed(node: ast.AST, **replacements: Any) -> Any:
    """A copy of the node that has no place in any text."""
    values = dict(ast.iter_fields(node)) | replacements
    if isinstance(node, ast.AnnAssign) and "targets" in values:
        values["target"] = values.pop("targets")[0]
    if "str" in values:  # `ast.unparse` writes this, and not the expression
        values["str"] = ast.unparse(values["value"])
    copy = type(node)(**values)
    copy.__dict__["lineno"] = 0  # `ast.unparse` reads it
    return copy


def words(node: ast.AST, *, blocks: bool = True) -> list[str]:
    """Its structure, names and constants in a row. Without `blocks`, a statement's header alone."""
    found = []
    for each in walk(node, blocks=blocks):
        if not isinstance(each, ast.Name | ast.Constant | ast.Expr):
            found.append(kind(each).__name__)
        for value in fields(each).values():
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, ast.AST):
                    found += [] if is_branch(item) else [type(item).__name__]
                elif item is not None or isinstance(each, ast.Constant):
                    found.append(str(item))
    return found


def likeness(one: Sequence[str], other: Sequence[str]) -> float:
    """From 0 to 1."""
    return difflib.SequenceMatcher(None, one, other, autojunk=False).ratio()


def outline(node: ast.AST, *, blocks: bool = True) -> list[str]:
    """Its structure alone, which a renaming leaves as it is."""
    return [kind(each).__name__ for each in walk(node, blocks=blocks)]

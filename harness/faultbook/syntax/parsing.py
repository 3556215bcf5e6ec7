"""Parsing a source, and looking at its functions."""

import ast
import warnings
from typing import Any

Function = ast.FunctionDef | ast.AsyncFunctionDef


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
        defined = [child for child in node.body if isinstance(child, Function | ast.ClassDef)]
        named = [node for node in defined if node.name == part]
        if not named:
            return None
        node = named[-1]
    return node if isinstance(node, Function) else None


def last_name(node: ast.AST | None) -> str:
    """`c` for `c`, `a.b.c`, `c(...)` and `c[...]`."""
    if isinstance(node, ast.Call):
        node = node.func
    elif isinstance(node, ast.Subscript):
        node = node.value
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def is_filler(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)
    return isinstance(statement, ast.Pass)


def is_protocol_stub(function: Function, owner: ast.AST) -> bool:
    is_protocol = isinstance(owner, ast.ClassDef) and "Protocol" in map(last_name, owner.bases)
    return is_protocol and all(map(is_filler, function.body))

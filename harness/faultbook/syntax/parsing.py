"""Parsing a source, and looking a function up in it."""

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

"""The places in a line at which it can be varied."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from faultbook.search.scripts.facts import parsed

Collection = ast.List | ast.Tuple | ast.Set | ast.Dict


class LineSites(NamedTuple):
    constants: list[tuple[ast.expr, object]]
    collections: list[Collection]
    calls: list[ast.Call]


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, ast.Lambda) and constant(node) is ...:
        for child in ast.iter_child_nodes(node):
            yield from _nodes(child)


def constant(node: ast.AST) -> object:
    """Its value, or an ellipsis if it has none."""
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as value)):
            return -value
        case ast.Call(ast.Name("float"), [ast.Constant("inf" | "-inf" | "nan" as text)]):
            return float(str(text))
    return ...


@lru_cache(maxsize=16384)
def sites_of(line: str) -> LineSites:
    nodes = [node for node in _nodes(parsed(line)) if isinstance(node, ast.expr)]
    return LineSites(
        [(node, value) for node in nodes if (value := constant(node)) is not ...],
        [node for node in nodes if isinstance(node, Collection)],
        [node for node in nodes if isinstance(node, ast.Call) and constant(node) is ...],
    )


def replaced(line: str, node: ast.expr, new: str | ast.expr) -> str:
    data, text = line.encode(), new if isinstance(new, str) else ast.unparse(new)
    return data[: node.col_offset].decode() + text + data[node.end_col_offset :].decode()


def smaller(line: str) -> Iterator[str]:
    """The line without one keyword argument, or without one item of a collection."""
    sites = sites_of(line)
    for call in sites.calls:
        for dropped in call.keywords:
            rest = [keyword for keyword in call.keywords if keyword is not dropped]
            yield replaced(line, call, ast.Call(call.func, call.args, rest))
    for collection in sites.collections:
        size = len(collection.keys if isinstance(collection, ast.Dict) else collection.elts)
        for place in range(size):
            yield replaced(
                line, collection, with_items(collection, [x for x in range(size) if x != place])
            )


def with_items(collection: Collection, places: list[int]) -> ast.expr:
    if isinstance(collection, ast.Dict):
        keys, values = collection.keys, collection.values
        return ast.Dict([keys[x] for x in places], [values[x] for x in places])
    if isinstance(collection, ast.Set) and not places:
        return ast.Name("set()")
    return type(collection)([collection.elts[x] for x in places])

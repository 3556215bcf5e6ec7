"""A statement as a tree: its names, and the places at which it can be changed."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from faultbook.syntax.parsing import Function

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Collection = ast.List | ast.Tuple | ast.Set | ast.Dict
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_CACHED = 16384  # Statements. A search meets a few thousand, and each many times.


def fresh(statement: str) -> Any:
    """A tree that may be changed. Raises `SyntaxError`."""
    return ast.parse(statement).body[0]


@lru_cache(maxsize=_CACHED)
def parsed(statement: str) -> Any:
    """Shared, so never to be changed."""
    return fresh(statement)


def first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])


def lines_of(node: ast.stmt) -> range:
    return range(first_line(node), (node.end_lineno or node.lineno) + 1)


def in_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """With all below them, but for the insides of functions, classes and comprehensions."""
    for node in nodes:
        yield node
        if not isinstance(node, Definition | ast.Lambda | _Comprehension):
            yield from in_scope(ast.iter_child_nodes(node))


def bound_in(nodes: Iterable[ast.AST]) -> set[str]:
    found = set()
    for node in in_scope(nodes):
        match node:
            case ast.Name(name, ast.Store()) | ast.ExceptHandler(name=str(name)):
                found.add(name)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                found.add(name)
            case ast.alias(name, alias):
                found.add(alias or name.partition(".")[0])
    return found


def parameters_of(function: Function | ast.Lambda) -> list[ast.arg]:
    given = function.args
    every = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return list(filter(None, every))


def free_names(nodes: Iterable[ast.AST], bound: frozenset[str] = frozenset()) -> Iterator[ast.Name]:
    """Those that are looked up in the scope of the nodes themselves, or further out."""
    for node in nodes:
        if isinstance(node, ast.Name):
            if node.id not in bound and not isinstance(node.ctx, ast.Store):
                yield node
        elif isinstance(node, Function | ast.Lambda):
            yield from _free_in_function(node, bound, bound)
        elif isinstance(node, ast.ClassDef):
            yield from free_names([*node.decorator_list, *node.bases, *node.keywords], bound)
            members = bound  # a class sees its own names only once they are set
            for member in node.body:
                if isinstance(member, Function):
                    yield from _free_in_function(member, members, bound)
                else:
                    yield from free_names([member], members)
                members |= bound_in([member])
        elif isinstance(node, _Comprehension):
            targets = bound_in(loop.target for loop in node.generators)
            yield from free_names(ast.iter_child_nodes(node), bound | targets)
        else:
            yield from free_names(ast.iter_child_nodes(node), bound)


def _free_in_function(
    function: Function | ast.Lambda, around_header: frozenset[str], around_body: frozenset[str]
) -> Iterator[ast.Name]:
    body: Sequence[ast.AST] = [function.body] if isinstance(function, ast.Lambda) else function.body
    header = [part for part in ast.iter_child_nodes(function) if part not in body]
    yield from free_names(header, around_header)
    outer = {x for node in in_scope(body) if isinstance(node, ast.Nonlocal) for x in node.names}
    own = {parameter.arg for parameter in parameters_of(function)} | bound_in(body)
    yield from free_names(body, around_body | (own - outer))


@lru_cache(maxsize=_CACHED)
def reads(statement: str) -> frozenset[str]:
    return frozenset(name.id for name in free_names([parsed(statement)]))


@lru_cache(maxsize=_CACHED)
def binds(statement: str) -> frozenset[str]:
    return frozenset(bound_in([parsed(statement)]))


def simple_statements(node: ast.stmt) -> Iterator[ast.stmt]:
    """Those that run once and in order: itself, or else what its `with` blocks hold."""
    if isinstance(node, ast.With | ast.AsyncWith):
        for inner in node.body:
            yield from simple_statements(inner)
    else:
        yield node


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


def callee_of(call: ast.Call) -> str:
    """Its text. Of a chain of calls only the last name, which stays as their arguments vary."""
    if isinstance(call.func, ast.Attribute) and any(
        isinstance(part, ast.Call) for part in ast.walk(call.func)
    ):
        return f".{call.func.attr}"
    return ast.unparse(call.func)


class Sites(NamedTuple):
    constants: list[tuple[ast.expr, object]]
    collections: list[Collection]
    calls: list[ast.Call]


def _variable_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Without annotations, formatted texts, docstrings, and the targets of assignments."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    is_target = isinstance(node, Collection) and isinstance(getattr(node, "ctx", None), ast.Store)
    if is_target or type(node).__name__ in ("JoinedStr", "TemplateStr"):
        return
    yield node
    hints = getattr(node, "annotation", None), getattr(node, "returns", None)
    for child in ast.iter_child_nodes(node) if constant(node) is ... else ():
        if child not in hints:
            yield from _variable_nodes(child)


@lru_cache(maxsize=_CACHED)
def sites_of(statement: str) -> Sites:
    nodes = [node for node in _variable_nodes(parsed(statement)) if isinstance(node, ast.expr)]
    return Sites(
        [(node, value) for node in nodes if (value := constant(node)) is not ...],
        [node for node in nodes if isinstance(node, Collection)],
        [node for node in nodes if isinstance(node, ast.Call) and constant(node) is ...],
    )


def _span(data: bytes, node: ast.expr | ast.stmt) -> tuple[int, int]:
    """The tree's columns are in bytes."""
    rows = data.split(b"\n")

    def offset(line: int, column: int) -> int:
        return sum(map(len, rows[: line - 1])) + line - 1 + column

    first = first_line(node) if isinstance(node, ast.stmt) else node.lineno
    return offset(first, node.col_offset), offset(node.end_lineno or 0, node.end_col_offset or 0)


def text_of(statement: str, node: ast.expr | ast.stmt) -> str:
    start, end = _span(data := statement.encode(), node)
    return data[start:end].decode()


def replaced(statement: str, node: ast.expr | ast.stmt, new: str | ast.expr) -> str:
    start, end = _span(data := statement.encode(), node)
    text = new if isinstance(new, str) else ast.unparse(new)
    return data[:start].decode() + text + data[end:].decode()


def size_of(collection: Collection) -> int:
    return len(collection.keys if isinstance(collection, ast.Dict) else collection.elts)


def with_items(collection: Collection, places: Sequence[int]) -> ast.expr:
    if isinstance(collection, ast.Dict):
        keys, values = collection.keys, collection.values
        return ast.Dict([keys[x] for x in places], [values[x] for x in places])
    if isinstance(collection, ast.Set) and not places:
        return ast.Name("set()")
    return type(collection)([collection.elts[x] for x in places])


def smaller(statement: str) -> Iterator[str]:
    """The statement without one argument, or without items of a collection."""
    sites = sites_of(statement)
    for collection in sites.collections:
        places = range(size_of(collection))
        alone = [[place] for place in places] if len(places) > 2 else []
        for kept in [*alone, *([x for x in places if x != place] for place in places)]:
            yield replaced(statement, collection, with_items(collection, kept))
    for call in sites.calls:
        for dropped in call.keywords:
            rest = [keyword for keyword in call.keywords if keyword is not dropped]
            yield replaced(statement, call, ast.Call(call.func, call.args, rest))
        if len(call.args) > 1:
            yield replaced(statement, call, ast.Call(call.func, call.args[:-1], call.keywords))

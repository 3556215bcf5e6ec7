"""Statements and imports laid out as formatters and linters want them."""

import ast
import copy
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from faultbook.search.scripts.language import quoted
from faultbook.search.scripts.modules import ImportedName
from faultbook.search.syntax import Definition

WIDTH = 88
_CLAUSES = ("orelse", "handlers", "finalbody")
INDENT = "    "


class _Quoting(ast.NodeTransformer):
    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        return node

    visit_TemplateStr = visit_JoinedStr

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, bytes):
            return ast.Name("b" + quoted(node.value.decode("latin-1")))
        if isinstance(node.value, float):
            return ast.Name(ast.unparse(node).replace("+", ""))
        return ast.Name(quoted(node.value)) if isinstance(node.value, str) else node


def flat(node: ast.AST) -> str:
    return ast.unparse(_Quoting().visit(copy.deepcopy(node)))


def _parts(node: ast.expr) -> tuple[str, list[tuple[str, ast.expr]], str] | None:
    """Its opening, its items with what comes before each, and its end."""
    match node:
        case ast.Call(function, args, keywords) if args or keywords:
            items = [("", x) for x in args] + [
                (f"{x.arg}=" if x.arg else "**", x.value) for x in keywords
            ]
            return f"{flat(function)}(", items, ")"
        case ast.List(values) | ast.Tuple(values) | ast.Set(values) if values:
            text = flat(node)
            return text[0], [("", value) for value in values], text[-1]
        case ast.Dict(keys, values) if keys:
            return (
                "{",
                [(f"{flat(k)}: " if k else "**", v) for k, v in zip(keys, values, strict=True)],
                "}",
            )
        case ast.Call(inner) if parts := _parts(inner):
            return parts[0], parts[1], f"{parts[2]}()"
        case ast.Await(inner) if parts := _parts(inner):
            return f"await {parts[0]}", parts[1], parts[2]
        case ast.Attribute(inner, name) if parts := _parts(inner):
            return parts[0], parts[1], f"{parts[2]}.{name}"
        case ast.ListComp(item, [loop]) | ast.SetComp(item, [loop]) if parts := _parts(loop.iter):
            text = flat(node)
            head = f"{text[0]}{flat(item)} for {flat(loop.target)} in {parts[0]}"
            return head, parts[1], parts[2] + text[-1]
        case ast.Subscript(inner, index) if parts := _parts(inner):
            return parts[0], parts[1], f"{parts[2]}[{flat(index)}]"
    return None


def _pieces(text: str, width: int) -> list[str]:
    """Of a long text: its lines, and of a long line as many whole words as fit."""
    pieces = [""]
    for word in re.findall(r"\w{1,40}[^\w\n]{0,20}\n?|[^\w\n]{1,40}\n?|\n", text):
        if pieces[-1].endswith("\n") or len(quoted(pieces[-1] + word)) > width:
            pieces.append("")
        pieces[-1] += word
    return list(filter(None, pieces))


def wrapped(head: str, node: ast.expr, tail: str, indent: str) -> list[str]:
    """On one line if it fits, and else with one item a line."""
    line = f"{indent}{head}{flat(node)}{tail}"
    if len(line) <= WIDTH:
        return [line]
    inner = indent + INDENT
    if parts := _parts(node):
        items = [row for before, item in parts[1] for row in wrapped(before, item, ",", inner)]
        return [f"{indent}{head}{parts[0]}", *items, f"{indent}{parts[2]}{tail}"]
    if isinstance(node, ast.Constant) and isinstance(text := node.value, str):
        pieces = (inner + quoted(piece) for piece in _pieces(text, WIDTH - len(inner)))
        return [f"{indent}{head}(", *pieces, f"{indent}){tail}"]
    return [line]


def block_lines(
    nodes: Sequence[ast.stmt], indent: str, on_assert: Callable[[ast.expr, str], list[str]] | None
) -> list[str]:
    """With a blank line around each definition. `on_assert` writes those of the test itself."""
    rows: list[str] = []
    for earlier, node in zip([None, *nodes], nodes, strict=False):
        if earlier and (isinstance(earlier, Definition) or isinstance(node, Definition)):
            rows.append("")
        if on_assert and isinstance(node, ast.Assert):
            rows += on_assert(node.test, indent)
        else:
            rows += _statement_lines(node, indent, on_assert)
    return rows


def _statement_lines(
    node: Any, indent: str, on_assert: Callable[[ast.expr, str], list[str]] | None
) -> Iterator[str]:
    match node:
        case ast.Assign(targets, value):
            head = "".join(f"{flat(target)} = " for target in targets)
            yield from wrapped(head, value, "", indent)
        case ast.Expr(ast.Call() | ast.Await() | ast.Yield() | ast.Constant() as value):
            is_yield = isinstance(value, ast.Yield)
            yield from [indent + flat(node)] if is_yield else wrapped("", value, "", indent)
        case ast.Expr(value):  # a linter takes a bare one for a slip
            yield from wrapped("_ = ", value, "", indent)
        case ast.Return(ast.expr() as value):
            yield from wrapped("return ", value, "", indent)
        case ast.With([*others, ast.withitem(last, None)], body):
            head = "".join(["with ", *(f"{flat(item)}, " for item in others)])
            yield from wrapped(head, last, ":", indent)
            yield from block_lines(body, indent + INDENT, on_assert)
        case _ if hasattr(node, "body") and not any(map(vars(node).get, _CLAUSES)):
            header = copy.copy(node)
            header.body = [ast.Pass()]
            yield from (indent + row for row in flat(header).strip().split("\n")[:-1])
            inner = None if isinstance(node, Definition) else on_assert
            yield from block_lines(node.body, indent + INDENT, inner)
        case _:
            yield from (row and indent + row for row in flat(node).split("\n"))


def _by_type(name: str) -> tuple[int, str, str]:
    return (
        0 if name.isupper() and len(name) > 1 else 1 if name[0].isupper() else 2,
        name.lower(),
        name,
    )


def _from_lines(module: str, names: list[str]) -> list[str]:
    line = f"from {module} import {', '.join(names)}"
    if len(line) <= WIDTH:
        return [line]
    return [f"from {module} import (", *(f"{INDENT}{name}," for name in names), ")"]


def import_block(
    imports: Iterable[ImportedName], is_own: Callable[[str], bool], *, one_a_line: bool
) -> str:
    """In isort's order."""
    sections: list[list[str]] = [[], [], [], [], []]
    found = sorted(set(imports), key=lambda x: (bool(x[1]), x[0].lower(), _by_type(x[1] or "_")))
    for module, is_from in dict.fromkeys((entry[0], bool(entry[1])) for entry in found):
        top = module.partition(".")[0]
        place = 4 if not top else 3 if is_own(top) else 1 if top in sys.stdlib_module_names else 2
        lines = sections[0 if top == "__future__" else place]
        own = [entry for entry in found if (entry[0], bool(entry[1])) == (module, is_from)]
        if not is_from:
            lines += [f"import {module}{alias and f' as {alias}'}" for _, _, alias in own]
        elif plain := [name for _, name, alias in own if not alias]:
            for names in [[x] for x in sorted(plain, key=str.lower)] if one_a_line else [plain]:
                lines += _from_lines(module, names)
        lines += [f"from {module} import {name} as {x}" for _, name, x in own if name and x]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)

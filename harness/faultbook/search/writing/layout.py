"""Statements and imports laid out as formatters and linters want them."""

import ast
import copy
import sys
from collections.abc import Callable, Iterable

from faultbook.execution.worker.scripting.language import quoted

WIDTH = 88
INDENT = "    "

ImportedName = tuple[str, str, str]
"""A module, a name in it, and an alias. The last two may be empty."""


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
            items = [("", x) for x in args] + [(f"{x.arg}=", x.value) for x in keywords]
            return f"{flat(function)}(", items, ")"
        case ast.List(values) | ast.Tuple(values) | ast.Set(values) if values:
            text = flat(node)
            return text[0], [("", value) for value in values], text[-1]
        case ast.Dict(keys, values) if keys:
            return "{", [(f"{flat(k)}: ", v) for k, v in zip(keys, values, strict=True) if k], "}"
        case ast.Attribute(inner, name) if parts := _parts(inner):
            return parts[0], parts[1], f"{parts[2]}.{name}"
        case ast.ListComp(item, [loop]) | ast.SetComp(item, [loop]) if parts := _parts(loop.iter):
            text = flat(node)
            head = f"{text[0]}{flat(item)} for {flat(loop.target)} in {parts[0]}"
            return head, parts[1], parts[2] + text[-1]
        case ast.Subscript(inner, index) if parts := _parts(inner):
            return parts[0], parts[1], f"{parts[2]}[{flat(index)}]"
    return None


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
        pieces = (inner + quoted(text[at : at + 56]) for at in range(0, len(text), 56))
        return [f"{indent}{head}(", *pieces, f"{indent}){tail}"]
    return [line]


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


def import_block(imports: Iterable[ImportedName], is_own: Callable[[str], bool]) -> str:
    """In isort's order."""
    sections: list[list[str]] = [[], [], [], []]
    found = sorted(set(imports), key=lambda x: (bool(x[1]), x[0].lower(), _by_type(x[1] or "_")))
    for module, is_from in dict.fromkeys((entry[0], bool(entry[1])) for entry in found):
        top = module.partition(".")[0]
        place = 3 if is_own(top) or not top else 1 if top in sys.stdlib_module_names else 2
        lines = sections[0 if top == "__future__" else place]
        own = [entry for entry in found if (entry[0], bool(entry[1])) == (module, is_from)]
        if not is_from:
            lines += [f"import {module}{alias and f' as {alias}'}" for _, _, alias in own]
        elif plain := [name for _, name, alias in own if not alias]:
            lines += _from_lines(module, plain)
        lines += [f"from {module} import {name} as {x}" for _, name, x in own if name and x]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)

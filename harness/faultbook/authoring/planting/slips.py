"""The changes to correct code that a person might make by mistake, the likeliest first."""

import ast
import re
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from faultbook.mutation.mutants import LOGIC
from faultbook.mutation.operators.generation import generate
from faultbook.syntax.parsing import parse

_MECHANICAL = ("string.wrap", "assignment", "argument.keyword", "lambda")
_UNLIKELY = {
    **dict.fromkeys(["operator", "number", "index.neighbour", "function.swap", "keyword"], 0),
    **dict.fromkeys(["string.lower", "string.upper", "argument.removal", "if_expression"], 3),
    **dict.fromkeys(["condition.negate", "item.skip", "statement.delete"], 2),
    "result.off": 5,
}
"""By operator, with 1 for the others. Chance adds up to 2, so that a set gets bugs of all kinds."""
_PATTERN_MARK = re.compile(r"(?<![\\(\[])[$^+*?]")


class Slip(NamedTuple):
    operator: str
    start: int
    end: int
    text: str

    def apply(self, source: str) -> str:
        return source[: self.start] + self.text + source[self.end :]

    def line(self, source: str) -> int:
        return source.count("\n", 0, self.start) + 1


def slips_of(source: str, seed: str) -> list[Slip]:
    """Raises `InputError`."""
    # Mutation leaves a main block alone, but it may hold all of a script.
    mutants = generate(source.replace("__name__", "__NAME__"))
    found = [
        Slip(mutant.operator, mutant.start, mutant.end, mutant.replacement)
        for mutant in mutants
        if mutant.kind == LOGIC and mutant.operator not in _MECHANICAL
        if not re.search("XX|None|__NAME__", mutant.replacement)
    ]
    found += _oversights(source)
    chance = Random(seed)
    return sorted(found, key=lambda slip: _UNLIKELY.get(slip.operator, 1) + 2 * chance.random())


def _oversights(source: str) -> Iterator[Slip]:
    """Code that only chains library calls has few mutants, but people still get it wrong."""
    lines = source.split("\n")

    def offset(line: int | None, column: int | None) -> int:
        above = lines[: (line or 1) - 1]
        return sum(map(len, above)) + len(above) + len(lines[len(above)].encode()[:column].decode())

    def span(node: ast.expr) -> tuple[int, int]:
        return offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)

    def text(node: ast.expr) -> str:
        written = source[slice(*span(node))]
        tight = isinstance(node, ast.Name | ast.Call | ast.Attribute | ast.Subscript | ast.List)
        return written if tight or isinstance(node, ast.ListComp) else f"({written})"

    def skipping(node: ast.expr) -> Iterator[Slip]:
        if isinstance(node, ast.Name):
            yield from (Slip("item.skip", *span(node), node.id + cut) for cut in ("[1:]", "[:-1]"))

    pending: list[ast.AST] = [parse(source)]
    while pending:
        node = pending.pop()
        if not isinstance(node, ast.JoinedStr):  # places inside one are unreliable before 3.12
            pending += ast.iter_child_nodes(node)
        match node:
            case ast.For(iter=items) | ast.comprehension(iter=items):
                yield from skipping(items)
            case ast.Call(ast.Name("len"), [items]):
                yield from skipping(items)
            case ast.Call(ast.Name("range"), [*_, end]) if len(node.args) < 3:
                yield Slip("range.short", *span(end), f"{text(end)} - 1")
            case ast.Call(ast.Attribute(ast.Name("re")), [ast.Constant(str()) as pattern, *_]):
                for mark in _PATTERN_MARK.finditer(source, *span(pattern)):
                    yield Slip("pattern.drop", *mark.span(), "")
            case ast.Call(ast.Attribute(owner), []):
                yield Slip("call.drop", *span(node), text(owner))
            case ast.Call(function, [*_, last]):
                yield from skipping(last)
                if isinstance(function, ast.Name) and function.id != "print":
                    yield Slip("call.drop", *span(node), text(last))
            case ast.Return(ast.Call() | ast.Name() | ast.BinOp() | ast.Subscript() as result):
                for slip in ("{} + 1", "{}[:-1]", "not {}"):
                    yield Slip("result.off", *span(result), slip.format(text(result)))

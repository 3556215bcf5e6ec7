"""mutmut's operators and pragmas. Neither is its public API, so tests pin what is assumed here."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import libcst as cst

from faultbook.errors import InputError
from faultbook.mutation.operators.matchers import light_matchers
from faultbook.mutation.operators.syntax import Site, Syntax

with light_matchers():
    from mutmut.mutation.mutators import (
        mutation_operators,
        supported_symmetric_str_methods_swap,
        supported_unsymmetrical_str_methods_swap,
    )
    from mutmut.mutation.pragma_handling import PragmaParseError, PragmaVisitor

_WITH_OPERATOR = (
    *(cst.BinaryOperation, cst.UnaryOperation, cst.BooleanOperation),
    *(cst.ComparisonTarget, cst.AugAssign),
)
_STRING_METHODS = dict(
    [*supported_symmetric_str_methods_swap, *supported_unsymmetrical_str_methods_swap]
)
_PRAGMA = re.compile(r"#\s*pragma:.*no mutate")


@cache
def _rows(kind: type) -> list[tuple[str, Any]]:
    # mutmut offers every node to its operator swap, which then takes long to decline.
    return [
        (name, operator)
        for accepted, name, operator in mutation_operators
        if issubclass(kind, accepted) and (name != "operator" or issubclass(kind, _WITH_OPERATOR))
    ]


def mutations(syntax: Syntax, site: Site) -> Iterator[tuple[str, str]]:
    """Each operator's name, with a replacement for the site's text."""
    node = site.node
    called = syntax.text(node.func) if type(node) is cst.Call else ""
    if called in ("len", "isinstance"):
        return  # as in mutmut: these could only raise
    for name, operator in _rows(type(node)):
        # mutmut tries each method's name in turn with a matcher, which is slow.
        if name != "string.method.swap" or any(method in called for method in _STRING_METHODS):
            for mutated in operator(node):
                yield name, syntax.render(mutated, site)


def excluded_lines(syntax: Syntax, path: str) -> set[int]:
    """The lines under `# pragma: no mutate`, in its plain, `block` and `start`/`end` forms."""
    if not _PRAGMA.search(syntax.source):
        return set()
    visitor = PragmaVisitor(path)
    try:
        cst.MetadataWrapper(syntax.module, unsafe_skip_copy=True).visit(visitor)
    except PragmaParseError as error:
        raise InputError(str(error), path) from None
    lines: set[int] = visitor.no_mutate_lines | visitor.ignore_node_lines
    for site in syntax.sites:
        if isinstance(site.node, cst.Comment) and _PRAGMA.match(site.node.value):
            lines.add(syntax.line(site.start))
        elif (
            isinstance(site.node, cst.FunctionDef | cst.ClassDef)
            and syntax.line(syntax.site(site.node.name).start) in visitor.ignore_node_lines
        ):
            lines.update(range(syntax.line(site.start), syntax.line(site.end - 1) + 1))
    return lines

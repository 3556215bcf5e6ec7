"""Faultbook's own operators for `except` clauses: each makes one catch less."""

import libcst as cst

from faultbook.mutation.operators.numerical import Mutations
from faultbook.mutation.operators.syntax import Site, Syntax

_NOT_INSTALLED = ("ImportError", "ModuleNotFoundError")
"""Whether these are raised depends on the environment, which no test chooses."""


def mutations(syntax: Syntax, site: Site) -> Mutations:
    node, clause = site.node, site.parent and site.parent.node
    if not isinstance(clause, cst.ExceptHandler | cst.ExceptStarHandler) or node is not clause.type:
        return
    parts = [element.value for element in node.elements] if isinstance(node, cst.Tuple) else [node]
    classes = list(map(syntax.text, parts))
    if any(name in _NOT_INSTALLED for name in classes):
        return
    if len(classes) == 1:
        yield "except.disable", "()"
        return
    for at in range(len(classes)):
        rest = classes[:at] + classes[at + 1 :]
        yield "except.drop", f"({', '.join(rest)})"

"""Giving each mutant its kind and priority."""

import ast
from collections.abc import Iterable

from faultbook.mutation.kinds.changes import ChangeFinder
from faultbook.mutation.kinds.idioms import REDUNDANT
from faultbook.mutation.kinds.purposes import Purposes, common
from faultbook.mutation.kinds.ranking import priority
from faultbook.mutation.kinds.redundancy import Redundancy
from faultbook.mutation.kinds.tree import SourceTree
from faultbook.mutation.mutants import Mutant


def classified(source: str, mutants: Iterable[Mutant]) -> list[Mutant]:
    """What no rule recognises stays `logic`."""
    tree = SourceTree(source)
    finder, purposes, redundancy = ChangeFinder(source, tree), Purposes(tree), Redundancy(tree)

    def judged(mutant: Mutant) -> Mutant:
        change = finder.change(mutant)
        touched: list[ast.AST] = [change.old, *change.moved]
        if kind := common(map(purposes.of, touched)):
            return mutant._replace(kind=kind)
        if redundancy.holds(change):
            return mutant._replace(kind=REDUNDANT)
        return mutant._replace(priority=priority(change, tree))

    return [judged(mutant) for mutant in mutants]

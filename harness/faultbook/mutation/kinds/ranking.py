"""How likely a surviving mutant of logic is to be a real hole in the tests."""

import ast

from faultbook.mutation.kinds.changes import TreeChange
from faultbook.mutation.kinds.tree import Function, SourceTree

_PUBLIC = 10  # a bonus: callers outside the project can reach public code with any input
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def priority(change: TreeChange, tree: SourceTree) -> int:
    """From 10 to 90. Mutants of the other kinds have 0."""
    around = tree.lineage(change.old)
    names = [node.name for node in around if isinstance(node, Function | ast.ClassDef)]
    public = names and all(not name.startswith("_") or name.endswith("__") for name in names)
    return _weight(change, tree) + (_PUBLIC if public else 0)


def _weight(change: TreeChange, tree: SourceTree) -> int:
    old, new = change.old, change.new
    if isinstance(tree.statement(old), ast.Assert):
        return 10  # a weaker assertion shows only when something else is wrong
    match old, new:
        case ast.Constant(before), ast.Constant(after) if not before and not after:
            return 10  # most code asks a falsy value only for its truth
        case ast.Constant(str() | bytes()), ast.Constant(str() | bytes()):
            return 30
        case ast.Raise(), ast.Pass():
            return 80
        case ast.Return() | ast.Break() | ast.Continue(), _:
            return 50  # often a shortcut to the same result
        case _, ast.Pass():
            return 70
        case ast.Compare(ops=[one]), ast.Compare(ops=[other]) if type(one) is not type(other):
            # At a boundary the two branches often agree.
            return 60 if isinstance(one, _ORDERINGS) else 80
        case ast.BinOp() | ast.AugAssign() | ast.UnaryOp() | ast.BoolOp(), _:
            return 70
    if any(getattr(tree.parents.get(node), "test", None) is node for node in tree.lineage(old)):
        return 60
    if isinstance(tree.parents.get(old), ast.arguments):
        return 40  # a default
    return 40 if isinstance(old, ast.Constant) or change.moved else 50

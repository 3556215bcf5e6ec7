"""Changes to what an imported name stands for."""

import ast
import builtins
from collections.abc import Iterable
from functools import lru_cache

from faultbook.syntax.merge import scopes, trees
from faultbook.syntax.merge.trees import Import, shape


@lru_cache(maxsize=4)
def rebindings(base: ast.AST, changed: ast.AST) -> dict[str, list[ast.stmt]]:
    """By name, the statements that give it the meaning which it has in the module `changed`.

    They follow the name's own statement and leave that alone, since it may import much else.
    """
    ours, theirs = bindings(base), bindings(changed)
    # Walking a long module is slow, and for most changes no name is left that needs it.
    ours = {name: own for name, own in ours.items() if _may_differ(own, theirs.get(name, []))}
    read = _names_read(ast.walk(changed)) if ours else set()
    if ours.keys().isdisjoint(read | theirs.keys()):
        return {}
    unbound = _unbound(changed)
    hints = read - _names_read(trees.walk(changed))
    found = {}
    for name, own in ours.items():
        old = theirs.get(name, [])
        if name in unbound:
            undoing = f"from builtins import {name}" if hasattr(builtins, name) else f"del {name}"
            found[name] = ast.parse(undoing).body
        elif name not in hints and any(isinstance(statement, Import) for statement in own + old):
            found[name] = old if _meaning(own) != _meaning(old) else []
    return {name: statements for name, statements in found.items() if statements}


def _may_differ(own: list[ast.stmt], old: list[ast.stmt]) -> bool:
    is_imported = any(isinstance(statement, Import) for statement in own + old)
    return not old or (is_imported and _meaning(own) != _meaning(old))


def bindings(module: ast.AST) -> dict[str, list[ast.stmt]]:
    """By name, its definitions. An import is cut down to that name."""
    found: dict[str, list[ast.stmt]] = {}
    for statement in trees.fields(module)["body"]:
        if isinstance(statement, Import):
            for alias in statement.names:
                [name] = scopes.bound(alias)
                found.setdefault(name, []).append(trees.changed(statement, names=[alias]))
        elif scopes.is_definition(statement) and not scopes.is_for_typing(statement):
            for name in scopes.bound(statement):
                found.setdefault(name, []).append(statement)
    found.pop("*", None)
    return found


def _meaning(statements: list[ast.stmt]) -> set[object]:
    """`import a.b` and `import a.c` both make `a` the same package."""
    return {
        statement.names[0].name.partition(".")[0]
        if isinstance(statement, ast.Import) and not statement.names[0].asname
        else shape(statement)
        for statement in statements
    }


def _names_read(nodes: Iterable[ast.AST]) -> set[str]:
    return {node.id for node in nodes if isinstance(node, ast.Name)}


def _unbound(module: ast.AST) -> set[str]:
    """The names that it reads and does not define: the built-in ones, and any that are missing."""
    running = [x for x in trees.fields(module)["body"] if not scopes.is_for_typing(x)]
    defined = scopes.bound(ast.Module(running, []), inside=True)
    missing = _names_read(trees.walk(module)) - defined
    return set() if "*" in defined else {name for name in missing if not name.startswith("__")}

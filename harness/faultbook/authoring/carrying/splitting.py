"""A change to a module, as changes to its units. What bears on no behaviour is left out."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace

from faultbook.authoring.carrying import trees
from faultbook.authoring.carrying.scopes import bound
from faultbook.authoring.carrying.trees import Function, shape
from faultbook.authoring.carrying.units import Unit, defined_name, units_of

Scope = ast.Module | ast.ClassDef


@dataclass(frozen=True)
class UnitChange:
    base: Unit
    """A module or a class holds only the statements that are not followed apart."""
    changed: ast.AST
    module: ast.Module
    """The whole of the changed text."""
    forced: bool = False
    """Whether later work has been overwritten on its way here."""


def unit_changes(path: str, base: str, changed: str) -> Iterator[UnitChange]:
    """A definition that only `base` has is left in place, since other code may need it by now."""
    theirs = {each.name: each for each in units_of(path, changed)}
    for unit in units_of(path, base):
        other = theirs.get(unit.name)
        if other is None or unit.text == other.text:
            continue
        ours, new = unit.node, other.node
        if isinstance(ours, Function) and isinstance(new, Function):
            new = _keeping_options(ours, new)
        elif isinstance(ours, Scope) and isinstance(new, Scope):
            ours, new = _loose(ours, new, base, keep=True), _loose(new, ours, base, keep=False)
        if type(ours) is type(new) and shape(ours) != shape(new):
            yield UnitChange(_with_node(unit, ours), new, trees.tree_of(changed))


def _with_node(unit: Unit, node: Function | Scope) -> Unit:
    return unit if node is unit.node else replace(unit, node=node)


def _parameters(function: Function) -> tuple[set[str], set[str]]:
    """The names of those that are required, and of all."""
    found = function.args
    ordered = [*found.posonlyargs, *found.args]
    required = ordered[: len(ordered) - len(found.defaults)]
    required += [
        x for x, default in zip(found.kwonlyargs, found.kw_defaults, strict=True) if not default
    ]
    return {each.arg for each in required}, bound(found)


def _keeping_options(base: Function, changed: Function) -> Function:
    """An optional parameter stays: a caller that passes it would fail for that reason alone."""
    (required, ours), (_, theirs) = _parameters(base), _parameters(changed)
    if theirs < ours and required <= theirs:
        copy: Function = trees.changed(changed, args=base.args)
        return copy
    return changed


def with_body_of(today: Function, old: Function) -> Function:
    """Today's function with its decorators and docstring, and its parameters where they serve."""
    docstring = today.body[:1] if ast.get_docstring(today) else []
    body = old.body[1:] if ast.get_docstring(old) else old.body
    fits = _parameters(old)[1] <= _parameters(today)[1]
    copy: Function = trees.changed(
        today, args=today.args if fits else old.args, body=[*docstring, *body]
    )
    copy.__dict__["original"] = today
    return copy


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _names(statement: ast.stmt) -> set[str]:
    if isinstance(statement, Function | ast.ClassDef):
        return {defined_name(statement)}
    return bound(statement)


def _loose(scope: Scope, other: Scope, base: str, *, keep: bool) -> Scope:
    """The scope with just the statements to compare. `keep` is for the base's side."""
    shared = set().union(*map(_names, other.body))
    statements = []
    for statement in scope.body:
        names = _names(statement)
        apart = isinstance(statement, Function | ast.ClassDef)
        if not apart and any(isinstance(each, ast.alias) for each in ast.walk(statement)):
            continue  # an import comes back only if the changed code needs it
        if names <= shared:
            metadata = isinstance(scope, ast.Module) and any(map(_is_special, names))
            statements += [] if apart or metadata else [statement]
        elif isinstance(scope, ast.ClassDef) and (not keep or _overrides(scope, names, base)):
            statements.append(statement)
    copy: Scope = trees.changed(scope, body=statements)
    return copy


def _overrides(scope: ast.ClassDef, names: set[str], source: str) -> bool:
    """Whether a member acts by being there, in place of what the class would inherit."""
    inherits = any(ast.unparse(each) != "object" for each in scope.bases)
    return all(_is_special(name) or (inherits and f"self.{name}" not in source) for name in names)

"""A change to a module, as changes to its units. What bears on no behaviour is left out."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from faultbook.syntax.merge import trees
from faultbook.syntax.merge.imports import rebindings
from faultbook.syntax.merge.scopes import bound, is_definition, is_for_typing
from faultbook.syntax.merge.trees import Function, Import, shape
from faultbook.syntax.merge.units import Unit, defined_name, units_of
from faultbook.syntax.parsing import is_protocol_stub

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
    within_scope: list[str] = []
    for unit in units_of(path, base):
        other = theirs.get(unit.name)
        if other is None or unit.text == other.text:
            continue
        if f"{unit.name}.".startswith(tuple(within_scope)):
            continue
        ours, new = unit.node, other.node
        if isinstance(ours, Function) and isinstance(new, Function):
            owner = theirs.get(unit.name.rpartition(".")[0])
            if owner and is_protocol_stub(ours, owner.node) and is_protocol_stub(new, owner.node):
                continue
            new = _keeping_options(ours, new)
        elif isinstance(ours, Scope) and isinstance(new, Scope):
            unpaired = _unpaired(ours, new)
            within_scope += [f"{unit.name}.{name}.".lstrip(".") for name in unpaired]
            ours, new = _loose(ours, new, unpaired, base, other.text)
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
        copy: Function = trees.changed(changed, args=_with_defaults(base.args, changed.args))
        return copy
    return changed


def _with_defaults(parameters: ast.arguments, old: ast.arguments) -> ast.arguments:
    """The parameters, each with the default that it had in `old`, if it had one."""

    def optional(found: ast.arguments) -> list[tuple[ast.arg, ast.expr | None]]:
        ordered = [*found.posonlyargs, *found.args]
        last = ordered[len(ordered) - len(found.defaults) :]
        return list(
            zip([*last, *found.kwonlyargs], found.defaults + found.kw_defaults, strict=True)
        )

    then = {parameter.arg: default for parameter, default in optional(old)}
    values = [then.get(parameter.arg) or default for parameter, default in optional(parameters)]
    count = len(parameters.defaults)
    copy: ast.arguments = trees.changed(
        parameters, defaults=values[:count], kw_defaults=values[count:]
    )
    return copy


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


def _is_overload(statement: ast.stmt) -> bool:
    decorators = statement.decorator_list if isinstance(statement, Function) else []
    return any(ast.unparse(decorator).rpartition(".")[2] == "overload" for decorator in decorators)


def _kinds(scope: Scope) -> dict[str, list[type[ast.stmt]]]:
    """By name, the kind of each `def` or `class` that has it. Other statements add no kind."""
    found: dict[str, list[type[ast.stmt]]] = {}
    for statement in scope.body:
        is_unit = isinstance(statement, Function | ast.ClassDef) and not _is_overload(statement)
        for name in _names(statement):
            found.setdefault(name, []).extend([type(statement)] * is_unit)
    return found


def _unpaired(base: Scope, changed: Scope) -> set[str]:
    """The definitions that can't be paired by their names, and so are compared with their scope.

    Such a name is defined twice, as `_` is for `singledispatch`, or has changed its kind.
    """
    ours, theirs = _kinds(base), _kinds(changed)
    repeated = {name for side in (ours, theirs) for name, kinds in side.items() if kinds[1:]}
    return repeated | {name for name in ours.keys() & theirs.keys() if ours[name] != theirs[name]}


def _loose(
    base: Scope, changed: Scope, unpaired: set[str], source: str, changed_text: str
) -> tuple[Scope, Scope]:
    """Each side with just the statements to compare."""
    is_module = isinstance(base, ast.Module)
    rebound = set(rebindings(base, changed)) if is_module else set()
    shared = _kinds(base).keys() & _kinds(changed).keys()

    def is_compared(statement: ast.stmt, scope: Scope) -> bool:
        names = _names(statement)
        if is_for_typing(statement) or _is_overload(statement):
            return False
        if isinstance(statement, Import):
            return False  # it comes back if the changed code needs it, or as one of `rebindings`
        if not is_definition(statement):
            return True
        if names and names <= rebound:
            return False
        if names and is_module and all(map(_is_special, names)):
            # `__version__` is no behaviour, but a module's `__getattr__` acts by being there.
            return isinstance(statement, Function) and not names & shared
        if names & unpaired:
            return True
        if names & shared:
            return not isinstance(statement, Function | ast.ClassDef)
        if isinstance(scope, ast.ClassDef):
            return scope is changed or _acts_as_member(statement, scope, source, changed_text)
        return _is_registered(statement, scope)

    ours, theirs = (
        trees.changed(scope, body=[x for x in scope.body if is_compared(x, scope)])
        for scope in (base, changed)
    )
    return ours, theirs


def _acts_as_member(member: ast.stmt, scope: ast.ClassDef, source: str, old_text: str) -> bool:
    """Whether it acts by being there, as in place of what the class would inherit."""
    inherits = any(ast.unparse(each) != "object" for each in scope.bases)
    is_setting = isinstance(member, ast.Assign | ast.AnnAssign)  # as in a `class Meta`

    def acts(name: str) -> bool:
        word = name.partition(" ")[0]  # a setter's name has a suffix
        if _is_special(word) or re.search(rf"\b(?:self|cls)\.{word}\b", old_text):
            return True
        return f"self.{word}" not in source if inherits else is_setting and f".{word}" not in source

    return all(map(acts, _names(member)))


def _is_registered(statement: ast.stmt, module: ast.Module) -> bool:
    """Whether a function is only reached through an object of its module, as by `@app.route`."""
    if not isinstance(statement, Function):
        return False
    own = {name for other in module.body if not isinstance(other, Import) for name in _names(other)}
    owners = (ast.unparse(decorator).partition(".") for decorator in statement.decorator_list)
    return any(dot and owner in own for owner, dot, _ in owners) and not any(
        isinstance(node, ast.Name) and node.id == statement.name for node in ast.walk(module)
    )

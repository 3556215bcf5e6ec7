"""The names that code binds and needs, and bringing back those that a module has since lost."""

import ast
import builtins
from collections.abc import Iterator

from faultbook.syntax.merge import trees
from faultbook.syntax.merge.merging import Lost
from faultbook.syntax.merge.units import Unit

_GIVEN = {*dir(builtins), "__file__", "__class__", "__path__"}


def bound(node: ast.AST, *, inside: bool = False) -> set[str]:
    """What it binds in its own scope, or with `inside` in any."""
    found = set()
    match node:
        case ast.Name(name, ast.Store()) | ast.arg(name) | ast.ExceptHandler(name=str(name)):
            found.add(name)
        case ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
            found.add(name)
        case ast.alias(name, other):
            found.add(other or name.partition(".")[0])
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            found.add(name)
            if not inside:
                return found
    if isinstance(node, ast.Name | ast.Constant):
        return found
    return found.union(*(bound(child, inside=inside) for child in trees.children(node)))


def needed(node: ast.AST) -> set[str]:
    """The names that it reads and does not bind."""
    read = {each.id for each in trees.walk(node) if isinstance(each, ast.Name)}
    return read - bound(node, inside=True) - _GIVEN


def is_definition(statement: ast.AST) -> bool:
    """Whether all that it does is to give names a meaning, if only under a condition."""
    match statement:
        case ast.Assign() | ast.AnnAssign():
            targets = trees.fields(statement)["targets"]
            parts = (node for target in targets for node in ast.walk(target))
            return not any(isinstance(part, ast.Attribute | ast.Subscript) for part in parts)
        case ast.If() | ast.Try() | ast.ExceptHandler():
            fields = trees.fields(statement).items()
            blocks = (value for name, value in fields if trees.is_block(name, value))
            return all(is_definition(inner) for block in blocks for inner in block)
    return isinstance(statement, trees.Function | ast.ClassDef | trees.Import)


def is_for_typing(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If) and not statement.orelse:
        return ast.unparse(statement.test).rpartition(".")[2] == "TYPE_CHECKING"
    return False


def definitions_for(merged: ast.AST, unit: Unit, origin: ast.Module) -> list[str]:
    """The statements of `origin` that the unit's module would lack for `merged`. Raises `Lost`."""
    present = bound(trees.tree_of(unit.source)) | needed(unit.node)
    due, statements = sorted(needed(merged) - present), list[str]()
    while due:
        name = due.pop()
        if name in present:
            continue
        present.add(name)
        if statement := next(_binding(origin, name), None):
            statements.insert(0, ast.unparse(statement))
            due += sorted(needed(statement) & bound(origin))
        elif name not in needed(origin):  # otherwise, that it is missing is the change
            raise Lost(f"the code that it changed needs `{name}`, which is gone")
    return statements


def _binding(module: ast.Module, name: str) -> Iterator[ast.stmt]:
    for statement in reversed(module.body):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            aliases = [each for each in statement.names if name in bound(each)]
            yield from [trees.changed(statement, names=aliases)] if aliases else []
        elif name in bound(statement):
            yield without_hints(statement)


def without_hints(statement: ast.stmt) -> ast.stmt:
    """Hints would need names of their own."""
    copy = ast.parse(ast.unparse(statement)).body[0]
    for node in ast.walk(copy):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, trees.Function):
            node.returns = None
    if isinstance(copy, ast.AnnAssign) and copy.value:
        return ast.Assign([copy.target], copy.value, lineno=0)
    return copy


def own_attributes(module: ast.Module) -> set[str]:
    """The attributes and methods that a module's own code defines."""
    found = set()
    for node in ast.walk(module):
        match node:
            case ast.Attribute(_, name, ast.Store()):
                found.add(name)
            case ast.ClassDef(body=body):
                found.update(*map(bound, body))
    return found

"""The functions and methods through which a change can be called."""

import ast
from collections.abc import Iterator

from faultbook.history.fixes.fix import PutBack
from faultbook.records.builds import build
from faultbook.records.project import Project
from faultbook.syntax.parsing import Function, parse
from faultbook.vcs.changes import text_or_empty


def entries(project: Project, bug: PutBack) -> list[tuple[str, str]]:
    """The path and name of each, the public ones first.

    A changed constant or private helper is also reached through those in its module that name it.
    """
    tree = parse(text_or_empty(bug.path, project.read))
    broken = parse(build(bug.failure, bug.repair, project.read).source)
    hidden = {name for name, _ in _constants(tree) ^ _constants(broken)}
    hidden |= {name for path, name in bug.functions if path == bug.path and name[0] == "_"}
    users = [
        (bug.path, name)
        for name, function in _functions(tree)
        if any(isinstance(node, ast.Name) and node.id in hidden for node in ast.walk(function))
    ]
    changed = [(path, name) for path, name in bug.functions if name.count(".") < 2]
    named = [(p, name) for p, name in changed if all(map(str.isidentifier, name.split(".")))]
    return sorted(dict.fromkeys(named + users), key=lambda function: function[1].startswith("_"))


def _constants(tree: ast.Module) -> set[tuple[str, str]]:
    """Each name that the module assigns, with the code of its value."""
    found = set()
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                found.add((name, ast.dump(value) if value else ""))
    return found


def _functions(tree: ast.Module) -> Iterator[tuple[str, Function]]:
    for node in tree.body:
        if isinstance(node, Function):
            yield node.name, node
        elif isinstance(node, ast.ClassDef):
            methods = (member for member in node.body if isinstance(member, Function))
            yield from ((f"{node.name}.{member.name}", member) for member in methods)

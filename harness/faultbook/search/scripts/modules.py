"""A file of the suite as the search reads it: what its names stand for, and its tests."""

import ast
import builtins
import contextlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from importlib.util import resolve_name
from typing import Any, NamedTuple

from faultbook.search.scripts.language import qualified
from faultbook.search.syntax import Definition, bound_in, free_names, fresh, in_scope, lines_of
from faultbook.syntax.parsing import Function, parse

_MOST_INLINED = 150  # Lines. A larger definition, with all that it needs, is imported instead.
_FIXTURE = re.compile(r"(\w+\.)?fixture\b")

ImportedName = tuple[str, str, str]
"""A module, a name in it, and an alias. The last two may be empty."""


class Test(NamedTuple):
    module: "Module"
    owner: ast.ClassDef | None
    function: Function

    @property
    def id(self) -> str:
        owner = [self.owner.name] if self.owner else []
        return "::".join([self.module.path, *owner, self.function.name])


def imports_in(node: ast.AST) -> Iterator[ImportedName]:
    if isinstance(node, ast.Import):
        yield from ((name.name, "", name.asname or "") for name in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = "." * node.level + (node.module or "")
        yield from ((module, name.name, name.asname or "") for name in node.names)


def local_name(imported: ImportedName) -> str:
    module, member, alias = imported
    return alias or member or module.partition(".")[0]


def copied(node: ast.stmt) -> Any:
    """By way of its text, which is quicker than a deep copy."""
    return fresh(ast.unparse(node))


def fixture_decorator(node: ast.AST) -> ast.expr | None:
    decorators = node.decorator_list if isinstance(node, Function) else ()
    return next((x for x in decorators if _FIXTURE.match(ast.unparse(x))), None)


def _receiver(node: ast.stmt) -> str | None:
    """The variable that a statement such as `app.add(…)` or `app.debug = True` changes."""
    match node:
        case ast.Expr(ast.Call(inner)) | ast.Assign([ast.Attribute() | ast.Subscript() as inner]):
            part: ast.expr = inner
            while isinstance(part, ast.Attribute | ast.Subscript):
                part = part.value
            return part.id if isinstance(part, ast.Name) and part is not inner else None
    return None


class Module:
    def __init__(self, path: str, name: str, text: str) -> None:
        self.path, self.name, self.rows = path, name, text.split("\n")
        self.body = parse(text).body
        self.imports: dict[str, str] = {}
        """Qualified names, by the module's own."""
        self.spellings: dict[str, ImportedName] = {}
        """How it imports each of those."""
        self.definitions: dict[str, list[ast.stmt]] = defaultdict(list)
        """The statements that make each other name what it is."""
        self.fixtures = {
            x.name: x for x in self.body if isinstance(x, Function) and fixture_decorator(x)
        }
        package = name if path.endswith("__init__.py") else name.rpartition(".")[0]
        for imported in (x for node in in_scope(self.body) for x in imports_in(node)):
            module, member, alias = imported
            with contextlib.suppress(ImportError):  # a relative one outside a package
                home = resolve_name(module, package) if member or alias else local_name(imported)
                self.imports.setdefault(local_name(imported), qualified(home, member))
                self.spellings.setdefault(qualified(home, member), imported)
        for node in self.body:
            if isinstance(node, Definition | ast.Assign | ast.AnnAssign):
                for bound in bound_in([node]):
                    self.definitions[bound].append(node)
            if (receiver := _receiver(node)) and receiver in self.definitions:
                self.definitions[receiver].append(node)
        self._closures: dict[str, list[ast.stmt]] = {}

    def tests(self) -> Iterator[Test]:
        for node in self.body:
            owner = node if isinstance(node, ast.ClassDef) else None
            for member in owner.body if owner else [node]:
                is_test = isinstance(member, Function) and member.name.startswith("test")
                if is_test and isinstance(member, Function) and not fixture_decorator(member):
                    yield Test(self, owner, member)

    def text_of(self, node: ast.stmt) -> str:
        lines = lines_of(node)
        return "\n".join(self.rows[lines.start - 1 : lines.stop - 1])

    def value_of(self, node: ast.expr) -> ast.expr:
        """The node itself, or for the name of a table, the table."""
        match self.definitions.get(node.id, ()) if isinstance(node, ast.Name) else ():
            case [ast.Assign([ast.Name()], value) | ast.AnnAssign(value=ast.expr() as value)]:
                return value
        return node

    def ancestry(self, owner: ast.ClassDef) -> list[ast.ClassDef]:
        """The class after those of its bases that the module defines."""
        names = (base.id for base in reversed(owner.bases) if isinstance(base, ast.Name))
        bases = (node for name in names for node in self.definitions.get(name, ()))
        earlier = [x for x in bases if isinstance(x, ast.ClassDef) and x.lineno < owner.lineno]
        return [*(ancestor for base in earlier for ancestor in self.ancestry(base)), owner]

    def _closure(self, name: str) -> list[ast.stmt]:
        if name not in self._closures:
            found: dict[ast.stmt, None] = {}
            waiting = [name]
            while waiting:
                new = [x for x in self.definitions.get(waiting.pop(), ()) if x not in found]
                found |= dict.fromkeys(new)
                waiting += {free.id for free in free_names(new)}
            self._closures[name] = list(found)
        return self._closures[name]

    def definitions_for(self, nodes: Iterable[ast.AST], bound: Collection[str]) -> list[ast.stmt]:
        """Copies of the module's short definitions that the nodes need, in its own order.

        As statements of the script they can be varied and shrunk, and the test stands by itself.
        """
        needed: set[ast.stmt] = set()
        for name in {free.id for free in free_names(nodes)}.difference(bound):
            closure = self._closure(name)
            if sum(len(lines_of(node)) for node in closure) <= _MOST_INLINED:
                needed.update(closure)
        return [copied(node) for node in sorted(needed, key=lambda node: node.lineno)]

    def qualify(self, nodes: Sequence[ast.AST], bound: Collection[str] = ()) -> None:
        """Each name that they neither bind nor are given then says where it comes from."""
        for name in free_names(nodes, frozenset(bound_in(nodes).union(bound))):
            if name.id in self.imports:
                name.id = self.imports[name.id]
            elif name.id in self.definitions or not _is_known(name.id):
                name.id = qualified(self.name, name.id)

    def expression(self, node: ast.expr) -> str:
        """Qualified."""
        self.qualify([copy := copied(ast.Expr(node))])
        return ast.unparse(copy)


def _is_known(name: str) -> bool:
    return hasattr(builtins, name) or name.startswith("__") or not name.isascii()

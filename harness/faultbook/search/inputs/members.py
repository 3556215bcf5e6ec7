"""What can be done with an entry, read from the text of its module."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from faultbook.search.inputs.clues import Parameter, parameters
from faultbook.search.inputs.hints import Hints
from faultbook.syntax.parsing import find_function, parse

_PROTOCOLS = "call len getitem setitem delitem contains iter next bool str repr eq lt add sub mul"
_SPECIAL = {f"__{name}__" for name in _PROTOCOLS.split()}


@dataclass(frozen=True)
class Member:
    name: str
    parameters: Sequence[Parameter] | None = None
    """None for one that is read, and not called."""
    stored: bool = False
    """It is a plain attribute, which says more of how the class works than of what it does."""


@dataclass(frozen=True)
class Interface:
    parameters: Sequence[Parameter] = ()
    """The entry's own."""
    members: dict[str, Member] = field(default_factory=dict)
    """Those of a class."""
    focus: str = ""
    """The member that matters most, if one does."""

    def shared_with(self, other: "Interface") -> "Interface":
        """Without the members that another version lacks, which would differ for that alone."""
        kept = {*other.members, self.focus}
        return replace(self, members={k: v for k, v in self.members.items() if k in kept})


def read_interface(source: str, entry: str, focus: str = "") -> Interface:
    """A class has its public members and its `focus`, with those of its bases in this module."""
    module, _, name = entry.rpartition(":")
    tree = parse(source)
    hints = Hints(tree, module)
    if function := find_function(tree, name):
        return Interface(parameters(hints, function.args, bound=_is(function, "classmethod")))
    if name not in hints.classes:
        return Interface()
    owner = hints.classes[name]
    members = {name: Member(name, stored=True) for name in hints.fields(owner)}
    for ancestor in hints.lineage(owner):
        members |= {member.name: member for member in _members(hints, ancestor)}
    public = {k: v for k, v in members.items() if k[0] != "_" or k in _SPECIAL}
    if focus in members and focus.endswith("__") and focus not in ("__init__", "__post_init__"):
        public[focus] = members[focus]
    constructor = parameters(hints, hints.constructor(owner), bound=True)
    return Interface(constructor, public, focus if focus in public else "")


def split_method(source: str, entry: str) -> tuple[str, str]:
    """`Class.method` as the class and the method, if that needs an object. Else the entry alone."""
    owner, _, name = entry.rpartition(".")
    path = entry.rpartition(":")[2]
    if path.count(".") != 1:
        return entry, ""
    tree = parse(source)
    function = find_function(tree, path)
    if function and _is(function, "classmethod", "staticmethod"):
        return entry, ""
    inherited = name in read_interface(source, owner).members
    return (owner, name) if function or inherited else (entry, "")


def _is(function: ast.FunctionDef | ast.AsyncFunctionDef, *decorators: str) -> bool:
    return any(ast.unparse(decorator).endswith(decorators) for decorator in function.decorator_list)


def _members(hints: Hints, owner: ast.ClassDef) -> Iterator[Member]:
    methods = [node for node in owner.body if isinstance(node, ast.FunctionDef)]
    for node in (node for method in methods for node in ast.walk(method)):
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                yield Member(name, stored=True)
    for method in methods:
        if _is(method, "property"):
            yield Member(method.name)
        elif not _is(method, "classmethod", "staticmethod", ".setter", ".deleter"):
            yield Member(method.name, parameters(hints, method.args, bound=True))

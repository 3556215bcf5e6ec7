"""Values that a type hint allows, worked out from the text of its module."""

import ast
import contextlib
import datetime
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Any

from faultbook.search.variation.parts import is_number
from faultbook.values.plain import Array, Recipe

_VECTORS = [Array([1.5, -2.0, 0.25], [3]), Array([3.0, 0.0], [2])]
_SAMPLES: dict[str, list[Any]] = {
    "int": [3, 1, 0, -2, 10, 7],
    "float": [1.5, 0.25, 0.0, -2.5, 10.0],
    "str": ["abc", "a", "", "Hello, World 42", "b a"],
    "bool": [True, False],
    "bytes": [b"abc", b"", b"\x00\xff"],
    "complex": [1 + 2j, -0.5j],
    "decimal": [Decimal("1.50"), Decimal("-2"), Decimal("0.125")],
    "fraction": [Fraction(1, 2), Fraction(-7, 3)],
    "date": [datetime.date(2024, 2, 28), datetime.date(2023, 12, 31)],
    "datetime": [datetime.datetime(2024, 2, 28, 12, 30), datetime.datetime(2023, 12, 31)],
    "timedelta": [
        Recipe("datetime:timedelta", kwargs={"days": days, "seconds": seconds})
        for days, seconds in ((0, 90), (400, 0))
    ],
    "none": [None],
    "ndarray": _VECTORS,
    "arraylike": _VECTORS,
}
_MAX_DEPTH = 6  # A type may refer to itself.


class Hints:
    """`module` is how a `!call` names the module, and is empty for the repair's own."""

    def __init__(self, tree: ast.Module, module: str = "") -> None:
        self._prefix = f"{module}:" if module else ""
        self.classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
        self._aliases = {
            node.targets[0].id: node.value
            for node in tree.body
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        }

    def lineage(self, owner: ast.ClassDef) -> list[ast.ClassDef]:
        """The class, after those of its bases that this module defines."""
        named = (ast.unparse(base).partition("[")[0] for base in reversed(owner.bases))
        bases = [self.classes[name] for name in named if name in self.classes]
        earlier = (self.lineage(base) for base in bases if base.lineno < owner.lineno)
        return [*chain(*earlier), owner]

    def fields(self, owner: ast.ClassDef) -> dict[str, ast.AnnAssign]:
        """Of a dataclass or a named tuple."""
        return {
            ast.unparse(node.target): node
            for ancestor in self.lineage(owner)
            if ancestor.decorator_list or "NamedTuple" in "".join(map(ast.unparse, ancestor.bases))
            for node in ancestor.body
            if isinstance(node, ast.AnnAssign) and "ClassVar" not in ast.unparse(node.annotation)
        }

    def constructor(self, owner: ast.ClassDef) -> ast.arguments:
        """With `self`, as for any method."""
        for node in reversed([node for ancestor in self.lineage(owner) for node in ancestor.body]):
            if isinstance(node, ast.FunctionDef) and node.name in ("__init__", "__new__"):
                return node.args
        fields = {k: v for k, v in self.fields(owner).items() if "init=False" not in ast.unparse(v)}
        names = [ast.arg(name, node.annotation) for name, node in fields.items()]
        defaults = [node.value for node in fields.values()]
        return ast.arguments([], [ast.arg("self")], None, names, defaults, None, [])

    def is_closed(self, hint: ast.expr | None) -> bool:
        """Whether its samples are all the values that it allows."""
        match hint:
            case ast.Name(name) if isinstance(self._aliases.get(name), ast.Subscript):
                return self.is_closed(self._aliases[name])
            case ast.BinOp(left, ast.BitOr(), right):
                return self.is_closed(left) and self.is_closed(right)
            case ast.Subscript(ast.Name(name) | ast.Attribute(_, name), inside):
                return name == "Literal" or (name == "Optional" and self.is_closed(inside))
        return isinstance(hint, ast.Constant) and hint.value is None

    def samples(self, hint: ast.expr | None, depth: int = 0) -> list[Any]:
        def inner(node: ast.expr) -> list[Any]:
            return self.samples(node, depth + 1)

        match hint:
            case _ if depth > _MAX_DEPTH:
                return []
            case ast.Constant(str(text)):
                with contextlib.suppress(SyntaxError, ValueError):
                    return inner(ast.parse(text, mode="eval").body)
            case ast.Constant(None):
                return [None]
            case ast.BinOp(left, ast.BitOr(), right):
                return inner(left) + inner(right)
            case ast.Name(name) if name in self._aliases:
                return inner(self._aliases[name])
            case ast.Name(name) if name in self.classes:
                return self._instances(self.classes[name], depth)
            case ast.Name(name) | ast.Attribute(_, name):
                return _SAMPLES.get(name.lower()) or _containers(name.lower(), [])
            case ast.Subscript(ast.Name(name) | ast.Attribute(_, name), inside):
                items = inside.elts if isinstance(inside, ast.Tuple) else [inside]
                if name == "Literal":
                    return [value for item in items for value in literal(item)]
                return _generic(name, [inner(item) for item in items])
        return []

    def _instances(self, owner: ast.ClassDef, depth: int) -> list[Recipe]:
        """The members of an enum, or objects made from samples of their own parameters."""
        entry = self._prefix + owner.name
        bases = [ast.unparse(base) for ancestor in self.lineage(owner) for base in ancestor.bases]
        if any(base.endswith(("Enum", "Flag")) for base in bases):
            targets = (node.targets[0] for node in owner.body if isinstance(node, ast.Assign))
            names = [target.id for target in targets if isinstance(target, ast.Name)]
            return [Recipe(f"{entry}.{name}") for name in names if name[0] != "_"]
        if any(base.partition("[")[0].endswith(("Protocol", "ABC")) for base in bases):
            return []
        columns: dict[str, list[Any]] = {}
        for argument, default in with_defaults(self.constructor(owner))[1:]:
            found = self.samples(argument.annotation, depth + 2)
            if found:
                # The first two numbers are positive, as most fields must be.
                columns[argument.arg] = found[:2] if is_number(found[0]) else found[:6]
            elif default is None:
                return []
        return [
            Recipe(
                entry, kwargs={name: column[at % len(column)] for name, column in columns.items()}
            )
            for at in range(max(map(len, columns.values()), default=1))
        ]


def with_defaults(given: ast.arguments) -> list[tuple[ast.arg, ast.expr | None]]:
    """Each named parameter, the positional ones first."""
    positional = given.posonlyargs + given.args
    defaults = [None] * (len(positional) - len(given.defaults)) + [*given.defaults]
    return list(zip(positional + given.kwonlyargs, defaults + given.kw_defaults, strict=True))


def literal(node: ast.expr | None) -> list[Any]:
    """Its value, if it is a literal."""
    with contextlib.suppress(ValueError, TypeError):
        return [ast.literal_eval(node)] if node else []
    return []


def _generic(name: str, inner: list[list[Any]]) -> list[Any]:
    """Samples of `name[A, B]`, from those of A and of B."""
    if name in ("Union", "Annotated"):
        return list(chain(*inner))
    if name == "Optional":
        return [*chain(*inner), None]
    if name.lower() == "tuple" and all(inner):
        return [tuple(column[at % len(column)] for column in inner) for at in range(5)]
    return _SAMPLES.get(name.lower()) or _containers(name.lower(), inner)


def _containers(name: str, inner: list[list[Any]]) -> list[Any]:
    first = (inner[0] if inner else []) or _SAMPLES["str" if name == "dict" else "int"]
    rows = [first[:3], first[::-1] + first[-1:], first[:1], []]
    with contextlib.suppress(TypeError):
        if name in ("list", "sequence", "iterable", "collection", "mutablesequence"):
            return rows
        if name in ("tuple", "set", "frozenset"):
            return [tuple(row) if name == "tuple" else set(row) for row in rows]
        if name in ("dict", "mapping", "mutablemapping"):
            values = (inner[-1] if inner else []) or _SAMPLES["int"]
            return [dict(zip(row, values * 9, strict=False)) for row in rows]
    return []

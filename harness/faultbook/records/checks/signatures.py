"""The names that an `ensures` has for a call's arguments, read from a source without running it.

They are the repair's, so another implementation may call its parameters what it likes.
"""

import ast
import contextlib
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from faultbook.records.model import Implementation, ParameterList, Reader
from faultbook.records.parts import clean_path

ENTRY = ""
"""The key of the entry's own parameters. Those of a method are under its name."""

_Definitions = dict[str, ast.stmt]


def bind(
    parameters: ParameterList | None, args: Sequence[Any], kwargs: Mapping[str, Any]
) -> dict[str, Any]:
    """The arguments by name. `args` and `kwargs` are there even if no signature is known."""
    names: dict[str, Any] = {"args": list(args), "kwargs": dict(kwargs)}
    if parameters:
        names |= parameters.defaults
        names |= zip(parameters.positional, args, strict=False)
        if parameters.rest:
            names[parameters.rest] = tuple(args[len(parameters.positional) :])
        if parameters.extra:
            names[parameters.extra] = {
                name: value for name, value in kwargs.items() if name not in parameters.names
            }
    return names | dict(kwargs)


def read_signatures(entry: str, like: Implementation, read: Reader) -> dict[str, ParameterList]:
    """`like` is the repair, or the failure if that is withheld. A missing file gives none."""
    probe, _, name = entry.rpartition(":")
    if not probe and like.source is not None:
        return signatures_in(like.source, name)
    stem = probe.replace(".", "/")
    paths = [f"{root}{stem}{end}" for root in ("", "src/") for end in (".py", "/__init__.py")]
    for path in paths if probe else [clean_path(like.file or "")]:
        with contextlib.suppress(OSError):
            return signatures_in(read(path), name)
    return {}


def signatures_in(source: str | bytes, entry: str) -> dict[str, ParameterList]:
    """Of the entry, and of the methods of what it makes."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    module = _definitions(tree.body)
    *owners, name = entry.split(".")
    owner = module.get(owners[0]) if owners else None
    found = (_members(owner, module) if isinstance(owner, ast.ClassDef) else module).get(name)
    made = found if isinstance(found, ast.ClassDef) else owner
    # A function may return an object of any class here, so only a method that they agree on counts.
    classes = [made] if made else ast.walk(tree)
    seen: dict[str, list[ParameterList]] = {}
    for candidate in classes:
        for method, node in _members(candidate, module).items():
            if isinstance(node, ast.FunctionDef):
                seen.setdefault(method, []).append(_parameters(node, module, method=True))
    signatures = {
        name: lists[0] for name, lists in seen.items() if lists.count(lists[0]) == len(lists)
    }
    constructor = signatures.pop("__init__", None)
    if isinstance(found, ast.FunctionDef):
        signatures[ENTRY] = _parameters(found, module, method=bool(owners))
    elif isinstance(found, ast.ClassDef):
        signatures[ENTRY] = constructor or _fields(_members(found, module), module)
    return signatures


def _definitions(body: Sequence[ast.stmt]) -> _Definitions:
    found: _Definitions = {}
    for node in body:
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name):
                found[name] = node
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                found[name] = node
    return found


def _members(node: ast.AST, module: _Definitions) -> _Definitions:
    """Of a class, with those of its bases in this module."""
    if not isinstance(node, ast.ClassDef):
        return {}
    found: _Definitions = {}
    for base in reversed(node.bases):
        parent = module.get(ast.unparse(base))
        # A base is defined earlier. Without this test, `class A(A)` would recurse for ever.
        if parent and parent.lineno < node.lineno:
            found |= _members(parent, module)
    return found | _definitions(node.body)


def _parameters(function: ast.FunctionDef, module: _Definitions, method: bool) -> ParameterList:
    listed = function.args
    positional = [parameter.arg for parameter in (*listed.posonlyargs, *listed.args)]
    keywords = [parameter.arg for parameter in listed.kwonlyargs]
    written = dict(zip(reversed(positional), reversed(listed.defaults), strict=False))
    defaults = _constants(written | dict(zip(keywords, listed.kw_defaults, strict=True)), module)
    if method and "staticmethod" not in map(ast.unparse, function.decorator_list):
        positional = positional[1:]
    rest, extra = (
        parameter.arg if parameter else None for parameter in (listed.vararg, listed.kwarg)
    )
    return ParameterList(tuple(positional), tuple(keywords), dict(defaults), rest, extra)


def _fields(members: _Definitions, module: _Definitions) -> ParameterList:
    """Of a dataclass or a named tuple."""
    fields = {
        name: node.value
        for name, node in members.items()
        if isinstance(node, ast.AnnAssign) and "ClassVar" not in ast.unparse(node.annotation)
        if "init=False" not in ast.unparse(node)
    }
    return ParameterList(tuple(fields), (), dict(_constants(fields, module)))


def _constants(
    defaults: Mapping[str, ast.expr | None], module: _Definitions
) -> Iterator[tuple[str, Any]]:
    """The defaults that are literals, or names of literals."""
    for name, node in defaults.items():
        if isinstance(node, ast.Name):
            node = getattr(module.get(node.id), "value", None)
        if node:
            with contextlib.suppress(ValueError, TypeError):
                yield name, ast.literal_eval(node)

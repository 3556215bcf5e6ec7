"""Telling a fix that concerns only another Python or platform, which no test here can guard."""

import ast
import contextlib
import os
import platform
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from faultbook.syntax.merge.trees import shape
from faultbook.syntax.parsing import parse
from faultbook.vcs.lineage import imports

_ASKS = re.compile(r"\bsys\.(?:version_info|platform|implementation)|\bos\.name|\bplatform\.")
_ARITHMETIC = (
    *(ast.Constant, ast.Tuple, ast.List, ast.Set, ast.Subscript, ast.Slice, ast.Compare),
    *(ast.UnaryOp, ast.unaryop, ast.cmpop, ast.Load),
)
_PLATFORMS = {
    "win32": r"\bWindows\b|(?i:\b(?:on windows|win32)\b)",
    "darwin": r"(?i)\b(?:mac ?os|os ?x|darwin)\b",
    "pypy": r"(?i)\bpypy",
}
_PYTHON = re.compile(r"(?i)\b(?:py(?:thon)? ?|(?:on|under) (?=3\.))(3)\.?(\d\d?)\b")
_RELEASE = re.compile(r"\b([A-Za-z]\w+) [<>=]* ?v?\d+\.\d+")
_DEPRECATION = re.compile(r"\b(?:\w*Deprecation|RemovedIn\w+)Warning")

Texts = Sequence[tuple[str, str]]
"""The changed files, today and with the bug."""


def concerns(title: str, texts: Texts, modules: Iterable[str], version: str) -> str | None:
    """A sentence that says so. `version` is that of the project's Python."""
    numbers = tuple(map(int, re.findall(r"\d+", version)[:3]))
    here = f"Python {numbers[0]}.{numbers[1]} on {sys.platform}"
    facts = _facts(numbers)
    sources = list(modules)
    for source in filter(_ASKS.search, sources):
        facts |= _Folder(facts).flags(source)
    folder = _Folder(facts)
    plain = _Folder({})  # code that is dead everywhere concerns no platform
    if folder.is_same(texts) and not plain.is_same(texts):
        return f"it concerns only another Python or platform: for {here}, the code is the same"
    others = (
        rule
        for name, rule in _PLATFORMS.items()
        if name not in (sys.platform, sys.implementation.name)
    )
    named = [found[0] for rule in others if (found := re.search(rule, title))]
    named += [x[0] for x in _PYTHON.finditer(title) if (int(x[1]), int(x[2])) != numbers[:2]]
    if named:
        sign = f'its title says "{named[0]}", and this is {here}'
        return f"it may concern only another Python or platform: {sign}"
    releases = _RELEASE.finditer(title)
    named = [x[0] for x in releases if any(imports(source, x[1].lower()) for source in sources)]
    if named := named + _DEPRECATION.findall(title):
        return f'it may concern only another release of what it uses: its title says "{named[0]}"'
    return None


def _facts(version: tuple[int, ...]) -> dict[str, object]:
    return {
        "sys.version_info": (*version, "final", 0),
        "sys.version_info.major": version[0],
        "sys.version_info.minor": version[1],
        "sys.platform": sys.platform,
        "sys.implementation.name": sys.implementation.name,
        "os.name": os.name,
        "platform.system()": platform.system(),
        "platform.python_implementation()": platform.python_implementation(),
    }


def _is_fact(node: object) -> bool:
    return isinstance(node, ast.Constant) and node.kind == "fact"


def _fact(value: Any) -> ast.Constant:
    return ast.Constant(value, "fact")


class _Folder(ast.NodeTransformer):
    """Puts in what is known of this Python, and takes out the code that can then never run."""

    def __init__(self, facts: Mapping[str, object]) -> None:
        self._facts = facts

    def is_same(self, texts: Texts) -> bool:
        return all(self._folded(today) == self._folded(bug) for today, bug in texts)

    def _folded(self, source: str) -> object:
        """What is not Python stays as it is."""
        tree = parse(source)
        return shape(self.visit(tree)) if tree.body else source

    def flags(self, source: str) -> dict[str, object]:
        """Such as `WINDOWS = os.name == "nt"`, by which other modules ask."""
        found: dict[str, object] = {}
        for statement in self.visit(parse(source)).body:
            match statement:
                case ast.Assign([ast.Name(name)], ast.Constant(bool(value), "fact")):
                    found[name] = value
                case ast.AnnAssign(ast.Name(name), _, ast.Constant(bool(value), "fact")):
                    found[name] = value
        return found

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Name | ast.Attribute | ast.Call):
            name = ast.unparse(node)
            name = name if name in self._facts else name.rpartition(".")[2]
            if name in self._facts and not isinstance(getattr(node, "ctx", None), ast.Store):
                return _fact(self._facts[name])
        return self._simplified(_without_dead_ends(self.generic_visit(node)))

    def _simplified(self, node: ast.AST) -> Any:
        match node:
            case ast.If(ast.Constant(value, "fact")) | ast.IfExp(ast.Constant(value, "fact")):
                return node.body if value else node.orelse
            case ast.BoolOp(operator, [ast.Constant(value, "fact") as first, *rest]):
                if bool(value) == isinstance(operator, ast.Or):
                    return first
                return self._simplified(ast.BoolOp(operator, rest)) if rest[1:] else rest[0]
            case ast.Call(ast.Attribute(ast.Constant(str(text), "fact"), "startswith"), [prefix]):
                with contextlib.suppress(ValueError, TypeError):
                    return _fact(text.startswith(ast.literal_eval(prefix)))
            case ast.Compare() | ast.Subscript() | ast.UnaryOp():
                parts = list(ast.walk(node))
                if any(map(_is_fact, parts)) and all(isinstance(x, _ARITHMETIC) for x in parts):
                    # Only literals are left, so this runs none of the project's code.
                    with contextlib.suppress(TypeError, ValueError, IndexError):
                        return _fact(eval(ast.unparse(node), {}))
        return node


def _without_dead_ends(node: ast.AST) -> ast.AST:
    """Each of its blocks ends at its first `return` or `raise`."""
    for _, block in ast.iter_fields(node):
        for at, item in enumerate(block if isinstance(block, list) else ()):
            if isinstance(item, ast.Return | ast.Raise):
                del block[at + 1 :]
                break
    return node

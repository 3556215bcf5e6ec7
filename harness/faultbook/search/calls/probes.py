"""The project's files, beside the repair's own, in which a call of the entry does its work."""

import ast
import contextlib
from collections.abc import Iterable, Iterator
from importlib.util import resolve_name

from faultbook.execution.runner import Runner
from faultbook.execution.workspace.imports import declared_roots
from faultbook.records.builds import Build, BuildError, is_python, read_text
from faultbook.syntax.parsing import parse

_MAX_FILES = 8
_MAX_LETTERS = 60_000
"""Each job compiles what is instrumented anew."""


def find_module(runner: Runner, name: str) -> tuple[str, str] | None:
    """Its path and text, if it is in the project."""
    stem = name.replace(".", "/")
    for root in declared_roots(runner.project):
        for path in (f"{root}/{stem}.py", f"{root}/{stem}/__init__.py"):
            with contextlib.suppress(BuildError):
                return path.removeprefix("./"), read_text(path, runner.read, python=True)
    return None


def _imported(
    runner: Runner, source: str, package: str, depth: int = 0
) -> Iterator[tuple[str, str]]:
    """The modules that a source names. A package stands for those that it passes on."""
    names = []
    for node in ast.walk(parse(source)):
        if isinstance(node, ast.Import):
            names += [name.name for name in node.names]
        elif isinstance(node, ast.ImportFrom):
            with contextlib.suppress(ImportError):
                base = resolve_name("." * node.level + (node.module or ""), package)
                names += [*(f"{base}.{name.name}" for name in node.names), base]
    for name in dict.fromkeys(names):
        if name != package and (found := find_module(runner, name)):
            yield found
            if found[0].endswith("__init__.py") and depth < 2:
                yield from _imported(runner, found[1], name, depth + 1)


def probed_files(
    runner: Runner, repair: Build, entry: str, edited: Iterable[str]
) -> dict[str, str]:
    """The `edited` files, then the probe and what it imports, as far as they fit.

    An inline repair that imports the project's code is a probe too.
    """
    found = {path: read_text(path, runner.read, python=True) for path in filter(is_python, edited)}
    module = entry.rpartition(":")[0]
    if module and (probe := find_module(runner, module)):
        if probe[0] != repair.path:
            found |= [probe, *_imported(runner, probe[1], module.rpartition(".")[0])]
    elif not repair.path:
        found |= _imported(runner, repair.source, "")
    found.pop(repair.path or "", None)
    chosen: dict[str, str] = {}
    for path, text in found.items():
        room = _MAX_LETTERS - sum(map(len, chosen.values()))
        if "def " in text and len(chosen) < _MAX_FILES and len(text) <= room:
            chosen[path] = text
    return chosen

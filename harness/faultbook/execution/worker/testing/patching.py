"""Swapping a function's body in a process that has already imported its file."""

from __future__ import annotations
import __future__

import ast
import gc
import os
import warnings
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from importlib.util import decode_source
from itertools import accumulate
from types import AsyncGeneratorType, CodeType, CoroutineType, FunctionType, GeneratorType
from typing import NamedTuple

from faultbook.execution.worker.paths import SourceNames
from faultbook.execution.worker.places import Place

_SUSPENDED: dict[type, str] = {
    GeneratorType: "gi_code",
    CoroutineType: "cr_code",
    AsyncGeneratorType: "ag_code",
}


def _children(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def _within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for child in _children(code):
        yield from _within(child)


def _pairs(old: CodeType, new: CodeType) -> Iterator[tuple[CodeType, CodeType | None]]:
    """Each code object, with its successor if that is certain."""
    yield old, new
    before, after = _children(old), _children(new)
    if [each.co_name for each in before] == [each.co_name for each in after]:
        for pair in zip(before, after, strict=True):
            yield from _pairs(*pair)
    else:
        yield from ((inner, None) for child in before for inner in _within(child))


def _read(file: str) -> str:
    with open(file, "rb") as stream:
        return decode_source(stream.read())


class _Unit(NamedTuple):
    """A function or method, which can be compiled by itself."""

    start: int
    end: int
    headers: str
    """Those of the classes around it."""
    code: CodeType


def _find(module: CodeType, line: int, name: str) -> CodeType | None:
    return next((c for c in _within(module) if (c.co_firstlineno, c.co_name) == (line, name)), None)


def _compile(text: str, file: str, flags: int, closures: Sequence[CodeType]) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        source = _keeping_free_variables(text, closures) if closures else text
        code: CodeType = compile(source, file, "exec", flags, dont_inherit=True)
    return code


def _keeping_free_variables(text: str, closures: Sequence[CodeType]) -> ast.Module:
    """The functions that succeed `closures` name their free variables, whether used or not."""
    kept = {(code.co_firstlineno, code.co_name): code.co_freevars for code in closures}
    tree = ast.parse(text)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            for name in kept.get((_first_line(node), node.name), ()):
                node.body += ast.parse(f"if False: {name}").body
    return tree


def _first_line(node: ast.FunctionDef | ast.AsyncFunctionDef) -> int:
    return min(each.lineno for each in (node, *node.decorator_list))


class Patch:
    def __init__(self) -> None:
        self.changes: list[tuple[FunctionType, CodeType, CodeType]] = []
        """Each function, with its own code and that which replaces it."""

    def apply(self) -> None:
        for function, _, new in self.changes:
            function.__code__ = new

    def undo(self) -> None:
        for function, old, _ in self.changes:
            function.__code__ = old


class _File:
    def __init__(self, path: str, spelling: str, functions: list[FunctionType]) -> None:
        text = _read(path)
        self.path, self.spelling, self.text = path, spelling, text
        self._starts = [0, *accumulate(len(row) + 1 for row in text.split("\n"))]
        self.module = _compile(text, spelling, 0, ())
        self.functions: dict[CodeType, list[FunctionType]] = {c: [] for c in _within(self.module)}
        # Code that is not the file's own has been rewritten, by a decorator or an import hook.
        self.intact = all(function.__code__ in self.functions for function in functions)
        for function in functions if self.intact else ():
            self.functions[function.__code__].append(function)
        self.units = list(self._units(ast.parse(text).body, ""))

    def _units(self, body: list[ast.stmt], headers: str) -> Iterator[_Unit]:
        for node in body:
            if isinstance(node, ast.ClassDef) and not getattr(node, "type_params", None):
                indent = self.text[self._starts[node.lineno - 1] :][: node.col_offset]
                yield from self._units(node.body, f"{headers}{indent}class {node.name}:\n")
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                first = _first_line(node)
                code = _find(self.module, first, node.name)
                if code and not getattr(node, "type_params", None):
                    end = self._starts[node.end_lineno or 0] - 1
                    yield _Unit(self._starts[first - 1], end, headers, code)

    def _recompile(self, text: str, closures: Sequence[CodeType] = ()) -> tuple[CodeType, CodeType]:
        """The old and new code of the one function that changed, or else of the whole file."""
        flags = self.module.co_flags & __future__.annotations.compiler_flag
        grown = len(text) - len(self.text)
        before = bisect(self.units, False, key=lambda x: not text.startswith(self.text[: x.start]))
        if before and text.endswith(self.text[self.units[before - 1].end :]):
            start, end, headers, old = self.units[before - 1]
            padding = "\n" * (old.co_firstlineno - 1 - headers.count("\n"))
            part = headers + padding + text[start : end + grown]
            module = _compile(part, self.spelling, flags, closures)
            if new := _find(module, old.co_firstlineno, old.co_name):
                return old, new
        return self.module, _compile(text, self.spelling, 0, closures)

    def _loses_a_variable(self, old: CodeType, new: CodeType | None) -> bool:
        return bool(new and set(new.co_freevars) < set(old.co_freevars) and self.functions[old])

    def patch(self, text: str) -> Patch | None:
        """None if the live functions can't be given exactly the code of this text."""
        if not self.intact:
            return None
        pairs = list(_pairs(*self._recompile(text)))
        # A live closure takes only code with its own free variables, and a change may drop one.
        if closures := [old for old, new in pairs if self._loses_a_variable(old, new)]:
            pairs = list(_pairs(*self._recompile(text, closures)))
        # Code objects compare by value, so the twins on one line could not be told apart.
        successors: dict[CodeType, CodeType | None] = {}
        for old, new in pairs:
            successors[old] = new if successors.get(old, new) == new else None
        patch = Patch()
        for old, new in successors.items():
            for function in self.functions[old]:
                if not new or (new.co_freevars, new.co_flags) != (old.co_freevars, old.co_flags):
                    return None
                patch.changes.append((function, function.__code__, new))
        return patch


class Patcher:
    """It knows the functions that were alive when it was made."""

    def __init__(self, place: Place, sources: tuple[str, ...]) -> None:
        names = SourceNames(place, sources)
        # A source may have been loaded by several spellings of its path, which its code keeps.
        functions: dict[str, list[FunctionType]] = {}
        self._suspended: set[str | None] = set()
        gc.unfreeze()  # or the search would miss what the project has frozen
        for item in gc.get_objects():
            if type(item) is FunctionType and names.of(item.__code__.co_filename):
                functions.setdefault(item.__code__.co_filename, []).append(item)
            elif attribute := _SUSPENDED.get(type(item)):
                self._suspended.add(names.of(getattr(item, attribute).co_filename))
        self._files: dict[str | None, list[_File]] = {source: [] for source in sources}
        for spelling, found in functions.items():
            source = names.of(spelling)
            path = os.path.join(place["workspace"], str(source))
            self._files[source].append(_File(path, spelling, found))

    def is_loaded(self, source: str) -> bool:
        return bool(self._files.get(source))

    def apply(self, source: str) -> bool:
        """Gives live functions the code now in `source`. False if that can't be done exactly."""
        patch = self._patch(source, lambda file: _read(file.path))
        if patch:
            patch.apply()
        return bool(patch)

    def splice(self, source: str, start: int, end: int, text: str) -> Patch | None:
        """For the source with this part of it replaced. The file stays as it is."""
        return self._patch(source, lambda file: file.text[:start] + text + file.text[end:])

    def _patch(self, source: str, changed: Callable[[_File], str]) -> Patch | None:
        # A suspended generator keeps running the code that it started with.
        if source not in self._files or source in self._suspended:
            return None
        whole = Patch()
        for file in self._files[source]:
            if not (patch := file.patch(changed(file))):
                return None
            whole.changes += patch.changes
        return whole

"""Swapping a function's body in a process that has already imported its file."""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Iterator
from importlib.util import decode_source
from types import AsyncGeneratorType, CodeType, CoroutineType, FunctionType, GeneratorType

from faultbook.execution.worker.paths import SourceNames
from faultbook.execution.worker.places import Place
from faultbook.execution.worker.recompiling import Source, children, within

_SUSPENDED: dict[type, str] = {
    GeneratorType: "gi_code",
    CoroutineType: "cr_code",
    AsyncGeneratorType: "ag_code",
}


def _pairs(old: CodeType, new: CodeType) -> Iterator[tuple[CodeType, CodeType | None]]:
    """Each code object, with its successor if that is certain."""
    yield old, new
    before, after = children(old), children(new)
    if [code.co_name for code in before] == [code.co_name for code in after]:
        for pair in zip(before, after, strict=True):
            yield from _pairs(*pair)
    else:
        yield from ((inner, None) for child in before for inner in within(child))


def _read(file: str) -> str:
    with open(file, "rb") as stream:
        return decode_source(stream.read())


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
        self.path, self.source = path, Source(_read(path), spelling)
        codes = within(self.source.module)
        self.functions: dict[CodeType, list[FunctionType]] = {code: [] for code in codes}
        # Code that is not the file's own has been rewritten, by a decorator or an import hook.
        self.intact = all(function.__code__ in self.functions for function in functions)
        for function in functions if self.intact else ():
            self.functions[function.__code__].append(function)

    def _loses_a_variable(self, old: CodeType, new: CodeType | None) -> bool:
        return bool(new and set(new.co_freevars) < set(old.co_freevars) and self.functions[old])

    def patch(self, text: str) -> Patch | None:
        """None if the live functions can't be given exactly the code of this text."""
        if not self.intact:
            return None
        try:
            pairs = list(_pairs(*self.source.recompile(text)))
            # A live closure takes only code with its own free variables, and a change may drop one.
            if closures := [old for old, new in pairs if self._loses_a_variable(old, new)]:
                pairs = list(_pairs(*self.source.recompile(text, closures)))
        except SyntaxError:
            return None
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
        return self._patch(source, lambda x: x.source.text[:start] + text + x.source.text[end:])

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

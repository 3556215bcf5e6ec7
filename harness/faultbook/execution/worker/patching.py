"""Swapping a file's function bodies in a process that has already imported it."""

from __future__ import annotations

import gc
from types import CodeType, FunctionType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def _children(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def _within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for child in _children(code):
        yield from _within(child)


def _pairs(old: CodeType, new: CodeType) -> Iterator[tuple[CodeType, CodeType | None]]:
    """Each code object that differs, with its successor if that is certain."""
    if old == new:
        return
    yield old, new
    before, after = _children(old), _children(new)
    if [each.co_name for each in before] == [each.co_name for each in after]:
        for pair in zip(before, after, strict=True):
            yield from _pairs(*pair)
    else:
        yield from ((inner, None) for child in before for inner in _within(child))


class Patcher:
    """Built once, before forking; `apply` runs in each fork."""

    def __init__(self, workspace: str) -> None:
        self._functions: dict[str, list[FunctionType]] = {}
        self._frames: set[str] = set()
        for item in gc.get_objects():
            if type(item) is FunctionType and item.__code__.co_filename.startswith(workspace):
                self._functions.setdefault(item.__code__.co_filename, []).append(item)
            elif type(item).__name__ in ("generator", "coroutine", "async_generator"):
                # A suspended generator keeps running the code that it started with.
                codes = (getattr(item, f"{kind}_code", None) for kind in ("gi", "cr", "ag"))
                self._frames.update(code.co_filename for code in codes if code)
        self._originals = {}
        for file in self._functions:
            try:
                with open(file, "rb") as stream:
                    self._originals[file] = stream.read()
            except OSError:
                continue
        self._compiled: dict[str, CodeType] = {}

    def prepare(self, file: str) -> None:
        """Compiles the original, so that forks need not."""
        if file in self._originals and file not in self._compiled:
            self._compiled[file] = compile(self._originals[file], file, "exec", dont_inherit=True)

    def apply(self, file: str) -> bool:
        """Gives live functions the code now in `file`. False if that can't be done exactly."""
        if file in self._frames:
            return False
        if file not in self._functions:
            return True
        self.prepare(file)
        with open(file, "rb") as stream:
            changed = compile(stream.read(), file, "exec", dont_inherit=True)
        known = set(_within(self._compiled[file]))
        successors = dict(_pairs(self._compiled[file], changed))
        for function in self._functions[file]:
            old = function.__code__
            if old not in known:  # rewritten since, by a decorator or an import hook
                return False
            new = successors.get(old, old)
            if new is None or (new.co_freevars, new.co_flags) != (old.co_freevars, old.co_flags):
                return False
            function.__code__ = new
        return True

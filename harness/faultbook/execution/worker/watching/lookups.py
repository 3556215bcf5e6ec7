"""Noticing the files that code asks about and does not open, for which there is no audit event."""

from __future__ import annotations

import os
import sys
from types import BuiltinFunctionType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

    Note = Callable[[str, Any, int | None], None]
    """Takes "exists" or "stat", the path, and its `dir_fd`."""

_PATH_LIBRARIES = ("genericpath", "posixpath", "ntpath", "pathlib")
_TESTS = ("exists", "lexists", "isfile", "isdir", "islink")
# pytest asks these of every file near the tests, so they must not count a file's size.
_BLIND_TO_SIZE = frozenset({*_TESTS, "is_file", "is_dir", "is_symlink", "samefile", "resolve"})
# They look at every folder on the way. What counts is the use of the path that they give.
_RESOLVING = ("realpath", "_joinrealpath")


def watch(note: Note) -> None:
    for name in ("stat", "lstat", "access"):
        setattr(os, name, _Lookup(getattr(os, name), note))
    for name in _TESTS:  # on Windows they do without `os.stat`
        if isinstance(test := getattr(os.path, name), BuiltinFunctionType):
            setattr(os.path, name, _Lookup(test, note))


class _Lookup:
    """It is a class, since a function would become a method where a class keeps it."""

    __module__ = "os"  # so that it pickles as the function does

    def __init__(self, plain: Callable[..., Any], note: Note) -> None:
        self.__wrapped__, self._note = plain, note
        self.__name__ = self.__qualname__ = plain.__name__
        for name in ("dir_fd", "fd", "follow_symlinks", "effective_ids"):
            if plain in (supporters := getattr(os, f"supports_{name}")):
                supporters.add(self)

    def __reduce__(self) -> str:
        return self.__name__

    def __call__(self, *args: Any, **options: Any) -> Any:
        if kind := _kind(sys._getframe().f_back):
            self._note(kind, args[0] if args else options.get("path"), options.get("dir_fd"))
        return self.__wrapped__(*args, **options)


def _kind(frame: FrameType | None) -> str | None:
    while frame and str(frame.f_globals.get("__name__")).startswith(_PATH_LIBRARIES):
        name = frame.f_code.co_name
        if name in _RESOLVING:
            return None
        if name in _BLIND_TO_SIZE:
            return "exists"
        frame = frame.f_back
    return "stat"

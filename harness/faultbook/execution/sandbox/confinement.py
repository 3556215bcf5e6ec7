"""A worker confines itself, once, before it imports a library or any of the project's code."""

from __future__ import annotations

import errno
import os
import sys

from faultbook.execution.sandbox.files import remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from faultbook.execution.sandbox.policy import Policy


class Confinement:
    """`sandbox-exec` confines a worker from outside, and the last level has only the fence."""

    def __init__(self, policy: Policy) -> None:
        """Raises `OSError` where the system refuses."""
        self._layers = None
        self._keep_signals_in: Callable[[], None] = lambda: None
        if sys.platform != "linux" or policy["level"] not in ("namespaces", "landlock"):
            return
        from faultbook.execution.sandbox import landlock

        restricted = policy["level"] == "landlock"
        self._keep_signals_in = lambda: landlock.keep_signals_in(restricted=restricted)
        if restricted:
            landlock.restrict(policy)
            return
        from faultbook.execution.sandbox import namespaces

        if policy["readable"] is not None:
            namespaces.enter_with_only(policy["readable"], policy)
        else:
            self._layers = namespaces.enter_with_layers(policy)
            os.rename, os.replace = _Rename(os.rename), _Rename(os.replace)

    def warmed_up(self) -> None:
        """Every job will find what the worker has written so far."""
        if self._layers:
            self._layers.renew(keep=True)

    def begin_job(self) -> None:
        """In the job's own process."""
        if self._layers:
            self._layers.leave()
        self._keep_signals_in()

    def end_job(self) -> None:
        """In the worker, when the last of the job's processes has gone."""
        if self._layers:
            self._layers.renew()


class _Rename:
    """`os.rename` or `os.replace`, where only the overlays stand in the way.

    Each is a file system of its own, and none can rename a folder that it did not make. Like `mv`,
    this then copies. It is a class, since a function would become a method where a class keeps it.
    """

    __module__ = "os"  # so that it pickles as the function does

    def __init__(self, plain: Callable[..., None]) -> None:
        self.__wrapped__ = plain
        self.__name__ = self.__qualname__ = plain.__name__
        if plain in os.supports_dir_fd:
            os.supports_dir_fd.add(self)

    def __reduce__(self) -> str:
        return self.__name__

    def __call__(self, src: Any, dst: Any, **folders: int | None) -> None:
        try:
            self.__wrapped__(src, dst, **folders)
        except OSError as error:
            if error.errno != errno.EXDEV or any(folders.values()):
                raise
            self._move(os.fsdecode(src).rstrip("/"), os.fsdecode(dst).rstrip("/"))

    def _move(self, source: str, target: str) -> None:
        import shutil

        # The copy is renamed into place, so the target is never seen half written.
        beside = os.path.join(os.path.dirname(target), f".moving-{os.urandom(6).hex()}")
        try:
            if os.path.isdir(source) and not os.path.islink(source):
                shutil.copytree(source, beside, symlinks=True)
            else:
                shutil.copy2(source, beside, follow_symlinks=False)
            self.__wrapped__(beside, target)
        finally:
            remove(beside)
        remove(source)

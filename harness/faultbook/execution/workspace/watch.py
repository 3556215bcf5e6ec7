"""Asking the system which files have changed, which is quicker than looking at each."""

import contextlib
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from faultbook.execution.process.isolation import FolderWatch


class Watch:
    """Only Linux tells, and it limits how much a user may watch. So every user can also look."""

    def __init__(self) -> None:
        self._kernel: FolderWatch | None = None
        self._tried = False

    def start(self) -> None:
        if sys.platform == "linux" and not self._tried:
            from faultbook.execution.process.isolation import FolderWatch

            self._tried = True
            with contextlib.suppress(OSError):
                self._kernel = FolderWatch()

    def add(self, place: str, path: str) -> None:
        """A file, or a folder's own entries. Changes are given under `path`."""
        if self._kernel:
            try:
                self._kernel.add(place, path)
            except OSError:
                self.close()

    def changes(self) -> list[str] | None:
        """The paths that may have changed since the last call; None if any may have."""
        found = self._kernel.changes() if self._kernel else None
        if found is None:
            return None
        return [f"{folder}/{name}".strip("/") for folder, name in found]

    def close(self) -> None:
        if self._kernel:
            self._kernel.close()
            self._kernel = None

"""Keeping the bytecode of an environment that the sandbox has made read-only.

Some installers compile nothing, and every job would then compile each library that it imports.
"""

from __future__ import annotations

import os
import sys
from importlib import machinery

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def keep_elsewhere(folders: tuple[str, ...], store: str) -> None:
    """Modules below `folders` use the bytecode that they have, and get the rest under `store`."""

    def elsewhere(path: str) -> str:
        return store + os.path.splitdrive(path)[1]

    class Loader(machinery.SourceFileLoader):
        def get_data(self, path: str) -> bytes:
            stored = path.endswith(".pyc") and os.path.exists(elsewhere(path))
            return super().get_data(elsewhere(path) if stored else path)

        def set_data(self, path: str, data: Any, *, _mode: int = 0o666) -> None:
            super().set_data(elsewhere(path), data, _mode=_mode)

    def finder(entry: str) -> machinery.FileFinder:
        if not os.path.join(entry, "").startswith(folders) or not os.path.isdir(entry):
            raise ImportError("not a folder of the environment")
        return machinery.FileFinder(
            entry,
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (Loader, machinery.SOURCE_SUFFIXES),
            (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
        )

    sys.path_hooks.insert(0, finder)
    sys.path_importer_cache.clear()

"""Sending imports that lead into the real project to the workspace instead.

Subprocesses load a copy of this file at their start, so it imports nothing of Faultbook's.
"""

from __future__ import annotations

import os
import site
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any


class Redirect:
    def __init__(self, root: str, workspace: str, scratch: str) -> None:
        self._root, self._workspace = os.path.join(root, ""), workspace
        # An environment inside the project is not the project's code.
        kept = [scratch, sys.base_prefix, *site.PREFIXES, *site.getsitepackages()]
        folders = (os.path.join(os.path.realpath(folder), "") for folder in kept)
        self._kept = tuple(folder for folder in folders if not self._root.startswith(folder))

    def install(self) -> None:
        sys.path_hooks.insert(0, self._folder_finder)
        sys.path_importer_cache.clear()
        for index, finder in enumerate(sys.meta_path):
            if "editable" in getattr(finder, "__module__", ""):
                sys.meta_path[index] = _EditableFinder(finder, self)

    def moved(self, path: str) -> str:
        real = os.path.join(os.path.realpath(path), "")
        if not real.startswith(self._root) or real.startswith(self._kept):
            return path
        return os.path.normpath(os.path.join(self._workspace, real[len(self._root) :]))

    def _folder_finder(self, entry: str) -> Any:
        # An editable install's placeholder is no path, and a relative one is the job's own.
        moved = self.moved(entry) if os.path.isabs(entry) else entry
        if moved != entry:
            for hook in sys.path_hooks:
                try:
                    return hook(moved)
                except ImportError:
                    continue
        raise ImportError("not a folder of the project")


class _EditableFinder:
    """Stands for the finder of an editable install, which maps names to the project's files."""

    def __init__(self, finder: Any, redirect: Redirect) -> None:
        self._finder, self._redirect = finder, redirect

    def __getattr__(self, name: str) -> Any:
        return getattr(self._finder, name)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        from importlib.util import spec_from_file_location

        spec: ModuleSpec | None = self._finder.find_spec(name, path, target)
        if spec is None or spec.origin is None or not spec.has_location:
            return spec
        origin = self._redirect.moved(spec.origin)
        if origin == spec.origin:
            return spec
        folders = spec.submodule_search_locations
        if folders is not None:
            folders = [self._redirect.moved(folder) for folder in folders]
        return spec_from_file_location(name, origin, submodule_search_locations=folders)


def start_shadow(
    prefixes: list[str],
    packages: list[str],
    first: list[str],
    places: tuple[str, str, str],
    executor: int,
) -> None:
    """Gives the shadow environment the real one's packages, behind the folders in `first`."""
    # Python reads an environment's .pth files twice, and resets the prefixes in between.
    site.PREFIXES += prefixes
    if packages[0] in sys.path:
        return
    position = len(sys.path)
    for folder in packages:
        site.addsitedir(folder)
    # A worker loads Faultbook first, which may be the very project, and then redirects itself.
    if os.getppid() != executor:
        sys.path[position:position] = first
        Redirect(*places).install()

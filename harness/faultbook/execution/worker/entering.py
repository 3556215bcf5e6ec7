"""Making a worker see its workspace, and not the project itself."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from faultbook.execution.worker.places import Grounds, Place


def enter(place: Place) -> None:
    """Makes the workspace the project that imports, paths and subprocesses see."""
    os.chdir(place["workspace"])
    sys.path[:0] = place["roots"]
    sys.path += place["beside"]
    sys.dont_write_bytecode = not place["copied"]
    if place["copied"]:
        paths = [*place["roots"], *place["beside"], *filter(None, [place["pythonpath"]])]
        os.environ["PYTHONPATH"] = os.pathsep.join(paths)
    if any(name in sys.modules for name in place["local"]):
        for name in list(sys.modules):
            if name.partition(".")[0] in place["local"]:
                del sys.modules[name]


def leave_project(grounds: Grounds, installed: tuple[str, ...]) -> None:
    """Called once, before a worker imports any library that its jobs need."""
    _forget_project(grounds["root"], installed)
    _leave_project(grounds["root"], grounds["scratch"])


def _leave_project(root: str, scratch: str) -> None:
    """A library may note the working directory on import, and write there later."""
    copy = os.path.join(scratch, "copy", os.path.basename(root) or "root")
    os.chdir(copy if os.path.isdir(copy) else os.path.join(scratch, "tmp"))


def _in_project(path: Any, root: str, installed: tuple[str, ...]) -> bool:
    if not isinstance(path, str):
        return False
    path = os.path.abspath(path) + os.sep
    interpreter = (*installed, sys.prefix + os.sep) if sys.prefix != root else installed
    return path.startswith(root + os.sep) and not path.startswith(interpreter)


def project_modules(root: str, installed: tuple[str, ...]) -> list[str]:
    files = {
        name: getattr(each, "__dict__", {}).get("__file__")
        for name, each in sys.modules.copy().items()
    }
    return [name for name, file in files.items() if _in_project(file, root, installed)]


def _forget_project(root: str, installed: tuple[str, ...]) -> None:
    """Jobs import from their workspace, also where the project is installed, or is Faultbook."""
    sys.path[:] = [entry for entry in sys.path if not _in_project(entry, root, installed)]
    for name in project_modules(root, installed):
        del sys.modules[name]

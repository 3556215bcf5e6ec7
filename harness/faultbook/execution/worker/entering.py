"""Making a worker see its workspace, and not the project itself."""

from __future__ import annotations

import os
import site
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from faultbook.execution.worker.places import Place, WorkerContext

LONG_AGO = 400_000_000


def enter(place: Place) -> None:
    """Makes the workspace the project that imports, paths and subprocesses see."""
    os.chdir(place["workspace"])
    sys.path[:0] = place["roots"]
    sys.path += place["beside"]
    paths = [*place["roots"], *place["beside"], *filter(None, [place["pythonpath"]])]
    os.environ["PYTHONPATH"] = os.pathsep.join(paths)
    if "faultbook" in place["local"]:
        sys.meta_path[:] = [x for x in sys.meta_path if not hasattr(x, "finds_faultbook")]
    if any(name in sys.modules for name in place["local"]):
        for name in list(sys.modules):
            if name.partition(".")[0] in place["local"]:
                del sys.modules[name]


def leave_project(context: WorkerContext, installed: tuple[str, ...]) -> None:
    """Called once, with one thread, before a worker imports any library that its jobs need."""
    # Imported here, since exported programs carry this file alone and never come this way.
    from faultbook.execution.worker.redirect import Redirect

    root, workspace, scratch = context["root"], context["workspace"], context["scratch"]
    _forget_project(root, installed)
    if workspace != root:
        Redirect(root, workspace, scratch).install()
    if context["path"]:
        os.environ["PATH"] = context["path"]
    # A library may note the working directory on import, and write there later.
    os.chdir(workspace)


def write_files(files: Mapping[str, bytes], workspace: str) -> None:
    for path, data in files.items():
        target = os.path.join(workspace, path)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        if os.path.islink(target) and not os.path.realpath(target).startswith(workspace + os.sep):
            os.unlink(target)
        mode = os.stat(target).st_mode if os.path.exists(target) else 0o644
        if not mode & 0o200:
            os.chmod(target, mode | 0o200)
        with open(target, "wb") as stream:
            stream.write(data)
        # Bytecode is reused when a source's size and second match. None is kept for this second.
        os.utime(target, (LONG_AGO, LONG_AGO))


def _in_project(path: Any, root: str, installed: tuple[str, ...]) -> bool:
    if not isinstance(path, str):
        return False
    path = os.path.abspath(path) + os.sep
    if not path.startswith(root + os.sep):
        return False
    prefixes = (os.path.join(prefix, "") for prefix in site.PREFIXES)
    interpreter = (
        *installed,
        *(prefix for prefix in prefixes if not f"{root}{os.sep}".startswith(prefix)),
    )
    return not path.startswith(interpreter)


def project_modules(root: str, installed: tuple[str, ...]) -> list[str]:
    files = {
        name: getattr(module, "__dict__", {}).get("__file__")
        for name, module in sys.modules.copy().items()
    }
    return [name for name, file in files.items() if _in_project(file, root, installed)]


def _forget_project(root: str, installed: tuple[str, ...]) -> None:
    """Jobs import from their workspace, also where the project is installed, or is Faultbook."""
    sys.path[:] = [entry for entry in sys.path if not _in_project(entry, root, installed)]
    for name in project_modules(root, installed):
        del sys.modules[name]

"""Which of the machine's folders and variables a worker gets."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import faultbook
from faultbook.errors import HarnessError
from faultbook.execution.sandbox.files import is_within
from faultbook.execution.workspace.interpreter import Interpreter

_SYSTEM = (
    *("/bin", "/lib", "/lib32", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib32", "/usr/lib64"),
    *("/usr/libexec", "/usr/local/lib", "/usr/share/zoneinfo", "/usr/share/locale", "/nix/store"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime"),
)
_NEEDED = ("PATH", "HOME", "TMPDIR", "TZ", "LANG", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
_NEEDED_ON_WINDOWS = ("SYSTEMROOT", "PATHEXT", "COMSPEC", "TEMP", "TMP", "USERPROFILE")
_OF_PYTHON = (
    *("PYTHONPATH", "PYTHONHOME", "PYTHONHASHSEED", "PYTHONUSERBASE", "PYTHONNOUSERSITE"),
    *("PYTHONOPTIMIZE", "PYTHONWARNINGS", "PYTHONUTF8", "PYTHONINTMAXSTRDIGITS"),
    *("NUMBA_DISABLE_JIT", "DJANGO_SETTINGS_MODULE"),
)


def bare(environment: Mapping[str, str]) -> dict[str, str]:
    """What Python and the libraries need in order to start. None of it is a secret."""
    return {
        name: value
        for name, value in environment.items()
        if name in (*_NEEDED, *_NEEDED_ON_WINDOWS, *_OF_PYTHON)
        or name.startswith("LC_")
        or name.endswith("_NUM_THREADS")
    }


def real_home() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def layered(root: Path, python: Interpreter, *, network: bool) -> tuple[list[str], list[str]]:
    """The folders that a suite may write to, and those of them that hold code."""
    prefixes = {os.path.realpath(path) for path in (python.prefix, python.base_prefix)}
    # For a prefix such as /usr, that is the folders of its packages.
    prefixes |= set(map(os.path.realpath, python.packages))
    code = _outermost([str(root), *(path for path in prefixes if os.access(path, os.W_OK))])
    code = list(dict.fromkeys([str(root), *code]))
    repository = next(
        (folder for folder in root.parents if (folder / ".git").exists()), root.parent
    )
    others = [real_home(), tempfile.gettempdir(), "/tmp", "/var/tmp", "/dev/shm", str(repository)]
    others += [os.environ.get(f"XDG_{name}", "") for name in ("CACHE_HOME", "RUNTIME_DIR")]
    others += [entry.path for entry in os.scandir(root) if entry.is_symlink()]
    usable = (path for path in others if os.path.isdir(path) and os.access(path, os.W_OK))
    # Services keep their sockets in /run, and no connection gets through a layer.
    folders = [*map(os.path.realpath, usable), *(() if network else ["/run"])]
    folders = [path for path in folders if path != "/" and not is_within(path, str(root))]
    return list(dict.fromkeys([*code, *folders])), code


def _outermost(paths: list[str]) -> list[str]:
    kept: list[str] = []
    for path in sorted(set(paths)):
        if not any(is_within(path, folder) for folder in kept):
            kept.append(path)
    return kept


def finished_sessions() -> Iterator[str]:
    """pytest's temporary folders of earlier runs, which every job would set about removing."""
    with contextlib.suppress(OSError):
        for folder in Path(tempfile.gettempdir()).resolve().glob("pytest-of-*/*-*"):
            if not folder.is_symlink() and not os.path.lexists(folder / ".lock"):
                yield str(folder)


def libraries(root: Path, python: Interpreter) -> list[str]:
    """The system's libraries, the interpreter, installed packages, and Faultbook's own."""
    prefixes = (python.prefix, python.base_prefix)
    private = (str(root), real_home(), os.path.realpath(tempfile.gettempdir()))
    searched = (
        path
        for path in map(os.path.realpath, filter(None, python.path))
        if not is_within(path, str(root)) and not any(is_within(own, path) for own in private)
    )
    places = [
        *_SYSTEM,
        *(f"{prefix}/{name}" for prefix in prefixes for name in ("bin", "lib", "pyvenv.cfg")),
        *python.libraries,
        *python.packages,
        *searched,
        os.path.dirname(faultbook.__file__),
    ]
    link = Path(python.executable)
    while link.is_symlink():  # an environment's interpreter is often a chain of links
        link = link.parent / link.readlink()
        places.append(os.path.abspath(link))
    found = _outermost(list(filter(os.path.exists, places)))
    for place in found:
        if root.is_relative_to(os.path.realpath(place)):
            raise HarnessError(
                f"the sandbox can't hide a project that is inside {place}, which Python needs. "
                "Move the project, or pass --no-sandbox.",
                machine=True,
            )
    return found

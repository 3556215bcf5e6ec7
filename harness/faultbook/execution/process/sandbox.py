"""Workers inside bubblewrap: no network, read-only files, and only those that a case needs."""

import contextlib
import os
import shutil
import site
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import faultbook
from faultbook.errors import HarnessError
from faultbook.execution.process import platform
from faultbook.execution.process.processes import WORKER, ForkingWorker, WorkerLost
from faultbook.execution.workspace.standin import Workspace
from faultbook.records.project import Project

_SYSTEM = (
    *("/bin", "/lib", "/lib32", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib32", "/usr/lib64"),
    *("/usr/libexec", "/usr/local/lib", "/usr/share/zoneinfo", "/usr/share/locale"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime"),
)
_VARIABLES = ("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "LD_LIBRARY_PATH")
_ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")
_NAMESPACES = (
    "Bubblewrap needs user namespaces, which some systems and most containers turn off. "
    "Ubuntu 24.04 and later restrict them: give bwrap an AppArmor profile that allows `userns`, "
    "or, on a machine such as a CI runner, run "
    "`sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`."
)


def _readable() -> list[str]:
    """The system's libraries, the interpreter, installed packages, and Faultbook's own."""
    prefixes = {sys.prefix, sys.base_prefix}
    places = [
        *_SYSTEM,
        *(f"{prefix}/{name}" for prefix in prefixes for name in ("bin", "lib", "pyvenv.cfg")),
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib")),
        *site.getsitepackages(),
        *([site.getusersitepackages()] if site.ENABLE_USER_SITE else []),
        os.path.dirname(faultbook.__file__),
    ]
    link = Path(sys.executable)
    while link.is_symlink():  # an environment's interpreter is often a chain of links
        link = link.parent / link.readlink()
        places.append(os.path.abspath(link))
    mounted: list[str] = []
    for place in sorted(set(filter(os.path.exists, places))):
        if not any(Path(place).is_relative_to(each) for each in mounted):
            mounted.append(place)
    return mounted


def bubblewrap(project: Project) -> str:
    """The program's path. Raises `HarnessError` where a sandbox would not hold."""
    if not platform.can_sandbox():
        raise HarnessError("--sandbox needs bubblewrap, which runs only on Linux.")
    found = shutil.which("bwrap")
    if not found:
        raise HarnessError("--sandbox needs bubblewrap, but `bwrap` is not on PATH. Install it.")
    for place in _readable():
        if project.root.is_relative_to(os.path.realpath(place)):
            raise HarnessError(
                f"--sandbox can't hide a project that is inside {place}, which Python needs. "
                "Move the project."
            )
    return found


class _Inner:
    """Bubblewrap's process, under the id of the worker in it: the watchdog looks at that one."""

    def __init__(self, outer: Any) -> None:
        import psutil

        self.wait, self.kill, self.pid = outer.wait, outer.kill, outer.pid
        with contextlib.suppress(psutil.Error, IndexError):  # a lost worker is noticed in its job
            self.pid = psutil.Process(outer.pid).children()[0].pid


class SandboxedWorker(ForkingWorker):
    """Process 1 of its sandbox, so no job can kill it, and every job ends with it."""

    def __init__(self, workspace: Workspace, environment: Mapping[str, str], setup: Any) -> None:
        temporary = environment["TMPDIR"]
        command = [
            *(bubblewrap(workspace.project), *_ISOLATION, "--as-pid-1"),
            *("--proc", "/proc", "--dev", "/dev"),
            *(
                part
                for path in [*_readable(), workspace.path]
                for part in ("--ro-bind", path, path)
            ),
            *("--bind", temporary, temporary, "--chdir", "/"),
            *("--remount-ro", "/dev", "--remount-ro", "/", "--", *WORKER),
        ]
        kept = {
            name: value
            for name, value in environment.items()
            if name in _VARIABLES or name.startswith("PYTHON") or name.endswith("_NUM_THREADS")
        }
        kept |= {"HOME": temporary, "PYTHONUSERBASE": site.getuserbase()}
        try:
            super().__init__(command, kept, setup)
        except WorkerLost as error:
            raise WorkerLost(f"the sandbox does not run here: {error}\n{_NAMESPACES}") from None
        self.process = cast(Any, _Inner(self.process))

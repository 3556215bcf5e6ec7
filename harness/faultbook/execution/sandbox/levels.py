"""Finding the strongest level of the sandbox that works on this machine, by trying each."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from faultbook.errors import HarnessError, SandboxError
from faultbook.execution.sandbox import seatbelt, snapshot
from faultbook.execution.sandbox.files import remove
from faultbook.execution.sandbox.policy import Level, Policy, Trust
from faultbook.records.project import Project

VARIABLE = "FAULTBOOK_ISOLATION"
_BY_NAME: dict[str, Level] = {
    "namespaces": "namespaces",
    "landlock": "landlock",
    "sandbox-exec": "sandbox-exec",
    "fence": "fence",
    # The names that the second release documents, which CI settings may still hold.
    "mount": "namespaces",
    "none": "fence",
}
_SYSTEMS = {"namespaces": "linux", "landlock": "linux", "sandbox-exec": "darwin"}
# It ends well only if it was confined, and a write outside its folders then fails.
_TRIAL = """\
import json, sys
sys.path.append(sys.argv[1])
from faultbook.execution.sandbox.confinement import Confinement
Confinement(json.loads(sys.argv[2])).begin_job()
try:
    open(sys.argv[3], "w")
except OSError:
    sys.exit()
sys.exit("it lets a write through")
"""


def level_of(project: Project) -> Level:
    """Raises `HarnessError` if the user insists on one that does not work."""
    if not project.sandbox:
        return "off"
    wanted = os.environ.get(VARIABLE, "").strip().lower()
    if not wanted:
        return next(level for level in _BY_NAME.values() if not _obstacle(level, project.root))
    if wanted not in _BY_NAME:
        raise HarnessError(f"{VARIABLE} is {wanted!r}, but must be one of {', '.join(_BY_NAME)}.")
    if obstacle := _obstacle(_BY_NAME[wanted], project.root):
        raise HarnessError(f"{VARIABLE}={wanted} does not work here ({obstacle}). Unset it.")
    return _BY_NAME[wanted]


def require_sandbox(level: Level, trust: Trust) -> None:
    """The fence is too weak for code that the user's tests never asked for."""
    if level == "fence" and trust != "project":
        what = "Samples to grade" if trust == "graded" else "Calls with made-up arguments"
        raise SandboxError(
            f"{what} are not run here, since this system has no sandbox that could keep them "
            "from your files. Pass --no-sandbox to run them all the same.",
            machine=True,
        )


def temporary_folder(root: Path) -> str:
    """Where our own files go. An overlay's parts can't lie in one another."""
    usual = os.path.realpath(tempfile.gettempdir())
    inside = Path(usual).is_relative_to(root) and os.access("/tmp", os.W_OK)
    return os.path.realpath("/tmp") if inside else usual


@cache
def _obstacle(level: Level, root: Path) -> str | None:
    if level == "fence":
        return None
    if sys.platform != _SYSTEMS[level]:
        return f"it is not for {sys.platform}"
    folder = tempfile.mkdtemp(prefix="faultbook-", dir=temporary_folder(root))
    try:
        return _try(level, str(root), folder)
    except OSError as error:
        return str(error)
    finally:
        remove(folder)


def _try(level: Level, root: str, folder: str) -> str | None:
    scratch = os.path.join(folder, "scratch")
    os.makedirs(os.path.join(scratch, snapshot.FOLDER))
    policy: Policy = {
        "level": level,
        "network": False,
        "scratch": scratch,
        "writable": [scratch],
        "readable": None,
        "layers": [root],
        "code": [root],
        "hidden": [],
        "services": [],
    }
    packages = str(Path(__file__).parents[3])
    arguments = [packages, json.dumps(policy), os.path.join(folder, "outside")]
    before = seatbelt.command(policy) if level == "sandbox-exec" else []
    launch: Callable[[], subprocess.Popen[Any]] = partial(
        subprocess.Popen,
        [*before, sys.executable, "-I", "-S", "-c", _TRIAL, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    if level == "landlock":
        from faultbook.execution.sandbox import seccomp  # it loads Linux's C library

        trial = seccomp.start(launch, policy, lambda address: None)
    else:
        trial = launch()
    said = trial.communicate()[1].decode(errors="replace").strip().splitlines()
    return (said or ["its trial was ended"])[-1] if trial.returncode else None

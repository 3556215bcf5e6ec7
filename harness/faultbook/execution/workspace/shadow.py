"""A small virtual environment that is the real one, but with the workspace for the project.

A subprocess that is given no PYTHONPATH still starts from `sys.executable` or a console script.
"""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from faultbook.execution.worker import redirect
from faultbook.execution.workspace.imports import declared_roots
from faultbook.execution.workspace.interpreter import Interpreter
from faultbook.records.project import Project

# Careless distributions install these names, so a match does not mean that the project is
# installed.
_NOT_PACKAGES = {"tests", "test", "docs", "examples", "conftest", "setup", "__init__"}


def executable(project: Project, real: Interpreter, workspace: str, scratch: Path) -> str:
    """The real one, unless an installation would lead a subprocess to other code."""
    installed = [Path(folder, name) for folder in real.packages for name in os.listdir(folder)]
    first = [os.path.join(workspace, root) for root in _roots_also_installed(project, installed)]
    editable = workspace != str(project.root) and _is_editable(project.root, installed)
    if not first and not editable:
        return real.executable
    places = (str(project.root), workspace, str(scratch))
    return _create(scratch / "environment", real, list(map(os.path.normpath, first)), places)


def _roots_also_installed(project: Project, installed: list[Path]) -> list[str]:
    """The folders that hold a module or package which is also installed."""
    names = {entry.name for entry in installed if entry.name.removesuffix(".py").isidentifier()}
    names = {name for name in names if name.removesuffix(".py") not in _NOT_PACKAGES}
    names.discard("__pycache__")
    found = []
    for root in declared_roots(project):
        folder = project.root / root
        if folder.is_dir() and not names.isdisjoint(os.listdir(folder)):
            found.append(root)
    return found


def _is_editable(root: Path, installed: list[Path]) -> bool:
    for path in installed:
        if path.suffix == ".pth" and path.is_file():
            lines = path.read_text("utf-8", "replace").splitlines()
            folders = (line for line in lines if line and not line.startswith(("#", "import")))
            if any((path.parent / folder).resolve().is_relative_to(root) for folder in folders):
                return True
        # A finder's module names folders by whatever link they were installed through.
        elif path.suffix == ".py" and "editable" in path.name:
            return True
    return False


def _create(home: Path, real: Interpreter, first: list[str], places: tuple[str, ...]) -> str:
    command = [real.executable, "-I", "-B", "-m", "venv", "--without-pip", "--clear", str(home)]
    if subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode:
        raise OSError(f"{real.executable} can't make a virtual environment")
    packages = next(home.rglob("site-packages"))
    shutil.copyfile(redirect.__file__, packages / "_faultbook_redirect.py")
    arguments = (real.site_prefixes, real.packages, first, places, os.getpid())
    line = f"import _faultbook_redirect; _faultbook_redirect.start_shadow{arguments!a}\n"
    (packages / "faultbook.pth").write_text(line, "ascii")
    python = str(home / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
    for script in Path(real.scripts).glob("*"):
        target = Path(python).with_name(script.name)
        if script.is_file() and os.access(script, os.R_OK) and not os.path.lexists(target):
            _add_script(script, target, python)
    return python


def _add_script(script: Path, target: Path, python: str) -> None:
    with script.open("rb") as stream:
        head = stream.read(512)
    lines = head.split(b"\n")
    # Installers start Python from the shell where its path is long or has a space.
    through_shell = head.startswith(b"#!/bin/sh\n'''exec'")
    if through_shell or (head.startswith(b"#!") and b"python" in lines[0]):
        body = script.read_bytes().split(b"\n", 3 if through_shell else 1)[-1]
        start = f"#!/bin/sh\n'''exec' {shlex.quote(python)} \"$0\" \"$@\"\n' '''\n"
        # Older kernels cut a #! line at 127 bytes, and none can quote a space in it.
        if len(python) < 120 and " " not in python:
            start = f"#!{python}\n"
        target.write_bytes(os.fsencode(start) + body)
        shutil.copymode(script, target)
    elif os.name != "nt":
        target.symlink_to(script)

"""A small virtual environment that is the real one, but with the workspace for the project.

A subprocess that is given no PYTHONPATH still starts from `sys.executable` or a console script.
"""

import os
import shlex
import shutil
import site
import sys
import sysconfig
from pathlib import Path

from faultbook.execution.worker import redirect
from faultbook.execution.workspace.imports import declared_roots
from faultbook.execution.workspace.standin import Workspace

_NOT_PACKAGES = {"tests", "test", "docs", "examples", "conftest", "setup", "__init__"}


def interpreter(workspace: Workspace, scratch: Path) -> str:
    """The real one, unless an installation would lead a subprocess to other code."""
    packages = site.getsitepackages()
    if site.ENABLE_USER_SITE:
        packages.insert(0, site.getusersitepackages())
    packages = [folder for folder in packages if os.path.isdir(folder)]
    installed = [Path(folder, name) for folder in packages for name in os.listdir(folder)]
    first = _roots_with_twins(workspace, installed)
    editable = workspace.tier != "mount" and _is_editable(workspace.project.root, installed)
    if not first and not editable:
        return sys.executable
    return _create(scratch, workspace, packages, first)


def _roots_with_twins(workspace: Workspace, installed: list[Path]) -> list[str]:
    """The workspace's folders that hold a module or package which is also installed."""
    names = {each.name for each in installed if each.name.removesuffix(".py").isidentifier()}
    names = {name for name in names if name.removesuffix(".py") not in _NOT_PACKAGES}
    names.discard("__pycache__")
    found = []
    for root in declared_roots(workspace.project):
        folder = workspace.project.root / root
        if folder.is_dir() and not names.isdisjoint(os.listdir(folder)):
            found.append(workspace.locate(root))
    return found


def _is_editable(root: Path, installed: list[Path]) -> bool:
    for path in installed:
        if path.suffix == ".pth" and path.is_file():
            lines = path.read_text("utf-8", "replace").splitlines()
            folders = (line for line in lines if line and not line.startswith(("#", "import")))
            if any((path.parent / each).resolve().is_relative_to(root) for each in folders):
                return True
        # A finder's module names folders by whatever link they were installed through.
        elif path.suffix == ".py" and "editable" in path.name:
            return True
    return False


def _create(scratch: Path, workspace: Workspace, packages: list[str], first: list[str]) -> str:
    import venv

    home = scratch / "environment"
    venv.EnvBuilder(symlinks=os.name != "nt", clear=True).create(home)
    paths = sysconfig.get_paths("venv", vars={"base": str(home), "platbase": str(home)})
    shutil.copyfile(redirect.__file__, Path(paths["purelib"], "_faultbook_redirect.py"))
    places = (str(workspace.project.root), workspace.path, str(scratch))
    arguments = (site.PREFIXES, packages, first, places, os.getpid())
    line = f"import _faultbook_redirect; _faultbook_redirect.start_shadow{arguments!a}\n"
    Path(paths["purelib"], "faultbook.pth").write_text(line, "ascii")
    python = os.path.join(paths["scripts"], "python.exe" if os.name == "nt" else "python")
    for script in Path(sysconfig.get_path("scripts")).glob("*"):
        target = Path(paths["scripts"], script.name)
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
        if len(python) < 120 and " " not in python:
            start = f"#!{python}\n"
        target.write_bytes(os.fsencode(start) + body)
        shutil.copymode(script, target)
    elif os.name != "nt":
        target.symlink_to(script)

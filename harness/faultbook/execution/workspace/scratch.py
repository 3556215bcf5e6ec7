"""One runner's scratch folder: its workspaces, and what its workers are started with."""

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from faultbook.errors import HarnessError
from faultbook.execution.jobs import Program
from faultbook.execution.worker.places import Grounds, Place, Touch
from faultbook.execution.workspace.imports import Imports
from faultbook.execution.workspace.partial import PartialWorkspace, empty_folder
from faultbook.execution.workspace.standin import Workspace
from faultbook.records.project import Project

_THREAD_POOLS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Scratch:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._workspaces: dict[bool, Workspace] = {}
        self._visible: frozenset[str] | None = None

    @property
    def confined(self) -> bool:
        return self.project.sandbox or self._visible is not None

    @cached_property
    def folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(prefix="faultbook-")).resolve()
        (folder / "tmp").mkdir()
        return folder

    @cached_property
    def environment(self) -> dict[str, str]:
        own = ("PYTEST_CURRENT_TEST", "PYTEST_XDIST_", "PYTHONPYCACHEPREFIX", "PYTHONINSPECT")
        return {
            # Thread pools make forking unsafe, and multiply CPU time.
            **dict.fromkeys(_THREAD_POOLS, "1"),
            **{name: value for name, value in os.environ.items() if not name.startswith(own)},
            "PYTHONHASHSEED": "0",
            "TMPDIR": str(self.folder / "tmp"),
        }

    def confine(self, files: frozenset[str] | None) -> None:
        """Leaves the jobs that follow only these of the project's files. None lifts that."""
        self._visible = files

    @cached_property
    def partial(self) -> PartialWorkspace:
        shutil.rmtree(self.folder / "partial", ignore_errors=True)  # what a failed try left
        return PartialWorkspace(self.project, self.folder / "partial")

    def workspace(self, *, copied: bool) -> Workspace:
        if self.project.sandbox or self._visible is not None:
            self.partial.show(self._visible)
            return self.partial
        if copied not in self._workspaces:
            folder = self.folder / ("copy" if copied else "links")
            shutil.rmtree(folder, ignore_errors=True)  # what a failed try left
            self._workspaces[copied] = Workspace(self.project, folder, copied=copied)
        return self._workspaces[copied]

    def clean_temporary_files(self) -> None:
        (self.folder / "tmp").mkdir(exist_ok=True)
        with contextlib.suppress(OSError):
            empty_folder(self.folder / "tmp")

    def python(self, workspace: Workspace) -> str:
        """The interpreter that workers in this workspace are started with."""
        return sys.executable

    def grounds(self, workspace: Workspace) -> Grounds:
        return {"root": str(self.project.root), "scratch": str(self.folder)}

    def place(self, workspace: Workspace, imports: Imports) -> Place:
        return {
            "root": str(self.project.root),
            "workspace": workspace.path,
            "scratch": str(self.folder),
            "copied": workspace.copied,
            "roots": list(map(workspace.locate, imports.roots)),
            "beside": list(map(workspace.locate, imports.beside)),
            "pythonpath": os.environ.get("PYTHONPATH"),
            "local": imports.local,
        }

    def settle(
        self,
        program: Program,
        workspace: Workspace,
        touches: Iterable[Touch],
        dependencies: set[str],
    ) -> None:
        """Adds what a job touched to `dependencies`, and undoes what it wrote."""
        inside, temporary = workspace.path + os.sep, str(self.folder / "tmp")
        root = os.path.join(self.project.root, "")
        dirty = littered = opaque = False
        bypassed = None
        for kind, subject in touches:
            opaque |= kind == "opaque"
            if kind in ("spawn", "write"):
                dirty |= kind == "spawn" or f"{subject}{os.sep}".startswith(inside)
                littered |= kind == "spawn" or subject.startswith(temporary)
            if kind in ("spawn", "native", "env"):
                dependencies.add(f"{kind}:{subject}")
            elif kind in ("read", "list") and not subject.startswith(temporary):
                path = _source_of(subject) + os.sep
                if path.startswith(inside):
                    path = path[len(inside) : -1].replace(os.sep, "/")
                elif (path := os.path.realpath(path)).startswith(root):
                    path = path[len(root) :].replace(os.sep, "/")
                    bypassed = path if path in program.files else bypassed
                dependencies.add(f"{'file' if kind == 'read' else 'list'}:{path}")
        # Compiled code can write where no audit hook sees it.
        if dirty or (opaque and workspace.is_disturbed()):
            workspace.clean()
        if littered or opaque:
            self.clean_temporary_files()
        if bypassed:
            raise HarnessError(
                f"the code opens {bypassed} by its absolute path, so a change to that file can't "
                "reach it. Find the file from __file__ or the working directory."
            )

    def close(self) -> None:
        if "folder" in vars(self):
            shutil.rmtree(self.folder, ignore_errors=True)


def _source_of(path: str) -> str:
    """Reading a module's bytecode stands for reading its source."""
    folder, name = os.path.split(path)
    if not folder.endswith("__pycache__"):
        return path
    return os.path.join(os.path.dirname(folder), name.partition(".")[0] + ".py")

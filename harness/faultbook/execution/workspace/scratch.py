"""One runner's scratch folder: its workspaces, and what its workers are started with."""

import contextlib
import os
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from faultbook.errors import HarnessError
from faultbook.execution.jobs import Program
from faultbook.execution.process.processes import WorkerLost
from faultbook.execution.worker.guard import below
from faultbook.execution.worker.places import Grounds, Place, Touch
from faultbook.execution.workspace import shadow
from faultbook.execution.workspace.imports import Imports
from faultbook.execution.workspace.ledger import remove
from faultbook.execution.workspace.partial import PartialWorkspace, empty_folder
from faultbook.execution.workspace.protection import Originals, choose_tier
from faultbook.execution.workspace.standin import Workspace
from faultbook.execution.workspace.tree import TOOL_STATE
from faultbook.records.project import Project

_THREAD_POOLS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class _Reading(NamedTuple):
    dependency: str | None
    original: str | None = None
    """The path from the root, if the real file was read and not the workspace's."""


class Scratch:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._workspaces: dict[bool, Workspace] = {}
        self._visible: frozenset[str] | None = None
        self._always_copied = False
        self._originals: Originals | None = None
        self._readings: dict[Workspace, dict[Touch, _Reading]] = {}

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
        copied |= self._always_copied
        if copied not in self._workspaces:
            folder = self.folder / ("copy" if copied else "links")
            shutil.rmtree(folder, ignore_errors=True)  # what a failed try left
            tier = choose_tier(self.project.root, self.folder) if copied else "none"
            workspace = Workspace(self.project, folder, copied=copied, tier=tier)
            if copied:
                exposed = workspace.linked if tier == "none" else ()
                places = {path: str(self.project.root / path) for path in exposed}
                self._originals = Originals(self._apart(places | workspace.outside))
            self._workspaces[copied] = workspace
        return self._workspaces[copied]

    def _apart(self, places: dict[str, str]) -> dict[str, str]:
        """Without those that hold the scratch folder or the whole project, which do change."""
        busy = (self.folder, self.project.root)
        return {
            path: place
            for path, place in places.items()
            if not any(each.is_relative_to(place) for each in busy)
        }

    def clean_temporary_files(self) -> None:
        (self.folder / "tmp").mkdir(exist_ok=True)
        with contextlib.suppress(OSError):
            empty_folder(self.folder / "tmp")

    def python(self, workspace: Workspace) -> str:
        """The interpreter that workers in this workspace are started with."""
        return self._shadow if workspace is self._workspaces.get(True) else sys.executable

    @cached_property
    def _shadow(self) -> str:
        return shadow.interpreter(self._workspaces[True], self.folder)

    def grounds(self, workspace: Workspace) -> Grounds:
        return {
            "root": str(self.project.root),
            "scratch": str(self.folder),
            "workspace": workspace.path,
            "copied": workspace.copied,
            "tier": workspace.tier,
            "path": self._search_path(self.python(workspace)),
        }

    def _search_path(self, python: str) -> str | None:
        """PATH, with a shadow environment's scripts just ahead of the real one's."""
        if python == sys.executable:
            return None
        scripts = os.path.realpath(sysconfig.get_path("scripts"))
        folders = os.get_exec_path()
        for index, folder in enumerate(folders):
            if os.path.realpath(folder) == scripts:
                folders.insert(index, os.path.dirname(python))
                return os.pathsep.join(folders)
        return None

    def place(self, workspace: Workspace, imports: Imports) -> Place:
        return {
            "root": str(self.project.root),
            "workspace": workspace.path,
            "scratch": str(self.folder),
            "copied": workspace.copied,
            "tier": workspace.tier,
            "originals": workspace.originals,
            "outside": workspace.outside,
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
        readings = self._readings.setdefault(workspace, {})
        written, real, unseen = [], [], False
        for touch in touches:
            kind, subject = touch
            if kind in ("read", "list"):
                if touch not in readings:
                    readings[touch] = self._reading(workspace, kind, subject)
                dependency, original = readings[touch]
                if dependency:
                    dependencies.add(dependency)
                if original:
                    real.append(original)
            elif kind == "write":
                written.append(subject)
            elif kind not in ("opaque", "enter"):
                dependencies.add(f"{kind}:{subject}")
            # Subprocesses and compiled code can write where no audit hook sees it.
            unseen |= kind in ("spawn", "opaque")
        if written or unseen:
            self._undo(workspace, written, unseen=unseen)
        for path in real:
            if path in program.files or (path in program.sources and not workspace.is_linked(path)):
                raise HarnessError(
                    f"the code opens {path} by its absolute path, so a change to that file can't "
                    "reach it. Find the file from __file__ or the working directory."
                )

    def _own_path(self, workspace: Workspace, place: str) -> str | None:
        """The path from the root, if a job finds the workspace's file at this place."""
        path = below(workspace.path, place)
        if path is None and workspace.tier == "mount":
            return below(str(self.project.root), place)
        return path

    def _reading(self, workspace: Workspace, kind: str, subject: str) -> _Reading:
        place = _source_of(subject)
        path, original = self._own_path(workspace, place), None
        if path is None:
            place = os.path.realpath(place)
            path = self._own_path(workspace, place)
        if path is None:
            if below(str(self.folder), place) is not None:
                return _Reading(None)
            path = original = below(workspace.originals, place)
        if path is None:
            path = place
        if any(part.startswith((*TOOL_STATE, "pytest-cache-files-")) for part in path.split("/")):
            return _Reading(None)
        return _Reading(f"file:{path}", original) if kind == "read" else _Reading(f"list:{path}")

    def _undo(self, workspace: Workspace, written: list[str], *, unseen: bool) -> None:
        paths = [self._own_path(workspace, place) for place in written]
        elsewhere = [place for place, path in zip(written, paths, strict=True) if path is None]
        beside = os.path.dirname(workspace.path)
        survived = True
        if unseen or "" in paths or any(below(beside, place) is not None for place in elsewhere):
            survived = workspace.restore_neighbours()
        workspace.clean(None if unseen else [path for path in paths if path is not None])
        if unseen or elsewhere:
            self.clean_temporary_files()
        # A library that was loaded ahead gave the job no moment at which to ask for a copy.
        self._always_copied |= unseen and not workspace.copied
        if not survived and workspace.tier == "mount":
            raise WorkerLost("the code removes the project's own folder.")
        if unseen and self._originals and (changed := self._originals.changed()):
            more = f" and {len(changed) - 1} more" if len(changed) > 1 else ""
            raise HarnessError(
                f"the real {changed[0]}{more} changed while a subprocess or compiled code ran. "
                "The workspace only links to it, and could not make it read-only. Check the file, "
                "and have the tests work on a copy.",
                machine=True,
            )

    def close(self) -> None:
        for each in [*self._workspaces.values(), vars(self).get("partial"), self._originals]:
            if each:
                each.close()
        if "folder" in vars(self):
            with contextlib.suppress(OSError):
                remove(str(self.folder))


def _source_of(path: str) -> str:
    """Reading a module's bytecode stands for reading its source."""
    folder, name = os.path.split(path)
    if not folder.endswith("__pycache__"):
        return path
    return os.path.join(os.path.dirname(folder), name.partition(".")[0] + ".py")

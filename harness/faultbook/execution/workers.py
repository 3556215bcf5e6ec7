"""One runner's scratch folder, workspaces and warm workers."""

import contextlib
import os
import shutil
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

from faultbook.execution.imports import Import
from faultbook.execution.processes import WORKER, ForkingWorker, SpawnedWorker, Worker
from faultbook.execution.sandbox import PartialWorkspace, SandboxedWorker, empty_folder
from faultbook.execution.workspace import Workspace
from faultbook.records.project import Project

_MAX_WARM = 6
_THREAD_POOLS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Workers:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._workspaces: dict[bool, Workspace] = {}
        self._warm: dict[object, ForkingWorker] = {}
        self._unsafe: set[object] = set()
        self._visible: frozenset[str] | None = None
        self._spawning = project.start_method == "spawn" and not project.sandbox

    @cached_property
    def scratch(self) -> Path:
        folder = Path(tempfile.mkdtemp(prefix="faultbook-")).resolve()
        (folder / "tmp").mkdir()
        return folder

    @cached_property
    def _environment(self) -> dict[str, str]:
        own = ("PYTEST_CURRENT_TEST", "PYTEST_XDIST_", "PYTHONPYCACHEPREFIX", "PYTHONINSPECT")
        return {
            # Thread pools make forking unsafe, and multiply CPU time.
            **dict.fromkeys(_THREAD_POOLS, "1"),
            **{name: value for name, value in os.environ.items() if not name.startswith(own)},
            "PYTHONHASHSEED": "0",
            "TMPDIR": str(self.scratch / "tmp"),
        }

    def confine(self, files: frozenset[str] | None) -> None:
        """Leaves the jobs that follow only these of the project's files. None lifts that."""
        self._visible = files

    @cached_property
    def _partial(self) -> PartialWorkspace:
        shutil.rmtree(self.scratch / "partial", ignore_errors=True)  # what a failed try left
        return PartialWorkspace(self.project, self.scratch / "partial")

    def workspace(self, *, copied: bool) -> Workspace:
        if self.project.sandbox or self._visible is not None:
            self._partial.show(self._visible)
            return self._partial
        if copied not in self._workspaces:
            folder = self.scratch / ("copy" if copied else "links")
            shutil.rmtree(folder, ignore_errors=True)  # what a failed try left
            self._workspaces[copied] = Workspace(self.project, folder, copied=copied)
        return self._workspaces[copied]

    def clean_temporary_files(self) -> None:
        (self.scratch / "tmp").mkdir(exist_ok=True)
        with contextlib.suppress(OSError):
            empty_folder(self.scratch / "tmp")

    def _setup(self, preload: tuple[Import, ...], job: dict[str, Any]) -> dict[str, Any]:
        return {
            "root": str(self.project.root),
            "scratch": str(self.scratch),
            "start_method": "spawn" if self._spawning else "fork",
            "preload": preload,
            "pytest": bool(job["tests"]),
            "stage": None,
            "job": None,
        }

    def start(self, job: dict[str, Any], preload: tuple[Import, ...]) -> Worker:
        """A process that has begun the job in fresh state."""
        if self._spawning:
            # Libraries load in the job itself here, as they would without Faultbook.
            setup = {**self._setup((), job), "job": job}
            return SpawnedWorker(WORKER, self._environment, setup)
        tests = bool(job["tests"])
        worker = self._forking((preload, tests), self._setup(preload, job)) if preload else None
        worker = worker or self._forking(((), tests), self._setup((), job), required=True)
        assert worker
        worker.start_job(job)
        return worker

    def parked(
        self, job: dict[str, Any], preload: tuple[Import, ...], *, patch: bool
    ) -> ForkingWorker | None:
        """A worker that has gone as far with the job's tests as is safe, if any has."""
        if self._spawning or not job["tests"]:
            return None
        loaded = (job["file"], job["entry"], *job["patchable"])
        if patch and (worker := self._park("collected", loaded, job, preload)):
            return worker
        if self.project.sandbox or self._visible is not None:
            return None  # the settings that pytest can see differ from case to case
        paths = (preload, job["local"], tuple(job["roots"]), tuple(job["beside"]))
        worker = self._park("configured", paths, job, preload)
        stale = worker and any(path in job["changed"] for _, path in worker.touches)
        return None if stale else worker

    def _park(
        self, stage: str, kind: object, job: dict[str, Any], preload: tuple[Import, ...]
    ) -> ForkingWorker | None:
        key = (stage, tuple(job["tests"]), kind)
        if key not in self._warm and key not in self._unsafe:
            self.workspace(copied=True).apply({})
        return self._forking(key, {**self._setup(preload, job), "stage": stage, "park": job})

    def _forking(self, key: object, setup: Any, *, required: bool = False) -> ForkingWorker | None:
        if key in self._unsafe:
            return None
        worker = self._warm.pop(key, None) or self._launch(setup)
        if not worker.safe and not required:
            self._unsafe.add(key)
            worker.close()
            return None
        self._warm[key] = worker
        if len(self._warm) > _MAX_WARM:
            self._warm.pop(next(iter(self._warm))).close()
        return worker

    def _launch(self, setup: Any) -> ForkingWorker:
        if self.project.sandbox:
            return SandboxedWorker(self._partial, self._environment, setup)
        return ForkingWorker(WORKER, self._environment, setup)

    def stop(self) -> None:
        while self._warm:
            self._warm.popitem()[1].close()

    def close(self) -> None:
        self.stop()
        if "scratch" in vars(self):
            shutil.rmtree(self.scratch, ignore_errors=True)

"""One runner's warm workers."""

from typing import Any

from faultbook.execution.process.processes import WORKER, ForkingWorker, SpawnedWorker, Worker
from faultbook.execution.process.sandbox import SandboxedWorker
from faultbook.execution.workspace.imports import Import
from faultbook.execution.workspace.scratch import Scratch
from faultbook.execution.workspace.standin import Workspace

_MAX_WARM = 6


class Workers:
    def __init__(self, scratch: Scratch) -> None:
        project = self.project = scratch.project
        self._scratch = scratch
        self._warm: dict[object, ForkingWorker] = {}
        self._unsafe: set[object] = set()
        self._spawning = project.start_method == "spawn" and not project.sandbox

    def _workspace(self, job: dict[str, Any]) -> Workspace:
        return self._scratch.workspace(copied=job["place"]["copied"])

    def _setup(self, preload: tuple[Import, ...], job: dict[str, Any]) -> dict[str, Any]:
        return {
            "grounds": self._scratch.grounds(self._workspace(job)),
            "python": self._scratch.python(self._workspace(job)),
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
            return SpawnedWorker([setup["python"], *WORKER[1:]], self._scratch.environment, setup)
        tests, copied = bool(job["tests"]), job["place"]["copied"]
        worker = (
            self._forking((preload, tests, copied), self._setup(preload, job)) if preload else None
        )
        worker = worker or self._forking(((), tests, copied), self._setup((), job), required=True)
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
        if self._scratch.confined:
            return None  # the settings that pytest can see differ from case to case
        place = job["place"]
        paths = (preload, place["local"], tuple(place["roots"]), tuple(place["beside"]))
        worker = self._park("configured", paths, job, preload)
        stale = worker and any(path in job["changed"] for _, path in worker.touches)
        return None if stale else worker

    def _park(
        self, stage: str, kind: object, job: dict[str, Any], preload: tuple[Import, ...]
    ) -> ForkingWorker | None:
        key = (stage, tuple(job["tests"]), kind)
        if key not in self._warm and key not in self._unsafe:
            self._scratch.workspace(copied=True).apply({})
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
            return SandboxedWorker(self._scratch.partial, self._scratch.environment, setup)
        return ForkingWorker([setup["python"], *WORKER[1:]], self._scratch.environment, setup)

    def stop(self) -> None:
        while self._warm:
            self._warm.popitem()[1].close()

"""One runner's warm workers."""

import os
from collections.abc import Hashable
from dataclasses import dataclass
from typing import get_args

from faultbook.errors import HarnessError
from faultbook.execution.jobs import Program
from faultbook.execution.process.processes import WORKER, ForkingWorker, SpawnedWorker, Worker
from faultbook.execution.process.sandbox import SandboxedWorker
from faultbook.execution.worker.orders import Order, Setup, Stage
from faultbook.execution.worker.paths import canonical
from faultbook.execution.workspace.imports import Import
from faultbook.execution.workspace.scratch import Scratch

_MAX_WARM = 6
_STAGES: tuple[Stage, ...] = get_args(Stage)


@dataclass
class Started:
    """A process that has begun a job in fresh state."""

    worker: Worker
    dependencies: frozenset[str]
    """What was read before the job's process was forked."""
    stage: Stage | None = None


class Workers:
    def __init__(self, scratch: Scratch) -> None:
        self._scratch, self._project = scratch, scratch.project
        self._spawning = self._project.start_method == "spawn" and not self._project.sandbox
        self._warm: dict[Hashable, Started] = {}
        self._unsafe: set[Hashable] = set()
        self.obstacles: dict[Stage, str] = {}
        """Why a session could not be forked at a stage."""

    def start(
        self, program: Program, order: Order, preload: tuple[Import, ...], latest: Stage | None
    ) -> Started:
        """Puts the program's files in place, and starts the job as far along as is safe."""
        workspace = self._scratch.workspace(copied=order["place"]["copied"])
        started = self._parked(program, order, preload, latest)
        workspace.apply(program.files)
        if self._spawning:
            # Libraries load in the job itself here, as they would without Faultbook.
            setup = self._setup(order, ())
            setup["order"] = order
            worker = SpawnedWorker(self._command(order), self._scratch.environment, setup)
            return Started(worker, frozenset())
        started = started or self._unparked(program, order, preload)
        assert isinstance(started.worker, ForkingWorker)
        started.worker.start_job(order)
        return started

    def _command(self, order: Order) -> list[str]:
        workspace = self._scratch.workspace(copied=order["place"]["copied"])
        return [self._scratch.python(workspace), *WORKER[1:]]

    def _setup(self, order: Order, preload: tuple[Import, ...]) -> Setup:
        workspace = self._scratch.workspace(copied=order["place"]["copied"])
        return {
            "grounds": self._scratch.grounds(workspace),
            "preload": preload,
            "pytest": bool(order["tests"]),
            "order": None,
            "stage": None,
        }

    def _unparked(self, program: Program, order: Order, preload: tuple[Import, ...]) -> Started:
        kind = (bool(order["tests"]), order["place"]["copied"])
        started = self._forking((preload, kind), program, order, preload) if preload else None
        return started or self._forking(((), kind), program, order, ()) or self._refuse()

    def _refuse(self) -> Started:
        raise HarnessError(
            "Python starts a thread before any of the project's code runs, so it can't be forked. "
            'Set start_method = "spawn" in [tool.faultbook].'
        )

    def _parked(
        self, program: Program, order: Order, preload: tuple[Import, ...], latest: Stage | None
    ) -> Started | None:
        if self._spawning or not order["tests"] or not latest:
            return None
        place = order["place"]
        paths = (place["local"], tuple(place["roots"]), tuple(place["beside"]))
        kind = (order["tests"], order["pytest_args"], bool(order["session"]), preload, paths)
        if latest == "collected":
            key = (latest, kind, order["file"], order["entry"], order["sources"])
            if started := self._forking(key, program, order, preload, latest):
                return started
        if self._scratch.confined:
            return None  # the settings that pytest can see differ from case to case
        changed = {canonical(place, os.path.join(place["root"], path)) for path in program.files}
        changed |= set(program.files)
        for stage in reversed(_STAGES[: _STAGES.index(latest) + 1]):
            if stage != "collected":
                started = self._forking((stage, kind), program, order, preload, stage)
                if started and not any(f"file:{path}" in started.dependencies for path in changed):
                    return started
        return None

    def _forking(
        self,
        key: Hashable,
        program: Program,
        order: Order,
        preload: tuple[Import, ...],
        stage: Stage | None = None,
    ) -> Started | None:
        if key in self._unsafe:
            return None
        started = self._warm.pop(key, None) or self._launch(program, order, preload, stage)
        if obstacle := started.worker.obstacle:
            self._unsafe.add(key)
            if stage:
                self.obstacles[stage] = obstacle
            started.worker.close()
            return None
        self._warm[key] = started
        if len(self._warm) > _MAX_WARM:
            self._warm.pop(next(iter(self._warm))).worker.close()
        return started

    def _launch(
        self, program: Program, order: Order, preload: tuple[Import, ...], stage: Stage | None
    ) -> Started:
        workspace = self._scratch.workspace(copied=order["place"]["copied"])
        setup, environment = self._setup(order, preload), self._scratch.environment
        if stage:
            workspace.apply({})
            setup["stage"], setup["order"] = stage, order
        worker: ForkingWorker
        if self._project.sandbox:
            worker = SandboxedWorker(self._scratch.partial, environment, setup)
        else:
            worker = ForkingWorker(self._command(order), environment, setup)
        dependencies: set[str] = set()
        try:
            self._scratch.settle(program, workspace, worker.touches, dependencies)
        except BaseException:
            worker.close()
            raise
        return Started(worker, frozenset(dependencies), stage)

    def stop(self) -> None:
        while self._warm:
            self._warm.popitem()[1].worker.close()

"""One runner's warm workers."""

import os
import sys
from collections.abc import Hashable
from dataclasses import dataclass
from typing import get_args

import faultbook
from faultbook.errors import HarnessError
from faultbook.execution.jobs import Program
from faultbook.execution.process.processes import ForkingWorker, SpawnedWorker, Worker
from faultbook.execution.worker.messages import JobRequest, Setup, Stage
from faultbook.execution.worker.paths import canonical
from faultbook.execution.workspace import readings
from faultbook.execution.workspace.imports import Import
from faultbook.execution.workspace.interpreter import require_pytest
from faultbook.execution.workspace.scratch import Scratch

_MAX_WARM = 6  # each holds its libraries, and perhaps a collected suite, in memory
_STAGES: tuple[Stage, ...] = get_args(Stage)
_MAIN = "from faultbook.execution.worker.main import main; main()"
# For the project's own Python: it finds Faultbook, and none of the packages that lie beside that.
_FIND_FAULTBOOK = """\
import sys
from importlib.machinery import PathFinder
class Finder:
    finds_faultbook = True
    def find_spec(name, path=None, target=None, folder=sys.argv.pop()):
        return PathFinder.find_spec(name, [folder]) if name == "faultbook" else None
sys.meta_path.insert(0, Finder)
sys.dont_write_bytecode = False
"""


@dataclass
class Started:
    """A process that has begun a job in fresh state."""

    worker: Worker
    dependencies: frozenset[str]
    """What was read before the job's process was forked."""


class Workers:
    def __init__(self, scratch: Scratch) -> None:
        self._scratch, self._project = scratch, scratch.project
        self._spawned: SpawnedWorker | None = None
        self._warm: dict[Hashable, Started] = {}
        self._unsafe: set[Hashable] = set()
        self.obstacles: dict[Stage, str] = {}
        """Why a session could not be forked at a stage."""

    @property
    def _spawning(self) -> bool:
        # In a namespace of processes, a spawned job would be the first, which no timer can end.
        hidden = self._scratch.trust == "graded" and self._scratch.level == "namespaces"
        return self._project.start_method == "spawn" and not hidden

    def start(
        self,
        program: Program,
        request: JobRequest,
        preload: tuple[Import, ...],
        latest: Stage | None,
    ) -> Started:
        """Puts the program's files in place, and starts the job as far along as is safe."""
        self._scratch.prepare(live=bool(program.path or program.files or program.tests))
        started = self._at_fork_point(program, request, preload, latest)
        self._scratch.apply(program.files)
        if self._spawning:
            if self._spawned:
                self._scratch.forget_worker(self._spawned.process.pid)
            # Libraries load in the job itself here, as they would without Faultbook.
            setup = self._setup(request, ())
            setup["request"] = request
            self._spawned = SpawnedWorker(*self._command(), setup)
            return Started(self._spawned, frozenset())
        started = started or self._from_start(program, request, preload)
        assert isinstance(started.worker, ForkingWorker)
        started.worker.start_job(request)
        return started

    def _command(self) -> tuple[list[str], dict[str, str]]:
        """With its environment."""
        python, environment = self._scratch.python, self._scratch.environment()
        if sys.platform == "win32" and python != self._scratch.interpreter.base_executable:
            # An environment's python.exe only launches the real one, which would outlive it.
            environment["__PYVENV_LAUNCHER__"] = python
            python = self._scratch.interpreter.base_executable
        if not self._project.python:
            return [python, "-P", "-c", _MAIN], environment
        folder = os.path.dirname(os.path.dirname(faultbook.__file__))
        # With -B, its .pth files leave no bytecode in the environment before the sandbox is up.
        return [python, "-P", "-B", "-c", _FIND_FAULTBOOK + _MAIN, folder], environment

    def _setup(self, request: JobRequest, preload: tuple[Import, ...]) -> Setup:
        if request["tests"] and self._project.python:
            require_pytest(self._project.python)
        return {
            "context": self._scratch.worker_context(),
            "preload": preload,
            "pytest": bool(request["tests"]),
            "request": None,
            "stage": None,
        }

    def _from_start(
        self, program: Program, request: JobRequest, preload: tuple[Import, ...]
    ) -> Started:
        kind = bool(request["tests"])
        started = self._forking((preload, kind), program, request, preload) if preload else None
        return started or self._forking(((), kind), program, request, ()) or self._refuse()

    def _refuse(self) -> Started:
        raise HarnessError(
            "Python starts a thread before any of the project's code runs, so it can't be forked. "
            'Set start_method = "spawn" in [tool.faultbook].'
        )

    def _at_fork_point(
        self,
        program: Program,
        request: JobRequest,
        preload: tuple[Import, ...],
        latest: Stage | None,
    ) -> Started | None:
        # A session that starts ahead of its job can't name a test file which only the job has.
        named = {target.partition("::")[0] for target in request["tests"]} & {*request["changed"]}
        is_new = not all((self._project.root / path).exists() for path in named)
        if self._spawning or not request["tests"] or not latest or is_new:
            return None
        place = request["place"]
        paths = (place["local"], tuple(place["roots"]), tuple(place["beside"]))
        session = (
            request["tests"],
            request["pytest_args"],
            request["identity"],
            bool(request["session"]),
        )
        kind = (session, preload, paths)
        if latest == "collected":
            key = (latest, kind, request["file"], request["entry"], request["sources"])
            if started := self._forking(key, program, request, preload, latest):
                return started
        if self._scratch.visible is not None:
            return None  # the settings that pytest can see differ from case to case
        changed = {canonical(place, os.path.join(place["root"], path)) for path in program.files}
        changed |= set(program.files)
        # The later the stage, the less a job has left to do. But a worker that has already read a
        # changed file holds its old contents.
        for stage in reversed(_STAGES[: _STAGES.index(latest) + 1]):
            if stage != "collected":
                started = self._forking((stage, kind), program, request, preload, stage)
                if started and not any(f"file:{path}" in started.dependencies for path in changed):
                    return started
        return None

    def _forking(
        self,
        key: Hashable,
        program: Program,
        request: JobRequest,
        preload: tuple[Import, ...],
        stage: Stage | None = None,
    ) -> Started | None:
        key = key, self._scratch.trust, self._scratch.visible is None
        if key in self._unsafe:
            return None
        # Taking it out and putting it back keeps the dict in order of use, the stalest first.
        started = self._warm.pop(key, None) or self._launch(program, request, preload, stage)
        if obstacle := started.worker.obstacle:
            self._unsafe.add(key)
            if stage:
                self.obstacles[stage] = obstacle
            self._close(started.worker)
            return None
        self._warm[key] = started
        if len(self._warm) > _MAX_WARM:
            self._close(self._warm.pop(next(iter(self._warm))).worker)
        return started

    def _launch(
        self,
        program: Program,
        request: JobRequest,
        preload: tuple[Import, ...],
        stage: Stage | None,
    ) -> Started:
        setup = self._setup(request, preload)
        if stage:
            self._scratch.apply({})
            setup["stage"], setup["request"] = stage, request
        worker = ForkingWorker(*self._command(), setup)
        try:
            self._scratch.undo(worker.accesses)
            read = frozenset(readings.dependencies(worker.accesses, program, request["place"]))
        except BaseException:
            self._close(worker)
            raise
        return Started(worker, read)

    def _close(self, worker: Worker) -> None:
        worker.close()
        self._scratch.forget_worker(worker.process.pid)

    def stop(self) -> None:
        while self._warm:
            self._close(self._warm.popitem()[1].worker)

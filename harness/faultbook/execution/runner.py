"""Running jobs, one after another. Each lane of the engine has one runner."""

import marshal
import os
import shutil
import warnings
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from faultbook.errors import HarnessError
from faultbook.execution.jobs import Job, Outcome, Program, Result
from faultbook.execution.process.listeners import (
    Listener,
    SessionListener,
    StepListener,
    Stop,
    Tell,
)
from faultbook.execution.process.processes import WorkerLost
from faultbook.execution.process.supervision import Linked, Retry, Supervision
from faultbook.execution.process.workers import Workers
from faultbook.execution.purity import LIBRARIES
from faultbook.execution.worker.orders import Order, Stage
from faultbook.execution.worker.outcomes import INLINE
from faultbook.execution.workspace.imports import Imports, declared_roots, plan_imports
from faultbook.execution.workspace.scratch import Scratch
from faultbook.execution.workspace.standin import Workspace
from faultbook.records.project import Project
from faultbook.secrets.masking import protect

_NOT_SET_UP = "a job's files could not be set up: "
_NO_MEMORY_LIMIT = "this system can't set a memory limit, so memory is only sampled as jobs run."


@lru_cache(maxsize=8)
def _compiled(source: str) -> bytes | str:
    """Compiled once for all variants. The job itself reports a source that does not compile."""
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(source, f"{INLINE}.py", "exec", dont_inherit=True, optimize=0)
        return marshal.dumps(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError):
        return source


class Runner:
    def __init__(self, project: Project, tell: Tell = lambda headway: None) -> None:
        self.project, self._tell = project, tell
        protect(project.root)
        self.dependencies: set[str] = set()
        """What has been read since the engine last cleared this; see `dependencies.py`."""
        self.faulted = False
        """Whether a job has met a harness fault since then."""
        self.warnings: set[str] = set()
        self._scratch = Scratch(project)
        self._workers = Workers(self._scratch)
        self._roots = declared_roots(project)
        self._imports = lru_cache(maxsize=64)(self._plan)

    def read(self, path: str) -> bytes:
        """A project file, which the result of the current task then depends on."""
        self.dependencies.add(f"file:{path}")
        return self.project.read(path)

    def confine(self, files: frozenset[str] | None) -> None:
        """Leaves the jobs that follow only these of the project's files. None lifts that."""
        self._scratch.confine(files)

    def use_hash_seed(self, seed: int) -> None:
        """For the jobs that follow, which start from new workers. The usual one is 0."""
        self._workers.stop()
        self._scratch.environment["PYTHONHASHSEED"] = str(seed)

    def close(self) -> None:
        self._workers.stop()
        self._scratch.close()

    @property
    def obstacles(self) -> Mapping[Stage, str]:
        """Why pytest sessions could not be forked at a stage."""
        return self._workers.obstacles

    @property
    def temporary_folder(self) -> str:
        """That of the jobs. It is emptied after each."""
        return self._scratch.environment["TMPDIR"]

    def run(self, job: Job, stop: Stop | None = None) -> Result:
        """`stop` sees each outcome, and can end the job there. Raises `HarnessError`."""
        program = job.program
        copied = bool(program.path or program.files or program.tests)
        second_try = False
        while True:
            try:
                result, suspect = self._attempt(job, stop, copied)
                # A kill from outside, by a user or for want of memory, does not come twice.
                if second_try or not suspect:
                    return result
            except Linked:
                continue
            except Retry as retry:
                if copied and job.fork_at != "collected":
                    self.faulted = True
                    raise HarnessError(f"a worker asked for {retry} twice.") from None
                copied, job = True, replace(job, fork_at="configured")
                continue
            except (HarnessError, OSError) as error:
                self._workers.stop()
                if second_try or not isinstance(error, WorkerLost):
                    self.faulted = True
                    if isinstance(error, HarnessError):
                        raise HarnessError(str(error), machine=error.machine) from None
                    raise HarnessError(f"{_NOT_SET_UP}{error}", machine=True) from None
            second_try = True

    def _attempt(self, job: Job, stop: Stop | None, copied: bool) -> tuple[Result, bool]:
        """The result, and whether a process was killed from outside."""
        result = Result(Outcome("crashed"), [None] * len(job.steps))
        workspace = self._scratch.workspace(copied=copied)
        imports = self._imports(*_import_key(job.program))
        order = self._order(job, workspace, imports, fail_fast=stop is not None)
        listener: Listener = (
            SessionListener(order, result, self._tell)
            if job.session
            else StepListener(job, order, result, stop)
        )
        suspect, more = False, True
        while more:
            started = self._workers.start(job.program, order, imports.preload, job.fork_at)
            result.forked_at = started.stage
            self.dependencies |= started.dependencies
            supervision = Supervision(started.worker, order, listener)
            more = self._follow(supervision, job.program, workspace)
            suspect |= supervision.killed_from_outside
            if not supervision.memory_limited:
                self.warnings.add(_NO_MEMORY_LIMIT)
        _require_disk_space(result, workspace)
        return result, suspect

    def _follow(self, supervision: Supervision, program: Program, workspace: Workspace) -> bool:
        try:
            try:
                return supervision.follow()
            finally:
                # Compiled code that was loaded before the fork may have run in the job.
                inherited = [each for each in supervision.worker.touches if each[0] == "opaque"]
                touches = [*inherited, *supervision.touches]
                self._scratch.settle(program, workspace, touches, self.dependencies)
        except Linked as linked:
            if not workspace.allow_writing(str(linked)):
                raise HarnessError(f"the code writes to {linked}, which is a link.") from None
            raise

    @cached_property
    def _libraries_are_real(self) -> bool:
        folders = [self.project.root / each for each in self._roots]
        names = {name for each in folders if each.is_dir() for name in os.listdir(each)}
        return LIBRARIES.isdisjoint(name.partition(".")[0] for name in names)

    def _plan(self, *key: Any) -> Imports:
        entry, source, path, tests, sources, modules = key
        program = Program(entry, source, path, tests=tests, sources=sources, modules=modules)
        return plan_imports(self.project, program, self._roots)

    def _order(self, job: Job, workspace: Workspace, imports: Imports, fail_fast: bool) -> Order:
        program = job.program
        inline = program.source is not None
        return {
            "place": self._scratch.place(workspace, imports),
            "module": imports.module,
            "file": program.path and workspace.locate(program.path),
            "source": _compiled(program.source) if program.source is not None else None,
            "entry": program.entry,
            "tests": program.tests,
            "pytest_args": (*self.project.pytest_args, *program.pytest_args),
            "steps": [((step.driver, step.payload), step.seconds) for step in job.steps],
            "session": job.session,
            "start": 0,
            "fail_fast": fail_fast,
            "raising_ends": fail_fast and job.raising_fails,
            "listing": job.listing,
            "pure": job.pure and inline and not program.files and self._libraries_are_real,
            "load_seconds": job.load_seconds,
            "memory_mb": job.memory_mb,
            "trace": job.trace,
            "sources": (program.path, *program.sources) if program.path else program.sources,
            "changed": tuple(program.files),
        }


def _require_disk_space(result: Result, workspace: Workspace) -> None:
    """A full disk is the machine's fault, though the code meets it."""
    outcomes = [result.load, *result.outcomes, *(each.outcome for each in result.session.failures)]
    refused = any(each and "[Errno 28]" in each.detail for each in outcomes)
    if refused and shutil.disk_usage(workspace.path).free < 2**24:
        raise HarnessError("the disk is full.", machine=True)


def _import_key(program: Program) -> tuple[Any, ...]:
    source = program.source if program.source is None else program.like or program.source
    return program.entry, source, program.path, program.tests, program.sources, program.modules

"""Running jobs, one after another. Each lane of the engine has one runner."""

import marshal
import os
import pickle
import shutil
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from faultbook.errors import HarnessError
from faultbook.execution.jobs import Job, Outcome, Program, Result
from faultbook.execution.process.processes import WorkerLost
from faultbook.execution.process.supervision import LOAD, Linked, Retry, Supervision
from faultbook.execution.process.workers import Workers
from faultbook.execution.purity import LIBRARIES
from faultbook.execution.worker.outcomes import INLINE
from faultbook.execution.workspace.imports import Imports, declared_roots, plan_imports
from faultbook.execution.workspace.scratch import Scratch
from faultbook.execution.workspace.standin import Workspace
from faultbook.records.project import Project
from faultbook.records.values import encode

Stop = Callable[[int, Outcome], bool]
_NO_MEMORY_LIMIT = "this system can't set a memory limit, so memory is only sampled as jobs run."


def pack(args: Sequence[Any], kwargs: Mapping[str, Any] | None = None) -> bytes:
    """Arguments as a step's action. Each call unpacks a copy of its own."""
    return pickle.dumps(encode([list(args), dict(kwargs or {})]), 5)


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
    def __init__(self, project: Project) -> None:
        self.project = project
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

    def close(self) -> None:
        self._workers.stop()
        self._scratch.close()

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
                if copied and not job.patch:
                    self.faulted = True
                    raise HarnessError(f"a worker asked for {retry} twice.") from None
                copied, job = True, replace(job, patch=False)
                continue
            except (HarnessError, OSError) as error:
                self._workers.stop()
                if second_try or not isinstance(error, WorkerLost):
                    self.faulted = True
                    cause = "a job's files could not be set up: " * isinstance(error, OSError)
                    raise HarnessError(f"{cause}{error}") from None
            second_try = True

    def _attempt(self, job: Job, stop: Stop | None, copied: bool) -> tuple[Result, bool]:
        result = Result(Outcome("crashed"), [None] * len(job.steps))
        workspace = self._scratch.workspace(copied=copied)
        imports = self._imports(*_import_key(job.program))
        message = self._message(job, workspace, imports, stop is not None)

        def record(index: int, outcome: Outcome) -> bool:
            if "[Errno 28]" in outcome.detail and shutil.disk_usage(workspace.path).free < 2**24:
                raise HarnessError("the disk is full.")
            if index != LOAD:
                result.outcomes[index] = outcome
            elif not message["start"]:
                result.load = outcome
            elif outcome.kind != "returned":  # it loaded the first time, but not for the rest
                result.outcomes[message["start"] :] = [outcome] * (
                    len(job.steps) - message["start"]
                )
            if outcome.kind == "timeout" and (lower := job.seconds_after_timeout):
                message["steps"] = [(a, min(s, lower), m) for a, s, m in message["steps"]]
            return (
                outcome.kind != "returned" if index == LOAD else bool(stop and stop(index, outcome))
            )

        suspect = False
        while True:
            parked = self._workers.parked(message, imports.preload, patch=job.patch)
            workspace.apply(job.program.files)
            if parked:
                parked.start_job(message)
            worker = parked or self._workers.start(message, imports.preload)
            supervision = Supervision(worker, message, record)
            try:
                try:
                    resume = supervision.follow()
                finally:
                    touches = [*worker.touches, *supervision.touches]
                    self._scratch.settle(job.program, workspace, touches, self.dependencies)
            except Linked as linked:
                if not workspace.allow_writing(str(linked)):
                    raise HarnessError(f"the code writes to {linked}, which is a link.") from None
                raise
            suspect |= supervision.killed_from_outside
            if not supervision.memory_limited:
                self.warnings.add(_NO_MEMORY_LIMIT)
            if resume is None:
                return result, suspect
            message |= {"start": resume, "diverged": True}

    @cached_property
    def _libraries_are_real(self) -> bool:
        folders = [self.project.root / each for each in self._roots]
        names = {name for each in folders if each.is_dir() for name in os.listdir(each)}
        return LIBRARIES.isdisjoint(name.partition(".")[0] for name in names)

    def _plan(self, *key: Any) -> Imports:
        entry, source, path, tests, sources = key
        program = Program(entry, source, path, tests=tests, sources=sources)
        return plan_imports(self.project, program, self._roots)

    def _message(self, job: Job, workspace: Workspace, imports: Imports, fast: bool) -> Any:
        program = job.program
        place = workspace.locate
        own = {place(path): path for path in filter(None, [program.path, *program.sources])}
        inline = program.source is not None
        return {
            "place": self._scratch.place(workspace, imports),
            "module": imports.module,
            "file": program.path and place(program.path),
            "source": _compiled(program.source) if program.source is not None else None,
            "entry": program.entry,
            "tests": program.tests,
            "steps": [(step.action, step.seconds, step.mode) for step in job.steps],
            "start": 0,
            "diverged": False,
            "fail_fast": fast,
            "raising_ends": fast and job.raising_fails,
            "listing": job.listing,
            "pure": job.pure and inline and not program.files and self._libraries_are_real,
            "load_seconds": job.load_seconds,
            "memory_mb": job.memory_mb,
            "trace": ({f"{INLINE}.py": ""} if inline else own) if job.trace else None,
            "patchable": list(own),
            "changed": list(map(place, program.files)),
        }


def _import_key(program: Program) -> tuple[Any, ...]:
    source = program.source if program.source is None else program.like or program.source
    return program.entry, source, program.path, program.tests, program.sources

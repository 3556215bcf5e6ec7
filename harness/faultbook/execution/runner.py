"""Running jobs, one after another. Each executor of the engine has one runner."""

import contextlib
import marshal
import os
import re
import shutil
import sqlite3
import warnings
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from importlib.util import MAGIC_NUMBER, decode_source
from pathlib import Path
from typing import Any

from faultbook.errors import HarnessError
from faultbook.execution.bytecode import bytecode_files
from faultbook.execution.jobs import Job, Outcome, Program, Result
from faultbook.execution.probes import Instrumented, instrument
from faultbook.execution.process.listeners import (
    Listener,
    SessionListener,
    StepListener,
    Stop,
    Tell,
)
from faultbook.execution.process.processes import WorkerLost
from faultbook.execution.process.supervision import Retry, Supervision
from faultbook.execution.process.workers import Workers
from faultbook.execution.purity import LIBRARIES
from faultbook.execution.sandbox.policy import Level
from faultbook.execution.sandbox.services import is_service
from faultbook.execution.worker.messages import JobRequest, Stage
from faultbook.execution.worker.outcomes import INLINE
from faultbook.execution.worker.places import Access
from faultbook.execution.workspace import readings
from faultbook.execution.workspace.imports import Imports, declared_roots, plan_imports
from faultbook.execution.workspace.scratch import Scratch
from faultbook.records.builds import file_bytes
from faultbook.records.project import Project
from faultbook.secrets.masking import protect

_NOT_SET_UP = "a job's files could not be set up: "
_NO_MEMORY_LIMIT = "this system can't set a memory limit, so memory is only sampled as jobs run."
_UNREACHED = "the code tried to reach {}, which the sandbox keeps from it; --network allows that"
_UNWRITABLE = "the sandbox may have refused this write; --no-sandbox lifts it"
_WRITE_REFUSED = re.compile(r"Read-only file system|Faultbook's sandbox|readonly database")
_PORT_SECONDS = 24 * 3600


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
    def __init__(
        self, project: Project, tell: Tell = lambda progress: None, identity: str | None = None
    ) -> None:
        """`identity` tells it from the runners that work beside it, as pytest-xdist would."""
        self.project, self._tell, self._identity = project, tell, identity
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
        self._graded = self._takes_ports = False

    def read(self, path: str) -> bytes:
        """A project file, which the result of the current task then depends on."""
        self.dependencies.add(f"file:{path}")
        return self.project.read(path)

    def confine(self, files: frozenset[str] | None, *, graded: bool = False) -> None:
        """Leaves the jobs that follow only these of the project's files. None lifts that.

        `graded` jobs see nothing else of the machine either, but for its libraries.
        """
        self._scratch.visible, self._graded = files, graded and files is not None

    def use_hash_seed(self, seed: int) -> None:
        """For the jobs that follow, which start from new workers. The usual one is 0."""
        self._workers.stop()
        self._scratch.hash_seed = seed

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
        return self._scratch.temporary

    @property
    def level(self) -> Level:
        """That of the sandbox."""
        return self._scratch.level

    @property
    def apart(self) -> bool:
        """Whether jobs that run at the same time can't collide on a port or a file."""
        return self.level == "namespaces" and not self.project.network

    @property
    def shared_folder(self) -> Path:
        """The harness, this runner's jobs and their subprocesses all read and write it here."""
        return self._scratch.folder / "shared"

    def run(self, job: Job, stop: Stop | None = None) -> Result:
        """`stop` sees each outcome, and can end the job there. Raises `HarnessError`."""
        if job.trace:
            return self._traced(job, stop)
        self._scratch.admit("graded" if self._graded else "made-up" if job.made_up else "project")
        second_try = False
        while True:
            try:
                with self._ports():
                    result, suspect = self._attempt(job, stop)
                # A kill from outside, by a user or for want of memory, does not come twice.
                if second_try or not suspect:
                    return result
            except Retry as retry:
                if str(retry) == "port" and not self._takes_ports:
                    self._takes_ports = True
                elif job.fork_at == "collected":
                    job = replace(job, fork_at="configured")
                else:
                    self.faulted = True
                    raise HarnessError(f"a worker asked for {retry} twice.") from None
                continue
            except (HarnessError, OSError) as error:
                self._workers.stop()
                if second_try or not isinstance(error, WorkerLost):
                    self.faulted = True
                    if isinstance(error, HarnessError):
                        raise HarnessError(str(error), machine=error.machine) from None
                    raise HarnessError(f"{_NOT_SET_UP}{error}", machine=True) from None
            second_try = True

    def with_probes(
        self, job: Job, texts: Mapping[str, str], only: Mapping[str, Collection[int]] | None = None
    ) -> tuple[Job, Instrumented]:
        """The job on these sources with probes in them. An inline source goes under ""."""
        program = job.program
        file = None if "" in texts else os.path.join(self.shared_folder, f"probes-{os.getpid()}")
        probed = instrument(texts, file, only)
        files = {path: file_bytes(path, text, b"") for path, text in probed.texts.items() if path}
        program = replace(program, files={**program.files, **files})
        if "" in probed.texts:
            program = replace(program, source=probed.texts[""], like=program.like or texts[""])
        return replace(job, program=program, counters=(len(probed.probes), file)), probed

    def _traced(self, job: Job, stop: Stop | None) -> Result:
        program = job.program
        if program.source is not None:
            texts = {"": program.source}
        else:
            paths = filter(None, [program.path, *program.sources])
            texts = {x: decode_source(program.files.get(x) or self.read(x)) for x in paths}
        job, probed = self.with_probes(replace(job, trace=False), texts)
        result = self.run(job, stop)
        for outcome in filter(None, [result.load, *result.outcomes]):
            if len(probed.texts) == len(texts) and not outcome.opaque:
                outcome.lines = probed.lines(outcome.counts)
            outcome.work = sum(outcome.counts.values())
        return result

    @contextlib.contextmanager
    def _ports(self) -> Iterator[None]:
        """Workers that share a loopback take turns, once a job is seen to take a fixed port."""
        if not self._takes_ports:
            yield
            return
        # SQLite's lock works alike on every system, and goes with a process that is killed.
        lock = sqlite3.connect(self.project.cache_folder() / "ports.lock", timeout=_PORT_SECONDS)
        with contextlib.closing(lock):
            lock.execute("BEGIN EXCLUSIVE")
            yield

    def _attempt(self, job: Job, stop: Stop | None) -> tuple[Result, bool]:
        """The result, and whether a process was killed from outside."""
        result = Result(Outcome("crashed"), [None] * len(job.steps))
        imports = self._imports(*_import_key(job.program))
        request = self._request(job, imports, fail_fast=stop is not None)
        listener: Listener = (
            SessionListener(request, result, self._tell)
            if job.session
            else StepListener(job, request, result, stop)
        )
        suspect, more = False, True
        accesses: list[Access] = []
        while more:
            started = self._workers.start(job.program, request, imports.preload, job.fork_at)
            self.dependencies |= started.dependencies
            supervision = Supervision(started.worker, request, listener)
            try:
                more = supervision.follow()
            finally:
                accesses += self._settle(supervision, job.program)
            suspect |= supervision.killed_from_outside
            if not supervision.memory_limited:
                self.warnings.add(_NO_MEMORY_LIMIT)
        _require_disk_space(result, self._scratch.folder)
        self._explain(job.program, result, accesses)
        return result, suspect

    def _settle(self, supervision: Supervision, program: Program) -> list[Access]:
        """Undoes what a job wrote, and notes what it read. Gives all its accesses."""
        worker = supervision.worker
        # Compiled code that was loaded before the fork may have run in the job.
        accesses = [access for access in worker.accesses if access[0] in ("opaque", "address")]
        accesses += supervision.accesses
        while worker.addresses:
            accesses.append(("address", worker.addresses.pop(0)))
        self._scratch.undo(accesses)
        self.dependencies.update(
            readings.dependencies(accesses, program, supervision.request["place"])
        )
        return accesses

    def _explain(self, program: Program, result: Result, accesses: list[Access]) -> None:
        """Says in each failure what the sandbox refused, and how to allow it."""
        own = tuple(f":{subject}" for kind, subject in accesses if kind == "port")
        tried = (subject for kind, subject in accesses if kind == "address")
        services = (
            x for x in tried if not x.endswith(own) and is_service(x, self._scratch.services)
        )
        service = next(services, None)
        if service and self._scratch.network:
            self.dependencies.add("network:")
            service = None
        if self.level == "off" or self._scratch.trust != "project":
            return
        if service and not program.files:  # a test may only have been skipped for it
            self.warnings.add(f"{_UNREACHED.format(service)}.")
        for outcome in _outcomes(result):
            if outcome.kind != "returned" and service:
                outcome.detail += f" ({_UNREACHED.format(service)})"
            elif outcome.kind != "returned" and _WRITE_REFUSED.search(outcome.detail):
                outcome.detail += f" ({_UNWRITABLE})"

    @cached_property
    def _libraries_are_real(self) -> bool:
        folders = [self.project.root / root for root in self._roots]
        names = {name for folder in folders if folder.is_dir() for name in os.listdir(folder)}
        return LIBRARIES.isdisjoint(name.partition(".")[0] for name in names)

    def _plan(self, *key: Any) -> Imports:
        entry, source, path, tests, sources, modules = key
        program = Program(entry, source, path, tests=tests, sources=sources, modules=modules)
        return plan_imports(self.project, program, self._roots)

    def _files(self, job: Job) -> dict[str, bytes]:
        files = dict(job.program.files)
        imports_them = job.program.tests and job.fork_at not in (None, "collected")
        if imports_them and self._scratch.interpreter.magic == MAGIC_NUMBER.hex():
            files |= bytecode_files(files, self.project.read)
        return files

    def _request(self, job: Job, imports: Imports, fail_fast: bool) -> JobRequest:
        program = job.program
        inline, scratch = program.source is not None, self._scratch
        source: bytes | str | None = program.source
        if program.source is not None and scratch.interpreter.magic == MAGIC_NUMBER.hex():
            source = _compiled(program.source)
        own_loopback = self.level == "namespaces" and not scratch.network
        # Our temporary folder has a longer path than the usual one. This takes that back.
        short = () if scratch.layered else (f"--basetemp={os.path.join(scratch.temporary, 'p')}",)
        return {
            "place": scratch.place(imports),
            "module": imports.module,
            "file": program.path and scratch.locate(program.path),
            "source": source,
            "entry": program.entry,
            "tests": program.tests,
            "pytest_args": (*self.project.pytest_args, *program.pytest_args, *short),
            "steps": [((step.driver, step.payload), step.seconds) for step in job.steps],
            "session": job.session,
            "start": 0,
            "fail_fast": fail_fast,
            "raising_ends": fail_fast and job.raising_fails,
            "listing": job.listing,
            "pure": job.pure and inline and not program.files and self._libraries_are_real,
            "load_seconds": job.load_seconds,
            "memory_mb": job.memory_mb,
            "counters": job.counters,
            "identity": None if program.anonymous else self._identity,
            "sources": (program.path, *program.sources) if program.path else program.sources,
            "changed": tuple(program.files),
            "files": self._files(job) if scratch.layered else {},
            "may_serve": own_loopback or self._takes_ports,
        }


def _outcomes(result: Result) -> list[Outcome]:
    failures = (failure.outcome for failure in result.session.failures)
    return list({id(x): x for x in (result.load, *result.outcomes, *failures) if x}.values())


def _require_disk_space(result: Result, folder: Path) -> None:
    """A full disk is the machine's fault, though the code meets it."""
    refused = any("[Errno 28]" in outcome.detail for outcome in _outcomes(result))
    if refused and shutil.disk_usage(folder).free < 2**24:
        raise HarnessError("the disk is full.", machine=True)


def _import_key(program: Program) -> tuple[Any, ...]:
    source = program.source if program.source is None else program.like or program.source
    return program.entry, source, program.path, program.tests, program.sources, program.modules

"""What runs in a Dask worker: a copy of the project, and a warm executor for each of its threads.

An executor is a process, so a job has an environment of its own, and it ends when the worker does.
"""

import asyncio
import contextlib
import os
import pickle
import platform
import subprocess
import sys
import tempfile
import threading
import time
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from distributed import get_worker

from faultbook import __version__
from faultbook.errors import FaultbookError, HarnessError
from faultbook.execution.sandbox.levels import level_of
from faultbook.execution.sandbox.policy import Level
from faultbook.execution.scheduling.cluster_snapshot import unpack
from faultbook.execution.scheduling.executor import Task
from faultbook.execution.scheduling.pool import LocalPool
from faultbook.records.project import Project

_WATCH_SECONDS = 1.0
_SWEEPER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"

_sessions: dict[str, "_Session"] = {}
"""By the key of their snapshot. Dask gives a task no other place that outlasts it."""


def versions() -> str:
    return f"Python {platform.python_version()} and Faultbook {__version__}"


def describe(sandbox: bool) -> tuple[str, list[str], Level]:
    """This worker's versions, the names of its environment variables, and its sandbox."""
    with tempfile.TemporaryDirectory(prefix="faultbook-") as folder:
        level = level_of(Project(Path(folder).resolve(), sandbox=sandbox))
    return versions(), list(os.environ), level


def refusal(address: str, theirs: str, ours: str) -> HarnessError:
    return HarnessError(f"the worker at {address} is refused: it has {theirs}, not {ours}.")


class _Session:
    """What this worker holds for one command: its copy of the project, and its executors."""

    def __init__(self, settings: Mapping[str, str | None], first_number: int) -> None:
        self._first_number = first_number
        merged = {**os.environ, **settings}
        self._environment = {name: value for name, value in merged.items() if value is not None}
        self._lock = threading.Lock()
        self._ended = False
        self._project: Project | None = None
        self._sweeper: subprocess.Popen[bytes] | None = None
        self._task: tuple[bytes, Task] | None = None
        self._pools: dict[int, LocalPool] = {}

    def _unpack(self, snapshot: bytes) -> Project:
        if self._sweeper:
            raise HarnessError("the project could not be unpacked on a worker.")
        folder = Path(tempfile.mkdtemp(prefix="faultbook-")).resolve()
        # It removes the folder when its input ends, so also after this worker was killed.
        self._sweeper = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _SWEEPER, folder],
            stdin=subprocess.PIPE,
            start_new_session=True,
        )
        return unpack(snapshot, folder)

    def perform(self, snapshot: bytes, task: bytes, items: bytes) -> object:
        with self._lock:
            if self._ended:
                raise HarnessError("the run has ended.")
            project = self._project = self._project or self._unpack(snapshot)
            if not self._task or self._task[0] != task:
                self._task = task, pickle.loads(task)
            number = self._first_number + len(self._pools)
            pool = self._pools.setdefault(
                threading.get_ident(), LocalPool(project, 1, self._environment, first_number=number)
            )
            began = time.monotonic()
            pool.submit(self._task[1], pickle.loads(items))
        try:
            return pool.collect()[1], time.monotonic() - began
        except HarnessError as error:
            raise HarnessError(str(error).replace(str(project.root), ".")) from None

    def end(self) -> None:
        with self._lock:
            self._ended = True
            while self._pools:
                self._pools.popitem()[1].close()
            sweeper, self._sweeper = self._sweeper, None
            if sweeper:
                sweeper.communicate()


def perform(
    name: bytes,
    expected: str,
    settings: Mapping[str, str | None],
    numbers: Mapping[bytes, int],
    snapshot: bytes,
    task: bytes,
    items: bytes,
) -> bytes:
    """Pickled: the results and their seconds, or an error."""
    worker, run = get_worker(), name.decode()
    # Dask may hand a batch to a worker that joined a moment ago.
    if versions() != expected:
        return pickle.dumps(refusal(worker.address, versions(), expected))
    # One that joined a moment ago has no numbers yet, and takes some that no other will get.
    address = worker.address.encode()
    new = _Session(settings, numbers.get(address, zlib.crc32(address)))
    if (session := _sessions.setdefault(run, new)) is new:
        worker.loop.add_callback(_watch, worker, run)
    try:
        return pickle.dumps(session.perform(snapshot, task, items))
    except FaultbookError as error:
        return pickle.dumps(error)


async def _watch(worker: Any, run: str) -> None:
    """The scheduler forgets the snapshot when the command goes, however it goes."""
    while True:
        await asyncio.sleep(_WATCH_SECONDS)
        with contextlib.suppress(OSError):  # a worker that has lost its scheduler closes itself
            states = await worker.scheduler.get_task_status(keys=[run])
            if states[run] is None:
                break
    await leave(run)
    del _sessions[run]


async def leave(run: str) -> None:
    if session := _sessions.get(run):
        await asyncio.to_thread(session.end)

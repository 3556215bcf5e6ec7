"""Executors on the workers of a Dask cluster."""

import contextlib
import logging
import os
import pickle
import queue
import time
import uuid
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import CancelledError
from typing import Any

import distributed

from faultbook.errors import FaultbookError, HarnessError, InputError
from faultbook.execution.sandbox.policy import Level
from faultbook.execution.scheduling import cluster_worker
from faultbook.execution.scheduling.cluster_snapshot import Snapshot
from faultbook.execution.scheduling.dependencies import SETTINGS
from faultbook.execution.scheduling.executor import Done, Task
from faultbook.execution.worker.watching.variables import BOOKKEEPING, LISTING
from faultbook.records.project import Project

_CONNECT_SECONDS = 5
_RETURN_SECONDS = 20
"""How long the last worker may stay away: a nanny starts a killed one again."""
_ANSWER_SECONDS = 60
_POLL_SECONDS = 0.5
# A worker's own environment stands, but for these, which change what a job does.
_FORWARDED = (*SETTINGS, "SOURCE_DATE_EPOCH", "PYTEST_ADDOPTS")
# These differ between any shell and a worker, so a warning about them would say nothing.
_TERMINAL = ("TERM", "COLORTERM", "COLUMNS", "LINES", "NO_COLOR", "FORCE_COLOR", "CI", "TMPDIR")


class ClusterPool:
    """Dask runs a lost worker's batches again, so only whole results come back."""

    batch_seconds = 0.25

    def __init__(
        self,
        project: Project,
        address: str,
        jobs: int | None,
        outputs: Collection[str],
        warn: Callable[[str], None],
    ) -> None:
        self._address, self._jobs, self._warn = address, jobs, warn
        self._sandbox = project.sandbox
        self.levels: set[Level] = set()
        """Those of the workers' sandboxes."""
        self._run = f"faultbook-project-{uuid.uuid4().hex}"
        self._settings = {name: os.environ.get(name) for name in _FORWARDED}
        self._numbers: dict[bytes, int] = {}
        """That of each worker's first executor, by its address."""
        self._next_number = 0
        self._threads: dict[str, int] = {}
        self._unset: set[str] = set()
        self._working: dict[Any, tuple[Sequence[Any], str | None]] = {}
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._task: tuple[Task, Any] | None = None
        self._client = _connect(address)
        try:
            with self._guarded():
                self._await_workers(_CONNECT_SECONDS)
            self._snapshot = Snapshot(project, outputs)
            with self._guarded():
                self._files = self._share(self._snapshot.data, self._run)
        except BaseException:
            self.close()
            raise

    @contextlib.contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            # Dask warns of large values, and of package versions that differ.
            with warnings.catch_warnings(action="ignore"):
                yield
        except FaultbookError:
            raise
        except distributed.KilledWorker:
            raise HarnessError("workers were lost again and again on the same jobs.") from None
        except (Exception, CancelledError) as error:
            lost = self._client.status != "running" or isinstance(error, CancelledError)
            cause = "was lost" if lost else f"failed: {error!r}"
            raise HarnessError(f"the cluster at {self._address} {cause}.") from None

    def _share(self, data: bytes, key: str) -> Any:
        """As a task, not scattered: the scheduler can then restore it when its holders die."""
        return self._client.submit(bytes, data, key=key)

    def _ask(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        return self._client.run(
            function, *arguments, on_error="return", callback_timeout=_ANSWER_SECONDS, **options
        )

    def _look(self) -> None:
        """Notes which workers have gone, and vets those that have come."""
        threads = self._client.nthreads(callback_timeout=_ANSWER_SECONDS)
        new = [address for address in threads if address not in self._threads]
        answers = self._ask(cluster_worker.describe, self._sandbox, workers=new) if new else {}
        for address, answer in answers.items():
            if isinstance(answer, OSError):  # it has gone again
                del threads[address]
            elif isinstance(answer, BaseException):
                raise HarnessError(
                    f"the worker at {address} is refused: it can't run Faultbook ({answer}). "
                    f"It needs {cluster_worker.versions()}."
                )
            elif answer[0] != cluster_worker.versions():
                raise cluster_worker.refusal(address, answer[0], cluster_worker.versions())
            else:
                self._numbers.setdefault(address.encode(), self._next_number)
                self.levels.add(answer[2])
                self._next_number += threads[address]
                self._unset |= os.environ.keys() - {*answer[1], *_FORWARDED, *_TERMINAL}
        self._threads, self._looked = threads, time.monotonic()

    def _await_workers(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        self._look()
        while not self._threads:
            if time.monotonic() > deadline:
                raise HarnessError(
                    f"the cluster at {self._address} has no workers. "
                    f"Start some with `dask worker {self._address}`."
                )
            time.sleep(_POLL_SECONDS)
            self._look()

    @property
    def size(self) -> int:
        threads = sum(self._threads.values())
        return min(self._jobs or threads, threads)

    @property
    def full(self) -> bool:
        # A second batch waits at each thread, so that none idles for a round trip.
        return len(self._working) >= (self._jobs or 2 * self.size)

    @property
    def busy(self) -> bool:
        return bool(self._working)

    def submit(self, task: Task, items: Sequence[Any]) -> None:
        # Left to itself, Dask would keep short batches on the one worker that has the snapshot.
        load = Counter(address for _, address in self._working.values())
        address = min(self._threads, key=lambda worker: load[worker] / self._threads[worker])
        with self._guarded():
            if not self._task or self._task[0] is not task:
                key = f"faultbook-task-{uuid.uuid4().hex}"
                self._task = task, self._share(pickle.dumps(task), key)
            future = self._client.submit(
                cluster_worker.perform,
                # Text that equals a key would be replaced by that key's value.
                *(self._run.encode(), cluster_worker.versions(), self._settings, self._numbers),
                *(self._files, self._task[1], pickle.dumps(items)),
                key=f"faultbook-batch-{uuid.uuid4().hex}",
                workers=[address],
                allow_other_workers=True,
            )
        self._working[future] = items, address
        future.add_done_callback(self._finished.put)

    def collect(self, timeout: float | None = None) -> tuple[Sequence[Any], list[Done], float]:
        began, reply = time.monotonic(), None
        with self._guarded():
            while timeout is None or time.monotonic() <= began + timeout:
                if time.monotonic() - self._looked > _POLL_SECONDS:
                    self._await_workers(_RETURN_SECONDS)
                try:
                    future = self._finished.get(timeout=_POLL_SECONDS)
                    reply = pickle.loads(self._result(future))
                    break
                except queue.Empty:
                    continue
        if reply is None:
            raise TimeoutError
        items, _ = self._working.pop(future)
        future.release()
        if isinstance(reply, Exception):
            raise reply
        results, seconds = reply
        for dependency in {name for done in results for name in done.dependencies or ()}:
            self._check_dependency(*dependency.split(":", 1))
        return items, results, seconds

    def _result(self, future: Any) -> bytes:
        """A finished batch is run again too, if its worker dies before we have fetched it."""
        while True:
            try:
                return bytes(future.result(timeout=_RETURN_SECONDS))
            except TimeoutError:
                self._await_workers(_RETURN_SECONDS)

    def _check_dependency(self, kind: str, subject: str) -> None:
        if kind == "file" and self._snapshot.lacks(subject):
            raise HarnessError(
                f"the run reads {subject}, which is not sent to a cluster. "
                "List its folder under `link` in [tool.faultbook]."
            )
        if kind == "env" and subject in self._unset:
            self._warn(f"the code reads {subject}, which is set here but not on every worker.")
        if kind == "env" and subject == LISTING and self._unset - BOOKKEEPING:
            self._warn("the code lists the environment, and some variables are set only here.")

    def close(self) -> None:
        # Should this fail, each worker cleans up when it sees that the snapshot is forgotten.
        with contextlib.suppress(HarnessError), self._guarded():
            if self._task and self._client.status == "running":
                self._client.cancel(list(self._working))
                self._ask(cluster_worker.leave, self._run)
        with contextlib.suppress(HarnessError), self._guarded():
            self._client.close(timeout=_CONNECT_SECONDS)


class _Client(distributed.Client):
    def __del__(self) -> None:
        """Dask's own waits, then prints a traceback, if the address was no good."""


def _connect(address: str) -> Any:
    logging.disable()  # Dask's many loggers tell with tracebacks what our errors say in a line
    client: Any = _Client
    try:
        with warnings.catch_warnings(action="ignore"):
            return client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError, NotImplementedError) as error:
        raise InputError(
            f'"{address}" can\'t be used as an address such as tcp://HOST:8786: {error}'
        ) from None
    except (OSError, RuntimeError) as error:
        raise HarnessError(f"no Dask scheduler answers at {address}: {error}") from None

"""Executors on this machine."""

import contextlib
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from faultbook.errors import HarnessError
from faultbook.execution.jobs import Progress
from faultbook.execution.process.listeners import Tell
from faultbook.execution.scheduling.executor import Done, Task
from faultbook.execution.worker.wire import receive, send
from faultbook.records.project import Project

_COMMAND = (
    sys.executable,
    "-P",
    "-c",
    "from faultbook.execution.scheduling.executor import main; main()",
)


def worker_identity(number: int | None) -> str | None:
    """As pytest-xdist names its workers."""
    return None if number is None else f"gw{number}"


class Pool(Protocol):
    """Somewhere to run batches of tasks."""

    batch_seconds: float
    """How long a batch should take, to outweigh the cost of sending it."""

    @property
    def full(self) -> bool: ...

    @property
    def busy(self) -> bool: ...

    def submit(self, task: Task, items: Sequence[Any]) -> None: ...

    def collect(self, timeout: float | None = None) -> tuple[Sequence[Any], list[Done], float]:
        """Waits for any batch: its items, their results, and the seconds that it took.

        Raises `TimeoutError` if none ends in time.
        """

    def close(self) -> None: ...


class _ExecutorHandle:
    def __init__(
        self,
        project: Project,
        replies: "queue.SimpleQueue[tuple[_ExecutorHandle, Any]]",
        environment: Mapping[str, str] | None,
        tell: Tell,
        number: int | None,
    ) -> None:
        self._tell, self.number = tell, number
        try:
            # In its own session, an executor outlives a killed command long enough to clean up.
            self.process = subprocess.Popen(
                _COMMAND,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            raise HarnessError(f"a worker could not start: {error}") from None
        self.task: Task | None = None
        self.send((project, worker_identity(number)))
        self._reader = threading.Thread(target=self._listen, args=[replies], daemon=True)
        self._reader.start()

    def _listen(self, replies: "queue.SimpleQueue[tuple[_ExecutorHandle, Any]]") -> None:
        assert self.process.stdout
        with self.process.stdout as pipe, contextlib.suppress(Exception):
            while True:
                message = receive(pipe.fileno())
                if isinstance(message, Progress):
                    self._tell(message)
                else:
                    replies.put((self, message))
        replies.put((self, None))

    def send(self, message: object) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError):  # the reader reports an executor that has gone
            send(self.process.stdin.fileno(), message)

    def hang_up(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()

    def wait(self) -> None:
        self._reader.join(30)
        self.process.kill()
        self.process.wait()


class LocalPool:
    """`close` may come from another thread, and then ends a `collect` with an error."""

    batch_seconds = 0.2

    def __init__(
        self,
        project: Project,
        size: int,
        environment: Mapping[str, str] | None = None,
        tell: Tell = lambda progress: None,
        first_number: int | None = None,
    ) -> None:
        """Its executors are numbered from `first_number`. None is for one that runs alone."""
        self._first_number = first_number
        self._project, self._size, self._environment = project, size, environment
        self._tell, self._closed = tell, False
        self._replies: queue.SimpleQueue[tuple[_ExecutorHandle, Any]] = queue.SimpleQueue()
        self._idle: list[_ExecutorHandle] = []
        self._working: dict[_ExecutorHandle, tuple[Task, Sequence[Any], float, bool]] = {}

    @property
    def full(self) -> bool:
        return len(self._working) >= self._size

    @property
    def busy(self) -> bool:
        return bool(self._working)

    def submit(self, task: Task, items: Sequence[Any], *, again: bool = False) -> None:
        executor = self._idle.pop() if self._idle else self._new_executor()
        self._working[executor] = (task, items, time.monotonic(), again)
        executor.send((None if executor.task is task else task, items))
        executor.task = task

    def _new_executor(self) -> _ExecutorHandle:
        number = self._first_number
        # The lowest free number, so that a replacement has the name, and so the database, of the
        # executor that was lost.
        while number is not None and any(executor.number == number for executor in self._working):
            number += 1
        return _ExecutorHandle(self._project, self._replies, self._environment, self._tell, number)

    def collect(self, timeout: float | None = None) -> tuple[Sequence[Any], list[Done], float]:
        while True:
            try:
                executor, reply = self._replies.get(timeout=timeout)
            except queue.Empty:
                raise TimeoutError from None
            if self._closed:
                raise HarnessError("the run has ended.")
            if reply is not None:
                _, items, began, _ = self._working.pop(executor)
                self._idle.append(executor)
                if isinstance(reply, Exception):
                    raise reply
                return items, reply, time.monotonic() - began
            executor.hang_up()
            executor.wait()
            if executor in self._idle:
                self._idle.remove(executor)
                continue
            task, items, _, again = self._working.pop(executor)
            if again:
                raise HarnessError("a worker was lost twice while running the same jobs.")
            self.submit(task, items, again=True)

    def close(self) -> None:
        self._closed = True
        executors = [*self._idle, *self._working]
        for executor in executors:
            executor.hang_up()
        for executor in executors:  # only now, so that they all clean up side by side
            executor.wait()

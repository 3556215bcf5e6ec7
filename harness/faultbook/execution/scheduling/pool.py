"""Lanes on this machine."""

import contextlib
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from faultbook.errors import HarnessError
from faultbook.execution.jobs import Headway
from faultbook.execution.process.listeners import Tell
from faultbook.execution.scheduling.lane import Done, Task
from faultbook.execution.worker.wire import receive, send
from faultbook.records.project import Project

_LANE = (sys.executable, "-P", "-c", "from faultbook.execution.scheduling.lane import main; main()")


class Pool(Protocol):
    """Somewhere to run batches of tasks."""

    batch_seconds: float
    """How long a batch should take, to outweigh the cost of sending it."""

    @property
    def full(self) -> bool: ...

    @property
    def busy(self) -> bool: ...

    def submit(self, task: Task, items: Sequence[Any]) -> None: ...

    def collect(self) -> tuple[Sequence[Any], list[Done], float]:
        """Waits for any batch: its items, their results, and the seconds that it took."""

    def close(self) -> None: ...


class _LaneHandle:
    def __init__(
        self,
        project: Project,
        replies: "queue.SimpleQueue[tuple[_LaneHandle, Any]]",
        environment: Mapping[str, str] | None,
        tell: Tell,
    ) -> None:
        self._tell = tell
        try:
            # In a session of its own, a lane outlives a killed command long enough to clean up.
            self.process = subprocess.Popen(
                _LANE,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            raise HarnessError(f"a worker could not start: {error}") from None
        self.task: Task | None = None
        self.send(project)
        self._reader = threading.Thread(target=self._listen, args=[replies], daemon=True)
        self._reader.start()

    def _listen(self, replies: "queue.SimpleQueue[tuple[_LaneHandle, Any]]") -> None:
        assert self.process.stdout
        with self.process.stdout as pipe, contextlib.suppress(Exception):
            while True:
                message = receive(pipe.fileno())
                if isinstance(message, Headway):
                    self._tell(message)
                else:
                    replies.put((self, message))
        replies.put((self, None))

    def send(self, message: object) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError):  # the reader reports a lane that has gone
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
        tell: Tell = lambda headway: None,
    ) -> None:
        self._project, self._size, self._environment = project, size, environment
        self._tell, self._closed = tell, False
        self._replies: queue.SimpleQueue[tuple[_LaneHandle, Any]] = queue.SimpleQueue()
        self._idle: list[_LaneHandle] = []
        self._working: dict[_LaneHandle, tuple[Task, Sequence[Any], float, bool]] = {}

    @property
    def full(self) -> bool:
        return len(self._working) >= self._size

    @property
    def busy(self) -> bool:
        return bool(self._working)

    def submit(self, task: Task, items: Sequence[Any], *, again: bool = False) -> None:
        lane = (
            self._idle.pop()
            if self._idle
            else _LaneHandle(self._project, self._replies, self._environment, self._tell)
        )
        self._working[lane] = (task, items, time.monotonic(), again)
        lane.send((None if lane.task is task else task, items))
        lane.task = task

    def collect(self) -> tuple[Sequence[Any], list[Done], float]:
        while True:
            lane, reply = self._replies.get()
            if self._closed:
                raise HarnessError("the run has ended.")
            if reply is not None:
                _, items, began, _ = self._working.pop(lane)
                self._idle.append(lane)
                if isinstance(reply, Exception):
                    raise reply
                return items, reply, time.monotonic() - began
            lane.hang_up()
            lane.wait()
            if lane in self._idle:
                self._idle.remove(lane)
                continue
            task, items, _, again = self._working.pop(lane)
            if again:
                raise HarnessError("a worker was lost twice while running the same jobs.")
            self.submit(task, items, again=True)

    def close(self) -> None:
        self._closed = True
        lanes = [*self._idle, *self._working]
        for lane in lanes:
            lane.hang_up()
        for lane in lanes:
            lane.wait()

"""An executor: a process that takes batches of tasks, and runs their jobs with its own runner."""

import contextlib
import gc
import os
import queue
import signal
import threading
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from faultbook.errors import FaultbookError, HarnessError
from faultbook.execution.jobs import Progress
from faultbook.execution.process import platform
from faultbook.execution.runner import Runner
from faultbook.execution.worker.wire import receive, send

Task = Callable[[Runner, Any], Any]


@dataclass
class Done:
    value: Any
    dependencies: frozenset[str] | None
    """None if the value must not be cached."""
    warnings: frozenset[str]


def perform(runner: Runner, task: Task, items: Sequence[Any]) -> list[Done]:
    done = []
    for item in items:
        runner.dependencies, runner.faulted = set(), False
        value = task(runner, item)
        dependencies = None if runner.faulted else frozenset(runner.dependencies)
        done.append(Done(value, dependencies, frozenset(runner.warnings)))
    return done


class _Executor:
    def __init__(self) -> None:
        # Messages get descriptors of their own, so that a stray `print` can't corrupt one.
        self.inbox, self.outbox = os.dup(0), os.dup(1)
        os.dup2(2, 1)
        self.requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.busy = False

    def listen(self) -> None:
        """Runs beside the work, so that the executor notices at once when the command has gone."""
        with contextlib.suppress(EOFError, OSError):
            while True:
                try:
                    self.requests.put(receive(self.inbox))
                except (ImportError, AttributeError) as error:
                    send(self.outbox, HarnessError(f"a task can't be sent to an executor: {error}"))
        self.requests.put(None)
        platform.interrupt_main_thread()

    def tell(self, progress: Progress) -> None:
        with contextlib.suppress(OSError):  # `listen` deals with a command that has gone
            send(self.outbox, progress)

    def interrupt(self, *_: object) -> None:
        if self.busy:
            self.busy = False
            raise KeyboardInterrupt

    def serve(self, runner: Runner) -> None:
        task: Any = None
        self.busy = True
        while request := self.requests.get():
            task = request[0] or task  # a task may be large, so it is sent only when it changes
            try:
                reply: object = perform(runner, task, request[1])
            except FaultbookError as error:
                reply = error
            except Exception:
                reply = HarnessError(f"Faultbook itself failed:\n{traceback.format_exc()}")
            send(self.outbox, reply)
        self.busy = False


def main() -> None:
    gc.set_threshold(20_000)  # tasks make many short-lived objects, and few cycles
    executor = _Executor()
    with contextlib.suppress(EOFError):
        project, identity = receive(executor.inbox)
        runner = Runner(project, executor.tell, identity)
        signal.signal(signal.SIGINT, executor.interrupt)
        signal.signal(signal.SIGTERM, executor.interrupt)
        threading.Thread(target=executor.listen, daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):
            executor.serve(runner)
        executor.busy = False
        runner.close()
    os._exit(0)

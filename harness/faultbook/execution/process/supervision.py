"""Following one job's process from its start to its end."""

import contextlib
import re
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from faultbook.errors import HarnessError
from faultbook.execution.jobs import Outcome
from faultbook.execution.process.processes import (
    MAX_MESSAGE,
    ForkingWorker,
    Garbled,
    Message,
    SocketChannel,
    TooLarge,
    Worker,
    WorkerLost,
)
from faultbook.execution.process.watchdog import POLL_SECONDS, Watchdog, out_of_memory, timed_out
from faultbook.records.parts import escapes_root
from faultbook.records.values import decode

LOAD = -1
_STAY_SECONDS = 0.008
_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]{6,}")
_KINDS = ("returned", "raised", "memory", "skipped", "uncollected")


class Retry(Exception):
    """The job needs another kind of worker: `copied` or `fresh`."""


class Linked(Exception):
    """The job is about to write to this path from the root, which its workspace only links to."""


@dataclass
class Supervision:
    """`record` takes each outcome, and says whether the job should stop there."""

    worker: Worker
    job: dict[str, Any]
    record: Callable[[int, Outcome], bool]
    touches: list[tuple[str, str]] = field(default_factory=list)
    memory_limited: bool = True
    killed_from_outside: bool = False
    _current: int | None = None

    def follow(self) -> int | None:
        """The step at which a new process has to carry on, if any."""
        try:
            ending = self._listen()
            if ending is False and self._stays():
                return None
        except BaseException:
            self._end()
            raise
        status = self._end()
        if ending is False:
            return None
        if self._current is None:
            raise WorkerLost("a worker ended before its job began.")
        stop = self.record(self._current, ending or self._death(status))
        more = not stop and LOAD < self._current < len(self.job["steps"]) - 1
        return self._current + 1 if more else None

    def _end(self) -> int:
        try:
            status = self.worker.end_job()
            self._drain()
            if ("spawn", "") in self.touches:
                self.worker.end_strays()
        finally:
            if isinstance(self.worker.channel, SocketChannel):
                self.worker.channel.socket.close()
        return status

    def _stays(self) -> bool:
        """Keeps a pure job's process for the next, unless its remaining steps outlast a fork."""
        if not self.job["pure"] or not isinstance(self.worker, ForkingWorker):
            return False
        deadline = time.monotonic() + _STAY_SECONDS
        with contextlib.suppress(EOFError, Garbled, TooLarge):
            while message := self.worker.channel.receive(_STAY_SECONDS):
                if message[0] == "idle":
                    self.worker.staying = self.job["memory_mb"]
                    return True
                if time.monotonic() > deadline:
                    break
        return False

    def _listen(self) -> Any:
        """False when the job is over; else how the current step ended, or None if it died."""
        forked = isinstance(self.worker, ForkingWorker)
        pid, steps = self.worker.process.pid, self.job["steps"]
        dog = self._dog = Watchdog(pid, forked=forked, memory_mb=self.job["memory_mb"])
        dog.begin(self.job["load_seconds"])
        while True:
            try:
                match self._next_message():
                    case Outcome() as limit:
                        return limit
                    case ("step", int(index), dict(fields), int(after)) if index == self._current:
                        outcome = self._outcome(fields)
                        if outcome.kind == "memory":
                            return outcome
                        if self.record(index, outcome) or not index < after < len(steps):
                            return False
                        self._current = after
                        dog.begin(steps[after][1])
                    case ("touch", str(kind), str(subject)):
                        self.touches.append((kind, subject))
                    case ("started", limited) if self._current is None:
                        self._current, self.memory_limited = LOAD, limited
                    case ("exhausted",):
                        return out_of_memory(self.job["memory_mb"])
                    case ("retry", str(need)):
                        raise Retry(need)
                    case ("linked", str(path)) if not escapes_root(path):
                        raise Linked(path)
                    case ("fault", text):
                        raise HarnessError(self._portable(str(text)))
                    case _:
                        raise Garbled
            except EOFError:
                return None
            except Garbled:
                return Outcome("crashed", detail="it wrote over the harness's channel")
            except TooLarge:
                return Outcome("memory", detail=f"its result is over {MAX_MESSAGE >> 20} MiB")

    def _next_message(self) -> Message | Outcome:
        while True:
            message = self.worker.channel.receive(POLL_SECONDS)
            if message is not None and message[:1] != ("touch",):
                return message
            try:
                if self._dog.due() and (limit := self._dog.look()):
                    return limit
            except EOFError:
                # It may have said its last words just before.
                message = message or self.worker.channel.receive(POLL_SECONDS)
                if message is None:
                    raise
            if message is not None:
                return message

    def _drain(self) -> None:
        """The job runs ahead of us, and may have written files after the step that stopped it."""
        try:
            while message := self.worker.channel.receive(POLL_SECONDS):
                if message[0] == "touch":
                    self.touches.append((str(message[1]), str(message[2])))
        except (EOFError, Garbled, TooLarge, IndexError):
            return

    def _outcome(self, fields: dict[str, Any]) -> Outcome:
        try:
            outcome = Outcome(**fields)
            outcome.value = decode(outcome.value)
            outcome.detail = outcome.detail and self._portable(outcome.detail)
            outcome.cpu, outcome.waited = float(outcome.cpu), float(outcome.waited)
            outcome.classes = [str(name) for name in outcome.classes]
        except Exception:
            raise Garbled from None
        if outcome.kind not in _KINDS:
            raise Garbled
        return out_of_memory(self.job["memory_mb"]) if outcome.kind == "memory" else outcome

    def _portable(self, text: str) -> str:
        """Without what differs from one run or machine to the next."""
        workspace = self.job["place"]["workspace"]
        text = text.replace(f"{workspace}/", "").replace(f"{workspace}\\", "")
        text = text.replace(workspace, ".").replace(self.job["place"]["scratch"], "…")
        return _ADDRESS.sub("0x…", text)

    def _death(self, status: int) -> Outcome:
        if status >= 0:
            return Outcome("crashed", detail=f"it ended the process with exit code {status}")
        names = {int(each): each.name for each in signal.Signals}
        name = names.get(-status, f"signal {-status}")
        if name == "SIGPROF":
            return timed_out(self._dog.seconds)
        self.killed_from_outside = name in ("SIGKILL", "SIGTERM", "SIGHUP")
        return Outcome("crashed", detail=f"the process was ended by {name}")

"""Following one job's process from its start to its end."""

import contextlib
import signal
import time

from faultbook.errors import HarnessError
from faultbook.execution.jobs import Outcome
from faultbook.execution.process.listeners import Listener, portable
from faultbook.execution.process.processes import (
    MAX_MESSAGE,
    ForkingWorker,
    Garbled,
    Message,
    Oversized,
    SocketChannel,
    Worker,
    WorkerLost,
)
from faultbook.execution.process.watchdog import POLL_SECONDS, Watchdog, out_of_memory, timed_out
from faultbook.execution.worker.messages import JobRequest
from faultbook.execution.worker.places import Access

_REUSE_SECONDS = 0.008  # after about this long, a new fork would have been cheaper than waiting


class Retry(Exception):
    """The job needs a `fresh` worker, or to be the only one that takes a `port`."""


class Supervision:
    def __init__(self, worker: Worker, request: JobRequest, listener: Listener) -> None:
        self.worker, self.request, self._listener = worker, request, listener
        self.accesses: list[Access] = []
        self.memory_limited = True
        self.killed_from_outside = False
        self._started = False
        forked = isinstance(worker, ForkingWorker)
        swaps = request["session"] and request["session"]["swaps"]
        self._watchdog = Watchdog(
            worker.pid, forked=forked, memory_mb=request["memory_mb"], hurried=bool(swaps)
        )

    def follow(self) -> bool:
        """True if a new process has to carry on."""
        try:
            ending = self._listen()
            if ending is None and self._keep_for_reuse():
                return False
        except EOFError:
            ending = self._death(self._end())
        except BaseException:
            self._end()
            raise
        else:
            self._end()
        if ending is None:
            return False
        if not self._started:
            raise WorkerLost("a worker ended before its job began.")
        return self._listener.cut_short(ending)

    def _end(self) -> int:
        try:
            status = self.worker.end_job()
            self._drain()
            if ("spawn", "") in self.accesses:
                self.worker.end_strays()
        finally:
            if isinstance(self.worker.channel, SocketChannel):
                self.worker.channel.socket.close()
        return status

    def _keep_for_reuse(self) -> bool:
        """Keeps a pure job's process for the next, unless its remaining steps outlast a fork."""
        if not self.request["pure"] or not isinstance(self.worker, ForkingWorker):
            return False
        deadline = time.monotonic() + _REUSE_SECONDS
        with contextlib.suppress(EOFError, Garbled, Oversized):
            while message := self.worker.channel.receive(_REUSE_SECONDS):
                if message[0] == "idle":
                    self.worker.idle_memory_mb = self.request["memory_mb"]
                    return True
                if time.monotonic() > deadline:
                    break
        return False

    def _listen(self) -> Outcome | None:
        """What cut the job short, or None when it is over. Raises EOFError if its process died."""
        self._watchdog.begin(self.request["load_seconds"])
        try:
            while True:
                match self._next_message():
                    case Outcome() as limit:
                        return limit
                    case ("access", str(kind), str(subject)):
                        self.accesses.append((kind, subject))
                    case ("started", limited) if not self._started:
                        self._started, self.memory_limited = True, limited
                    case ("exhausted",):
                        return out_of_memory(self.request["memory_mb"])
                    case ("retry", str(need)):
                        raise Retry(need)
                    case ("fault", text):
                        raise HarnessError(portable(str(text), self.request["place"]))
                    case message:
                        heard = self._listener.hear(message)
                        if heard is None or isinstance(heard, Outcome):
                            return heard
                        self._watchdog.begin(heard)
        except Garbled:
            return Outcome("crashed", detail="it wrote over the harness's channel")
        except Oversized:
            return Outcome("memory", detail=f"its result is over {MAX_MESSAGE >> 20} MiB")

    def _next_message(self) -> Message | Outcome:
        while True:
            message = self.worker.channel.receive(POLL_SECONDS)
            if message is not None and message[:1] != ("access",):
                return message
            try:
                if self._watchdog.due() and (limit := self._watchdog.look()):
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
        with contextlib.suppress(EOFError, Garbled, Oversized, IndexError):
            while message := self.worker.channel.receive(POLL_SECONDS):
                if message[0] == "access":
                    self.accesses.append((str(message[1]), str(message[2])))

    def _death(self, status: int) -> Outcome:
        if status >= 0:
            return Outcome("crashed", detail=f"it ended the process with exit code {status}")
        names = {int(member): member.name for member in signal.Signals}
        name = names.get(-status, f"signal {-status}")
        # That is the job's own CPU timer; see `platform.set_cpu_timer`.
        if name == "SIGPROF":
            return timed_out(self._watchdog.seconds)
        self.killed_from_outside = name in ("SIGKILL", "SIGTERM", "SIGHUP")
        return Outcome("crashed", detail=f"the process was ended by {name}")

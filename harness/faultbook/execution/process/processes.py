"""Starting a job's process by fork or by spawn, hearing from it, and ending it."""

import contextlib
import io
import os
import pickle
import queue
import socket
import subprocess
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NoReturn

from faultbook.errors import HarnessError
from faultbook.execution.process import platform
from faultbook.execution.sandbox import seatbelt
from faultbook.execution.sandbox.policy import Policy
from faultbook.execution.sandbox.services import MARK
from faultbook.execution.worker.messages import JobRequest, Setup
from faultbook.execution.worker.places import Access
from faultbook.execution.worker.wire import HEADER, frame

# A job must not be able to use up the harness's memory through its result.
MAX_MESSAGE = 64 * 2**20
_START_SECONDS = 600  # long, since a worker may collect a whole suite before it is ready

_REPOSITORY_VARIABLES = frozenset(
    {"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_PREFIX"}
    | {"GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"}
    | {"GIT_QUARANTINE_PATH", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_CONFIG"}
)

Message = tuple[Any, ...]


def without_repository(environment: Mapping[str, str]) -> dict[str, str]:
    """In a git hook, these variables would aim a job's own `git` at the user's repository."""
    return {name: text for name, text in environment.items() if name not in _REPOSITORY_VARIABLES}


class WorkerLost(HarnessError):
    """Worth one more try."""


class Garbled(Exception):
    """The code under test wrote to the channel."""


class Oversized(Exception):
    pass


class _DataOnly(pickle.Unpickler):
    """A pickle that can name no class or function can run no code in the harness."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise Garbled


class Channel:
    """Messages from a process that is not trusted."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def _chunk(self, timeout: float) -> bytes | None:
        raise NotImplementedError

    def receive(self, timeout: float) -> Message | None:
        """None if nothing is complete in time. Raises EOFError at the end."""
        buffer = self._buffer
        while True:
            if len(buffer) >= HEADER:
                size = int.from_bytes(buffer[:HEADER], "big")
                if size > MAX_MESSAGE:
                    # No real message is a terabyte long: those are stray bytes read as a header.
                    raise Oversized if size < 2**40 else Garbled
                if len(buffer) >= HEADER + size:
                    body = io.BytesIO(buffer[HEADER : HEADER + size])
                    del buffer[: HEADER + size]
                    try:
                        return tuple(_DataOnly(body).load())
                    except Exception:
                        raise Garbled from None
            chunk = self._chunk(timeout)
            if chunk is None:
                return None
            if not chunk:
                raise EOFError
            buffer += chunk


class SocketChannel(Channel):
    def __init__(self, end: socket.socket) -> None:
        super().__init__()
        self.socket = end

    def _chunk(self, timeout: float) -> bytes | None:
        if self.socket.gettimeout() != timeout:
            self.socket.settimeout(timeout)
        try:
            return self.socket.recv(1 << 16)
        except (TimeoutError, BlockingIOError):
            return None
        except ConnectionError:
            return b""


class PipeChannel(Channel):
    """Read by a thread, since Windows can't wait on a pipe with a timeout."""

    def __init__(self, pipe: Any) -> None:
        super().__init__()
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._pump, args=[pipe], daemon=True).start()

    def _pump(self, pipe: Any) -> None:
        with pipe:
            while chunk := pipe.read(1 << 16):
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def _chunk(self, timeout: float) -> bytes | None:
        try:
            return self._chunks.get(timeout=timeout)
        except queue.Empty:
            return None


class Worker:
    """A started worker process. `obstacle` says why its jobs can't be forked from it."""

    process: subprocess.Popen[bytes]
    pid: int
    """Of the process whose children the jobs are, or which is the job."""
    channel: Channel
    """Of the job that is running."""

    def _launch(
        self, command: Sequence[str], environment: Mapping[str, str], policy: Policy, stream: Any
    ) -> None:
        self.addresses: list[str] = []
        """Those that its processes were seen to try, from outside."""
        self._mark = os.urandom(16).hex()
        self._errors = tempfile.TemporaryFile(dir=policy["scratch"])  # noqa: SIM115
        before = seatbelt.command(policy) if policy["level"] == "sandbox-exec" else []
        launch: Callable[[], subprocess.Popen[Any]] = partial(
            subprocess.Popen,
            [*before, *command],
            stdin=stream,
            stdout=stream,
            stderr=self._errors,
            env={**without_repository(environment), MARK: self._mark},
            bufsize=0,
            start_new_session=True,
        )
        try:
            self.process = self._watched(launch, policy)
        except OSError as error:
            self._errors.close()
            raise HarnessError(f"a worker could not start: {error}", machine=True) from None
        self.pid = self.process.pid

    def _watched(
        self, launch: Callable[[], subprocess.Popen[bytes]], policy: Policy
    ) -> subprocess.Popen[bytes]:
        level, note = policy["level"], self.addresses.append
        if level not in ("namespaces", "landlock"):
            return launch()
        from faultbook.execution.sandbox import seccomp  # it loads Linux's C library

        if level == "landlock":
            return seccomp.start(launch, policy, note)
        with contextlib.suppress(OSError):  # only one can listen, and it may be a Faultbook outside
            return seccomp.start(launch, policy, note)
        return launch()

    def _await_ready(self, channel: Channel) -> None:
        with self._errors:
            try:
                message = channel.receive(_START_SECONDS)
            except (EOFError, Garbled, Oversized):
                message = None
            except BaseException:
                self.process.kill()
                self.close()
                raise
            if not message:
                self.process.kill()
                self.close()
                self._errors.seek(0)
                said = self._errors.read().decode(errors="replace").strip().splitlines()
                raise WorkerLost(
                    f"a worker could not start{': ' + said[-1] if said else '.'}", machine=True
                )
        self.obstacle: str | None = message[1]
        self.accesses: list[Access] = message[2]

    def end_job(self) -> int:
        """Ends the job and all that it started. Gives its exit code, or minus its signal."""
        raise NotImplementedError

    def end_strays(self) -> None:
        """After a job that started processes, ends any that `end_job` could not find."""

    def close(self) -> None:
        raise NotImplementedError


class ForkingWorker(Worker):
    idle_memory_mb: float | None = None
    """The memory limit of a process that waits for another pure job, if one does."""

    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], setup: Setup
    ) -> None:
        policy = setup["context"]["policy"]
        ours, theirs = socket.socketpair()
        self._control = SocketChannel(ours)
        with theirs:
            try:
                self._launch(command, environment, policy, theirs)
            except HarnessError:
                ours.close()
                raise
        with contextlib.suppress(ConnectionError):
            ours.sendall(frame(setup))
        self._await_ready(self._control)
        if policy["level"] == "namespaces" and policy["readable"] is not None:
            import psutil

            # It has forked into a namespace of processes. If it is lost, its job will show that.
            with contextlib.suppress(psutil.Error, IndexError):
                self.pid = psutil.Process(self.pid).children()[0].pid

    def start_job(self, request: JobRequest) -> None:
        idle_limit, self.idle_memory_mb = self.idle_memory_mb, None
        if idle_limit is not None:
            assert isinstance(self.channel, SocketChannel)
            if request["pure"] and request["memory_mb"] == idle_limit:
                self.channel.socket.settimeout(_START_SECONDS)
                with contextlib.suppress(ConnectionError):
                    self.channel.socket.sendall(frame(request))
                return
            self.channel.socket.close()
            self.end_job()
        ours, theirs = socket.socketpair()
        self.channel = SocketChannel(ours)
        # If the worker is gone, the channel ends before the job says that it started.
        with contextlib.suppress(ConnectionError):
            with theirs:
                socket.send_fds(self._control.socket, [b"f"], [theirs.fileno()])
            ours.sendall(frame(request))

    def end_job(self) -> int:
        try:
            self._control.socket.sendall(b"e")
            message = self._control.receive(_START_SECONDS)
        except (ConnectionError, EOFError):
            message = None
        if not message:
            raise WorkerLost("a worker was lost while it ran a job.")
        return int(message[1])

    def close(self) -> None:
        if self.idle_memory_mb is not None and isinstance(self.channel, SocketChannel):
            self.channel.socket.close()
        with contextlib.suppress(OSError), self._control.socket as control:
            control.sendall(b"q")
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


class SpawnedWorker(Worker):
    """Runs the one job that its setup holds."""

    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], setup: Setup
    ) -> None:
        self._launch(command, environment, setup["context"]["policy"], subprocess.PIPE)
        assert self.process.stdin
        self.channel = PipeChannel(self.process.stdout)
        with contextlib.suppress(OSError):
            data = memoryview(frame(setup))
            # The pipe is unbuffered, so one write may take only a part.
            while data:
                data = data[self.process.stdin.write(data) :]
        self._await_ready(self.channel)

    def end_job(self) -> int:
        import psutil

        if self.process.returncode is None:
            with contextlib.suppress(psutil.Error):
                for descendant in psutil.Process(self.process.pid).children(recursive=True):
                    with contextlib.suppress(psutil.Error):
                        descendant.kill()
            platform.kill_group(self.process.pid)
        assert self.process.stdin
        self.process.stdin.close()
        return self.process.wait()

    def end_strays(self) -> None:
        import psutil

        # One that left the job's group and outlived it is known only by the mark it inherited.
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error, OSError):
                if process.environ().get(MARK) == self._mark:
                    process.kill()

    def close(self) -> None:
        self.end_job()

"""Following the process that makes an exported program's calls, with Faultbook's limits."""

from __future__ import annotations

import contextlib
import glob
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from faultbook.exchange.standalone.contents import CallerJob
    from faultbook.execution.worker.messages import OutcomeFields

_POLL_SECONDS = 0.2  # a look reads all of /proc, and an outcome ends the wait anyway
_MAX_MESSAGE = 64 * 2**20  # the engine's limit, so that verdicts agree
_OUT_OF_TIME: OutcomeFields = {"kind": "timeout", "detail": "it ran past its limit of CPU time"}
_SLEPT: OutcomeFields = {"kind": "timeout", "detail": "it slept or waited past its limit"}
_GARBLED: OutcomeFields = {"kind": "crashed", "detail": "it wrote over the harness's channel"}
_START = """import sys
del sys.path[0]
import pickle
modules, job = pickle.load(sys.stdin.buffer)
for name, text in modules:
    module = sys.modules[name] = type(sys)(name)
    exec(compile(text, name, "exec"), vars(module))
module.serve(job)
"""


class Process:
    def __init__(self, modules: list[tuple[str, str]], job: CallerJob, temporary: str) -> None:
        pools = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        python, launcher = sys.executable, dict[str, str]()
        if sys.platform == "win32":
            # An environment's python.exe only launches the real one, which would outlive it.
            python, launcher = sys._base_executable, {"__PYVENV_LAUNCHER__": python}
        self._process = subprocess.Popen(
            [python, "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**pools, **os.environ, **launcher, "PYTHONHASHSEED": "0", "TMPDIR": temporary},
            start_new_session=True,
        )
        self._outcomes: queue.SimpleQueue[OutcomeFields | None] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        assert self._process.stdin
        with self._process.stdin as stream:
            pickle.dump((modules, job), stream)

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as stream:
            while len(header := stream.read(8)) == 8:
                size = int.from_bytes(header, "big")
                if size >= 2**40:  # no real length, but other bytes in its place
                    return self._outcomes.put(_GARBLED)
                if size > _MAX_MESSAGE:
                    detail = f"its result is over {_MAX_MESSAGE >> 20} MiB"
                    return self._outcomes.put({"kind": "memory", "detail": detail})
                try:
                    self._outcomes.put(cast("OutcomeFields", dict(pickle.loads(stream.read(size)))))
                except Exception:
                    return self._outcomes.put(_GARBLED)
        return self._outcomes.put(None)

    def outcome(self, seconds: float) -> OutcomeFields:
        """The next one, or how the process failed to give it within `seconds` of CPU time."""
        began, idle, ended = None, 0.0, False
        while True:
            with contextlib.suppress(queue.Empty):
                return self._outcomes.get(timeout=_POLL_SECONDS) or self._death()
            if ended:  # and a process that it started holds the channel open
                return self._death()
            ended = self._process.poll() is not None
            count, busy, used = self._activity()
            began = used if began is None else began
            idle += 0 if busy else _POLL_SECONDS
            # The engine's margins: subprocesses get 2 s of grace, and a sleeper is not hurried.
            if used - began > seconds + (2 if count > 1 else _POLL_SECONDS):
                return _OUT_OF_TIME
            if idle > 2 * seconds + 3:
                return _OUT_OF_TIME if sys.platform == "win32" else _SLEPT

    def _activity(self) -> tuple[int, bool, float]:
        """Its processes, whether one wants a core, and their CPU seconds. Known only on Linux."""
        count, busy, used = 0, False, 0.0
        for path in glob.glob("/proc/[0-9]*/stat"):
            with contextlib.suppress(OSError, IndexError), open(path, "rb") as stream:
                fields = stream.read().rpartition(b")")[2].split()
                if int(fields[3]) == self._process.pid:
                    count, busy = count + 1, busy or fields[0] in b"RD"
                    used += (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        return count, busy, used

    def _death(self) -> OutcomeFields:
        status = self.end()
        if status >= 0:
            return {"kind": "crashed", "detail": f"it ended the process with exit code {status}"}
        name = {int(number): number.name for number in signal.Signals}.get(
            -status, f"signal {-status}"
        )
        crashed: OutcomeFields = {"kind": "crashed", "detail": f"the process was ended by {name}"}
        return _OUT_OF_TIME if name == "SIGPROF" else crashed

    def end(self) -> int:
        """Ends it, with all that it started."""
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        return self._process.wait()

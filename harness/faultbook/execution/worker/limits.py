"""The limits that a job's process puts on itself. The watchdog outside backs them up."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
from time import perf_counter, process_time, thread_time

if sys.platform != "win32":
    import resource
    from signal import ITIMER_PROF, setitimer


def prepare() -> None:
    if sys.platform != "win32":
        # Left at its default, the timer's signal ends the process, even inside C code.
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGINT, signal.default_int_handler)


class Clock:
    def start(self, seconds: float) -> None:
        if sys.platform != "win32":
            setitimer(ITIMER_PROF, seconds)
        self._cpu, self._wall, self._pauses = _cpu_seconds(), perf_counter(), _pauses()

    def stop(self) -> tuple[float, float]:
        """Seconds since `start`: on a core, and waiting of its own accord."""
        if sys.platform != "win32":
            setitimer(ITIMER_PROF, 0)
        cpu = _cpu_seconds() - self._cpu
        rest = perf_counter() - self._wall - cpu
        # Without a pause of its own, the rest was spent queueing for a core.
        return cpu, rest if rest > 0.005 and _pauses() != self._pauses else 0.0


def _cpu_seconds() -> float:
    thread_time()  # under a timer, Linux otherwise brings the process's clock up to date by ticks
    return process_time()


def _pauses() -> float:
    if sys.platform == "win32":
        return perf_counter()
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw


def limit_memory(megabytes: float) -> bool:
    """Allows this much on top of what is loaded. False where the system can't."""
    if sys.platform != "linux":
        return False
    try:
        status = os.open("/proc/self/statm", os.O_RDONLY)
        used = int(os.read(status, 200).split()[5]) * resource.getpagesize()
        os.close(status)
        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (used + int(megabytes * 2**20), ceiling))
    except (OSError, ValueError):
        return False
    return True


def release_memory() -> None:
    """Makes room to report that memory ran out."""
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (resource.getrlimit(resource.RLIMIT_DATA)[1],) * 2)


def tie_to_harness(lifeline: int) -> None:
    """Ends this process and its group when the harness goes, however it goes."""
    if sys.platform == "linux":
        import fcntl
        import select

        # The kernel sends the signal, so it works while C code holds the interpreter.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, 9)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        if select.select([lifeline], [], [], 0)[0]:
            os._exit(1)
    else:
        import _thread

        def wait() -> None:
            os.read(lifeline, 1)
            if sys.platform != "win32":
                os.killpg(0, 9)
            os._exit(1)

        _thread.start_new_thread(wait, ())

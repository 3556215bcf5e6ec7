"""What differs between Linux, macOS and Windows.

Every worker loads this, and exported programs carry it, so it imports little, and at the top
only the standard library.
"""

from __future__ import annotations

import _thread
import contextlib
import os
import signal
import sys
from time import perf_counter

if sys.platform != "win32":
    import resource

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

DIE_WITH_PARENT, ADOPT_ORPHANS = 1, 36  # PR_SET_PDEATHSIG and PR_SET_CHILD_SUBREAPER
_BUSY_SHARE = 0.02
_WAITING_CALLS = {"x86_64": ("202", "232", "281"), "aarch64": ("98", "22")}
"""The numbers of `futex`, and then of those that wait on an epoll."""
_HOUR_MS = 3_600_000


def can_fork() -> bool:
    return hasattr(os, "fork")


def thread_count() -> int:
    """This process's threads, with those that C code started. Only a lone one may fork."""
    if sys.platform == "linux":
        return len(os.listdir("/proc/self/task"))
    try:
        import psutil
    except ImportError:  # the project's own Python need not have it
        return _thread._count() + 1
    return psutil.Process().num_threads()


def changed_ns(status: os.stat_result) -> int:
    """When a file last changed. On Windows, `st_ctime` is only when it was made."""
    if sys.platform == "win32":
        return max(status.st_ctime_ns, status.st_mtime_ns)
    return status.st_ctime_ns


def records_every_change() -> bool:
    """Whether `changed_ns` moves even if the writer puts the modification time back."""
    return sys.platform != "win32"


def reset_signals() -> None:
    """Undoes what the process may have inherited, and turns core dumps off."""
    if sys.platform != "win32":
        # Left at its default, the timer's signal ends the process, even inside C code.
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGINT, signal.default_int_handler)


def interrupt_main_thread() -> None:
    """Runs its handler for SIGINT, and wakes it from a blocking call where the system can."""
    if sys.platform == "win32":
        _thread.interrupt_main()
    else:
        import threading

        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def set_cpu_timer(seconds: float) -> None:
    """Ends this process after so much CPU time; 0 cancels. Windows has only the watchdog."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def peak_memory_mb() -> float:
    """Of this process, or of the largest that it has started. 0 where that is not known."""
    if sys.platform == "win32":
        return 0.0
    peak = max(
        resource.getrusage(who).ru_maxrss
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    # macOS counts it in bytes, and Linux in KiB.
    return peak / 2 ** (20 if sys.platform == "darwin" else 10)


def pauses() -> float:
    """A number that grows when this process waits of its own accord; on Windows, always."""
    if sys.platform == "win32":
        return perf_counter()
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw


def is_busy(pids: list[int], cpu_share: float) -> bool:
    """Whether any of these processes is working, or waiting only for a core or a disk.

    `cpu_share` is how much of one core they have lately used. It has to serve on macOS and
    Windows, which call a sleeping process "running" too.
    """
    if sys.platform == "linux":
        return any(map(_has_busy_thread, pids))
    return cpu_share >= _BUSY_SHARE


def _has_busy_thread(pid: int) -> bool:
    # The process's own state is only that of its first thread, which may wait for the others.
    with contextlib.suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            path = f"/proc/{pid}/task/{thread}/stat"
            with contextlib.suppress(OSError), open(path, "rb") as stat:
                after_name = stat.read().rpartition(b") ")[2]
                if after_name.startswith((b"R", b"D")):
                    return True
    return False


def is_deadlocked(pid: int) -> bool:
    """Whether each thread of a process that has no children waits for another, for ever.

    Only Linux tells, and only to a process that may trace this one.
    """
    if sys.platform != "linux" or not (calls := _WAITING_CALLS.get(os.uname().machine)):
        return False
    with contextlib.suppress(OSError, IndexError), open(f"/proc/{pid}/status") as status:
        caught = int(status.read().partition("SigCgt:")[2].split()[0], 16)
        if caught >> (signal.SIGALRM - 1) & 1:
            return False
        for thread in os.listdir(f"/proc/{pid}/task"):
            with open(f"/proc/{pid}/task/{thread}/syscall") as call:
                number, *arguments = call.read().split()
            if number not in calls:
                return False
            limit = int(arguments[3], 16)
            if not (limit == 0 if number == calls[0] else _is_idle_loop(pid, arguments[0], limit)):
                return False
        return True
    return False


def _is_idle_loop(pid: int, epoll: str, milliseconds: int) -> bool:
    """Whether an event loop has no timer, and waits only to be woken from its own process."""
    # As an unsigned number, asyncio's -1 is longer still than trio's day.
    if milliseconds < _HOUR_MS or os.path.samefile(f"/proc/{pid}/ns/net", "/proc/self/ns/net"):
        return False
    with open(f"/proc/{pid}/fdinfo/{int(epoll, 16)}") as table:
        watched = [row.split()[1] for row in table if row.startswith("tfd:")]
    # One is the loop's own, by which other threads wake it. Data may be on its way to any other.
    return len(watched) == 1 and os.readlink(f"/proc/{pid}/fd/{watched[0]}").startswith("socket:")


def limit_memory(megabytes: float) -> bool:
    """Allows this much on top of what is loaded. False where the system can't."""
    if sys.platform != "linux":
        return False
    try:
        status = os.open("/proc/self/statm", os.O_RDONLY)
        # The sixth field is the size of data and stack, in pages.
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


def process_control() -> Callable[[int, int], object]:
    """A function that sets `DIE_WITH_PARENT` or `ADOPT_ORPHANS`. Only Linux has them."""
    if sys.platform != "linux":
        return lambda option, value: None
    import ctypes

    prctl = ctypes.CDLL(None).prctl
    return lambda option, value: prctl(option, value, 0, 0, 0)


def end_orphans() -> None:
    """Ends and reaps every child of this process, such as those that it adopted."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # raised once there is none left
            while True:
                if not os.waitpid(-1, os.WNOHANG)[0]:
                    with open(f"/proc/self/task/{os.getpid()}/children", "rb") as orphans:
                        for orphan in orphans.read().split():
                            os.kill(int(orphan), signal.SIGKILL)
                    os.waitpid(-1, 0)


def kill_group(leader: int) -> None:
    """Windows has no process groups, so there it ends only the leader."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def tie_to_harness(lifeline: int) -> None:
    """Ends this process and its group when the harness goes, however it goes."""
    if sys.platform == "linux":
        import fcntl
        import select

        # The kernel sends the signal, so it works while C code holds the interpreter.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, 9)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        # No signal comes for a pipe that was closed before these calls.
        if select.select([lifeline], [], [], 0)[0]:
            os._exit(1)
    else:

        def wait() -> None:
            os.read(lifeline, 1)
            kill_group(os.getpid())
            os._exit(1)

        _thread.start_new_thread(wait, ())

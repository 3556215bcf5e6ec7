"""Limits that are enforced from outside, for what a job's own timer can't catch."""

import contextlib
import time
from typing import Any

from faultbook.execution.jobs import Outcome

POLL_SECONDS = 0.2


def idle_limit(seconds: float) -> float:
    return 2 * seconds + 3


def timed_out(seconds: float) -> Outcome:
    return Outcome("timeout", detail="it ran past its limit of CPU time", cpu=seconds)


def out_of_memory(megabytes: float) -> Outcome:
    return Outcome("memory", detail=f"it needed more than {megabytes:g} MB (limits.memory_mb)")


class Watchdog:
    """Looks at a job's processes while a step is slow to report."""

    def __init__(self, worker: int, *, forked: bool, memory_mb: float) -> None:
        self._worker, self._forked, self._memory_mb = worker, forked, memory_mb
        self._base = 0 if forked else self._resident()
        self.begin(0)

    def _resident(self) -> int:
        import psutil

        with contextlib.suppress(psutil.Error):
            return int(psutil.Process(self._worker).memory_info().rss)
        return 0

    def begin(self, seconds: float) -> None:
        self.seconds = seconds
        self._spent = self._idle = 0.0
        self._used: dict[int, float] | None = None
        self._looked = time.monotonic()

    def due(self) -> bool:
        return time.monotonic() - self._looked >= POLL_SECONDS

    def look(self) -> Outcome | None:
        """The outcome of the step, if it is over a limit. Raises EOFError if the job has ended."""
        import psutil

        now = time.monotonic()
        # A longer gap means that we were held up, which is not the job's doing.
        elapsed, self._looked = min(now - self._looked, 2 * POLL_SECONDS), now
        seen: list[dict[str, Any]] = []
        with contextlib.suppress(psutil.Error):
            worker = psutil.Process(self._worker)
            for process in [*([] if self._forked else [worker]), *worker.children(recursive=True)]:
                with contextlib.suppress(psutil.Error):
                    seen.append(process.as_dict(["pid", "status", "cpu_times", "memory_info"]))
        if not seen or seen[0]["status"] == psutil.STATUS_ZOMBIE:
            raise EOFError
        used = {each["pid"]: sum(each["cpu_times"][:2]) for each in seen if each["cpu_times"]}
        before, self._used = self._used, used
        if before is None:
            return None
        worked = sum(cpu - before.get(pid, 0.0) for pid, cpu in used.items())
        self._spent += worked
        # Waiting for a core or a disk is the machine's doing, so it does not count as idle.
        if not any(each["status"] in ("running", "disk-sleep") for each in seen):
            self._idle += max(elapsed - worked, 0.0)
        largest = max((each["memory_info"].rss for each in seen if each["memory_info"]), default=0)
        if largest > (self._base or self._resident()) + (self._memory_mb + 64) * 2**20:
            return out_of_memory(self._memory_mb)
        # Subprocesses are slow to start, and the job's own timer does not count them.
        if self._spent > self.seconds + (2 if len(seen) > 1 else POLL_SECONDS):
            return timed_out(self.seconds)
        if self._idle > idle_limit(self.seconds):
            return Outcome("timeout", detail="it slept or waited past its limit")
        return None

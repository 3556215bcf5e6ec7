"""Limits that are enforced from outside, for what a job's own timer can't catch."""

import contextlib
import time
from dataclasses import dataclass

from faultbook.execution.jobs import Outcome
from faultbook.execution.process import platform

POLL_SECONDS = 0.2
_SUBPROCESS_SECONDS = 2
"""Subprocesses are slow to start, and the job's own timer does not count them."""


def idle_limit(seconds: float) -> float:
    return 2 * seconds + 3


def timed_out(seconds: float) -> Outcome:
    return Outcome("timeout", detail="it ran past its limit of CPU time", cpu=seconds)


def out_of_memory(megabytes: float) -> Outcome:
    return Outcome("memory", detail=f"it needed more than {megabytes:g} MB (limits.memory_mb)")


@dataclass(frozen=True)
class _Usage:
    """What one process has used so far."""

    cpu: float
    children_cpu: float
    """Of its subprocesses that have ended. Only Linux tells."""
    resident: int


def _cpu_between(before: dict[int, _Usage], now: dict[int, _Usage]) -> float:
    """Also counts subprocesses that came and went in between, where the system tells of them."""
    living = sum(
        usage.cpu - (before[pid].cpu if pid in before else 0) for pid, usage in now.items()
    )
    return max(living, _total_cpu(now) - _total_cpu(before))


def _total_cpu(usages: dict[int, _Usage]) -> float:
    return sum(usage.cpu + usage.children_cpu for usage in usages.values())


class Watchdog:
    """Looks at a job's processes while a step is slow to report."""

    def __init__(
        self, worker: int, *, forked: bool, memory_mb: float, hurried: bool = False
    ) -> None:
        """If `hurried`, a timeout is no verdict, so a wait gets no more time than work does."""
        self._hurried = hurried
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
        self._used: dict[int, _Usage] | None = None
        self._grace = POLL_SECONDS
        self._stuck = False
        self._looked = time.monotonic()

    def due(self) -> bool:
        return time.monotonic() - self._looked >= POLL_SECONDS

    def _usages(self) -> dict[int, _Usage]:
        """By process id. Raises EOFError if the job has ended."""
        import psutil

        usages = {}
        try:
            worker = psutil.Process(self._worker)
            family = [*([] if self._forked else [worker]), *worker.children(recursive=True)]
            if not family or family[0].status() == psutil.STATUS_ZOMBIE:
                raise EOFError
        except psutil.Error:
            raise EOFError from None
        for process in family:
            with contextlib.suppress(psutil.Error), process.oneshot():
                times = process.cpu_times()
                usages[process.pid] = _Usage(
                    times.user + times.system,
                    times.children_user + times.children_system,
                    process.memory_info().rss,
                )
        return usages

    def look(self) -> Outcome | None:
        """The outcome of the step, if it is over a limit. Raises EOFError if the job has ended."""
        now = time.monotonic()
        # A longer gap means that we were held up, which is not the job's doing.
        elapsed, self._looked = min(now - self._looked, 2 * POLL_SECONDS), now
        used = self._usages()
        before, self._used = self._used, used
        # CPU time is counted between two looks, so the first only sets the mark.
        if before is None:
            return None
        worked = _cpu_between(before, used)
        self._spent += worked
        # Waiting for a core or a disk is the machine's doing, so it does not count as idle.
        if not platform.is_busy(list(used), worked / max(elapsed, POLL_SECONDS)):
            self._idle += max(elapsed - worked, 0.0)
        # It stays for the whole step, so that it does not matter when a subprocess is seen.
        if len(used) > 1 or any(usage.children_cpu for usage in used.values()):
            self._grace = _SUBPROCESS_SECONDS
        largest = max((usage.resident for usage in used.values()), default=0)
        # A fork's size includes the pages that it shares with its worker. The margin lets the
        # system's own limit, which is exact, strike first.
        if largest > (self._base or self._resident()) + (self._memory_mb + 64) * 2**20:
            return out_of_memory(self._memory_mb)
        # With the grace, the job's own timer comes first wherever it can.
        if self._spent > self.seconds + self._grace:
            return timed_out(self.seconds)
        # Seen twice with no work between, since threads are not all looked at in one instant.
        was_stuck, self._stuck = self._stuck, len(used) == 1 and platform.is_deadlocked(*used)
        limit = self.seconds if self._hurried else idle_limit(self.seconds)
        if self._idle > limit or (was_stuck and self._stuck and not worked):
            return Outcome("timeout", detail="it slept or waited past its limit")
        return None

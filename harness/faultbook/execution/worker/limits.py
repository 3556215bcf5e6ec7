"""The limits that a job's process puts on itself. The watchdog outside backs them up."""

from __future__ import annotations

from time import perf_counter, process_time, thread_time

from faultbook.execution.process.platform import (
    limit_memory,
    pauses,
    release_memory,
    reset_signals,
    set_cpu_timer,
    tie_to_harness,
)

__all__ = ["Clock", "limit_memory", "prepare", "release_memory", "tie_to_harness"]

prepare = reset_signals


class Clock:
    def start(self, seconds: float) -> None:
        set_cpu_timer(seconds)
        self._cpu, self._wall, self._pauses = _cpu_seconds(), perf_counter(), pauses()

    def stop(self) -> tuple[float, float]:
        """Seconds since `start`: on a core, and waiting of its own accord."""
        set_cpu_timer(0)
        cpu = _cpu_seconds() - self._cpu
        rest = perf_counter() - self._wall - cpu
        # Without a pause of its own, the rest was spent queueing for a core.
        return cpu, rest if rest > 0.005 and pauses() != self._pauses else 0.0


def _cpu_seconds() -> float:
    thread_time()  # under a timer, Linux otherwise brings the process's clock up to date by ticks
    return process_time()

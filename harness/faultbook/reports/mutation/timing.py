"""Where the time of a mutation run went, for `--verbose`."""

import time
from collections import Counter
from collections.abc import Iterator

from faultbook.reports.text import table

_OUTCOMES = {"Killed": "killed", "Timeout": "timed out", "Pending": "passed"}


class Timing:
    def __init__(self) -> None:
        self._phase, self._began = "reading", time.monotonic()
        self._phases: dict[str, float] = {}
        self._counts = Counter[tuple[str, str, str]]()
        self._seconds: dict[tuple[str, str, str], float] = {}

    def begin(self, phase: str) -> None:
        now = time.monotonic()
        self._phases[self._phase] = self._phases.get(self._phase, 0.0) + now - self._began
        self._phase, self._began = phase, now

    def spent(self, sort: str, status: str, seconds: float) -> None:
        row = (self._phase, sort, _OUTCOMES.get(status, "survived"))
        self._counts[row] += 1
        self._seconds[row] = self._seconds.get(row, 0.0) + seconds

    def lines(self) -> Iterator[str]:
        self.begin(self._phase)
        yield from table(
            ["phase", "seconds"],
            [[phase, f"{seconds:.1f}"] for phase, seconds in self._phases.items()],
        )
        rows = [
            [*row, self._counts[row], f"{seconds:.1f}", f"{1000 * seconds / self._counts[row]:.0f}"]
            for row, seconds in sorted(self._seconds.items(), key=lambda item: -item[1])
        ]
        if rows:
            yield ""
            yield from table(["phase", "mutants", "that", "count", "worker s", "ms each"], rows)

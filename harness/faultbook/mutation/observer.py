"""What a campaign tells of itself while it runs."""

import threading
from collections.abc import Callable
from typing import Literal, NamedTuple

from faultbook.execution.jobs import Progress
from faultbook.mutation.mutants import Mutant

Phase = Literal["collection", "baseline", "mutants", "confirmation", "audit", "flaky tests"]


class Suspect(NamedTuple):
    """A mutant that may be a survivor."""

    key: str
    source: str
    mutant: Mutant


class Observer:
    """This one ignores it all. While a suite's baseline runs, calls come from other threads."""

    def begin(self, phase: Phase, total: int) -> None:
        """`total` is how many steps it has, or 0 if that is not known. A phase may come again."""

    def advance(self, steps: int) -> None:
        """So many more steps of the current phase are done."""

    def spent(self, sort: str, status: str, seconds: float) -> None:
        """A worker took so long over one mutant in the current phase."""

    def survived(self, suspect: Suspect) -> None:
        """It has passed its checks so far. This is said again when that is confirmed."""

    def detected(self, suspect: Suspect) -> None:
        """This withdraws an earlier `survived`, if there was one."""


class TrialCounter(Observer):
    """For a command that counts trials among steps of its own: those done, and those added."""

    def __init__(self, count: Callable[[int, int], None]) -> None:
        self._count, self._trying = count, False

    def begin(self, phase: Phase, total: int) -> None:
        self._trying = phase in ("mutants", "confirmation")
        if self._trying:
            self._count(0, total)

    def advance(self, steps: int) -> None:
        if self._trying:
            self._count(steps, 0)


class BaselineCounter:
    """Counts a suite's tests if there is a suite, and else the pieces of work."""

    def __init__(self, observer: Observer, pieces: int, *, suite: bool) -> None:
        self._observer, self._suite = observer, suite
        self._shown: Progress | None = None
        self._lock = threading.Lock()
        if suite:
            observer.begin("collection", 0)
        else:
            observer.begin("baseline", pieces)

    def piece_done(self) -> None:
        if not self._suite:
            self._observer.advance(1)

    def hear(self, progress: Progress) -> None:
        """Suites go side by side, so one is followed to its end, and then the next that speaks."""
        with self._lock:
            shown = self._shown
            if shown is None or shown.done == shown.collected:
                self._observer.begin("baseline", progress.collected)
                self._observer.advance(progress.done)
            elif progress.collected == shown.collected:
                self._observer.advance(progress.done - shown.done)
            else:
                return
            self._shown = progress

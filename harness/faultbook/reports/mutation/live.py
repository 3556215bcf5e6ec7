"""A mutation run for a person, while it lasts: its phases, and survivors as they are found."""

import time
from collections.abc import Iterable, Iterator

from faultbook.mutation.mutants import LOGIC, position
from faultbook.mutation.observer import Observer, Phase, Suspect
from faultbook.reports.mutation.terminal import MAX_SURVIVORS, Detail
from faultbook.reports.mutation.timing import Timing
from faultbook.reports.progress import Progress
from faultbook.reports.text import counted, printable

_QUIET_SECONDS = 3
"""A shorter run's report comes soon enough."""
_SO_FAR = "survives so far"
_MAX_LIVE = 10
_MAX_SNIPPET = 40


class Commentary(Observer):
    """It names only logic survivors, and few, unless `detail` asks for more."""

    def __init__(self, progress: Progress, detail: Detail) -> None:
        self._progress, self._detail = progress, detail
        self._quiet_until = time.monotonic() + _QUIET_SECONDS
        self._survivors: dict[Suspect, None] = {}
        self._unannounced: dict[Suspect, None] = {}
        self._announced: set[Suspect] = set()
        self.timing = Timing()

    def begin(self, phase: Phase, total: int) -> None:
        self._progress.begin(phase, total)
        self.timing.begin(phase)

    def spent(self, sort: str, status: str, seconds: float) -> None:
        self.timing.spent(sort, status, seconds)

    def advance(self, steps: int) -> None:
        self._progress.advance(steps)
        if self._unannounced and time.monotonic() > self._quiet_until:
            room = self._detail.cap(_MAX_LIVE - len(self._announced))
            if chosen := self._worth_naming(self._unannounced)[:room]:
                self._progress.echo(*(_line(suspect, _SO_FAR) for suspect in chosen), err=True)
            self._announced.update(chosen)
            self._unannounced.clear()

    def survived(self, suspect: Suspect) -> None:
        if suspect not in self._survivors:
            self._survivors[suspect] = self._unannounced[suspect] = None

    def detected(self, suspect: Suspect) -> None:
        if suspect in self._survivors and suspect in self._announced:
            self._progress.echo(_line(suspect, "withdrawn: a fuller run detects it"), err=True)
        self._survivors.pop(suspect, None)
        self._unannounced.pop(suspect, None)

    def _worth_naming(self, suspects: Iterable[Suspect]) -> list[Suspect]:
        named = (
            suspect
            for suspect in suspects
            if self._detail.other_kinds or suspect.mutant.kind == LOGIC
        )
        return sorted(
            named, key=lambda suspect: (-suspect.mutant.priority, suspect.key, suspect.mutant.start)
        )

    def partial_lines(self, *, resumable: bool) -> Iterator[str]:
        """What an interrupted run has to show."""
        shown = self._worth_naming(self._survivors)[: self._detail.cap(MAX_SURVIVORS)]
        yield from (_line(suspect, _SO_FAR) for suspect in shown)
        found = f"{counted(len(self._survivors), 'survivor')} so far"
        found += f" ({len(shown):,} shown)" if len(shown) < len(self._survivors) else ""
        doubt = ", which a full run may yet withdraw" if self._survivors else ""
        resuming = " The same command resumes it." if resumable else ""
        yield f"This run is partial, so it has no score: {found}{doubt}.{resuming}"


def _line(suspect: Suspect, word: str) -> str:
    key, source, mutant = suspect
    line, _ = position(source, mutant.start)
    change = f"{_snippet(source[mutant.start : mutant.end])} -> {_snippet(mutant.replacement)}"
    return printable(f"{key}:{line}: {word}  {mutant.id}  {change}")


def _snippet(code: str) -> str:
    text = " ".join(code.split())
    return f"`{text}`" if len(text) <= _MAX_SNIPPET else f"`{text[:_MAX_SNIPPET]}...`"

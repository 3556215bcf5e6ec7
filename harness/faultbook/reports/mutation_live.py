"""A mutation run for a person, while it lasts: its phases, and survivors as they are found."""

import time
from collections.abc import Iterator

from faultbook.mutation.mutants import position
from faultbook.mutation.observer import Observer, Phase, Suspect
from faultbook.reports.progress import Progress
from faultbook.reports.text import counted, printable

_QUIET_SECONDS = 3
"""A shorter run's report comes soon enough."""
_MAX_SNIPPET = 40


class Commentary(Observer):
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._quiet_until = time.monotonic() + _QUIET_SECONDS
        self._survivors: dict[Suspect, None] = {}
        self._unsaid: dict[Suspect, None] = {}

    def begin(self, phase: Phase, total: int) -> None:
        self._progress.begin(phase, total)

    def advance(self, steps: int) -> None:
        self._progress.advance(steps)
        if self._unsaid and time.monotonic() > self._quiet_until:
            self._progress.echo(*(_line(each, "survived") for each in self._unsaid), err=True)
            self._unsaid.clear()

    def survived(self, suspect: Suspect) -> None:
        if suspect not in self._survivors:
            self._survivors[suspect] = self._unsaid[suspect] = None

    def detected(self, suspect: Suspect) -> None:
        if suspect in self._survivors and suspect not in self._unsaid:
            self._progress.echo(_line(suspect, "withdrawn: a fuller run detects it"), err=True)
        self._survivors.pop(suspect, None)
        self._unsaid.pop(suspect, None)

    def partial_lines(self, *, resumable: bool) -> Iterator[str]:
        """What an interrupted run has to show."""
        for suspect in sorted(self._survivors, key=lambda each: (each.key, each.mutant.start)):
            yield _line(suspect, "survived")
        found = f"{counted(len(self._survivors), 'survivor')} so far"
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

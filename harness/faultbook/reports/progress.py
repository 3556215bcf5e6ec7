"""Progress of a long run on standard error: a bar on a terminal, a line now and then in a log."""

import sys
import time
from typing import TYPE_CHECKING, Self

import click

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

_QUIET_SECONDS = 0.5
_LOG_SECONDS = 15


class Progress:
    """Lines are printed through it, so that they do not run into the bar."""

    def __init__(self, what: str, total: int = 0, *, err: bool = False) -> None:
        self.what, self.total, self.done, self._err = what, total, 0, err
        self._terminal = sys.stderr.isatty()
        self._due = time.monotonic() + (_QUIET_SECONDS if self._terminal else _LOG_SECONDS)
        self._bar: Bar | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def advance(self, count: int = 1) -> None:
        self.done += count
        now = time.monotonic()
        if now < self._due or self.done > self.total:
            return
        self._due = now + (0.1 if self._terminal else _LOG_SECONDS)
        if not self._terminal:
            click.echo(f"{self.what}: {self.done:,} of {self.total:,}", err=True)
            return
        bar = self._bar = self._bar or self._new_bar()
        bar.update(bar.task_ids[0], completed=self.done, total=self.total)
        bar.start()
        bar.refresh()

    def _new_bar(self) -> "Bar":
        from rich import console, progress

        bar = progress.Progress(
            *progress.Progress.get_default_columns(),
            progress.MofNCompleteColumn(),
            console=console.Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        bar.add_task(self.what)
        return bar

    def echo(self, *lines: str) -> None:
        if self._bar and self._bar.live.is_started:
            self._bar.stop()
            self._due = 0
        for line in lines:
            click.echo(line, err=self._err)

"""Progress of a long run on standard error: a bar on a terminal, a line now and then in a log."""

import contextlib
import sys
import threading
import time
from typing import TYPE_CHECKING, Self

import click

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

_QUIET_SECONDS = 0.5  # a bar would only flicker in a shorter run
_TICK_SECONDS = 0.25
_PHASE_SECONDS = 1
_LOG_SECONDS = 15  # in a log no line replaces the last, so they must be few


def _duration(seconds: float) -> str:
    minutes, rest = divmod(max(round(seconds), 1), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


class Progress:
    """It ticks while nothing finishes. Lines go through it, so that they don't run into the bar."""

    def __init__(self, what: str, total: int = 0, *, err: bool = False) -> None:
        self.what, self.total, self.done, self._err = what, total, 0, err
        self._terminal = sys.stderr.isatty()
        self._began = time.monotonic()
        self._due = self._began + (_QUIET_SECONDS if self._terminal else _LOG_SECONDS)
        self._mark: tuple[float, int] | None = None
        """Whence the pace is taken: not the start, when results may pour in from the cache."""
        self._bar: Bar | None = None
        self._lock, self._over = threading.Lock(), threading.Event()
        self._ticker = threading.Thread(target=self._tick, daemon=True)

    def __enter__(self) -> Self:
        self._ticker.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._ticker.join()
        with self._lock:
            self._hide()

    def begin(self, what: str, total: int) -> None:
        """A new phase. A log hears of it, unless it is soon over."""
        with self._lock:
            self.what, self.total, self.done = what, total, 0
            self._began, self._mark = time.monotonic(), None
            if not self._terminal:
                self._due = self._began + _PHASE_SECONDS

    def advance(self, count: int = 1) -> None:
        with self._lock:
            self.done += count
            if self._bar and not self._bar.live.is_started:  # a line has just taken its place
                self._show(time.monotonic())

    def echo(self, *lines: str, err: bool = False) -> None:
        with self._lock:
            self._hide()
            for line in lines:
                click.echo(line, err=err or self._err)

    def _tick(self) -> None:
        with contextlib.suppress(OSError):  # nobody is reading any more
            while not self._over.wait(_TICK_SECONDS):
                with self._lock:
                    self._show(time.monotonic())

    def _show(self, now: float) -> None:
        if self.done and not self._mark:
            self._mark = now, self.done
        if now < self._due:
            return
        if self._terminal:
            self._bar = self._bar or _new_bar()
            self._update(self._bar)
            self._bar.start()
            self._bar.refresh()
        else:
            self._due = now + _LOG_SECONDS
            count = f"{min(self.done, self.total):,} of {self.total:,}, " if self.total else ""
            click.echo(f"{self.what}: {count}{self._time()}", err=True)

    def _time(self) -> str:
        now = time.monotonic()
        then, done_then = self._mark or (now, self.done)
        if not done_then < self.done < self.total:
            return f"{_duration(now - self._began)} so far"
        step_seconds = (now - then) / (self.done - done_then)
        return f"about {_duration(step_seconds * (self.total - self.done))} left"

    def _update(self, bar: "Bar") -> None:
        done = min(self.done, self.total)
        bar.update(
            bar.task_ids[0],
            description=self.what,
            completed=done,
            total=self.total or 1,
            count=f"{done:,}/{self.total:,}" if self.total else "",
            time=self._time(),
        )

    def _hide(self) -> None:
        if self._bar and self._bar.live.is_started:
            self._update(self._bar)
            self._bar.stop()


def _new_bar() -> "Bar":
    from rich import console, progress

    bar = progress.Progress(
        "{task.description}",
        progress.BarColumn(),
        "{task.fields[count]}",
        "{task.fields[time]}",
        console=console.Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", count="", time="")
    return bar

"""A warm process that has collected a test suite once; each fork patches in its own mutant."""

from __future__ import annotations

import contextlib
import os
import random
import stat
import threading
from collections.abc import Callable
from typing import Any, NoReturn

from faultbook.execution.worker import loading
from faultbook.execution.worker.job import Execution, take_snapshot
from faultbook.execution.worker.patching import Patcher
from faultbook.execution.worker.suite import Suite
from faultbook.execution.worker.touches import Touches
from faultbook.execution.worker.wire import receive

Serve = Callable[[bool, Callable[[int], object]], NoReturn]


def _shared() -> int:
    """What all forks would have in common: open files and sockets, and shared memory."""
    count = 0
    with contextlib.suppress(OSError), open("/proc/self/maps", "rb") as maps:
        count += maps.read().count(b" rw-s ")
    for name in os.listdir("/dev/fd"):
        try:
            status = os.fstat(int(name))
        except OSError:
            continue
        count += not stat.S_ISCHR(status.st_mode)
    return count


def park(base: dict[str, Any], touches: Touches, serve: Serve) -> None:
    """Calls `serve` with whether forking is safe here, and with what a fork does."""
    before = _shared(), touches.effects

    def collected(suite: Suite) -> NoReturn:
        loading.load(base)
        touches.sink = None
        patcher = Patcher(base["patchable"])
        snapshot = take_snapshot(base, suite)
        seed, folder = random.getstate(), os.getcwd()

        def run(channel: int) -> None:
            os.chdir(folder)  # the workspace is made anew after a job that changed one of its files
            random.setstate(seed)  # forking reseeds it, but a conftest may have chosen the seed
            execution = Execution(receive(channel), channel, touches)
            if not all(map(patcher.apply, execution.job["changed"])):
                execution.report("retry", "fresh")
                os._exit(0)
            execution.snapshot = snapshot
            execution.begin()
            execution.proceed(suite)

        alone = threading.active_count() == 1
        untouched = (_shared(), touches.effects) == before
        serve(alone and untouched and not suite.errors, run)

    loading.enter(base)
    Suite(base["workspace"], collected).open(base["tests"])

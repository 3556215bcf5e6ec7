"""Warm processes that stop partway through a pytest session, which each fork carries on."""

from __future__ import annotations

import contextlib
import os
import random
import stat
from collections.abc import Callable
from typing import Any, NoReturn

from faultbook.execution.worker import entering, loading
from faultbook.execution.worker.job import Execution, take_snapshot
from faultbook.execution.worker.patching import Patcher
from faultbook.execution.worker.suite import Suite
from faultbook.execution.worker.touches import Touches

Fork = Callable[[bool], Execution]
"""Takes whether forking is safe here, and returns in each job's process."""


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


def _configured(base: dict[str, Any], touches: Touches, fork: Fork) -> None:
    """Stops after pytest's settings and plugins, before any conftest.py. Each fork collects."""
    before = _shared(), touches.effects
    project = (base["place"]["workspace"] + os.sep, base["place"]["root"] + os.sep)

    def pause() -> None:
        own = (path for _, path in touches.seen if path.startswith(project))
        has_run = any(path.endswith((".py", ".pyc")) for path in own)
        execution = fork(not has_run and (_shared(), touches.effects) == before)
        execution.begin()
        suite.body = execution.proceed

    entering.enter(base["place"])
    suite = Suite(base["place"]["workspace"], lambda _: fork(False), pause)
    suite.open(base["tests"])


def _collected(base: dict[str, Any], touches: Touches, fork: Fork) -> None:
    """Stops after collecting. Each fork patches in its own mutant."""
    before = _shared(), touches.effects

    def body(suite: Suite) -> NoReturn:
        loading.load(base)
        touches.sink = None
        for item in suite.items.values():
            item.location  # noqa: B018 - cached, so that no fork searches the test's source for it
        patcher = Patcher(base["patchable"])
        snapshot = take_snapshot(base, suite)
        seed = random.getstate()
        execution = fork((_shared(), touches.effects) == before and not suite.errors)
        random.setstate(seed)  # forking reseeds it, but a conftest may have chosen the seed
        if not all(map(patcher.apply, execution.job["changed"])):
            execution.report("retry", "fresh")
            os._exit(0)
        execution.snapshot = execution.inherited = snapshot
        execution.begin()
        execution.proceed(suite)

    entering.enter(base["place"])
    Suite(base["place"]["workspace"], body).open(base["tests"])


STAGES = {"configured": _configured, "collected": _collected}

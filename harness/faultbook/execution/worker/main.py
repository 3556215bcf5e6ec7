"""A worker's start: it warms up, then forks for each job or, when spawned, runs its only one."""

from __future__ import annotations

import contextlib
import gc
import os
import sys

from faultbook.execution.process.platform import thread_count
from faultbook.execution.worker import entering, limits, privacy
from faultbook.execution.worker.job import Execution
from faultbook.execution.worker.watching.touches import Touches
from faultbook.execution.worker.wire import receive, send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from faultbook.execution.worker.orders import Ready, Setup

ALWAYS_LOADED = frozenset(
    {"__future__", "bisect", "collections", "contextlib", "enum", "functools", "heapq"}
    | {"itertools", "math", "operator", "os", "sys", "time", "types"}
)
_LASTING = ("native", "opaque", "env", "read")
"""Kinds of touch that hold for every job that is forked afterwards."""


def main() -> None:
    # The code under test gets neither of the streams on which the harness talks.
    inbox, outbox = os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    setup: Setup = receive(inbox)
    order, stage = setup["order"], setup["stage"]
    if order and not stage:
        limits.tie_to_harness(inbox)
    else:
        from faultbook.execution.worker import forking
    limits.prepare()
    touches = Touches()
    touches.install()
    touches.sink = lambda kind, subject: None
    if setup["pytest"]:
        from faultbook.execution.worker.testing import opening

    entering.leave_project(setup["grounds"], touches.installed)
    if setup["pytest"]:
        privacy.hide_worker()
    touches.seen.clear()
    _preload(setup["preload"])
    # An editable install can give the project's code a name that looks like a library's.
    tops = (setup["grounds"]["root"], setup["grounds"]["workspace"])
    preloaded = [name for top in tops for name in entering.project_modules(top, touches.installed)]
    touches.seen = {touch for touch in touches.seen if touch[0] in _LASTING}
    os.dup2(nothing, 2)

    def fork(obstacle: str | None) -> Execution:
        """Returns once for each job, in that job's process. Nothing forks past an `obstacle`."""
        touches.sink = None
        if preloaded:
            obstacle = f"a library imports {preloaded[0]}"
        elif not obstacle and thread_count() > 1:
            obstacle = "a thread is running"
        ready: Ready = ("ready", obstacle, list(touches.seen))
        send(outbox, ready)
        os.close(outbox)
        touches.seen = {touch for touch in touches.seen if touch[0] in _LASTING}
        folder = stage and os.getcwd()
        # The collector would otherwise touch, and so copy, every page in every fork. But frozen
        # objects are hidden from `gc.get_referrers`, on which suites' libraries rely.
        if not setup["pytest"]:
            gc.freeze()
        channel = forking.serve(inbox, setup["grounds"]["scratch"])
        if folder:
            os.chdir(folder)  # the workspace may have been made anew
        if "numpy.random" in sys.modules and stage in (None, "configured"):
            sys.modules["numpy.random"].seed()  # as a new process would have
        return Execution(receive(channel), channel, touches)

    try:
        if order and stage:
            entering.enter(order["place"])
            opening.park(order, stage, touches, fork)
        if order:
            send(outbox, ("ready", None, list(touches.seen)))
        execution = Execution(order, outbox, touches) if order else fork(None)
        entering.enter(execution.order["place"])
        execution.begin()
        if setup["pytest"]:
            opening.run(execution)
        execution.take_steps()
    finally:
        os._exit(1)  # so that nothing the code registered runs at exit


def _preload(imports: Sequence[tuple[str, tuple[str, ...]]]) -> None:
    for name in ALWAYS_LOADED:
        __import__(name)
    for name, members in imports:
        # The job's own import will meet the same failure, and report it.
        with contextlib.suppress(Exception, SystemExit):
            __import__(name, fromlist=members)
    # NumPy loads these on first use, which every job would pay for again.
    for name in ("numpy.random", "numpy.ma") if imports and "numpy" in sys.modules else ():
        with contextlib.suppress(Exception):
            __import__(name)

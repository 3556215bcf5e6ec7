"""A worker's start: it warms up, then forks for each job or, when spawned, runs its only one."""

from __future__ import annotations

import contextlib
import os
import sys

from faultbook.execution.worker import entering, limits
from faultbook.execution.worker.job import Execution
from faultbook.execution.worker.touches import Touches
from faultbook.execution.worker.wire import receive, send

TYPE_CHECKING = False
if TYPE_CHECKING:
    pass

ALWAYS_LOADED = frozenset(
    {"__future__", "bisect", "collections", "contextlib", "enum", "functools", "heapq"}
    | {"itertools", "math", "operator", "os", "sys", "time", "types"}
)


def main() -> None:
    # The code under test gets neither of the streams on which the harness talks.
    inbox, outbox = os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    setup = receive(inbox)
    if setup["job"]:
        limits.tie_to_harness(inbox)
    limits.prepare()
    if setup["start_method"] == "fork":
        from faultbook.execution.worker import forking
    touches = Touches()
    touches.install()
    touches.sink = lambda kind, subject: None
    suite_type = None
    if setup["pytest"]:
        from faultbook.execution.worker import parking, suite

        suite_type = suite.Suite
    entering.leave_project(setup["grounds"], touches.installed)
    touches.seen.clear()
    _preload(setup["preload"])
    safe = not entering.project_modules(setup["grounds"]["root"], touches.installed)
    lasting = ("native", "opaque", "env", "read")
    touches.seen = {touch for touch in touches.seen if touch[0] in lasting}
    os.dup2(nothing, 2)

    def fork(forkable: bool) -> Execution:
        """Returns once for each job, in that job's process."""
        touches.sink = None
        threads = sys.modules["threading"].active_count() if "threading" in sys.modules else 1
        send(outbox, ("ready", safe and forkable and threads == 1, list(touches.seen)))
        os.close(outbox)
        folder = setup["stage"] and os.getcwd()
        channel = forking.serve(inbox, setup["grounds"]["scratch"])
        if folder:
            os.chdir(folder)  # the workspace is made anew after a job that changed one of its files
        if "numpy.random" in sys.modules and setup["stage"] != "collected":
            sys.modules["numpy.random"].seed()  # as a new process would have
        return Execution(receive(channel), channel, touches)

    try:
        if setup["job"]:
            send(outbox, ("ready", safe, list(touches.seen)))
            Execution(setup["job"], outbox, touches).run(suite_type)
        if setup["stage"]:
            parking.STAGES[setup["stage"]](setup["park"], touches, fork)
        fork(True).run(suite_type)
    finally:
        os._exit(1)  # so that nothing the code registered runs at exit


def _preload(imports: list[tuple[str, tuple[str, ...]]]) -> None:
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

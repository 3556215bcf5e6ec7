"""A worker's start: it warms up, then forks for each job or, when spawned, runs its only one."""

from __future__ import annotations

import contextlib
import os
import sys

from faultbook.execution.worker import limits
from faultbook.execution.worker.job import Execution
from faultbook.execution.worker.touches import Touches
from faultbook.execution.worker.wire import receive, send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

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
        _tie_to_harness(inbox)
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
    _forget_project(setup["root"], touches.installed)
    _leave_project(setup["root"], setup["scratch"])
    touches.seen.clear()
    _preload(setup["preload"])
    safe = not _project_modules(setup["root"], touches.installed)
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
        channel = forking.serve(inbox, setup["scratch"])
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


def _leave_project(root: str, scratch: str) -> None:
    """A library may note the working directory on import, and write there later."""
    copy = os.path.join(scratch, "copy", os.path.basename(root) or "root")
    os.chdir(copy if os.path.isdir(copy) else os.path.join(scratch, "tmp"))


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


def _in_project(path: Any, root: str, installed: tuple[str, ...]) -> bool:
    if not isinstance(path, str):
        return False
    path = os.path.abspath(path) + os.sep
    interpreter = (*installed, sys.prefix + os.sep) if sys.prefix != root else installed
    return path.startswith(root + os.sep) and not path.startswith(interpreter)


def _project_modules(root: str, installed: tuple[str, ...]) -> list[str]:
    files = {
        name: getattr(each, "__dict__", {}).get("__file__")
        for name, each in sys.modules.copy().items()
    }
    return [name for name, file in files.items() if _in_project(file, root, installed)]


def _forget_project(root: str, installed: tuple[str, ...]) -> None:
    """Jobs import from their workspace, also where the project is installed, or is Faultbook."""
    sys.path[:] = [entry for entry in sys.path if not _in_project(entry, root, installed)]
    for name in _project_modules(root, installed):
        del sys.modules[name]


def _tie_to_harness(lifeline: int) -> None:
    """Ends this process and its group when the harness goes, however it goes."""
    if sys.platform == "linux":
        import fcntl
        import select

        # The kernel sends the signal, so it works while C code holds the interpreter.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, 9)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        if select.select([lifeline], [], [], 0)[0]:
            os._exit(1)
    else:
        import _thread

        def wait() -> None:
            os.read(lifeline, 1)
            if sys.platform != "win32":
                os.killpg(0, 9)
            os._exit(1)

        _thread.start_new_thread(wait, ())

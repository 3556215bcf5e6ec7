"""A worker's start: it warms up, then forks for each job or, when spawned, runs its only one."""

from __future__ import annotations

import contextlib
import gc
import os
import sys

from faultbook.execution.process.platform import thread_count
from faultbook.execution.sandbox.confinement import Confinement
from faultbook.execution.sandbox.fence import Fence
from faultbook.execution.worker import bytecode, entering, limits, privacy
from faultbook.execution.worker.job import Execution
from faultbook.execution.worker.watching.access_log import AccessLog
from faultbook.execution.worker.wire import receive, send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from faultbook.execution.worker.messages import JobRequest, Ready, Setup

ALWAYS_LOADED = frozenset(
    {"__future__", "bisect", "collections", "contextlib", "enum", "functools", "heapq"}
    | {"itertools", "math", "operator", "os", "sys", "time", "types"}
)
_LASTING = ("native", "opaque", "env", "read", "package", "exists", "stat")
"""Kinds of access that hold for every job that is forked afterwards."""


def main() -> None:
    # The code under test gets neither of the streams on which the harness talks.
    inbox, outbox = os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    setup: Setup = receive(inbox)
    request, stage = setup["request"], setup["stage"]
    context, policy = setup["context"], setup["context"]["policy"]
    confinement = Confinement(policy)
    if request and not stage:
        limits.tie_to_harness(inbox)
    else:
        from faultbook.execution.worker import forking
    limits.prepare()
    fenced = policy["level"] not in ("namespaces", "off") and policy["readable"] is None
    access_log = AccessLog(Fence(policy) if fenced else None)
    if context["workspace"] != context["root"]:
        bytecode.keep_elsewhere(access_log.installed, os.path.join(context["scratch"], "bytecode"))
    sys.dont_write_bytecode = False
    access_log.install()
    access_log.sink = lambda kind, subject: None
    if setup["pytest"]:
        from faultbook.execution.worker.testing import opening

    entering.leave_project(context, access_log.installed)
    if setup["pytest"]:
        privacy.hide_worker()
    access_log.seen = {access for access in access_log.seen if access[0] == "package"}
    _preload(setup["preload"])
    # An editable install can give the project's code a name that looks like a library's.
    tops = {context["root"], context["workspace"]}
    preloaded = [
        name for top in tops for name in entering.project_modules(top, access_log.installed)
    ]
    access_log.seen = {access for access in access_log.seen if access[0] in _LASTING}
    errors = os.dup(2)
    os.dup2(nothing, 2)

    def fork(obstacle: str | None) -> Execution:
        """Returns once for each job, in that job's process. Nothing forks past an `obstacle`."""
        access_log.sink = None
        if preloaded:
            obstacle = f"a library imports {preloaded[0]}"
        elif not obstacle and thread_count() > 1:
            obstacle = "a thread is running"
        folder = stage and os.getcwd()
        try:
            confinement.warmed_up()
        except OSError as error:
            os.write(errors, f"the sandbox failed: {error}".encode(errors="replace"))
            os._exit(1)
        os.close(errors)
        ready: Ready = ("ready", obstacle, list(access_log.seen))
        send(outbox, ready)
        os.close(outbox)
        access_log.seen = {access for access in access_log.seen if access[0] in _LASTING}
        # The collector would otherwise touch, and so copy, every page in every fork. But frozen
        # objects are hidden from `gc.get_referrers`, on which suites' libraries rely.
        if not setup["pytest"]:
            gc.freeze()
        channel = forking.serve(inbox, confinement)
        if folder:
            os.chdir(folder)  # the workspace may have been made anew
        if "numpy.random" in sys.modules and stage in (None, "configured"):
            sys.modules["numpy.random"].seed()  # as a new process would have
        return _execution(receive(channel), channel, access_log)

    try:
        if request and stage:
            entering.enter(request["place"])
            opening.serve_forks(request, stage, access_log, fork)
        if request:
            os.close(errors)
            confinement.begin_job()
            send(outbox, ("ready", None, list(access_log.seen)))
        execution = _execution(request, outbox, access_log) if request else fork(None)
        entering.enter(execution.request["place"])
        execution.begin()
        if setup["pytest"]:
            opening.run(execution)
        execution.take_steps()
    finally:
        os._exit(1)  # so that nothing the code registered runs at exit


def _execution(request: JobRequest, channel: int, access_log: AccessLog) -> Execution:
    execution, access_log.sink = Execution(request, channel, access_log), None
    try:
        entering.write_files(request["files"], request["place"]["workspace"])
    except OSError as error:
        execution.report("fault", f"a job's files could not be set up: {error}")
        os._exit(0)
    return execution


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

"""The process of an exported program that makes the calls. It is told no expected value."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, NoReturn

from faultbook.execution.worker import entering, limits, loading
from faultbook.execution.worker.calling import Caller
from faultbook.execution.worker.outcomes import raised
from faultbook.execution.worker.texts.scripts import run_script
from faultbook.execution.worker.texts.statements import run_statements
from faultbook.execution.worker.wire import send

if TYPE_CHECKING:
    from faultbook.execution.worker.messages import OutcomeFields


def serve(job: Any) -> NoReturn:
    """Reports that it is ready, then the outcome of the load, then that of each call."""
    channel, pid, nothing = os.dup(1), os.getpid(), os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)

    def report(outcome: OutcomeFields) -> None:
        try:
            if os.getpid() == pid:
                send(channel, outcome)
        except OSError:
            os._exit(70)
        if outcome["kind"] in ("memory", "fault"):
            os._exit(0)

    limits.prepare()
    for name, members in job["libraries"]:  # as in Faultbook, outside the limits
        try:
            __import__(name, fromlist=members)
        except BaseException as error:
            if name in job["required"]:
                report({"kind": "fault", "detail": f"it needs {name}: {error}"})
    entering.enter(job["place"])
    report({"kind": "ready"})
    limits.limit_memory(job["memory_mb"])
    clock = limits.Clock()
    clock.start(job["load_seconds"])
    entry: Any = None
    outcome: OutcomeFields = {"kind": "returned"}
    try:
        entry = loading.load(job)
    except loading.WrongModule as error:
        outcome = {"kind": "fault", "detail": str(error)}
    except loading.NoEntry as error:
        outcome = {"kind": "raised", "detail": str(error)}
    except BaseException as error:
        outcome = raised(error, job["place"]["workspace"])
    clock.stop()
    report(outcome)

    def take(driver: str, data: Any, seconds: float) -> OutcomeFields:
        if driver in ("code", "script"):
            clock.start(seconds)
            return run_statements(data, entry, job) if driver == "code" else run_script(data, job)
        caller = Caller(data, job["module"], job["place"]["workspace"])
        clock.start(seconds)
        return caller.run(entry, lambda number: report({"kind": "reached", "value": number}))

    for (driver, data), seconds in job["steps"] if outcome["kind"] == "returned" else ():
        try:
            outcome = take(driver, data, seconds)
        except loading.WrongModule as error:
            outcome = {"kind": "fault", "detail": str(error)}
        clock.stop()
        report(outcome)
    os._exit(0)

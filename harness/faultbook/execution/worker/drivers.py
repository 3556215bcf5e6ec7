"""How a worker carries out each kind of action.

A driver takes the action's payload, starts the clock just before the code under test runs, and
says what happened. It never learns what was expected.
"""

from __future__ import annotations

from _pickle import loads

from faultbook.execution.worker.calling import Caller
from faultbook.execution.worker.outcomes import raised
from faultbook.execution.worker.texts.scripts import run_script
from faultbook.execution.worker.texts.statements import run_statements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    from faultbook.execution.worker.limits import Clock
    from faultbook.execution.worker.messages import JobRequest, OutcomeFields

    class CollectedTests(Protocol):
        """A pytest session, as the steps of a job use it."""

        items: dict[str, Any]
        errors: dict[str, str]

        def run_step(self, name: str, following: str | None) -> OutcomeFields: ...

        def finish(self) -> None: ...

    class Execution(Protocol):
        """A job, as a driver uses it."""

        request: JobRequest
        clock: Clock
        entry: Any
        tests: CollectedTests | None

        def report(self, *message: object) -> None: ...

        def next_payload(self, driver: str) -> Any: ...


def _call(execution: Execution, packed: bytes, seconds: float) -> OutcomeFields:
    request = execution.request
    caller = Caller(loads(packed), request["module"], request["place"]["workspace"])
    execution.clock.start(seconds)
    return caller.run(execution.entry, lambda number: execution.report("reached", number))


def _pytest(execution: Execution, test: str, seconds: float) -> OutcomeFields:
    assert execution.tests
    following = execution.next_payload("pytest")
    execution.clock.start(seconds)
    return execution.tests.run_step(test, following)


def _entry(execution: Execution, payload: object, seconds: float) -> OutcomeFields:
    """For an entry that is a driver itself, and is loaded only where it is needed."""
    try:
        return {"kind": "returned", "value": execution.entry(execution, payload, seconds)}
    except BaseException as error:
        return raised(error, execution.request["place"]["workspace"])


def _code(execution: Execution, code: str, seconds: float) -> OutcomeFields:
    execution.clock.start(seconds)
    return run_statements(code, execution.entry, execution.request)


def _script(execution: Execution, stdin: str, seconds: float) -> OutcomeFields:
    execution.clock.start(seconds)
    return run_script(stdin, execution.request)


DRIVERS: dict[str, Callable[[Execution, Any, float], OutcomeFields]] = {
    "call": _call,
    "steps": _call,
    "entry": _entry,
    "pytest": _pytest,
    "code": _code,
    "script": _script,
}
"""By the `driver` of the action's class in `records/checks/`."""

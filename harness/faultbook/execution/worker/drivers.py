"""How a worker carries out each kind of action.

A driver takes the action's payload, starts the clock just before the code under test runs, and
says what happened. It never learns what was expected.
"""

from __future__ import annotations

from _pickle import loads

from faultbook.execution.worker.loading import WrongModule
from faultbook.execution.worker.outcomes import raised
from faultbook.values.plain import decode, encode, numpy_array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from faultbook.execution.worker.job import Execution
    from faultbook.execution.worker.orders import OutcomeFields


def _call(execution: Execution, packed: bytes, seconds: float) -> OutcomeFields:
    try:
        args, kwargs = decode(loads(packed), numpy_array)
    except (ImportError, TypeError, ValueError) as error:
        raise WrongModule(f"an !array argument can't be built: {error}") from None
    execution.clock.start(seconds)
    try:
        return {"kind": "returned", "value": encode(execution.entry(*args, **kwargs))}
    except BaseException as error:
        return raised(error, execution.order["place"]["workspace"])


def _pytest(execution: Execution, test: str, seconds: float) -> OutcomeFields:
    assert execution.tests
    following = execution.next_payload("pytest")
    execution.clock.start(seconds)
    return execution.tests.run_step(test, following)


DRIVERS: dict[str, Callable[[Execution, Any, float], OutcomeFields]] = {
    "call": _call,
    "pytest": _pytest,
}
"""By the `driver` of the action's class in `records/checks/`."""

"""An exception as the fields of an outcome."""

from __future__ import annotations

import os

from faultbook.execution.worker.limits import release_memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from faultbook.execution.worker.messages import OutcomeFields

INLINE = "implementation"
"""The module name of an inline source."""
MAX_DETAIL = 1000
MAX_MESSAGE = 100_000
UNBUILT = "UnbuiltArgument"
"""Stands for the class of whatever a `!call` raised."""


def raised(error: BaseException, workspace: str) -> OutcomeFields:
    if isinstance(error, MemoryError):
        release_memory()
        return {"kind": "memory"}
    kind = type(error)
    try:
        text = str.__str__(str(error))[:MAX_MESSAGE]
    except BaseException:
        text = "(its message can't be shown)"
    place = ""
    trace = error.__traceback__
    while trace and not isinstance(error, RecursionError):  # that one strikes anywhere
        file = trace.tb_frame.f_code.co_filename
        if file == f"{INLINE}.py":
            place = f" (line {trace.tb_lineno})"
        elif file.startswith(workspace + os.sep):
            path = file[len(workspace) + 1 :].replace(os.sep, "/")  # the same on every system
            place = f" ({workspace}{os.sep}{path}:{trace.tb_lineno})"
        trace = trace.tb_next
    return {
        "kind": "raised",
        "classes": [str.__str__(base.__name__) for base in type.mro(kind)],
        "detail": f"{kind.__name__}{': ' if text else ''}{text[:MAX_DETAIL]}{place}",
        "message": text,
    }

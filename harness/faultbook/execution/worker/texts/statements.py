"""Running the statements of a `code` check. Exported programs embed this module."""

from __future__ import annotations

import sys
from contextlib import suppress
from functools import wraps
from types import FunctionType

from faultbook.execution.worker.outcomes import INLINE, raised

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from faultbook.execution.worker.messages import JobRequest, OutcomeFields

_FILE = "<check>"
_MAX_QUOTED = 200


def run_statements(code: str, entry: Any, request: JobRequest) -> OutcomeFields:
    """They see the module's names, but in a copy, so that what they bind stays their own."""
    module = sys.modules.get(request["module"] or INLINE)
    names = {**getattr(module, "__dict__", {}), "candidate": entry}
    if isinstance(entry, FunctionType):
        names |= dict.fromkeys([name for name in names if names[name] is entry], _watched(entry))
    try:
        # `optimize` keeps the assertions, whatever PYTHONOPTIMIZE says.
        exec(compile(code, _FILE, "exec", dont_inherit=True, optimize=0), names)
    except BaseException as error:
        outcome = raised(error, request["place"]["workspace"])
        if outcome["kind"] == "raised":
            outcome["detail"] += _statement(code, error)
        return outcome
    return {"kind": "returned"}


def _watched(entry: Any) -> Any:
    """Python's `==` asks the result itself, so one that agrees with anything would pass."""

    @wraps(entry)
    def call(*args: Any, **kwargs: Any) -> Any:
        result = entry(*args, **kwargs)
        if _equals_anything(result, set()):
            raise AssertionError("the result claims to equal anything")
        return result

    return call


def _equals_anything(value: Any, seen: set[int]) -> bool:
    if type(value) in (int, float, str) or id(value) in seen:
        return False
    seen.add(id(value))
    with suppress(Exception):  # it is too deep, or it compares only with its like
        if type(value) in (list, tuple, dict):
            parts = value.values() if type(value) is dict else value
            return any(_equals_anything(part, seen) for part in parts)
        return (value == object()) is True
    return False


def _statement(code: str, error: BaseException) -> str:
    """The check's last line on the way to the error."""
    trace, number = error.__traceback__, 0
    while trace:
        if trace.tb_frame.f_code.co_filename == _FILE:
            number = trace.tb_lineno
        trace = trace.tb_next
    lines = code.split("\n")[number - 1 : number] if number else []
    return f" at `{lines[0].strip()[:_MAX_QUOTED]}`" if lines else ""

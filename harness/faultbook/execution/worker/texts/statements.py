"""Running the statements of a `code` check. Exported programs embed this module."""

from __future__ import annotations

import sys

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
    try:
        # `optimize` keeps the assertions, whatever PYTHONOPTIMIZE says.
        exec(compile(code, _FILE, "exec", dont_inherit=True, optimize=0), names)
    except BaseException as error:
        outcome = raised(error, request["place"]["workspace"])
        if outcome["kind"] == "raised":
            outcome["detail"] += _statement(code, error)
        return outcome
    return {"kind": "returned"}


def _statement(code: str, error: BaseException) -> str:
    """The check's last line on the way to the error."""
    trace, number = error.__traceback__, 0
    while trace:
        if trace.tb_frame.f_code.co_filename == _FILE:
            number = trace.tb_lineno
        trace = trace.tb_next
    lines = code.split("\n")[number - 1 : number] if number else []
    return f" at `{lines[0].strip()[:_MAX_QUOTED]}`" if lines else ""

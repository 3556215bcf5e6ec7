"""The errors that Python itself raises where a value does not fit, caught or not."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from opcode import opname
from types import FrameType, TracebackType
from typing import Any


def is_by_statement(trace: TracebackType) -> bool:
    return opname[trace.tb_frame.f_code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"


@contextmanager
def noting_trips(messages: set[str]) -> Iterator[None]:
    def follow(frame: FrameType, event: str, argument: Any) -> Any:
        frame.f_trace_lines = False
        if event == "exception":
            kind, error, trace = argument
            is_new = kind in (TypeError, AttributeError) and trace and not trace.tb_next
            if is_new and not is_by_statement(trace):
                messages.add(str(error))
        return follow

    before = sys.gettrace()
    sys.settrace(follow)
    try:
        yield
    finally:
        sys.settrace(before)

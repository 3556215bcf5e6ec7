"""Finding the tests that look at a clock, since a busy machine can make those fail."""

import inspect
import time
from collections.abc import Iterator
from types import CodeType, FunctionType

import pytest

_CLOCK_NAMES = {"now", "utcnow", "monotonic", "perf_counter", "process_time", "default_timer"}


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _is_clock(name: str, value: object) -> bool:
    return name.removesuffix("_ns") in _CLOCK_NAMES or value is time or value is time.time


def reads_a_clock(item: pytest.Item) -> bool:
    """Whether the test names one, or uses a function of its own file that does."""
    if not isinstance(item, pytest.Function):
        return False
    test = inspect.unwrap(getattr(item.obj, "__func__", item.obj))
    if not isinstance(test, FunctionType):
        return False
    functions = [test]
    for function in functions:  # the list grows as helpers are found
        for name in _names(function.__code__):
            value = test.__globals__.get(name)
            if _is_clock(name, value):
                return True
            if type(value) is not FunctionType or value in functions:
                continue
            if value.__globals__ is test.__globals__:
                functions.append(value)
    return False

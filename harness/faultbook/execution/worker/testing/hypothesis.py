"""A suite's Hypothesis tests. Its own flags would import it for suites that do not use it."""

import sys
from collections.abc import Iterable
from typing import Any

import pytest

_SETTINGS = "_hypothesis_internal_use_settings"


def steady_and_quick(items: Iterable[pytest.Item]) -> None:
    """Each run draws the same examples, and a test ends at its first failure.

    Shrinking that, and looking for others, takes seconds and can't make the test pass.
    """
    core: Any = sys.modules.get("hypothesis.core")
    if not core:
        return
    if core.global_force_seed is None:
        core.global_force_seed = 0
    # An expected failure may be expected of one class of exception, which shrinking could change.
    tests = (item for item in items if not item.get_closest_marker("xfail"))
    for function in {getattr(item, "function", None) for item in tests}:
        if settings := getattr(function, _SETTINGS, None):
            phases = [phase for phase in settings.phases if phase.name not in ("shrink", "explain")]
            quick = type(settings)(settings, phases=phases, report_multiple_bugs=False)
            setattr(function, _SETTINGS, quick)

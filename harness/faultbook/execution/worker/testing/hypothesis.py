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
    # An expected failure may be expected of one class of exception, which shrinking could change.
    functions = {getattr(x, "function", None): x.get_closest_marker("xfail") for x in items}
    is_seeded = core.global_force_seed is not None or core.Settings.default.derandomize
    for function, may_fail in functions.items():
        if settings := getattr(function, _SETTINGS, None):
            is_seeded |= settings.derandomize  # a seed beside that raises a warning
            phases = [phase for phase in settings.phases if phase.name not in ("shrink", "explain")]
            quick = core.Settings(settings, phases=phases, report_multiple_bugs=False)
            setattr(function, _SETTINGS, settings if may_fail else quick)
    if not is_seeded:
        core.global_force_seed = 0

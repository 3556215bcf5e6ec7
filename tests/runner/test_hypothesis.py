from types import SimpleNamespace

import hypothesis
import pytest
from hypothesis import strategies

from faultbook.execution.worker.testing.hypothesis import steady_and_quick


def test_a_property_ends_at_its_first_failure(monkeypatch):
    monkeypatch.setattr(hypothesis.core, "global_force_seed", None)
    failures = []

    @hypothesis.settings(database=None)
    @hypothesis.given(strategies.lists(strategies.integers(), min_size=3))
    def small(numbers):
        if sum(numbers) > 1000:
            failures.append(tuple(numbers))
            raise ValueError

    steady_and_quick([SimpleNamespace(function=small, get_closest_marker=lambda name: None)])
    with pytest.raises(ValueError):
        small()
    assert len(set(failures)) == 1

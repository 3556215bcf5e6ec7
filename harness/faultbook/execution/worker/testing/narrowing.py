"""Collecting a few tests, and nothing else."""

import re
from collections.abc import Sequence
from pathlib import Path

import pytest


class _Narrowing:
    def __init__(self, places: set[Path], words: set[str]) -> None:
        self._places, self._words = places, words

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        is_needed = collection_path in self._places or collection_path.name == "__init__.py"
        return None if is_needed else True

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str) -> list[pytest.Item] | None:
        return None if name in self._words else []


def collect_only(config: pytest.Config, workspace: str, tests: Sequence[str]) -> None:
    """It filters, and asks for nothing by name: a mutant may rightly have other tests."""
    files = {Path(workspace, test.partition("::")[0]) for test in tests}
    places = {place for file in files for place in (file, *file.parents)}
    words = {word for test in tests for word in re.split(r"::|#", test.partition("[")[0])[1:]}
    holding = [x for x in config.args if Path(workspace, x.partition("::")[0]) in places]
    config.args = holding or config.args
    config.pluginmanager.register(_Narrowing(places, words))

"""Collecting a few tests of one file, and nothing else."""

from collections.abc import Sequence
from pathlib import Path

import pytest


class _Narrowing:
    def __init__(self, file: Path, words: set[str]) -> None:
        self._file, self._words = file, words

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return None if self._file.is_relative_to(collection_path) else True

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str) -> list[pytest.Item] | None:
        return None if name in self._words else []


def collect_only(config: pytest.Config, workspace: str, names: Sequence[str]) -> None:
    """It filters, and asks for nothing by name: a mutant may rightly have other tests."""
    file = Path(workspace, names[0].partition("::")[0])
    words = {word for name in names for word in name.partition("[")[0].split("::")[1:]}
    holding = [each for each in config.args if file.is_relative_to(each.partition("::")[0])]
    config.args = holding or config.args
    config.pluginmanager.register(_Narrowing(file, words))

"""The plugin that every pytest run loads. It imports nothing more unless the project asks."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    import pytest


def pytest_configure(config: pytest.Config) -> None:
    settings = config.rootpath / "pyproject.toml"
    if settings.is_file() and b"faultbook" in settings.read_bytes():
        from faultbook.pytest_cases import register

        register(config)

"""The plugin that every pytest run loads. It imports nothing more unless the project asks."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

    import pytest


def pytest_configure(config: pytest.Config) -> None:
    if _is_asked_for(config.rootpath / "pyproject.toml"):
        from faultbook.pytest_cases import register

        register(config)


def _is_asked_for(settings: Path) -> bool:
    try:
        text = settings.read_text("utf-8-sig")
        if "faultbook" not in text:
            return False
        import tomllib

        return "faultbook" in tomllib.loads(text).get("tool", {})
    except (OSError, ValueError):
        return False

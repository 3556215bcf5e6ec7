"""Running a Django project that has never been set up for pytest, as `manage.py test` would."""

import contextlib
import os
import re
import sys
from typing import Any

_SCRIPTS = (
    *("manage.py", "runtests.py", "tests/manage.py", "tests/runtests.py"),
    *("tox.ini", "noxfile.py", "Makefile"),
)
"""Where a project, or an app that is published by itself, names its settings."""
_VARIABLE = "DJANGO_SETTINGS_MODULE"
_NAMING = re.compile(
    rb"""(?:DJANGO_SETTINGS_MODULE["']?\]?\s*[,=]\s*["']?|\btest\b.* --settings[= ])"""
    rb"""(?!os\.)(\w[\w.]*)(?=["'\s]|$)"""
)
_PYTEST_FILES = ["test_*.py", "*_test.py"]


def settings_module(root: str) -> str | None:
    for script in _SCRIPTS:
        with contextlib.suppress(OSError), open(os.path.join(root, script), "rb") as stream:
            if found := _NAMING.search(stream.read()):
                return found[1].decode()
    return None


def adopt(config: Any, root: str) -> None:
    """Called after the project's own `pytest_configure`, and before that of pytest-django."""
    if not config.pluginmanager.has_plugin("django") or os.environ.get(_VARIABLE):
        return
    is_set_up = "django.conf" in sys.modules and sys.modules["django.conf"].settings.configured
    if is_set_up or not (module := settings_module(root)):
        return
    os.environ[_VARIABLE] = module
    __import__("django.conf")
    sys.modules["django.conf"].settings.DATABASES  # noqa: B018 - loads them, for pytest-django
    if config.getini("python_files") == _PYTEST_FILES:
        config.getini("python_files").append("test*.py")  # Django's own pattern

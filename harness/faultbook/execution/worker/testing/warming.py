"""Work that a fork server does once, since every job that it forks would do the same."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

import pytest
from _pytest.fixtures import getfixturemarker


@contextmanager
def quick_start(config: pytest.Config) -> Iterator[None]:
    """Around the start of a session, for the jobs that have to go through it."""
    if config.pluginmanager.has_plugin("debugging"):
        importlib.import_module("pdb")
    # pytest asks every name in each of its own plugins whether it is a fixture, which takes a
    # quarter of a short job. The answers are the same each time.
    plugins = [
        plugin
        for plugin in config.pluginmanager.get_plugins()
        if isinstance(plugin, ModuleType) and plugin.__name__.startswith("_pytest.")
    ]
    for plugin in plugins:
        names = [
            name
            for name, value in vars(plugin).items()
            if name.startswith("pytest_") or getfixturemarker(value)
        ]
        vars(plugin)["__dir__"] = names.copy
    try:
        yield
    finally:
        for plugin in plugins:
            del vars(plugin)["__dir__"]

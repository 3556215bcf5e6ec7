"""A plugin that leaves out tests by their exact names.

Pytest's `--deselect` takes a prefix, and so would leave out `test_ab` with `test_a`. This one is
loaded by `-p`, so that xdist's workers have it too.
"""

import os
import posixpath

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--faultbook-skip", action="append", default=[])


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    skipped = set(config.getoption("faultbook_skip"))
    rootdir = os.path.relpath(config.rootpath, config.invocation_params.dir).replace(os.sep, "/")

    def is_skipped(item: pytest.Item) -> bool:
        file, separator, rest = item.nodeid.partition("::")
        return posixpath.normpath(f"{rootdir}/{file}") + separator + rest in skipped

    config.hook.pytest_deselected(items=list(filter(is_skipped, items)))
    items[:] = [item for item in items if not is_skipped(item)]

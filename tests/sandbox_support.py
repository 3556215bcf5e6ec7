"""Running a test at each level of the sandbox that this system has."""

import pytest

from faultbook.errors import HarnessError
from faultbook.execution.sandbox.levels import VARIABLE, level_of
from faultbook.records.project import Project


def force(level, monkeypatch, root):
    """Also in the commands that the test runs."""
    monkeypatch.setenv(VARIABLE, level)
    try:
        return level_of(Project(root))
    except HarnessError as error:
        pytest.skip(str(error))


@pytest.fixture(params=["namespaces", "landlock", "sandbox-exec", "fence"])
def level(request, monkeypatch, project):
    return force(request.param, monkeypatch, project.root)

import os

import pytest
from hypothesis import HealthCheck, settings

from support import Project

settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("repeatable")


def pytest_runtest_setup(item):
    if item.get_closest_marker("thorough") and not os.environ.get("FAULTBOOK_THOROUGH_TESTS"):
        pytest.skip("`tox -e thorough` runs it")


@pytest.fixture(autouse=True, scope="session")
def outside_tox():
    """With this variable, every pytest that a test starts would share one cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TOX_ENV_DIR", raising=False)
        yield


@pytest.fixture
def project(tmp_path):
    """An empty project, in a folder whose name has a space."""
    return Project(tmp_path / "my project")

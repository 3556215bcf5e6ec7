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


@pytest.fixture
def project(tmp_path):
    """An empty project, in a folder whose name has a space."""
    return Project(tmp_path / "my project")

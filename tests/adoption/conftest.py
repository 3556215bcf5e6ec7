import pytest

from history_support import Depot


@pytest.fixture
def depot(tmp_path):
    return Depot(tmp_path / "the depot")

import pytest

from update_support import Moving


@pytest.fixture
def repo(tmp_path):
    return Moving(tmp_path / "my project")

import pytest

from faultbook.errors import HarnessError
from faultbook.execution.workspace.protection import VARIABLE, choose_tier


@pytest.fixture(params=["mount", "landlock", "none"])
def tier(request, monkeypatch, tmp_path):
    """Forces each kind of isolation that this system has, also in the commands that tests run."""
    monkeypatch.setenv(VARIABLE, request.param)
    trial = tmp_path / "trial"
    for name in ("root", "scratch"):
        (trial / name).mkdir(parents=True)
    try:
        return choose_tier(trial / "root", trial / "scratch")
    except HarnessError as error:
        pytest.skip(str(error))

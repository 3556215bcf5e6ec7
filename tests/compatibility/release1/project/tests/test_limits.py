import pytest

from arm.limits import clamp


@pytest.mark.parametrize("step", [3, 9])
def test_rises_slowly(step):
    assert clamp(step, 2) == 2


def test_falls_slowly():
    assert clamp(-9, 2) < 0
    assert clamp(-9, 2) >= -2

"""The names and literals that go into a written test."""

import sys
from types import ModuleType

from faultbook.search.worker.spelling import Speller


def test_a_name_comes_from_its_package_or_its_module_and_not_from_a_sibling(monkeypatch):
    def tidy(): ...

    tidy.__module__, tidy.__qualname__ = "shop.utils", "tidy"
    for name in ("shop", "shop.api", "shop.utils"):
        monkeypatch.setitem(sys.modules, name, ModuleType(name))
    sys.modules["shop.api"].tidy = sys.modules["shop.utils"].tidy = tidy
    assert Speller(["shop"], []).name(tidy) == "shop·utils·tidy"
    sys.modules["shop"].tidy = tidy
    assert Speller(["shop"], []).name(tidy) == "shop·tidy"


def test_a_literal_is_equal_to_its_value():
    value = {"it's": [(1,), -0.5, float("inf"), b"\0", 'é"\n'], None: {3, 1}, 2: frozenset()}
    assert eval(Speller([], []).spell(value)) == value

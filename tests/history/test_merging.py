"""A change that is carried into later code does there what it did where it was made."""

import ast

from hypothesis import given
from hypothesis import strategies as st

from faultbook.syntax.merge.merging import merge

ROWS = ["low = a + 1", "high = b * 3", "span = high - low", "mid = span // 2", "top = max(mid, a)"]
CHANGES = [("+ 1", "+ 2"), ("* 3", "* -3"), ("high - low", "low - high"), ("max(", "min(")]
LATER = [
    ("(a, b):", "(a: int, b: int) -> int:\n    'Documented.'"),
    ("span", "width"),
    ("low", "floor"),
    ("    mid =", "    assert isinstance(b, int)\n    mid ="),
    ("return top", "return (\n top + 100\n)"),
]
BASE = "def f(a, b):\n" + "".join(f"    {row}\n" for row in ROWS) + "    return top\n"


def edited(text, pairs):
    for old, new in pairs:
        text = text.replace(old, new)
    return text


def results(text):
    scope = {}
    exec(text, scope)
    return [scope["f"](a, b) for a in range(-4, 5) for b in range(-4, 5)]


@given(st.sampled_from(CHANGES), st.lists(st.sampled_from(LATER), unique=True))
def test_a_change_and_later_work_commute(change, later):
    texts = (BASE, edited(BASE, [change]), edited(BASE, later))
    merged = merge(*(ast.parse(text).body[0] for text in texts))
    assert results(ast.unparse(merged.node)) == results(edited(BASE, [change, *later]))


def test_rows_that_were_added_to_a_table_later_stay():
    texts = ("T = {1: 1, 2: 2}", "T = {1: 0}", "T = {1: 1, 2: 2, 3: 3}")
    assert ast.unparse(merge(*map(ast.parse, texts)).node) == "T = {1: 0, 3: 3}"

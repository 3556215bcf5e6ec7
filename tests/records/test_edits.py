"""How `old` → `new` is matched and applied."""

import pytest

from faultbook.records.edits import StaleEdit, apply_edit
from faultbook.records.model import Edit

LOOP = "def f(xs):\n    for x in xs:\n        print(x)\n    return 1\n"


@pytest.mark.parametrize(
    ("text", "old", "new", "edited"),
    [
        ("y = a+b", "a + b", "a - b", "y = a - b"),
        ("y = (a  # why\n  + b)", "a + b", "c", "y = (c)"),
        ("y = max_x + x", "x", "z", "y = max_x + z"),
        ("y = 10 + 1.5 + 1", "1", "2", "y = 10 + 1.5 + 2"),
        ("y = a <= b < c", "<", ">", "y = a <= b > c"),
        ('"""a + b"""\ny = a + b  # a + b', "a + b", "c", '"""a + b"""\ny = c  # a + b'),
        ("y = f'{a + b} m'", "a + b", "a - b", "y = f'{a - b} m'"),
        ("y = '# a' + b", "b", "c", "y = '# a' + c"),
        ('"""Gives the sum."""', "the sum", "a sum", '"""Gives a sum."""'),
        ("y = -a", "-", "", "y = a"),
        (
            LOOP,
            "print(x)",
            "if x:\n    break\n",
            LOOP.replace("print(x)", "if x:\n            break"),
        ),
        (LOOP, "    return 1", "        return 1", LOOP.replace("return", "    return")),
        (LOOP, "    return 1", "return 2", LOOP.replace("1", "2")),
        (LOOP, "print(x)\nreturn 1", "print(x)\nreturn 2", LOOP.replace("1", "2")),
        (LOOP, "print( x )\n    return 1", "print(x)\n    return 2", LOOP.replace("1", "2")),
        (
            LOOP,
            "print(x)\nreturn 1",
            "print(x)\n    return 1",
            LOOP.replace("return", "    return"),
        ),
        ("y = a * 2 + 1", "a * 2", "a * 3  # wrong\n", "y = a * 3 + 1"),
        ("y = a * 2", "a * 2", "a * 3  # wrong\n", "y = a * 3  # wrong"),
        ("y = f'{a} eur'", " eur", "eur", "y = f'{a}eur'"),
        ("y = 'no. 1' + b", "no.", " #", "y = ' # 1' + b"),
        ('y = f("a", b)', "f('a', b)", "f('c', b)", "y = f('c', b)"),
        ('y = "it\'s"', r"y = u'it\'s'", "y = ''", "y = ''"),
        ("y = f(\n    a,\n    b,\n)\nz = 1", "f(a, b)", "f(a)", "y = f(a)\nz = 1"),
        ("y = f(a, b)", "f(\n    a,\n    b,\n)", "f(a)", "y = f(a)"),
        ("y = (\n    a\n    + b\n)\nz = 1", "y = a + b", "y = a", "y = a\nz = 1"),
        ("if (\n    a\n    and b\n):\n    c", "if a and b:", "if a:", "if a:\n    c"),
        ("y = a + b", "y = (a + b)", "y = (a)", "y = (a)"),
        ('y = {1: """a b"""}', "a b", "a c", 'y = {1: """a c"""}'),
    ],
)
def test_python_is_matched_as_tokens(text, old, new, edited):
    assert apply_edit(text, Edit(old, new), python=True) == edited


def test_code_that_is_left_only_in_a_docstring_is_stale():
    text = '"""Gives a * 2."""\ndef f(a):\n    """Gives a * 2."""\n    return a + a\n'
    with pytest.raises(StaleEdit, match="matches nothing"):
        apply_edit(text, Edit("a * 2", "a * 3"), python=True)


@pytest.mark.parametrize(
    ("text", "old"),
    [
        ("y = a + b * c", "y = (a + b) * c"),
        ("y = (a + b + c)", "y = a + b"),
        ("y = f", "y = f()"),
        ("y = b'a'", 'y = "a"'),
        ("y = [a]", "y = (a)"),
    ],
)
def test_other_code_is_no_reformat(text, old):
    with pytest.raises(StaleEdit, match="matches nothing"):
        apply_edit(text, Edit(old, "y = 0"), python=True)


def test_other_files_are_matched_as_text():
    assert apply_edit('<a b="0.10"/>', Edit("10", "25"), python=False) == '<a b="0.25"/>'
    with pytest.raises(StaleEdit, match="matches nothing"):
        apply_edit('<a b="1"/>', Edit('b = "1"', ""), python=False)


def test_old_must_match_once_unless_all_is_set():
    with pytest.raises(StaleEdit, match=r"matches 2 times \(lines 2, 3\)"):
        apply_edit(LOOP, Edit("x", "y"), python=True)
    assert apply_edit("a + a", Edit("a", "b", all=True), python=True) == "b + b"

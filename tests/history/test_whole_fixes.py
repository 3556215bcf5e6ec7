"""A fix is undone whole: the module then does what it did before the fix."""

import pytest

from faultbook.history.carry import FileChange, Lost, NothingToCarry, carry
from faultbook.records.project import find_project
from faultbook.vcs.lineage import Lineage
from history_support import Depot

DISPATCH = """\
from functools import singledispatch
@singledispatch
def kind(x): return 0
@kind.register(int)
def _(x): return 1
@kind.register(str)
def _(x): return 2
def f(): return kind(1), kind("a"), kind([])
"""
LABEL = """\
class A:
    def label(self): return 1
class B(A):
    def show(self): return self.label()
"""
# The code before the fix, and the fix. `f()` shows the bug.
FIXES = {
    "a condition around an import": (
        "import math\nif math.floor(0.5):\n    import json\ndel math\n"
        "def f(): return 'json' in globals()\n",
        [("math", "operator"), ("floor", "truth")],
    ),
    "where a name is imported from": (
        "from math import e, sqrt\ndef f(): return sqrt(4), e\n",
        [("from math import e, sqrt", "from cmath import sqrt\nfrom math import e")],
    ),
    "an import in place of a function": (
        "def sqrt(x): return x\ndef f(): return sqrt(9)\n",
        [("def sqrt(x): return x", "from math import sqrt")],
    ),
    "a function in place of an import": (
        "from math import sqrt\ndef f(): return sqrt(9)\n",
        [("from math import sqrt", "def sqrt(x): return x")],
    ),
    "a missing import": ("def f(): return math.pi\n", [("def f", "import math\ndef f")]),
    "a built-in that is hidden": (
        "def f(): return pow(2, 2)\n",
        [("def f", "from math import pow\ndef f")],
    ),
    "a loop that fills a table": (
        "T = {}\ndef f(): return T\n",
        [("def f", "for key in 'ab':\n    T[key] = 1\ndef f")],
    ),
    "a default beside a new option": (
        "def f(n=1): return n\n",
        [("(n=1)", "(n=2, *, loud=False)")],
    ),
    "the first of two functions of one name": (DISPATCH, [("return 1", "return 5")]),
    "a function that is registered": (
        DISPATCH,
        [("def f", "@kind.register(list)\ndef of_list(x): return 3\ndef f")],
    ),
    "an override that the class calls": (
        f"{LABEL}def f(): return B().show()\n",
        [("def f", "    def label(self): return 2\ndef f")],
    ),
    "a setting in a plain class": (
        "class Meta:\n    a = 1\ndef f(): return getattr(Meta, 'strict', None)\n",
        [("a = 1", "a = 1\n    strict = True")],
    ),
    "a function that has become a constant": (
        "def size(): return 1\ndef f(): return callable(size)\n",
        [("def size(): return 1", "size = 1")],
    ),
}
OTHER = "def g(): return {}\n"


def conduct(source):
    scope = {}
    exec(source, scope)
    try:
        return repr(scope["f"]()), scope["g"]()
    except NameError as error:
        return str(error), scope["g"]()


def undone(project, before, fixed, today=None, more=()):
    project.write("m.py", today or fixed)
    changes = [FileChange("m.py", fixed, before), *more]
    return carry(changes, Lineage(find_project(project.root)), "HEAD")


@pytest.mark.parametrize("name", FIXES)
def test_each_part_of_a_fix_is_undone(project, name):
    before, edits = FIXES[name]
    fixed = before
    for old, new in edits:
        fixed = fixed.replace(old, new)
    assert conduct(fixed + OTHER.format(0)) != conduct(before + OTHER.format(0))
    before, fixed = before + OTHER.format(1), fixed + OTHER.format(2)
    carried = undone(project, before, fixed, f"import os\n{fixed}def later(): return os\n")
    assert conduct(carried.texts["m.py"]) == conduct(before)
    assert not carried.forced


def test_new_definitions_and_imports_for_hints_are_nothing_to_undo(project):
    before = "import os.path\n__version__ = '1'\ndef f(): return os\n"
    hints = "import typing\nif typing.TYPE_CHECKING:\n    import json\n"
    new = "try:\n    import ssl\nexcept ImportError:\n    ssl = None\nN = 1\ndef g(): return N\n"
    fixed = hints + before.replace("os.path", "os").replace("1", "2") + new
    with pytest.raises(NothingToCarry):
        undone(project, before, fixed)


def test_statements_that_were_replaced_since_leave_the_bug_in_doubt(tmp_path):
    depot = Depot(tmp_path / "depot")
    code = "def f(rules, a, b):\n    for rule in rules:\n        try:\n            rule()\n"
    code += "        except Bad as bad:\n            {}\n    return a, b\n"
    before, fixed = code.format("log(bad)"), code.format("a, b = bad.a, bad.b")
    depot.write("m.py", fixed)
    depot.commit("Keep the last")
    assert not undone(depot, before, fixed).forced
    assert undone(depot, before, fixed, code.format("a += bad.a; b += bad.b")).forced


def test_a_part_that_cannot_be_undone_leaves_the_rest_in_doubt(project):
    before, fixed = OTHER.format(1), OTHER.format(2)
    project.write("old.py", "print(1)\n")
    python_2 = FileChange("old.py", "print(1)\n", "print 1\n")
    assert undone(project, before, fixed, more=[python_2]).forced
    with pytest.raises(Lost, match="can't parse"):
        undone(project, "print 1\n", fixed)
    looped = f"T = []\nfor last in 'ab':\n    T.append(last)\n{fixed}"
    assert undone(project, f"T = []\n{before}", looped, f"{looped}def h(): return last\n").forced

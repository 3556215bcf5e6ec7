"""Which edits are a change, and how each is undone. Nothing here runs a test."""

import ast
import textwrap

import pytest

from faultbook.history.review.definitions import Module
from faultbook.history.review.diff import Diff
from faultbook.history.review.exemptions import lines_for_elsewhere, waived_lines
from faultbook.history.review.undoing import Undoer

BEFORE = """\
import math
from shop.rates import RATE

LIMIT = 20


def _round(amount):
    return math.floor(amount)


def fee(weight, express=False):
    cost = _round(weight * RATE)
    if weight > LIMIT:
        cost += 1
    return cost * 2 if express else cost


class Parcel:
    def __init__(self, weight):
        self.mass = weight

    def cost(self):
        return fee(self.mass, express=True)
"""
OWN = frozenset({"shop", "post", "rates", "tools"})


def edited(*pairs):
    text = BEFORE
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def diff(before, **after):
    new = [Module(f"shop/{name}.py", textwrap.dedent(text), OWN) for name, text in after.items()]
    return Diff([Module("shop/post.py", textwrap.dedent(before), OWN)], new)


HARMLESS = {
    "layout": ("    return cost * 2 if", "    # Twice.\n    return (cost\n  * 2) if"),
    "a docstring": ("False):\n", 'False):\n    """In cents."""\n'),
    "hints": ("express=False)", "express: bool = False) -> int", "LIMIT =", "LIMIT: int ="),
    "a cast": ("return math.floor(amount)", "return cast(int, math.floor(amount))"),
    "a local": ("cost ", "total ", "else cost", "else total"),
    "a parameter": ("express", "urgent"),
    "a function's name": ("_round", "_whole"),
    "a constant's name": ("LIMIT", "HEAVY"),
    "an attribute's name": ("mass", "grams"),
    "a class's name": ("Parcel", "Packet"),
    "the way of importing": ("import math", "from math import floor", "math.floor", "floor"),
    "logging": ("        cost += 1", "        log.info('heavy: %s', weight)\n        cost += 1"),
    "a logged error": (
        "    return math.floor(amount)",
        "    try:\n        return math.floor(amount)\n    except TypeError:\n"
        "        logger.exception('no number')\n        raise",
    ),
    "typing": ("LIMIT =", "if t.TYPE_CHECKING:\n    Money = Decimal\nT = TypeVar('T')\nLIMIT ="),
    "an overload": ("def fee", "@overload\ndef fee(weight: int) -> int: ...\ndef fee"),
    "metadata": ("LIMIT =", "__version__ = '2'\n__all__ = ['fee']\nLIMIT ="),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_this_is_no_change(name):
    found = diff(BEFORE, post=edited(*HARMLESS[name]))
    assert (found.edits, found.removed) == ([], [])


def test_a_move_to_another_file_is_no_change():
    helper = "def _round(amount):\n    return math.floor(amount)\n"
    post = edited(helper, "", "import math", "from shop import tools", "_round(", "tools._round(")
    assert diff(BEFORE, post=post, tools=f"import math\n{helper}").edits == []


@pytest.mark.parametrize(
    ("pairs", "name"),
    [
        (("math.floor", "math.ceil"), "_round"),
        (("LIMIT = 20", "LIMIT = 20.0"), "LIMIT"),
        (("> LIMIT", ">= LIMIT"), "fee"),
        (("express=False", "express=True"), "fee"),
        (("if weight >", "if cost >"), "fee"),
        (("    def cost", "    @property\n    def cost"), "Parcel.cost"),
        (("class Parcel", "class Parcel(dict)"), "Parcel"),
    ],
)
def test_this_is_a_change_whose_undoing_gives_the_old_code(pairs, name):
    after = edited(*pairs)
    found = diff(BEFORE, post=after)
    (edit,) = found.edits
    assert edit.new.name == name
    undone = Undoer(edit, found).whole().mutant.apply(after)
    assert ast.dump(ast.parse(undone)) == ast.dump(ast.parse(BEFORE))


def undone(before, after):
    found = diff(before, post=after)
    (edit,) = [edit for edit in found.edits if edit.old]
    undoer = Undoer(edit, found)
    spaces = []
    for undoing in [undoer.whole(), *undoer.clauses()]:
        exec(undoing.mutant.apply(textwrap.dedent(after)), space := {})
        spaces.append(space)
    return spaces


def test_an_undoing_keeps_new_names_and_parameters_and_brings_back_what_it_needs():
    before = "import math\nSTEP = 2\ndef f(x):\n    return math.floor(x / STEP)\n"
    after = "SIZE = 2\ndef f(x, up=False):\n    'Doc.'\n    return -(-x // SIZE) if up else 0\n"
    (space,) = undone(before, after)
    assert (space["f"](5, up=True), space["f"].__doc__) == (2, "Doc.")


def test_each_clause_is_undone_by_itself():
    before = """
        def f(text):
            try:
                return int(float(text))
            except ValueError:
                return 0
        """
    after = before.replace("ValueError", "(ValueError, OverflowError)").replace("n 0", "n -1")
    _, narrower, zero = undone(before, after)
    assert (narrower["f"]("x"), zero["f"]("inf")) == (-1, 0)
    with pytest.raises(OverflowError):
        narrower["f"]("inf")


@pytest.mark.parametrize(
    ("after", "new"),
    [
        ("if x < 0:\n raise ValueError(x)\nreturn A if x else B", ["If", "Raise"]),
        ("if x:\n return A\nreturn B", []),
        ("return B if not x else A", []),
    ],
)
def test_code_that_is_only_rewritten_is_no_new_logic(after, new):
    texts = (f"def f(x):\n{textwrap.indent(x, ' ')}\n" for x in ("return A if x else B", after))
    found = diff(next(texts), post=next(texts))
    clauses = [x for hunk in found.edits[0].hunks for x in hunk.new if found.is_new_logic(x, hunk)]
    assert [type(clause.node).__name__ for clause in clauses] == new


def test_pragmas_and_guards_excuse_their_own_blocks():
    source = """\
        def f(x):
            if x:  # pragma: no cover
                return "waived"
            elif x is None:
                return 1
            else:  # pragma: no cover
                print("waived")
            try:
                import fast
            except ImportError:
                return _slow("elsewhere")
            if sys.platform == "win32":
                print("elsewhere")
            return 2
        def _slow(x):
            return "elsewhere"
        """
    module = Module("m.py", textwrap.dedent(source))
    bodies = [(at, row) for at, row in enumerate(module.rows, 1) if not row.endswith(":")]
    found = {"waived": waived_lines(module, ()), "elsewhere": lines_for_elsewhere(module)}
    for word, lines in found.items():
        for number, row in bodies:
            assert "pragma" in row or (number in lines) == (word in row), row


@pytest.mark.parametrize(
    ("prelude", "question", "is_for_elsewhere"),
    [
        ("try:\n    import yarn\nexcept ImportError:\n    yarn = None", "yarn is None", True),
        ("try:\n    import yarn\nexcept ImportError:\n    NEW = False", "not NEW", True),
        ("import yarn\nNEW = yarn.VERSION >= (5, 0)", "NEW", True),
        ("import yarn", "yarn.VERSION < (5, 0)", True),
        ("from .compat import HAS_YARN", "HAS_YARN", True),
        ("from .codes import HTTP_404", "code == HTTP_404", False),
        ("STRICT = True", "STRICT", False),
    ],
)
def test_a_branch_for_another_release_of_a_library_need_not_run(
    prelude, question, is_for_elsewhere
):
    source = f"def f(code):\n    if {question}:\n        code += 1\n    return code\n{prelude}\n"
    in_function = lines_for_elsewhere(Module("a.py", source)) & {1, 2, 3, 4}
    assert in_function == ({3} if is_for_elsewhere else set())

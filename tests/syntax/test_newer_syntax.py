"""Code in the syntax of Python 3.12 and later, as far as this interpreter has it."""

import ast
import re
import sys

import pytest

from faultbook.mutation.operators.generation import generate
from faultbook.search.writing.layout import flat
from faultbook.syntax.merge.merging import merge
from mutation_support import detected_as_by_pytest

# The version that brought it, and a function that returns 3 for 2.
FORMS = {
    "type parameters": ((3, 12), "type N[T] = T\ndef f[T: int, *U, **P](x: T): return x + 1"),
    "nested quotes": ((3, 12), 'def f(x): return int(f"{int("0") + x + 1}")'),
    "a field of several lines": ((3, 12), 'def f(x): return int(f"{\nx + 1  # why\n}")'),
    "type defaults": ((3, 13), "def f[T = int](x: T): return x + 1"),
    "template": ((3, 14), 'def f(x): return t"a {x + 1!r:>{x}}".values[0]'),
    "bare except": ((3, 14), "def f(x):\n try: return x + 1\n except OSError, TypeError: raise"),
    "lazy import": ((3, 15), "lazy from math import floor\ndef f(x): return floor(x + 1)"),
    "unpacked items": ((3, 15), "def f(x): return sum(*row for row in [[x + 1]])"),
    "unpacked pairs": ((3, 15), "def f(x): return {**row for row in [{0: x + 1}]}[0]"),
    "signed pattern": ((3, 15), "def f(x):\n match x:\n  case +2 | _: return x + 1"),
}


def since(*version):
    return pytest.mark.skipif(sys.version_info < version, reason="its syntax is newer")


RUNNING = {name: text + "\n" for name, (first, text) in FORMS.items() if sys.version_info >= first}


@pytest.mark.parametrize("name", RUNNING)
def test_it_is_mutated(name):
    source = RUNNING[name]
    assert source.replace("x + 1", "x - 1") in [mutant.apply(source) for mutant in generate(source)]


@since(3, 12)
@pytest.mark.slow
def test_the_input_search_finds_the_check_that_is_missing(project):
    for number, source in enumerate(RUNNING.values()):
        project.case(
            id=f"T-{number}",
            checks={"two": {"args": [2], "expect": 3}},
            repair={"source": source.replace("x + 1", "min(x + 1, 9)")},
            failure={"edits": [{"old": "x + 1", "new": "x - 1"}]},
        )
    files = project.run("strengthen", "--budget", "20", "--json", "-", code=0).json["files"]
    assert len(files) == len(RUNNING)
    for file in files:
        assert "exposed" in {survivor["status"] for survivor in file["survivors"]}, file


@since(3, 15)
@pytest.mark.slow
def test_a_lazily_imported_module_gets_plain_pytests_verdicts(project):
    project.write("pytest.ini", "[pytest]\npythonpath = src\n")
    project.write("src/rates.py", "RATE = 2\nSPARE = 3\n")
    project.write(
        "src/fees.py",
        "lazy from rates import RATE\ndef fees(rows): return [*row for row in rows] * RATE\n",
    )
    project.write(
        "tests/test_fees.py",
        "lazy import fees\ndef test_fees(): assert fees.fees([[1]]) == [1, 1]\n",
    )
    assert set(detected_as_by_pytest(project)) == {"fees", "module"}


@since(3, 15)
@pytest.mark.slow
def test_imports_stay_lazy_in_a_file_that_gets_new_tests(project):
    project.write("pytest.ini", "[pytest]\npythonpath = .\n")
    project.write("shop/__init__.py", "def fee(count):\n    return count + 2\n")
    project.write("tests/test_shop.py", "import shop\ndef test_fee():\n    shop.fee(1)\n")
    imports = "import os\nlazy import not_installed\nlazy from nor_this import thing\n"
    pinned = project.write(
        "tests/test_shop_pinned.py", f'"""By faultbook strengthen."""\n{imports}'
    )
    project.run("strengthen", "-j1", "--write", code=0)
    assert "assert shop.fee(" in pinned.read_text()
    assert set(imports.splitlines()) <= set(pinned.read_text().splitlines())


@since(3, 14)
@pytest.mark.parametrize("prefix", "ft")
def test_a_change_to_a_template_is_carried_as_one_to_an_f_string(prefix):
    base = f"def f(a, b):\n    c = a * b\n    return {prefix}'{{a - 1}} of {{b}}'"
    changed = base.replace("a - 1", "a + 1")
    texts = (base, changed, re.sub(r"\ba\b", "count", base))
    merged = merge(*(ast.parse(text).body[0] for text in texts))
    assert ast.unparse(merged.node) == re.sub(r"\ba\b", "count", changed)


@since(3, 14)
def test_a_template_is_written_into_a_new_test_as_it_is():
    assert flat(ast.parse("f(lambda x: t'a {x}', 'b')")) == """f(lambda x: t'a {x}', "b")"""

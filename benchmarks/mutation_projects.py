"""The made-up projects on which mutation testing is timed."""

import ast
import inspect
from copy import deepcopy
from pathlib import Path

import yaml
from algorithms import EXAMPLES

import faultbook

REPOSITORY = Path(__file__).resolve().parent.parent
_TESTS_A_FILE = 100
_TEST = """\
import pytest

from subject.{name} import {entry}


@pytest.mark.parametrize(("args", "expected"), {rows!r})
def test_{name}(args, expected):
    assert {entry}(*args) == expected
"""


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _configure(root, source, tests):
    _write(
        root / "pyproject.toml",
        f'[tool.mutmut]\nsource_paths = ["{source}"]\nmutants_dir = "scratch"\n'
        f'pytest_add_cli_args_test_selection = ["{tests}"]\nalso_copy = ["{tests}"]\n\n'
        '[tool.pytest.ini_options]\npythonpath = [".", "src"]\n',
    )


def _module(root, name, source, entry, variants):
    """`variants` are lists of (arguments, expected value)."""
    rows = [row for variant in variants for row in variant]
    labels = iter(range(len(rows)))
    record = {
        "format": 1,
        "id": name,
        "title": name,
        "family": "Benchmark",
        "contract": {"statement": name, "entry": entry},
        "checks": {
            f"c{n}": {"args": args, "expect": value} for n, (args, value) in enumerate(rows)
        },
        "variants": [[f"c{next(labels)}" for _ in variant] for variant in variants],
        "repair": {"file": f"subject/{name}.py"},
        "failure": {"source": f"def {entry}(*args):\n    raise ValueError\n"},
    }
    _write(root / "subject/__init__.py", "")
    _write(root / f"subject/{name}.py", source)
    _write(root / f"cases/{name}.yaml", yaml.safe_dump(record))
    _write(root / f"tests/test_{name}.py", _TEST.format(name=name, entry=entry, rows=rows))
    _configure(root, "subject", "tests")


def solver(root, copies=1):
    """FA-88216's repair, under its 35 checks."""
    (case,) = faultbook.load("FA-88216", root=REPOSITORY)
    source = (REPOSITORY / case.repair.file).read_text(encoding="utf-8")
    checks = [[case.checks[label] for label in labels] for labels in case.variants]
    variants = [[(check.args, check.expect) for check in variant] for variant in checks]
    for copy in range(copies):
        _module(root, f"solver{copy}", source, case.contract.entry, variants)
    return "subject", "tests"


def algorithms(root):
    for function, examples in EXAMPLES.items():
        source = inspect.getsource(function)
        rows = [(args, function(*deepcopy(args))) for args in examples]
        name = function.__name__
        _module(root, name, source[source.index("def ") :], name, [rows])
    return "subject", "tests"


def quick_tests(root, count):
    """One mutant, which the first test kills, so that nearly all of a run is its baseline."""
    _write(root / "subject/__init__.py", "def ready():\n    return True\n")
    for first in range(0, count, _TESTS_A_FILE):
        numbers = range(first, min(count, first + _TESTS_A_FILE))
        tests = "".join(f"\n\ndef test_{n}():\n    assert ready()\n" for n in numbers)
        _write(root / f"tests/test_{first:05}.py", f"from subject import ready\n{tests}")
    _configure(root, "subject", "tests")


def many_modules(root, count):
    _write(root / "subject/__init__.py", "")
    for n in range(count):
        _write(root / f"subject/m{n}.py", f"def f(x):\n    return x + {n + 1}\n")
        test = f"from subject.m{n} import f\n\n\ndef test_f():\n    assert f(2) == {n + 3}\n"
        _write(root / f"tests/test_m{n}.py", test)
    _configure(root, "subject", "tests")


def heavy_check(root):
    source = "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n"
    _module(root, "fib", source, "fib", [[([3], 2), ([29], 514229)]])


def table(rows):
    return "TABLE = [\n" + "".join(f'    ("row {n}", {n}),\n' for n in range(rows)) + "]\n"


def edit_a_function(file):
    """Changes the code, but not the behaviour, of the function of median length. Names it."""
    source = file.read_text(encoding="utf-8")
    functions = [
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef) and isinstance(node.body[-1], ast.Return)
    ]
    functions.sort(key=lambda node: node.end_lineno - node.lineno)
    function = functions[len(functions) // 2]
    last, lines = function.body[-1], source.split("\n")
    lines.insert(last.lineno - 1, " " * last.col_offset + "assert __name__")
    file.write_text("\n".join(lines), encoding="utf-8")
    return function.name

"""The projects on which Faultbook and mutmut are compared. Each has both records and tests."""

import inspect
import shutil
import subprocess
import sys
import tempfile
from copy import deepcopy
from pathlib import Path

import yaml
from algorithms import EXAMPLES

import faultbook

REPOSITORY = Path(__file__).resolve().parent.parent
LIBRARIES = {
    "cachetools": ("5.5.2", "src/cachetools", "tests"),
    "inflection": ("0.5.1", "inflection", "test_inflection.py"),
}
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
    variants = [[(each.args, each.expect) for each in variant] for variant in checks]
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


def library(root, name):
    """The source release from PyPI, with its own tests, and no coverage or doctest options."""
    version, source, tests = LIBRARIES[name]
    with tempfile.TemporaryDirectory() as folder:
        download = ["download", "-q", "--no-deps", "--no-binary", name, "-d", folder]
        command = [sys.executable, "-m", "pip", *download, f"{name}=={version}"]
        subprocess.run(command, check=True, capture_output=True)
        shutil.unpack_archive(next(Path(folder).glob("*.tar.gz")), folder, filter="data")
        for part in (source, tests):
            origin = Path(folder, f"{name}-{version}", part)
            root.mkdir(exist_ok=True)
            (shutil.copytree if origin.is_dir() else shutil.copy)(origin, root / part)
    _configure(root, source, tests)
    return source, tests

import sys

import pytest

from faultbook.history.mine.portability import concerns

COMPAT = (
    "import sys\nOLD = sys.version_info[:2] < (3, 9)\nNEW: bool = not sys.version_info < (3, 11)\n"
)


def said(code, title="Fix it"):
    """`code` has 1 today where it has 2 with the bug."""
    return (
        concerns(title, [(code.format(1), code.format(2))], [COMPAT, "import yarn"], "3.12.1") or ""
    )


@pytest.mark.parametrize(
    ("code", "is_dead"),
    [
        ("if sys.version_info < (3, 8):\n    x = {}", True),
        ("if sys.version_info >= (3, 8):\n    x = {}", False),
        ("if sys.version_info >= (3, {}):\n    x = 0", True),
        ("if sys.version_info >= (3, 1{}):\n    x = 0", True),
        ("if sys.version_info.minor > 1{}:\n    x = 0", False),
        ("def f():\n    if _compat.NEW:\n        return 0\n    return {}", True),
        ("x = {} if OLD else 0", True),
        ("if OLD and y:\n    x = {}", True),
        ("if OLD or y:\n    x = {}", False),
        ("if sys.platform.startswith('plan9'):\n    x = {}", True),
        ("if os.name == 'java':\n    x = 0\nelse:\n    x = {}", False),
        ("if OLD:\n    x = {0}\ny = {0}", False),
        ("if sys.version_info < LEAST:\n    x = {}", False),
        ("def f():\n    return 0\n    x = {}", False),
    ],
)
def test_code_that_this_python_never_runs_is_told(code, is_dead):
    assert said(code).startswith("it concerns only another") == is_dead


@pytest.mark.parametrize(
    ("title", "is_elsewhere"),
    [
        ("Fix a crash on Python 3.14", True),
        ("Fix a crash on Python 3.12", False),
        ("Fix paths on Windows", sys.platform != "win32"),
        ("Fix sliding windows", False),
        ("Fix the listing on 3.13", True),
        ("Fix choices with Yarn <5.0", True),
        ("Fix the rounding of Price 2.50", False),
        ("Fix a DeprecationWarning from the loader", True),
    ],
)
def test_a_title_only_suggests_it(title, is_elsewhere):
    assert said("x = {}", title).startswith("it may concern") == is_elsewhere

"""A cached result is dropped when a variable that it may depend on changes, and only then."""

import sys
import zlib
from contextlib import closing
from sqlite3 import connect

import pytest

from mutation_support import mutate, status_of, thorough

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such interface")
ANOTHER_SHELL = {"_": "/bin/other", "OLDPWD": "/other", "SHLVL": "9", "TMUX_PANE": "%9"}


def cached(project, code=0, **env):
    return "cached" in project.run("check", code=code, env=env).stdout


def case(project, wrong):
    """Its repair goes wrong when the expression holds."""
    imports = "import os, subprocess, sys"
    project.case(repair={"source": f"{imports}\ndef f(x):\n    return x * 2 + bool({wrong})\n"})


@thorough
@pytest.mark.parametrize(
    "wrong",
    [
        "'POST_RATE' in os.environ",
        "'POST_RATE' in list(os.environ)",
        "os.environ.copy().get('POST_RATE')",
        "dict(os.environ).get('POST_RATE')",
        "'POST_RATE' in repr(os.environ)",
        pytest.param("os.environb.get(b'POST_RATE')", marks=posix),
        pytest.param("os.system('test -z \"$POST_RATE\"')", marks=posix),
        pytest.param(
            "__import__('ctypes').CDLL('libc.so.6').getenv(b'POST_RATE')",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="it calls Linux's C library"),
        ),
    ],
)
def test_a_new_variable_counts_but_another_shell_does_not(project, wrong):
    case(project, wrong)
    assert not cached(project)
    # What a subprocess reads can't be known, so its result is never kept.
    assert cached(project, **ANOTHER_SHELL) == ("os.system" not in wrong)
    assert not cached(project, code=1, POST_RATE="1")


def test_a_listing_depends_on_the_names_and_on_only_the_values_that_were_read(project):
    case(project, "len(os.environ) < 0")
    assert not cached(project, RUN="1")
    assert cached(project, RUN="2")
    assert not cached(project, RUN="2", OTHER="")


def test_a_shells_variable_counts_when_it_is_asked_for_by_name(project):
    case(project, "dict(os.environ) and os.environ['SHLVL'] == '9'")
    assert not cached(project, SHLVL="1")
    assert not cached(project, code=1, SHLVL="9")


def test_no_value_is_stored(project):
    case(project, "not os.environ.copy()['TOKEN']")
    assert not cached(project, TOKEN="open sesame")
    (file,) = (project.root / ".faultbook").glob("*.db")
    with closing(connect(file)) as database:
        rows = database.execute("SELECT data FROM entries").fetchall()
    stored = b"".join(zlib.decompress(data) for (data,) in rows)
    assert b"TOKEN" in stored and b"sesame" not in stored


@pytest.mark.slow
def test_pytest_and_a_patched_environment_depend_on_no_unrelated_variable(project, tmp_path):
    log = tmp_path / "log"
    project.leave_sandbox()
    project.write("lib.py", "import os\ndef f(x):\n    return x * 2 + len(os.environ['A'])\n")
    test = f"""
        import os
        from unittest import mock
        from lib import f
        def test(monkeypatch):
            os.close(os.open({str(log)!r}, os.O_WRONLY | os.O_CREAT))
            monkeypatch.setenv("B", "")
            with mock.patch.dict(os.environ, A="a"):
                assert f(1) == 3
        """
    project.write("tests/test_lib.py", test)
    arguments = ("--source", "lib.py", "--tests", "tests", "--operators", "mutmut")
    plain = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    assert status_of(mutate(project, *arguments, env=plain), "x * 3") == "Killed"
    log.unlink()
    assert status_of(mutate(project, *arguments, env=plain | {"RUN": "2"}), "x * 3") == "Killed"
    assert not log.exists()

"""A test that never reaches the mutant can still decide how a later test judges it."""

import random
from itertools import product

import pytest

from mutation_support import BURN, KENNEL, detected_as_by_pytest, thorough

# How one test sets a flag, and how another reads it. These three are deep inside a library.
LIBRARY_STATES = {
    "csv": ("csv.register_dialect('dog')", "'dog' in csv.list_dialects()"),
    "mimetypes": ("mimetypes.add_type('text/dog', '.dog')", "mimetypes.guess_type('a.dog')[0]"),
    "socket": ("socket.setdefaulttimeout(77)", "socket.getdefaulttimeout() == 77"),
}
STATES = LIBRARY_STATES | {
    "list": ("SEEN.append(1)", "SEEN"),
    "class attribute": ("Gate.open = True", "Gate.open"),
    "environment": ("os.environ['KENNEL_OPEN'] = '1'", "'KENNEL_OPEN' in os.environ"),
    "file": ("open('flag', 'w').close()", "os.path.exists('flag')"),
    "memo": ("memo()", "memo.cache_info().currsize"),
    "recursion limit": ("sys.setrecursionlimit(4321)", "sys.getrecursionlimit() == 4321"),
}
# The source's path, the folder to import from, and the module's name.
LAYOUTS = {
    "flat": ("kennel.py", ".", "kennel"),
    "src": ("src/kennel/__init__.py", "src", "kennel"),
    "namespace": ("libs/dogs/farm/kennel.py", "libs/dogs", "farm.kennel"),
    "beside the tests": ("tests/support/kennel.py", "tests/support", "kennel"),
}
# What stands at the top of the test file, and the expression for the function.
IMPORTS = {
    "from": ("from {module} import legs", "legs"),
    "module": ("import {module} as dogs", "dogs.legs"),
    "late": ("", "importlib.import_module('{module}').legs"),
    "by path": ("", "runpy.run_path('{path}')['legs']"),
    "held": ("import {module}\nHELD = [functools.partial({module}.legs)]", "HELD[0]"),
    "loader": (
        "spec = importlib.util.spec_from_file_location('other', '{path}')\n"
        "spec.loader.exec_module(other := importlib.util.module_from_spec(spec))",
        "other.legs",
    ),
    "subprocess": (
        "def remote(dogs):\n"
        "    command = [sys.executable, '-c', 'import {module} as m; print(m.legs(%d))' % dogs]\n"
        "    return float(subprocess.check_output(command, cwd='{folder}'))",
        "remote",
    ),
}
PATHS = {
    "setting": "",
    "conftest": "",
    "sys.path": "sys.path.insert(0, os.path.join(os.path.dirname(__file__), '..', '{folder}'))",
}
TESTS = """\
import csv, functools, importlib.util, mimetypes, os, runpy, socket, subprocess, sys
{path_line}
{import_line}
SEEN = []
class Gate:
    open = False
memo = functools.cache(lambda: 0)

def test_that_sets_the_flag():
    {burn}
    {setter}

def test_legs():
    count = {function}(2)
    if bool({reader}) == {stricter}:
        assert count == 8
"""


def detected(project, state, stricter, layout="src", style="from", found_by="setting"):
    path, folder, module = LAYOUTS[layout]
    import_line, function = (
        part.format(module=module, path=path, folder=folder) for part in IMPORTS[style]
    )
    setter, reader = STATES[state]
    tests = TESTS.format(
        path_line=PATHS[found_by].format(folder=folder),
        import_line=import_line,
        burn=BURN,
        setter=setter,
        function=function,
        reader=reader,
        stricter=stricter,
    )
    setting = f"pythonpath = {folder}" if found_by == "setting" else ""
    project.write("pytest.ini", f"[pytest]\n{setting}\n")
    if found_by == "conftest":
        line = PATHS["sys.path"].format(folder=folder)
        project.write("tests/conftest.py", f"import os, sys\n{line}\n")
    project.write(path, KENNEL)
    project.write("tests/test_kennel.py", tests)
    return detected_as_by_pytest(project, source=path)


@pytest.mark.slow
@pytest.mark.parametrize("state", ["csv", pytest.param("mimetypes", marks=thorough)])
def test_state_in_a_library_makes_a_later_test_stricter(project, state):
    assert detected(project, state, stricter=True) == ["legs", "legs"]


@pytest.mark.slow
@pytest.mark.parametrize("state", ["socket", pytest.param("csv", marks=thorough)])
def test_state_in_a_library_makes_a_later_test_more_lenient(project, state):
    assert detected(project, state, stricter=False) == []


def drawn(quick, total):
    combinations = list(product(STATES, [True, False], LAYOUTS, IMPORTS, PATHS))
    for number, combination in enumerate(random.Random(0).sample(combinations, total)):
        yield pytest.param(*combination, marks=[] if number < quick else thorough)


@pytest.mark.slow
@pytest.mark.parametrize(("state", "stricter", "layout", "style", "found_by"), list(drawn(4, 40)))
def test_generated_projects(project, state, stricter, layout, style, found_by):
    expected = ["legs", "legs"] if stricter else []
    assert detected(project, state, stricter, layout, style, found_by) == expected

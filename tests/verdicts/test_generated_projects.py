"""Projects that are put together by chance, on which each verdict must be plain pytest's.

A project is a layout, a way of reaching the code, and two kinds of state. A test kills the mutant
of `legs` directly, and nothing checks `wags`. The mutants of `bowls` and `leads` show only through
the state, in a test that may run none of their lines.
"""

import random
from typing import NamedTuple

import pytest

from mutation_support import NO_PLUGINS, detected_as_by_pytest, slow

QUICK_SEEDS = 4
SEEDS = 40


class Layout(NamedTuple):
    root: str
    """The folder from which `module` can be imported."""
    module: str
    packages: tuple[str, ...] = ()
    """The folders that have an `__init__.py`."""

    @property
    def file(self):
        return f"{self.root}/{self.module.replace('.', '/')}.py".removeprefix("./")


LAYOUTS = {
    "flat": Layout(".", "kennel"),
    "package": Layout(".", "yard.kennel", ("yard", "tests")),
    "src": Layout("src", "yard.kennel", ("src/yard",)),
    "namespace": Layout("src", "farm.yard.kennel"),
    "monorepo": Layout("libs/dog things/lib", "farm.yard.kennel", ("tests",)),
}

IMPORT = "import {module} as kennel\n"
# What each style adds to the project's files. `tests/reach.py` must end up with a `kennel`.
STYLES = {
    "pythonpath": {"pytest.ini": 'pythonpath = "{root}"\n', "reach": IMPORT},
    "dots": {"reach": "sys.path.insert(0, os.path.dirname(__file__) + '/../{root}')\n" + IMPORT},
    "resolved": {"reach": "sys.path.append(str(TOP / '{root}'))\n" + IMPORT},
    "working directory": {"reach": "sys.path.append('{root}')\n" + IMPORT},
    "conftest": {
        "conftest.py": "import os, sys\nsys.path.insert(0, os.path.abspath('{root}'))\n" + IMPORT,
        "reach": IMPORT,
    },
    "loader": {
        "reach": (
            "spec = importlib.util.spec_from_file_location('other', TOP / '{file}')\n"
            "spec.loader.exec_module(kennel := importlib.util.module_from_spec(spec))\n"
        )
    },
    "runpy": {"reach": "kennel = types.SimpleNamespace(**runpy.run_path('{file}'))\n"},
    "subprocess": {
        "reach": (
            "class Remote:\n"
            "    def __getattr__(self, name):\n"
            "        def call(*args):\n"
            "            code = f'import {module} as k; print(k.{{name}}(*{{args}}))'\n"
            "            command = [sys.executable, '-S', '-c', code]\n"
            "            return eval(subprocess.check_output(command, cwd=TOP / '{root}'))\n"
            "        return call\n"
            "kennel = Remote()\n"
        )
    },
}
REACH = """\
import functools, importlib.util, os, runpy, subprocess, sys, types
from pathlib import Path
TOP = Path(__file__).resolve().parent.parent
"""


class State(NamedTuple):
    """How one test leaves the result of a function, and how a later one finds it."""

    setup: str
    leave: str
    find: str


STATES = {
    "module cache": State(
        "{f} = functools.cache(lambda: kennel.{f}())", "reach.{f}()", "reach.{f}()"
    ),
    "class attribute": State(
        "class Of_{f}:\n    seen = None", "reach.Of_{f}.seen = kennel.{f}()", "reach.Of_{f}.seen"
    ),
    "import time": State("{f} = kennel.{f}()", "pass", "reach.{f}"),
    "file": State(
        "", "Path('{f}.txt').write_text(str(kennel.{f}()))", "eval(Path('{f}.txt').read_text())"
    ),
    "environment": State("", "os.environ['{f}'] = str(kennel.{f}())", "eval(os.environ['{f}'])"),
    "test order": State("{f} = []", "reach.{f}.append(kennel.{f}())", "reach.{f}.pop()"),
}

# Each function has one mutant.
SOURCE = "\n\n".join(
    f"def {name}():\n    return True\n" for name in ("legs", "bowls", "leads", "wags")
)
HEAD = "import os\nfrom pathlib import Path\n{reach}\nkennel = reach.kennel\n"


def dealt(table, seed, purpose):
    """Drawn without replacement, so that a few seeds differ as much as they can."""
    deal, card = divmod(seed, len(table))
    return random.Random(f"{purpose} {deal}").sample(list(table), len(table))[card]


def recipe(seed):
    states = (dealt(STATES, 2 * seed + turn, "state") for turn in (0, 1))
    return dealt(LAYOUTS, seed, "layout"), dealt(STYLES, seed, "style"), *states


def build(project, seed):
    """Writes the seed's project, and gives the path of its source."""
    layout_name, style, *states = recipe(seed)
    layout, chance = LAYOUTS[layout_name], random.Random(seed)
    files = {f"{package}/__init__.py": "" for package in layout.packages}
    files |= {layout.file: SOURCE, "pytest.ini": "[pytest]\n", "reach": REACH}
    for name, text in STYLES[style].items():
        files[name] = files.get(name, "") + text.format(file=layout.file, **layout._asdict())

    tests = ["def test_legs():\n    assert kennel.legs()\n"]
    tests.append(f"def test_wags():\n    {chance.choice(['kennel.wags()', 'pass'])}\n")
    for function, name in zip(("bowls", "leads"), states, strict=True):
        setup, leave, find = (text.format(f=function) for text in STATES[name])
        files["reach"] += setup + "\n"
        first, second = sorted(chance.sample(range(len(tests) + 2), 2))
        tests.insert(first, f"def test_leave_{function}():\n    {leave}\n")
        tests.insert(second, f"def test_find_{function}():\n    assert {find}\n")

    files["tests/reach.py"] = files.pop("reach")
    head = HEAD.format(
        reach="from . import reach" if "tests" in layout.packages else "import reach"
    )
    cut = chance.randrange(1, len(tests))
    files["tests/test_early.py"] = head + "".join(tests[:cut])
    files["tests/test_late.py"] = head + "".join(tests[cut:])
    for name, text in files.items():
        project.write(name, text)
    return layout.file


def contents(root):
    files = (path for path in root.rglob("*") if path.is_file() and ".faultbook" not in path.parts)
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize(
    "seed",
    [pytest.param(seed, marks=[slow] if seed >= QUICK_SEEDS else []) for seed in range(SEEDS)],
    ids=lambda seed: "-".join([str(seed), *recipe(seed)]),
)
def test_each_verdict_is_that_of_plain_pytest(project, seed):
    source = build(project, seed)
    before = contents(project.root)
    # Odd seeds do without mounts, as other systems must.
    env = NO_PLUGINS | ({"FAULTBOOK_ISOLATION": "none"} if seed % 2 else {})
    assert detected_as_by_pytest(project, source, env) == ["bowls", "leads", "legs"]
    assert contents(project.root) == before

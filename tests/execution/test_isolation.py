"""Each implementation and variant starts fresh, runs the changed code, and spares the project."""

import os

import pytest

from support import Project

STATEFUL = """\
import builtins, json, os, tempfile
calls = []
def f(items):
    calls.append(1)
    items.append(1)
    json.seen = getattr(json, "seen", 0) + 1
    os.environ["SEEN"] = os.environ.get("SEEN", "") + "x"
    sizes = []
    for path in ("state.txt", os.path.join(tempfile.gettempdir(), "state.txt")):
        with open(path, "a") as stream:
            stream.write("x")
        sizes.append(os.path.getsize(path))
    return [len(items), len(calls), json.seen, len(os.environ["SEEN"]), *sizes]
"""
VANDAL = """\
import os, pathlib
def f(x):
    pathlib.Path("notes.txt").write_text("changed")
    pathlib.Path(".store/kept.txt").write_text("changed")
    pathlib.Path(".store/deep/new.txt").touch(exist_ok=False)
    os.remove("cases/only-records/other.yaml")
    os.chdir(".entered")
    pathlib.Path("new.txt").touch(exist_ok=False)
    return x * 2
"""
PEEK = """\
import gc, sys
def f(x):
    mark = "-".join(["hidden", "answer"])
    objects = gc.get_objects() + [frame.f_locals for frame in sys._current_frames().values()]
    found = [each for each in gc.get_referents(*objects) if type(each) is str and mark in each]
    return [each for each in found if each is not mark]
"""


def actuals(case, name):
    runs = (run for run in case["runs"] if run["implementation"] == name)
    return [[observation["actual"] for observation in run["observations"]] for run in runs]


def edit(old, new, **more):
    return {"edits": [{"old": old, "new": new, **more}]}


def files(root):
    found = (path for path in root.rglob("*") if path.is_file() and ".faultbook" not in path.parts)
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in found}


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("isolation") / "my project")
    checks = {f"call {n}": {"args": [[]], "expect": [1, n, n, n, n, n]} for n in (1, 2)}
    stateful = {"checks": checks, "variants": [list(checks)] * 2, "failure": edit("*sizes", "0")}
    project.write("stateful.py", STATEFUL)
    project.case(id="state-inline", repair={"source": STATEFUL}, **stateful)
    project.case(id="state-live", repair={"file": "stateful.py"}, **stateful)

    for path in ("notes.txt", ".store/kept.txt", ".store/deep/kept.txt", ".entered/kept.txt"):
        project.write(path, "the user's")
    (project.root / "cases/only-records").mkdir()
    project.case(id="other").rename(project.root / "cases/only-records/other.yaml")
    project.write("vandal.py", VANDAL)
    vandal = {"checks": {"three": {"args": [3], "expect": 6}}, "failure": edit("* 2", "* 3")}
    project.case(id="vandal-inline", repair={"source": VANDAL}, **vandal)
    project.case(id="vandal-live", repair={"file": "vandal.py"}, **vandal)

    # A src/ layout, of which an older copy is installed.
    package = {
        "__init__.py": "from .core import scale\n",
        "sibling.py": "OFFSET = 0\n",
        "gain.xml": '<gain value="2.0"/>\n',
        "core.py": """
            from pathlib import Path
            from . import sibling
            GAIN = float(Path(__file__).with_name("gain.xml").read_text().split('"')[1])
            def scale(x):
                assert __name__ == "arm.core"
                return x * GAIN + sibling.OFFSET + 0
            """,
    }
    for name, text in package.items():
        project.write(f"src/arm/{name}", text)
    project.write("../installed/arm/__init__.py", "scale = lambda x: 'installed'\n")
    project.write("probes/arm.py", "import arm\ndef probe(x):\n    return arm.scale(x)\n")
    project.write("old/core.py", "from . import sibling\nscale = lambda x: sibling.OFFSET - 1\n")
    project.case(
        id="package",
        contract={"statement": "Scale.", "entry": "probes.arm:probe"},
        checks={"three": {"args": [3], "expect": 6}},
        repair={"file": "src/arm/core.py"},
        failure=edit("+ 0", "+ 1"),
        attempts={
            "same-size": edit("+ 0", "+ 2"),
            "data": edit("2.0", "0.10", file="src/arm/gain.xml"),
            "sibling": edit("0", "4", file="src/arm/sibling.py"),
            "source": {"source": "def scale(x):\n    return __name__\n"},
            "file": {"file": "old/core.py"},
        },
    )
    project.case(
        id="sets",
        checks={"order": {"expect": None}},
        failure={"source": "f = lambda: list({str(n) for n in range(20)})"},
        repair={"source": "f = lambda: None"},
    )
    project.case(
        id="peek",
        checks={"look": {"args": [0], "expect": "hidden-answer"}},
        repair={"withheld": True},
        failure={"source": PEEK},
    )
    before = files(project.root)
    env = {"PYTHONPATH": str(project.root.parent / "installed"), "PYTHONDONTWRITEBYTECODE": ""}
    reports = {
        method: project.check(
            *("--no-cache", "--jobs", jobs),
            env=env | {"FAULTBOOK_START_METHOD": method, "PYTHONHASHSEED": jobs},
            code=0,
        )
        for method, jobs in (("fork", "1"), ("spawn", "2"))
    }
    return project, reports, before


@pytest.fixture
def cases(catalogue):
    return catalogue[1]["fork"]


@pytest.mark.slow
def test_fork_and_spawn_give_the_same_report_whatever_the_hash_seed(catalogue, cases):
    assert catalogue[1]["spawn"] == cases
    assert len(actuals(cases["sets"], "failure")[0][0]) == 20


@pytest.mark.parametrize("name", ["state-inline", "state-live"])
def test_state_lasts_for_one_variant_and_arguments_for_one_call(cases, name):
    assert actuals(cases[name], "repair") == [[[1, 1, 1, 1, 1, 1], [1, 2, 2, 2, 2, 2]]] * 2
    assert actuals(cases[name], "failure") == [[[1, 1, 1, 1, 0], [1, 2, 2, 2, 0]]] * 2


def test_a_case_alone_is_reported_as_in_a_batch(catalogue, cases):
    assert catalogue[0].check("state-live", "--no-cache") == {"state-live": cases["state-live"]}


def test_the_changed_code_is_what_runs_in_a_package_that_is_also_installed(cases):
    found = {r["implementation"]: r["observations"][0]["actual"] for r in cases["package"]["runs"]}
    assert found == {
        "repair": 6,
        "failure": 7,
        "same-size": 8,
        "data": 3 * 0.1,
        "sibling": 10,
        "source": "arm.core",
        "file": -1,
    }


def test_no_run_changes_the_user_s_files(catalogue, cases):
    project, _, before = catalogue
    for name in ("vandal-inline", "vandal-live"):
        assert (actuals(cases[name], "repair"), actuals(cases[name], "failure")) == ([[6]], [[9]])
    assert files(project.root) == before


def test_expected_values_are_not_in_the_process_that_runs_the_code(cases):
    assert actuals(cases["peek"], "failure") == [[[]]]


@pytest.mark.parametrize("live", [True, False])
def test_a_library_that_notes_the_working_directory_keeps_nothing_there(project, tmp_path, live):
    project.write("../site/keeper.py", "import pathlib\nSTORE = pathlib.Path.cwd() / 'store'\n")
    source = "import keeper\ndef f(x):\n    keeper.STORE.mkdir()\n    return x * 2\n"
    project.write("mine.py", source)
    project.case(
        checks={"three": {"args": [3], "expect": 6}},
        repair={"file": "mine.py"} if live else {"source": source},
        failure=edit("* 2", "* 3"),
    )
    cases = project.check(env={"PYTHONPATH": str(tmp_path / "site")}, code=0)
    assert actuals(cases["T-1"], "failure") == [[9]]
    assert not (project.root / "store").exists()


def test_an_edit_that_can_t_reach_the_code_is_an_error_not_a_verdict(project):
    path = os.fspath(project.write("gain.txt", "2"))
    source = f"f = lambda x: x * int(open({path!r}).read())"
    project.case(repair={"source": source}, failure=edit("2", "3", file="gain.txt"))
    (case,) = project.check(code=3, env={"FAULTBOOK_ISOLATION": "none"}).values()
    assert case["verdict"] == "error"
    assert "absolute path" in case["problems"][0]["message"]


def test_pure_code_that_shares_a_process_is_observed_as_in_processes_of_its_own(project):
    counting = (
        "CALLS = []\ndef f(x, seen=[]):\n    CALLS.append(x)\n    seen += [x]\n    return %s\n"
    )
    bodies = ["len(CALLS)", "len(seen) * 5", "[0] * 10**10", "sum(iter(int, 1))", "f(x)"]
    project.case(
        checks={"first": {"args": [1], "expect": 2}, "second": {"args": [1], "expect": 4}},
        variants=[["first", "second"], ["first", "second"]],
        limits={"seconds": 0.1},
        repair={"source": counting % "len(CALLS) + len(seen)"},
        attempts={body: {"source": counting % body} for body in bodies},
    )
    shared = project.check("--no-cache", code=0)
    assert shared == project.check("--no-cache", env={"FAULTBOOK_START_METHOD": "spawn"})

"""Every shortcut gives the verdicts of the plain way: written out, a new process, every check."""

import json
import os
import shutil
import subprocess
import sys
import textwrap

import pytest

import faultbook
from mutation_support import BURN, DETECTED, mutants, mutate, mutated, status_of, statuses, thorough

PLAIN = """
import json, signal, sys
signal.setitimer(signal.ITIMER_PROF, 1)
from subject import f
for args, expected in json.loads(sys.argv[1]):
    assert f(*args) == expected
"""

SAMPLES = {
    "pure, with a loop that can be endless": (
        """
        def f(n):
            steps = 0
            while n > 1:
                n -= 2
                steps += 1
            return steps
        """,
        [[([0], 0), ([5], 2)], [([4], 2)]],
    ),
    "a cache that a check which never reaches the change reads": (
        f"""
        SEEN = {{}}
        def f(action, x):
            {BURN}
            if action == "get":  # pragma: no mutate
                return SEEN.get(x)  # pragma: no mutate
            SEEN[x] = x * 2
        """,
        [[(["get", 3], None), (["put", 3], None), (["get", 1], None), (["get", 3], 6)]],
    ),
    "state that only a mutant changes": (
        f"""
        ITEMS = [3, 1]  # pragma: no mutate
        def f(x):
            {BURN}
            if x is None:  # pragma: no mutate
                return ITEMS  # pragma: no mutate
            own = ITEMS.copy()
            own.append(x)
            return max(own)
        """,
        [[([5], 5), ([None], [3, 1])], [([None], [3, 1]), ([5], 5), ([None], [3, 1])]],
    ),
    "a check that passes only after another": (
        f"""
        import functools
        @functools.cache
        def slow(x):
            return x + 1
        def f(x, first):
            {BURN}
            value = slow(x)
            return value > 0 if first else value
        """,
        [[([1, True], True), ([1, False], 2)], [([1, True], True)]],
    ),
    "state outside the module, and a way out of the process": (
        f"""
        import os
        def f(x):
            {BURN}
            if x < 0:
                os._exit(0)
            if x == 0:
                return os.environ.get("KEPT")  # pragma: no mutate
            os.environ["KEPT"] = str(x + 1)
        """,
        [[([0], None), ([1], None), ([0], "2")]],
    ),
    "a file that one check writes and another reads": (
        f"""
        import pathlib
        NOTE = pathlib.Path("note.txt")  # pragma: no mutate
        def f(x):
            {BURN}
            if not x:  # pragma: no mutate
                return NOTE.exists() and NOTE.read_text()  # pragma: no mutate
            NOTE.write_text(str(x * 2))
        """,
        [[([0], False), ([4], None), ([0], "8")]],
    ),
    "variants that share checks, and mutants that start to keep state": (
        f"""
        SEEN = set()  # pragma: no mutate
        def f(x):
            {BURN}
            if x > 4:
                SEEN.add(x)  # pragma: no mutate
            return x < 3 or bool(SEEN)
        """,
        [[([0], True)], [([1], True), ([0], True)], [([4], False), ([1], True)], [([3], False)]],
    ),
    "pure, with lines that only later variants reach": (
        """
        def f(n):
            if n > 5:
                return n * 3
            if n < 0:
                return n - 1
            return 0
        """,
        [[([1], 0)], [([7], 21)], [([1], 0), ([-2], -3)]],
    ),
    "a generator whose yield is never reached": (
        """
        SCALE = 2
        def f(x):
            if x > SCALE * 5:
                yield x
        """,
        [[([1], [])]],
    ),
}


def plainly(folder, files, command):
    shutil.rmtree(folder, ignore_errors=True)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONHASHSEED": "0"}
    return subprocess.run(
        [sys.executable, *command], cwd=folder, env=environment, capture_output=True
    )


def add_sample(project, name, path="subject.py"):
    source, variants = SAMPLES[name]
    project.write(path, source)
    rows = {json.dumps(row): row for variant in variants for row in variant}
    project.case(
        id=path.removesuffix(".py"),
        checks={label: {"args": args, "expect": value} for label, (args, value) in rows.items()},
        variants=[[json.dumps(row) for row in variant] for variant in variants],
        repair={"file": path},
    )


@thorough
@pytest.mark.parametrize("name", SAMPLES)
def test_record_checks_give_the_verdicts_of_the_plain_way(project, tmp_path, name):
    add_sample(project, name)
    file = mutate(project, "--jobs", "1")["files"]["subject.py"]
    script = PLAIN.replace("f(*args)", "list(f(*args))") if "yield" in name else PLAIN
    for mutant in file["mutants"]:
        files = {"subject.py": mutated(file["source"], mutant)}
        passed = all(
            plainly(
                tmp_path / "plain",
                files,
                ["-S", "-c", f"{script}print('end')", json.dumps(variant)],
            ).stdout
            for variant in SAMPLES[name][1]
        )
        assert (mutant["status"] in DETECTED) == (not passed), files["subject.py"]
    assert {mutant["status"] for mutant in file["mutants"]} & set(DETECTED)
    assert not (project.root / "note.txt").exists()


SUITE = {
    "src/shop/__init__.py": "from .prices import price, remember, recall\n",
    "src/shop/prices.py": """\
        RATE = 2
        KEPT = []  # pragma: no mutate
        def price(n):
            return n * RATE
        def remember(n):
            KEPT.append(n + 1)
        def recall():
            return KEPT[-1:]  # pragma: no mutate
        def make_scale(k):
            return lambda n: n * k
        TRIPLE = make_scale(3)  # pragma: no mutate
        def unit():
            return 1
        def shown():
            return 4
        def unused():
            return 7
        """,
    "conftest.py": """\
        import sys, pytest
        sys.path.insert(0, "src")
        from shop.prices import unit
        @pytest.fixture(scope="session")
        def one():
            return unit()
        """,
    "tests/test_shop.py": f"""\
        import subprocess, sys, pytest
        from shop import price, remember, recall
        from shop.prices import RATE, TRIPLE
        def test_fixture_is_made(one):
            {BURN}
        @pytest.mark.parametrize("n", range(RATE + 1))
        def test_price(n):
            assert n < 3 and price(n) == n * RATE
        def test_remember():
            remember(1)
        def test_idle():
            {BURN}
        def test_recall():
            assert recall() == [2]
        def test_fixture_is_used(one):
            assert one == 1
        def test_closure():
            assert TRIPLE(2) == 6
        def test_subprocess():
            code = "import sys; sys.path += ['src']; import shop.prices as p; print(p.shown())"
            assert subprocess.check_output([sys.executable, "-S", "-c", code]).strip() == b"4"
        """,
}


@pytest.mark.slow
def test_a_pytest_suite_gives_the_verdicts_of_the_plain_way(project, tmp_path):
    files = {path: textwrap.dedent(text) for path, text in SUITE.items()}
    for path, text in files.items():
        project.write(path, text)
    report = mutate(project, "--source", "src", "--tests", "tests", "--operators", "mutmut")
    file = report["files"]["src/shop/prices.py"]
    for mutant in file["mutants"]:
        text = mutated(file["source"], mutant)
        done = plainly(
            tmp_path / "plain", files | {"src/shop/prices.py": text}, ["-m", "pytest", "-x"]
        )
        assert (mutant["status"] in DETECTED) == bool(done.returncode), text
    assert {"Killed", "NoCoverage"} <= set(statuses(report).values())


@pytest.mark.slow
def test_a_change_to_an_object_that_an_unwatched_test_made_is_seen(project):
    project.write("subject.py", "def drop(items):\n    items.copy().clear()\n")
    tests = f"""
        import subject
        def test_makes():
            global ITEMS
            ITEMS = [3]
        def test_reaches():
            subject.drop(ITEMS)
        def test_reads():
            {BURN}
            assert ITEMS == [3]
        """
    project.write("test_it.py", tests)
    report = mutate(project, "--source", "subject.py", "--tests", "test_it.py", "--jobs", 1)
    assert status_of(report, "items.clear()") == "Killed"


def test_code_that_pytest_loads_as_a_plugin_is_still_mutated(project):
    project.write("pytest.ini", "[pytest]\npythonpath = .\naddopts = -p subject\n")
    project.write("subject.py", "LIMIT = 2\n")
    project.write("test_it.py", "import subject\ndef test_it():\n    assert subject.LIMIT == 2\n")
    report = mutate(project, "--source", "subject.py", "--tests", "test_it.py", "--jobs", 1)
    assert set(statuses(report).values()) == {"Killed"}


def test_an_edit_to_pytest_s_own_settings_is_seen(project):
    project.write("pytest.ini", "[pytest]\nfilterwarnings = ignore\n")
    project.write("subject.py", "import warnings\ndef f():\n    warnings.warn('old')\n")
    project.write("test_it.py", "import subject\ndef test_it():\n    subject.f()\n")
    project.case(
        checks={"quiet": {"pytest": "test_it.py::test_it"}},
        repair={"file": "subject.py"},
        failure={"edits": [{"file": "pytest.ini", "old": "ignore", "new": "error"}]},
    )
    assert project.check(code=0)["T-1"]["verdict"] == "verified"


@thorough
def test_no_shortcuts_the_matrix_and_spawning_all_agree(project):
    for number, name in enumerate(list(SAMPLES)[:3]):
        add_sample(project, name, f"subject{number}.py")
    quick = statuses(mutate(project))

    def detected(found):
        return {name: status in DETECTED for name, status in found.items()}

    matrix, plain = mutate(project, "--matrix"), mutate(project, "--matrix", "--no-shortcuts")
    assert statuses(matrix) == quick
    assert detected(statuses(plain)) == detected(quick)
    assert [set(m["killedBy"]) for m in mutants(matrix)] == [
        set(m["killedBy"]) for m in mutants(plain)
    ]
    spawned = statuses(mutate(project, "subject1", env={"FAULTBOOK_START_METHOD": "spawn"}))
    assert spawned and spawned.items() <= quick.items()


@pytest.mark.slow
def test_ten_runs_beside_two_busy_loops_agree(project):
    add_sample(project, next(iter(SAMPLES)))
    script = "import time\nend = time.time() + 200\nwhile time.time() < end: pass"
    loops = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(2)]
    try:
        runs = [
            faultbook.mutate(root=project.root, operators="mutmut", jobs=1, cache=False)
            for _ in range(10)
        ]
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()
    assert all(run["files"] == runs[0]["files"] for run in runs)
    assert {"Killed", "Timeout"} <= set(statuses(runs[0]).values())

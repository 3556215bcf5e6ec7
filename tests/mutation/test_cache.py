"""A result is reused only if nothing that it depended on has changed; and no work is lost."""

import os
import signal
import sys
import textwrap
import time

import psutil
import pytest

from mutation_support import mutate, status_of, statuses, thorough

LOADER = "import helper\ndef f(x):\n    return x * int(open('factor.txt').read()) + helper.OFFSET\n"


def cached(project, *arguments, code=0, **options):
    return "cached" in project.run("check", *arguments, code=code, **options).stdout


@pytest.fixture
def live(project):
    project.write("lib.py", LOADER)
    project.write("helper.py", "import os\nOFFSET = int(os.environ.get('OFFSET', 0))\n")
    project.write("factor.txt", "2")
    project.write("other.py", "")
    project.write("contract.yaml", {"statement": "Double.", "entry": "f"})
    project.case(repair={"file": "lib.py"}, contract="contract.yaml")
    assert not cached(project)
    return project


def test_an_unchanged_case_is_reused_whatever_else_changes(live):
    live.write("other.py", "x = 1")
    assert cached(live, "--json", "report.json")
    assert cached(live)
    assert not cached(live, "--no-cache")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("lib.py", "x *", "x +"),
        ("helper.py", "0))", "1))"),
        ("factor.txt", "2", "3"),
        ("contract.yaml", "entry: f", "entry: g"),
        ("cases/T-1.yaml", "expect: 6", "expect: 7"),
    ],
)
def test_a_change_of_the_same_size_and_time_is_noticed(live, path, old, new):
    file = live.root / path
    before = file.stat()
    file.write_text(file.read_text().replace(old, new))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not cached(live, code=1)


def test_the_environment_limits_and_installed_packages_are_part_of_the_key(live, tmp_path):
    assert not cached(live, env={"OFFSET": "1"}, code=1)
    live.case(repair={"file": "lib.py"}, contract="contract.yaml", limits={"seconds": 5})
    user = {"PYTHONPATH": str(tmp_path)}
    assert not cached(live, env=user)
    assert cached(live, env=user)
    (tmp_path / "new-1.0.dist-info").mkdir()
    assert not cached(live, env=user)


def test_another_interpreter_has_results_of_its_own(live, tmp_path):
    live.write("tools/sitecustomize.py", "import os, sys\nsys.version += os.environ['BUILD']\n")
    path = {"PYTHONPATH": str(live.root / "tools")}
    assert [cached(live, env=path | {"BUILD": build}) for build in "aba"] == [False, False, True]


def test_a_file_that_was_only_asked_about_or_was_read_by_c_code_counts(project):
    project.write("data.bin", bytes([2]))
    source = textwrap.dedent(
        """
        import os, ctypes
        c = ctypes.CDLL("libc.so.6")
        def f(x):
            buffer = ctypes.create_string_buffer(1)
            c.read(c.open(b"data.bin", 0), buffer, 1)
            return x * buffer.raw[0] + os.path.exists("flag")
        """
    )
    if sys.platform != "linux":
        pytest.skip("it calls Linux's C library")
    project.case(repair={"source": source})
    assert [cached(project), cached(project)] == [False, True]
    project.write("data.bin", bytes([3]))
    assert not cached(project, code=1)
    project.write("data.bin", bytes([2]))
    cached(project)
    project.write("flag", "")
    assert not cached(project, code=1)


@thorough
def test_cutting_a_fixture_file_or_weakening_conftest_revives_mutants(project):
    project.write("lib.py", "def f(x):\n    return x * 2\n")
    project.write("tests/rows.txt", "0 0\n1 2\n2 4\n3 6\n")
    conftest = """
        import pytest
        @pytest.fixture
        def rows():
            with open("tests/rows.txt") as s:
                return [list(map(int, row.split())) for row in s]
        """
    project.write("tests/conftest.py", conftest)
    test = "from lib import f\ndef test(rows):\n    for x, y in rows:\n        assert f(x) == y\n"
    project.write("tests/test_lib.py", test)

    def tripled():
        arguments = ("--source", "lib.py", "--tests", "tests", "--operators", "mutmut")
        return status_of(mutate(project, *arguments), "x * 3")

    assert tripled() == "Killed"
    for path, weak in [
        ("tests/rows.txt", "0 0\n"),
        ("tests/conftest.py", conftest.replace("in s]", "in s][:1]")),
        ("tests/test_lib.py", test.replace("in rows", "in rows[:1]")),
    ]:
        strong = (project.root / path).read_text()
        project.write(path, weak)
        assert tripled() == "Survived"
        project.write(path, strong)


@pytest.mark.parametrize(
    "damage", [lambda data: b"not a database", lambda data: data[:5000] + b"\xff" * len(data)]
)
def test_a_damaged_cache_is_rebuilt(live, damage):
    for file in (live.root / ".faultbook").glob("*.db"):
        file.write_bytes(damage(file.read_bytes()))
    assert [cached(live), cached(live)] == [False, True]


def test_a_cache_that_cannot_be_made_is_a_warning(project):
    project.case()
    project.write(".faultbook", "a file in the folder's place")
    assert "warning: the cache can't be used" in project.run("check", code=0).stderr


@pytest.mark.slow
def test_two_runs_at_once_share_the_cache(project):
    for number in range(20):
        project.case(id=f"T-{number}")
    runs = [project.start("check") for _ in range(2)]
    for run in runs:
        stdout, stderr = run.communicate()
        assert (run.returncode, stderr) == (0, ""), stdout
    assert "(20 cached)" in project.run("check", code=0).stdout
    assert (project.root / ".faultbook/.gitignore").read_text() == "*\n"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_killed_run_leaves_nothing_behind_and_the_next_resumes(project, tmp_path, name):
    log = tmp_path / "log"
    project.leave_sandbox()
    terms = " + ".join(f"x * {n}" for n in range(2, 9))
    source = f"def f(x):\n    import probe\n    return {terms}\n"
    project.write("lib.py", source)
    project.write(
        "probe.py",
        f"import time\nprint(file=open({str(log)!r}, 'a'), flush=True)\ntime.sleep(0.06)\n",
    )
    project.case(repair={"file": "lib.py"}, checks={"one": {"args": [1], "expect": 35}})
    arguments = ("--operators", "mutmut", "--jobs", "1" if name == "SIGTERM" else "2")
    with project.start("mutate", *arguments) as run:
        while run.poll() is None and (not log.exists() or len(log.read_text()) < 14):
            time.sleep(0.01)
        family = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(getattr(signal, name))
        run.communicate()
    assert run.returncode == (-signal.SIGKILL if name == "SIGKILL" else 130)
    deadline = time.monotonic() + 20
    while any(map(alive, family)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert family and not any(map(alive, family))
    assert (project.root / "lib.py").read_text() == source
    log.write_text("")
    found = statuses(mutate(project, *arguments))
    assert set(found.values()) == {"Killed"}
    assert len(log.read_text()) < len(found)


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False

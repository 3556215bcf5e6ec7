"""The cache goes by content, and by all that the code read or looked for."""

import os
import shutil
import sys
import venv

import pytest

from sandbox_support import force
from support import DOUBLE, Project


def cached(project, *arguments, code=0, **options):
    return "cached" in project.run("check", *arguments, code=code, **options).stdout


def repair(factor):
    imports = "import ctypes, os, pathlib, subprocess"
    return {"source": f"{imports}\ndef f(x):\n    return x * {factor}\n"}


def environment(folder):
    """An empty one. Gives the folder of its packages."""
    venv.create(folder, clear=True, symlinks=os.name != "nt")
    return next(folder.rglob("site-packages"))


def install(packages, factor=2):
    for path, text in {
        "rates/__init__.py": "from rates.table import FACTOR\n",
        "rates/table.py": f"FACTOR = {factor}\n",
        "rates-1.0.dist-info/METADATA": "Name: rates\nVersion: 1.0\n",
        "rates-1.0.dist-info/INSTALLER": os.urandom(4).hex(),
    }.items():
        (packages / path).parent.mkdir(exist_ok=True)
        (packages / path).write_text(text)


@pytest.mark.parametrize("level", ["namespaces", "landlock"])
@pytest.mark.parametrize(
    ("path", "question"),
    [
        (".flag", "os.path.exists('.flag')"),
        ("../flag", "pathlib.Path('../flag').is_file()"),
        ("../home/.flag", "os.access(os.path.expanduser('~/.flag'), os.R_OK)"),
        ("data", "os.path.getsize('data')"),
    ],
)
def test_what_was_only_looked_for_counts(project, path, question, level, monkeypatch, tmp_path):
    force(level, monkeypatch, project.root)
    monkeypatch.setenv("HOME", str(project.write("../home/notes", "").parent))
    project.write("data", "")
    project.case(repair=repair(f"(2 + {question})"))
    assert [cached(project), cached(project)] == [False, True]
    project.write(path, "x")
    assert not cached(project, code=1)


@pytest.mark.parametrize("path", [".env", "../rate"])
def test_code_that_starts_a_subprocess_runs_again(project, path):
    project.write(path, "2")
    command = [sys.executable, "-S", "-c", f"print(open({path!r}).read())"]
    project.case(repair=repair(f"int(subprocess.check_output({command}))"))
    assert not cached(project)
    project.write(path, "5")
    assert not cached(project, code=1)


@pytest.mark.skipif(sys.platform != "linux", reason="it calls Linux's C library")
def test_a_hidden_file_that_compiled_code_read_counts_and_the_number_of_a_ci_job_does_not(project):
    project.write(".config/rate", bytes([2]))
    read = "(c := ctypes.CDLL(None)).read(c.open(b'.config/rate', 0), b := ctypes.c_buffer(1), 1)"
    project.case(repair=repair(f"({read} and b.raw[0])"))
    assert [cached(project, env={"CI_JOB_ID": number}) for number in "12"] == [False, True]
    project.write(".config/rate", bytes([3]))
    assert not cached(project, code=1, env={"CI_JOB_ID": "2"})


def test_a_fresh_checkout_and_a_reinstall_keep_the_cache_and_an_edited_package_does_not(
    project, tmp_path
):
    project.write("pyproject.toml", "[tool.faultbook]\npython = '.venv'\n")
    project.write("table.bin", bytes(17 * 2**20))
    source = "import rates\nopen('table.bin').close()\nf = lambda x: x * rates.FACTOR\n"
    project.write("lib.py", source)
    project.case(repair={"file": "lib.py"})
    install(environment(project.root / ".venv"))
    assert not cached(project)
    fresh = tmp_path / "elsewhere" / project.root.name
    shutil.copytree(project.root, fresh, symlinks=True, copy_function=shutil.copy)
    shutil.rmtree(project.root)
    install(packages := environment(fresh / ".venv"))
    assert cached(Project(fresh))
    install(packages, factor=3)
    assert not cached(Project(fresh), code=1)


def test_a_checkout_in_another_place_has_other_neighbours(project, tmp_path):
    project.write("../rate", "2")
    project.case(repair=repair("int(open('../rate').read())"))
    assert [cached(project), cached(project)] == [False, True]
    moved = Project(shutil.copytree(project.root, tmp_path / "elsewhere/project"))
    moved.write("../rate", "3")
    assert not cached(moved, code=1)


def test_a_suite_s_results_outlast_a_fresh_checkout_in_another_ci_job(project, tmp_path):
    project.write("lib.py", DOUBLE)
    test = "import lib\ndef test(tmp_path):\n    assert lib.f(3) == 6 and tmp_path.exists()\n"
    project.write("tests/test_lib.py", test)
    project.case(
        checks={"a": {"pytest": "tests/test_lib.py"}, "b": {"args": [0], "expect": 0}},
        repair={"file": "lib.py"},
    )
    assert not cached(project, "--json", "report.json", env={"CI_JOB_ID": "1"})
    shutil.copytree(project.root.rename(tmp_path / "old"), project.root, copy_function=shutil.copy)
    assert cached(project, "--json", "report.json", env={"CI_JOB_ID": "2"})


def test_what_the_standard_library_does_on_the_side_costs_no_result(project):
    source = "import ctypes.util, wsgiref.handlers\nctypes.util.find_library('m')\n"
    project.case(repair={"source": source + DOUBLE})
    assert [cached(project, env={"CI_JOB_ID": number}) for number in "12"] == [False, True]
    project.case(repair={"source": source + repair("int(dict(os.environ)['CI_JOB_ID'])")["source"]})
    assert not cached(project, env={"CI_JOB_ID": "2"})
    assert not cached(project, env={"CI_JOB_ID": "3"}, code=1)

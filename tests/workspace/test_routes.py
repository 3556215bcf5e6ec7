"""The changed code is what runs, however the project is installed and started."""

import json
import os
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from mutation_support import thorough

TOLL = "def toll(x):\n    return x * 2\n"
FINDER = """\
import sys
from importlib.util import spec_from_file_location
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name == "road":
            return spec_from_file_location(name, {file!r})
sys.meta_path.append(Finder)
"""
PROBE = """\
import subprocess, sys, sysconfig
import signpost
CODE = "import road.core; print(road.core.toll(3))"
def output(command, **options):
    return int(subprocess.check_output(command, **options))
def f():
    import road.core
    return [
        road.core.toll(3),
        output([sys.executable, "-c", CODE], env={}, cwd="/"),
        output([sys.executable, "-I", "-c", CODE]),
        output(["road"]),
        output([sysconfig.get_path("scripts") + "/road"], env={}),
    ]
"""


def install(kind, project, packages):
    """As installers do it. Gives the package's folder."""
    folder = {"finder": "lib", "namespace": "parts/one/road"}.get(kind, "src/road")
    project.write(f"{folder}/core.py", TOLL)
    if kind != "namespace":
        project.write(f"{folder}/__init__.py", "")
    if kind == "finder":
        text = FINDER.format(file=str(project.root / "lib/__init__.py"))
        (packages / "__editable___road_finder.py").write_text(text)
        (packages / "road.pth").write_text("import __editable___road_finder\n")
    elif kind == "copy":
        (packages / "road").mkdir()
        (packages / "road/__init__.py").touch()
        (packages / "road/core.py").write_text(TOLL)
    else:
        (packages / "road.pth").write_text(f"{(project.root / folder).parent}\n")
    return folder


@thorough
@pytest.mark.skipif(os.name == "nt", reason="console scripts are programs there")
@pytest.mark.parametrize("kind", ["path", "finder", "namespace", "copy"])
def test_every_route_leads_to_the_changed_code(project, level, kind):
    home = project.root / ".venv"
    venv.create(home, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(home)}))
    lines = (f"import site; site.addsitedir({folder!r})\n" for folder in site.getsitepackages())
    (packages / "tools.pth").write_text("".join(lines))
    (packages / "signpost.py").touch()  # an environment in the project keeps its libraries
    folder = install(kind, project, packages)
    python, script = home / "bin/python", home / "bin/road"
    start = f"#!/bin/sh\n'''exec' '{python}' \"$0\" \"$@\"\n' '''\n"
    script.write_text(f"{start}import road.core; print(road.core.toll(3))\n")
    script.chmod(0o755)
    project.write("probe.py", PROBE)
    project.case(
        checks={"all": {"expect": [6] * 5}},
        repair={"file": "probe.py"},
        failure={"edits": [{"file": f"{folder}/core.py", "old": "2", "new": "3"}]},
    )
    done = subprocess.run(
        [python, "-P", "-m", "faultbook", "check", "--json", "-"],
        cwd=project.root,
        env=os.environ | {"PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    runs = json.loads(done.stdout)["cases"][0]["runs"]
    found = {run["implementation"]: run["observations"][0]["actual"] for run in runs}
    assert found == {"repair": [6] * 5, "failure": [9] * 5}


def test_a_project_that_is_not_installed_keeps_the_real_interpreter(project, level):
    project.write("mine.py", "import sys\nf = lambda: sys.executable\n")
    project.case(
        checks={"which": {"expect": sys.executable}},
        repair={"file": "mine.py"},
        failure={"source": "f = lambda: None"},
    )
    project.check(code=0)


@thorough
def test_a_source_loaded_by_its_absolute_path_is_mutated_or_an_error(project, level):
    file = project.write("lib/core.py", TOLL)
    test = f"import runpy\ndef test():\n    assert runpy.run_path({str(file)!r})['toll'](3) == 6\n"
    project.write("tests/test_core.py", test)
    arguments = ("mutate", "--source", "lib", "--tests", "tests", "--json", "-")
    result = project.run(*arguments, code=0 if level == "namespaces" else 3)
    if level == "namespaces":
        assert {mutant["status"] for mutant in result.json["files"]["lib/core.py"]["mutants"]} == {
            "Killed"
        }
    else:
        assert "absolute path" in " ".join(result.output.split())

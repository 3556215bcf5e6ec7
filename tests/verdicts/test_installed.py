"""Where the tests reach the code through an editable install, it is still the mutant that runs."""

import json
import site
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from mutation_support import KENNEL, mutants

# What setuptools installs for a package whose folder has another name.
FINDER = """\
import importlib.util, sys

class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "kennel":
            return importlib.util.spec_from_file_location(name, {file!r})

sys.meta_path.append(Finder)
"""
IMPORTING = "import kennel\ndef test_legs():\n    assert kennel.legs(2) == 8\n"
STARTING = """\
import subprocess, sys

def test_legs():
    command = [sys.executable, "-c", "import kennel; print(kennel.legs(2))"]
    assert subprocess.check_output(command, env={"TZ": "UTC"}).split() == [b"8"]
"""


@pytest.mark.slow
@pytest.mark.parametrize("tests", [IMPORTING, STARTING], ids=["import", "subprocess"])
@pytest.mark.parametrize("folder", ["src/kennel", "dogs"])
def test_mutants_of_an_editable_install_are_killed(project, tmp_path, folder, tests):
    file = project.write(f"{folder}/__init__.py", KENNEL)
    project.write("pyproject.toml", "")
    project.write("tests/test_kennel.py", tests)
    venv.create(tmp_path / "env", symlinks=True)
    paths = sysconfig.get_paths("venv", {"base": tmp_path / "env"})
    packages = Path(paths["purelib"])
    lines = [f"import site; site.addsitedir({path!r})" for path in site.getsitepackages()]
    if folder == "dogs":
        (packages / "__editable___kennel_finder.py").write_text(FINDER.format(file=str(file)))
        lines.append("import __editable___kennel_finder")
    else:
        lines.append(str(project.root / "src"))
    (packages / "kennel.pth").write_text("\n".join(lines))

    command = [Path(paths["scripts"], "python"), "-P", "-m", "faultbook", "mutate", "--json", "-"]
    command += ["--source", folder, "--operators", "mutmut"]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    killed = [mutant for mutant in mutants(json.loads(done.stdout)) if mutant["status"] == "Killed"]
    assert [mutant["id"].partition(":")[0] for mutant in killed] == ["legs", "legs"]

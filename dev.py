"""Run the gate or the tests from a fresh clone, in a .venv that is made when it is needed.

python dev.py gate [ARGS]    faultbook check ARGS
python dev.py test [ARGS]    pytest tests -n auto -m "not slow" ARGS
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / ("python.exe" if os.name == "nt" else "python"))

# The extra that each task needs, and what it gives to Python.
TASKS = {
    "gate": ("reference", ["-P", "-m", "faultbook", "check"]),
    "test": ("test", ["-m", "pytest", "-n", "auto", "-m", "not slow"]),
}


def install(extra: str) -> None:
    """Installs again only if pyproject.toml has changed or the clone has moved."""
    if not os.path.exists(PYTHON):
        venv.create(VENV, symlinks=os.name != "nt")
    stamp = VENV / f"installed-{extra}"
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing Faultbook and its {extra} extra into {VENV} ...", file=sys.stderr)
    for step in (["ensurepip"], ["pip", "install", "--quiet", "--editable", f".[{extra}]"]):
        subprocess.run([PYTHON, "-m", *step], cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in TASKS:
        print(__doc__, file=sys.stderr)
        return 0 if arguments in (["-h"], ["--help"]) else 2
    if sys.version_info < (3, 11):  # noqa: UP036 - any Python may be the one that runs this file
        print(f"Faultbook needs Python 3.11 or later, not {sys.version}", file=sys.stderr)
        return 2
    task, *rest = arguments
    extra, command = TASKS[task]
    try:
        install(extra)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"Could not set up {VENV}: {error}", file=sys.stderr)
        return 3
    os.chdir(ROOT)
    if task == "test" and not any(word.startswith(("tests", "./tests")) for word in rest):
        command = [*command, "tests"]
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    if os.name == "nt":
        return subprocess.call([PYTHON, *command, *rest])
    os.execv(PYTHON, [PYTHON, *command, *rest])  # so that signals reach the command itself


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

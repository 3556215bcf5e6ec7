"""Install from a wheel and from a git URL, and use each outside the checkout. Needs uv."""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BARE = "from importlib.util import find_spec as f; assert not f('numpy') and not f('mujoco')"


def run(*command: str | Path, cwd: Path) -> None:
    print("$", *command, flush=True)
    subprocess.run(command, cwd=cwd, check=True)


def check_contents(wheel: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    needed = {f"faultbook/schemas/{schema.name}" for schema in ROOT.glob("schemas/*.json")}
    if missing := (needed | {"faultbook/py.typed"}) - names:
        sys.exit(f"The wheel lacks {sorted(missing)}")
    if foreign := [name for name in names if not name.startswith(("faultbook/", "faultbook-"))]:
        sys.exit(f"The wheel should not hold {sorted(foreign)}")


def check_install(requirement: str | Path, folder: Path) -> None:
    folder.mkdir()
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    run("uv", "venv", "--quiet", "--python", sys.executable, "env", cwd=folder)
    run("uv", "pip", "install", "--quiet", "--python", "env", requirement, cwd=folder)
    run(programs / "python", "-c", BARE, cwd=folder)
    run(programs / "faultbook", "init", "demo", cwd=folder)
    run(programs / "faultbook", "check", cwd=folder / "demo")
    run(programs / "pytest", "-q", cwd=folder / "demo")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run("uv", "build", "--quiet", "--out-dir", scratch, ROOT, cwd=scratch)
        (wheel,) = scratch.glob("*.whl")
        check_contents(wheel)
        check_install(wheel, scratch / "from-wheel")
        check_install(f"faultbook @ git+{ROOT.as_uri()}", scratch / "from-git")


if __name__ == "__main__":
    main()

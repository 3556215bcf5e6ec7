"""Install the wheel into Windows' CPython under Wine, and run pytest there with these arguments.

Needs Wine, micromamba, uv and distlib. All that it sets up is in a temporary folder.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.resources import files
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Debian's Wine 8 crashes on Python 3.12, and lacks a DLL that later builds of rpds-py load.
PYTHON = "3.11"
PACKAGES = ["pytest-xdist", "rpds-py==0.18.0"]


def run(*command, cwd=ROOT):
    print("$", *command, flush=True)
    subprocess.run(command, cwd=cwd, check=True)


def wine(*command, cwd):
    """Through pipes, since Python does not start on the handle that Wine makes of a file."""
    print("$ wine", *command, flush=True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", *command], cwd=cwd, **pipes) as process:
        process.stdin.close()
        while text := process.stdout.read1():
            sys.stdout.buffer.write(text)
            sys.stdout.flush()
    if process.returncode:
        sys.exit(process.returncode)


def install_python(drive):
    """With a virtual environment, as users have one: its python.exe is only a launcher."""
    home = drive / "python"
    options = ["-y", "-q", "--platform", "win-64", "--override-channels", "-c", "conda-forge"]
    run("micromamba", "create", *options, "-p", home, f"python={PYTHON}")
    # micromamba puts pip where Linux would have it, and Wine can't tell `lib` from `Lib`.
    shutil.rmtree(home / "lib")
    wine("C:/python/python.exe", "-m", "venv", "C:/env", cwd=drive)


def install_faultbook(drive):
    run("uv", "build", "--quiet", "--wheel", "--out-dir", drive)
    (wheel,) = drive.glob("*.whl")
    system = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON]
    target = ["--target", drive / "env/Lib/site-packages", "--link-mode", "copy"]
    run("uv", "pip", "install", "--quiet", *system, *target, wheel, *PACKAGES)
    # Only an installer that runs on Windows makes faultbook.exe.
    again = ["--quiet", "--force-reinstall", "--no-deps", "--no-index", wheel.name]
    wine("python", "-m", "pip", "install", *again, cwd=drive)


def install_git(drive):
    """git.py as a program, made as pip makes one: a launcher, a shebang line and a zip file."""
    program = drive / "env/Scripts/git.exe"
    launcher = files("distlib").joinpath("t64.exe").read_bytes()
    with zipfile.ZipFile(drive / "git.zip", "w") as archive:
        archive.write(Path(__file__).with_name("git.py"), "__main__.py")
    shebang = b"#!C:\\python\\python.exe -I -S\n"
    program.write_bytes(launcher + shebang + (drive / "git.zip").read_bytes())
    (drive / "python/drives.txt").write_text(str(drive.parent / "dosdevices"), "utf-8")


def set_up(prefix):
    drive = prefix / "drive_c"
    # Wine links the Windows user's folders to the home folder.
    (prefix / "home").mkdir()
    run("env", f"HOME={prefix / 'home'}", "wine", "winecfg", "-v", "win10")
    install_python(drive)
    install_faultbook(drive)
    install_git(drive)
    for name in ("tests", "schemas", "docs"):
        leftovers = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, drive / "faultbook" / name, ignore=leftovers)
    shutil.copy(ROOT / "pyproject.toml", drive / "faultbook")


def main(arguments):
    with tempfile.TemporaryDirectory(prefix="wine-") as folder:
        os.environ.update(
            WINEPREFIX=folder,
            WINEPATH="C:\\env\\Scripts",
            WINEDEBUG="-all",
            # Otherwise Wine downloads Mono and Gecko, adds to the desktop's menus, and waits in a
            # debugger when a test ends a process on purpose.
            WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
        )
        try:
            set_up(Path(folder))
            wine("python", "-m", "pytest", *arguments, cwd=Path(folder, "drive_c/faultbook"))
        finally:
            subprocess.run(["wineserver", "-k"])  # that of this prefix alone


if __name__ == "__main__":
    main(sys.argv[1:])

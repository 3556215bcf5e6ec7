"""The Python that runs the project's code. Run as a script, this describes the one that runs it."""

import os
import site
import sys
import sysconfig
from functools import cache
from importlib.util import MAGIC_NUMBER
from typing import NamedTuple


class Interpreter(NamedTuple):
    executable: str
    version: str
    build: str
    magic: str
    """Of its bytecode."""
    prefix: str
    base_prefix: str
    base_executable: str
    site_prefixes: list[str]
    libraries: list[str]
    """The folders of the standard library."""
    packages: list[str]
    """Those of installed packages, in the order in which they are searched."""
    scripts: str
    user_base: str
    path: list[str]


@cache
def _this_one() -> Interpreter:
    packages = [
        *[site.getusersitepackages()] * bool(site.ENABLE_USER_SITE),
        *site.getsitepackages(),
    ]
    return Interpreter(
        sys.executable,
        sys.version.split()[0],
        sys.version,
        MAGIC_NUMBER.hex(),
        sys.prefix,
        sys.base_prefix,
        getattr(sys, "_base_executable", sys.executable),
        site.PREFIXES,
        [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")],
        list(filter(os.path.isdir, packages)),
        sysconfig.get_path("scripts"),
        site.getuserbase(),
        sys.path[not sys.flags.safe_path :],  # the first depends on how Python was started
    )


def interpreter(python: str | None) -> Interpreter:
    """`python` is a project's setting. Raises `InputError`."""
    return _other(python) if python else _this_one()


@cache
def _other(python: str) -> Interpreter:
    import json
    import subprocess

    from faultbook.errors import InputError

    inside = [
        os.path.join(python, name) for name in ("bin/python", "Scripts/python.exe", "python.exe")
    ]
    executable = next(filter(os.path.isfile, [python, *inside]), None)
    if not executable:
        raise InputError("this is neither a Python nor a virtual environment.", python)
    # An older Python would stop at -P, or at this file's syntax, with no word of the cause.
    check = "import sys; sys.exit(sys.version_info < (3, 11) and 'it is ' + sys.version.split()[0])"
    for arguments in (["-S", "-c", check], ["-P", __file__]):
        try:
            done = subprocess.run(
                [executable, "-B", *arguments], stdin=subprocess.DEVNULL, capture_output=True
            )
            if done.returncode:
                raise OSError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
            if __file__ in arguments:
                return Interpreter(*json.loads(done.stdout.strip().rpartition(b"\n")[2]))
        except (OSError, ValueError, TypeError) as error:
            cause = str(error) or "it ends with an error"
            break
    raise InputError(f"the project's code needs Python 3.11 or later, but {cause}.", python)


@cache
def require_pytest(python: str) -> None:
    """Raises `HarnessError`."""
    from importlib import metadata

    from faultbook.errors import HarnessError

    found = next(iter(metadata.distributions(name="pytest", path=_other(python).path)), None)
    if not found or int(found.version.partition(".")[0]) < 7:
        has = f"pytest {found.version}" if found else "none"
        raise HarnessError(f"tests need pytest 7 or later, but {python} has {has}.", machine=True)


if __name__ == "__main__":
    import json

    # On a line of its own, since a .pth file or sitecustomize may have printed before.
    print("\n" + json.dumps(_this_one()))

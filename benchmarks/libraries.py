"""The public libraries on which mutation testing is measured, and how each is set up.

python benchmarks/libraries.py CLONES WORK [NAME ...]

Each is checked out as it comes, and gets an environment of its own. This needs git and uv.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Library:
    name: str
    owner: str
    """On GitHub."""
    commit: str
    source: tuple[str, ...]
    tests: tuple[str, ...]
    needs: tuple[str, ...]
    """What its maintainers install to run the tests, beside pytest."""
    quota: int = 0
    """How many of its verdicts `verdicts.py` compares with plain pytest. Slow suites get fewer."""
    deselected: tuple[str, ...] = ()
    """Slow tests, which every tool and plain pytest alike leave out through PYTEST_ADDOPTS."""
    peer_options: tuple[str, ...] = ()
    """The options for pytest without which mutmut and irradiate cannot run the suite."""
    django_settings: str | None = None
    """Faultbook finds them by itself. Plain pytest and the other tools are told."""

    @property
    def package(self) -> str:
        first = self.source[0]
        return first.rpartition("/")[0] if first.endswith(".py") else first

    @property
    def repository(self) -> str:
        return f"https://github.com/{self.owner}/{self.name}"

    @property
    def arguments(self) -> list[str]:
        """For `faultbook mutate`."""
        sources = [f"--source={path}" for path in self.source]
        return sources + [f"--tests={path}" for path in self.tests]


_TABLE = [
    Library(
        name="python-semver",
        owner="python-semver",
        commit="d8813b67a2ec5d579365f51a6d8f96d02f3fcbc3",
        source=("src/semver/version.py",),
        tests=("tests",),
        needs=("pytest-cov",),
        quota=70,
    ),
    Library(
        name="tenacity",
        owner="jd",
        commit="c650fb45204635f07910948d5fc59a8c551ffdda",
        source=("tenacity/retry.py", "tenacity/stop.py", "tenacity/_utils.py"),
        tests=("tests",),
        needs=("tornado>=6.0", "typeguard", "trio"),
        quota=30,
    ),
    Library(
        name="packaging",
        owner="pypa",
        commit="053c884615f2e83d80705251b447769ec2599653",
        source=("src/packaging/utils.py", "src/packaging/direct_url.py"),
        tests=("tests/test_utils.py", "tests/test_direct_url.py"),
        needs=("coverage[toml]>=7.2.0", "hypothesis>=6.0.0", "pip>=21.1", "pretend", "tomli_w"),
        quota=520,
    ),
    Library(
        name="humanize",
        owner="python-humanize",
        commit="c3a124cdeb272d7f63bc0aa66f79c6fbafd2fc6d",
        source=("src/humanize/number.py", "src/humanize/filesize.py"),
        tests=("tests/test_number.py", "tests/test_filesize.py"),
        needs=("freezegun", "pytest-benchmark", "pytest-codspeed", "pytest-cov"),
        quota=300,
    ),
    Library(
        name="python-dotenv",
        owner="theskumar",
        commit="bca6644d9aedbe287b792b756b3ae3d650cd0d3a",
        source=("src/dotenv/cli.py", "src/dotenv/variables.py"),
        tests=("tests",),
        needs=("click", "ipython", "pytest-cov"),
        quota=30,
    ),
    Library(
        name="more-itertools",
        owner="more-itertools",
        commit="2fe1b2eeb9d75f994113fe3ac76d14b6bcd6fb10",
        source=("more_itertools/recipes.py",),
        tests=("tests/test_recipes.py",),
        needs=(),
        quota=60,
        # These take nine tenths of the file's time.
        deselected=(
            "tests/test_recipes.py::PrimeFunctionTests",
            "tests/test_recipes.py::PolynomialFromRootsTests::test_large",
            "tests/test_recipes.py::RunningMedianTests",
        ),
    ),
    Library(
        name="cachetools",
        owner="tkem",
        commit="28d4506f2a49d781ffbcecb095fa7aba5bb80aff",
        source=("src/cachetools",),
        tests=("tests",),
        needs=("pytest-cov",),
    ),
    Library(
        name="inflection",
        owner="jpvanhal",
        commit="88eefaacf7d0caaa701af7c8ab2d0ab3f17086f1",
        source=("inflection",),
        tests=("test_inflection.py",),
        needs=(),
    ),
]
LIBRARIES = {library.name: library for library in _TABLE}


@dataclass(frozen=True)
class Checkout:
    """A library's files, and the environment in which they are installed editable."""

    library: Library
    root: Path
    environment: Path

    def program(self, name: str) -> str:
        return str(self.environment / "bin" / name)

    @property
    def variables(self) -> dict[str, str]:
        """Those of a shell in which the environment is active."""
        dropped = ("PYTHONDONTWRITEBYTECODE", "PYTHONPATH")
        inherited = {name: value for name, value in os.environ.items() if name not in dropped}
        path = os.pathsep.join([str(self.environment / "bin"), os.environ["PATH"]])
        return inherited | {
            "PATH": path,
            "VIRTUAL_ENV": str(self.environment),
            "PYTEST_ADDOPTS": " ".join(f"--deselect={test}" for test in self.library.deselected),
        }

    @property
    def plain_variables(self) -> dict[str, str]:
        settings = self.library.django_settings
        return self.variables | ({"DJANGO_SETTINGS_MODULE": settings} if settings else {})


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL)


def prepare(
    library: Library,
    clones: Path,
    work: Path,
    *,
    faultbook: Path | None = REPOSITORY,
    packages: Sequence[str] = (),
) -> Checkout:
    """Makes `work/NAME` and `work/NAME.env`, or whichever part of them is missing.

    `clones/NAME` is only read, and is cloned from GitHub if it is absent. `faultbook` is the
    checkout whose wheel is installed, if any, and `packages` are installed as well.
    """
    clone, root = clones / library.name, work.resolve() / library.name
    checkout = Checkout(library, root, root.with_name(f"{library.name}.env"))
    if not clone.exists():
        _run("git", "clone", "--quiet", library.repository, clone)
    if not root.exists():
        _run("git", "clone", "--quiet", "--no-checkout", clone, root)
    _run("git", "-C", root, "checkout", "--quiet", "--detach", library.commit)

    requirements = [f"--editable={root}", "pytest", *library.needs, *packages]
    code = []
    if faultbook:
        requirements.insert(1, str(faultbook.resolve()))
        code = [faultbook / "pyproject.toml", *sorted(faultbook.glob("harness/**/*.py"))]
    wanted = "\n".join([*requirements, sha256(b"".join(map(Path.read_bytes, code))).hexdigest()])
    stamp = checkout.environment / "installed"
    if not stamp.exists() or stamp.read_text(encoding="utf-8") != wanted:
        _run("uv", "venv", "--quiet", "--clear", "--python", sys.executable, checkout.environment)
        python = checkout.program("python")
        # As pip does, so that no tool's first run is timed compiling its dependencies.
        options = ["--quiet", "--compile-bytecode", "--python", python]
        options += ["--reinstall-package", "faultbook"]
        _run("uv", "pip", "install", *options, *requirements)
        stamp.write_text(wanted, encoding="utf-8")
    return checkout


def main() -> None:
    parser = argparse.ArgumentParser(description="Set up the public libraries.")
    parser.add_argument("clones", type=Path, help="the folder that holds, or will hold, the clones")
    parser.add_argument("work", type=Path, help="the folder for checkouts and environments")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(LIBRARIES))
    parser.add_argument("--faultbook", type=Path, default=REPOSITORY, help="the one to install")
    options = parser.parse_args()
    if unknown := set(options.names) - set(LIBRARIES):
        parser.error(f"no such library: {', '.join(sorted(unknown))}")
    for name in options.names or LIBRARIES:
        library = LIBRARIES[name]
        checkout = prepare(library, options.clones, options.work, faultbook=options.faultbook)
        print(f"{checkout.root}: {' '.join(library.arguments)}")


if __name__ == "__main__":
    main()

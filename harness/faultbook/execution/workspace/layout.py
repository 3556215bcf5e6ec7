"""Where an ordinary project keeps its tests, and which of its files are its product."""

import configparser
import contextlib
import shlex
import tomllib
from pathlib import PurePosixPath

from faultbook.execution.workspace.tree import is_test, project_files
from faultbook.records.project import Project

_SIDE_FOLDERS = frozenset(
    "doc docs example examples benchmark benchmarks tasks build dist cases mutants scripts".split()  # noqa: SIM905
)
_SIDE_FILES = ("setup.py", "noxfile.py", "fabfile.py", "tasks.py", "versioneer.py")
_INI_SECTIONS = {"pytest.ini": "pytest", "tox.ini": "pytest", "setup.cfg": "tool:pytest"}


def is_product(path: str) -> bool:
    """Whether it is neither a test, nor a part of the project's documents or tooling."""
    top = path.partition("/")[0]
    aside = top in _SIDE_FOLDERS or top.startswith(".") or path in _SIDE_FILES
    return not aside and not is_test(path)


def _testpaths(project: Project) -> list[str]:
    """Pytest's setting. A file that can't be read is left for pytest to complain of."""
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        table = tomllib.loads(project.read("pyproject.toml").decode("utf-8-sig"))["tool"]["pytest"]
        paths = table.get("ini_options", table)["testpaths"]
        return shlex.split(paths) if isinstance(paths, str) else list(paths)
    for file, section in _INI_SECTIONS.items():
        with contextlib.suppress(configparser.Error, ValueError):
            parser = configparser.ConfigParser(interpolation=None)
            parser.read(project.root / file, encoding="utf-8-sig")
            return shlex.split(parser.get(section, "testpaths"))
    return []


def is_test_module(path: str) -> bool:
    """Whether pytest collects it by default."""
    name = PurePosixPath(path).name
    return name.endswith("_test.py") or (name.startswith("test_") and name.endswith(".py"))


def find_tests(project: Project) -> tuple[str, ...]:
    """Those of the settings, or the files and folders in which a bare `pytest` would find any."""
    if project.tests:
        return project.tests
    named = [
        found.relative_to(project.root).as_posix()
        for pattern in _testpaths(project)
        if not PurePosixPath(pattern).is_absolute()
        for found in ([project.root] if pattern == "." else sorted(project.root.glob(pattern)))
    ]
    if named:
        return tuple(dict.fromkeys(named))
    homes = []
    for path in filter(is_test_module, project_files(project)):
        folders = reversed(PurePosixPath(path).parents)
        home = next((each.as_posix() for each in folders if each.name in ("test", "tests")), path)
        if home.partition("/")[0] not in _SIDE_FOLDERS:
            homes.append(home)
    return tuple(dict.fromkeys(homes))


def find_source(project: Project) -> tuple[str, ...]:
    """`src/`, or else the packages at the top, or the modules there, or the folders with code."""
    modules = [path for path in project_files(project) if path.endswith(".py") and is_product(path)]
    folders = dict.fromkeys(path.partition("/")[0] for path in modules if "/" in path)
    if "src" in folders:
        return ("src",)
    packages = [each for each in folders if f"{each}/__init__.py" in modules]
    return tuple(packages or [path for path in modules if "/" not in path] or folders)

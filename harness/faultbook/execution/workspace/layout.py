"""Which of an ordinary project's files are its product."""

from pathlib import PurePosixPath

from faultbook.execution.workspace.tree import is_test, project_files
from faultbook.records.project import Project

_SIDE_FOLDERS = frozenset(
    "doc docs example examples benchmark benchmarks tasks build dist cases mutants scripts".split()  # noqa: SIM905
)
_SIDE_FILES = ("setup.py", "noxfile.py", "fabfile.py", "tasks.py", "versioneer.py")


def is_product(path: str) -> bool:
    """Whether it is neither a test, nor a part of the project's documents or tooling."""
    top = path.partition("/")[0]
    aside = top in _SIDE_FOLDERS or top.startswith(".") or path in _SIDE_FILES
    return not aside and not is_test(path)


def is_test_module(path: str) -> bool:
    """By its name alone, as pytest or Django would take it by default."""
    name = PurePosixPath(path).name
    is_usual = name.startswith("test_") and name.endswith(".py")
    return is_usual or name.endswith("_test.py") or name == "tests.py"


def find_source(project: Project) -> tuple[str, ...]:
    """`src/`, or else the packages at the top, or the modules there, or the folders with code."""
    modules = [path for path in project_files(project) if path.endswith(".py") and is_product(path)]
    folders = dict.fromkeys(path.partition("/")[0] for path in modules if "/" in path)
    if "src" in folders:
        return ("src",)
    packages = [folder for folder in folders if f"{folder}/__init__.py" in modules]
    return tuple(packages or [path for path in modules if "/" not in path] or folders)


def is_script(project: Project, path: str) -> bool:
    """Whether it lies in a folder beside the source that is no package, as a profiler may."""
    top, in_folder, _ = path.partition("/")
    sources = project.source or find_source(project)
    is_source = any(PurePosixPath(path).is_relative_to(source) for source in sources)
    return bool(in_folder) and not is_source and not (project.root / top / "__init__.py").exists()

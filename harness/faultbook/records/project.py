"""The project's root and its settings."""

import contextlib
import os
import shlex
import shutil
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

from faultbook.errors import InputError
from faultbook.records.nodes import decode_text, suggestion
from faultbook.records.parts import clean_path, escapes_root

CACHE = ".faultbook"
START_METHODS = ("fork", "spawn")
_SETTINGS = {
    "jobs": "a whole number from 1",
    "start_method": '"fork" or "spawn"',
    "pythonpath": "a list of folders in the project",
    "link": "a list of folders in the project",
    "source": "a list of files and folders in the project",
    "tests": "a list of files and folders in the project",
    "exclude": "a list of patterns for paths in the project",
    "skip_operators": "a list of operators' names",
    "pytest_args": "a text such as \"-m 'not slow'\", or a list of its words",
    "failing_tests": '"stop" or "skip"',
    "focus": '"all" or "logic"',
    "sandbox": "true or false",
    "network": "true or false",
    "python": "the path of a Python or of a virtual environment",
}
_CHOICES = {
    "start_method": START_METHODS,
    "failing_tests": ("stop", "skip"),
    "focus": ("all", "logic"),
}
_ONE_OR_MORE = ("source", "tests", "exclude", "skip_operators")
_MUTMUT_MARK = "mutants/mutmut-stats.json"


@dataclass(frozen=True)
class Project:
    root: Path
    jobs: int | None = None
    start_method: str = "fork" if sys.platform == "linux" else "spawn"
    pythonpath: tuple[str, ...] = ()
    link: tuple[str, ...] = ()
    source: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    skip_operators: tuple[str, ...] = ()
    pytest_args: tuple[str, ...] = ()
    failing_tests: str = "stop"
    focus: str = "all"
    sandbox: bool = True
    network: bool = False
    python: str | None = None
    """The interpreter or environment that runs the project's code, if not Faultbook's own."""

    def read(self, path: str) -> bytes:
        with open(os.path.join(self.root, path), "rb") as stream:
            return stream.read()

    def relative(self, path: str | os.PathLike[str]) -> str:
        """A path from the working directory as one from the root."""
        for absolute in (Path(os.path.abspath(path)), Path(path).resolve()):
            if absolute.is_relative_to(self.root):
                return absolute.relative_to(self.root).as_posix()
        raise InputError(f"this is outside the project at {self.root}.", os.fspath(path))

    def documents(self, folder: str) -> Iterator[str]:
        """The YAML files under a folder, in order, except those named with a leading _ or dot."""
        try:
            entries = sorted(os.scandir(self.root / folder), key=lambda entry: entry.name)
        except (FileNotFoundError, NotADirectoryError):
            return
        for entry in entries:
            if entry.name[0] in "_." or (folder == "mutants" and self._is_mutmuts(entry.name)):
                continue
            if entry.is_dir():
                if not entry.is_symlink() or not Path(entry.path).parent.resolve().is_relative_to(
                    os.path.realpath(entry.path)
                ):
                    yield from self.documents(f"{folder}/{entry.name}")
            elif is_yaml(entry.name):
                yield f"{folder}/{entry.name}"

    def _is_mutmuts(self, name: str) -> bool:
        """mutmut keeps its copy of the project in mutants/ too."""
        return (self.root / _MUTMUT_MARK).exists() and (self.root / name).exists()

    def cache_folder(self) -> Path:
        folder = self.root / CACHE
        folder.mkdir(exist_ok=True)
        if not (folder / ".gitignore").exists():
            (folder / ".gitignore").write_text("*\n")
        return folder


def is_yaml(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml"))


def find_project(root: str | os.PathLike[str] | None = None) -> Project:
    if root is not None:
        found = Path(root).resolve()
        if not found.is_dir():
            raise InputError("the root is not a folder.", os.fspath(root))
    else:
        here = Path.cwd().resolve()
        marked = (
            folder
            for folder in (here, *here.parents)
            if (folder / "cases").is_dir() or (folder / "pyproject.toml").is_file()
        )
        found = next(marked, here)
    project = _configured(found)
    if method := os.environ.get("FAULTBOOK_START_METHOD"):
        if method not in START_METHODS:
            raise InputError(f'FAULTBOOK_START_METHOD must be fork or spawn, not "{method}".')
        project = replace(project, start_method=method)
    return project if hasattr(os, "fork") else replace(project, start_method="spawn")


def tool_table(root: Path, tool: str) -> dict[str, Any] | None:
    """A table under `tool` in the root's pyproject.toml."""
    path = root / "pyproject.toml"
    if not path.is_file():
        return None
    try:
        tools = tomllib.loads(decode_text(path.read_bytes(), path.name)).get("tool", {})
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"this is not valid TOML: {error}.", path.name) from None
    table = tools.get(tool) if isinstance(tools, dict) else None
    if table is not None and not isinstance(table, dict):
        raise InputError(f"tool.{tool} must be a table.", path.name)
    return table


def _configured(root: Path) -> Project:
    settings: dict[str, Any] = {}
    for name, value in (tool_table(root, "faultbook") or {}).items():
        if name not in _SETTINGS:
            hint = suggestion(name, _SETTINGS) or f" The settings are: {', '.join(_SETTINGS)}."
            _refuse(root, name, f'[tool.faultbook] has no setting "{name}".{hint}')
        settings[name] = _setting(name, value)
        if settings[name] is None:
            _refuse(root, name, f"{name} must be {_SETTINGS[name]}, not {value!r}.")
    if "python" in settings:
        settings["python"] = python_path(settings["python"], root)
    return Project(root, **settings)


def python_path(given: str, start: Path) -> str:
    """Links are kept, since an environment's Python is one. A bare name may be on PATH."""
    path = os.path.abspath(start / os.path.expanduser(given))
    return path if os.path.exists(path) else shutil.which(given) or path


def overridden(
    project: Project,
    sandbox: bool | None = None,
    network: bool | None = None,
    python: str | os.PathLike[str] | None = None,
) -> Project:
    """With the options of a command or function, which take the place of settings."""
    return replace(
        project,
        sandbox=project.sandbox if sandbox is None else sandbox,
        network=project.network if network is None else network,
        python=project.python if python is None else python_path(os.fspath(python), Path.cwd()),
    )


def _refuse(root: Path, setting: str, message: str) -> NoReturn:
    """The line is found in the text, because `tomllib` keeps no positions."""
    text = decode_text((root / "pyproject.toml").read_bytes(), "pyproject.toml")
    header = text[: max(text.find("tool.faultbook"), 0)].count("\n")
    rows = enumerate(text.splitlines()[header:], header + 1)
    line = next((number for number, row in rows if row.strip().startswith(setting)), None)
    raise InputError(message, "pyproject.toml", line)


def _setting(name: str, value: object) -> object:
    """As `Project` holds it. None if it is not valid."""
    if name == "jobs":
        return value if type(value) is int and value > 0 else None
    if name in ("sandbox", "network"):
        return value if type(value) is bool else None
    if name == "python":
        return value if isinstance(value, str) and value.strip() else None
    if name in _CHOICES:
        return value if value in _CHOICES[name] else None
    if isinstance(value, str) and name in _ONE_OR_MORE:
        value = [value]
    if isinstance(value, str) and name == "pytest_args":
        with contextlib.suppress(ValueError):
            value = shlex.split(value)
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        return None
    if name == "pytest_args":
        return tuple(value)
    return None if any(map(escapes_root, value)) else tuple(map(clean_path, value))

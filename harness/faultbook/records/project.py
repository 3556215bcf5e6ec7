"""The project's root and its settings."""

import os
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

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
}


@dataclass(frozen=True)
class Project:
    root: Path
    jobs: int | None = None
    start_method: str = "fork" if sys.platform == "linux" else "spawn"
    pythonpath: tuple[str, ...] = ()
    link: tuple[str, ...] = ()
    sandbox: bool = False
    """Not a setting: `grade --sandbox` turns it on."""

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
            if entry.name[0] in "_.":
                continue
            if entry.is_dir():
                if not entry.is_symlink() or not Path(entry.path).parent.resolve().is_relative_to(
                    os.path.realpath(entry.path)
                ):
                    yield from self.documents(f"{folder}/{entry.name}")
            elif is_yaml(entry.name):
                yield f"{folder}/{entry.name}"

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


def _configured(root: Path) -> Project:
    path = root / "pyproject.toml"
    if not path.is_file():
        return Project(root)
    text = decode_text(path.read_bytes(), path.name)
    try:
        tools = tomllib.loads(text).get("tool", {})
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"this is not valid TOML: {error}.", path.name) from None
    table = tools.get("faultbook", {}) if isinstance(tools, dict) else {}
    if not isinstance(table, dict):
        raise InputError("tool.faultbook must be a table.", path.name)
    for name, value in table.items():
        line = _line_of(name, text)
        if name not in _SETTINGS:
            hint = suggestion(name, _SETTINGS) or f" The settings are: {', '.join(_SETTINGS)}."
            raise InputError(f'[tool.faultbook] has no setting "{name}".{hint}', path.name, line)
        if not _valid(name, value):
            raise InputError(f"{name} must be {_SETTINGS[name]}, not {value!r}.", path.name, line)
        if isinstance(value, list):
            table[name] = tuple(map(clean_path, value))
    return Project(root, **table)


def _line_of(setting: str, text: str) -> int | None:
    """Found in the text, because `tomllib` keeps no positions."""
    header = text[: max(text.find("tool.faultbook"), 0)].count("\n")
    rows = enumerate(text.splitlines()[header:], header + 1)
    return next((number for number, row in rows if row.strip().startswith(setting)), None)


def _valid(name: str, value: object) -> bool:
    if name == "jobs":
        return type(value) is int and value > 0
    if name == "start_method":
        return value in START_METHODS
    return isinstance(value, list) and all(
        isinstance(item, str) and not escapes_root(item) for item in value
    )

"""How a project's files are imported, worked out without running any of them."""

import ast
import os
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from faultbook.execution.jobs import Program
from faultbook.execution.worker.main import ALWAYS_LOADED
from faultbook.execution.workspace.interpreter import interpreter
from faultbook.execution.workspace.tree import project_files
from faultbook.records.project import Project

Import = tuple[str, tuple[str, ...]]
# Standard modules whose import changes nothing else. A test that is first to import one would
# otherwise count as changing state, and could never be skipped.
_QUIET = frozenset(
    """array base64 calendar copy csv dataclasses datetime decimal fractions gc hashlib json
    pickle statistics string struct textwrap timeit uuid weakref""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Imports:
    """Folders are paths from the root."""

    module: str | None
    roots: tuple[str, ...]
    """Searched before installed packages."""
    beside: tuple[str, ...]
    """Searched after them, for the siblings of a file that is in no package."""
    local: frozenset[str]
    """Top-level names that the project provides."""
    preload: tuple[Import, ...]
    """Libraries that the program will import before it does anything else."""


def declared_roots(project: Project) -> list[str]:
    root = project.root
    python = interpreter(project.python)
    prefixes = {Path(python.prefix).resolve(), Path(python.base_prefix).resolve()} - {root}
    entries = [*os.environ.get("PYTHONPATH", "").split(os.pathsep), *python.path]
    installed = [
        path.relative_to(root).as_posix()
        for path in (Path(entry).resolve() for entry in entries if entry)
        if path.is_relative_to(root)
        and path.is_dir()
        and not path.name.endswith("-packages")
        and not any(
            path.is_relative_to(prefix) for prefix in prefixes if prefix.is_relative_to(root)
        )
    ]
    source = ["src"] if (root / "src").is_dir() and not (root / "src/__init__.py").exists() else []
    return list(dict.fromkeys([*project.pythonpath, *source, *installed, "."]))


def locate(project: Project, path: str, roots: list[str]) -> tuple[str, str, bool]:
    """A file's module name, the folder of its top package, and whether the name starts there."""
    file = Path(path)
    base = file.parent
    while base.name and (project.root / base / "__init__.py").exists():
        base = base.parent
    parts = [
        *file.parent.parts,
        *([] if file.stem == "__init__" and file.parent.name else [file.stem]),
    ]
    home = max(
        (Path(root) for root in roots if base.is_relative_to(root)),
        key=lambda folder: len(folder.parts),
    )
    namespace = base.relative_to(home).parts
    # Folders without __init__.py are namespace packages, unless they merely hold a package.
    rooted = (
        not namespace
        or (base != file.parent and home == Path())
        or not all(map(str.isidentifier, namespace))
        or namespace[0] in sys.stdlib_module_names
    )
    start = len((base if rooted else home).parts)
    return ".".join(part.replace(".", "_") for part in parts[start:]), base.as_posix(), rooted


def plan_imports(project: Project, program: Program, declared: list[str]) -> Imports:
    roots, beside, local, module = list(declared), [], set(), None
    for path in filter(None, [program.path, *program.sources]):
        name, base, rooted = locate(project, path, declared)
        module = name if path == program.path else module
        local.add(name.partition(".")[0])
        if rooted and base not in roots:
            roots.insert(0, base)
        elif not rooted:
            beside.append(base)
    targets = dict.fromkeys(test.partition("::")[0] for test in program.tests)
    tests = [file for target in targets for file in _test_files(project, target)]
    folders = [locate(project, file, declared)[1] for file in tests]
    scan = _Scan([project.root / folder for folder in dict.fromkeys([*roots, *beside, *folders])])
    for file in tests:
        scan.file(project.root / file, deferred=True)
    if module:
        scan.module(module, ())
    elif program.source is not None:
        scan.source(program.like or program.source, None)
    if program.entry and ":" in program.entry:
        scan.module(program.entry.partition(":")[0], ())
    for name in program.modules:
        scan.module(name, ())
    found = frozenset(local | scan.local)
    return Imports(module, tuple(roots), tuple(dict.fromkeys(beside)), found, tuple(scan.libraries))


def _test_files(project: Project, target: str) -> Iterator[str]:
    for folder in reversed(Path(target).parents):
        if (project.root / folder / "conftest.py").is_file():
            yield (folder / "conftest.py").as_posix()
    if (project.root / target).is_dir():
        below = project_files(project, "" if target in ("", ".") else f"{target}/")
        files = [file for file in below if file.endswith(".py") and "test" in Path(file).name]
        yield from sorted(files, key=lambda file: not file.endswith("conftest.py"))
    elif target.endswith(".py"):
        yield target


class _Scan:
    """Follows imports in the order Python would, until a statement might configure a library."""

    def __init__(self, folders: list[Path]) -> None:
        self.folders = folders
        self.libraries: dict[Import, None] = {}
        self.local: set[str] = set()
        self._seen: set[Path] = set()
        self._stopped = False

    def module(self, name: str, members: tuple[str, ...]) -> None:
        top = name.partition(".")[0]
        standard = top in sys.stdlib_module_names
        for folder in () if top in sys.builtin_module_names else self.folders:
            place = os.path.join(folder, top)
            regular = os.path.exists(f"{place}.py") or os.path.exists(f"{place}/__init__.py")
            if regular or (not standard and os.path.isdir(place)):
                self.local |= {top} if regular else set()
                return self._within(folder, name, members)
        if not self._stopped and name not in ALWAYS_LOADED:
            self.libraries[name, () if standard else members] = None
        return None

    def _within(self, folder: Path, name: str, members: tuple[str, ...]) -> None:
        for part in filter(None, name.split(".")):
            folder /= part
            self._either(folder)
        for member in members:
            self._either(folder / member)

    def _either(self, place: Path) -> None:
        self.file(place / "__init__.py")
        self.file(place.with_name(f"{place.name}.py"))

    def file(self, path: Path, *, deferred: bool = False) -> None:
        """With `deferred`, also the standard modules that its functions import."""
        if path not in self._seen and path.is_file():
            self._seen.add(path)
            self.source(path.read_bytes(), path, deferred=deferred)

    def source(self, source: str | bytes, path: Path | None, *, deferred: bool = False) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return
        self._statements(tree.body, path)
        for node in ast.walk(tree) if deferred else ():
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += (
                [node.module or ""] if isinstance(node, ast.ImportFrom) and not node.level else []
            )
            for name in _QUIET.intersection(names):
                self.module(name, ())

    def _statements(self, statements: list[ast.stmt], path: Path | None) -> None:
        for node in statements:
            match node:
                case ast.Import(names):
                    for alias in names:
                        self.module(alias.name, ())
                case ast.ImportFrom(name, names, level):
                    members = tuple(alias.name for alias in names if alias.name != "*")
                    if not level:
                        self.module(name or "", members)
                    elif path and level <= len(path.parents):
                        self._within(path.parents[level - 1], name or "", members)
                case ast.Try(body):
                    self._statements(body, path)
                case ast.If(_, body, otherwise):
                    self._stopped |= any(map(_configures, [*body, *otherwise])) and not _is_main(
                        node
                    )
                case _:
                    self._stopped |= _configures(node)


def _configures(node: ast.stmt) -> bool:
    """As `os.environ[...] = ...` does: a library that is imported later must see its effect."""
    match node:
        case ast.Expr(ast.Call()) | ast.Assign([ast.Subscript()]) | ast.With() | ast.For():
            return True
    return False


def _is_main(node: ast.If) -> bool:
    return "__name__" in ast.unparse(node.test)

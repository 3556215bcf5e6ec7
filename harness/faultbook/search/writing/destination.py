"""The file that takes a source's new tests, and its text once they are added."""

import ast
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, takewhile
from pathlib import PurePosixPath

from faultbook.errors import InputError
from faultbook.records.builds import BuildError, file_bytes, read_text
from faultbook.records.project import Project
from faultbook.search.scripts.modules import ImportedName, imports_in, local_name
from faultbook.search.scripts.seeds import test_files
from faultbook.search.writing.layout import import_block
from faultbook.search.writing.rendering import Namespace

_MARK = "faultbook strengthen"
_HEADER = f'''"""These tests pin present behaviour, which nobody has yet said is right.

`{_MARK}` wrote them. Each fails on a small change to the code that
the other tests let through. If a value looks wrong, it may be a bug.
"""
'''
_FUTURE: ImportedName = ("__future__", "annotations", "")


@dataclass(frozen=True)
class Destination:
    path: str
    before: bytes | None
    text: str
    """What it holds so far, or starts with."""
    annotated: bool
    """Whether the tests beside it have return types."""
    postponed: bool
    """Whether they import `annotations` from the future."""
    one_import_a_line: bool

    def statements(self) -> list[ast.stmt]:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.text).body
        except SyntaxError as error:
            raise InputError(
                f"it is not valid Python: {error.msg}.", self.path, error.lineno
            ) from None

    def namespace(self) -> Namespace:
        bound: dict[str, ImportedName | None] = {}
        for node in self.statements():
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                bound[node.name] = None
            elif isinstance(node, ast.Import | ast.ImportFrom):
                bound |= {local_name(entry): entry for entry in imports_in(node)}
            else:
                bound |= dict.fromkeys(x.id for x in ast.walk(node) if isinstance(x, ast.Name))
        return Namespace(bound)

    def with_tests(self, tests: Sequence[str], names: Namespace, own: Sequence[str]) -> bytes:
        """Only the imports at its top are ever written anew. `own` are the project's packages."""
        known = self.namespace().bound
        new = [origin for name, origin in names.bound.items() if origin and name not in known]
        new += [_FUTURE] if self.postponed and self.before is None and self.text else []
        text = self._with_imports(new, own).lstrip("\n") if new else self.text
        data = file_bytes(
            self.path, "\n\n".join([text.rstrip("\n") + "\n"] * bool(text) + list(tests)), b""
        )
        before = self.before or b""
        mark = b"\xef\xbb\xbf" if before.startswith(b"\xef\xbb\xbf") else b""
        return mark + (data.replace(b"\n", b"\r\n") if b"\r\n" in before else data)

    def _with_imports(self, new: list[ImportedName], own: Sequence[str]) -> str:
        rows, body = self.text.split("\n"), self.statements()
        written = partial(import_block, is_own=own.__contains__, one_a_line=self.one_import_a_line)
        docstring = body[:1] if body and isinstance(body[0], ast.Expr) else []
        block = list(takewhile(_is_eager_import, body[len(docstring) :]))
        end = max((node.end_lineno or 0 for node in [*docstring, *block]), default=0)
        start = block[0].lineno - 1 if block else end
        if not block or any("#" in row for row in rows[start:end]):  # comments stay where they are
            return "\n".join([*rows[:end], "", written(new), *rows[end:]])
        merged = written([*new, *(x for node in block for x in imports_in(node))])
        return "\n".join([*rows[:start], merged, *rows[end:]])


def _is_eager_import(node: ast.stmt) -> bool:
    """A `lazy` one stays as it was typed: written anew, it would run at once."""
    return isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "is_lazy", False)


def _neighbour(project: Project, stem: str, tests: Sequence[str]) -> PurePosixPath:
    """The module's own test file, or else the one nearest to the top."""
    files = [path for path in test_files(project, tests) if path.endswith(".py")]
    own = (f"test_{stem}", f"{stem}_test")
    paths = map(PurePosixPath, files or [f"{tests[0] or 'tests'}/test_{stem}.py"])
    return min(paths, key=lambda x: (x.stem not in own, "_pinned" in x.stem, len(x.parts)))


def _text(project: Project, path: str) -> str:
    try:
        return read_text(path, project.read, python=True) if (project.root / path).exists() else ""
    except BuildError as error:
        raise InputError(str(error)) from None


def stem_of(key: str) -> str:
    source = PurePosixPath(key)
    stem = source.parent.name if source.stem == "__init__" else source.stem
    return re.sub(r"\W", "_", stem).strip("_")


def destination(
    project: Project, key: str, tests: Sequence[str], *, blank: bool = False
) -> Destination:
    """A `blank` one is for a test that is only shown: a new file, with no header."""
    neighbour = _neighbour(project, stem := stem_of(key), tests)
    style = _text(project, str(neighbour))
    annotated = bool(re.search(r"def test\w*\(.*\) -> None:", style))
    postponed = "from __future__ import annotations" in style
    is_single = bool(re.search(r"^(from \S+ import )\w+\n\1\w+$", style, re.MULTILINE))
    manner = annotated, postponed, is_single
    for number in count(1):
        name = f"{stem}_pinned{f'_{number}' * (number > 1)}"
        name = f"{name}_test.py" if neighbour.stem.endswith("_test") else f"test_{name}.py"
        path = str(neighbour.with_name(name))
        if not (project.root / path).exists():
            return Destination(path, None, "" if blank else _HEADER, *manner)
        if not blank and _MARK in (text := _text(project, path)):  # or else it is somebody's own
            return Destination(path, project.read(path), text, *manner)
    raise AssertionError

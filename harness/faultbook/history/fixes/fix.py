"""What a bug-fix commit changed, and its bug as edits to today's code."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from faultbook.errors import InputError
from faultbook.execution.workspace.layout import is_product
from faultbook.execution.workspace.tree import is_test
from faultbook.history.carry import Carried, FileChange, Lost, carry, carry_whole
from faultbook.records.builds import BuildError, is_python
from faultbook.records.model import Edit, Implementation
from faultbook.records.project import Project
from faultbook.syntax.differences import edits_between, same_code
from faultbook.vcs.changes import text_or_empty
from faultbook.vcs.history import Commit, read_commit
from faultbook.vcs.lineage import Lineage

_NOT_CODE = (".md", ".rst", ".toml", ".cfg", ".lock", ".ini", ".in", ".pyi")


@dataclass(frozen=True)
class Fix:
    """In each change, `base` is the fixed text and `changed` the one before it."""

    commit: Commit
    code: Sequence[FileChange]
    tests: Sequence[FileChange]

    @property
    def id(self) -> str:
        return self.commit.heading.id


@dataclass(frozen=True)
class PutBack:
    """A bug in today's code."""

    path: str
    """The file that a record names as its repair. Edits to others name their own."""
    edits: tuple[Edit, ...]
    forced: bool
    """Later work was overwritten, so this may be another bug than the one that was fixed."""
    functions: Sequence[tuple[str, str]]
    """The path and the name of each function that it changes."""
    control: tuple[Edit, ...] = ()
    """Where whole functions have come back: the edits that bring them back with the fix."""

    @property
    def repair(self) -> Implementation:
        return Implementation("repair", file=self.path)

    @property
    def failure(self) -> Implementation:
        return Implementation("failure", edits=self.edits)


def read_fix(project: Project, revision: str) -> Fix:
    commit = read_commit(project, revision)
    code, tests = [], []
    for path, earlier in commit.changed.items():
        is_code = earlier and not is_test(path) and not path.endswith(_NOT_CODE)
        if not is_code and not (is_test(path) and path.endswith(".py")):
            continue
        with contextlib.suppress(BuildError, InputError):  # a binary file, or a submodule
            after = commit.revision.text(path)
            before = commit.parent.text(earlier) if earlier else ""
            if not is_code:
                tests.append(FileChange(path, after, before))
            elif not (same_code(before, after) if is_python(path) else before == after):
                code.append(FileChange(path, after, before))
    return Fix(commit, code, tests)


def product_changes(fix: Fix) -> list[FileChange]:
    """Data counts only inside a folder of Python code, which leaves out a changelog."""
    modules = [each for each in fix.code if is_python(each.path) and is_product(each.path)]
    packages = tuple(f"{each.path.rpartition('/')[0]}/" for each in modules)
    data = [x for x in fix.code if not is_python(x.path) and x.path.startswith(packages)]
    return modules + data


def put_back(changes: Sequence[FileChange], lineage: Lineage, since: str) -> PutBack:
    """Raises `Lost`."""
    return _as_edits(carry(changes, lineage, since), lineage.project)


def put_back_whole(changes: Sequence[FileChange], lineage: Lineage, since: str) -> PutBack:
    """Each function as it was before the fix. Raises `Lost`."""
    return _as_edits(carry_whole(changes, lineage, since), lineage.project)


def _as_edits(carried: Carried, project: Project) -> PutBack:
    # The repair's file is the one that is searched and mutated, so it had better hold code.
    candidates = [path for path, _ in carried.functions] + list(filter(is_python, carried.texts))
    if not candidates:
        raise Lost("only its change to a data file is left")
    main = candidates[0]
    if not (edits := _edits_to(carried.texts, main, project)):
        raise Lost("today's code is already as it was without it")
    functions = list(dict.fromkeys(carried.functions))
    return PutBack(
        main, edits, carried.forced, functions, _edits_to(carried.control, main, project)
    )


def _edits_to(texts: Mapping[str, str], main: str, project: Project) -> tuple[Edit, ...]:
    edits: list[Edit] = []
    for path, text in texts.items():
        live = text_or_empty(path, project.read)
        undoing = edits_between(live, text, None if path == main else path)
        if undoing is None:
            raise Lost(f"no edit can express it in {path}")
        edits += undoing
    return tuple(edits)

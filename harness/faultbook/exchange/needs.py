"""Which project files a case needs, shown by running it with no others in sight."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from faultbook.execution.runner import Runner
from faultbook.execution.workspace.tree import is_record, project_files
from faultbook.gate.evidence import Evidence, examine
from faultbook.records.document import case_document
from faultbook.records.model import Case
from faultbook.records.parts import clean_path, escapes_root

_NEVER_DATA = (".py", ".pyi", ".md", ".rst")
"""Code names these in passing, and shipping one for that could give a repair away."""
_OF_FILES = ("file:", "list:", "native:", "spawn:", "network:")
"""The kinds of dependency behind which a file may lie."""


class NotPortable(Exception):
    """The case depends on something that can't be taken along."""


@contextmanager
def confined(
    runner: Runner, files: frozenset[str] | None, *, graded: bool = False
) -> Iterator[None]:
    """In this block, jobs see only these project files."""
    runner.confine(files, graded=graded)
    try:
        yield
    finally:
        runner.confine(None)


def named_files(case: Case) -> set[str]:
    """The files that its implementations are, or edit."""
    implementations = case.implementations.values()
    edits = (edit for version in implementations for edit in version.edits)
    paths = [*(version.file for version in implementations), *(edit.file for edit in edits)]
    return {clean_path(path) for path in paths if path}


def _touched(runner: Runner, case: Case) -> set[str]:
    # The record's own texts travel inside each program, so reading them is no need.
    stand_ins = {clean_path(bad.file) for bad in case.bad if bad.file}
    carried = {f"file:{path}" for path in (case.path, case.contract.path, *stand_ins) if path}
    return {name for name in runner.dependencies - carried if name.startswith(_OF_FILES)}


def opened_files(runner: Runner, case: Case) -> set[str]:
    """The project's files that the runner's current task was seen to read."""
    opened = {path for path in _paths(_touched(runner, case), "file:") if not escapes_root(path)}
    files = {path for path in opened if (runner.project.root / path).is_file()}
    return files | {clean_path(case.repair.file)} if case.repair.file else files


def needed_files(
    runner: Runner, case: Case, evidence: Evidence, *, graded: bool = False
) -> frozenset[str]:
    """The files that jobs need, for evidence that the runner's current task has just gathered.

    What compiled code or a subprocess reads is not seen, so the choice widens until it is enough.
    Raises `NotPortable`.
    """
    touched = _touched(runner, case)
    # A graded sample has no variables either.
    if not touched and not (graded and any(x.startswith("env:") for x in runner.dependencies)):
        return frozenset()
    files = opened_files(runner, case)
    wanted, tried = _conduct(evidence), None
    for choice in _choices(runner, case, files, _paths(touched, "list:")):
        if choice != tried:
            with confined(runner, choice, graded=graded):
                if _conduct(examine(runner, case)) == wanted:
                    return choice
        tried = choice
    raise NotPortable(
        "it behaves otherwise with only the project files that it reads, names or lies beside. "
        "It may read a variable or a file outside the project, or differ from run to run."
    )


def _paths(dependencies: Iterable[str], kind: str) -> set[str]:
    return {name.removeprefix(kind) for name in dependencies if name.startswith(kind)}


def _conduct(evidence: Evidence) -> object:
    """Without returned values and times, which may vary where no file is missing."""
    return {
        (name, number): [
            run.load.detail,
            *((seen.passed, seen.outcome.kind, seen.outcome.classes) for seen in run.observations),
        ]
        for name, runs in evidence.runs.items()
        for number, run in runs.items()
    }


def _choices(
    runner: Runner, case: Case, files: set[str], listed: set[str]
) -> Iterator[frozenset[str]]:
    """Ever more files: those seen in use, then data that they name, then their whole folders."""
    others = [
        path
        for path in project_files(runner.project)
        if not is_record(path) and "/." not in f"/{path}" and (runner.project.root / path).is_file()
    ]
    files = files | {path for path in others if posixpath.dirname(path) in listed}
    # A live file's compiled libraries nearly always read the data that the code names.
    if not (case.repair.file and "native:" in runner.dependencies):
        yield frozenset(files)
    data = [path for path in others if not path.endswith(_NEVER_DATA)]
    folders = tuple({f"{path.partition('/')[0]}/" for path in files if "/" in path})
    near = [path for path in data if path.startswith(folders)]
    for offered in (near, data):
        files = _with_named(runner, case, files, offered)
        yield frozenset(files)
    yield frozenset(files | {path for path in others if path.startswith(folders)})


def _with_named(runner: Runner, case: Case, files: set[str], data: Iterable[str]) -> set[str]:
    """Adds the data files that the record or these files name, and those that they name in turn."""
    document = case_document(case)
    texts = [repr([document["checks"], document["repair"]]), *_texts(runner, files)]
    found = set(files)
    while texts:
        words = {word for text in texts for word in re.findall(r"[\w.-]+", text)}
        names = {path: posixpath.basename(path) for path in data if path not in found}
        new = {path for path, name in names.items() if {name, name.rpartition(".")[0]} & words}
        found |= new
        texts = _texts(runner, new)
    return found


def _texts(runner: Runner, files: Iterable[str]) -> list[str]:
    return [runner.read(path).decode(errors="ignore") for path in files]

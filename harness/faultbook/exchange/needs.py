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


class NotPortable(Exception):
    """The case depends on something that can't be taken along."""


@contextmanager
def confined(runner: Runner, files: frozenset[str] | None) -> Iterator[None]:
    """In this block, jobs see only these project files."""
    runner.confine(files)
    try:
        yield
    finally:
        runner.confine(None)


def named_files(case: Case) -> set[str]:
    """The files that its implementations are, or edit."""
    each = case.implementations.values()
    paths = [*(one.file for one in each), *(edit.file for one in each for edit in one.edits)]
    return {clean_path(path) for path in paths if path}


def needed_files(runner: Runner, case: Case, evidence: Evidence) -> frozenset[str]:
    """The files that jobs need, for evidence that the runner's current task has just gathered.

    What compiled code or a subprocess reads is not seen, so the choice widens until it is enough.
    Raises `NotPortable`.
    """
    touched = [each.split(":", 1) for each in runner.dependencies if not each.startswith("env:")]
    stand_ins = {clean_path(bad.file) for bad in case.bad if bad.file}
    unseen = {case.path, case.contract.path, *stand_ins}
    touched = [[kind, path] for kind, path in touched if kind != "file" or path not in unseen]
    if not touched:
        return frozenset()
    root = runner.project.root
    opened = {path for kind, path in touched if kind == "file" and not escapes_root(path)}
    files = {path for path in opened if (root / path).is_file()}
    if case.repair.file:
        files.add(clean_path(case.repair.file))
    listed = {path for kind, path in touched if kind == "list"}
    wanted, tried = _conduct(evidence), None
    for choice in _choices(runner, case, files, listed):
        if choice != tried:
            with confined(runner, choice):
                if _conduct(examine(runner, case)) == wanted:
                    return choice
        tried = choice
    raise NotPortable(
        "it behaves otherwise with only the project files that it reads, names or lies beside. "
        "It may read a file outside the project, or differ from run to run."
    )


def _conduct(evidence: Evidence) -> object:
    """Without returned values and times, which may vary where no file is missing."""
    return {
        (name, number): [
            run.load.detail,
            *((each.passed, each.outcome.kind, each.outcome.classes) for each in run.observations),
        ]
        for name, runs in evidence.runs.items()
        for number, run in runs.items()
    }


def _choices(
    runner: Runner, case: Case, files: set[str], listed: set[str]
) -> Iterator[frozenset[str]]:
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
    yield frozenset(files := _with_named(runner, case, files, near))
    yield frozenset(files := _with_named(runner, case, files, data))
    yield frozenset(files | {path for path in others if path.startswith(folders)})


def _with_named(runner: Runner, case: Case, files: set[str], data: Iterable[str]) -> set[str]:
    """Adds the data files that the record or these files name, and those that they name in turn."""
    document = case_document(case)
    texts = [repr([document["checks"], document["repair"]]), *_texts(runner, files)]
    found = set(files)
    while texts:
        words = {word for text in texts for word in re.findall(r"[\w.-]+", text)}
        new = {
            path
            for path in data
            if path not in found
            and {(name := posixpath.basename(path)), name.rpartition(".")[0]} & words
        }
        found |= new
        texts = _texts(runner, new)
    return found


def _texts(runner: Runner, files: Iterable[str]) -> list[str]:
    return [runner.read(path).decode(errors="ignore") for path in files]

"""`mutants.json`: named edits, each replacing every occurrence of a text."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from faultbook.errors import InputError
from faultbook.exchange.readers.found import Draft, Skip, Unusable
from faultbook.records.builds import is_python, unix_lines
from faultbook.records.document import edit_document
from faultbook.records.files import file_name
from faultbook.records.model import Edit
from faultbook.records.named import load_mutant_set
from faultbook.records.nodes import suggestion
from faultbook.records.parts import clean_path, escapes_root
from faultbook.records.project import Project
from faultbook.records.writer import Flow, block_yaml

_KEYS = ("edits", "caught_by", "expect_survival")


@dataclass(frozen=True)
class _GivenMutant:
    edits: list[Edit]
    caught_by: list[str]
    survives: bool

    def document(self, home: str) -> dict[str, object]:
        """As a file of the mutants of `home` holds it."""
        edits = (replace(edit, file=None) if edit.file == home else edit for edit in self.edits)
        document: dict[str, object] = {"edits": [edit_document(edit) for edit in edits]}
        if self.caught_by:
            document["caught_by"] = Flow(self.caught_by)
        if self.survives:
            document["survives"] = True
        return document


def read_mutants(
    document: Mapping[str, Any], file: str, project: Project, tests: Sequence[str]
) -> Iterator[Draft | Skip]:
    """One file of named mutants for each Python file that they change."""
    mutants = {}
    for name, given in document.items():
        try:
            mutants[name] = _mutant(given, file, project)
            if unknown := [key for key in given if key not in _KEYS]:
                reason = f"the format has no such key.{suggestion(unknown[0], _KEYS)}"
                yield Skip(file, None, f'"{unknown[0]}" of the mutant "{name}"', reason)
        except Unusable as reason:
            yield Skip(file, None, f'the mutant "{name}"', str(reason))
    edited = {
        name: [e.file for e in mutant.edits if e.file is not None]
        for name, mutant in mutants.items()
    }
    modules = [path for paths in edited.values() for path in paths if is_python(path)]
    sets: dict[str, dict[str, _GivenMutant]] = {}
    for name, mutant in mutants.items():
        # One that edits only data goes with the code that the others change.
        home = [*filter(is_python, edited[name]), *modules, *edited[name]][0]
        sets.setdefault(home, {})[name] = mutant
    for home, members in sets.items():
        yield _draft(home, members, file, project, tests or _likely_tests(members, project))


def _mutant(given: Any, file: str, project: Project) -> _GivenMutant:
    if not isinstance(given, dict) or not isinstance(given.get("edits"), dict):
        raise Unusable('it needs "edits", as {FILE: [[OLD, NEW], …]}.')
    edits = []
    for written, pairs in given["edits"].items():
        path = _locate(written, file, project)
        for pair in pairs if isinstance(pairs, list) else [None]:
            match pair:
                case [str(old), str(new)] if old.strip():
                    edits.append(Edit(unix_lines(old), unix_lines(new), path, all=True))
                case _:
                    raise Unusable(f"each edit of {written} must be [OLD, NEW], OLD not blank.")
    caught_by, survives = given.get("caught_by") or [], given.get("expect_survival") or False
    if not edits:
        raise Unusable("it has no edits.")
    if not isinstance(caught_by, list) or not all(isinstance(name, str) for name in caught_by):
        raise Unusable('"caught_by" must be a list of test names.')
    if not isinstance(survives, bool):
        raise Unusable('"expect_survival" must be true or false.')
    if survives and caught_by:
        raise Unusable("it can't both survive and be caught.")
    return _GivenMutant(edits, caught_by, survives)


def _locate(written: str, file: str, project: Project) -> str:
    """From the root or, if it is not there, from the folder of the JSON file."""
    path = clean_path(written)
    beside = os.path.join(os.path.dirname(file), path)
    if os.path.exists(beside) and (escapes_root(path) or not (project.root / path).exists()):
        with contextlib.suppress(InputError):
            return project.relative(beside)
    if escapes_root(path):
        raise Unusable(f"{written} is outside the project.")
    return path


def _likely_tests(mutants: Mapping[str, _GivenMutant], project: Project) -> list[str]:
    """The usual folders of tests, and the files outside them that `caught_by` names."""
    folders = [folder for folder in ("tests", "test") if (project.root / folder).is_dir()]
    names = (name for mutant in mutants.values() for name in mutant.caught_by)
    files = []
    for path in sorted({clean_path(name.partition("::")[0]) for name in names}):
        exists = is_python(path) and not escapes_root(path) and (project.root / path).is_file()
        if exists and path.partition("/")[0] not in folders:
            files.append(path)
    return folders + files


def _draft(
    home: str,
    mutants: Mapping[str, _GivenMutant],
    file: str,
    project: Project,
    tests: Sequence[str],
) -> Draft:
    entries = {name: mutant.document(home) for name, mutant in mutants.items()}
    document = {"format": 1, "file": home, "tests": Flow(list(tests)), "mutants": entries}
    path = f"mutants/{file_name(home.removesuffix('.py').replace('/', '.'))}.yaml"
    try:
        data = block_yaml(document).encode()
        load_mutant_set(path, lambda _: data)
    except (ValueError, InputError) as error:
        reason = error.message if isinstance(error, InputError) else f"{error}."
        raise InputError(f"the mutants of {home} can't be written: {reason}", file) from None
    notes = [
        f"{len(mutants):,} mutants of {home}; tests: {', '.join(tests) or 'none (see --tests)'}."
    ]
    if not (project.root / home).is_file():
        notes.append(f"{home} is not in the project.")
    return Draft("mutants", path, data, file, notes=notes)

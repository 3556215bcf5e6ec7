"""`mutants.json`: named edits, each replacing every occurrence of a text."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from faultbook.errors import InputError
from faultbook.exchange.readers.found import Draft, Skip, Unusable
from faultbook.records.builds import is_python, unix_lines
from faultbook.records.files import file_name
from faultbook.records.named import load_mutant_set
from faultbook.records.nodes import suggestion
from faultbook.records.parts import clean_path, escapes_root
from faultbook.records.project import Project
from faultbook.records.writer import Flow, block_yaml

_KEYS = ("edits", "caught_by", "expect_survival")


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
    edited = {name: [edit["file"] for edit in each["edits"]] for name, each in mutants.items()}
    modules = [path for paths in edited.values() for path in paths if is_python(path)]
    sets: dict[str, dict[str, Any]] = {}
    for name, mutant in mutants.items():
        # One that edits only data goes with the code that the others change.
        home = [*filter(is_python, edited[name]), *modules, *edited[name]][0]
        for edit in mutant["edits"]:
            if edit["file"] == home:
                del edit["file"]
        sets.setdefault(home, {})[name] = mutant
    for home, members in sets.items():
        yield _draft(home, members, file, project, tests)


def _mutant(given: Any, file: str, project: Project) -> dict[str, Any]:
    if not isinstance(given, dict) or not isinstance(given.get("edits"), dict):
        raise Unusable('it needs "edits", as {FILE: [[OLD, NEW], …]}.')
    edits = []
    for written, pairs in given["edits"].items():
        path = _locate(written, file, project)
        for pair in pairs if isinstance(pairs, list) else [None]:
            match pair:
                case [str(old), str(new)] if old.strip():
                    change = {"old": unix_lines(old), "new": unix_lines(new)}
                    edits.append({"file": path, **change, "all": True})
                case _:
                    raise Unusable(f"each edit of {written} must be [OLD, NEW], OLD not blank.")
    caught_by, survives = given.get("caught_by") or [], given.get("expect_survival") or False
    if not edits:
        raise Unusable("it has no edits.")
    if not isinstance(caught_by, list) or not all(isinstance(each, str) for each in caught_by):
        raise Unusable('"caught_by" must be a list of test names.')
    if not isinstance(survives, bool):
        raise Unusable('"expect_survival" must be true or false.')
    if survives and caught_by:
        raise Unusable("it can't both survive and be caught.")
    return {
        "edits": edits,
        **({"caught_by": Flow(caught_by)} if caught_by else {}),
        **({"survives": True} if survives else {}),
    }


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


def _draft(
    home: str, mutants: Mapping[str, Any], file: str, project: Project, tests: Sequence[str]
) -> Draft:
    if not tests:
        names = [
            name
            for each in mutants.values()
            if "caught_by" in each
            for name in each["caught_by"].value
        ]
        places = {clean_path(name.partition("::")[0]) for name in names}
        folders = [each for each in ("tests", "test") if (project.root / each).is_dir()]
        named = sorted(
            place
            for place in places
            if is_python(place) and not escapes_root(place) and (project.root / place).is_file()
        )
        tests = [*folders, *(p for p in named if p.partition("/")[0] not in folders)]
    document = {"format": 1, "file": home, "tests": Flow(list(tests)), "mutants": mutants}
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
    notes += [f"{home} is not in the project."] * (not (project.root / home).is_file())
    return Draft("mutants", path, data, file, notes=notes)

"""Choosing records by id, path or folder."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property

from faultbook.errors import InputError
from faultbook.records.index import record_ids
from faultbook.records.model import Case
from faultbook.records.nodes import suggestion
from faultbook.records.parts import read_document
from faultbook.records.project import Project, is_yaml
from faultbook.records.reader import load_case


def _is_set_aside(selector: str) -> bool:
    name = os.path.basename(selector)
    return name.startswith("_") and is_yaml(name) and os.path.isfile(selector)


class Catalogue:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.ids = record_ids(project)

    @cached_property
    def _paths(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path, name in self.ids.items():
            if name is not None:
                paths.setdefault(name, []).append(path)
        return paths

    def select(self, selectors: Sequence[str] = (), *, required: bool = True) -> list[str]:
        """The chosen records' paths in id order, unreadable ones last. No selector means all."""
        # A shell's `cases/arm/*.yaml` brings shared contracts along.
        selectors = [selector for selector in selectors if not _is_set_aside(selector)] or selectors
        chosen = (
            [path for selector in selectors for path in self._match(selector)]
            if selectors
            else self.ids
        )
        if not chosen and required:
            raise InputError(
                f"there are no records in {self.project.root / 'cases'}. "
                "`faultbook init` writes an example."
            )
        ids = self.ids
        return sorted(
            set(chosen), key=lambda path: (ids.get(path) is None, ids.get(path) or "", path)
        )

    def _match(self, selector: str) -> list[str]:
        if found := [path for path, name in self.ids.items() if name == selector]:
            return found
        for place in (selector, os.path.join(self.project.root, selector)):
            if selector and os.path.exists(place):
                return self._records_at(place, selector)
        hint = suggestion(selector, self._paths)
        if unreadable := [path for path, name in self.ids.items() if name is None]:
            try:
                load_case(unreadable[0], self.project.read)
            except InputError as error:
                hint += f"\nIt may be in a record that can't be read: {error}"
        raise InputError(f'no case, record or folder is named "{selector}".{hint}')

    def _records_at(self, place: str, selector: str) -> list[str]:
        path = self.project.relative(place)
        if os.path.isfile(place):
            return [path]
        prefix = "" if path == "." else f"{path}/"
        inside = [record for record in self.ids if record.startswith(prefix)]
        if found := inside or list(self.project.documents(path)):
            return found
        raise InputError("there are no records in this folder.", selector)

    def duplicate(self, path: str) -> InputError | None:
        """The error of a record whose id another record has too."""
        name = self.ids.get(path)
        if name is None or len(self._paths[name]) == 1:
            return None
        other = next(record for record in self._paths[name] if record != path)
        try:
            line = read_document(path, self.project.read).named("a record")["id"][1].line
        except InputError as error:
            return error
        return InputError(f'duplicate id "{name}": {other} has it too.', path, line)

    def load(self, path: str) -> Case:
        if error := self.duplicate(path):
            raise error
        return load_case(path, self.project.read)

    def cases(self, selectors: Sequence[str] = ()) -> Iterator[Case]:
        """Loaded one at a time, in id order. The first invalid record raises `InputError`."""
        return map(self.load, self.select(selectors))

    def one(self, selector: str) -> Case:
        paths = self.select([selector])
        case = load_case(paths[0], self.project.read)
        if len(paths) > 1:
            raise self.duplicate(paths[0]) or InputError(
                f'"{selector}" holds {len(paths)} cases, but this command takes one.'
            )
        return case

"""A workspace that holds only some of the project's files."""

import os
from pathlib import Path

from faultbook.execution.workspace.ledger import Ledger, remove
from faultbook.execution.workspace.standin import MAX_COPIED_FILE, Workspace
from faultbook.execution.workspace.tree import is_record, project_files
from faultbook.records.project import Project


def empty_folder(folder: str | Path) -> None:
    """Keeps the folder itself, which a running sandbox has mounted."""
    for name in os.listdir(folder):
        remove(os.path.join(folder, name))


class PartialWorkspace(Workspace):
    """Copies of some of the project's files, and no link to the others."""

    def __init__(self, project: Project, folder: Path) -> None:
        self._visible: frozenset[str] | None = frozenset()
        super().__init__(project, folder, copied=True)

    def _find_neighbours(self) -> dict[str, str]:
        return {}

    def show(self, files: frozenset[str] | None) -> None:
        """None stands for all but the records, hidden files and large files."""
        if files != self._visible:
            empty_folder(self.path)
            self._ledger.close()
            self._ledger = Ledger(self.path, str(self.project.root))
            self._visible = files
            try:
                self._build()
            except BaseException:
                self._visible = frozenset({""})  # equal to no request, so the next one starts over
                raise

    def _ordinary(self, path: str) -> bool:
        file = self.project.root / path
        hidden = is_record(path) or file.name.startswith(".")
        return not hidden and file.is_file() and file.stat().st_size <= MAX_COPIED_FILE

    def _inside(self, path: str) -> str:
        return path

    def _fill(self, folder: str, *, copy: bool) -> None:
        visible = self._visible
        if visible is None:
            visible = frozenset(filter(self._ordinary, project_files(self.project)))
        for path in visible:
            for parent in reversed(Path(path).parents[:-1]):
                if not self._ledger.has_folder(parent.as_posix()):
                    self._ledger.add_folder(parent.as_posix())
            self._ledger.add_copy(path)

"""A workspace that holds only some of the project's files."""

import shutil
from pathlib import Path

from faultbook.execution.workspace.standin import MAX_COPIED_FILE, Workspace
from faultbook.execution.workspace.tree import is_record, project_files
from faultbook.records.project import Project


def empty_folder(folder: str | Path) -> None:
    """Keeps the folder itself, which a running sandbox has mounted."""
    for path in list(Path(folder).iterdir()):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)


class PartialWorkspace(Workspace):
    """Copies of some of the project's files, and no link to the others."""

    def __init__(self, project: Project, folder: Path) -> None:
        self._visible: frozenset[str] | None = frozenset()
        super().__init__(project, folder, copied=False)  # so that it links to no neighbour
        self.copied = True

    def show(self, files: frozenset[str] | None) -> None:
        """None stands for all but the records, hidden files and large files."""
        if files != self._visible:
            empty_folder(self.path)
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
            target = Path(self.path, path)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(self.project.root / path, target)
            status = target.lstat()
            self._files[path] = status.st_size, status.st_mtime_ns, status.st_mode
            self._files |= dict.fromkeys(each.as_posix() for each in Path(path).parents[:-1])

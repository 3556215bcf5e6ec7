"""The one name of a project's file, however a path spells it."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from faultbook.execution.worker.places import Place


def canonical(place: Place, path: str) -> str | None:
    """The path from the root, without links or dots. None for a file outside the project."""
    real = os.path.realpath(path)
    for top in (place["workspace"], place["root"]):
        if real.startswith(top + os.sep):
            return real[len(top) + 1 :].replace(os.sep, "/")
    return None


class SourceNames:
    """Tells which of a job's sources a path leads to."""

    def __init__(self, place: Place, sources: tuple[str, ...]) -> None:
        self._sources = {
            self._identity(place, self._locate(place, source)): source for source in sources
        }
        self._place = place
        self._known: dict[str, str | None] = {}

    @staticmethod
    def _locate(place: Place, source: str) -> str:
        return os.path.join(place["workspace"], source)

    @staticmethod
    def _identity(place: Place, path: str) -> str:
        return canonical(place, path) or os.path.realpath(path)

    def of(self, path: str) -> str | None:
        """A relative path keeps its first meaning, which is the one that it was loaded by."""
        if path not in self._known:
            try:
                self._known[path] = self._sources.get(self._identity(self._place, path))
            except (OSError, ValueError):
                self._known[path] = None
        return self._known[path]

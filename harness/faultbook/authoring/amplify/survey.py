"""Which scripts reach which mutant."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable

from faultbook.authoring.amplify.staging import Specimen
from faultbook.mutation.mutants import Mutant


class Survey:
    def __init__(self, source: str, import_lines: frozenset[int]) -> None:
        self._import_lines = import_lines
        self._read: dict[str, set[int]] = defaultdict(set)
        self._assigned: dict[int, set[str]] = defaultdict(set)
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._assigned[node.lineno].add(node.id)
            elif isinstance(node, ast.Name | ast.Attribute):
                self._read[node.id if isinstance(node, ast.Name) else node.attr].add(node.lineno)

    def _lines(self, mutant: Mutant) -> Collection[int]:
        """A script that runs one of these may show the change. With none, any script may."""
        own = range(mutant.first_line, mutant.last_line + 1)
        function = range(mutant.function[0], mutant.function[1] + 1)
        on_import = not self._import_lines.isdisjoint(own)
        if on_import and function == own:  # a constant or a table matters where it is read
            names = self._assigned[mutant.first_line]
            readers = {line for name in names for line in self._read[name]}.difference(own)
            return readers if self._import_lines.isdisjoint(readers) else ()
        return () if mutant.hidden else function if on_import or mutant.wide else own

    def reaching(self, mutant: Mutant, specimens: Iterable[Specimen]) -> list[Specimen]:
        lines = self._lines(mutant)
        return [each for each in specimens if not lines or not each.lines.isdisjoint(lines)]

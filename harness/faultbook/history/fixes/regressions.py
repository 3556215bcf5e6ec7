"""The tests that a fix brought with it, under the names that they have today."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property

from faultbook.execution.workspace.layout import is_test_module
from faultbook.execution.workspace.tree import project_files
from faultbook.history.carry import FileChange
from faultbook.history.fixes.fix import Fix
from faultbook.syntax.merge.trees import shape, tree_of
from faultbook.syntax.merge.units import Unit, counterpart, units_of
from faultbook.vcs.changes import text_or_empty
from faultbook.vcs.lineage import Lineage


def without_parameters(test: str) -> str:
    file, separator, name = test.partition("::")
    return file + separator + name.partition("[")[0]


def file_of(test: str) -> str:
    return test.partition("::")[0]


def function_of(test: str) -> str:
    return without_parameters(test).rpartition("::")[2]


def pytest_id(unit: Unit) -> str:
    return f"{unit.path}::{unit.name.replace('.', '::')}"


def tests_in(path: str, text: str) -> list[Unit]:
    units = units_of(path, text)
    return [each for each in units if each.is_function and each.own_name.startswith("test")]


def _changed_tables(change: FileChange) -> set[str]:
    """The module's variables that the commit set anew, such as a list of parameters."""
    older = {shape(each) for each in tree_of(change.changed).body}
    return {
        node.id
        for statement in tree_of(change.base).body
        if isinstance(statement, ast.Assign | ast.AnnAssign) and shape(statement) not in older
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }


def _touched(change: FileChange) -> Iterator[Unit]:
    older = {each.name: each for each in tests_in(change.path, change.changed)}
    tables = _changed_tables(change)
    for unit in tests_in(change.path, change.base):
        known = unit.name in older and shape(older[unit.name].node) == shape(unit.node)
        if not known or tables.intersection(re.findall(r"\w+", unit.text)):
            yield unit


class RegressionTests:
    """Those that the commit added or changed."""

    def __init__(self, fix: Fix, lineage: Lineage) -> None:
        self._fix, self._lineage = fix, lineage
        self.parent = fix.commit.parent
        """The project as it was with the bug."""
        self._then = [unit for change in fix.tests for unit in _touched(change)]

    def _today(self, path: str) -> list[Unit]:
        return tests_in(path, text_or_empty(path, self._lineage.project.read))

    @cached_property
    def _modules(self) -> dict[str, str]:
        project = self._lineage.project
        paths = filter(is_test_module, project_files(project))
        return {path: text_or_empty(path, project.read) for path in paths}

    def _successor(self, unit: Unit) -> Unit | None:
        path = self._lineage.today(unit.path, self._fix.id)
        siblings = {each.name for each in tests_in(unit.path, unit.source)} - {unit.name}
        here = [each for each in self._today(path) if each.name not in siblings] if path else []
        if found := counterpart(unit, here):
            return found
        holders = [path for path, text in self._modules.items() if f"def {unit.own_name}(" in text]
        elsewhere = [x for each in holders for x in self._today(each)]
        return counterpart(unit, [each for each in elsewhere if each.own_name == unit.own_name])

    @cached_property
    def units(self) -> list[Unit]:
        return list(dict.fromkeys(filter(None, map(self._successor, self._then))))

    @cached_property
    def files(self) -> tuple[str, ...]:
        paths = [self._lineage.today(each.path, self._fix.id) for each in self._fix.tests]
        paths += [each.path for each in self.units]
        return tuple(dict.fromkeys(path for path in paths if path and is_test_module(path)))

    def includes(self, test: str) -> bool:
        """By the function's name alone, since a class may inherit its tests."""
        return any(each.own_name == function_of(test) for each in (*self._then, *self.units))

    def is_older(self, test: str) -> bool:
        """Whether it was there while the bug was, and so passed with it."""
        texts = [each.changed for each in self._fix.tests]
        texts.append(text_or_empty(file_of(test), self.parent.read))
        defined = any(f"def {function_of(test)}(" in text for text in texts)
        return defined and not self.includes(test)

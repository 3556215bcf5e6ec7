"""Each case and variant as a pytest test."""

from collections.abc import Iterator
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any

import click
import pytest

from faultbook.errors import InputError
from faultbook.execution.runner import Runner
from faultbook.gate.entries import CaseEntry
from faultbook.gate.verdicts import verify
from faultbook.records.catalogue import Catalogue
from faultbook.records.project import Project, find_project, is_yaml
from faultbook.reports.terminal import problem_lines
from faultbook.reports.text import printable


def register(config: pytest.Config) -> None:
    try:
        plugin = Cases(find_project(config.rootpath))
    except InputError as error:
        raise pytest.UsageError(str(error)) from None
    config.pluginmanager.register(plugin, "faultbook-cases")
    config.addinivalue_line("markers", "faultbook: a variant of a Faultbook case")
    config.add_cleanup(plugin.runner.close)
    # `testpaths` says where the tests are; it should not hide the catalogue.
    cases = config.rootpath / "cases"
    if config.args_source == pytest.Config.ArgsSource.TESTPATHS and cases.is_dir():
        covered = any(cases.is_relative_to(config.rootpath / target) for target in config.args)
        if not covered:
            config.args.append(str(cases))


class Cases:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.runner = Runner(project)

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.project)

    @cached_property
    def _folders(self) -> set[str]:
        return {folder.as_posix() for path in self.catalogue.ids for folder in Path(path).parents}

    def pytest_ignore_collect(self, collection_path: Path, config: pytest.Config) -> bool | None:
        """`norecursedirs` must not hide the records in a folder such as cases/build."""
        if not collection_path.is_relative_to(config.rootpath / "cases"):
            return None
        if collection_path.relative_to(config.rootpath).as_posix() not in self._folders:
            return None
        hidden = any(
            fnmatch(collection_path.name, pattern) for pattern in config.getini("norecursedirs")
        )
        ignored = {Path(ignore).absolute() for ignore in config.getoption("ignore") or ()}
        return False if hidden and collection_path not in ignored else None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> "Record | None":
        if is_yaml(file_path.name) and file_path.is_relative_to(parent.config.rootpath):
            path = file_path.relative_to(parent.config.rootpath).as_posix()
            if path in self.catalogue.ids:
                return Record.from_parent(parent, path=file_path, cases=self, record=path)
        return None


class Record(pytest.File):
    def __init__(self, *, cases: Cases, record: str, **details: Any) -> None:
        super().__init__(**details)
        self.cases, self.record = cases, record

    def collect(self) -> Iterator["VariantItem"]:
        try:
            case = self.cases.catalogue.load(self.record)
        except InputError as error:
            # A failing test, not a collection error, which would keep the other cases from running.
            yield VariantItem.from_parent(self, name="invalid", record=self, number=0, error=error)
            return
        for number in range(1, len(case.variants) + 1):
            name = f"{printable(case.id)}[variant-{number}]"
            yield VariantItem.from_parent(self, name=name, record=self, number=number)


class VariantItem(pytest.Item):
    def __init__(
        self, *, record: Record, number: int, error: InputError | None = None, **details: Any
    ) -> None:
        super().__init__(**details)
        self._record, self._number, self._error = record, number, error
        self._entry: CaseEntry | None = None
        self.add_marker("faultbook")

    def setup(self) -> None:
        """What is not a verdict fails here, so that pytest calls it an error."""
        if self._error:
            pytest.fail(printable(self._error), pytrace=False)
        runner, path = self._record.cases.runner, self._record.record
        self._entry = verify(runner, path, variants=[self._number])
        if self._entry["verdict"] in ("invalid", "error"):
            self.runtest()

    def runtest(self) -> None:
        entry, self._entry = self._entry, None
        if entry and entry["problems"]:
            pytest.fail(click.unstyle("\n".join(problem_lines(entry))), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

"""What is mutated, and which checks it is set against."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from faultbook.errors import InputError
from faultbook.execution.jobs import BARE, Program
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.workspace.tree import project_files
from faultbook.gate.pooling import records_by_file
from faultbook.pytest_runner.suite import Suite
from faultbook.records.builds import BuildError, build, read_text
from faultbook.records.catalogue import Catalogue
from faultbook.records.model import Case, Limits
from faultbook.records.named import Equivalent, MutantSet, load_mutant_set
from faultbook.records.project import Project


@dataclass(frozen=True)
class Subject:
    """One repair with its cases, or any number of files with one pytest suite."""

    sources: Mapping[str, str]
    """Texts by their key in the report: a path from the root, or `ID/repair.py`."""
    program: Program
    cases: Sequence[Case] = ()
    tests: tuple[str, ...] = ()
    limits: Limits = field(default_factory=Limits)
    """Of the tests; each case has its own."""
    equivalent: Mapping[str, Mapping[str, Equivalent]] = field(default_factory=dict)
    """By key, then by mutant id."""

    @property
    def inline(self) -> bool:
        return self.program.source is not None

    @property
    def suite(self) -> Suite:
        return Suite(replace(self.program, tests=self.tests), self.limits)


def _mutant_sets(project: Project) -> dict[str, list[MutantSet]]:
    found: dict[str, list[MutantSet]] = {}
    for path in project.documents("mutants"):
        mutants = load_mutant_set(path, project.read)
        found.setdefault(mutants.file, []).append(mutants)
    return found


def _accepted(sets: Sequence[MutantSet]) -> dict[str, Equivalent]:
    return {name: entry for mutant_set in sets for name, entry in mutant_set.equivalent.items()}


def case_subjects(
    engine: Engine, selectors: Sequence[str] = (), notes: list[str] | None = None
) -> Iterator[Subject]:
    """Each selected case's repair, once. A live file comes with all its cases, selected or not."""
    project, catalogue = engine.project, Catalogue(engine.project)
    sets, owners, done = _mutant_sets(project), None, set()
    for path in catalogue.select(selectors):
        case = catalogue.load(path)
        if case.repair.withheld:
            (notes if notes is not None else []).append(
                f"{case.id} is skipped: its repair is withheld."
            )
            continue
        try:
            repair = build(case.repair, case.repair, project.read)
        except BuildError as error:
            raise InputError(str(error), path, error.line) from None
        key = repair.path or f"{case.id}/repair.py"
        own = sets.get(key, [])
        equivalent = {key: _accepted(own)}
        if not repair.path:
            program = Program(source=repair.source, like=repair.source)
            yield Subject({key: repair.source}, program, [case], equivalent=equivalent)
        elif key not in done:
            done.add(key)
            owners = owners or records_by_file(
                engine, dict.fromkeys([*catalogue.ids, *catalogue.select(selectors)])
            )
            cases = sorted(
                (case if owner == path else catalogue.load(owner) for owner in owners[key]),
                key=lambda record: record.id,
            )
            tests = tuple(dict.fromkeys(test for mutant_set in own for test in mutant_set.tests))
            limits = next((mutant_set.limits for mutant_set in own if mutant_set.tests), Limits())
            yield Subject({key: repair.source}, Program(path=key), cases, tests, limits, equivalent)


def typed_path(project: Project, typed: str) -> str:
    """From the root. A test's name may follow its file's."""
    path, separator, test = typed.partition("::")
    for place in (path, project.root / path):
        if os.path.exists(place):
            return project.relative(place) + separator + test
    raise InputError("there is no such file or folder.", typed)


def is_test_file(path: str, tests: Sequence[str]) -> bool:
    file = PurePosixPath(path)
    named = file.name.startswith("test_") or file.name.endswith("_test.py")
    return (
        named
        or file.name == "conftest.py"
        or any(
            file.is_relative_to(target) and "test" in PurePosixPath(target).name for target in tests
        )
        or (tuple(tests) == BARE and (file.name == "tests.py" or "tests" in file.parts))
    )


def source_files(project: Project, sources: Sequence[str], tests: Sequence[str]) -> list[str]:
    """The Python files among these files and folders. Paths are from the root."""
    files = []
    for path in sources:
        if (project.root / path).is_dir():
            below = project_files(project, "" if path == "." else f"{path}/")
            files += [x for x in below if x.endswith(".py") and not is_test_file(x, tests)]
        elif path.endswith(".py"):
            files.append(path)
        else:
            raise InputError("only Python files can be mutated.", path)
    return files


def source_subject(project: Project, files: Sequence[str], tests: Sequence[str]) -> Subject:
    targets = tuple(dict.fromkeys(tests))
    try:
        texts = {path: read_text(path, project.read, python=True) for path in files}
    except BuildError as error:
        raise InputError(str(error)) from None
    sets = _mutant_sets(project)
    limits = next(
        (mutant_set.limits for path in texts for mutant_set in sets.get(path, ())), Limits()
    )
    equivalent = {path: _accepted(sets.get(path, ())) for path in texts}
    return Subject(texts, Program(sources=tuple(texts)), (), targets, limits, equivalent)

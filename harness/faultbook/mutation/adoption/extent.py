"""What a run leaves out, set against one that only the project's settings choose."""

import contextlib
import shlex
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from faultbook.errors import InputError
from faultbook.execution.jobs import BARE
from faultbook.execution.workspace.layout import is_test_module
from faultbook.execution.workspace.tree import is_test, project_files
from faultbook.mutation.adoption.target import Target, TargetOptions, find_target
from faultbook.mutation.subjects import source_files
from faultbook.records.index import record_ids
from faultbook.records.project import Project

_DESELECTING = ("-k", "-m", "--deselect", "--ignore")


def _whole_suite(project: Project) -> Target | None:
    with contextlib.suppress(InputError):  # nothing but --source finds its code
        return find_target(project, TargetOptions(suite=True))
    return None


def all_parts(project: Project, *, suite: bool) -> list[str]:
    """The sources that a whole run takes under the suite, or else the records."""
    if not suite:
        return list(record_ids(project))
    with contextlib.suppress(InputError):
        if whole := _whole_suite(project):
            return list(filter(whole.includes, source_files(project, whole.source, whole.tests)))
    return []


def deselects(options: TargetOptions) -> bool:
    return any(word.startswith(_DESELECTING) for word in shlex.split(options.pytest_args or ""))


def omitted_tests(
    project: Project, options: TargetOptions, target: Target, testpaths: Collection[str]
) -> Iterator[str]:
    """Test files, and words for the tests that no file stands for."""
    if deselects(options):
        yield f"those that {options.pytest_args} deselects"
    if not options.tests:
        return
    whole = _whole_suite(project)
    usual = whole.tests if whole and whole.tests != BARE else testpaths or BARE
    if set(usual) <= set(target.tests):
        return
    in_part = {test.partition("::")[0] for test in target.tests if "::" in test}
    for path in project_files(project):
        file = PurePosixPath(path)
        is_usual = any(file.is_relative_to(test.partition("::")[0]) for test in usual)
        is_taken = any(map(file.is_relative_to, target.tests))
        if is_usual and not is_taken and (path in in_part or _holds_tests(project, path)):
            yield f"the rest of {path}" if path in in_part else path


def _holds_tests(project: Project, path: str) -> bool:
    """Collecting the whole suite would tell for sure, but that is what --tests is to avoid."""
    if not path.endswith(".py") or not (project.root / path).is_file():
        return False
    return is_test_module(path) or (is_test(path) and b"def test" in project.read(path))

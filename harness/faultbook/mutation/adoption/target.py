"""What to mutate, and under which tests: from the flags, the settings, mutmut's, or the layout."""

import fnmatch
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

from faultbook.errors import InputError
from faultbook.execution.jobs import BARE
from faultbook.execution.worker.testing.django import settings_module
from faultbook.execution.workspace.layout import find_source, is_test_module
from faultbook.mutation.adoption.mutmut_settings import read_mutmut_settings
from faultbook.mutation.operators.names import BORROWED, OWN, covers
from faultbook.mutation.subjects import typed_path
from faultbook.records.nodes import suggestion
from faultbook.records.project import Project
from faultbook.vcs.repository import Repository

_GENERATED = "*/_version.py"  # setuptools-scm and versioneer write it


@dataclass(frozen=True)
class TargetOptions:
    """The flags that say what is mutated. Paths are as the user typed them."""

    cases: Sequence[str] = ()
    source: Sequence[str] = ()
    tests: Sequence[str] = ()
    exclude: Sequence[str] = ()
    skip_operator: Sequence[str] = ()
    pytest_args: str | None = None
    failing_tests: str | None = None
    suite: bool = False
    """Take the suite, even if there are records."""


@dataclass(frozen=True)
class Target:
    source: tuple[str, ...] = ()
    """Empty where the records say what is mutated."""
    tests: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    exclude_lines: tuple[str, ...] = ()
    skip_operators: tuple[str, ...] = ()
    pytest_args: tuple[str, ...] = ()
    """Beside those of the project's own settings."""
    skip_failing: bool = False
    explanation: str | None = None
    """Of what the user did not spell out."""
    note: str | None = None

    def includes(self, path: str) -> bool:
        return not matches(path, self.exclude) and (not self.only or matches(path, self.only))


def matches(path: str, globs: Sequence[str]) -> bool:
    """A `*` goes across folders, and a folder stands for all that is in it."""
    patterns = [glob.removeprefix("./").rstrip("/") for glob in globs]
    return any(
        fnmatch.fnmatchcase(path, pattern) or fnmatch.fnmatchcase(path, f"{pattern}/*")
        for pattern in patterns
    )


def _words(text: str | None) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(text or ""))
    except ValueError as error:
        raise InputError(f"--pytest-args can't be split into words: {error}.") from None


def _require_operators(names: Sequence[str]) -> None:
    known = sorted([*BORROWED, *OWN])
    for name in names:
        if not any(covers(name, operator) for operator in known):
            families = [operator.partition(".")[0] for operator in known]
            hint = suggestion(name, known + families) or f" They are: {', '.join(known)}."
            raise InputError(f'there is no operator "{name}".{hint}')


def _from_root(project: Project, paths: Sequence[str], origin: str) -> tuple[str, ...]:
    for path in paths:
        if not (project.root / path.partition("::")[0]).exists():
            raise InputError(f"{origin} names {path}, but there is no such file or folder.")
    return tuple(paths)


def find_target(project: Project, options: TargetOptions) -> Target:
    if options.cases and (options.source or options.tests or options.suite):
        raise InputError("give either cases, or --source and --tests, or --suite.")
    target = Target(
        exclude=(*project.exclude, *options.exclude),
        skip_operators=(*project.skip_operators, *options.skip_operator),
        pytest_args=_words(options.pytest_args),
        skip_failing=(options.failing_tests or project.failing_tests) == "skip",
    )
    _require_operators(target.skip_operators)
    for_a_suite = options.source or options.tests or options.suite or project.source
    if options.cases or (not for_a_suite and any(project.documents("cases"))):
        return target
    target, source_origin, tests_origin = _with_defaults(project, target, bool(options.source))
    if options.source:
        target = replace(target, source=tuple(typed_path(project, path) for path in options.source))
    if options.tests:
        target = replace(target, tests=tuple(typed_path(project, path) for path in options.tests))
    if not target.source:
        raise InputError(
            "there are no records in cases/, and no Python code found. Name a folder with "
            "--source, or with `source` in [tool.faultbook]."
        )
    target = _as_committed(project, target) if os.environ.get("PRE_COMMIT") else target
    if options.source and options.tests:
        return target
    source = ", ".join(target.source) + ("" if options.source else f" (from {source_origin})")
    source += (
        f", without {', '.join(excluded)}"
        if (excluded := _without_generated(target.exclude))
        else ""
    )
    tests = ", ".join(target.tests) + ("" if options.tests else f" (from {tests_origin})")
    tests = "the tests that pytest collects" if target.tests == BARE else tests
    return replace(target, explanation=f"Mutating {source}, under {tests}.")


def _as_committed(project: Project, target: Target) -> Target:
    """pre-commit puts unstaged edits aside, but not new files, which the commit will lack too."""
    untracked = Repository.around(project.root).listing("ls-files", "-o", "--exclude-standard")
    if not (tests := list(filter(is_test_module, untracked))):
        return target
    ignored = (f"--ignore={path}" for path in tests)
    note = f"left out, until you `git add` them: {', '.join(tests)}."
    return replace(target, pytest_args=(*target.pytest_args, *ignored), note=note)


def _without_generated(globs: Sequence[str]) -> list[str]:
    return [glob for glob in globs if glob != _GENERATED]


def _with_defaults(project: Project, target: Target, has_source: bool) -> tuple[Target, str, str]:
    """With where its source came from, and where its tests."""
    source_origin = tests_origin = "[tool.faultbook]"
    source = () if has_source else _from_root(project, project.source, source_origin)
    tests = _from_root(project, project.tests, tests_origin)
    if not project.source and (theirs := read_mutmut_settings(project)):
        # Naming a source narrows what is mutated, and never changes which tests run.
        target = replace(target, pytest_args=(*theirs.pytest_args, *target.pytest_args))
        if not tests:
            tests, tests_origin = _from_root(project, theirs.tests, theirs.origin), theirs.origin
        if not has_source:
            source, source_origin = _from_root(project, theirs.source, theirs.origin), theirs.origin
            target = replace(
                target,
                only=theirs.only,
                exclude=(*target.exclude, *theirs.exclude),
                exclude_lines=theirs.exclude_lines,
                skip_operators=(*target.skip_operators, *theirs.skip_operators),
            )
    if not has_source and not source:
        source, source_origin = find_source(project), "the layout"
        target = replace(target, exclude=(*target.exclude, _GENERATED, *_django_parts(project)))
    return replace(target, source=source, tests=tests or BARE), source_origin, tests_origin


def _django_parts(project: Project) -> list[str]:
    """What Django generates, and its settings, are not what a suite is there to check."""
    if not (module := settings_module(str(project.root))):
        return []
    settings = module.replace(".", "/")
    return [
        "*/migrations",
        f"{settings}.py" if (project.root / f"{settings}.py").exists() else settings,
    ]

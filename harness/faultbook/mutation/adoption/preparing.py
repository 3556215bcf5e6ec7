"""From a target to the subjects of a campaign."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from faultbook.errors import InputError
from faultbook.execution.scheduling.engine import Engine
from faultbook.mutation.adoption.failing import without_failing_tests
from faultbook.mutation.adoption.target import Target
from faultbook.mutation.subjects import Subject, case_subjects, source_files, source_subject


@dataclass
class Remarks:
    """They are complete once every subject has been taken."""

    notes: list[str] = field(default_factory=list)
    skipped_tests: list[str] = field(default_factory=list)


def subjects_of(
    engine: Engine,
    target: Target,
    cases: Sequence[str],
    remarks: Remarks,
    is_wanted: Callable[[str], bool] = lambda path: True,
) -> Iterator[Subject]:
    """`is_wanted` narrows the files further, and may leave none."""
    for subject in _chosen(engine, target, cases, remarks, is_wanted):
        subject = replace(subject, program=replace(subject.program, pytest_args=target.pytest_args))
        if target.skip_failing:
            subject, skipped = without_failing_tests(engine, subject)
            remarks.skipped_tests += [test for test in skipped if test not in remarks.skipped_tests]
        yield subject


def _chosen(
    engine: Engine,
    target: Target,
    cases: Sequence[str],
    remarks: Remarks,
    is_wanted: Callable[[str], bool],
) -> Iterator[Subject]:
    if not target.source:
        for subject in case_subjects(engine, cases, remarks.notes):
            if all(target.includes(key) and is_wanted(key) for key in subject.sources):
                yield subject
        return
    found = source_files(engine.project, target.source, target.tests)
    if not (files := list(filter(target.includes, found))):
        cause = "are excluded" if found else "are tests, or there are none"
        raise InputError(f"the Python files in {', '.join(target.source)} {cause}.")
    if wanted := list(filter(is_wanted, files)):
        yield source_subject(engine.project, wanted, target.tests)

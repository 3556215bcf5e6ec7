"""All the checks that guard one file: its cases' variants, and any pytest suite."""

import contextlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from faultbook.errors import BaselineError, InputError
from faultbook.execution.jobs import Job, Program
from faultbook.execution.observations import variant_checks
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.timing import REPAIR_SECONDS
from faultbook.records.checks.expectations import ExpectedPass
from faultbook.records.checks.pytest_test import PytestAction
from faultbook.records.model import Case, Check, Limits
from faultbook.records.parts import clean_path
from faultbook.records.reader import load_case
from faultbook.values.plain import encode

_REPAIR_FILE = re.compile(r"""^repair:[\s{]*file:\s*["']?([^\r\n}"'#]+)""", re.MULTILINE)


@dataclass(frozen=True)
class Variant:
    """Checks that run in order from fresh state. A pytest suite is one variant, with no case."""

    case: str | None
    number: int
    entry: str | None
    checks: Sequence[Check]
    limits: Limits
    tests: tuple[str, ...] = ()

    def name(self, check: Check) -> str:
        return f"{self.case}: {check.label}" if self.case else check.label

    def program(self, base: Program) -> Program:
        return replace(base, entry=self.entry, tests=self.tests)


def meaning(check: Check) -> str:
    """Equal for checks that differ only in their label."""
    action, expected = check.action, encode(check.expectation.demands())
    return repr((action.driver, action.payload(), expected, check.tolerance))


def case_variants(cases: Iterable[Case]) -> list[Variant]:
    return [
        Variant(case.id, number, case.contract.entry, checks, case.limits)
        for case in cases
        for number, checks in enumerate(variant_checks(case), 1)
    ]


def suite_variant(runner: Runner, base: Program, tests: Sequence[str], limits: Limits) -> Variant:
    """Collects the tests. Raises `BaselineError` if that fails."""
    for target in tests:
        if not (runner.project.root / target).exists():
            raise InputError("there is no such test file or folder.", target)
    program = replace(base, entry=None, tests=tuple(tests))
    load = runner.run(Job(program, [], load_seconds=5 * REPAIR_SECONDS, listing=True)).load
    if load.kind != "returned":
        raise BaselineError(f"the tests can't be collected: {load.detail}")
    if errors := load.value["errors"]:
        place, error = next(iter(errors.items()))
        raise BaselineError(f"{place or 'the tests'} can't be collected:\n{error}")
    if not load.value["tests"]:
        raise BaselineError(f"pytest collects no tests from {', '.join(tests)}.")
    checks = [Check(name, PytestAction(name), ExpectedPass()) for name in load.value["tests"]]
    return Variant(None, 1, None, checks, limits, tuple(tests))


def _repair_file(runner: Runner, path: str) -> str | None:
    try:
        file = load_case(path, runner.read).repair.file
    except InputError:
        # Its checks must not drop out unnoticed: whoever needs them is to meet the error.
        file = None
        with contextlib.suppress(OSError):
            found = _REPAIR_FILE.search(runner.read(path).decode(errors="replace"))
            file = found and found[1].strip()
    return file and clean_path(file)


def records_by_file(engine: Engine, paths: Iterable[str]) -> dict[str, list[str]]:
    """The records whose repair is each live file."""
    found: dict[str, list[str]] = {}
    for path, file in engine.map(_repair_file, paths, key=lambda path: f"repair file {path}"):
        if file:
            found.setdefault(file, []).append(path)
    return {file: sorted(records) for file, records in found.items()}

"""Checks as steps, and outcomes as observations: where results meet expected values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NotRequired, TypedDict

from faultbook.execution.jobs import Job, Outcome, Program
from faultbook.execution.runner import Runner, pack
from faultbook.records.builds import Build, file_bytes
from faultbook.records.model import Case, Check, Reader, Tolerance
from faultbook.records.parts import clean_path
from faultbook.values.compare import difference
from faultbook.values.plain import to_json

NOT_RUN = ("skipped", "uncollected")


class ObservationEntry(TypedDict):
    """An observation in a report. Only one that did not return has `outcome` and `detail`."""

    check: str
    actual: Any
    expected: Any
    passed: bool
    outcome: NotRequired[str]
    detail: NotRequired[str]


class RunDocument(TypedDict):
    """The observations line, which `run` prints."""

    observations: list[ObservationEntry]
    passed: bool


@dataclass(frozen=True)
class Observation:
    """What one implementation did on one check."""

    check: Check
    outcome: Outcome
    passed: bool

    @property
    def caught(self) -> bool:
        """A test that did not run is neither a pass nor a catch."""
        return not self.passed and self.outcome.kind not in NOT_RUN

    def to_json(self) -> dict[str, Any]:
        check, outcome = self.check, self.outcome
        expected = "passed" if check.pytest else to_json(check.expect)
        data = {
            "check": check.label,
            "actual": to_json(outcome.value),
            "expected": {"raises": check.raises} if check.raises else expected,
            "passed": self.passed,
        }
        if outcome.kind != "returned":
            kind = "not-run" if outcome.kind in NOT_RUN else outcome.kind
            data |= {"outcome": kind, "detail": outcome.detail}
        return data

    def reason(self) -> str:
        """Why it failed."""
        if self.outcome.kind != "returned":
            wanted = f"expected {self.check.raises}, but " if self.check.raises else ""
            return wanted + failure_reason(self.outcome)
        if self.check.raises:
            return f"it returned, but should raise {self.check.raises}"
        tolerance = self.check.tolerance or Tolerance()
        return str(difference(self.outcome.value, self.check.expect, tolerance.abs, tolerance.rel))


@dataclass(frozen=True)
class Run:
    """One implementation on one list of checks. If it did not load, there are no observations."""

    load: Outcome
    observations: Sequence[Observation]

    @property
    def loaded(self) -> bool:
        return self.load.kind == "returned"

    @property
    def passed(self) -> bool:
        return self.loaded and all(each.passed for each in self.observations)

    def to_json(self) -> dict[str, Any]:
        """The observations line."""
        observations = [each.to_json() for each in self.observations]
        return {"observations": observations, "passed": self.passed}


def failure_reason(outcome: Outcome) -> str:
    """For an outcome that did not return."""
    return f"it raised {outcome.detail}" if outcome.classes else outcome.detail


def passes(check: Check, outcome: Outcome) -> bool:
    if check.raises:
        return outcome.kind == "raised" and check.raises.rpartition(".")[2] in outcome.classes
    if outcome.kind != "returned" or check.pytest:
        return outcome.kind == "returned"
    tolerance = check.tolerance or Tolerance()
    return not difference(outcome.value, check.expect, tolerance.abs, tolerance.rel)


def variant_checks(case: Case) -> list[list[Check]]:
    """Each variant's checks, each carrying the tolerance that applies to it."""
    checks = dict(case.checks)
    if shared := case.contract.tolerance:
        checks |= {
            name: replace(c, tolerance=shared) for name, c in checks.items() if not c.tolerance
        }
    return [[checks[label] for label in labels] for labels in case.variants]


def action(check: Check) -> bytes | str:
    if check.pytest:
        file, separator, test = check.pytest.partition("::")
        return clean_path(file) + separator + test
    return pack(check.args, check.kwargs)


def program(build: Build, repair: Build, entry: str | None, read: Reader) -> Program:
    """`build` as it stands in for `repair`."""
    texts = dict(build.others)
    if build.path and build.source != repair.source:
        texts[build.path] = build.source
    files = {path: file_bytes(path, text, read(path)) for path, text in texts.items()}
    if build.path:
        return Program(entry, path=build.path, files=files)
    return Program(entry, build.source, files=files, like=repair.source)


def with_tests(base: Program, checks: Sequence[Check]) -> Program:
    """The program, set to collect the tests that these checks name."""
    files = [clean_path(check.pytest.partition("::")[0]) for check in checks if check.pytest]
    return replace(base, tests=tuple(dict.fromkeys(files))) if files and not base.tests else base


def observe(runner: Runner, job: Job, checks: Sequence[Check], *, fail_fast: bool = False) -> Run:
    """Runs a job whose steps are these checks. Steps that were not taken give no observation."""
    judged: dict[int, Observation] = {}

    def judge(index: int, outcome: Outcome) -> bool:
        judged[index] = Observation(checks[index], outcome, passes(checks[index], outcome))
        return judged[index].caught or outcome.kind == "uncollected"

    result = runner.run(job, judge if fail_fast else None)
    observations = []
    for index, outcome in enumerate(result.outcomes):
        if outcome is not None:
            if index not in judged or judged[index].outcome is not outcome:
                judge(index, outcome)
            observations.append(judged[index])
    return Run(result.load, observations)

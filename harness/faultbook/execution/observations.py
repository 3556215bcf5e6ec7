"""Checks as steps, and outcomes as observations: where results meet expected values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NotRequired, TypedDict

from faultbook.execution.jobs import Job, Outcome, Program
from faultbook.execution.runner import Runner
from faultbook.records.builds import Build, file_bytes
from faultbook.records.checks.settling import settled
from faultbook.records.model import EXACT, Case, Check, Reader
from faultbook.secrets.masking import mask, mask_value
from faultbook.values.demands import Answer, is_loose, is_simple
from faultbook.values.iterators import without_strays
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
    reason: NotRequired[str]
    """Why it failed, where the two values don't show that."""
    loose: NotRequired[bool]
    """Quite different results would pass too."""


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

    def to_json(self) -> ObservationEntry:
        check, outcome = self.check, self.outcome
        data: ObservationEntry = {
            "check": check.label,
            "actual": to_json(mask_value(outcome.value)),
            "expected": check.expectation.to_json(),
            "passed": self.passed,
        }
        if outcome.kind != "returned":
            data["outcome"] = "not-run" if outcome.kind in NOT_RUN else outcome.kind
            data["detail"] = outcome.detail
        if check.action.only_calls and not is_simple(demands := check.expectation.demands()):
            if is_loose(demands):
                data["loose"] = True
            if not self.passed:
                data["reason"] = self.reason()
        return data

    @property
    def culprit(self) -> Outcome | Answer:
        """What the step that failed did, or else the outcome."""
        if self.passed or not self.outcome.errors:
            return self.outcome
        unmet = self.check.expectation.unmet(self.outcome, self.check.tolerance or EXACT)
        return unmet.answer if unmet else self.outcome

    def reason(self) -> str:
        """Why it failed."""
        expectation, tolerance = self.check.expectation, self.check.tolerance or EXACT
        # A reason quotes parts of the value, which may be too short to be known as a secret.
        masked = replace(self.outcome, value=mask_value(self.outcome.value))
        if masked.value is not self.outcome.value and not expectation.accepts(masked, tolerance):
            return mask(expectation.objection(masked, tolerance))
        return mask(expectation.objection(self.outcome, tolerance))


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
        return self.loaded and all(observation.passed for observation in self.observations)

    def to_json(self) -> RunDocument:
        observations = [observation.to_json() for observation in self.observations]
        return {"observations": observations, "passed": self.passed}


def variant_checks(case: Case) -> list[list[Check]]:
    """Each variant's checks, each carrying the terms of the contract that apply to it."""
    checks = {label: settled(check, case.contract) for label, check in case.checks.items()}
    return [[checks[label] for label in labels] for labels in case.variants]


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
    """The program, set to collect the tests and load the modules that these checks name."""
    entries = (recipe.entry for check in checks for recipe in check.action.recipes())
    if modules := sorted({entry.partition(":")[0] for entry in entries if ":" in entry}):
        base = replace(base, modules=tuple(modules))
    files = [file for check in checks if (file := check.action.test_file())]
    return replace(base, tests=tuple(dict.fromkeys(files))) if files and not base.tests else base


def observe(runner: Runner, job: Job, checks: Sequence[Check], *, fail_fast: bool = False) -> Run:
    """Runs a job whose steps are these checks. Steps that were not taken give no observation."""
    judged: dict[int, Observation] = {}

    def judge(index: int, outcome: Outcome) -> bool:
        check, allowed = checks[index], job.steps[index].iterators
        if outcome.iterators and allowed is not None:
            outcome.value = without_strays(outcome.value, outcome.iterators, allowed)
        passed = check.expectation.accepts(outcome, check.tolerance or EXACT)
        judged[index] = Observation(check, outcome, passed)
        return judged[index].caught or outcome.kind == "uncollected"

    result = runner.run(job, judge if fail_fast else None)
    observations = []
    for index, outcome in enumerate(result.outcomes):
        if outcome is not None:
            if index not in judged or judged[index].outcome is not outcome:
                judge(index, outcome)
            observations.append(judged[index])
    return Run(result.load, observations)

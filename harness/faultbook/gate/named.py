"""The gate on named mutants: each must be caught, and each control must survive."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from faultbook.errors import BaselineError, HarnessError, InputError
from faultbook.execution.jobs import Program
from faultbook.execution.observations import Observation, Run, observe, program
from faultbook.execution.runner import Runner
from faultbook.execution.timing import Timing
from faultbook.gate.entries import NamedEntry
from faultbook.gate.pooling import Variant, case_variants, meaning, suite_variant
from faultbook.gate.rules import Problem, rot
from faultbook.gate.verdicts import fault
from faultbook.records.builds import BuildError, build, is_python
from faultbook.records.model import Check, Implementation
from faultbook.records.named import MutantSet, NamedMutant, load_mutant_set
from faultbook.records.nodes import suggestion
from faultbook.records.reader import load_case


@dataclass(frozen=True)
class NamedJob:
    path: str
    name: str
    records: tuple[str, ...]
    """Those whose repair is the mutated file."""


def unreadable_entry(path: str, error: InputError, name: str | None = None) -> NamedEntry:
    verdict, problems = fault(error, path)
    return NamedEntry(
        name=name, path=path, file=None, verdict=verdict, problems=problems, failed=[]
    )


def verify_named(runner: Runner, job: NamedJob) -> NamedEntry:
    """The engine's task for one named mutant."""
    try:
        mutants = load_mutant_set(job.path, runner.read)
    except InputError as error:
        return unreadable_entry(job.path, error, job.name)
    mutant = mutants.mutants[job.name]
    run = _NamedMutantRun(runner, mutants, mutant)
    try:
        problems = [problem.to_json() for problem in run.problems(job.records)]
    except (InputError, HarnessError) as error:
        verdict, problems = fault(error, job.path)
        failed = []
    else:
        verdict = "violated" if problems else "verified"
        failed = list(dict.fromkeys(observation.check.label for observation in run.failed))
    return {
        "name": job.name,
        "path": job.path,
        "file": mutants.file,
        "verdict": verdict,
        "problems": problems,
        "failed": failed,
        "control": mutant.survives,
    }


def _is_named(check: Check, name: str) -> bool:
    return check.label == name or check.action.goes_by(name)


class _Inconclusive(Exception):
    """Nothing can be said of whether the mutant is caught."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class _NamedMutantRun:
    """One named mutant, set against the checks and tests of its file."""

    def __init__(self, runner: Runner, mutants: MutantSet, mutant: NamedMutant) -> None:
        self.runner, self.mutants, self.mutant = runner, mutants, mutant
        self.failed: list[Observation] = []
        self.ran = False

    def problems(self, records: Sequence[str]) -> list[Problem]:
        line = self.mutant.implementation.line
        try:
            self._gather(records)
        except _Inconclusive as error:
            return [Problem(error.code, str(error), line)]
        except BuildError as error:
            return [Problem(error.code, str(error), error.line or line)]
        except BaselineError as error:
            return [Problem("check-not-run", str(error), line)]
        return [Problem(code, message, line) for code, message in self._judge()]

    def _gather(self, records: Sequence[str]) -> None:
        base, changed = self._programs()
        variants = self._variants(records, base)
        self._require_named([check for variant in variants for check in variant.checks])
        for variant in self._needed(variants):
            self._run(variant, base, changed)
        if self.mutants.tests and (self._missing() or not self.failed):
            self._run_new_tests(variants[-1], changed)

    def _programs(self) -> tuple[Program, Program]:
        """The unchanged code, and the mutant."""
        read = self.runner.read
        live = Implementation("repair", file=self.mutants.file)
        repair, built = build(live, live, read), build(self.mutant.implementation, live, read)
        if built == repair:
            raise _Inconclusive("broken-implementation", "its edits change nothing.")
        base, changed = program(repair, repair, None, read), program(built, repair, None, read)
        if not is_python(self.mutants.file):  # data, which only the tests load
            return replace(base, path=None), replace(changed, path=None)
        return base, changed

    def _variants(self, records: Sequence[str], base: Program) -> list[Variant]:
        """The cases' variants, and then the suite if there is one."""
        variants = case_variants(load_case(path, self.runner.read) for path in records)
        for target in self.mutants.tests:
            if not (self.runner.project.root / target).exists():
                message = f'tests names "{target}", which is no file or folder of the project.'
                raise InputError(message, self.mutants.path, self.mutants.tests_line)
        if self.mutants.tests:
            variants += [suite_variant(self.runner, base, self.mutants.tests, self.mutants.limits)]
        return variants

    def _require_named(self, checks: Sequence[Check]) -> None:
        if not checks:
            message = f"no case or `tests` entry checks {self.mutants.file}."
            raise _Inconclusive("check-not-run", message)
        for name in self.mutant.implementation.caught_by:
            if not any(_is_named(check, name) for check in checks):
                hint = suggestion(name, {check.label.rpartition("::")[2] for check in checks})
                raise _Inconclusive("check-not-run", f'no check or test is named "{name}".{hint}')

    def _run_new_tests(self, suite: Variant, changed: Program) -> None:
        """Where tests take their parameters from the code, a mutant may have tests of its own."""
        known = {check.label for check in suite.checks}
        listed = suite_variant(self.runner, changed, suite.tests, suite.limits).checks
        if checks := [check for check in listed if check.label not in known]:
            job = Timing(suite.limits).job(suite.program(changed), checks)
            run = observe(self.runner, job, checks)
            self.failed += [observation for observation in run.observations if observation.caught]

    def _missing(self) -> list[str]:
        names = self.mutant.implementation.caught_by
        return [
            name
            for name in names
            if not any(_is_named(observation.check, name) for observation in self.failed)
        ]

    def _needed(self, variants: Sequence[Variant]) -> Iterator[Variant]:
        """Stops as soon as the verdict is settled."""
        seen = set()
        for variant in variants:
            missing = self._missing()
            if self.failed and not missing:
                return
            if missing:
                named = [
                    check
                    for check in variant.checks
                    if any(_is_named(check, name) for name in missing)
                ]
                if not named:
                    continue
                # Tests are run by name, as `pytest -k` would; a case's variant is always whole.
                variant = replace(variant, checks=named) if variant.tests else variant
            # Cases that share a contract often repeat a variant, which need run only once.
            key = (
                variant.entry,
                variant.limits,
                *((check.label, meaning(check)) for check in variant.checks),
            )
            if key not in seen:
                seen.add(key)
                yield variant

    def _run(self, variant: Variant, base: Program, changed: Program) -> None:
        timing, checks = Timing(variant.limits), variant.checks
        job = timing.job(variant.program(base), checks)
        before = observe(self.runner, job, checks, fail_fast=True)
        self._require_baseline(variant, before)
        self.ran |= any(observation.passed for observation in before.observations)
        timing.learn([before])
        after = observe(self.runner, timing.job(variant.program(changed), checks), checks)
        _require_loaded(after)
        self.failed += [observation for observation in after.observations if observation.caught]
        if self.mutant.survives and not self.failed:
            _require_same_checks(before, after)

    def _require_baseline(self, variant: Variant, before: Run) -> None:
        file = self.mutants.file
        if not before.loaded:
            raise _Inconclusive(
                "broken-implementation", f"{file} does not load: {before.load.detail}"
            )
        for observation in before.observations:
            if observation.caught:
                message = (
                    f'{file} fails "{variant.name(observation.check)}": {observation.reason()}'
                )
                raise _Inconclusive("repair-fails", message)
        for name in self.mutant.implementation.caught_by:
            named = [
                observation
                for observation in before.observations
                if _is_named(observation.check, name)
            ]
            if named and not any(observation.passed for observation in named):
                raise _Inconclusive(
                    "check-not-run", f'"{name}" did not run: {named[0].outcome.detail}'
                )

    def _judge(self) -> Iterator[tuple[str, str]]:
        """Each problem's code and message."""
        if reason := rot(self.mutant.implementation, self.failed):
            yield "broken-implementation", f"it {reason}"
        elif not self.ran:
            yield "check-not-run", f"every test of {self.mutants.file} was skipped."
        elif self.mutant.survives:
            if self.failed:
                label, reason = self.failed[0].check.label, self.failed[0].reason()
                yield "control-caught", f'it is a control, but fails "{label}": {reason}'
        elif missing := self._missing():
            for name in missing:
                yield "not-caught", f'it should be caught by "{name}", but is not.'
        elif not self.failed:
            yield "not-caught", "it fails no check or test."


def _require_loaded(after: Run) -> None:
    if not after.loaded:
        raise _Inconclusive("broken-implementation", f"it does not load: {after.load.detail}")
    for observation in after.observations:
        if observation.outcome.kind == "uncollected":
            message = f"its tests can't be collected: {observation.outcome.detail}"
            raise _Inconclusive("broken-implementation", message)


def _require_same_checks(before: Run, after: Run) -> None:
    """A control that makes a test skip itself has not survived that test."""
    passing = {observation.check.label for observation in before.observations if observation.passed}
    for observation in after.observations:
        label = observation.check.label
        if not observation.passed and label in passing:
            message = (
                f'it is a control, but "{label}" did not run on it: {observation.outcome.detail}'
            )
            raise _Inconclusive("check-not-run", message)

"""The gate on named mutants: each must be caught, and each control must survive."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from faultbook.errors import BaselineError, HarnessError, InputError
from faultbook.execution.jobs import Program
from faultbook.execution.observations import Observation, observe, program
from faultbook.execution.runner import Runner
from faultbook.execution.timing import Timing
from faultbook.gate.pooling import Variant, case_variants, meaning, suite_variant
from faultbook.gate.rules import Problem, rot
from faultbook.gate.verdicts import Entry, fault_fields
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


def named_entry(path: str, name: str | None, file: str | None = None) -> Entry:
    return {"name": name, "path": path, "file": file, "verdict": None, "problems": [], "failed": []}


def verify_named(runner: Runner, job: NamedJob) -> Entry:
    """The engine's task for one named mutant."""
    entry = named_entry(job.path, job.name)
    try:
        mutants = load_mutant_set(job.path, runner.read)
        mutant = mutants.mutants[job.name]
        entry |= {"file": mutants.file, "control": mutant.survives}
        trial = _Trial(runner, mutants, mutant)
        line = mutant.implementation.line
        try:
            problems = [Problem(*found, line) for found in trial.problems(job.records)]
        except BuildError as error:
            problems = [Problem(error.code, str(error), error.line or line)]
        except BaselineError as error:
            problems = [Problem("check-not-run", str(error), line)]
    except (InputError, HarnessError) as error:
        return entry | fault_fields(error, job.path)
    return entry | {
        "verdict": "violated" if problems else "verified",
        "problems": [problem.to_json() for problem in problems],
        "failed": list(dict.fromkeys(each.check.label for each in trial.failed)),
    }


def _is_named(check: Check, name: str) -> bool:
    return check.label == name or check.action.goes_by(name)


class _Trial:
    def __init__(self, runner: Runner, mutants: MutantSet, mutant: NamedMutant) -> None:
        self.runner, self.mutants, self.mutant = runner, mutants, mutant
        self.failed: list[Observation] = []
        self.ran = False

    def problems(self, records: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Each code with its message."""
        read, bad = self.runner.read, self.mutant.implementation
        live = Implementation("repair", file=self.mutants.file)
        repair, built = build(live, live, read), build(bad, live, read)
        if built == repair:
            yield "broken-implementation", "its edits change nothing."
            return
        base, changed = program(repair, repair, None, read), program(built, repair, None, read)
        if not is_python(self.mutants.file):  # data, which only the tests load
            base, changed = replace(base, path=None), replace(changed, path=None)
        variants = case_variants(load_case(path, read) for path in records)
        for target in self.mutants.tests:
            if not (self.runner.project.root / target).exists():
                message = f'tests names "{target}", which is no file or folder of the project.'
                raise InputError(message, self.mutants.path, self.mutants.tests_line)
        if self.mutants.tests:
            variants += [suite_variant(self.runner, base, self.mutants.tests, self.mutants.limits)]
        checks = [check for variant in variants for check in variant.checks]
        if not checks:
            yield "check-not-run", f"no case or `tests` entry checks {self.mutants.file}."
            return
        for name in bad.caught_by:
            if not any(_is_named(check, name) for check in checks):
                known = {check.label.rpartition("::")[2] for check in checks}
                yield (
                    "check-not-run",
                    f'no check or test is named "{name}".{suggestion(name, known)}',
                )
                return
        for variant in self._needed(variants):
            if problem := self._run(variant, base, changed):
                yield problem
                return
        if self.mutants.tests and (self._missing() or not self.failed):
            self._run_new_tests(variants[-1], changed)
        yield from self._judge()

    def _run_new_tests(self, suite: Variant, changed: Program) -> None:
        """Where tests take their parameters from the code, a mutant may have tests of its own."""
        known = {check.label for check in suite.checks}
        listed = suite_variant(self.runner, changed, suite.tests, suite.limits).checks
        if checks := [check for check in listed if check.label not in known]:
            job = Timing(suite.limits).job(suite.program(changed), checks)
            run = observe(self.runner, job, checks)
            self.failed += [each for each in run.observations if each.caught]

    def _missing(self) -> list[str]:
        names = self.mutant.implementation.caught_by
        return [n for n in names if not any(_is_named(each.check, n) for each in self.failed)]

    def _needed(self, variants: Sequence[Variant]) -> Iterator[Variant]:
        """Stops as soon as the verdict is settled."""
        seen = set()
        for variant in variants:
            missing = self._missing()
            if self.failed and not missing:
                return
            if missing:
                named = [c for c in variant.checks if any(_is_named(c, name) for name in missing)]
                if not named:
                    continue
                # Tests are run by name, as `pytest -k` would; a case's variant is always whole.
                variant = replace(variant, checks=named) if variant.tests else variant
            key = (variant.entry, variant.limits, *((c.label, meaning(c)) for c in variant.checks))
            if key not in seen:
                seen.add(key)
                yield variant

    def _run(self, variant: Variant, base: Program, changed: Program) -> tuple[str, str] | None:
        timing, checks = Timing(variant.limits), variant.checks
        before = observe(
            self.runner, timing.job(variant.program(base), checks), checks, fail_fast=True
        )
        if not before.loaded:
            return (
                "broken-implementation",
                f"{self.mutants.file} does not load: {before.load.detail}",
            )
        for each in before.observations:
            if each.caught:
                return (
                    "repair-fails",
                    f'{self.mutants.file} fails "{variant.name(each.check)}": {each.reason()}',
                )
        for name in self.mutant.implementation.caught_by:
            named = [each for each in before.observations if _is_named(each.check, name)]
            if named and not any(each.passed for each in named):
                return "check-not-run", f'"{name}" did not run: {named[0].outcome.detail}'
        self.ran |= any(each.passed for each in before.observations)
        timing.learn([before])
        after = observe(self.runner, timing.job(variant.program(changed), checks), checks)
        if not after.loaded:
            return "broken-implementation", f"it does not load: {after.load.detail}"
        for each in after.observations:
            if each.outcome.kind == "uncollected":
                return (
                    "broken-implementation",
                    f"its tests can't be collected: {each.outcome.detail}",
                )
        self.failed += [each for each in after.observations if each.caught]
        passing = {each.check.label for each in before.observations if each.passed}
        for each in after.observations if self.mutant.survives and not self.failed else ():
            if not each.passed and each.check.label in passing:
                return (
                    "check-not-run",
                    f'it is a control, but "{each.check.label}" did not run on it: '
                    f"{each.outcome.detail}",
                )
        return None

    def _judge(self) -> Iterator[tuple[str, str]]:
        if reason := rot(self.mutant.implementation, self.failed):
            yield "broken-implementation", f"it {reason}"
        elif not self.ran:
            yield "check-not-run", f"every test of {self.mutants.file} was skipped."
        elif self.mutant.survives:
            for each in self.failed[:1]:
                yield (
                    "control-caught",
                    f'it is a control, but fails "{each.check.label}": {each.reason()}',
                )
        elif missing := self._missing():
            yield from (
                ("not-caught", f'it should be caught by "{name}", but is not.') for name in missing
            )
        elif not self.failed:
            yield "not-caught", "it fails no check or test."

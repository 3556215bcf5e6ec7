"""Which checks a mutant must meet, and in which order.

The plain way runs every variant, whole, from fresh state, and then the suite. A variant that never
reaches the change runs as the repair's did, so it is left out. Checks are never skipped or
reordered within a variant, since one may rely on what another left behind.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from faultbook.execution.jobs import Job, Program
from faultbook.execution.timing import Timing, allowance, hurried_allowance
from faultbook.gate.pooling import Variant, case_variants, meaning
from faultbook.mutation.baseline import Profile
from faultbook.mutation.mutant_result import MutantResult, Trial
from faultbook.mutation.mutants import Mutant
from faultbook.mutation.reach import LineIndex
from faultbook.mutation.subjects import Subject
from faultbook.mutation.suite_plan import SuitePlan
from faultbook.pytest_runner.suite import TEST_FLOOR_SECONDS
from faultbook.records.model import Check

CALL_FLOOR_SECONDS = 0.1
_WORK_OF_A_CALL = 10
"""In lines run, which stand for cost so that runs repeat."""


class Route:
    """One variant, with what the repair did on it."""

    def __init__(self, variant: Variant, profile: Profile) -> None:
        self.variant, self.profile = variant, profile
        self.has_tests = any(check.action.test_file() for check in variant.checks)
        self.work = sum(check["work"] + _WORK_OF_A_CALL for check in profile["checks"])

    @cached_property
    def meaning(self) -> str:
        """Equal for variants that differ only in their labels."""
        variant = self.variant
        return repr((variant.entry, variant.limits, list(map(meaning, variant.checks))))

    @cached_property
    def _index(self) -> LineIndex:
        return LineIndex(part["lines"] for part in [*self.profile["checks"], self.profile["load"]])

    def visit(self, path: str, mutant: Mutant) -> "Visit | None":
        """None if nothing in the variant reaches the change."""
        checks = self.variant.checks
        parts = self._index.reaching(path, mutant)
        if len(checks) in parts:
            return Visit(self, checks, on_import=True)
        if not parts:
            return None
        return Visit(self, [checks[part] for part in sorted(parts)], on_import=False)

    def calls(self, path: str, mutant: Mutant) -> bool:
        """Whether a check runs any line of its function."""
        return bool(self._index.running(path, *mutant.function) - {len(self.variant.checks)})

    @cached_property
    def job(self) -> Job:
        """With the limits for a mutant, and a program that lacks only the code."""
        checks, limits = self.variant.checks, self.variant.limits
        job = Timing(limits, self.profile["load"]["cost"]).job(Program(self.variant.entry), checks)
        pairs = zip(job.steps, self.profile["checks"], strict=True)
        steps = [replace(step, iterators=frozenset(seen["iterators"])) for step, seen in pairs]
        job = replace(job, steps=steps, raising_fails=not any(check.raises for check in checks))
        if limits.seconds:
            return job
        floor = TEST_FLOOR_SECONDS if self.has_tests else CALL_FLOOR_SECONDS
        steps, slowest = [], 0.0
        for step, seen in zip(job.steps, self.profile["checks"], strict=True):
            seconds = allowance(seen["cost"], seen["least"], slowest, floor)
            hurried = hurried_allowance(seen["cost"], slowest, floor)
            steps.append(replace(step, seconds=seconds, hurried_seconds=hurried))
            slowest = max(slowest, seen["cost"])
        return replace(job, steps=steps)


@dataclass(frozen=True)
class Visit:
    """A route on which a mutant's change is reached."""

    route: Route
    checks: Sequence[Check]
    """Those that reach it."""
    on_import: bool

    def job(self, code: Program) -> Job:
        job = self.route.job
        program = replace(
            code, entry=job.program.entry, tests=job.program.tests, modules=job.program.modules
        )
        patching = self.route.profile["patchable"] and not self.on_import
        return replace(job, program=program, fork_at="collected" if patching else job.fork_at)


class Plan:
    """Everything that guards one subject."""

    def __init__(
        self,
        subject: Subject,
        profiles: Sequence[Profile],
        suite: SuitePlan | None,
        *,
        pure: bool,
        shortcuts: bool,
        dependencies: frozenset[str],
        state: str | None,
    ) -> None:
        self.dependencies = dependencies
        """What the baselines read."""
        self.state = state
        """Stands for those, and the subject, in the cache's keys. None if nothing may be cached."""
        self.subject, self.suite, self.pure, self.shortcuts = subject, suite, pure, shortcuts
        variants = case_variants(subject.cases)
        self.routes = [Route(*pair) for pair in zip(variants, profiles, strict=True)]

    def visits(self, key: str, mutant: Mutant) -> list[Visit]:
        """The cheapest, and likeliest to kill, first."""
        path = "" if self.subject.inline else key
        found = [visit for route in self.routes if (visit := route.visit(path, mutant))]
        return sorted(found, key=lambda v: (v.route.has_tests, v.route.work / len(v.checks)))

    def shown_visits(self, key: str, mutant: Mutant) -> list[Visit]:
        """For reports. `visits` also allows for a compiled copy of a function that does run."""
        path = "" if self.subject.inline else key
        if mutant.hidden and any(route.calls(path, mutant) for route in self.routes):
            mutant = mutant._replace(hidden=False)
        return self.visits(key, mutant)

    def undetected(self, key: str, mutant: Mutant) -> MutantResult:
        """As far as the checks go."""
        return MutantResult("Survived" if self.shown_visits(key, mutant) else "NoCoverage")

    def is_reached(self, key: str, mutant: Mutant) -> bool:
        by_suite = self.suite and self.suite.reach(key, mutant).is_reached
        return bool(by_suite or self.visits(key, mutant))

    def is_shown_as_reached(self, key: str, mutant: Mutant) -> bool:
        by_suite = self.suite and self.suite.shown_reach(key, mutant).is_reached
        return bool(by_suite or self.shown_visits(key, mutant))

    def unreached(self, trial: Trial) -> MutantResult:
        """Of a mutant that no test of the suite was seen to run, and that no check has killed."""
        coverage = self.suite and self.suite.coverage
        if coverage and (coverage.opaque or coverage.opaque_start):
            return MutantResult("Pending")
        return self.undetected(trial.key, trial.mutant)

    def sort_of(self, trial: Trial) -> str:
        """What decides its cost, in words."""
        if not self.suite:
            return "under checks"
        reach = self.suite.reach(trial.key, trial.mutant)
        if not reach.is_reached:
            return "not reached"
        if not trial.mutant.in_function:
            return "at the top of a module or class"
        if reach.imports:
            return "in a function that runs on import"
        return "in a function that only tests run" if reach.is_swappable else "whose work is kept"

    def covering(self, key: str, mutant: Mutant) -> list[str]:
        """The names of the checks and tests that reach the change."""
        names = [v.route.variant.name(c) for v in self.shown_visits(key, mutant) for c in v.checks]
        names += self.suite.covering(key, mutant) if self.suite else []
        return list(dict.fromkeys(names))

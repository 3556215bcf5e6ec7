"""Which checks a mutant must meet, and in which order, for the verdict of the plain way.

The plain way runs every variant, whole, from fresh state. Two things are left out, both exactly:
a variant that never reaches the change runs as the repair's did; and so does a check that does not
reach it, for as long as the state is the repair's. Such a check is skipped only if it changes no
state itself. So is one that the mutant has already passed from fresh state, changing nothing.
Checks are never reordered within a variant. State that can't be seen could still make a check need
one that was skipped, so a failure after a skip counts only if the repair passes the same checks.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from faultbook.execution.jobs import Job, Mode, Program, Step
from faultbook.execution.timing import FACTOR, FLOOR_SECONDS, Timing
from faultbook.gate.pooling import Variant, case_variants, meaning
from faultbook.mutation.baseline import WORTH_SKIPPING_SECONDS, Profile
from faultbook.mutation.mutants import Mutant
from faultbook.mutation.subjects import Subject
from faultbook.records.model import Check

CALL_FLOOR_SECONDS = 0.1
TEST_FLOOR_SECONDS = 0.2
PATIENT_FACTOR = 100
REST = Check("tests that only the mutant has", pytest="*")


class Route:
    """One variant, with what the repair did on it. Sets of its checks are bit masks."""

    def __init__(self, variant: Variant, profile: Profile) -> None:
        self.variant, self.profile = variant, profile
        self.everything = (1 << len(variant.checks)) - 1
        self.inert = sum(each["inert"] << at for at, each in enumerate(profile["checks"]))
        self.has_tests = any(check.pytest for check in variant.checks)
        self.sufficient: dict[tuple[str, ...], bool] = {}
        """Whether the repair passes these checks without the others, where that has been tried."""
        self.work: int = sum(each["work"] + 10 for each in profile["checks"])

    @cached_property
    def meanings(self) -> list[tuple[object, ...]]:
        variant = self.variant
        return [(variant.entry, variant.limits, meaning(check)) for check in variant.checks]

    @cached_property
    def _lines(self) -> tuple[dict[tuple[str, int], int], int]:
        """The checks that run each line, with -1 for the import; and those that may run any."""
        masks: dict[tuple[str, int], int] = {}
        unknown = 0
        bits = [-1, *(1 << at for at in range(len(self.variant.checks)))]
        for bit, entry in zip(bits, [self.profile["load"], *self.profile["checks"]], strict=True):
            unknown |= bit if entry["lines"] is None else 0
            for path, lines in (entry["lines"] or {}).items():
                for line in lines:
                    masks[path, line] = masks.get((path, line), 0) | bit
        return masks, unknown

    def _running(self, path: str, first: int, last: int) -> int:
        masks, found = self._lines
        for line in range(first, last + 1):
            found |= masks.get((path, line), 0)
        return found

    def reach(self, path: str, mutant: Mutant) -> int:
        """The checks that reach the change; -1 if the import does, and so all of them."""
        found = self._running(path, mutant.first_line, mutant.last_line)
        # A function's own header runs on import, so this asks whether it was ever defined.
        if mutant.wide or (mutant.hidden and not found):
            return -1 if self._running(path, *mutant.function) else found
        return found

    @cached_property
    def _job(self) -> Job:
        checks, entries = self.variant.checks, self.profile["checks"]
        # A check may be quick only because an earlier one filled a cache that the mutant does not.
        filling = max((each["cost"] for each in entries if not each["inert"]), default=0.0)
        times: dict[str, float] = {}
        for check, entry in zip(checks, entries, strict=True):
            # Where waiting is cheap, a mutant that is right but slow gets the time to show it.
            patience = min(PATIENT_FACTOR * entry["least"], FLOOR_SECONDS) / FACTOR
            known = times.get(check.label, 3 * filling / FACTOR)
            times[check.label] = max(known, entry["cost"], patience)
        timing = Timing(self.variant.limits, self.profile["load"]["cost"], times)
        floor = TEST_FLOOR_SECONDS if self.has_tests else CALL_FLOOR_SECONDS
        raising_fails = not any(check.raises for check in checks)
        return replace(timing.job(Program(), checks, floor), raising_fails=raising_fails)

    @cached_property
    def steps(self) -> dict[Mode, list[Step]]:
        modes: Sequence[Mode] = ("run", "skip", "watch", "diverge")
        return {mode: [replace(step, mode=mode) for step in self._job.steps] for mode in modes}

    def opening(self) -> range:
        """The checks before the first that changes state: each meets fresh state."""
        return range((~self.inert & self.inert + 1).bit_length() - 1)

    def skippable(self, reach: int, settled: Collection[object]) -> int:
        """`settled` are checks that this mutant has passed from fresh state, changing nothing."""
        found = self.inert & ~reach
        for at in self.opening() if settled else ():
            found |= (self.meanings[at] in settled) << at
        return found

    def job(self, program: Program, reach: int, skippable: int) -> tuple[Job, Sequence[Check]]:
        checks, steps = self.variant.checks, self._job.steps
        entries = enumerate(self.profile["checks"])
        saving = sum(each["cost"] for at, each in entries if skippable >> at & 1)
        if saving > WORTH_SKIPPING_SECONDS / 2:
            steps = [self.steps[mode][at] for at, mode in enumerate(self._modes(reach, skippable))]
        patch = self.profile["patchable"] and reach >= 0
        if self.variant.tests and reach < 0:
            # Changed import-time code can give parametrised tests other ids.
            checks, steps = (
                [*checks, REST],
                [*steps, Step("*", sum(s.seconds for s in steps[:100]))],
            )
        tests = self.variant.tests or self._job.program.tests
        loaded = replace(program, entry=self.variant.entry, tests=tests)
        return replace(self._job, program=loaded, steps=steps, patch=patch), checks

    def _modes(self, reach: int, skippable: int) -> Iterator[Mode]:
        for at in range(len(self.variant.checks)):
            if skippable >> at & 1:
                yield "skip"
            elif not reach >> at & 1 or not skippable >> at:
                yield "run"
            else:
                yield "watch" if self.inert >> at & 1 else "diverge"


class Plan:
    def __init__(
        self, subject: Subject, profiles: Sequence[Profile], *, pure: bool = False
    ) -> None:
        self.subject, self.pure = subject, pure
        variants = case_variants(subject.cases)
        if subject.tests:
            checks = [Check(name, pytest=name) for name in profiles[-1]["tests"]]
            variants.append(Variant(None, 1, None, checks, subject.limits, subject.tests))
        self.routes = [Route(*pair) for pair in zip(variants, profiles, strict=True)]

    def reaching(self, key: str, mutant: Mutant) -> list[tuple[Route, int]]:
        """Cheapest and likeliest to kill first. Lines run stand for cost, so that runs repeat."""
        path = "" if self.subject.inline else key
        found = [(route, reach) for route in self.routes if (reach := route.reach(path, mutant))]

        def promise(pair: tuple[Route, int]) -> tuple[bool, float]:
            route, reach = pair
            return route.has_tests, route.work / (reach & route.everything).bit_count()

        return sorted(found, key=promise) if len(found) > 1 else found

    def covering(self, key: str, mutant: Mutant) -> list[str]:
        names = (
            route.variant.name(check)
            for route, reach in self.reaching(key, mutant)
            for at, check in enumerate(route.variant.checks)
            if reach >> at & 1
        )
        return list(dict.fromkeys(names))

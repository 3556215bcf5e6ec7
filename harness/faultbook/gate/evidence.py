"""Running a case's implementations on its variants."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from faultbook.execution.observations import Observation, Run, observe, program, variant_checks
from faultbook.execution.purity import is_pure
from faultbook.execution.runner import Runner
from faultbook.execution.timing import Timing
from faultbook.gate.relapses import FailingRepair, Relapse
from faultbook.records.builds import Build, BuildError, build, placements
from faultbook.records.digests import case_digest
from faultbook.records.model import Case, Check, Implementation

_MOST_PLACEMENTS = 8  # each costs a run of every variant


@dataclass
class Evidence:
    """By implementation name; runs also by variant number."""

    builds: dict[str, Build] = field(default_factory=dict)
    errors: dict[str, BuildError] = field(default_factory=dict)
    runs: dict[str, dict[int, Run]] = field(default_factory=dict)
    relapse: Relapse | None = None
    """The bad implementation that a failing repair has turned back into."""
    iterators: dict[str, frozenset[str]] = field(default_factory=dict)
    """By label, where a result may hold an iterator for a list."""


class Bench:
    """A case, ready to have builds run against it."""

    def __init__(self, runner: Runner, case: Case, variants: Collection[int] | None = None) -> None:
        self.runner, self.case = runner, case
        numbered = enumerate(variant_checks(case), 1)
        self.variants = {
            number: checks for number, checks in numbered if variants is None or number in variants
        }
        self.timing = Timing(case.limits, load=0.0 if case.repair.withheld else None)

    def build(self, implementation: Implementation) -> Build:
        return build(implementation, self.case.repair, self.runner.read)

    def run_repair(self, repair: Build) -> dict[int, Run]:
        """Also sets the limits of what is run after it."""
        runs = self.run(repair, repair)
        self.timing.learn(runs.values())
        return runs

    def run(self, built: Build, repair: Build | None) -> dict[int, Run]:
        loaded = program(built, repair or built, self.case.contract.entry, self.runner.read)
        pure = loaded.source is not None and is_pure(loaded.source)
        runs = {}
        for number, checks in self.variants.items():
            contained = all(check.action.is_contained() for check in checks)
            job = replace(self.timing.job(loaded, checks), pure=pure and contained)
            run = runs[number] = observe(self.runner, job, checks)
            if not run.loaded or (built is repair and hung(run)):
                break
        return runs


def hung(run: Run) -> bool:
    return any(observation.outcome.kind == "timeout" for observation in run.observations)


def as_observed(run: Run, checks: Sequence[Check]) -> Run:
    """A run that did not load, as one that failed each check for that reason."""
    if run.loaded:
        return run
    outcome = replace(run.load, detail=f"while loading: {run.load.detail}")
    return Run(run.load, [Observation(check, outcome, False) for check in checks])


def examine(runner: Runner, case: Case, variants: Collection[int] | None = None) -> Evidence:
    """Raises `HarnessError`."""
    bench, evidence = Bench(runner, case, variants), Evidence()
    for name, implementation in case.implementations.items():
        try:
            evidence.builds[name] = bench.build(implementation)
        except BuildError as error:
            evidence.errors[name] = error
            if name == "repair":
                return evidence
    repair = evidence.builds.get("repair")
    runs = evidence.runs["repair"] = bench.run_repair(repair) if repair else {}
    if case.repair.withheld:
        bench.timing.iterators = _presumed_iterators(bench, evidence)
    evidence.iterators = bench.timing.iterators
    # Without a repair that loads and ends, there is nothing to set the others against.
    if all(run.loaded and not hung(run) for run in runs.values()):
        for name, built in evidence.builds.items():
            if built != repair:
                evidence.runs[name] = evidence.runs.get(name) or bench.run(built, repair)
    if repair and evidence.errors and all(run.passed for run in runs.values()):
        _settle_ambiguous_edits(bench, repair, evidence)
    if repair:
        evidence.relapse = _relapse(bench, repair, evidence)
    return evidence


def _guards_live_code_as_sealed(case: Case) -> bool:
    return bool(case.repair.file and case.digests and case.digests.case == case_digest(case))


def _settle_ambiguous_edits(bench: Bench, repair: Build, evidence: Evidence) -> None:
    """Code that is added elsewhere may repeat an `old`. The checks tell which place is meant."""
    if not _guards_live_code_as_sealed(bench.case):
        return
    for name in list(evidence.errors):
        bad = bench.case.implementations[name]
        try:
            found = placements(bad.edits, repair, bench.runner.read) if bad.edits else ()
            builds = list(islice(found, _MOST_PLACEMENTS + 1))
        except BuildError:
            continue
        if len(builds) > _MOST_PLACEMENTS:
            continue
        trials = ((built, bench.run(built, repair)) for built in builds)
        caught = [
            (built, runs) for built, runs in trials if not all(run.passed for run in runs.values())
        ]
        if len(caught) == 1:
            evidence.builds[name], evidence.runs[name] = caught[0]
            del evidence.errors[name]


def _presumed_iterators(bench: Bench, evidence: Evidence) -> dict[str, frozenset[str]]:
    """A withheld repair is taken to give iterators where the failure does, on any check.

    If the failure passes a whole variant that way, then its iterators are the bug.
    """
    runs = bench.run(evidence.builds["failure"], None)
    seen = [observation.outcome for run in runs.values() for observation in run.observations]
    places = frozenset(place for outcome in seen for place in outcome.iterators)
    if places and any(run.passed for run in runs.values()):
        return dict.fromkeys(bench.case.checks, frozenset())
    evidence.runs["failure"] = runs
    if not any(outcome.kind == "returned" for outcome in seen):
        return {}
    return dict.fromkeys(bench.case.checks, places)


def _relapse(bench: Bench, repair: Build, evidence: Evidence) -> Relapse | None:
    runs = evidence.runs["repair"]
    case, bad_versions = bench.case, list(bench.case.bad)
    if not any(observation.caught for run in runs.values() for observation in run.observations):
        # Tests are not sealed, so they may have been changed to suit a bug that is back.
        sealed = case.digests.implementations if case.digests else {}
        bad_versions = [bad for bad in bad_versions if sealed.get(bad.name) == repair.digest]
        if not (bad_versions and _guards_live_code_as_sealed(case)):
            return None
    failing = FailingRepair(
        bench.case, repair, runs, bench.runner.read, partial(bench.run, repair=repair)
    )
    found = (
        failing.relapse(bad, evidence.builds.get(bad.name), evidence.runs.get(bad.name, {}))
        for bad in bad_versions
    )
    return next(filter(None, found), None)

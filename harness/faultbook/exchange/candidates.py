"""Grading's tasks: what is learnt once for a case, and one candidate set against it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from faultbook.errors import BaselineError, HarnessError
from faultbook.exchange.needs import NotPortable, confined, needed_files
from faultbook.execution.jobs import Job
from faultbook.execution.observations import (
    Observation,
    Run,
    observe,
    program,
    variant_checks,
    with_tests,
)
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.dependencies import digest
from faultbook.execution.timing import Timing
from faultbook.gate.evidence import examine
from faultbook.gate.rules import current_digests
from faultbook.gate.verdicts import judge
from faultbook.records.builds import Build
from faultbook.records.model import Check, Tolerance
from faultbook.records.reader import load_case
from faultbook.values.compare import difference

Conduct = list[tuple[str, list[str], Any]]
"""For each observation: its kind, the exception's class if any, and the value."""


@dataclass(frozen=True)
class Baseline:
    id: str
    like: Build
    """The repair or, where that is withheld, the failure."""
    jobs: tuple[tuple[Job, Sequence[Check]], ...]
    """For each variant. A candidate changes only the job's program."""
    known: Mapping[str, Conduct]
    """Of the failure and the attempts, by name."""
    files: frozenset[str] | None
    """All that a sandbox shows of the project."""
    notes: tuple[str, ...]
    digest: str
    dependencies: frozenset[str]


@dataclass(frozen=True)
class Candidate:
    baseline: Baseline
    source: str
    index: int


def _observed(runs: Iterable[Run]) -> list[Observation]:
    return [each for run in runs for each in run.observations]


def baseline(runner: Runner, path: str) -> Baseline:
    """Raises `BaselineError` where no candidate's result would mean anything."""
    case = load_case(path, runner.read)
    evidence = examine(runner, case)
    problems = judge(case, evidence)["problems"]
    name = "failure" if case.repair.withheld else "repair"
    runs = evidence.runs.get(name, {})
    sandboxed = runner.project.sandbox
    if not runs or not all(r.loaded if case.repair.withheld else r.passed for r in runs.values()):
        raise BaselineError(
            f"{path}: candidates for {case.id} can't be graded{' in the sandbox' * sandboxed}: "
            f"{problems[0]['message']}"
        )
    try:
        files = needed_files(runner, case, evidence) if sandboxed else None
    except NotPortable as reason:
        raise HarnessError(f"{case.id} can't be graded in the sandbox: {reason}") from None
    timing = Timing(case.limits, load=0.0)
    timing.learn(evidence.runs.get("repair", {}).values())
    known: dict[str, Conduct] = {
        bad.name: [
            (each.outcome.kind, list(each.outcome.classes[:1]), each.outcome.value)
            for each in _observed(evidence.runs.get(bad.name, {}).values())
        ]
        for bad in case.bad
    }
    notes = [f"{case.id} does not pass the gate: {each['message']}" for each in problems[:1]]
    if case.repair.withheld:
        notes.append(f"the repair of {case.id} is withheld, so its checks may be impossible.")
    if (case.origin or {}).get("left_out"):
        notes.append(f"{case.id} lacks part of its original test, which may fail more candidates.")
    like = evidence.builds[name]
    loaded = program(like, like, case.contract.entry, runner.read)
    return Baseline(
        case.id,
        like,
        tuple((timing.job(loaded, checks), checks) for checks in variant_checks(case)),
        known,
        files,
        tuple(notes),
        digest(current_digests(case, evidence), sandboxed),
        frozenset(runner.dependencies),
    )


def _runs(runner: Runner, base: Baseline, source: str) -> list[Run]:
    """Up to the first variant in which it does not load."""
    built, runs = Build(source, base.like.path), []
    loaded = program(built, base.like, base.jobs[0][0].program.entry, runner.read)
    for job, checks in base.jobs:
        runs.append(observe(runner, replace(job, program=with_tests(loaded, checks)), checks))
        if not runs[-1].loaded:
            break
    return runs


def grade_candidate(runner: Runner, candidate: Candidate) -> dict[str, Any]:
    """Its entry in the report, without its id and line. Raises `HarnessError`."""
    base = candidate.baseline
    runner.dependencies |= base.dependencies
    with confined(runner, base.files):
        try:
            runs = _runs(runner, base, candidate.source)
        except HarnessError as error:
            if not _is_its_doing(runner, candidate, error):
                raise
            return _unloaded(base, f"it breaks the harness each time; known code does not: {error}")
    if not runs[-1].loaded:
        return _unloaded(base, runs[-1].load.detail)
    observed = _observed(runs)
    failed = [each for each in observed if not each.passed]
    if not failed:
        return {"passed": True, "failed": [], "loaded": True, "behaves_as": None, "reason": None}
    twin = next((name for name, known in base.known.items() if _alike(observed, known)), None)
    labels = list(dict.fromkeys(each.check.label for each in failed))
    return _failed(labels, True, twin, failed[0].reason())


def _failed(labels: list[str], loaded: bool, twin: str | None, reason: str) -> dict[str, Any]:
    return {
        "passed": False,
        "failed": labels,
        "loaded": loaded,
        "behaves_as": twin,
        "reason": reason,
    }


def _unloaded(base: Baseline, reason: str) -> dict[str, Any]:
    labels = dict.fromkeys(check.label for _, checks in base.jobs for check in checks)
    return _failed(list(labels), False, None, reason)


def _is_its_doing(runner: Runner, candidate: Candidate, error: HarnessError) -> bool:
    """One candidate must not end the batch; but a fault that is the machine's is no verdict."""
    if "disk is full" in str(error) or "could not" in str(error):
        return False
    base = candidate.baseline
    _runs(runner, base, base.like.source)
    try:
        _runs(runner, base, candidate.source)
    except HarnessError as again:
        return str(again) == str(error)
    return False


def _alike(observed: list[Observation], known: Conduct) -> bool:
    def same(one: Observation, kind: str, classes: list[str], value: Any) -> bool:
        outcome, near = one.outcome, one.check.tolerance or Tolerance()
        if (outcome.kind, list(outcome.classes[:1])) != (kind, classes):
            return False
        return not difference(outcome.value, value, near.abs, near.rel)

    return len(observed) == len(known) and all(
        same(one, *other) for one, other in zip(observed, known, strict=True)
    )

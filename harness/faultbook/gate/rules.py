"""The gate's rules: pure functions from what was observed to problems."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import cast

from faultbook.execution.observations import Observation, Run
from faultbook.execution.worker.outcomes import UNBUILT
from faultbook.gate.entries import ProblemEntry, RelapseEntry
from faultbook.gate.evidence import Evidence
from faultbook.gate.relapses import Relapse
from faultbook.records.digests import case_digest
from faultbook.records.model import Case, Digests, Implementation

# What an old edit raises when the names and signatures around it have changed.
ROT = ("NameError", "ImportError", "AttributeError", "TypeError", UNBUILT)
UPDATE = "If the code has moved on, `faultbook update --write` mends the record."


@dataclass(frozen=True)
class Problem:
    code: str
    message: str
    line: int | None = None
    implementation: str | None = None
    variant: int | None = None
    """With `implementation`, the run that shows it."""
    relapse: RelapseEntry | None = None

    def to_json(self) -> ProblemEntry:
        known = {name: value for name, value in vars(self).items() if value is not None}
        return cast(ProblemEntry, known)


def title(name: str) -> str:
    return f"the {name}" if name in ("repair", "failure") else f'the attempt "{name}"'


def run_problems(case: Case, evidence: Evidence) -> list[Problem]:
    """Rules 1 to 4, the repair's problems first."""
    problems = list(_repair(case, evidence))
    for name, implementation in case.implementations.items():
        runs = evidence.runs.get(name, {})
        if error := evidence.errors.get(name):
            mendable = case.repair.file and not evidence.relapse
            message = f"{title(name)}: {error}" + (f"\n{UPDATE}" if mendable else "")
            problems.append(Problem(error.code, message, error.line))
        elif unloaded := next((run for run in runs.values() if not run.loaded), None):
            message = f"{title(name)} does not load: {unloaded.load.detail}"
            problems.append(Problem("broken-implementation", message, implementation.line))
        elif name != "repair" and name in evidence.builds:
            if evidence.builds[name] == evidence.builds.get("repair"):
                message = f"{title(name)} is the same as the repair."
                problems.append(Problem("broken-implementation", message, implementation.line))
            else:
                problems += _bad(case, implementation, runs)
    return problems


def _repair(case: Case, evidence: Evidence) -> Iterator[Problem]:
    runs = evidence.runs.get("repair", {})
    failed, idle = [], []
    for number, run in runs.items():
        failed += [(number, seen) for seen in run.observations if seen.caught]
        idle += [(number, seen) for seen in run.observations if not (seen.passed or seen.caught)]
    if failed:
        yield _repair_fails(case, failed, evidence.relapse)
    elif evidence.relapse:
        yield relapse_problem(case, evidence.relapse, "No check fails on it any more.")
    reported = set()
    for number, skipped in idle:
        if skipped.check.label not in reported:
            reported.add(skipped.check.label)
            message = f'"{skipped.check.label}" did not run on the repair: {skipped.outcome.detail}'
            yield Problem("check-not-run", message, skipped.check.line, "repair", number)


def _repair_fails(
    case: Case, failed: list[tuple[int, Observation]], relapse: Relapse | None
) -> Problem:
    """One problem for all the failed checks, each of which comes with its variant's number."""
    number, first = failed[0]
    others = len({observation.check.label for _, observation in failed}) - 1
    place = f" in {case.repair.file}" if case.repair.file else ""
    more = f" and {others} more of its checks" if others else ""
    fails = f'repair{place} fails "{first.check.label}" in variant {number}{more}: {first.reason()}'
    if relapse is None:
        return Problem("repair-fails", f"the {fails}", first.check.line, "repair", number)
    back = relapse_problem(case, relapse, f"The {fails}")
    return replace(back, line=first.check.line, implementation="repair", variant=number)


def relapse_problem(case: Case, relapse: Relapse, sign: str) -> Problem:
    """`sign` is a sentence that says how it shows."""
    written = (case.origin or {}).get("commit")
    commit = None if written is None else str(written)
    fixed = f", which commit {commit[:10]} fixed" if commit else ""
    place = f"{relapse.file}:{relapse.line}" if relapse.file else "The code"
    message = (
        f'the known bug is back: "{case.title}"{fixed}. '
        f"{place} is now {title(relapse.implementation)}.\n{sign}"
    )
    entry = RelapseEntry(
        implementation=relapse.implementation, commit=commit, file=relapse.file, line=relapse.line
    )
    return Problem("repair-fails", message, case.repair.line, relapse=entry)


def rot(bad: Implementation, observations: Iterable[Observation]) -> str | None:
    """Why a failure is no catch: the implementation has fallen behind the live code."""
    declared = (bad.raises or "").rpartition(".")[2]
    for seen in observations:
        classes = seen.culprit.classes
        if seen.caught and declared not in classes and any(name in classes for name in ROT):
            return (
                f'raised {seen.culprit.detail} on "{seen.check.label}", so it may no longer fit '
                f"the live code. If that is the bug itself, declare `raises: {classes[0]}`."
            )
    return None


def _bad(case: Case, bad: Implementation, runs: Mapping[int, Run]) -> Iterator[Problem]:
    who = title(bad.name)
    for number, run in runs.items():
        if case.repair.file and (reason := rot(bad, run.observations)):
            yield Problem("broken-implementation", f"{who} {reason}", bad.line, bad.name, number)
            return
    for number, run in runs.items():
        if not any(observation.caught for observation in run.observations):
            message = f"{who} fails no check of variant {number}. {_advice(run)}"
            yield Problem("not-caught", message, bad.line, bad.name, number)
    for label in bad.caught_by:
        for number, run in runs.items():
            if any(seen.check.label == label and not seen.caught for seen in run.observations):
                message = f'{who} should be caught by "{label}", but is not in variant {number}.'
                yield Problem("not-caught", message, bad.line, bad.name, number)
                break


def _advice(uncaught: Run) -> str:
    for observation in uncaught.observations:
        if not observation.passed:
            return f'"{observation.check.label}" did not run on it: {observation.outcome.detail}'
    return "Add one that it fails."


def current_digests(case: Case, evidence: Evidence) -> Digests:
    return Digests(
        case_digest(case), {name: built.digest for name, built in evidence.builds.items()}
    )


def seal_problems(
    case: Case, now: Digests, *, locked: bool, relapsed: bool = False
) -> tuple[list[Problem], list[str]]:
    """Rule 5: problems, and notes. A live file may change, since rules 1 to 4 are run on it."""
    sealed = case.digests
    if sealed is None:
        note = "the record is unsealed. `faultbook seal` adds its digests."
        return ([Problem("unsealed", note, 1)], []) if locked else ([], [note])
    again = "" if relapsed else " If that is intended, run `faultbook update --write`."
    if sealed.case != now.case:
        message = f"the record has changed since it was sealed.{again}"
        return [Problem("digest-mismatch", message, sealed.line)], []
    if sealed.implementations.keys() != case.implementations.keys():
        message = f"the digests do not name the record's implementations.{again}"
        return [Problem("digest-mismatch", message, sealed.line)], []
    problems, moved = [], set()
    for name, digest in now.implementations.items():
        if digest != sealed.implementations[name]:
            files = _live_files(case, case.implementations[name])
            # An edit's result moves with the repair; if the repair has not moved, it is not why.
            if now.implementations.get("repair") == sealed.implementations.get("repair"):
                files -= {case.repair.file}
            elif case.repair.file in files:
                files = {case.repair.file}
            moved |= files
            if not files:
                message = f"{title(name)} does not match its digest.{again}"
                problems.append(Problem("digest-mismatch", message, sealed.line))
    if not moved:
        return problems, []
    files_named = " or ".join(sorted(map(str, moved)))
    return problems, [f"{files_named} has changed since the record was sealed."]


def _live_files(case: Case, implementation: Implementation) -> set[str | None]:
    files = {implementation.file, *(edit.file for edit in implementation.edits)}
    return (files | {case.repair.file if implementation.edits else None}) - {None}

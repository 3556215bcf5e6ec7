"""`strengthen` for a pytest suite: find the survivors, and write tests for each source."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from faultbook.authoring.amplify.destination import destination
from faultbook.authoring.amplify.facts import described
from faultbook.authoring.amplify.one_source import Amplified, Amplifier
from faultbook.authoring.amplify.proving import with_file
from faultbook.authoring.amplify.seeds import record_seeds
from faultbook.authoring.report_types import (
    GeneratedTest,
    SearchedSurvivor,
    StrengthenedFile,
    StrengthenReport,
)
from faultbook.errors import InputError
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.worker.scripting.language import DOT
from faultbook.mutation.adoption.preparing import Remarks, subjects_of
from faultbook.mutation.adoption.target import Target
from faultbook.mutation.campaign import Settings, run_campaign
from faultbook.mutation.choices import by_id
from faultbook.mutation.mutants import Mutant, Operators, position
from faultbook.mutation.observer import TrialCounter
from faultbook.mutation.results import DETECTED, FileResult, score
from faultbook.mutation.subjects import source_files
from faultbook.records.files import create_file, locked, rewrite_file
from faultbook.secrets.masking import mask

SECONDS_A_SOURCE = 60.0
_RECORDING_SHARE = 0.25
_SEARCHING_SHARE = 0.6
"""Of a source's time. The rest is for shrinking and proving, which are never cut short."""

Advance = Callable[[int, int], None]


@dataclass(frozen=True)
class AmplifyRequest:
    write: bool
    budget: float | None
    seed: int
    operators: Operators
    mutants: Sequence[str]


def amplify(
    engine: Engine, target: Target, request: AmplifyRequest, progress: Advance
) -> StrengthenReport:
    """Raises `BaselineError` if the suite fails."""
    project, remarks, runner = engine.project, Remarks(), engine.runner
    tests = target.tests
    # What an earlier run wrote counts, also where the tests are named file by file.
    for key in filter(target.includes, source_files(project, target.source, tests)):
        if (earlier := destination(project, key, tests)).before is not None:
            target = replace(target, tests=with_file(target.tests, earlier.path))
    results = _campaign(engine, target, request, remarks, progress)
    needy = [each for each in results if each.survivors]
    report: StrengthenReport = {
        "format": 1,
        "seed": request.seed,
        "files": [],
        "written": [],
        "notes": remarks.notes
        + [f"left out {mask(x)}, which fails." for x in remarks.skipped_tests],
    }
    found: dict[str, Amplified] = {}
    if needy:
        budget, subject = request.budget or SECONDS_A_SOURCE * len(needy), needy[0].subject
        end = time.monotonic() + budget
        progress(0, len(needy))
        seeds = record_seeds(runner, subject, [x.key for x in needy], _RECORDING_SHARE * budget)
        report["notes"] += seeds.notes
    for done, result in enumerate(needy):
        share = (end - time.monotonic()) / (len(needy) - done)
        place = destination(project, result.key, tests)
        part = found[result.key] = Amplifier(engine, subject, seeds, result.key, place).run(
            result.survivors, request.seed, time.monotonic() + _SEARCHING_SHARE * share
        )
        if part.tests and with_file(tests, place.path) != tests:
            part.notes.append(f"for `mutate` to count the new tests, add --tests {place.path}.")
        if part.tests and request.write:
            with locked(project):
                if place.before is None:
                    create_file(project.root / place.path, part.data, force=False)
                else:
                    rewrite_file(project.root / place.path, place.before, part.data)
            report["written"] = sorted({*report["written"], place.path})
        progress(1, 0)
    report["files"] = [_file_json(each, found.get(each.key, Amplified())) for each in results]
    return report


def _campaign(
    engine: Engine, target: Target, request: AmplifyRequest, remarks: Remarks, progress: Advance
) -> list[FileResult]:
    settings = Settings(
        request.operators,
        choices=[by_id(set(request.mutants))] if request.mutants else [],
        skip_operators=target.skip_operators,
        exclude_lines=target.exclude_lines,
        logic_only=not request.mutants,
    )
    subjects = subjects_of(engine, target, (), remarks)
    campaign = run_campaign(engine, subjects, settings, TrialCounter(progress))
    results = [each for each in campaign if each.verdicts or not request.mutants]
    tried = {verdict.mutant.id for each in results for verdict in each.verdicts}
    for name in request.mutants:
        if name not in tried:
            raise InputError(f'no mutant has the id "{name}".')
    return sorted(results, key=lambda each: each.key)


def _survivor_json(source: str, mutant: Mutant, part: Amplified) -> SearchedSurvivor:
    head = source[: mutant.start].rpartition("\n")[2]
    tail = source[mutant.end :].partition("\n")[0]
    survivor: SearchedSurvivor = {
        "id": mutant.id,
        "line": position(source, mutant.start)[0],
        "original": (head + source[mutant.start : mutant.end] + tail).strip(),
        "mutated": (head + mutant.replacement + tail).strip(),
        "status": "unstable" if mutant in part.differing else "no-witness",
        "trials": part.trials.get(mutant, 0),
        "check": None,
        "witness": None,
    }
    if test := part.killers.get(mutant):
        ours, theirs = test.pin.kills[mutant]
        survivor["status"], survivor["check"] = "exposed", test.id
        survivor["witness"] = {
            "case": "",
            "call": "; ".join(test.pin.script[: ours.line + 1]).replace(DOT, "."),
            "repair": described(ours),
            "mutant": described(theirs),
        }
    return survivor


def _file_json(result: FileResult, part: Amplified) -> StrengthenedFile:
    statuses = [each.status for each in result.verdicts]
    after = ("Killed" if each.mutant in part.killers else each.status for each in result.verdicts)
    whole = len(statuses) >= result.total  # the score of a few is not the file's
    tests: list[GeneratedTest] = [
        {
            "id": test.id,
            "code": test.code,
            "kills": [x.id for x in result.survivors if part.killers.get(x) is test],
        }
        for test in part.tests
    ]
    return {
        "key": result.key,
        "mutants": len(statuses),
        "detected": sum(each in DETECTED for each in statuses),
        "score": score(statuses) if whole else None,
        "score_with_checks": score(after) if whole else None,
        "survivors": [_survivor_json(result.source, each, part) for each in result.survivors],
        "checks": [],
        "tests": tests,
        "findings": [],
        "problems": [],
        "notes": list(map(mask, part.notes)),
    }

"""`strengthen` for a pytest suite: find the survivors, and write tests for each source."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from faultbook.authoring.report_types import (
    GeneratedTest,
    SearchedSurvivor,
    StrengthenedFile,
    StrengthenReport,
)
from faultbook.errors import InputError
from faultbook.execution.jobs import SessionFailure
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.engine import Engine
from faultbook.mutation.adoption.preparing import Remarks, subjects_of
from faultbook.mutation.adoption.target import Target
from faultbook.mutation.campaign import Settings, run_campaign
from faultbook.mutation.choices import by_id
from faultbook.mutation.mutants import Mutant, Operators, position
from faultbook.mutation.observer import TrialCounter
from faultbook.mutation.results import DETECTED, FileResult, score
from faultbook.mutation.subjects import source_files
from faultbook.records.files import create_file, locked, rewrite_file
from faultbook.search.differential import Difference, Findings, TestFinder, files_of
from faultbook.search.scripts.seeds import Seeds
from faultbook.search.scripts.versions import Site, Splice, Version
from faultbook.search.writing.destination import destination
from faultbook.search.writing.proving import Proving, with_file
from faultbook.secrets.masking import mask

SECONDS_A_SOURCE = 60.0
_SEARCHING_SHARE = 0.6
"""Of a source's time. The rest is for proving, which is never cut short."""

Advance = Callable[[int, int], None]
Kills = dict[str, tuple[str, Difference]]
"""By mutant id, the id of the new test that kills it, and what that sees."""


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
    needy = [result for result in results if result.survivors]
    report: StrengthenReport = {
        "format": 1,
        "seed": request.seed,
        "files": [],
        "written": [],
        "notes": remarks.notes
        + [f"left out {mask(x)}, which fails." for x in remarks.skipped_tests],
    }
    found = {result.key: Findings() for result in results}
    versions = {result.key: _versions(result) for result in results}
    files: dict[str, bytes] = {}
    if needy:
        budget, subject = request.budget or SECONDS_A_SOURCE * len(needy), needy[0].subject
        end, seeds = time.monotonic() + budget, Seeds(runner, subject.suite.program.tests)
        progress(0, len(needy))
    for done, result in enumerate(needy):
        share = (end - time.monotonic()) / (len(needy) - done)
        place = destination(project, result.key, tests)
        finder = TestFinder(engine, subject.suite, seeds, {result.key: result.source}, place)
        part = finder.find_tests(versions[result.key], request.seed, _SEARCHING_SHARE * share)
        found[result.key] = part
        if part.obstacle:
            part.notes.append(
                f"no call could be tried, so write the tests yourself: {part.obstacle}"
            )
        if part.tests:
            files[place.path] = part.data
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
    kills: dict[str, Kills] = {
        key: {version.id: (test.id, test.kills[version]) for version, test in part.killers.items()}
        for key, part in found.items()
    }
    if files:
        new_tests = [test.id for part in found.values() for test in part.tests]
        _add_other_kills(engine, Proving(subject.suite, files), new_tests, needy, versions, kills)
    report["files"] = [_file_json(x, versions[x.key], found[x.key], kills[x.key]) for x in results]
    return report


def _versions(result: FileResult) -> list[Version]:
    return [
        Version(
            mutant.id,
            {result.key: Splice(mutant.start, mutant.end, mutant.replacement)},
            [Site(result.key, range(mutant.first_line, mutant.last_line + 1), mutant.wide)],
        )
        for mutant in result.survivors
    ]


def _add_other_kills(
    engine: Engine,
    proving: Proving,
    tests: Sequence[str],
    results: Sequence[FileResult],
    versions: Mapping[str, Sequence[Version]],
    kills: Mapping[str, Kills],
) -> None:
    """A test also kills mutants that it was not written for: of other sources, or that hang.

    So each that is left meets the new tests that run its lines, before it is said to survive.
    """
    if all(len(kills[result.key]) == len(versions[result.key]) for result in results):
        return
    lines_run, trials = proving.lines_run(engine.runner, tests), []
    for result in results:
        key, sources = result.key, {result.key: result.source}
        ran = {
            test: None if lines is None else frozenset(lines.get(key, ()))
            for test, lines in lines_run.items()
        }
        for mutant, version in zip(result.survivors, versions[key], strict=True):
            first, last = mutant.function if mutant.wide else (mutant.first_line, mutant.last_line)
            near = [
                test
                for test, lines in ran.items()
                if lines is None or mutant.hidden or not lines.isdisjoint(range(first, last + 1))
            ]
            trials += [(sources, version, near)] if near and version.id not in kills[key] else []
    for ((key,), version, _), failure in engine.map(partial(_first_killer, proving), trials):
        if failure and failure.name:
            seen = Difference(failure.name, "passes", f"fails: {failure.outcome.detail}")
            kills[key][version.id] = failure.name, seen


def _first_killer(
    proving: Proving, runner: Runner, trial: tuple[dict[str, str], Version, list[str]]
) -> SessionFailure | None:
    sources, version, tests = trial
    return proving.first_killer(runner, tests, files_of(runner, sources, version))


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
    results = [result for result in campaign if result.verdicts or not request.mutants]
    tried = {verdict.mutant.id for result in results for verdict in result.verdicts}
    for name in request.mutants:
        if name not in tried:
            raise InputError(f'no mutant has the id "{name}".')
    return sorted(results, key=lambda result: result.key)


def _survivor_json(
    source: str, mutant: Mutant, version: Version, part: Findings, kills: Kills
) -> SearchedSurvivor:
    head = source[: mutant.start].rpartition("\n")[2]
    tail = source[mutant.end :].partition("\n")[0]
    survivor: SearchedSurvivor = {
        "id": mutant.id,
        "line": position(source, mutant.start)[0],
        "original": (head + source[mutant.start : mutant.end] + tail).strip(),
        "mutated": (head + mutant.replacement + tail).strip(),
        "status": "unstable" if version in part.differing else "no-witness",
        "trials": part.trials.get(version, 0),
        "check": None,
        "witness": None,
    }
    if mutant.id in kills:
        test, (call, today, other) = kills[mutant.id]
        survivor["status"], survivor["check"] = "exposed", test
        survivor["witness"] = {"case": "", "call": call, "repair": today, "mutant": other}
    return survivor


def _file_json(
    result: FileResult, versions: Sequence[Version], part: Findings, kills: Kills
) -> StrengthenedFile:
    statuses = [verdict.status for verdict in result.verdicts]
    after = ("Killed" if x.mutant.id in kills else x.status for x in result.verdicts)
    pairs = zip(result.survivors, versions, strict=True)
    survivors = [_survivor_json(result.source, *pair, part, kills) for pair in pairs]
    whole = len(statuses) >= result.total  # the score of a few is not the file's
    tests: list[GeneratedTest] = [
        {
            "id": test.id,
            "code": test.code,
            "kills": [survivor["id"] for survivor in survivors if survivor["check"] == test.id],
        }
        for test in part.tests
    ]
    return {
        "key": result.key,
        "mutants": len(statuses),
        "detected": sum(status in DETECTED for status in statuses),
        "score": score(statuses) if whole else None,
        "score_with_checks": score(after) if whole else None,
        "survivors": survivors,
        "checks": [],
        "tests": tests,
        "findings": [],
        "problems": [],
        "notes": list(map(mask, part.notes)),
    }

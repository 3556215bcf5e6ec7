"""A request for mutation testing, as the command and the Python API make it."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from faultbook.errors import BaselineError, InputError
from faultbook.execution.scheduling.dependencies import digest
from faultbook.execution.scheduling.engine import Engine, OutOfTime
from faultbook.execution.scheduling.shards import Shard, Stamp
from faultbook.gate.report import recorded_at
from faultbook.mutation import choices, joining, stryker
from faultbook.mutation.adoption import extent
from faultbook.mutation.adoption.preparing import Remarks, subjects_of
from faultbook.mutation.adoption.target import Target, TargetOptions, find_target
from faultbook.mutation.campaign import Choice, Settings, run_campaign
from faultbook.mutation.fingerprint import fingerprint
from faultbook.mutation.mutants import Operators
from faultbook.mutation.observer import Observer
from faultbook.mutation.results import UNDETECTED, FileResult
from faultbook.mutation.sampling import Sampling
from faultbook.mutation.scope import Scope
from faultbook.records.catalogue import Catalogue
from faultbook.records.project import Project
from faultbook.vcs.changes import Changes
from faultbook.vcs.history import merge_base


@dataclass(frozen=True)
class Request(TargetOptions):
    operators: Operators = "all"
    matrix: bool = False
    fail_under: float | None = None
    since: str | None = None
    fail_on_new: bool = False
    survivors: bool = False
    mutant: Sequence[str] = ()
    shortcuts: bool = True
    shard: Shard | None = None
    confirm: bool = False
    focus: str | None = None
    sample: int | None = None
    budget: float | None = None
    seed: int = 0
    options: Sequence[str] = ()
    """The words of `--root`, `--python` and the like, for the commands that the report offers."""

    @property
    def is_sampled(self) -> bool:
        return self.sample is not None or self.budget is not None


def _validate(request: Request) -> None:
    if request.operators not in ("all", "mutmut"):
        raise InputError(f'operators must be "all" or "mutmut", not "{request.operators}".')
    if request.fail_under is not None and not 0 <= request.fail_under <= 100:
        raise InputError(f"--fail-under takes a score from 0 to 100, not {request.fail_under:g}.")
    if request.fail_on_new and request.since is None:
        raise InputError("--fail-on-new needs --since, to know which lines are new.")
    if request.is_sampled and (request.shard or request.fail_on_new):
        other = "--shard" if request.shard else "--fail-on-new"
        raise InputError(f"{other} needs every mutant, so it takes neither --sample nor --budget.")


def _choices(engine: Engine, request: Request) -> tuple[list[Choice], Callable[[str], bool]]:
    """With whether a file can have any mutant that they choose."""
    chosen = [choices.by_id(set(request.mutant))] if request.mutant else []
    if request.survivors:
        if not (last := stryker.latest(engine.project)):
            raise InputError("--survivors needs an earlier run of `faultbook mutate`.")
        ids = {mutant["id"] for mutant in stryker.mutants(last) if mutant["status"] in UNDETECTED}
        chosen.append(choices.by_id(ids))
    if request.since is not None and request.fail_on_new:
        changes = Changes(engine.project, merge_base(engine.project, request.since))
        return [*chosen, choices.on_new_lines(changes)], changes.paths.__contains__
    if request.since is not None:
        chosen.append(choices.since(Changes(engine.project, request.since)))
    return chosen, lambda path: True


def _stamp(engine: Engine, request: Request, shard: Shard) -> Stamp:
    names = ["operators", "matrix", "fail_under", "survivors", "shortcuts"]
    names += ["fail_on_new", "focus", "pytest_args", "failing_tests"]
    options = {name: getattr(request, name) for name in names}
    return Stamp(engine, shard, "mutate", **options, mutant=sorted(set(request.mutant)))


def _arguments(project: Project, request: Request, target: Target) -> list[str]:
    """Those with which another command takes the same code and tests, here or at the root."""
    words = [project.relative(case) if os.path.exists(case) else case for case in request.cases]
    lists = {
        "--source": target.source if request.source else (),
        "--tests": target.tests if request.tests else (),
        "--exclude": request.exclude,
        "--skip-operator": request.skip_operator,
        "--operators": ["mutmut"] if request.operators == "mutmut" else (),
        "--failing-tests": [request.failing_tests] if request.failing_tests else (),
    }
    words += [word for name, values in lists.items() for value in values for word in (name, value)]
    words += [f"--pytest-args={request.pytest_args}"] if request.pytest_args else []
    # Records that are written later, as by `mine --write`, would else take the suite's place.
    if target.source and not (request.source or request.tests or project.source):
        words.append("--suite")
    elif project.source and not (target.source or request.cases):
        words.append("cases")
    return [*words, *request.options]


def _whole(request: Request) -> Request:
    """The same request, without what narrows it."""
    kept = None if extent.deselects(request) else request.pytest_args
    return replace(
        request, cases=(), source=(), tests=(), exclude=(), skip_operator=(), pytest_args=kept
    )


def _scope(
    engine: Engine, request: Request, target: Target, results: Sequence[FileResult], began: int
) -> Scope:
    project, suite = engine.project, bool(target.source)
    subjects = {id(result.subject): result.subject for result in results}.values()
    sources = {key for subject in subjects if not subject.inline for key in subject.sources}
    cases = [case for subject in subjects for case in subject.cases]
    covered = sources if suite else {case.path for case in cases}
    if not (suite or request.exclude or request.fail_on_new):  # also those with nothing to mutate
        covered.update(Catalogue(project).select(request.cases))
    checks = {id(result.checks): result.checks for result in results}.values()
    homes = sources.union(home for own in checks for home in own if suite or home not in covered)
    read = {*engine.read, *covered, *(case.contract.path for case in cases if case.contract.path)}
    parts = set(extent.all_parts(project, suite=suite))
    testpaths = {path for x in results if x.session for path in x.session["testpaths"]}
    chosen = {
        f"--since={request.since}": request.since is not None,
        "--survivors": request.survivors,
        "--mutant": request.mutant,
    }
    drawing = {"--sample": request.sample, "--budget": request.budget, "--seed": request.seed}
    sample = [word for name, size in drawing.items() if size for word in (name, f"{size:.12g}")]
    measure = digest(
        (suite, target.tests, target.pytest_args, target.skip_failing),
        (request.operators, target.skip_operators, target.exclude_lines, sorted(covered - parts)),
        (engine.python_version, project.network),
    )
    return {
        "recordedAt": recorded_at(),
        "python": engine.python_version,
        "suite": suite,
        "covered": sorted(covered),
        "omitted": sorted(parts - covered),
        "tests": list(filter(None, target.tests)),
        "omittedTests": list(extent.omitted_tests(project, request, target, testpaths)),
        "operators": request.operators,
        "omittedOperators": sorted({*request.skip_operator} - {*project.skip_operators}),
        "chosenBy": [option for option, is_given in chosen.items() if is_given],
        "sample": sample if request.is_sampled else [],
        "measure": measure,
        "wholeArguments": _arguments(project, _whole(request) if parts else request, target),
        **fingerprint(
            project, homes, read, began, _arguments(project, request, target), suite=suite
        ),
    }


def _complete(report: stryker.MutationReport, request: Request, remarks: Remarks) -> None:
    report["notes"] = [*remarks.notes, *report["notes"]]
    report["skippedTests"] = remarks.skipped_tests
    report["config"]["arguments"] = report["scope"]["arguments"]
    report["config"]["failOnNew"] = request.fail_on_new
    files = report["files"].values()
    cut_short = any(len(file["mutants"]) < file["totalMutants"] for file in files)
    cut_short |= any(mutant["status"] == "Pending" for mutant in stryker.mutants(report))
    narrowed = report["scope"]["chosenBy"]
    report["config"]["sampled"] = request.is_sampled and cut_short and not narrowed
    for mutant in stryker.mutants(report) if request.fail_on_new else ():
        mutant["new"] = True
    stryker.finish(report)


def mutate(
    engine: Engine, request: Request, observer: Observer | None = None
) -> stryker.MutationReport:
    """Raises `BaselineError` if the unchanged code fails its checks."""
    _validate(request)
    began = time.time_ns()
    sampling = Sampling(request.sample, request.budget, request.seed)
    target, remarks = find_target(engine.project, request), Remarks()
    chosen, is_wanted = _choices(engine, request)
    shard, offered = request.shard, dict[str, list[str]]()
    stamp = shard and _stamp(engine, request, shard)
    settings = Settings(
        request.operators,
        request.matrix,
        request.shortcuts,
        chosen + ([choices.in_shard(shard, offered)] if shard else []),
        request.confirm,
        target.skip_operators,
        target.exclude_lines,
        logic_only=(request.focus or engine.project.focus) == "logic" and not request.mutant,
        sampling=sampling if request.is_sampled else None,
    )
    subjects = subjects_of(engine, target, request.cases, remarks, is_wanted)
    engine.deadline = sampling.deadline
    try:
        results = list(run_campaign(engine, subjects, settings, observer))
    except OutOfTime:
        raise BaselineError(
            f"the budget of {request.budget:g} s ran out before the first mutant, while the tests "
            "ran on the unchanged code. Give a larger --budget, or fewer --tests."
        ) from None
    finally:
        engine.deadline = None
    report = stryker.mutation_report(results, request.fail_under)
    report["sandbox"] = engine.level
    report["scope"] = _scope(engine, request, target, results, began)
    _complete(report, request, remarks)
    tried = {mutant["id"] for mutant in stryker.mutants(report)}.union(*offered.values())
    for name in request.mutant:
        if name not in tried and len(chosen) == 1 and not request.is_sampled:
            raise InputError(f'no mutant has the id "{name}".')
    # Otherwise an empty run would pass any threshold.
    if request.fail_under and not chosen and not tried:
        raise InputError(" ".join([*remarks.notes, "There are no mutants, so there is no score."]))
    if stamp:
        selection = (sorted(offered.items()), report["testFiles"], remarks.notes)
        total = sum(map(len, offered.values()))
        # The merge remembers it: the other shards of a --survivors run must start from the same.
        report["shard"] = {**stamp.finish(selection, total), "whole": not chosen}
        return report
    joining.remember(engine.project, report)
    return report

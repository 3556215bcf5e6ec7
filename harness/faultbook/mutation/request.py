"""A request for mutation testing, as the command and the Python API make it."""

from collections.abc import Sequence
from dataclasses import dataclass

from faultbook.errors import InputError
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.scheduling.shards import Shard, Stamp
from faultbook.mutation import choices, stryker
from faultbook.mutation.campaign import Choice, Settings, run_campaign
from faultbook.mutation.mutants import Operators
from faultbook.mutation.observer import Observer
from faultbook.mutation.results import UNDETECTED
from faultbook.mutation.subjects import case_subjects, source_subject
from faultbook.vcs.changes import Changes


@dataclass(frozen=True)
class Request:
    cases: Sequence[str] = ()
    source: Sequence[str] = ()
    tests: Sequence[str] = ()
    operators: Operators = "all"
    matrix: bool = False
    fail_under: float | None = None
    since: str | None = None
    survivors: bool = False
    mutant: Sequence[str] = ()
    shortcuts: bool = True
    shard: Shard | None = None
    confirm: bool = False


def _choices(engine: Engine, request: Request) -> list[Choice]:
    chosen = [choices.by_id(set(request.mutant))] if request.mutant else []
    if request.since is not None:
        chosen.append(choices.since(Changes(engine.project, request.since)))
    if request.survivors:
        if not (last := stryker.latest(engine.project)):
            raise InputError("--survivors needs an earlier run of `faultbook mutate`.")
        ids = {each["id"] for each in stryker.mutants(last) if each["status"] in UNDETECTED}
        chosen.append(choices.by_id(ids))
    return chosen


def _stamp(engine: Engine, request: Request, shard: Shard) -> Stamp:
    names = ("operators", "matrix", "fail_under", "survivors", "shortcuts")
    options = {name: getattr(request, name) for name in names}
    return Stamp(engine, shard, "mutate", **options, mutant=sorted(set(request.mutant)))


def mutate(
    engine: Engine, request: Request, observer: Observer | None = None
) -> stryker.MutationReport:
    """Raises `BaselineError` if the unchanged code fails its checks."""
    if bool(request.source) != bool(request.tests) or (request.source and request.cases):
        raise InputError("give either cases, or both --source and --tests.")
    if request.operators not in ("all", "mutmut"):
        raise InputError(f'operators must be "all" or "mutmut", not "{request.operators}".')
    if request.fail_under is not None and not 0 <= request.fail_under <= 100:
        raise InputError(f"--fail-under takes a score from 0 to 100, not {request.fail_under:g}.")
    chosen, notes = _choices(engine, request), list[str]()
    subjects = (
        [source_subject(engine.project, request.source, request.tests)]
        if request.source
        else case_subjects(engine, request.cases, notes)
    )
    shard, offered = request.shard, dict[str, list[str]]()
    stamp = shard and _stamp(engine, request, shard)
    dealing = [choices.in_shard(shard, offered)] if shard else []
    settings = Settings(
        request.operators, request.matrix, request.shortcuts, chosen + dealing, request.confirm
    )
    report = stryker.mutation_report(
        run_campaign(engine, subjects, settings, observer), request.fail_under
    )
    report["notes"] = [*notes, *report["notes"]]
    tried = {each["id"] for each in stryker.mutants(report)}.union(*offered.values())
    for name in request.mutant:
        if name not in tried and len(chosen) == 1:
            raise InputError(f'no mutant has the id "{name}".')
    # Otherwise an empty run would pass any threshold.
    if request.fail_under and not chosen and not tried:
        raise InputError(" ".join([*notes, "There are no mutants, so there is no score."]))
    if stamp:
        selection = (sorted(offered.items()), report["testFiles"], notes)
        total = sum(map(len, offered.values()))
        # The merge remembers it: the other shards of a --survivors run must start from the same.
        report["shard"] = {**stamp.finish(selection, total), "whole": not chosen}
        return report
    stryker.remember(engine.project, report, whole=not chosen)
    return report

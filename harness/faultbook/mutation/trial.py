"""One mutant against its checks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from faultbook.execution.jobs import Outcome, Program
from faultbook.execution.observations import Observation, Run, observe
from faultbook.execution.runner import Runner
from faultbook.mutation.mutants import Mutant
from faultbook.mutation.plan import REST, Plan, Route
from faultbook.mutation.subjects import Subject
from faultbook.records.builds import file_bytes

_MAX_REASON = 300


class Trial(NamedTuple):
    plan: int
    key: str
    mutant: Mutant


def mutant_program(subject: Subject, key: str, mutant: Mutant) -> Program:
    """Without an entry, which each variant brings."""
    text = mutant.apply(subject.sources[key])
    if subject.inline:
        return replace(subject.program, source=text)
    return replace(subject.program, files={key: file_bytes(key, text, b"")})


def try_mutant(plans: Sequence[Plan], matrix: bool, runner: Runner, trial: Trial) -> list[Any]:
    """The engine's task. Gives the status, its reason, and the checks that kill the mutant."""
    plan = plans[trial.plan]
    if plan.pure:
        source = plan.subject.sources[trial.key]
        program = Program(source=trial.mutant.apply(source), like=source)
    else:
        program = mutant_program(plan.subject, trial.key, trial.mutant)
    routes = plan.reaching(trial.key, trial.mutant)
    first: tuple[Outcome, str] | None = None
    killers: dict[str, None] = {}
    settled: set[object] = set()
    passed: set[object] = set()
    for place, (route, reach) in enumerate(routes):
        skippable = route.skippable(reach, settled)
        whole = tuple(route.meanings) if len(routes) > 1 else None
        if skippable == route.everything or whole in passed:
            continue
        job, checks = route.job(program, reach, skippable, settle=place + 1 < len(routes))
        run = observe(runner, replace(job, pure=plan.pure), checks, fail_fast=not matrix)
        failed = [
            each for each in run.observations if each.caught or each.outcome.kind == "uncollected"
        ]
        if not run.loaded:
            first = first or (run.load, f"on import: {run.load.detail}")
            killers |= dict.fromkeys(
                map(route.variant.name, route.variant.checks if matrix else ())
            )
        elif failed:
            first = first or (
                failed[0].outcome,
                f"{route.variant.name(failed[0].check)}: {failed[0].reason()}",
            )
            killers |= dict.fromkeys(
                route.variant.name(e.check) for e in failed if e.check is not REST
            )
        else:
            passed.add(whole)
        if first and not matrix:
            break
        if place + 1 < len(routes):
            settled.update(_settled(route, run))
    if not first:
        return ["Survived", "", []]
    return [
        "Timeout" if first[0].kind == "timeout" else "Killed",
        first[1][:_MAX_REASON],
        list(killers),
    ]


def _settled(route: Route, run: Run) -> list[object]:
    """The checks that were passed while the state was still fresh, and left it so."""
    fresh: list[Observation] = []
    for each in run.observations:
        if not each.outcome.inert:
            break
        fresh.append(each)
    places = {id(check): at for at, check in enumerate(route.variant.checks)}
    return [route.meanings[places[id(each.check)]] for each in fresh if each.passed]

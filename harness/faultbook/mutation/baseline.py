"""The repair on its own checks: it must pass, and its run shows which shortcuts are safe."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from faultbook.errors import BaselineError
from faultbook.execution.jobs import Job, Outcome, Program
from faultbook.execution.observations import Run, observe
from faultbook.execution.purity import is_pure
from faultbook.execution.runner import Runner
from faultbook.execution.timing import Timing, cost
from faultbook.gate.pooling import Variant, case_variants, suite_variant
from faultbook.mutation.subjects import Subject
from faultbook.records.builds import read_text

WORTH_SKIPPING_SECONDS = 0.01
"""Checks that take less than this in all are quicker run than reasoned about."""
_TRACED_SLOWDOWN = 10

Profile = dict[str, Any]
"""One variant's run, as JSON: `load` and `checks` (each with cost, least cost in any run, lines,
work and inert), whether it is `patchable`, and for a suite its `tests`."""


def measure(runner: Runner, subject: Subject, shortcuts: bool) -> dict[str, Any]:
    """Profiles of the subject's variants, then of its suite. Raises `BaselineError`."""
    for path in () if subject.inline else subject.sources:
        runner.read(path)
    variants = case_variants(subject.cases)
    if subject.tests:
        variants.append(suite_variant(runner, subject.program, subject.tests, subject.limits))
    # The first run imports the real file, and so shows what else that needs.
    profiles = [_profile(runner, subject, variants[0], shortcuts)]
    pure = shortcuts and _stands_alone(runner, subject, variants)
    for variant in variants[1:]:
        shared = _shared_profile(runner, subject, variant) if pure else None
        profiles.append(shared or _profile(runner, subject, variant, shortcuts))
    return {"profiles": profiles, "pure": pure, "dependencies": sorted(runner.dependencies)}


def _stands_alone(runner: Runner, subject: Subject, variants: Sequence[Variant]) -> bool:
    """Whether the repair is a pure module, called directly, that needs nothing of its project."""
    checks = (check for variant in variants for check in variant.checks)
    if any(check.pytest for check in checks) or any(":" in str(each.entry) for each in variants):
        return False
    ((key, source),) = subject.sources.items()
    packages = {f"{folder}/__init__.py" for folder in PurePosixPath(key).parents}
    read = {each[5:] for each in runner.dependencies if each.startswith("file:")} - {key}
    if not read <= packages:
        return False
    return all(
        map(is_pure, [source, *(read_text(each, runner.read, python=True) for each in read)])
    )


def _quick_profile(runner: Runner, job: Job, variant: Variant) -> Profile | None:
    """Tracing can't change what pure code does, so if that run is quick it serves for both."""
    run = observe(runner, replace(job, trace=True), variant.checks, fail_fast=True)
    outcomes = [run.load, *(each.outcome for each in run.observations)]
    quick = run.passed and sum(map(cost, outcomes[1:])) < WORTH_SKIPPING_SECONDS
    return _written(variant, outcomes, outcomes, None) if quick else None


def _shared_profile(runner: Runner, subject: Subject, variant: Variant) -> Profile | None:
    """From a run in the process that pure jobs share."""
    ((key, source),) = subject.sources.items()
    job = Timing(variant.limits).job(Program(variant.entry, source), variant.checks)
    profile = _quick_profile(runner, replace(job, pure=True), variant)
    for entry in [profile["load"], *profile["checks"]] if profile and not subject.inline else ():
        entry["lines"] = entry["lines"] and {key: entry["lines"][""]}
    return profile


def _profile(runner: Runner, subject: Subject, variant: Variant, shortcuts: bool) -> Profile:
    checks = variant.checks
    job = Timing(variant.limits).job(variant.program(subject.program), checks)
    direct = not job.program.tests and ":" not in str(variant.entry)
    traceable = shortcuts and direct and all(map(is_pure, subject.sources.values()))
    if traceable and (quick := _quick_profile(runner, job, variant)):
        return quick
    plain = observe(runner, job, checks, fail_fast=True)
    _require(plain, variant)
    outcomes = [plain.load, *(each.outcome for each in plain.observations)]

    def repeats(other: Job) -> list[Outcome] | None:
        """A changed way of running is relied on only if it gives what the plain way gave."""
        run = observe(runner, other, checks, fail_fast=True)
        same = [each.passed for each in run.observations] == [e.passed for e in plain.observations]
        return [run.load, *(each.outcome for each in run.observations)] if same else None

    seen = None
    if shortcuts:
        # With a large library loaded, the forks that skipping saves cost more than the checks.
        heavy = "native:" in runner.dependencies
        watch = heavy or sum(map(cost, outcomes[1:])) > WORTH_SKIPPING_SECONDS
        steps = [
            replace(
                step, seconds=step.seconds * _TRACED_SLOWDOWN, mode="measure" if watch else "run"
            )
            for step in job.steps
        ]
        seen = repeats(replace(job, steps=steps, trace=True))
    forking = shortcuts and job.program.tests and runner.project.start_method == "fork"
    patched = repeats(replace(job, patch=True)) if forking and seen else None
    return _written(variant, outcomes, seen or outcomes, patched)


def _written(
    variant: Variant, plain: list[Outcome], seen: list[Outcome], patched: list[Outcome] | None
) -> Profile:
    entries = [
        {
            "cost": cost(timed),
            "least": min(map(cost, (timed, traced, again))),
            "lines": traced.lines,
            "work": traced.work,
            "inert": traced.inert,
        }
        for timed, traced, again in zip(plain, seen, patched or plain, strict=True)
    ]
    return {
        "load": entries[0],
        "checks": entries[1:],
        "patchable": bool(patched),
        "tests": [check.label for check in variant.checks] if variant.tests else None,
    }


def _require(run: Run, variant: Variant) -> None:
    who = f"the repair of {variant.case}" if variant.case else "the unchanged code"
    ending = "\nNothing was mutated, and there is no score."
    if not run.loaded:
        raise BaselineError(f"{who} does not load: {run.load.detail}{ending}")
    for each in run.observations:
        if each.caught or (variant.case and not each.passed):
            code = "repair-fails" if each.caught else "check-not-run"
            raise BaselineError(
                f'{code}: {who} fails "{each.check.label}": {each.reason()}{ending}'
            )
    if not any(each.passed for each in run.observations):
        raise BaselineError(f"check-not-run: every test was skipped.{ending}")

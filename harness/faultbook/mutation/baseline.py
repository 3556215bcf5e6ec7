"""The repair on its own checks: it must pass, and its run shows which checks reach each line."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TypedDict

from faultbook.errors import BaselineError
from faultbook.execution.jobs import Job, Outcome, Program
from faultbook.execution.observations import Run, observe
from faultbook.execution.purity import is_pure
from faultbook.execution.runner import Runner
from faultbook.execution.timing import Timing, cost
from faultbook.gate.pooling import Variant, case_variants
from faultbook.mutation.subjects import Subject
from faultbook.pytest_runner.baseline import NO_SCORE
from faultbook.records.builds import read_text

_TRACED_SLOWDOWN = 10
_QUICK_SECONDS = 0.01


class StepProfile(TypedDict):
    """What the repair did on one check, or as it loaded."""

    cost: float
    least: float
    """The lowest cost in any run."""
    lines: Mapping[str, Sequence[int]] | None
    work: int
    iterators: list[str]


class Profile(TypedDict):
    """The repair's run on one variant."""

    load: StepProfile
    checks: list[StepProfile]
    patchable: bool
    """Whether its tests pass in a fork of a process that has collected them."""


class Baseline(TypedDict):
    profiles: list[Profile]
    pure: bool
    dependencies: list[str]


def measure(runner: Runner, subject: Subject, shortcuts: bool) -> Baseline:
    """Runs the variants of the subject's cases. Raises `BaselineError`."""
    if not subject.inline:
        for path in subject.sources:
            runner.read(path)
    variants = case_variants(subject.cases)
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
    probed = any(":" in str(variant.entry) for variant in variants)
    if probed or not all(check.action.is_contained() for check in checks):
        return False
    ((key, source),) = subject.sources.items()
    packages = {f"{folder}/__init__.py" for folder in PurePosixPath(key).parents}
    files = {dependency for dependency in runner.dependencies if dependency.startswith("file:")}
    read = {file.removeprefix("file:") for file in files} - {key}
    if not read <= packages:
        return False
    texts = [source, *(read_text(path, runner.read, python=True) for path in read)]
    return all(map(is_pure, texts))


def _outcomes(run: Run) -> list[Outcome]:
    return [run.load, *(observation.outcome for observation in run.observations)]


def _quick_profile(runner: Runner, job: Job, variant: Variant) -> Profile | None:
    """Tracing can't change what pure code does, so if that run is quick it serves for both."""
    run = observe(runner, replace(job, trace=True), variant.checks, fail_fast=True)
    outcomes = _outcomes(run)
    quick = run.passed and sum(map(cost, outcomes[1:])) < _QUICK_SECONDS
    return _written(outcomes, outcomes, None) if quick else None


def _shared_profile(runner: Runner, subject: Subject, variant: Variant) -> Profile | None:
    """From a run in the process that pure jobs share."""
    ((key, source),) = subject.sources.items()
    job = Timing(variant.limits).job(Program(variant.entry, source), variant.checks)
    profile = _quick_profile(runner, replace(job, pure=True), variant)
    if profile and not subject.inline:
        for step in [profile["load"], *profile["checks"]]:
            if step["lines"]:
                step["lines"] = {key: step["lines"][""]}
    return profile


def _profile(runner: Runner, subject: Subject, variant: Variant, shortcuts: bool) -> Profile:
    checks = variant.checks
    job = Timing(variant.limits).job(variant.program(subject.program), checks)
    direct = ":" not in str(variant.entry) and all(check.action.is_contained() for check in checks)
    traceable = shortcuts and direct and all(map(is_pure, subject.sources.values()))
    if traceable and (quick := _quick_profile(runner, job, variant)):
        return quick
    plain = observe(runner, job, checks, fail_fast=True)
    _require_passing(plain, variant)

    def repeats(other: Job) -> list[Outcome] | None:
        """A changed way of running is relied on only if it gives what the plain way gave."""
        run = observe(runner, other, checks, fail_fast=True)
        return _outcomes(run) if run.passed else None

    traced = patched = None
    if shortcuts:
        steps = [replace(step, seconds=step.seconds * _TRACED_SLOWDOWN) for step in job.steps]
        traced = repeats(replace(job, steps=steps, trace=True))
    if traced and job.program.tests and runner.project.start_method == "fork":
        patched = repeats(replace(job, fork_at="collected"))
    return _written(_outcomes(plain), traced or _outcomes(plain), patched)


def _written(plain: list[Outcome], traced: list[Outcome], patched: list[Outcome] | None) -> Profile:
    steps = [
        StepProfile(
            cost=cost(timed),
            least=min(map(cost, (timed, seen, again))),
            lines=seen.lines,
            work=seen.work,
            iterators=list(timed.iterators),
        )
        for timed, seen, again in zip(plain, traced, patched or plain, strict=True)
    ]
    return {"load": steps[0], "checks": steps[1:], "patchable": bool(patched)}


def _require_passing(run: Run, variant: Variant) -> None:
    who = f"the repair of {variant.case}"
    if not run.loaded:
        raise BaselineError(f"{who} does not load: {run.load.detail}{NO_SCORE}")
    for observation in run.observations:
        if not observation.passed:
            code = "repair-fails" if observation.caught else "check-not-run"
            raise BaselineError(
                f'{code}: {who} fails "{observation.check.label}": {observation.reason()}{NO_SCORE}'
            )

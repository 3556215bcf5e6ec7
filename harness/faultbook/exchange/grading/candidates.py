"""Grading's tasks: what is learnt once for a case, and one candidate set against it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from faultbook.errors import BaselineError, HarnessError
from faultbook.exchange.grading.answers import Landmarks, landmarks_of, module_of
from faultbook.exchange.grading.exposure import installed_repair
from faultbook.exchange.needs import NotPortable, confined, needed_files
from faultbook.exchange.report_types import Judgement
from faultbook.execution.jobs import Job, Outcome
from faultbook.execution.observations import (
    Observation,
    Run,
    observe,
    program,
    variant_checks,
    with_tests,
)
from faultbook.execution.purity import is_pure
from faultbook.execution.runner import Runner
from faultbook.execution.sandbox.levels import require_sandbox
from faultbook.execution.scheduling.dependencies import digest
from faultbook.execution.timing import Timing
from faultbook.gate.evidence import examine
from faultbook.gate.rules import current_digests
from faultbook.gate.verdicts import judge
from faultbook.records.builds import Build, unix_lines
from faultbook.records.model import Case, Check, Tolerance
from faultbook.records.reader import load_case
from faultbook.values.compare import difference

MAX_CHARACTERS = 1_000_000
"""Of an answer. Compiling takes a few hundred bytes for each, and no job's limit covers that."""
CASE_FIELDS = ("family", "evaluation_group")


@dataclass(frozen=True)
class Yardstick:
    """All that is needed of one case to grade its candidates."""

    id: str
    like: Build
    """The repair or, where that is withheld, the failure."""
    jobs: tuple[tuple[Job, Sequence[Check]], ...]
    """For each variant. A candidate changes only the job's program."""
    known: Mapping[str, Sequence[Outcome]]
    """What the failure and each attempt did on every check, by name."""
    files: frozenset[str] | None
    """All that a sandbox shows of the project."""
    notes: tuple[str, ...]
    digest: str
    dependencies: frozenset[str]
    prompt: str
    """What a completion continues."""
    landmarks: Landmarks
    generated: frozenset[str]
    """The labels of generated checks, if the case has others too."""
    fields: Mapping[str, str | None]
    """Those of the case by which results can be grouped."""

    @property
    def longest(self) -> int:
        """A large repair needs room for a right answer that is wordier."""
        return max(MAX_CHARACTERS, 2 * len(self.like.source))


@dataclass(frozen=True)
class Candidate:
    yardstick: Yardstick
    number: int
    text: str | None
    """None if it is too long."""
    continues: bool


def _observed(runs: Iterable[Run]) -> list[Observation]:
    return [seen for run in runs for seen in run.observations]


def measure_case(runner: Runner, path: str) -> Yardstick:
    """Raises `BaselineError` where no candidate's result would mean anything."""
    require_sandbox(runner.level, "graded")
    case = load_case(path, runner.read)
    evidence = examine(runner, case)
    problems = judge(case, evidence)["problems"]
    name = "failure" if case.repair.withheld else "repair"
    runs = evidence.runs.get(name, {})
    sandboxed = runner.project.sandbox
    if not runs or not all(r.loaded if case.repair.withheld else r.passed for r in runs.values()):
        cause = problems[0]["message"]
        raise BaselineError(f"{path}: candidates for {case.id} can't be graded: {cause}")
    like = evidence.builds[name]
    if sandboxed and (copy := installed_repair(runner, case, like.source)):
        raise HarnessError(
            f"{case.id} can't be graded in the sandbox: a candidate could read its repair in "
            f"{copy}. Install that package editable or not at all, or pass --no-sandbox."
        )
    try:
        files = needed_files(runner, case, evidence, graded=True) if sandboxed else None
    except NotPortable as reason:
        message = f"{case.id} can't be graded in the sandbox: {reason} --no-sandbox lifts it."
        raise HarnessError(message) from None
    timing = Timing(case.limits, load=0.0)
    timing.learn(evidence.runs.get("repair", {}).values())
    timing.iterators = evidence.iterators
    known = {
        bad.name: [seen.outcome for seen in _observed(evidence.runs.get(bad.name, {}).values())]
        for bad in case.bad
    }
    notes = [f"{case.id} does not pass the gate: {problem['message']}" for problem in problems[:1]]
    if case.repair.withheld:
        notes.append(f"the repair of {case.id} is withheld, so its checks may be impossible.")
    if (case.origin or {}).get("left_out"):
        notes.append(f"{case.id} lacks part of its original test, which may fail more candidates.")
    loaded = program(like, like, case.contract.entry, runner.read)
    prompt = unix_lines(str((case.origin or {}).get("prompt") or ""))
    is_script = not case.contract.entry and not like.path
    failure = evidence.builds.get("failure")
    return Yardstick(
        case.id,
        like,
        tuple(
            (replace(timing.job(loaded, checks), pure=_may_share(checks, sandboxed)), checks)
            for checks in variant_checks(case)
        ),
        known,
        files,
        tuple(notes),
        digest(current_digests(case, evidence), sandboxed, prompt),
        frozenset(runner.dependencies),
        prompt,
        landmarks_of("" if is_script else like.source, failure.source if failure else ""),
        _generated(case),
        {name: getattr(case, name) for name in CASE_FIELDS},
    )


def _generated(case: Case) -> frozenset[str]:
    checks = case.checks.values()
    labels = frozenset(
        check.label for check in checks if (check.origin or "").startswith("generated")
    )
    return labels if len(labels) < len(checks) else frozenset()


def _may_share(checks: Sequence[Check], sandboxed: bool) -> bool:
    """The proof of purity is not made for hostile code, which is what the sandbox is for."""
    return not sandboxed and all(check.action.is_contained() for check in checks)


def _leaves_no_trace(source: str) -> bool:
    """Stricter than the gate: a method's `self` could be made anything, and NumPy stays loaded."""
    return "class" not in source and "numpy" not in source and is_pure(source)


def _runs(runner: Runner, yardstick: Yardstick, source: str) -> list[Run]:
    """Up to the first variant in which it does not load."""
    built, runs = Build(source, yardstick.like.path), []
    loaded = program(built, yardstick.like, yardstick.jobs[0][0].program.entry, runner.read)
    pure = loaded.source is not None and _leaves_no_trace(source)
    for job, checks in yardstick.jobs:
        own = replace(job, program=with_tests(loaded, checks), pure=job.pure and pure)
        runs.append(observe(runner, own, checks))
        if not runs[-1].loaded:
            break
    return runs


def grade_candidate(runner: Runner, candidate: Candidate) -> Judgement:
    """Raises `HarnessError`."""
    yardstick = candidate.yardstick
    runner.dependencies |= yardstick.dependencies
    if candidate.text is None:
        return _unloaded(yardstick, f"it is over the limit of {yardstick.longest:,} characters")
    if not candidate.text.strip():
        return _unloaded(yardstick, "the answer is empty")
    prompt = yardstick.prompt if candidate.continues else ""
    entry, is_module = yardstick.jobs[0][0].program.entry, not candidate.continues
    source = module_of(candidate.text, prompt, entry, yardstick.landmarks, is_module=is_module)
    with confined(runner, yardstick.files, graded=True):
        try:
            runs = _runs(runner, yardstick, source)
        except HarnessError as error:
            if error.machine or not _breaks_it_again(runner, yardstick, source, error):
                raise
            reason = f"it breaks the harness each time; known code does not: {error}"
            return _unloaded(yardstick, reason)
    if not runs[-1].loaded:
        return _unloaded(yardstick, runs[-1].load.detail)
    observed = _observed(runs)
    failed = [seen for seen in observed if not seen.passed]
    twins = (name for name, known in yardstick.known.items() if _alike(observed, known))
    return Judgement(
        passed=not failed,
        failed=list(dict.fromkeys(seen.check.label for seen in failed)),
        loaded=True,
        behaves_as=next(twins, None) if failed else None,
        reason=failed[0].reason() if failed else None,
    )


def _unloaded(yardstick: Yardstick, reason: str) -> Judgement:
    labels = dict.fromkeys(check.label for _, checks in yardstick.jobs for check in checks)
    return Judgement(
        passed=False, failed=list(labels), loaded=False, behaves_as=None, reason=reason
    )


def _breaks_it_again(
    runner: Runner, yardstick: Yardstick, source: str, error: HarnessError
) -> bool:
    """Whether known code runs, and the candidate then meets the very same fault.

    One candidate must not end the batch, but only this shows that the fault is its own doing.
    """
    _runs(runner, yardstick, yardstick.like.source)
    try:
        _runs(runner, yardstick, source)
    except HarnessError as again:
        return again.args == error.args
    return False


def _alike(observed: Sequence[Observation], known: Sequence[Outcome]) -> bool:
    def same(seen: Observation, other: Outcome) -> bool:
        outcome, near = seen.outcome, seen.check.tolerance or Tolerance()
        if outcome.kind != other.kind or outcome.classes[:1] != other.classes[:1]:
            return False
        return not difference(outcome.value, other.value, near.abs, near.rel)

    return len(observed) == len(known) and all(map(same, observed, known))

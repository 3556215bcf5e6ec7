"""`attempts`: changes around the fault that mend some of it, and stay wrong."""

import difflib
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, islice

from faultbook.authoring import additions
from faultbook.authoring.subjects import subject_of
from faultbook.errors import BaselineError, InputError
from faultbook.execution.jobs import Outcome
from faultbook.execution.observations import Observation, observe, program
from faultbook.execution.runner import Runner
from faultbook.gate.evidence import Bench, Evidence, examine
from faultbook.gate.rules import run_problems
from faultbook.gate.sealing import seal_text
from faultbook.mutation.operators.generation import generate
from faultbook.records.builds import Build, is_python, read_text
from faultbook.records.document import implementation_document
from faultbook.records.files import locked, rewrite_file
from faultbook.records.model import Case, Edit, Implementation
from faultbook.records.rewrite import RecordText
from faultbook.search.calls.baseline import CallBaseline, RepairFault
from faultbook.search.calls.reductions import shrink_witness
from faultbook.search.calls.trials import TRIAL_SECONDS
from faultbook.search.calls.witnesses import Candidate, Grade, Witness, rot_class
from faultbook.search.rounds import Search
from faultbook.syntax.differences import edits_between, hunks, patched

_MAX_PROPOSALS = 400


@dataclass
class Proposal:
    build: Build
    operator: str
    reach: int
    """Lines between its change and the fault."""
    distance: float
    """How much text lies between it and the nearer of the failure and the repair."""
    mends: list[str] = field(default_factory=list)
    """The checks that the failure fails, and it passes."""
    fails: list[str] = field(default_factory=list)
    breaks: list[str] = field(default_factory=list)
    """Those of `fails` that the failure passes."""
    misses: list[int] = field(default_factory=list)
    """The variants that don't catch it."""
    witness: Witness | None = None
    """Set for a hole, which passes every check."""
    name: str = ""
    edits: tuple[Edit, ...] = ()

    @property
    def why(self) -> str:
        if self.witness:
            call = self.witness.call.text(self.witness.subject.entry, 60)
            return f"It passes the checks that catch the failure, but is wrong on {call}."
        return f'It mends "{self.mends[0]}", but fails "{self.fails[0]}".'


def _near(source: str, other: str, path: str) -> Iterator[tuple[str, str, int]]:
    """The mutants of `source` that lie 0 or 1 lines from where it differs from `other`."""
    lines: set[int] = set()
    for start, end, _ in hunks(source, other):
        # An insertion has no line of its own, so the two around it stand for it.
        lines.update(range(start + 1, end + 1) if start < end else (start, start + 1))
    for mutant in generate(source, path):
        for reach in (0, 1):
            if lines.intersection(range(mutant.first_line - reach, mutant.last_line + reach + 1)):
                yield mutant.operator, mutant.apply(source), reach
                break


def _all_proposals(runner: Runner, repair: Build, failure: Build) -> Iterator[Proposal]:
    """Parts of the fix, changes to the failure, and slips in the fix."""
    files: dict[str | None, tuple[str, str]] = {
        name: (read_text(name, runner.read, python=is_python(name)), text)
        for name, text in failure.others.items()
    }
    if repair.source != failure.source:
        files[None] = repair.source, failure.source
    for path, (fixed, broken) in files.items():
        steps = hunks(broken, fixed)
        some = (list(c) for n in range(1, len(steps)) for c in combinations(steps, n))
        found = [("partial", patched(broken, mutant), 0) for mutant in islice(some, 30)]
        if len(files) > 1:
            found.append(("partial", fixed, 0))
        if path is None or is_python(path):
            found += [*_near(broken, fixed, "failure.py"), *_near(fixed, broken, "repair.py")]
        for operator, text, reach in found:
            distance = min(_distance(text, broken), _distance(text, fixed) + 2)
            if path is None:
                yield Proposal(replace(failure, source=text), operator, reach, distance)
            else:
                others = {**failure.others, path: text}
                others = {p: text for p, text in others.items() if text != files[p][0]}
                yield Proposal(replace(failure, others=others), operator, reach, distance)


def _distance(one: str, other: str) -> float:
    """Characters that differ. Dropping code or putting None in is a poor imitation of a fix."""
    total = 0.0
    for start, end, new in hunks(other, one):
        old, text = "\n".join(other.split("\n")[start:end]), "\n".join(new)
        steps = difflib.SequenceMatcher(None, old[:500], text[:500]).get_opcodes()
        total += sum(max(b - a, d - c) for step, a, b, c, d in steps if step != "equal")
        total += 30 * sum(text.count(word) > old.count(word) for word in ("None", "XX", "pass"))
    return total


def _mishap(outcome: Outcome) -> str | None:
    return "timeout" if outcome.kind == "timeout" else rot_class(outcome)


def _judge(
    bench: Bench, repair: Build, proposal: Proposal, failures: Sequence[Observation]
) -> bool:
    """Fills in how it does on the checks. False if it is no attempt at all."""
    case, runner = bench.case, bench.runner
    loaded = program(proposal.build, repair, case.contract.entry, runner.read)
    failing, failed = {failure.check.label for failure in failures}, set[str]()
    usual = {_mishap(failure.outcome) for failure in failures} | {None}
    for number, checks in bench.variants.items():
        job = bench.timing.job(loaded, checks, TRIAL_SECONDS)
        run = observe(runner, replace(job, seconds_after_timeout=0.02), checks)
        mishaps = {
            _mishap(observation.outcome) for observation in run.observations if observation.caught
        }
        # A hang or a mistyped name that the failure does not have fools nobody.
        if not run.loaded or not mishaps <= usual:
            return False
        caught = {observation.check.label for observation in run.observations if observation.caught}
        if not caught:
            proposal.misses.append(number)
        failed |= caught
    proposal.fails = [label for label in case.checks if label in failed]
    proposal.mends = [label for label in case.checks if label in failing - failed]
    proposal.breaks = [label for label in proposal.fails if label not in failing]
    return bool(proposal.mends)


def _edits(runner: Runner, repair: Build, built: Build) -> tuple[Edit, ...]:
    found = [edits_between(repair.source, built.source)]
    for path, text in built.others.items():
        live = read_text(path, runner.read, python=is_python(path))
        found.append(edits_between(live, text, path))
    return () if None in found else tuple(edit for edits in found for edit in edits or ())


def _mending(bench: Bench, evidence: Evidence) -> Iterator[Proposal]:
    """The new proposals that mend a check. Where there are too many, the nearest are tried."""
    repair, failure = evidence.builds["repair"], evidence.builds["failure"]
    runs = evidence.runs["failure"].values()
    failures = [
        observation for run in runs for observation in run.observations if observation.caught
    ]
    known = set(map(_squeezed, evidence.builds.values()))
    proposed = _all_proposals(bench.runner, repair, failure)
    for proposal in sorted(proposed, key=lambda p: (p.reach, p.distance))[:_MAX_PROPOSALS]:
        if (text := _squeezed(proposal.build)) not in known:
            known.add(text)
            if _judge(bench, repair, proposal, failures):
                yield proposal


def propose(
    runner: Runner, case: Case, *, limit: int, budget: float, seed: int
) -> tuple[list[Proposal], list[RepairFault]]:
    """Best first: holes, then those that mend most and break least. No two behave alike."""
    evidence = examine(runner, case)
    if problems := run_problems(case, evidence):
        raise BaselineError(f"{case.id} fails the gate: {problems[0].code}: {problems[0].message}")
    repair, bench = evidence.builds["repair"], Bench(runner, case)
    bench.timing.learn(evidence.runs["repair"].values())
    kept = list(_mending(bench, evidence))
    findings = _find_holes(runner, case, repair, [p for p in kept if not p.fails], budget, seed)
    wrong = [attempt for attempt in kept if attempt.fails or attempt.witness]
    wrong.sort(key=lambda p: (not p.witness, p.reach, bool(p.breaks), len(p.fails), p.distance))
    chosen: dict[object, Proposal] = {}
    for proposal in wrong:
        behaviour = proposal.witness.call.key if proposal.witness else tuple(proposal.fails)
        if behaviour not in chosen and len(chosen) < limit:
            proposal.edits = _edits(runner, repair, proposal.build)
            stem = f"{'hole' if proposal.witness else 'near-miss'}-{proposal.operator}"
            taken = [*case.attempts, *(attempt.name for attempt in chosen.values())]
            proposal.name = additions.free_name(stem, taken, "-")
            if proposal.edits:
                chosen[behaviour] = proposal
    return list(chosen.values()), findings


def _squeezed(built: Build) -> str:
    return "".join(repr((built.source, sorted(built.others.items()))).split())


def _find_holes(
    runner: Runner, case: Case, repair: Build, passing: Sequence[Proposal], budget: float, seed: int
) -> list[RepairFault]:
    if not passing or not (subject := subject_of(runner, repair, case)):
        return []
    baseline, began = CallBaseline(subject, seed, patience=2.5), time.monotonic()
    candidates = [Candidate(str(at), attempt.build) for at, attempt in enumerate(passing)]
    for candidate in candidates:
        if not candidate.build.others:
            candidate.focus = subject.instrumented.focus(candidate.build.source)
    Search([baseline], candidates).run(began + 0.8 * budget, rounds=30)
    for proposal, candidate in zip(passing, candidates, strict=True):
        if (
            candidate.witness
            and candidate.witness.grade < Grade.UNSTABLE
            and not candidate.witness.hangs
        ):
            shrink_witness(baseline.oracle, [candidate], began + budget)
            proposal.witness = candidate.witness
    return list(baseline.findings())


def _add(record: RecordText, case: Case, proposal: Proposal) -> None:
    if proposal.witness:
        taken = additions.labels(record)
        checks = additions.checks_for([proposal.witness], f"exposes {proposal.name}", taken)
        additions.add_checks(record, checks)
        labels = [check.label for check in checks]
    else:
        labels = proposal.fails[:1]
    additions.add_to_variants(record, labels, proposal.misses)
    attempt = Implementation(
        proposal.name, edits=proposal.edits, why=proposal.why, raises=case.failure.raises
    )
    entry: dict[str, object] = {proposal.name: implementation_document(attempt)}
    additions.add_entries(record, "attempts", entry)


def write(runner: Runner, case: Case, proposals: Sequence[Proposal]) -> list[str]:
    """Adds those with which the record still passes the gate, and gives their names."""
    before = data = runner.read(case.path)
    written: list[str] = []
    # All at once if they can, since each run of the gate waits for every bug that hangs.
    singly = [[attempt] for attempt in proposals] if len(proposals) > 1 else []
    for group in [proposals, *singly]:
        if len(written) == len(proposals):
            break
        record = RecordText(data, case.path)
        try:
            for proposal in group:
                _add(record, record.case(runner.read), proposal)
            holds = not seal_text(runner, record)["problems"]
        except InputError as error:
            raise InputError(
                f"the attempts can't be placed here: {error.message}", case.path
            ) from None
        if holds:
            data = record.data()
            written += [attempt.name for attempt in group]
    with locked(runner.project):
        rewrite_file(runner.project.root / case.path, before, data)
    return written

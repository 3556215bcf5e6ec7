"""Proving that a mended record guards what it did: the same checks catch each bad version."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace

from faultbook.errors import HarnessError, InputError
from faultbook.execution.observations import Run
from faultbook.execution.runner import Runner
from faultbook.gate.evidence import Evidence, examine
from faultbook.gate.relapses import Relapse
from faultbook.gate.rules import Problem, relapse_problem, run_problems, title
from faultbook.history.update.past import Past
from faultbook.records.builds import Build
from faultbook.records.edits import matches
from faultbook.records.model import Case, Implementation
from faultbook.syntax.differences import same_code
from faultbook.vcs.snapshots import checked_out

Catches = Mapping[str, frozenset[str]]
"""By a check's label, the bad versions that it catches. A check that is not known is absent."""


def _labels(runs: Mapping[int, Run], *, caught: bool) -> set[str]:
    seen = (each for run in runs.values() for each in run.observations)
    return {each.check.label for each in seen if (each.caught if caught else each.passed)}


def catches(case: Case, evidence: Evidence) -> Catches:
    """Of the checks that the repair passes."""
    passed = _labels(evidence.runs.get("repair", {}), caught=False)
    caught = {bad.name: _labels(evidence.runs.get(bad.name, {}), caught=True) for bad in case.bad}
    return {
        label: frozenset(name for name, labels in caught.items() if label in labels)
        for label in passed
    }


def evidence_at(past: Past, case: Case) -> Evidence:
    """Runs the record on the project as it was. Empty if it does not hold there."""
    try:
        with (
            checked_out(past.revision) as root,
            closing(Runner(replace(past.project, root=root))) as runner,
        ):
            evidence = examine(runner, case)
    except (InputError, HarnessError):
        return Evidence()
    sound = all(each.code == "check-not-run" for each in run_problems(case, evidence))
    return evidence if sound else Evidence()


@dataclass(frozen=True)
class Proof:
    """A mended record, with what it did today."""

    case: Case
    evidence: Evidence

    def drift(self, before: Catches, forced: frozenset[str]) -> Iterator[Problem]:
        """More checks may catch a bug than did, unless that shows later code to have been lost."""
        now = catches(self.case, self.evidence)
        for bad in self.case.bad:
            known = [label for label in self.case.checks if label in before]
            gone = [each for each in known if bad.name in before[each] - now[each]]
            new = [each for each in known if bad.name in now[each] - before[each]]
            if gone:
                message = (
                    f'"{gone[0]}" caught {title(bad.name)} when the record was sealed, and would '
                    "now let it pass."
                )
                yield Problem("not-caught", message, bad.line)
            elif new and bad.name in forced:
                message = (
                    f"{title(bad.name)} can only be put back by overwriting later code. It then "
                    f'fails "{new[0]}" too, so it is no longer the same bug.'
                )
                yield Problem("stale-edit", message, bad.line)


def hidden_relapse(sealed: Case, live: Build | None, past: Past | None) -> Problem | None:
    """One that running can't show, because the tests were changed to suit the bug."""
    if live is None or live.path is None:
        return None
    digests = sealed.digests.implementations if sealed.digests else {}
    for bad in sealed.bad:
        start = _stands_in(live.source, bad, sealed.repair, past) if past else None
        if start is not None or digests.get(bad.name) == live.digest:
            relapse = Relapse(bad.name, live.path, live.source.count("\n", 0, start or 0) + 1)
            return relapse_problem(sealed, relapse, "The record is not sealed over it.")
    return None


def _stands_in(source: str, bad: Implementation, repair: Implementation, past: Past) -> int | None:
    """Where the bad version's edits have been made to today's source, if they have."""
    then, built = past.build(repair, repair), past.build(bad, repair)
    if then is None or built is None or built.others or same_code(then.source, built.source):
        return None
    places = [matches(source, edit.new, python=True) for edit in bad.edits]
    start = next((spans[0][0] for spans in places if spans), 0)
    if same_code(source, built.source):
        return start
    # An edit that only adds to its `old` still applies where it has been made.
    made = [
        matches(edit.new, edit.old, python=True)
        and len(spans) > len(matches(then.source, edit.new, python=True))
        and len(matches(source, edit.old, python=True)) == 1
        for edit, spans in zip(bad.edits, places, strict=True)
    ]
    return start if made and all(made) else None

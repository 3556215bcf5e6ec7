"""`bug-returned`, from the records that the base has."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from faultbook.errors import InputError
from faultbook.execution.observations import Run
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.evidence import Bench
from faultbook.history.review.comparison import ProjectAtBase
from faultbook.history.review.diff import Diff, Edit
from faultbook.history.review.edited_tests import parsed
from faultbook.history.review.findings import Finding
from faultbook.history.review.history import returned_at
from faultbook.history.review.sessions import symptom
from faultbook.records.builds import BuildError, build
from faultbook.records.reader import load_case
from faultbook.values.display import one_line, show
from faultbook.vcs.changes import text_or_empty

_WHOLE = 10_000


class Relapse(NamedTuple):
    case: str
    title: str
    commit: str | None
    file: str
    functions: Sequence[str]
    check: str
    reason: str


def _failed(runs: Mapping[int, Run]) -> dict[str, tuple[str, str]]:
    """How each check fails, and why in words."""
    return {
        seen.check.label: (symptom(seen.outcome) + show(seen.outcome.value, _WHOLE), seen.reason())
        for run in runs.values()
        for seen in run.observations
        if seen.caught
    }


def _relapse(at_base: ProjectAtBase, runner: Runner, path: str) -> Relapse | None:
    """A check that passes at the base must now fail just as it does on the known bug."""
    with contextlib.suppress(InputError, BuildError):  # `check` says what is wrong with a record
        case = load_case(path, at_base.read)
        bench = Bench(runner, case)
        live = bench.build(case.repair)
        if not live.path or not (now := _failed(bench.run_repair(live))):
            return None
        before = _failed(bench.run(build(case.repair, case.repair, at_base.read), live))
        for bad in case.bad:
            built = build(bad, case.repair, at_base.read)
            known = _failed(bench.run(built, live))
            for check in (x for x in now if x not in before and now[x] == known.get(x)):
                fixed = parsed(live.path, text_or_empty(live.path, at_base.read))
                edits = Diff([fixed], [parsed(live.path, built.source)]).edits
                names = [edit.new.name for edit in edits]
                commit = (case.origin or {}).get("commit")
                commit = str(commit) if commit else None
                return Relapse(case.id, case.title, commit, live.path, names, check, now[check][1])
    return None


def returned_bugs(
    engine: Engine, at_base: ProjectAtBase, records: Sequence[str], diff: Diff
) -> Iterator[tuple[Finding, Sequence[Edit]]]:
    """Each with the changes that it accounts for."""
    for _, relapse in engine.map(partial(_relapse, at_base), records):
        if not relapse:
            continue
        edits = [x for x in diff.edits if x.new.path == relapse.file]
        edits = [x for x in edits if x.new.name in relapse.functions]
        file, line = returned_at(edits, diff, relapse.file)
        name = f"bug-returned:{relapse.commit[:7] if relapse.commit else relapse.case}"
        fixed = f", which commit {relapse.commit[:7]} fixed" if relapse.commit else ""
        finding: Finding = {
            "id": name,
            "kind": "bug-returned",
            "blocking": True,
            "file": file,
            "line": line,
            "message": f'The bug of {relapse.case} is back: "{relapse.title}"{fixed}.',
            "evidence": f'Its check "{relapse.check}" fails just as it does with that bug: '
            f"{one_line(relapse.reason, 200)}",
            "next_step": "Restore the fix.",
        }
        if relapse.commit:
            finding["commit"] = relapse.commit
        yield finding, edits

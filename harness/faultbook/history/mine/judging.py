"""One likely fix, from its commit to its status. This is the task that an executor runs."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TypedDict

from faultbook.execution.runner import Runner
from faultbook.execution.workspace.interpreter import interpreter
from faultbook.execution.workspace.layout import is_product, is_script
from faultbook.execution.workspace.tree import project_files
from faultbook.gate.evidence import examine
from faultbook.gate.rules import run_problems
from faultbook.history.carry import Lost, NothingToCarry
from faultbook.history.fixes.catching import BugBench, Catch, Catcher
from faultbook.history.fixes.fix import Fix, PutBack, product_changes, put_back, read_fix
from faultbook.history.fixes.recording import sealed_record
from faultbook.history.fixes.regressions import RegressionTests, function_of
from faultbook.history.fixes.reviving import revive
from faultbook.history.fixes.sessions import SuiteToday, require_reach
from faultbook.history.mine import holes, portability
from faultbook.history.report_types import MinedCommit, MinedStatus
from faultbook.records.builds import build, is_python
from faultbook.records.reader import load_case
from faultbook.secrets.masking import mask
from faultbook.vcs.changes import text_or_empty
from faultbook.vcs.history import CommitHeading
from faultbook.vcs.lineage import Lineage

_lineage = lru_cache(maxsize=1)(Lineage)
_NOT_SOUGHT = holes.Hole("no difference was sought, as the budget is 0")


@dataclass(frozen=True)
class Dig:
    """What is the same for every commit of a run."""

    tests: tuple[str, ...]
    today: SuiteToday | None
    """None if the project has no tests."""
    budget: float
    write: bool


@dataclass(frozen=True)
class LikelyFix:
    heading: CommitHeading
    record: str | None
    """The path of the record that has this commit as its origin."""
    named: bool = False
    """The user has asked for this very commit, so it is never skipped."""


class Judged(TypedDict):
    entry: MinedCommit
    record: str | None
    """The text of a new record."""


def case_id(commit: str) -> str:
    return f"FIX-{commit[:7]}"


def record_path(commit: str) -> str:
    return f"cases/{case_id(commit)}.yaml"


def plain_entry(heading: CommitHeading, status: MinedStatus, reason: str | None) -> MinedCommit:
    return {
        "commit": heading.id,
        "subject": heading.subject,
        "status": status,
        "reason": reason,
        "case": None,
        "caught_by": [],
        "diff": None,
        "witness": None,
    }


def judge_fix(dig: Dig, runner: Runner, likely: LikelyFix) -> Judged:
    heading = likely.heading
    if likely.record and (entry := _guarded_by_record(runner, heading, likely.record)):
        return {"entry": entry, "record": None}
    fix, write = read_fix(runner.project, heading.id), dig.write and not likely.record
    try:
        return _judge(dig, runner, fix, write, named=likely.named)
    except NothingToCarry:
        reason = "it only adds definitions, or changes what has no effect, such as type hints"
        reason = reason if product_changes(fix) else "it changes no code, tests and tooling aside"
        status: MinedStatus = "gone" if likely.named else "skipped"
        return {"entry": plain_entry(heading, status, reason), "record": None}
    except Lost as loss:
        if revival := revive(runner, fix, _lineage(runner.project), dig.tests, dig.today):
            return _guarded(revival.bench, heading, revival.catch, write)
        return {"entry": plain_entry(heading, "gone", str(loss)), "record": None}


def _guarded_by_record(runner: Runner, heading: CommitHeading, path: str) -> MinedCommit | None:
    """A record of live code guards its bug as well as a test does, if it still holds."""
    case = load_case(path, runner.read)
    evidence = examine(runner, case)
    if not case.repair.file or run_problems(case, evidence):
        return None
    observed = [each for run in evidence.runs["failure"].values() for each in run.observations]
    caught = [each.check.pytest or each.check.label for each in observed if each.caught]
    entry = plain_entry(heading, "guarded", None)
    return {**entry, "case": case.id, "caught_by": list(dict.fromkeys(caught))}


def _judge(dig: Dig, runner: Runner, fix: Fix, write: bool, *, named: bool) -> Judged:
    lineage, heading = _lineage(runner.project), fix.commit.heading
    bug = put_back(product_changes(fix), lineage, fix.id)
    bench = BugBench(runner, bug)
    catch = Catcher(bench, RegressionTests(fix, lineage), dig.tests, dig.today).catch()
    if catch:
        return _guarded(bench, heading, catch, write)
    paths = list(bench.program(bug.failure).files)
    if not named and all(is_script(runner.project, path) for path in paths):
        reason = f"it changes {bug.path}, which is in no package, and outside the source"
        return {"entry": plain_entry(heading, "skipped", reason), "record": None}
    if dig.today:
        require_reach(runner, paths, dig.today)
    hole = holes.look_into(runner, bug, dig.budget, dig.tests) if dig.budget else _NOT_SOUGHT
    entry = plain_entry(heading, "unguarded", hole.reason)
    if bench.unusable:
        names = ", ".join(map(function_of, bench.unusable))
        entry["reason"] = f"{hole.reason}. Left out, as failing or skipped today: {names}"
    entry["diff"], entry["witness"] = holes.diff(runner, bug), hole.witness
    if not hole.witness and (elsewhere := _elsewhere(runner, heading, bug)):
        entry["reason"], entry["elsewhere"] = f"{entry['reason']}. But {elsewhere}", True
    return {"entry": entry, "record": None}


def _elsewhere(runner: Runner, heading: CommitHeading, bug: PutBack) -> str | None:
    project, built = runner.project, build(bug.failure, bug.repair, runner.read)
    changed = {bug.path: built.source, **built.others}
    texts = [(text_or_empty(path, project.read), text) for path, text in changed.items()]
    paths = (path for path in project_files(project) if is_python(path) and is_product(path))
    modules = (text_or_empty(path, project.read) for path in paths)
    return portability.concerns(heading.title, texts, modules, interpreter(project.python).version)


def _guarded(bench: BugBench, heading: CommitHeading, catch: Catch, write: bool) -> Judged:
    entry = plain_entry(heading, "guarded", None)
    entry["caught_by"], entry["diff"] = (
        list(map(mask, catch.tests)),
        holes.diff(bench.runner, bench.bug),
    )
    if not catch.alone:
        entry["reason"] = "its tests fail only among the others, so it can have no record"
    elif write:
        name = case_id(heading.id)
        try:
            record = sealed_record(bench, heading, catch.alone, name, record_path(heading.id))
        except Lost as loss:
            entry["reason"] = str(loss)
        else:
            return {"entry": {**entry, "case": name}, "record": record.data().decode()}
    return {"entry": entry, "record": None}

"""Going through a history: picking the likely fixes, judging them in parallel, writing records."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from faultbook.execution.jobs import BARE
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.workspace.layout import is_product
from faultbook.execution.workspace.tree import project_files
from faultbook.history.fixes.sessions import SuiteToday, run_today
from faultbook.history.mine import picking
from faultbook.history.mine.judging import (
    Dig,
    Judged,
    LikelyFix,
    judge_fix,
    plain_entry,
    record_path,
)
from faultbook.history.report_types import MinedCommit, MineReport
from faultbook.records.catalogue import Catalogue
from faultbook.records.files import create_file, locked
from faultbook.records.project import Project
from faultbook.secrets.masking import mask
from faultbook.vcs.history import LogEntry, is_shallow, read_log

_SHALLOW = "this clone is shallow, so older fixes are missing. `git fetch --unshallow` brings them."


@dataclass(frozen=True)
class MineRequest:
    span: str = "all"
    limit: int | None = None
    tests: tuple[str, ...] = ()
    budget: float = 3.0
    write: bool = False


@dataclass(frozen=True)
class MineWatcher:
    begin: Callable[[str, int], None]
    """Takes the name of a phase, and how many steps it has."""
    judged: Callable[[MinedCommit], None]


def _records_by_commit(project: Project) -> dict[str, str]:
    catalogue = Catalogue(project)
    cases = map(catalogue.load, catalogue.select(required=False))
    origins = ((each.origin.get("commit"), each.path) for each in cases if each.origin)
    return {commit: path for commit, path in origins if isinstance(commit, str)}


def _code_digest(project: Project, modules: Sequence[str]) -> str:
    """Carrying a change may read any module, so a result holds only while all stay the same."""
    digest = hashlib.sha256()
    for path in modules:
        digest.update(os.fsencode(path) + hashlib.sha256(project.read(path)).digest())
    return digest.hexdigest()


def _today(sources: tuple[str, ...], runner: Runner, tests: tuple[str, ...]) -> SuiteToday | None:
    return run_today(runner, tests, sources)


def _judged(
    engine: Engine,
    request: MineRequest,
    fixes: Sequence[LikelyFix],
    report: MineReport,
    watcher: MineWatcher,
) -> Iterator[tuple[LikelyFix, Judged]]:
    project, tests = engine.project, tuple(report["tests"]) or BARE
    files = (path for path in project_files(project) if path.endswith(".py"))
    modules = [path for path in files if (project.root / path).is_file()]
    code = _code_digest(project, modules)
    watcher.begin("Running the tests", 0)
    task = partial(_today, tuple(filter(is_product, modules)))
    [(_, today)] = engine.map(task, [tests], key=lambda _: f"mine-today {code} {tests}")
    if not today:
        tests = ()
        report["notes"].append("no pytest tests were found. Name them with --tests.")
    elif failing := today["failing"]:
        more = f" and {len(failing) - 1:,} more" if failing[1:] else ""
        report["notes"].append(f"left out, since they fail today: {mask(failing[0])}{more}.")
    watcher.begin("Putting bugs back", len(fixes))
    dig = Dig(tests, today, request.budget, request.write)
    setting = f"{code} {tests} {today and today['failing']} {request.budget} {request.write}"

    def key(fix: LikelyFix) -> str:
        return f"mine {fix.heading.id} {fix.record} {fix.named} {setting}"

    yield from engine.map(partial(judge_fix, dig), fixes, key=key)


def _named(span: str, log: Sequence[LogEntry]) -> str | None:
    """The commit that the user has singled out. A branch or a tag stands for a whole history."""
    if span == "all" or not log:
        return None
    newest, (start, dots, end) = log[0].heading.id, span.partition("..")
    if dots:  # `A~1..A` holds more than one commit if A is a merge
        is_single = len(log) == 1 or start in (f"{end}~1", f"{end}~", f"{end}^")
    else:
        is_single = len(log) == 1 or newest.startswith(span) or "~" in span or "^" in span
    return newest if is_single else None


def mine(engine: Engine, request: MineRequest, watcher: MineWatcher) -> MineReport:
    project = engine.project
    log = read_log(project, "HEAD" if request.span == "all" else request.span, request.limit)
    named = _named(request.span, log)
    objections, records = picking.objections(project, log), _records_by_commit(project)
    report: MineReport = {
        "format": 1,
        "tests": list(request.tests or project.tests),
        "commits": [],
        "written": [],
        "notes": [_SHALLOW] if is_shallow(project) else [],
    }
    headings = [entry.heading for entry in log]
    entries = {each.id: plain_entry(each, "skipped", objections[each.id]) for each in headings}
    fixes = [
        LikelyFix(each, records.get(each.id), each.id == named)
        for each in headings
        if objections[each.id] is None or each.id in records or (each.id == named and each.parents)
    ]
    if named:  # until it is judged, which takes a parent
        entries[named]["status"] = "gone"
    for fix, judged in _judged(engine, request, fixes, report, watcher) if fixes else ():
        entry = entries[fix.heading.id] = judged["entry"]
        if judged["record"]:
            _write(project, entry, judged["record"], report)
        watcher.judged(entry)
    report["commits"] = list(entries.values())
    report["written"].sort()
    return report


def _write(project: Project, entry: MinedCommit, text: str, report: MineReport) -> None:
    path = record_path(entry["commit"])
    if os.path.lexists(project.root / path):
        entry["case"], entry["reason"] = None, f"{path} exists already, and was left alone"
    else:
        with locked(project):
            create_file(project.root / path, text.encode(), force=False)
        report["written"].append(path)

"""The latest results: a run's verdicts, joined with the earlier ones that it does not replace."""

import contextlib
from functools import cache

from faultbook.gate.report import json_bytes
from faultbook.mutation import stryker
from faultbook.mutation.fingerprint import changes_since
from faultbook.mutation.scope import Scope
from faultbook.mutation.stryker import FileEntry, MutantEntry, MutationReport
from faultbook.records.files import write_file
from faultbook.records.project import Project


def remember(project: Project, report: MutationReport) -> None:
    with contextlib.suppress(OSError):  # a project that can't be written to still gets its result
        write_file(project.cache_folder() / stryker.LATEST, json_bytes(joined(project, report)))


def joined(project: Project, report: MutationReport) -> MutationReport:
    """Each verdict keeps the scope of its own run, so an old one never passes for a new one."""
    old, scope = stryker.latest(project), report.get("scope")
    join = _Join(project, [scope, *(stryker.scopes(old) if old else ())])
    files = {key: _one_run_older(file) for key, file in old["files"].items()} if old else {}
    left_out = dict(old.get("leftOut", {})) if old else {}
    if scope and not (scope["omitted"] or scope["chosenBy"]):  # all the rest is history
        files, left_out = {key: files[key] for key in report["files"] if key in files}, {}
    for key, file in report["files"].items():
        files[key] = join.file(files.get(key), file)
        left_out.pop(key, None)
        if any(map(stryker.has_verdict, file["mutants"])):
            files[key]["arguments"] = report["config"].get("arguments", [])
    left_out |= report.get("leftOut", {})
    kept = report.copy()
    kept["files"] = {key: files[key] for key in sorted(files) if key not in left_out}
    kept["leftOut"] = left_out
    scopes = join.still_used(kept)
    kept["earlierScopes"] = [earlier and {**earlier, "omitted": []} for earlier in scopes[1:]]
    if old and scopes[1:]:
        kept["testFiles"] = old["testFiles"] | report["testFiles"]
    kept["config"] = {
        "failUnder": report["config"]["failUnder"],
        "arguments": report["config"].get("arguments", []),
        "sampled": _is_one_sample(kept),
    }
    return stryker.finish(kept)


def _one_run_older(file: FileEntry) -> FileEntry:
    return {**file, "mutants": [{**old, "run": old.get("run", 0) + 1} for old in file["mutants"]]}


def _is_one_sample(report: MutationReport) -> bool:
    """Samples of the same mutants add up to a larger one. A chosen verdict would bias it."""
    if not any(map(stryker.is_partial, report["files"].values())):
        return False
    scopes = stryker.scopes_in_use(report)
    drawn = [scope for scope in scopes if scope and scope["sample"] and not scope["chosenBy"]]
    populations = {(scope["measure"], *scope["covered"]) for scope in drawn}
    return len(drawn) == len(scopes) and len(populations) == 1


class _Join:
    def __init__(self, project: Project, scopes: list[Scope | None]) -> None:
        """The new run's scope is the first."""
        self._project, self._scopes = project, scopes
        self._holds = cache(self._would_be_repeated)

    def _would_be_repeated(self, run: int) -> bool:
        """Whether the new run had the same code, tests and options as that one."""
        new, old = self._scopes[0], self._scopes[run]
        alike = new and old and new["measure"] == old["measure"]
        return bool(alike and old and not changes_since(self._project, old))

    def file(self, before: FileEntry | None, file: FileEntry) -> FileEntry:
        # Copies, since `finish` marks them anew, and the report itself is still to be shown.
        fresh: list[MutantEntry] = [mutant.copy() for mutant in file["mutants"]]
        for mutant in fresh:
            mutant.pop("new", None)
        entry: FileEntry = {**file, "mutants": fresh}
        scope = self._scopes[0]
        # A run of chosen mutants adds to the picture. Any other gives a new one.
        is_addition = stryker.is_partial(file) and (not scope or bool(scope["chosenBy"]))
        if not before:
            return entry
        if before["source"] != file["source"]:
            if not is_addition:
                return entry
            # The earlier mutants have no place in the new text.
            return {**entry, "superseded": True} if fresh else before
        earlier = [old for old in before["mutants"] if is_addition or self._holds(old["run"])]
        merged = {mutant["id"]: mutant for mutant in earlier}
        # A verdict that is only repeated stays with the matrix or the sample that it is part of.
        keeps = (before["matrix"] or is_addition) and not file["matrix"]
        for mutant in fresh:
            if self._is_news(mutant, merged.get(mutant["id"]), keeps):
                merged[mutant["id"]] = mutant
        entry["mutants"] = list(merged.values())
        judged = filter(stryker.has_verdict, entry["mutants"])
        matrices = [(before if "run" in mutant else file)["matrix"] for mutant in judged]
        entry["matrix"] = all(matrices) if matrices else file["matrix"]
        if earlier:
            entry["totalMutants"] = max(one.get("totalMutants", 0) for one in (before, file))
            entry["arguments"] = before.get("arguments", [])
        if is_addition and before.get("superseded") and stryker.is_partial(entry):
            entry["superseded"] = True
        return entry

    def _is_news(self, mutant: MutantEntry, old: MutantEntry | None, keeps: bool) -> bool:
        if not old or not stryker.has_verdict(mutant):
            return not old
        return not (keeps and old["status"] == mutant["status"] and self._holds(old["run"]))

    def still_used(self, report: MutationReport) -> list[Scope | None]:
        """The new run's scope, and those that a mutant is from. It numbers them anew."""
        runs = sorted({0, *(mutant.get("run", 0) for mutant in stryker.mutants(report))})
        for mutant in stryker.mutants(report):
            if "run" in mutant:
                mutant["run"] = runs.index(mutant["run"])
        return [self._scopes[run] for run in runs]

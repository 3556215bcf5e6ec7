"""Keeping a suite's findings across an edit that can't have changed them.

A run that never entered a function goes the same way whatever that function's body is. So each
finding is stored with the functions that its runs entered, and with the edition of the project's
Python files on which they ran. All else that they read is left to the cache.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple, TypedDict

from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.dependencies import digest
from faultbook.execution.scheduling.engine import Engine
from faultbook.mutation.findings import Finding
from faultbook.mutation.groundwork import Ground
from faultbook.mutation.mutants import position
from faultbook.mutation.rerun.outlines import HEADER, OUTLINE, Anchor, Outline
from faultbook.mutation.trial import Assignment, Examiner, Trial

_TEXT = "*"
"""As a part of a file: all of it."""
_PLACE = re.compile(r"(?P<path>[^\s(\"']+\.py)(?P<between>:|\"?, line )(?P<line>\d+)")

Parts = dict[str, set[str]]
"""By path."""


class _Edition(TypedDict):
    digests: dict[str, dict[str, str]]
    """By path, and then by part."""
    tests: list[str]
    """The bare names of the test functions."""


class _Evidence(NamedTuple):
    findings: list[Finding]
    dependencies: set[str]
    parts: Parts | None
    """What the runs entered or read as text. None if one ended without saying."""
    faulted: bool


class _Entry(TypedDict):
    edition: str
    parts: dict[str, list[str]]
    findings: Sequence[Sequence[Any]]
    anchors: dict[str, Anchor]
    """For each place that a reason names."""
    tests: str | None
    """Stands for the tests that were to be run, unless one that kills is enough."""


def _examine(examiner: Examiner, runner: Runner, work: Assignment) -> _Evidence:
    runner.visits = []
    findings = examiner(runner, work)
    visits, runner.visits = runner.visits, None
    parts: Parts = {}
    for visited in filter(None, visits):
        for path, names in visited["entered"].items():
            parts.setdefault(path, set()).update(names)
        for path in visited["read"]:
            parts.setdefault(path, set()).add(_TEXT)
    known = bool(visits) and all(visits)
    return _Evidence(findings, runner.dependencies, parts if known else None, runner.faulted)


class _Memory:
    """The findings of one suite."""

    def __init__(self, engine: Engine, ground: Ground, matrix: bool) -> None:
        assert ground.plan.suite
        self._engine, self._matrix = engine, matrix
        self._subject, self._suite = ground.plan.subject, ground.plan.suite
        self._names, self._all_tests = set(self._suite.names), digest(self._suite.names)
        homes = {name.partition("::")[0] for name in self._names} - set(self._subject.sources)
        self._outlines: dict[str, Outline] = {}
        digests = {}
        for path, text in self._texts(ground.dependencies):
            self._outlines[path] = Outline(text, has_tests=path in homes)
            whole = engine.state([f"file:{path}"]) or ""
            digests[path] = self._outlines[path].digests() | {_TEXT: whole}
        self._outlined = {f"file:{path}" for path in self._outlines}
        # A run that starts a subprocess says so itself.
        self._shared = set(ground.dependencies) - {"spawn:"}
        tests = {name.partition("[")[0].rpartition("::")[2] for name in self._names}
        self._edition = _Edition(digests=digests, tests=sorted(tests))
        self._edition_key = digest("edition", self._edition)
        engine.remember(self._edition_key, self._edition, ())
        self._changes = cache(self._changes_since)

    def _texts(self, dependencies: Iterable[str]) -> Iterator[tuple[str, str]]:
        for kind, _, path in (each.partition(":") for each in dependencies):
            if kind == "file" and path.endswith(".py") and not os.path.isabs(path):
                text = self._subject.sources.get(path) or self._engine.python_text(path)
                if text is not None:
                    yield path, text

    def _changes_since(self, edition_key: str) -> Parts | None:
        """None if more has changed than the bodies of functions, and new tests."""
        old: _Edition | None = self._engine.recall(edition_key)
        if not old or old["digests"].keys() != self._outlines.keys():
            return None
        changes: Parts = {}
        for path, before in old["digests"].items():
            now = self._edition["digests"][path]
            changes[path] = {part for part in before | now if before.get(part) != now.get(part)}
            for part in changes[path]:
                # A new test with the name of an old one may override that.
                name = part.removeprefix(HEADER).rpartition(".")[2]
                is_new = part not in before and name not in old["tests"]
                if part == OUTLINE or (part.startswith(HEADER) and not is_new):
                    return None
        return changes

    def _change(self, trial: Trial) -> tuple[Anchor, int, int, str]:
        """What a mutant does and where, in terms that an edit elsewhere does not move."""
        mutant = trial.mutant
        line, column = position(self._subject.sources[trial.key], mutant.start)
        anchor = self._outlines[trial.key].anchor(line)
        return anchor, column, mutant.end - mutant.start, mutant.replacement

    def _key(self, work: Assignment) -> str:
        subject = self._subject
        setting = (subject.program, subject.tests, subject.limits, self._matrix, work.basis)
        party = [(trial.key, trial.mutant.id, self._change(trial)) for trial in work.party]
        return digest("finding", setting, party)

    def _tests(self, work: Assignment, findings: Sequence[Finding]) -> str:
        if any(finding.basis == "whole" for finding in findings):
            return self._all_tests
        reaches = (self._suite.reach(trial.key, trial.mutant) for trial in work.party)
        names = self._suite.names
        return digest([each and (each.fork_at, [names[n] for n in each.tests]) for each in reaches])

    def recall(self, work: Assignment) -> list[Finding] | None:
        entry: _Entry | None = self._engine.recall(self._key(work))
        if not entry or (changes := self._changes(entry["edition"])) is None:
            return None
        if any(not changes[path].isdisjoint(parts) for path, parts in entry["parts"].items()):
            return None
        findings = [Finding(*fields) for fields in entry["findings"]]
        if entry["tests"] is None:
            if not self._names.issuperset(findings[0].killed_by):
                return None
        elif entry["tests"] != self._tests(work, findings):
            return None

        def moved(place: re.Match[str]) -> str:
            if not (anchor := entry["anchors"].get(place[0])):
                return place[0]
            return f"{place['path']}{place['between']}{self._outlines[place['path']].line(*anchor)}"

        return [each._replace(reason=_PLACE.sub(moved, each.reason)) for each in findings]

    def remember(self, work: Assignment, evidence: _Evidence) -> None:
        findings, parts = evidence.findings, self._parts(work, evidence)
        anchors = {}
        for place in (each for finding in findings for each in _PLACE.finditer(finding.reason)):
            if outline := self._outlines.get(place["path"]):
                try:
                    anchors[place[0]] = outline.anchor(int(place["line"]))
                    parts[place["path"]].add(anchors[place[0]][0])
                except (IndexError, ValueError):
                    parts[place["path"]].add(_TEXT)
        first = findings[0]
        one_kill = first.status == "Killed" and first.basis != "whole" and not self._matrix
        entry = _Entry(
            edition=self._edition_key,
            parts={path: sorted(names) for path, names in parts.items() if names},
            findings=findings,
            anchors=anchors,
            tests=None if one_kill else self._tests(work, findings),
        )
        others = (self._shared | evidence.dependencies) - self._outlined
        self._engine.remember(self._key(work), entry, others)

    def _parts(self, work: Assignment, evidence: _Evidence) -> Parts:
        """Those that the findings rest on, besides every outline."""
        parts: Parts = {}
        for path, outline in self._outlines.items():
            entered = (evidence.parts or {}).get(path)
            if evidence.parts is None or (not entered and f"file:{path}" in evidence.dependencies):
                entered = {_TEXT}
            parts[path] = set(entered or ())
            if "native:" in evidence.dependencies:
                parts[path] |= outline.decorated
        for _, key, mutant in work.party:
            outline, source = self._outlines[key], self._subject.sources[key]
            lines = range(mutant.first_line, mutant.last_line + 1)
            parts[key].update(outline.anchor(line)[0] for line in lines)
            shifts = source.count("\n", mutant.start, mutant.end) != mutant.replacement.count("\n")
            if shifts and any(key in finding.reason for finding in evidence.findings):
                parts[key].add(_TEXT)  # the reason's line is the mutant's, so its anchor is wrong
        return parts


class Reuse:
    """Stands between a campaign and its engine. Subjects with records use the plain cache."""

    def __init__(self, engine: Engine, grounds: Sequence[Ground], matrix: bool) -> None:
        self._engine = engine
        alone = len(grounds) == 1 and _is_suite_alone(grounds[0])
        self._memory = _Memory(engine, grounds[0], matrix) if alone else None
        self._tasks: dict[Examiner, Callable[[Runner, Assignment], _Evidence]] = {}

    def map(
        self,
        examiner: Examiner,
        works: Iterable[Assignment],
        key: Callable[[Assignment], str] | None,
    ) -> Iterator[tuple[Assignment, Sequence[Sequence[Any]]]]:
        """Like `Engine.map`, it takes each work only when a lane is about to need one."""
        memory = self._memory
        if not memory:
            yield from self._engine.map(examiner, works, key=key)
            return
        recalled: list[tuple[Assignment, list[Finding]]] = []

        def fresh() -> Iterator[Assignment]:
            for work in works:
                if findings := memory.recall(work):
                    self._engine.reused += 1
                    recalled.append((work, findings))
                else:
                    yield work

        # A lane keeps what it has learnt for as long as it is given the same task.
        task = self._tasks.setdefault(examiner, partial(_examine, examiner))
        for work, evidence in self._engine.map(task, fresh()):
            if not evidence.faulted:
                memory.remember(work, evidence)
            yield from recalled
            recalled.clear()
            yield work, evidence.findings
        yield from recalled


def _is_suite_alone(ground: Ground) -> bool:
    plan = ground.plan
    return bool(ground.state and plan.suite and plan.suite.shortcuts and not plan.subject.cases)

"""Narrowing a run to some of its mutants."""

import difflib
import re
import zlib
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from faultbook.execution.scheduling.shards import Shard
from faultbook.execution.workspace.layout import is_test_module
from faultbook.execution.workspace.tree import is_record, is_test
from faultbook.mutation.campaign import Choice
from faultbook.mutation.mutants import LOGIC, Mutant, position
from faultbook.mutation.plan import Plan
from faultbook.vcs.changes import Changes


def by_id(ids: Collection[str]) -> Choice:
    return lambda plan, key, mutants: [mutant for mutant in mutants if mutant.id in ids]


def first_shard(key: str) -> int:
    """Where the dealing of a file's mutants starts, so that small files don't all favour one."""
    return zlib.crc32(ascii(key).encode())


def in_shard(shard: Shard, offered: dict[str, list[str]]) -> Choice:
    """The last choice. It notes in `offered` the ids that all the shards share out, by file."""

    def choose(plan: Plan, key: str, mutants: Sequence[Mutant]) -> Sequence[Mutant]:
        offered[key] = [mutant.id for mutant in mutants]
        return shard.take(mutants, first_shard(key))

    return choose


def since(changes: Changes) -> Choice:
    """The mutants in functions that changed, and all those of a file whose checks changed."""

    def choose(plan: Plan, key: str, mutants: Sequence[Mutant]) -> Sequence[Mutant]:
        if any(_affects(changes, path, plan, key) for path in changes.paths):
            return mutants
        if key not in changes.paths:
            return []
        lines = _changed_lines(changes.before(key), plan.subject.sources[key])
        return [m for m in mutants if any(m.function[0] <= line <= m.function[1] for line in lines)]

    return choose


def on_new_lines(changes: Changes) -> Choice:
    """The `logic` mutants on lines that were added or edited. Moving a file edits none."""

    def choose(plan: Plan, key: str, mutants: Sequence[Mutant]) -> Sequence[Mutant]:
        source = plan.subject.sources[key]
        before = changes.before(changes.moves.get(key, key))
        lines = _changed_lines(before, source, deletions=False)

        def is_new(mutant: Mutant) -> bool:
            first, last = (position(source, at)[0] for at in (mutant.start, mutant.end - 1))
            return not lines.isdisjoint(range(first, last + 1))

        return [mutant for mutant in mutants if mutant.kind == LOGIC and is_new(mutant)]

    return choose


def _changed_lines(before: str, after: str, *, deletions: bool = True) -> set[int]:
    matcher = difflib.SequenceMatcher(None, before.split("\n"), after.split("\n"), autojunk=False)
    rows = after.split("\n")
    lines = set()
    for kind, _, _, start, end in matcher.get_opcodes():
        if kind == "delete" and deletions:  # counts for the lines on both sides of it
            lines |= {start, start + 1}
        elif kind != "equal":
            lines |= {at + 1 for at in range(start, end) if rows[at].strip()}
    return lines


def _affects(changes: Changes, path: str, plan: Plan, key: str) -> bool:
    """Whether a change to `path` may change what the checks of the file `key` detect."""
    subject, dependencies = plan.subject, plan.dependencies
    if path in subject.sources:
        return False
    if any(path in (case.path, case.contract.path) for case in subject.cases):
        return True
    if is_record(path):  # one that was removed or now guards other code, or a file in mutants/
        return key in changes.before(path) + changes.now(path)
    name = PurePosixPath(path)
    targets = [target.partition("::")[0] for target in subject.tests]
    in_suite = any(name.is_relative_to(target) if target else is_test(path) for target in targets)
    is_collected = plan.suite and path in plan.suite.description["test_modules"]
    if is_collected or (in_suite and is_test_module(path)):  # or it is gone
        return _tests(changes, path, plan, key)
    unseen = "spawn:" in dependencies or ("native:" in dependencies and name.suffix != ".py")
    prose = name.suffix in (".md", ".rst")
    return (
        in_suite
        or f"file:{path}" in dependencies
        or (unseen and not prose and path in changes.tracked)
    )


def _tests(changes: Changes, path: str, plan: Plan, key: str) -> bool:
    """Whether a test file runs the file `key`, or may have done so before."""
    if len(plan.subject.sources) == 1:
        return True
    if plan.suite and plan.suite.is_run_by(key, path):
        return True
    before = changes.before(path)
    imports = re.compile(r"^\s*(?:from|import)\s.*", re.MULTILINE)
    imported = set(re.findall(r"\w+", " ".join(imports.findall(before))))
    # Tests that are gone can't be traced. If they named none of the files, they may have run any.
    named = {source for source in plan.subject.sources if PurePosixPath(source).stem in imported}
    removed = not set(before.split("\n")) <= set(changes.now(path).split("\n"))
    return removed and (key in named or not named)

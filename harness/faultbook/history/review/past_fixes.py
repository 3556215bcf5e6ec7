"""Looking up the few past fixes that a change may bear on, in however long a history.

`git log -L` follows some lines back through every move and edit, and shows what each commit did
to them. That is enough to choose the fixes that are worth putting back.
"""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from faultbook.errors import InputError
from faultbook.history.mine.picking import objections
from faultbook.history.review.comparison import Comparison
from faultbook.history.review.definitions import Definition, extent, is_dunder
from faultbook.history.review.diff import Diff
from faultbook.syntax.merge.units import Unit, units_of
from faultbook.vcs.changes import text_or_empty
from faultbook.vcs.history import CommitHeading, read_log

_SUSPECT_SHARE = 0.3
"""Of what a commit did to the text, the change must take back this much to be suspected."""
_STANDING_SHARE = 0.6
"""Of what a commit wrote, this much must be left for its bug to have a place today."""
MOST_TESTS = 12
"""To follow a test through the history, and to put a fix back, takes about a second. A much used
fixture, or a whole file, leads to nearly every fix there is."""
MOST_DEPENDENT = 4
"""A helper is seldom edited so that its tests catch less."""
_MOST_DIRECT = 20
_MOST_SEARCHED = 3
"""A search takes seconds. A change that seems to take back more fixes is a rewrite."""
MOST_INDIRECT = 4
"""A test names functions with many fixes, and seldom guards one that it did not come with."""
_CREATION = re.compile(r"(?m)^@@ -\d+,0 ")
_WORD = re.compile(r"\w+|[-+*/%<>=!&|^~]+")
_COMMENT = re.compile(r"(?m)(?:^|\s)#.*")

Pairs = Counter[tuple[str, str]]
Places = Iterable[tuple[str, range]]


class PastFix(NamedTuple):
    heading: CommitHeading
    share: float
    """How much of it the change seems to take back."""
    is_direct: bool = True
    """False if all that leads to it is a test which names its function."""
    is_searched: bool = False
    """Whether a call is looked for, if no test shows its bug."""


def _pairs(text: str) -> Pairs:
    """Of neighbouring words, so that order counts."""
    return Counter(pairwise(_WORD.findall(_COMMENT.sub("", text))))


def _sum(definitions: Iterable[Definition | None]) -> Pairs:
    return sum((_pairs(_without_docstring(x)) for x in definitions if x), Pairs())


def _without_docstring(definition: Definition) -> str:
    docstring = definition.is_function and ast.get_docstring(definition.node, clean=False)
    if not docstring:
        return definition.text
    node = definition.node.body[0]
    lines = (x for x in definition.lines if not node.lineno <= x <= node.end_lineno)
    return "\n".join(definition.module.rows[line - 1] for line in lines)


class Lookup:
    def __init__(self, comparison: Comparison, diff: Diff) -> None:
        self._comparison, self._diff = comparison, diff
        self.unread: set[str] = set()
        """The files whose history git could not give."""
        self.left_out: set[str] = set()
        """The commits that there were too many of."""
        self.passed_over = 0
        """How many commits there were beyond `MOST_INDIRECT` fixes."""

    def telling(self, tests: Sequence[Definition], most: int) -> list[Definition]:
        """All, if they are few. Else, for each of the newest fixes, the tests that it brought."""
        if len(tests) <= MOST_TESTS:
            return list(tests)
        names, brought = {test.own_name for test in tests}, {}
        files = sorted({f":(literal){test.path}" for test in tests})
        for commit, _, patch in _entries(self._git_log("-p", "-U0", "--", *files)):
            written, erased = (re.findall(rf"(?m)^\{sign}.*\bdef (\w+)", patch) for sign in "+-")
            if own := names.intersection(written).difference(erased):
                brought[commit] = own
        fixes = [heading.id for heading in self._likely(brought)]
        self.left_out.update(fixes[most:])
        wanted = {name for commit in fixes[:most] for name in brought[commit]}
        return [test for test in tests if test.own_name in wanted]

    def undone(self) -> list[PastFix]:
        """Those that the change seems to undo."""
        suspects = (commit for commit, share in self._shares.items() if share >= _SUSPECT_SHARE)
        fixes = enumerate(self._fixes(self._likely(suspects)))
        return [fix._replace(is_searched=rank < _MOST_SEARCHED) for rank, fix in fixes]

    def guarded_by(self, tests: Sequence[Definition], sources: Sequence[str]) -> list[PastFix]:
        """The others, which these tests may guard."""
        suspects = {commit for commit, share in self._shares.items() if share >= _SUSPECT_SHARE}
        direct = self._history((test.path, test.lines) for test in tests)
        headings = list(self._likely(commit for commit in direct if commit not in suspects))
        self.left_out.update(heading.id for heading in headings[_MOST_DIRECT:])
        named = self._standing(list(self._named_by(tests, sources))) if tests else ()
        indirect = iter([x for x in named if x not in direct and x not in suspects])
        long_shots = self._fixes(islice(self._likely(indirect), MOST_INDIRECT))
        self.passed_over = sum(1 for _ in indirect)
        fixes = self._fixes(headings[:_MOST_DIRECT])
        return fixes + [fix._replace(is_direct=False) for fix in long_shots]

    def _fixes(self, headings: Iterable[CommitHeading]) -> list[PastFix]:
        found = (PastFix(heading, self._shares.get(heading.id, 0.0)) for heading in headings)
        return sorted(found, key=lambda fix: -fix.share)

    @cached_property
    def _shares(self) -> dict[str, float]:
        diff = self._diff
        olds = [*(edit.old for edit in diff.edits if edit.old), *diff.removed]
        before, after = _sum(olds), _sum(edit.new for edit in diff.edits)
        lost, gained = before - after, after - before
        shares = {}
        patches = self._history((old.path, old.lines) for old in olds)
        if diff.removed and all(edit.old for edit in diff.edits):
            # Nothing can be the successor of what is removed, so its old bugs have gone with it.
            # Only a fix that consisted in adding it is undone.
            edited = self._history((x.old.path, x.old.lines) for x in diff.edits if x.old)
            patches = edited | {x: patch for x, patch in patches.items() if _CREATION.search(patch)}
        for commit, patch in patches.items():
            added, removed = _written_and_erased(patch)
            added &= before  # what is gone already, or was only prose, can't be taken back
            shares[commit] = max(_share(added, lost), _share(removed, gained))
        return shares

    def _standing(self, functions: Sequence[Unit]) -> Iterator[str]:
        """The commits whose work on them is still there. The others are slow to put back."""
        today = _pairs("\n".join(unit.text for unit in functions))
        for commit, patch in self._history((x.path, extent(x.node)) for x in functions).items():
            added, _ = _written_and_erased(patch)
            if not added or _share(added, today) >= _STANDING_SHARE:
                yield commit

    def _named_by(self, tests: Sequence[Definition], sources: Sequence[str]) -> Iterator[Unit]:
        """The functions that the tests name, and those of the same file that these name."""
        names = {name for test in tests for name in re.findall(r"\w+", test.text)}
        for path in sources:
            source = text_or_empty(path, self._comparison.at_base.read)
            if names.isdisjoint(re.findall(r"\b(?:def|class) (\w+)", source)):
                continue
            functions = [unit for unit in units_of(path, source) if unit.is_function]
            called = [unit for unit in functions if _is_named(unit, names)]
            inner = {name for unit in called for name in re.findall(r"(\w+)\(", unit.text)}
            for unit in functions:
                if unit in called or (unit.own_name in inner and not is_dunder(unit.own_name)):
                    yield unit

    def _history(self, places: Places) -> dict[str, str]:
        """What each commit did to these lines of the base. The newest come first."""
        by_file = defaultdict(list)
        for path, lines in places:
            by_file[path].append(f"-L{lines.start},{lines.stop - 1}:{path}")
        patches: dict[str, str] = defaultdict(str)
        dates = {}
        for path, ranges in by_file.items():
            for commit, date, patch in _entries(self._log(path, ranges)):
                dates[commit] = date
                patches[commit] += patch
        return dict(sorted(patches.items(), key=lambda item: -dates[item[0]]))

    def _git_log(self, *arguments: str) -> str:
        options = ("--no-show-signature", "--no-color", "--no-ext-diff", "--format=%x00%H %ct")
        base, repository = self._comparison.base, self._comparison.repository
        return repository.ask("log", *options, "-M", base.id, *arguments).decode(errors="replace")

    def _log(self, path: str, ranges: Sequence[str]) -> str:
        try:
            return self._git_log(*ranges)
        except InputError:  # as in a submodule
            # Git's own assertion can fail as the ranges of one file run into each other.
            if ranges[1:]:
                middle = len(ranges) // 2
                return self._log(path, ranges[:middle]) + self._log(path, ranges[middle:])
            self.unread.add(path)
            return ""

    def _likely(self, commits: Iterable[str]) -> Iterator[CommitHeading]:
        project = self._comparison.project
        for commit in commits:
            log = read_log(project, commit, 1)
            if objections(project, log)[commit] is None:
                yield log[0].heading


def _entries(log: str) -> Iterator[tuple[str, int, str]]:
    """Each commit with its date and its patch."""
    for entry in re.split(r"(?m)^\0", log)[1:]:
        heading, _, patch = entry.partition("\n")
        commit, date = heading.split()
        yield commit, int(date), patch


def _written_and_erased(patch: str) -> tuple[Pairs, Pairs]:
    rows = [row for row in patch.split("\n") if not row.startswith(("+++ ", "--- "))]
    then, since = (
        _pairs("\n".join(row[1:] for row in rows if row[:1] in (" ", sign))) for sign in "-+"
    )
    return since - then, then - since


def _share(part: Pairs, whole: Pairs) -> float:
    return (part & whole).total() / max(part.total(), 1)


def _is_named(function: Unit, names: set[str]) -> bool:
    """A special method runs when its class is used."""
    owner = function.name.rpartition(".")[0]
    return (owner if is_dunder(function.own_name) else function.own_name) in names

"""From the leads of a search to a few short scripts that do the same every time."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from faultbook.execution.worker.scripting.language import Fact, Script, renumbered
from faultbook.search.cover import smallest_cover
from faultbook.search.scripts.facts import facts_of, fails, pinned
from faultbook.search.scripts.running import Execution, ScriptRunner, Workers, reaching
from faultbook.search.scripts.searching import ScriptSearch
from faultbook.search.scripts.sites import smaller
from faultbook.search.scripts.variation import is_whole
from faultbook.search.scripts.versions import SourceMap, Version

# Each round costs a process for each version, and takes one step, so the steps are large.
_ROUNDS = 6
_MOST_OF_A_KIND = 60
_FEW_LINES = 4
_CHARACTERS_A_POINT = 40  # Of the expected value: a number reads better than a long `repr`.

Kills = dict[Version, tuple[Fact, Fact | None]]
"""With the fact that each version fails, and what it does in its place."""


class TestCase(NamedTuple):
    """A test before it has a name: a script, and one fact for each line."""

    script: Script
    facts: Sequence[Fact]
    classes: Sequence[str | None]
    kills: Kills


def _with_fewer_lines(script: Script) -> Iterator[Script]:
    """The few lines that matter may stand anywhere, so the smallest choices are tried at once."""
    *setup, last = script
    for size in dict.fromkeys([max(len(setup) - 1, 0), *range(min(len(setup), _FEW_LINES))]):
        for kept in combinations(setup, size):
            if is_whole((*kept, last)):
                yield renumbered((*kept, last))


class Shrinker:
    def __init__(
        self, workers: Workers, source: ScriptRunner, lines: SourceMap, search: ScriptSearch
    ) -> None:
        self._workers, self._source, self._map, self._search = workers, source, lines, search
        self._known: dict[Script, Execution | None] = {}
        self._expected: dict[Script, str] = {}
        self._tried: dict[Version, set[Script]] = defaultdict(set)
        self._kills: dict[Script, Kills] = defaultdict(dict)
        self.withheld = 0
        """How many scripts would have pinned a secret."""

    def test_cases(self) -> list[TestCase]:
        """The fewest that between them kill every version that has a lead."""
        leads, runner = self._search.leads, self._workers.runner
        offers = {version: [*found, *self._smaller(found[0])] for version, found in leads.items()}
        for _ in range(_ROUNDS):
            self._try(offers)
            offers = {version: self._smaller(best) for version, best in self._best().items()}
        # Each version meets the best scripts of the others, so that fewer tests will do.
        best = list(filter(None, map(self._known.get, dict.fromkeys(self._best().values()))))
        self._try({x: [run.script for run in reaching(best, self._map.lines(x))] for x in leads})
        killing = list(filter(None, map(self._known.get, self._kills)))
        steady = self._source.steady(runner, killing) if killing else []
        public = self._source.public(runner, steady) if steady else []
        self.withheld = len(steady) - len(public)
        public.sort(key=lambda run: self._rank(run.script))
        sets = {run.script: {version.id for version in self._kills[run.script]} for run in public}
        chosen = set(smallest_cover(sets)[0])
        return [self._test_case(run) for run in public if run.script in chosen]

    def _test_case(self, run: Execution) -> TestCase:
        facts = pinned(run.script, facts_of(run.transcript))
        assert facts
        return TestCase(run.script, facts, run.classes, self._kills[run.script])

    def _rank(self, script: Script) -> tuple[int, int, Script]:
        points, size = self._search.cost(script)
        return points + len(self._expected[script]) // _CHARACTERS_A_POINT, size, script

    def _smaller(self, script: Script) -> list[Script]:
        """With fewer lines, fewer arguments and items, or plainer literals."""
        found = list(islice(_with_fewer_lines(script), _MOST_OF_A_KIND))
        for reduce in (smaller, self._search.naturalness.plainer):
            reduced = (
                (*script[:place], other, *script[place + 1 :])
                for place, line in enumerate(script)
                for other in reduce(line)
            )
            found += islice(reduced, _MOST_OF_A_KIND)
        edits = self._search.edits
        for offer in found:
            edits[offer] = min(edits[script], edits.get(offer, edits[script]))
        return found

    def _best(self) -> dict[Version, Script]:
        best: dict[Version, Script] = {}
        for script in sorted(self._kills, key=self._rank):
            best = dict.fromkeys(sorted(self._kills[script]), script) | best
        return best

    def _try(self, offers: Mapping[Version, Sequence[Script]]) -> None:
        new = {x: None for scripts in offers.values() for x in scripts if x not in self._known}
        self._known |= new
        for run in self._source.execute(self._workers, list(new), inspecting=False):
            if facts := pinned(run.script, facts_of(run.transcript)):
                self._known[run.script], self._expected[run.script] = run, facts[-1].text
        work = {}
        for version, scripts in offers.items():
            untried = [x for x in dict.fromkeys(scripts) if x not in self._tried[version]]
            self._tried[version].update(untried)
            work[version] = list(filter(None, map(self._known.get, untried)))
        found = dict(self._source.compare(self._workers, work, inspecting=False))
        for version in work:
            for run, transcript in found.get(version, ()):
                theirs = {fact.line: fact for fact in facts_of(transcript)}
                for fact in pinned(run.script, facts_of(run.transcript)) or ():
                    if fails(fact, theirs.get(fact.line)):
                        self._kills[run.script][version] = fact, theirs.get(fact.line)
                        break

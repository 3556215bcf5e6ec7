"""From the leads of a search to a few short scripts that do the same every time."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from faultbook.authoring.amplify.facts import facts_of, fails, pinned
from faultbook.authoring.amplify.hunting import Hunt
from faultbook.authoring.amplify.sites import smaller
from faultbook.authoring.amplify.staging import ScriptStage, Specimen
from faultbook.authoring.amplify.survey import Survey
from faultbook.authoring.amplify.variation import is_whole
from faultbook.authoring.cover import smallest_cover
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.worker.scripting.language import Fact, Script, renumbered
from faultbook.mutation.mutants import Mutant

_SHRINKING_ROUNDS = 3
_MOST_REDUCTIONS = 80


class Pin(NamedTuple):
    """A test before it has a name: a script, and one fact for each line."""

    script: Script
    facts: Sequence[Fact]
    classes: Sequence[str | None]
    kills: Mapping[Mutant, tuple[Fact, Fact | None]]
    """With the fact that each fails, and what it does in its place."""


def _reductions(script: Script) -> Iterator[Script]:
    *setup, last = script
    for place, line in enumerate(script):
        yield from ((*script[:place], each, *script[place + 1 :]) for each in smaller(line))
    # The few lines that matter may stand anywhere, so the smallest choices are tried at once.
    for size in sorted({max(len(setup) - 1, 0), *range(min(len(setup), 4))}, reverse=True):
        for kept in list(combinations(setup, size)):
            if is_whole((*kept, last)):
                yield renumbered((*kept, last))


class Chooser:
    def __init__(self, engine: Engine, stage: ScriptStage, survey: Survey, hunt: Hunt) -> None:
        self._engine, self._stage, self._survey, self._hunt = engine, stage, survey, hunt
        self._known: dict[Script, Specimen | None] = {}
        self._tried: dict[Mutant, set[Script]] = defaultdict(set)
        self._kills: dict[Script, dict[Mutant, tuple[Fact, Fact | None]]] = defaultdict(dict)
        self.withheld = 0
        """How many scripts would have pinned a secret."""

    def choose(self) -> list[Pin]:
        offers: Mapping[Mutant, Sequence[Script]] = {
            mutant: [*leads, *self._smaller(leads[0])] for mutant, leads in self._hunt.leads.items()
        }
        for _ in range(_SHRINKING_ROUNDS):
            self._try(offers)
            offers = {mutant: self._smaller(best) for mutant, best in self._best().items()}
        # Each mutant meets the best scripts of the others, so that fewer tests will do.
        best = list(filter(None, map(self._known.get, dict.fromkeys(self._best().values()))))
        mutants = self._hunt.leads
        self._try({x: [each.script for each in self._survey.reaching(x, best)] for x in mutants})
        killing = list(filter(None, map(self._known.get, self._kills)))
        steady = self._stage.steady(self._engine.runner, killing) if killing else []
        public = self._stage.public(self._engine.runner, steady) if steady else []
        self.withheld, steady = len(steady) - len(public), public
        steady.sort(key=lambda each: (self._hunt.cost(each.script), each.script))
        sets = {each.script: {x.id for x in self._kills[each.script]} for each in steady}
        chosen = set(smallest_cover(sets)[0])
        return [self._pin(each) for each in steady if each.script in chosen]

    def _pin(self, specimen: Specimen) -> Pin:
        facts = pinned(specimen.script, facts_of(specimen.transcript))
        assert facts
        return Pin(specimen.script, facts, specimen.classes, self._kills[specimen.script])

    def _smaller(self, script: Script) -> list[Script]:
        found = list(dict.fromkeys(_reductions(script)))[:_MOST_REDUCTIONS]
        for each in found:
            edits = self._hunt.edits
            edits[each] = min(edits[script], edits.get(each, edits[script]))
        return found

    def _best(self) -> dict[Mutant, Script]:
        best: dict[Mutant, Script] = {}
        for script in sorted(self._kills, key=lambda each: (self._hunt.cost(each), each)):
            best = dict.fromkeys(sorted(self._kills[script]), script) | best
        return best

    def _try(self, offers: Mapping[Mutant, Sequence[Script]]) -> None:
        new = {x: None for scripts in offers.values() for x in scripts if x not in self._known}
        self._known |= new
        for each in self._stage.scout(self._engine, list(new), inspecting=False):
            if pinned(each.script, facts_of(each.transcript)):
                self._known[each.script] = each
        work = {}
        for mutant, scripts in offers.items():
            untried = [each for each in dict.fromkeys(scripts) if each not in self._tried[mutant]]
            self._tried[mutant].update(untried)
            work[mutant] = list(filter(None, map(self._known.get, untried)))
        found = dict(self._stage.contest(self._engine, work, inspecting=False))
        for mutant in work:
            for specimen, transcript in found.get(mutant, ()):
                theirs = {each.line: each for each in facts_of(transcript)}
                for fact in pinned(specimen.script, facts_of(specimen.transcript)) or ():
                    if fails(fact, theirs.get(fact.line)):
                        self._kills[specimen.script][mutant] = fact, theirs.get(fact.line)
                        break

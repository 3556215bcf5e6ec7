"""The search, in rounds: vary the scripts that reach a survivor, and try them on it."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from random import Random

from faultbook.authoring.amplify.facts import facts_of, telling_script
from faultbook.authoring.amplify.literals import Literals, constants_of, landmarks
from faultbook.authoring.amplify.lore import Lore
from faultbook.authoring.amplify.staging import ScriptStage, Specimen
from faultbook.authoring.amplify.survey import Survey
from faultbook.authoring.amplify.variation import ScriptVariation, swept
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.worker.scripting.language import Script
from faultbook.mutation.mutants import Mutant

_MOST_SEEDS = 2000
_NEW_A_ROUND = 1500
_NEW_A_MUTANT = 200
_TRIALS_A_ROUND = 250
_DRY_ROUNDS = 2
_DRY_SHARE = 0.03
"""The search ends after so many rounds in a row that expose less than this share of the rest."""
_LEADS = 3
_DEFINITION = re.compile(r"def (\w+)")

Cost = tuple[int, int]


class Hunt:
    def __init__(
        self, engine: Engine, stage: ScriptStage, survey: Survey, lore: Lore, seed: int
    ) -> None:
        self._engine, self._stage, self._survey, self._lore = engine, stage, survey, lore
        self._rng, self._constants = Random(seed), constants_of(stage.source)
        self._pool: list[Specimen] = []
        self._tried: dict[Mutant, set[Script]] = defaultdict(set)
        self._made_for: dict[Script, Mutant] = {}
        self.edits: dict[Script, int] = {}
        """How far each script is from a call that the suite makes."""
        self.trials: Counter[Mutant] = Counter()
        self.leads: dict[Mutant, list[Script]] = {}
        """Scripts whose last line tells a mutant from the code."""

    def cost(self, script: Script) -> Cost:
        """Short scripts come first, and those that are most like the suite's own."""
        text = "".join(script)
        return 2 * len(script) + min(self.edits[script], 6) + len(text) // 50, len(text)

    def run(self, seeds: Sequence[Script], mutants: Sequence[Mutant], deadline: float) -> None:
        seeds = list(dict.fromkeys(seeds))
        if len(seeds) > _MOST_SEEDS:
            own = tuple(self._lore.vocabulary["own"])
            self._rng.shuffle(seeds)
            seeds.sort(key=lambda script: not any(name in script[0] for name in own))
        self.edits |= dict.fromkeys(seeds, 0)
        for each in self._scout(seeds[:_MOST_SEEDS]):
            self._lore.learn(each.script, each.classes)
        self._scout(self._sweep(mutants))
        left, dry = self._try(mutants, deadline), 0
        while left and dry < _DRY_ROUNDS and time.monotonic() < deadline:
            # Twice, so that a script which has come closer is varied again before any trial.
            for _ in range(2):
                self._scout(self._new_scripts(left))
            before, left = len(left), self._try(left, deadline)
            dry = dry + 1 if before - len(left) < _DRY_SHARE * before else 0

    def _scout(self, scripts: Sequence[Script]) -> list[Specimen]:
        found = self._stage.scout(self._engine, scripts, inspecting=True)
        self._pool += [each for each in found if each.lines or each.classes[-1:] != [None]]
        return found

    def _sweep(self, mutants: Sequence[Mutant]) -> list[Script]:
        """Chance is slow to hit each row of a table, so the source's numbers are tried in turn."""
        parents = []
        for mutant in mutants:
            reaching = self._survey.reaching(mutant, self._pool)
            parents += sorted((each.script for each in reaching), key=self.cost)[:3]
        numbers = landmarks(self._constants)
        found = (each for script in dict.fromkeys(parents) for each in swept(script, numbers))
        new = [each for each in dict.fromkeys(found) if each not in self.edits]
        new = self._rng.sample(new, min(len(new), _MOST_SEEDS))
        self.edits |= dict.fromkeys(new, 1)
        return new

    def _by_path(self, specimens: Iterable[Specimen]) -> list[list[Specimen]]:
        """Scripts that run the same lines are alike, so each such group gets the same chance."""
        groups: dict[frozenset[int], list[Specimen]] = defaultdict(list)
        for each in specimens:
            groups[each.lines].append(each)
        return list(groups.values())

    def _new_scripts(self, mutants: Sequence[Mutant]) -> list[Script]:
        rng, source, new = self._rng, self._stage.source, []
        rows = source.split("\n")
        for mutant in mutants:
            first, last = mutant.function
            named = _DEFINITION.search("\n".join(rows[first - 1 : last]))
            literals = Literals(rng, source, self._constants, mutant)
            variation = ScriptVariation(rng, self._lore, literals, named[1] if named else "")
            near = (x for x in self._pool if not x.lines.isdisjoint(range(first, last + 1)))
            groups = self._by_path(self._survey.reaching(mutant, self._pool) or near)
            groups = groups or self._by_path(self._pool)
            for _ in range(max(4, min(_NEW_A_MUTANT, _NEW_A_ROUND // len(mutants)) // 2)):
                script, edits = variation.fresh() if not groups or rng.random() < 0.1 else None, 2
                if groups and not script:
                    pair = rng.choices(rng.choice(groups), k=2)
                    parent = min(pair, key=lambda each: self.cost(each.script))
                    script, edits = variation.varied(parent) or (None, 0)
                    edits += self.edits[parent.script]
                if script and script not in self.edits:
                    self.edits[script], self._made_for[script] = edits, mutant
                    new.append(script)
        return new

    def _chosen(self, mutant: Mutant) -> list[Specimen]:
        tried = self._tried[mutant]
        untried = [x for x in self._survey.reaching(mutant, self._pool) if x.script not in tried]
        self._rng.shuffle(untried)
        own = [each for each in untried if self._made_for.get(each.script) is mutant]
        others = (each for each in untried if self._made_for.get(each.script) is not mutant)
        in_turn = filter(None, chain.from_iterable(zip_longest(*self._by_path(others))))
        chosen = [*own, *in_turn][:_TRIALS_A_ROUND]
        tried.update(each.script for each in chosen)
        return chosen

    def _try(self, mutants: Sequence[Mutant], deadline: float) -> list[Mutant]:
        """Those that are left."""
        for start in range(0, len(mutants), size := 16 * self._engine.jobs):
            if time.monotonic() > deadline:
                break
            work = {mutant: self._chosen(mutant) for mutant in mutants[start : start + size]}
            self.trials.update({mutant: len(chosen) for mutant, chosen in work.items()})
            found = dict(self._stage.contest(self._engine, work, inspecting=True))
            for mutant in work:
                self._note_leads(mutant, found.get(mutant, []))
        return [each for each in mutants if each not in self.leads]

    def _note_leads(self, mutant: Mutant, differences: list[tuple[Specimen, str]]) -> None:
        leads: dict[Script, None] = {}
        for ours, theirs in sorted(differences, key=lambda pair: self.cost(pair[0].script)):
            if lead := telling_script(ours.script, facts_of(ours.transcript), facts_of(theirs)):
                leads[lead] = None
                self.edits.setdefault(lead, self.edits[ours.script])
            if len(leads) == _LEADS:
                break
        if leads:
            self.leads[mutant] = list(leads)

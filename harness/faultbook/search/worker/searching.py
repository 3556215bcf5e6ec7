"""The search on scripts, for one version: a difference becomes an assertion, and that a test."""

import math
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from time import monotonic, strftime
from typing import NamedTuple

from faultbook.search.rounds import Search
from faultbook.search.scripts.facts import Kill, claim_of, first_kill
from faultbook.search.scripts.language import Fact, Host, Labels, Script
from faultbook.search.scripts.messages import Amplified, Amplify, Killer
from faultbook.search.scripts.versions import SourceIndex
from faultbook.search.syntax import callee_of, sites_of
from faultbook.search.worker.differences import asserted, asserting, awkwardness, differing
from faultbook.search.worker.exploring import ScriptExplorer
from faultbook.search.worker.reductions import shrink_script
from faultbook.search.worker.running import Mode, Run, ScriptRunner
from faultbook.search.worker.swapping import Patch

_BATCH = 4  # Scripts share no job, so a round is short, and what it learns serves the next.
_SEEDS_SHARE = 0.4  # Of the trials and the time, or a large suite would leave none for edits.
_ASSERTIONS_A_RUN = 4  # The best may turn out to be an accident of looking.
_PATIENCE = 3  # Further rounds for each point of a lead's awkwardness, in search of a better.
_MOST_PATIENCE = 20
_GRACE_SECONDS = 0.5
_MOST_REJECTED = 3  # Shrinking is dear, and code that reads the clock will do so every time.


class _Lead(NamedTuple):
    """A test that kills the version, and is not yet shrunk."""

    cost: float
    script: Script
    ours: Fact
    trial: Run


@dataclass(eq=False)
class _OtherVersion:
    sites: frozenset[int]
    lead: _Lead | None = None

    @property
    def patience(self) -> int | None:
        return min(_MOST_PATIENCE, int(_PATIENCE * self.lead.cost)) if self.lead else None

    def is_reached_by(self, trial: Run) -> bool:
        return trial.twin is not None


def amplify(
    runner: ScriptRunner, request: Amplify, indexes: Mapping[str, SourceIndex]
) -> Amplified:
    rng = Random(f"{request.seed} {request.target.version.id}")
    deadline = monotonic() + request.seconds
    try:
        explorer = ScriptExplorer(runner, request.target, indexes, rng)
    except Exception as error:
        obstacle = f"it can't be swapped in: {error!r}"
        return {"killers": [], "trials": 0, "differs": False, "obstacle": obstacle}
    return ScriptBaseline(runner, request, explorer).answer(deadline)


class ScriptBaseline:
    batch, is_quick = _BATCH, True

    def __init__(self, runner: ScriptRunner, request: Amplify, explorer: ScriptExplorer) -> None:
        self._runner, self._request, self._target = runner, request, request.target
        self.explorer, self._naturalness = explorer, explorer.naturalness
        self._seeds = deque(request.seeds)
        self._seeds_deadline: float | None = monotonic() + _SEEDS_SHARE * request.seconds
        """None once their turn is over."""
        self._noisy: set[object] = set()
        """What differs even between two runs of today's code, such as a time that was taken."""
        self._differs = False
        self._unsteady: str | None = None
        """Why the first test that killed could not be kept."""

    def answer(self, deadline: float) -> Amplified:
        request, explorer = self._request, self.explorer
        for script in (*request.known, *request.seeds):
            self._naturalness.learn(script)
        found = filter(None, map(self._killer, request.known))
        if not request.most_trials:
            killers = list(found)
        else:
            killer = next(found, None) or self._search(deadline)
            killers = [killer] if killer else []
        return {
            "killers": killers,
            "trials": explorer.reaching,
            "differs": self._differs,
            "obstacle": self._unsteady or explorer.obstacle,
        }

    def _search(self, deadline: float) -> Killer | None:
        request, explorer = self._request, self.explorer
        sites = explorer.today.sites
        changed = frozenset(site for site in sites if sites[site] in self._target.changed)
        # The mutants of one slow function must not use up the time of all the others.
        latest = math.inf if self._target.version.by_hand else deadline + _GRACE_SECONDS
        for _ in range(_MOST_REJECTED):
            version = _OtherVersion(changed)
            search, tried = Search([self], [version]), explorer.count
            search.run(latest, math.ceil((request.least_trials - tried) / _BATCH))
            search.run(deadline, (request.most_trials - tried) // _BATCH)
            if not version.lead:
                break
            self._differs = True
            if killer := self._shrunk(version.lead):
                return killer
        return None

    def explore(self, sites: set[int], deadline: float) -> list[Run]:
        request, explorer = self._request, self.explorer
        if self._seeds_deadline is not None:
            share = explorer.count / _SEEDS_SHARE
            is_late = monotonic() > self._seeds_deadline and share > request.least_trials
            if self._seeds and not is_late and share <= request.most_trials:
                seeds = [self._seeds.popleft() for _ in range(min(_BATCH, len(self._seeds)))]
                return [trial for seed in seeds for trial in explorer.try_seed(seed)]
            self._seeds_deadline = None
            # A host such as Django's may be needed for any call at all.
            explorer.add_first_calls(Host(base=request.seeds[0].host.base if request.seeds else ""))
        return explorer.step(_BATCH, sites, deadline)

    def challenge(self, version: _OtherVersion, trials: list[Run], deadline: float) -> Run | None:
        for trial in trials:
            with suppress(SyntaxError):  # an assertion is made as text, and may not fit its place
                version.lead = self._better_lead(trial, version.lead) or version.lead
        return version.lead.trial if version.lead else None

    def _better_lead(self, ours: Run, lead: _Lead | None) -> _Lead | None:
        explorer, theirs = self.explorer, ours.twin
        if not theirs or self._is_unfit(theirs):
            return None
        found = [
            (awkwardness(fact, other, self._target.words), fact, other)
            for fact, other in differing(ours.facts, theirs.facts)
            if _subject(ours.script, fact) not in self._noisy
        ]
        # Each edit makes a test less like those that the project has.
        generation = explorer.generations.get(ours.script, 0)
        distance = min(generation, 3) + self._naturalness.cost(ours.script) / 4
        for points, fact, other in sorted(found, key=lambda entry: entry[0])[:_ASSERTIONS_A_RUN]:
            if lead and points + distance >= lead.cost:
                break
            script = asserting(ours.script, fact, other)
            verdict = self._verdict(script) if script else None
            if not script or not verdict:
                continue
            again = self._runner.run(script, explorer.today, Mode(seconds=explorer.seconds))
            if again.facts == verdict[0].facts:
                found_lead = _Lead(points + distance, script, claim_of(again.facts), ours)
                return None if self._passes_on_a_trip(ours) else found_lead
            self._noisy.add(_subject(ours.script, fact))
        return None

    def _passes_on_a_trip(self, run: Run) -> bool:
        """Such a call does not fit the code, and the wording changes with Python's releases."""
        # A text may be inside the `repr` of another.
        texts = [fact.text.replace("\\", "") for fact in run.facts if " " in fact.text]
        trips: set[str] = set()
        if texts:
            self._runner.run(run.script, self.explorer.today, Mode(trips=trips))
        return any(message in text for message in filter(None, trips) for text in texts)

    def _is_unfit(self, theirs: Run) -> bool:
        """A real bug may hang, and a test of that is welcome."""
        return bool(theirs.mishap) and not (theirs.hung and self._target.version.by_hand)

    def _verdict(self, script: Script) -> tuple[Run, Kill] | None:
        """Today's run of a test, and how the other version fails it."""
        mode = Mode(seconds=self.explorer.seconds)
        ours = self._runner.run(script, self.explorer.today, mode)
        if ours.mishap or not asserted(ours.facts, script):
            return None
        theirs = self._runner.run(script, self.explorer.other, mode)
        if self._is_unfit(theirs):
            return None
        facts = list(theirs.facts)
        if theirs.hung:
            facts.append(
                Fact(sum(not x.view for x in facts), 0, "", "broke", message="does not end")
            )
        kill = first_kill(ours.facts, facts)
        return (ours, kill) if kill else None

    def _shrunk(self, lead: _Lead) -> Killer | None:
        def kills(script: Script) -> bool:
            """It must not turn into a test of something else, such as of another error."""
            verdict = self._verdict(script)
            claim = verdict and claim_of(verdict[0].facts)
            is_alike = claim and claim.kind == lead.ours.kind
            return bool(claim and is_alike and (claim.view or claim.text == lead.ours.text))

        def kills_steadily(script: Script) -> bool:
            return kills(script) and bool(self._killer(script))

        killer = self._killer(shrink_script(lead.script, kills, self._naturalness))
        # Shrinking may have dropped a stand-in for the clock. Watching each step for that is slow.
        if not killer and self._killer(lead.script):
            killer = self._killer(shrink_script(lead.script, kills_steadily, self._naturalness))
        return killer

    def _killer(self, script: Script) -> Killer | None:
        """None unless it kills, and gives the same once more without a look at the world."""
        if not (verdict := self._verdict(script)):
            return None
        ours, (fact, other) = verdict
        again = self._runner.run(script, Patch(0), Mode(watching=True))
        year, said = strftime("%Y"), "".join(x.text + x.message for x in ours.facts)
        is_dated = year in said and year not in "".join(script.statements)
        if again.mishap or again.facts != ours.facts or is_dated:
            reason = again.mishap or "gives another result each time"
            self._unsteady = self._unsteady or f"`{'; '.join(script.statements)}` {reason}"
            return None
        return {
            "statements": list(script.statements),
            "host": list(self._runner.setup.hosts).index(script.host),
            "relative": script.relative,
            "facts": list(ours.facts),
            "labels": self._labels(ours),
            "cost": self._naturalness.cost(script) + len(claim_of(ours.facts).text) / 40,
            "ours": fact,
            "theirs": other,
        }

    def _labels(self, run: Run) -> Labels:
        calls = (call for text in run.script.statements for call in sites_of(text).calls)
        speller = self._runner.speller
        return {
            "slots": {callee_of(call): self.explorer.variation.slots(run, call) for call in calls},
            "classes": {
                x: kind.__name__ for x, kind in run.classes.items() if speller.is_own(kind)
            },
        }


def _subject(script: Script, fact: Fact) -> object:
    """What stays of a fact from script to script: the attribute, or else its place."""
    _, dot, attribute = fact.view.rpartition(".")
    return attribute if dot else (script.relative, fact.key)

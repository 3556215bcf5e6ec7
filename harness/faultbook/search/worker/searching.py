"""The search for a test that kills one version: test amplification, as in DSpot.

The suite's own tests come first, since they already build the hard objects, and often only an
assertion was missing. Then their edits are tried, the likeliest first, with random ones mixed in.
Each script runs on today's code and, if it reaches the change, on the other version. One that does
something new there joins the corpus, and its own edits join the queue, the sooner the closer it
came to the changed lines. A difference becomes an assertion, and that test is shrunk.
"""

import heapq
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from random import Random
from statistics import median
from time import monotonic, strftime
from typing import NamedTuple

from faultbook.search.corpus import Corpus, features
from faultbook.search.recorder import RECORDER
from faultbook.search.scripts.facts import Kill, claim_of, first_kill
from faultbook.search.scripts.language import Fact, Host, Labels, Script
from faultbook.search.scripts.messages import Amplified, Amplify, Killer
from faultbook.search.scripts.versions import SourceIndex
from faultbook.search.syntax import callee_of, sites_of
from faultbook.search.worker.differences import asserted, asserting, awkwardness, differing
from faultbook.search.worker.running import MOST_SECONDS, Mode, Run, ScriptRunner
from faultbook.search.worker.shrinking import Naturalness, shrink
from faultbook.search.worker.swapping import Patch
from faultbook.search.worker.variation import Edit, Variation

_OTHER_NUMBERS = 1 << 24  # Those of the other version's blocks start here.
_SEEDS_SHARE = 0.4  # Of the trials and the time, or a large suite would leave none for edits.
_RANDOM_EVERY = 4
_NEXT_PARENT = 0.12  # In rank, so that the best few parents share the first trials.
_GENERATION = 0.4  # The same for each edit that a parent is away from the suite.
_FURTHER = 0.7  # And for a parent that runs fewer of the changed lines than another does.
_ASSERTIONS_A_RUN = 4  # The best may turn out to be an accident of looking.
_PATIENCE = 12  # Further trials for each point of a lead's awkwardness, in search of a better.
_MOST_PATIENCE = 80
_LARGE, _TRIMMING_ATTEMPTS = 1500, 30  # In characters, and in runs of today's code.
_MOST_REJECTED = 3  # Shrinking is dear, and code that reads the clock will do so every time.
_LEAST_SECONDS, _SLOWER = 0.15, 8  # A script's limit, and its factor on the usual seed.


class _Lead(NamedTuple):
    cost: float
    script: Script
    ours: Fact


class Amplification:
    def __init__(
        self, runner: ScriptRunner, request: Amplify, indexes: Mapping[str, SourceIndex]
    ) -> None:
        self._runner, self._request, self._target = runner, request, request.target
        self._indexes, self._rng = indexes, Random(f"{request.seed} {request.target.version.id}")
        self._other, self._today = Patch(_OTHER_NUMBERS), Patch(0)
        self._needed_blocks: set[int] = set()
        self._new_blocks: set[int] = set()
        """Those of the other version that have lines of its own."""
        self._variation = Variation(runner, self._target, indexes, self._rng)
        rows = (row for index in indexes.values() for row in index.constants.values())
        self._naturalness = Naturalness(value for row in rows for value in row)
        self._corpus, self._parents = Corpus(), list[Run]()
        self._recent: deque[tuple[Run, int]] = deque(maxlen=50)
        """Breeding from these joins two edits, of which neither does anything new alone."""
        self._queue: list[tuple[float, int, Script | Run, int]] = []
        self._order, self._tried = count(), set[Script]()
        self._closest, self._seconds = 0, MOST_SECONDS
        self._lead: _Lead | None = None
        self._noisy: set[object] = set()
        """What differs even between two runs of today's code, such as a time that was taken."""
        self._attempts = self._patience = self._rejected = 0
        self._answer: Amplified = {"killers": [], "trials": 0, "differs": False, "obstacle": None}

    def answer(self) -> Amplified:
        request = self._request
        deadline = monotonic() + request.seconds
        try:
            self._prepare()
        except Exception as error:
            return {**self._answer, "obstacle": f"it can't be swapped in: {error!r}"}
        for script in request.known:
            self._naturalness.learn(script)
            if killer := self._killer(script):
                self._answer["killers"].append(killer)
                if request.most_trials:
                    break
        if request.most_trials and not self._answer["killers"]:
            self._try_seeds(monotonic() + _SEEDS_SHARE * request.seconds)
            self._search(deadline)
        return self._answer

    def _prepare(self) -> None:
        target, live = self._target, self._runner.live
        try:
            for path, unit in target.units:
                watched = {line for place, line in target.changed if place == path}
                live[path].instrument(self._today, unit, watched)
        finally:
            self._today.undo()
        blocks = self._today.lines
        self._needed_blocks = {x for x in blocks if not target.needed.isdisjoint(blocks[x])}
        for path in live.keys() & target.version.splices.keys():
            source = self._indexes[path].source
            text = target.version.splices[path].apply(source)
            known, rows = set(source.split("\n")), text.split("\n")
            part = Patch(_OTHER_NUMBERS * (2 + sorted(live).index(path)))
            try:
                live[path].change(part, text)
            finally:
                part.undo()
            self._other.extend(part)
            self._new_blocks |= {
                block
                for block, lines in part.lines.items()
                if any(rows[line - 1] not in known for _, line in lines)
            }

    def _try_seeds(self, deadline: float) -> None:
        request, seconds = self._request, []
        for script in request.seeds:
            self._naturalness.learn(script)
        for script in request.seeds:
            with suppress(SyntaxError):
                if run := self._try(script, 0):
                    seconds.append(run.seconds)
                    self._seconds = min(MOST_SECONDS, _LEAST_SECONDS + _SLOWER * median(seconds))
                    self._variation.learn(run)
            is_late = (
                monotonic() > deadline and self._attempts > _SEEDS_SHARE * request.least_trials
            )
            if is_late or self._attempts > _SEEDS_SHARE * request.most_trials or self._is_content():
                break
        self._seconds = self._seconds if seconds else _LEAST_SECONDS
        # A host such as Django's may be needed for any call at all.
        bases = (seed.host.base for seed in request.seeds[:1])
        is_alone = not self._answer["trials"]
        privately = is_alone and self._target.version.by_hand
        first = self._variation.first_calls(Host(base=next(bases, "")), privately=privately)
        self._enqueue(first, -1 if is_alone else 1, 1)

    def _is_content(self) -> bool:
        return bool(self._lead) and self._attempts >= self._patience

    def _search(self, deadline: float) -> None:
        request, idle = self._request, 0
        while self._rejected < _MOST_REJECTED:
            is_late = monotonic() > deadline and self._attempts >= request.least_trials
            # A script with a flag or two is soon exhausted.
            is_over = (
                is_late or self._attempts >= request.most_trials or idle > request.least_trials
            )
            if self._lead and (is_over or self._is_content()) and self._finish(self._lead):
                return
            if is_over:
                return
            attempts = self._attempts
            with suppress(SyntaxError):  # an edit is made as text, and may not fit its place
                self._step()
            idle = idle + 1 if attempts == self._attempts and not self._queue else 0

    def _step(self) -> None:
        rng = self._rng
        if self._parents and (not self._queue or next(self._order) % _RANDOM_EVERY == 0):
            # A tournament of two favours the simpler, and shuts none out.
            parent = min(
                rng.choices(self._parents, k=2), key=lambda x: self._naturalness.cost(x.script)
            )
            generation = 1
            if self._recent and rng.random() < 0.5:
                parent, generation = rng.choice(self._recent)
            self._try(self._variation.random_edit(parent), generation + 1)
        elif self._queue:
            rank, _, item, generation = heapq.heappop(self._queue)
            if isinstance(item, Run):  # its edits are listed only when their turn has come
                self._enqueue(self._variation.edits(self._trimmed(item)), rank, generation + 1)
            else:
                self._try(item, generation)

    def _trimmed(self, run: Run) -> Run:
        """A whole application has too many literals, so it is cut to what runs the same lines."""
        if sum(map(len, run.script.statements)) < _LARGE or not run.lines:
            return run
        runs, mode = {run.script: run}, Mode(seconds=self._seconds)

        def runs_as_much(script: Script) -> bool:
            other = runs[script] = self._runner.run(script, self._today, mode)
            return not other.fault and other.lines >= run.lines

        return runs[shrink(run.script, runs_as_much, self._naturalness, _TRIMMING_ATTEMPTS)]

    def _enqueue(self, edits: Iterable[Edit], base: float, generation: int) -> None:
        for rank, script in edits:
            entry = base + rank + self._rng.random() / 2, next(self._order), script, generation
            heapq.heappush(self._queue, entry)

    def _has_reached(self, blocks: Iterable[int]) -> bool:
        return not self._target.needed or not self._needed_blocks.isdisjoint(list(blocks))

    def _try(self, script: Script, generation: int) -> Run | None:
        """Today's run, if the script is new and sound."""
        if script in self._tried or not script.statements:
            return None
        self._tried.add(script)
        self._attempts += 1
        first: list[int] = []

        def once_reached(statement: int) -> bool:
            """Until then the versions can't differ, and looking is most of a run's cost."""
            if not first and self._has_reached(RECORDER.blocks):
                first.append(statement)
            return bool(first)

        mode = Mode(once_reached, self._target.words, seconds=self._seconds)
        ours = self._runner.run(script, self._today, mode)
        if ours.fault and not self._answer["obstacle"]:
            self._answer["obstacle"] = f"`{'; '.join(script.statements)}` {ours.fault}"
        if ours.mishap:
            return None
        theirs = None
        if self._has_reached(ours.blocks):
            self._answer["trials"] += 1
            mode = mode._replace(inspects=lambda statement: bool(first) and statement >= first[0])
            theirs = self._runner.run(script, self._other, mode)
            self._compare(ours, theirs, generation)
        if ours.fault:
            return None
        self._keep(ours, theirs, generation)
        return ours

    def _keep(self, ours: Run, theirs: Run | None, generation: int) -> None:
        script, shown = ours.script, list(features(ours))
        closeness = len(ours.lines & self._target.changed)
        if theirs:
            shown += features(theirs)
            closeness += 1 + len(self._new_blocks.intersection(theirs.blocks))
            self._recent.append((ours, generation))
        # Tests that take one path may still give different edits, and so may different classes.
        shown += [("relative", script.relative)] * (not generation)
        shown += [
            ("class", kind.__qualname__)
            for kind in (*ours.classes.values(), *ours.results.values())
        ]
        if self._corpus.offer(shown, sum(map(len, script.statements)))[0]:
            is_closer = bool(generation) and closeness > self._closest
            self._closest = max(self._closest, closeness)
            behind = (closeness < self._closest) + 2 * (not theirs and bool(self._answer["trials"]))
            rank = (
                _NEXT_PARENT * min(len(self._parents), 15)
                + _GENERATION * generation
                + _FURTHER * behind
            )
            self._parents.append(ours)
            heapq.heappush(
                self._queue, (-1 if is_closer else rank, next(self._order), ours, generation)
            )

    def _compare(self, ours: Run, theirs: Run, generation: int) -> None:
        if theirs.mishap and not (theirs.hung and self._target.version.by_hand):
            return
        found = [
            (awkwardness(fact, other, self._target.words), fact, other)
            for fact, other in differing(ours.facts, theirs.facts)
            if _subject(ours.script, fact) not in self._noisy
        ]
        # Each edit makes a test less like those that the project has.
        distance = min(generation, 3) + self._naturalness.cost(ours.script) / 4
        for points, fact, other in sorted(found, key=lambda entry: entry[0])[:_ASSERTIONS_A_RUN]:
            if self._lead and points + distance >= self._lead.cost:
                return
            script = asserting(ours.script, fact, other)
            verdict = self._verdict(script) if script else None
            if not script or not verdict:
                continue
            if (
                self._runner.run(script, self._today, Mode(seconds=self._seconds)).facts
                != verdict[0].facts
            ):
                self._noisy.add(_subject(ours.script, fact))
                continue
            if not self._lead:
                wait = min(_MOST_PATIENCE, _PATIENCE * (points + distance))
                self._patience = self._attempts + int(wait)
            self._lead = _Lead(points + distance, script, claim_of(verdict[0].facts))
            return

    def _verdict(self, script: Script) -> tuple[Run, Kill] | None:
        """Today's run of a test, and how the other version fails it."""
        mode = Mode(seconds=self._seconds)
        ours = self._runner.run(script, self._today, mode)
        if ours.mishap or not asserted(ours.facts, script):
            return None
        theirs = self._runner.run(script, self._other, mode)
        if theirs.mishap and not (theirs.hung and self._target.version.by_hand):
            return None
        facts = list(theirs.facts)
        if theirs.hung:
            facts.append(
                Fact(sum(not x.view for x in facts), 0, "", "broke", message="does not end")
            )
        kill = first_kill(ours.facts, facts)
        return (ours, kill) if kill else None

    def _finish(self, lead: _Lead) -> bool:
        def kills(script: Script) -> bool:
            """It must not turn into a test of something else, such as of another error."""
            verdict = self._verdict(script)
            claim = verdict and claim_of(verdict[0].facts)
            is_alike = claim and claim.kind == lead.ours.kind
            return bool(claim and is_alike and (claim.view or claim.text == lead.ours.text))

        def kills_steadily(script: Script) -> bool:
            return kills(script) and bool(self._killer(script))

        self._lead, self._answer["differs"] = None, True
        killer = self._killer(shrink(lead.script, kills, self._naturalness))
        # Shrinking may have dropped a stand-in for the clock. Watching each step for that is slow.
        if not killer and self._killer(lead.script):
            killer = self._killer(shrink(lead.script, kills_steadily, self._naturalness))
        if killer:
            self._answer["killers"].append(killer)
        self._rejected += not killer
        return bool(killer)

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
            self._answer["obstacle"] = f"`{'; '.join(script.statements)}` {reason}"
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
            "slots": {callee_of(call): self._variation.slots(run, call) for call in calls},
            "classes": {
                x: kind.__name__ for x, kind in run.classes.items() if speller.is_own(kind)
            },
        }


def _subject(script: Script, fact: Fact) -> object:
    """What stays of a fact from script to script: the attribute, or else its place."""
    _, dot, attribute = fact.view.rpartition(".")
    return attribute if dot else (script.relative, fact.key)

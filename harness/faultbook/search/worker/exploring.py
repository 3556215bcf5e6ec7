"""Exploring today's code with scripts: test amplification, as in DSpot.

The suite's own tests come first, since they already build the hard objects, and often only an
assertion was missing. A script that does something new joins the corpus, and its edits join the
queue, the sooner the closer it came to the changed lines.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from random import Random
from statistics import median

from faultbook.search.corpus import features
from faultbook.search.explorer import Explorer
from faultbook.search.recorder import RECORDER
from faultbook.search.scripts.language import Host, Script
from faultbook.search.scripts.versions import SourceIndex, Target
from faultbook.search.steering import Steering, steer
from faultbook.search.worker.reductions import Naturalness, shrink_script
from faultbook.search.worker.running import MOST_SECONDS, Mode, Run, ScriptRunner
from faultbook.search.worker.swapping import Patch
from faultbook.search.worker.variation import Edit, Variation, dials

_OTHER_NUMBERS = 1 << 24  # Those of the other version's blocks start here.
_NEXT_PARENT = 0.12  # In rank, so that the best few parents share the first trials.
_GENERATION = 0.4  # The same for each edit that a parent is away from the suite.
_FURTHER = 0.7  # And for a parent that runs fewer of the changed lines than another does.
_LARGE, _TRIMMING_ATTEMPTS = 1500, 30  # In characters, and in runs of today's code.
_LEAST_SECONDS, _SLOWER = 0.15, 8  # A script's limit, and its factor on the usual seed.
# For one comparison. A script costs a hundred times what a call does, so edits come first.
_MOST_STEERINGS = 2


class ScriptExplorer(Explorer[Script, Run]):
    """For one version. A script that reaches its change runs on that too, as the trial's twin."""

    def __init__(
        self, runner: ScriptRunner, target: Target, indexes: Mapping[str, SourceIndex], rng: Random
    ) -> None:
        """Raises whatever a changed statement does."""
        super().__init__(rng)
        self._runner, self._target = runner, target
        self.variation = Variation(runner, target, indexes, rng)
        rows = (row for index in indexes.values() for row in index.constants.values())
        self.naturalness = Naturalness(value for row in rows for value in row)
        self.today, self.other = Patch(0), Patch(_OTHER_NUMBERS)
        self._needed_blocks = self._instrument_today()
        self._new_blocks = self._swap_in_other(indexes)
        self.seconds = MOST_SECONDS
        """The limit of a script."""
        self.reaching = 0
        """How many scripts have reached the change."""
        self.obstacle: str | None = None
        self.generations: dict[Script, int] = {}
        """How many edits each is away from the suite."""
        self._seeds: list[Run] = []
        self._closest = 0

    def _instrument_today(self) -> set[int]:
        """Gives the blocks of which a script has to run one."""
        target = self._target
        try:
            for path, unit in target.units:
                watched = {line for place, line in target.changed if place == path}
                self._runner.live[path].instrument(self.today, unit, watched)
        finally:
            self.today.undo()
        return {x for x, lines in self.today.lines.items() if not target.needed.isdisjoint(lines)}

    def _swap_in_other(self, indexes: Mapping[str, SourceIndex]) -> set[int]:
        """Gives its blocks that have lines of its own."""
        live, splices, blocks = self._runner.live, self._target.version.splices, set[int]()
        for path in sorted(live.keys() & splices.keys()):
            source = indexes[path].source
            text = splices[path].apply(source)
            known, rows = set(source.split("\n")), text.split("\n")
            part = Patch(_OTHER_NUMBERS * (2 + sorted(live).index(path)))
            try:
                live[path].change(part, text)
            finally:
                part.undo()
            self.other.extend(part)
            blocks |= {
                block
                for block, lines in part.lines.items()
                if any(rows[line - 1] not in known for _, line in lines)
            }
        return blocks

    def try_seed(self, script: Script) -> list[Run]:
        trials = self.attempt([script], 0.0)
        for run in (run for run in trials if not run.fault):
            self._seeds.append(run)
            usual = median(seed.seconds for seed in self._seeds)
            self.seconds = min(MOST_SECONDS, _LEAST_SECONDS + _SLOWER * usual)
            self.variation.learn(run)
        return trials

    def add_first_calls(self, host: Host) -> None:
        """Once the seeds have been tried. These lead if none of those came to the change."""
        self.seconds = self.seconds if self._seeds else _LEAST_SECONDS
        privately = not self.reaching and self._target.version.by_hand
        calls = self.variation.first_calls(host, privately=privately)
        self.enqueue(1 if self.reaching else -1, self._of_generation(calls, 1))

    def _of_generation(self, edits: Iterable[Edit], generation: int) -> Iterator[Edit]:
        with suppress(SyntaxError):  # an edit is made as text, and may not fit its place
            for rank, script in edits:
                self.generations.setdefault(script, generation)
                yield rank, script

    def _admits(self, case: Script) -> bool:
        return bool(case.statements)

    def _run(self, cases: Sequence[Script], deadline: float) -> dict[Hashable, Run]:
        trials: dict[Hashable, Run] = {}
        for script in cases:
            with suppress(SyntaxError):
                if not (run := self._on_both(script)).mishap:
                    trials[script] = run
                if not run.fault:
                    self._learn(run)
        return trials

    def _has_reached(self, blocks: Iterable[int]) -> bool:
        return not self._target.needed or not self._needed_blocks.isdisjoint(list(blocks))

    def _on_both(self, script: Script) -> Run:
        first: list[int] = []

        def once_reached(statement: int) -> bool:
            """Until then the versions can't differ, and looking is most of a run's cost."""
            if not first and self._has_reached(RECORDER.blocks):
                first.append(statement)
            return bool(first)

        self.count += 1
        mode = Mode(once_reached, self._target.words, seconds=self.seconds)
        run = self._runner.run(script, self.today, mode)
        if run.fault and not self.obstacle:
            self.obstacle = f"`{'; '.join(script.statements)}` {run.fault}"
        if not run.mishap and self._has_reached(run.blocks):
            self.reaching += 1
            mode = mode._replace(inspects=lambda statement: bool(first) and statement >= first[0])
            run.twin = self._runner.run(script, self.other, mode)
        return run

    def _learn(self, run: Run) -> None:
        script, twin, shown = run.script, run.twin, list(features(run))
        generation = self.generations.get(script, 0)
        closeness = len(run.lines & self._target.changed)
        if twin:
            shown += features(twin)
            closeness += 1 + len(self._new_blocks.intersection(twin.blocks))
            self._recent.append(run)
        # Tests that take one path may still give different edits, and so may different classes.
        shown += [("relative", script.relative)] * (not generation)
        shown += [("class", x.__qualname__) for x in (*run.classes.values(), *run.results.values())]
        if self._keep(run, shown, sum(map(len, script.statements)), outside=False):
            is_closer = bool(generation) and closeness > self._closest
            self._closest = max(self._closest, closeness)
            behind = (closeness < self._closest) + 2 * (not twin and bool(self.reaching))
            rank = _NEXT_PARENT * min(len(self.corpus.trials) - 1, 15)
            rank += _GENERATION * generation + _FURTHER * behind
            self.enqueue(
                -1 if is_closer else rank, self._of_generation(self._edits(run), generation + 1)
            )

    def _edits(self, run: Run) -> Iterator[Edit]:
        """A whole application has too many literals, so it is cut to what runs the same lines."""
        runs, mode = {run.script: run}, Mode(seconds=self.seconds)

        def runs_as_much(script: Script) -> bool:
            other = runs[script] = self._runner.run(script, self.today, mode)
            return not other.fault and other.lines >= run.lines

        script = run.script
        if sum(map(len, script.statements)) >= _LARGE and run.lines:
            script = shrink_script(script, runs_as_much, self.naturalness, _TRIMMING_ATTEMPTS)
        yield from self.variation.edits(runs[script])

    def _cost(self, trial: Run) -> tuple[float, ...]:
        return not trial.twin, self.naturalness.cost(trial.script)

    def _child(self, parent: Run, script: Script) -> Script:
        self.generations.setdefault(script, self.generations.get(parent.script, 0) + 1)
        return script

    def _varied(self) -> Script | None:
        if not self.corpus.trials:
            return None
        parent = self._parent() or self._better_of_two(self._seeds or self.corpus.trials)
        with suppress(SyntaxError):
            return self._child(parent, self.variation.random_edit(parent))
        return None

    def _steering(self, start: Run, site: int) -> Steering[Script, None]:
        is_due = self._steered[site] <= _MOST_STEERINGS and not self._is_explored(site)
        if is_due and (found := dials(start, lambda script: self._child(start, script))):
            yield from steer(start, site, self.rng.choice(found), self.rng)

"""The search, in rounds: vary the scripts that reach a change, and try them on its version.

It is test amplification, as in DSpot: the suite's own calls are the first generation, since they
already build the hard objects. The cheapest steps come first, and a version leaves the search as
soon as some script shows it.

1. The recorded calls as they are. Often only an assertion was missing.
2. Each of their values in turn at the bounds that the diff names, and each argument watched.
3. Each value in turn at the special cases of its type.
4. Random edits, of those scripts that come closest to the changed lines.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, zip_longest
from random import Random

from faultbook.execution.worker.scripting.language import Script
from faultbook.search.scripts.arguments import ArgumentPool
from faultbook.search.scripts.facts import facts_of, telling_script
from faultbook.search.scripts.literals import Literals, Naturalness, from_diff, landmarks, special
from faultbook.search.scripts.running import BATCH, Execution, ScriptRunner, Workers, reaching
from faultbook.search.scripts.variation import (
    ScriptVariation,
    swept,
    watching_arguments,
    with_values,
)
from faultbook.search.scripts.versions import SourceMap, Unit, Version, constants_of, units_at

# These bound the work between two looks at the clock: a script takes a few milliseconds.
_MOST_SEEDS = 2000
_NEW_A_ROUND = 1500
_NEW_A_VERSION = 200
_TRIALS_A_ROUND = 250
_VERSIONS_A_WORKER = 16

_SEEDING_SHARE = 0.4  # Of the time. A large suite's calls alone could use it all up.
_DRY_ROUNDS = 2
_DRY_SHARE = 0.03
"""Many mutants are equivalent, so the search ends after so many rounds in a row that expose less
than this share of the rest."""
_PARENTS = 4  # Of the scripts that are varied value by value. More would mostly repeat their calls.
_FRESH_SHARE = 0.1  # Of new scripts, for the functions that the suite never calls.
_LEADS = 3  # The best one may turn out to be unsteady, or to hold a secret.
_MOST_EDITS = 6  # Past this, a script is no more like its seed than any other is.
_CHARACTERS_A_POINT = 50

Cost = tuple[int, int]


class ScriptSearch:
    def __init__(
        self,
        workers: Workers,
        source: ScriptRunner,
        lines: SourceMap,
        pool: ArgumentPool,
        seed: int,
    ) -> None:
        self._workers, self._source, self._map, self._pool = workers, source, lines, pool
        self._rng, self._constants = Random(seed), constants_of(source.source)
        self._corpus: list[Execution] = []
        self._tried: dict[Version, set[Script]] = defaultdict(set)
        self._made_for: dict[Script, Version] = {}
        self.naturalness = Naturalness(self._constants)
        self.edits: dict[Script, int] = {}
        """How far each script is from a call that the suite makes."""
        self.trials: Counter[Version] = Counter()
        self.leads: dict[Version, list[Script]] = {}
        """Scripts whose last line tells a version from today's code."""

    def cost(self, script: Script) -> Cost:
        """Short scripts come first, and those that are most like the suite's own."""
        size, edits = len("".join(script)), min(self.edits[script], _MOST_EDITS)
        oddness = self.naturalness.oddness(script)
        return 2 * len(script) + edits + oddness + size // _CHARACTERS_A_POINT, size

    def run(
        self,
        first: Sequence[Script],
        others: Sequence[Script],
        versions: Sequence[Version],
        deadline: float,
    ) -> None:
        """`first` are the seeds that are likeliest to reach the changes.

        However short the time, some of them are tried, and some scripts at the bounds.
        """
        self._seed(first, others, deadline)
        self._execute(self._sweep(versions))
        left = self._try(versions, deadline)
        is_patient = any(version.by_hand for version in versions)
        for values in (from_diff, special):
            if left and (is_patient or time.monotonic() < deadline):
                self._execute(self._at_bounds(left, values))
                left = self._try(left, deadline)
        units = units_at(self._source.source, {site for x in left for site in x.sites})
        dry = 0
        while left and dry < _DRY_ROUNDS and time.monotonic() < deadline:
            known = len(self.edits)
            # Twice, so that a script which has come closer is varied again before any trial.
            for _ in range(2):
                self._execute(
                    [
                        script
                        for version in left
                        for script in self._varied(
                            version, [units[x] for x in version.sites if x in units], len(left)
                        )
                    ]
                )
            before, left = len(left), self._try(left, deadline)
            is_dry = before - len(left) < _DRY_SHARE * before
            dry = dry + 1 if (len(self.edits) == known if is_patient else is_dry) else 0

    def _seed(self, first: Sequence[Script], others: Sequence[Script], deadline: float) -> None:
        own, rng = tuple(self._pool.vocabulary["own"]), self._rng
        others = rng.sample(others, len(others))
        others.sort(key=lambda script: not any(name in script[0] for name in own))
        seeds = list(dict.fromkeys([*rng.sample(first, len(first)), *others]))
        self.edits |= dict.fromkeys(seeds, 0)
        end = time.monotonic() + _SEEDING_SHARE * (deadline - time.monotonic())
        for start in range(0, min(len(seeds), _MOST_SEEDS), size := BATCH * self._workers.jobs):
            for run in self._execute(seeds[start : start + size]):
                self._pool.learn(run.script, run.classes)
                self.naturalness.learn(run.script)
            if time.monotonic() > end:
                break

    def _execute(self, scripts: Sequence[Script]) -> list[Execution]:
        """The corpus keeps those that run the source, or make an object that could."""
        found = self._source.execute(self._workers, scripts, inspecting=True)
        self._corpus += [run for run in found if run.lines or run.classes[-1:] != [None]]
        return found

    def _reaching(self, version: Version) -> list[Execution]:
        return reaching(self._corpus, self._map.lines(version))

    def _parents(self, version: Version) -> list[Script]:
        """The simplest script of each path, from the paths that come closest to the change."""
        paths = _by_path(self._reaching(version))
        # One that ends in an object shows a change only in its attributes, so results go first.
        best = [
            min(path, key=lambda run: (any(run.classes[-1:]), self.cost(run.script)))
            for path in paths
        ]
        best.sort(key=lambda run: (-_closeness(run, version), self.cost(run.script)))
        return [run.script for run in best[:_PARENTS]]

    def _sweep(self, versions: Sequence[Version]) -> list[Script]:
        """Chance is slow to hit each row of a table, so the source's numbers are tried in turn."""
        parents = dict.fromkeys(script for version in versions for script in self._parents(version))
        numbers = landmarks(self._constants)
        return self._new((x for script in parents for x in swept(script, numbers)), _MOST_SEEDS)

    def _at_bounds(
        self, versions: Sequence[Version], values: Callable[..., list[object]]
    ) -> list[Script]:
        scripts, most = [], max(_PARENTS, min(_NEW_A_VERSION, _MOST_SEEDS // len(versions)))
        for version in versions:
            parents = self._parents(version)
            new = self._new(chain.from_iterable(map(watching_arguments, parents)), most)
            varied = (with_values(script, partial(values, version=version)) for script in parents)
            new += self._new(chain.from_iterable(varied), most)
            self._made_for |= dict.fromkeys(new, version)
            scripts += new
        return scripts

    def _new(self, scripts: Iterable[Script], most: int) -> list[Script]:
        new = [script for script in dict.fromkeys(scripts) if script not in self.edits]
        new = self._rng.sample(new, min(len(new), most))
        self.edits |= dict.fromkeys(new, 1)
        return new

    def _varied(self, version: Version, units: Sequence[Unit], sharers: int) -> list[Script]:
        """A share of half a round."""
        rng, new = self._rng, []
        variation = ScriptVariation(rng, self._pool, Literals(rng, self._constants, version), units)
        functions = frozenset(line for site in version.sites for line in site.function)
        near = self._reaching(version) or reaching(self._corpus, functions)
        paths = _by_path(near or self._corpus)
        for _ in range(max(_PARENTS, min(_NEW_A_VERSION, _NEW_A_ROUND // sharers) // 2)):
            is_fresh = not paths or rng.random() < _FRESH_SHARE
            script, edits = variation.fresh() if is_fresh else None, 2
            if paths and not script:
                # Tournaments of two favour the closer and the simpler, and shut none out.
                path = max(rng.choices(paths, k=2), key=lambda path: _closeness(path[0], version))
                parent = min(rng.choices(path, k=2), key=lambda run: self.cost(run.script))
                script, edits = variation.varied(parent) or (None, 0)
                edits += self.edits[parent.script]
            if script and script not in self.edits:
                self.edits[script], self._made_for[script] = edits, version
                new.append(script)
        return new

    def _chosen(self, version: Version) -> list[Execution]:
        """Those that were made for it, and then one of each path in turn."""
        tried = self._tried[version]
        untried = [run for run in self._reaching(version) if run.script not in tried]
        self._rng.shuffle(untried)
        own = [run for run in untried if self._made_for.get(run.script) is version]
        paths = _by_path(run for run in untried if self._made_for.get(run.script) is not version)
        paths.sort(key=lambda path: -_closeness(path[0], version))
        in_turn = filter(None, chain.from_iterable(zip_longest(*paths)))
        chosen = [*own, *in_turn][:_TRIALS_A_ROUND]
        tried.update(run.script for run in chosen)
        return chosen

    def _try(self, versions: Sequence[Version], deadline: float) -> list[Version]:
        """Those that are left."""
        for start in range(0, len(versions), size := _VERSIONS_A_WORKER * self._workers.jobs):
            work = {version: self._chosen(version) for version in versions[start : start + size]}
            self.trials.update({version: len(chosen) for version, chosen in work.items()})
            found = dict(self._source.compare(self._workers, work, inspecting=True))
            for version in work:
                self._note_leads(version, found.get(version, []))
            if time.monotonic() > deadline and not versions[start].by_hand:
                break
        return [version for version in versions if version not in self.leads]

    def _note_leads(self, version: Version, differences: list[tuple[Execution, str]]) -> None:
        leads: dict[Script, None] = {}
        for ours, theirs in sorted(differences, key=lambda pair: self.cost(pair[0].script)):
            if lead := telling_script(ours.script, facts_of(ours.transcript), facts_of(theirs)):
                leads[lead] = None
                self.edits.setdefault(lead, self.edits[ours.script])
            if len(leads) == _LEADS:
                break
        if leads:
            self.leads[version] = list(leads)


def _by_path(executions: Iterable[Execution]) -> list[list[Execution]]:
    """Scripts that run the same lines are alike, so each such group gets the same chance."""
    groups: dict[frozenset[int], list[Execution]] = defaultdict(list)
    for run in executions:
        groups[run.lines].append(run)
    return list(groups.values())


def _closeness(run: Execution, version: Version) -> int:
    """How many changed lines it runs: one that enters a new branch beats one that only tests it."""
    return sum(len(run.lines.intersection(site.lines)) for site in version.sites)

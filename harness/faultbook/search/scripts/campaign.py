"""Sharing the time among versions: which seeds each gets, and how often it is searched."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, zip_longest
from typing import Any

from faultbook.search.scripts.facts import Kill, TestCase
from faultbook.search.scripts.jobs import ScriptJobs, Workers
from faultbook.search.scripts.language import Fact, Host, Script
from faultbook.search.scripts.messages import Amplified, Amplify, Cover
from faultbook.search.scripts.versions import Line, Target, Version
from faultbook.values.display import one_line

_SHOWN_WIDTH = 80  # Of a script that failed, so that the reason after it is not cut off.
_FIRST_TESTS = 120  # They take about as long as starting a job does.
_MORE_TESTS = 400
_ENOUGH_TESTS = 3  # That run a changed line, for one version.
_SEEDS_A_VERSION = 120
_PARENTS = 8
_SEEDS_ASIDE = 8  # That don't reach the change, but may be one edit away.
_VERSIONS_A_JOB = 12  # Later jobs then start from the tests of earlier ones.
_PASSES = (80, 300, 900, 2500)
"""Trials for each mutant that is left. Most fall early, and many are equivalent."""
_DRY_SHARE = 0.03  # A pass that kills less of the rest is the last.
_LEAST_TRIALS = 20
_LEAST_TRIALS_BY_HAND = 150  # However short the budget.
_MOST_RESTARTS = 3  # After a script has ended its process.


@dataclass
class Campaign:
    workers: Workers
    jobs: ScriptJobs
    targets: Sequence[Target]
    seed: int
    cases: dict[Script, TestCase] = field(default_factory=dict)
    kills: dict[Script, dict[Version, Kill]] = field(default_factory=lambda: defaultdict(dict))
    trials: Counter[Version] = field(default_factory=Counter)
    differing: set[Version] = field(default_factory=set)
    obstacles: list[str] = field(default_factory=list)
    lines: dict[Script, frozenset[Line]] = field(default_factory=dict)
    """What each seed runs. The likeliest come first."""

    def cover(self, tests: Iterator[list[Script]], seconds: float) -> None:
        """Runs the tests' scripts, until enough reach each change or the time is up."""
        deadline, size = time.time() + seconds, _FIRST_TESTS
        while batch := list(islice(tests, size)):
            scripts = [x for x in dict.fromkeys(chain.from_iterable(batch)) if x not in self.lines]
            parts = [
                list(map(Cover, scripts[x :: self.workers.jobs])) for x in range(self.workers.jobs)
            ]
            answers: dict[Script, Any] = {}
            # The first job also has to start the session, which may use up the time by itself.
            limit = max(deadline, time.time() + seconds / 2)
            for part, (found, _) in self.workers.map(
                partial(self.jobs.run, limit), filter(None, parts)
            ):
                answers |= {x.script: y for x, y in zip(part, found, strict=True)}
            for script in scripts:
                if isinstance(answer := answers[script], list):
                    self.lines[script] = frozenset((path, line) for path, line in answer)
                elif answer and not self.obstacles:
                    code = one_line("; ".join(script.statements), _SHOWN_WIDTH)
                    self.obstacles.append(f"`{code}` {answer}")
            if time.time() > deadline or all(map(self._has_enough, self.targets)):
                break
            size = _MORE_TESTS

    def _has_enough(self, target: Target) -> bool:
        close = {x.relative for x, lines in self.lines.items() if lines & target.changed}
        return not target.needed or len(close) >= _ENOUGH_TESTS

    def _seeds(self, target: Target, tried: int) -> list[Script]:
        """One of each path in turn, from the paths that come closest to the change.

        Of the first `tried`, only the best are given again.
        """
        around = frozenset((path, line) for path, unit in target.units for line in unit.lines)
        paths: dict[frozenset[Line], list[Script]] = defaultdict(list)
        for script, lines in self.lines.items():
            paths[lines & around].append(script)
        names = {x for _, unit in target.units for x in (unit.owner, unit.function) if x}
        names = names or set(target.words)
        aside = sorted(paths.pop(frozenset(), []), key=lambda x: not _mentions(x, names))
        closest = sorted(
            paths, key=lambda x: (x.isdisjoint(target.needed), -len(x & target.changed))
        )
        near = _in_turn(_by_relative(paths[path]) for path in closest)
        near = [*near[:_PARENTS], *near[max(_PARENTS, tried) :]][:_SEEDS_A_VERSION]
        return (
            near
            + _by_relative(aside)[: _SEEDS_ASIDE if target.needed or near else _SEEDS_A_VERSION]
        )

    def search(self, deadline: float) -> None:
        """`deadline` is by `time.time`."""
        left = list(self.targets)
        by_hand = all(target.version.by_hand for target in left)
        for number, trials in enumerate([10**6] * _MOST_RESTARTS if by_hand else _PASSES):
            before, least = len(left), _LEAST_TRIALS_BY_HAND if by_hand else _LEAST_TRIALS
            size = _VERSIONS_A_JOB * self.workers.jobs * (1 + number)
            # About a third of a pass goes to seeds.
            were_answered, tried = True, 0 if by_hand else sum(_PASSES[:number]) // 3
            for start in range(0, before, size):
                if (number or start) and time.time() > deadline and not by_hand:
                    break
                # Those that fall early leave their time to the rest.
                seconds = max(deadline - time.time(), 0) * self.workers.jobs / (before - start)
                known, seed = self._known(), self.seed + 1000 * number
                were_answered &= self._ask(
                    [
                        Amplify(
                            x,
                            self._seeds(x, tried),
                            self._reaching(known, x),
                            least,
                            trials,
                            seconds,
                            seed,
                        )
                        for x in left[start : start + size]
                    ]
                )
            killed = {version for kills in self.kills.values() for version in kills}
            left = [target for target in left if target.version not in killed]
            is_dry = (
                were_answered if by_hand else number and before - len(left) < _DRY_SHARE * before
            )
            if not left or is_dry:
                break

    def share(self) -> None:
        """Each version meets the tests of the others, so that fewer tests will do."""
        known = self._known()
        requests = [
            Amplify(target, (), others, 0, 0, 0.0, self.seed)
            for target in self.targets
            if (
                others := [
                    x for x in self._reaching(known, target) if target.version not in self.kills[x]
                ]
            )
        ]
        self._ask(requests)

    def _known(self) -> list[Script]:
        return sorted(self.cases, key=lambda script: (self.cases[script].cost, script))

    def _reaching(self, known: Sequence[Script], target: Target) -> list[Script]:
        """Those that have killed a version in the same functions."""
        units = set(target.units)
        peers = {other.version for other in self.targets if units.intersection(other.units)}
        return [script for script in known if not peers.isdisjoint(self.kills[script])]

    def _ask(self, requests: Sequence[Amplify]) -> bool:
        """Whether all were answered. Neighbours go to one job, where they can share a test."""
        size = -(-len(requests) // self.workers.jobs) or 1
        parts = [requests[start : start + size] for start in range(0, len(requests), size)]
        done = sorted(
            self.workers.map(partial(self.jobs.run, None), parts),
            key=lambda x: x[0][0].target.version,
        )
        for part, (answers, hosts) in done:
            for request, answer in zip(part, answers, strict=True):
                if isinstance(answer, dict):
                    self._note(request.target.version, answer, hosts)  # type: ignore[arg-type]
                elif answer:
                    self.obstacles.append(f"the search {answer}")
        return all(isinstance(answer, dict) for _, (answers, _) in done for answer in answers)

    def _note(self, version: Version, answer: Amplified, hosts: Sequence[Host]) -> None:
        self.trials[version] += answer["trials"]
        if answer["differs"] or answer["killers"]:
            self.differing.add(version)
        if answer["obstacle"]:
            self.obstacles.insert(
                0 if answer["differs"] else len(self.obstacles), answer["obstacle"]
            )
        for killer in answer["killers"]:
            script = Script(tuple(killer["statements"]), hosts[killer["host"]], killer["relative"])
            facts = [Fact(*fields) for fields in killer["facts"]]
            self.cases.setdefault(script, TestCase(script, facts, killer["labels"], killer["cost"]))
            theirs = Fact(*killer["theirs"]) if killer["theirs"] else None
            self.kills[script][version] = Fact(*killer["ours"]), theirs


def _mentions(script: Script, names: Iterable[str]) -> bool:
    return any(name in statement for name in names for statement in script.statements)


def _in_turn(groups: Iterable[Sequence[Script]]) -> list[Script]:
    return list(filter(None, chain.from_iterable(zip_longest(*groups))))


def _by_relative(scripts: Sequence[Script]) -> list[Script]:
    """One of each test in turn, or a long table would fill the list."""
    groups: dict[str, list[Script]] = defaultdict(list)
    for script in scripts:
        groups[script.relative].append(script)
    return _in_turn(groups.values())

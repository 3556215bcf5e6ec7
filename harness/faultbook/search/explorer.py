"""Trying calls on the instrumented repair, and breeding from those that do something new."""

import contextlib
from collections import Counter, deque
from collections.abc import Collection, Sequence
from random import Random
from typing import Any

from faultbook.search.ceilings import Ceilings
from faultbook.search.corpus import Corpus, features
from faultbook.search.generation.sequencing import variation_for
from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.domain import Stray
from faultbook.search.inputs.shapes import Shape, pick
from faultbook.search.instrument import Instrumented
from faultbook.search.recorder import ABOVE, BELOW, EQUAL
from faultbook.search.steering import Steering, dials, steer
from faultbook.search.trials import CallTrial, SearchSubject

_REACHES = [Stray.INSIDE] * 8 + [Stray.BORDER] * 4 + [Stray.ARGUED] * 2 + [Stray.BEYOND] * 5
_REACHES += [Stray.FOREIGN] * 2
_OTHER = 1 << 20
"""Added to the numbers of a second source's blocks and comparisons."""
_MAX_KEY = 4000  # Characters of a call. A longer one would be no readable check.


def trial_features(trial: CallTrial) -> list[tuple[object, ...]]:
    return [(trial.outcome.kind, *trial.outcome.classes[:1]), *features(trial)]


class Explorer:
    """Keeps the simplest call that shows each feature and breeds from those, as a fuzzer does."""

    def __init__(
        self, subject: SearchSubject, seed: int, *, reach: Stray, other: Instrumented | None = None
    ) -> None:
        """Calls stray up to `reach`. The paths through an `other` source count as well."""
        self.subject, self.rng, self._reach, self._other = subject, Random(seed), reach, other
        self._variation = variation_for(subject.domain, self.rng)
        self.count = 0
        self.distinct = 0
        """Unlike `count`, it leaves out the calls that steering repeats."""
        self.touches = False
        """Whether some call changed its arguments."""
        self.first: list[CallTrial] = []
        """Those of the known calls."""
        self.failures: dict[object, CallTrial] = {}
        """The simplest calls inside the domain on which the repair went wrong."""
        self.usable: list[CallTrial] = []
        """The known calls and the novel ones."""
        self._corpus: list[CallTrial] = []
        self._recent: deque[CallTrial] = deque(maxlen=200)
        """Breeding from these wanders on where no branch shows the way."""
        self._ceilings = Ceilings()
        self._favoured: list[CallTrial] = []
        self._diverging: list[CallTrial] = []
        """Where the other source's comparisons went otherwise, which may yet reach the result."""
        self._features = Corpus()
        self._at_site: dict[int, list[CallTrial]] = {}
        self._sides: dict[int, int] = {}
        self._steered: Counter[int] = Counter()
        self._steerers: list[tuple[Steering, list[Call], Any]] = []
        """Each with its next calls, and the argument that the others are to follow, if any."""
        self._seen: set[str] = set()
        self._longest = max([_MAX_KEY, *(2 * len(call.key) for call in subject.known)])

    def begin(self, deadline: float) -> list[CallTrial]:
        subject = self.subject
        calls = [(call, subject.domain.stray(call)) for call in subject.known]
        subject.fuel, subject.seconds = 2_000_000, subject.limits.seconds or 3.0
        trials = subject.trace(calls, deadline)
        self.first = list(trials)
        subject.calibrate(trials)
        self._seen.update(call.key for call in subject.known)
        for trial in trials:
            self._learn(trial)
            if not trial.novel and trial.usable:
                self._corpus.append(trial)
                self.usable.append(trial)
        return trials

    def favour(self, trials: Sequence[CallTrial]) -> None:
        """Breeds more from these, until others are favoured."""
        self._favoured = list(trials)

    def step(self, size: int, sites: Collection[int], deadline: float) -> list[CallTrial]:
        """One job of about `size` calls. Steering prefers the comparisons in `sites`."""
        for _ in range(max(1, size // 12) - len(self._steerers)):
            self._start_steering(sites)
        batches = [[self._follow(c, lead) for c in calls] for _, calls, lead in self._steerers]
        steered = [call for calls in batches for call in calls]
        bred = [self._breed() for _ in range(max(size // 2, size - len(steered)))]
        trials = self.attempt([*steered, *bred], deadline, again=len(steered))
        by_key = {trial.call.key: trial for trial in trials}
        active, self._steerers = self._steerers, []
        for (steerer, _, lead), calls in zip(active, batches, strict=True):
            try:
                answers = [by_key.get(call.key) for call in calls]
                self._steerers.append((steerer, steerer.send(answers), lead))
            except (StopIteration, OverflowError):
                continue
        return trials

    def _follow(self, call: Call, lead: Any) -> Call:
        """Steering moves one number, and what is tied to that number has to move along."""
        domain = self.subject.domain
        if lead is None or domain.stray(call) != Stray.BEYOND:
            return call
        return domain.conform(call, inferred=True, argued=True, keep=lead)

    def attempt(self, calls: Sequence[Call], deadline: float, again: int = 0) -> list[CallTrial]:
        """Calls that were tried before are left out, except among the first `again`."""
        chosen = {}
        for at, call in enumerate(calls):
            is_new = call.key not in self._seen
            if not (is_new or at < again) or len(call.key) >= self._longest:
                continue
            if self._ceilings.exceeded(call) and self.rng.random() < 0.95:
                continue
            self._seen.add(call.key)
            if (stray := self.subject.domain.stray(call)) <= self._reach:
                chosen[call.key] = call, stray
                if is_new:
                    self.distinct += 1
        trials = self.subject.trace(list(chosen.values()), deadline) if chosen else []
        if self._other and (usable := [trial for trial in trials if trial.usable]):
            twins = self.subject.trace([(t.call, t.stray) for t in usable], deadline, self._other)
            for trial, twin in zip(usable, twins, strict=False):
                self._merge(trial, twin)
        for trial in trials:
            self._learn(trial)
        return trials

    def _merge(self, trial: CallTrial, twin: CallTrial) -> None:
        """Adds what the other source did on the same call."""
        trial.touched |= twin.touched
        if (trial.sides, trial.gaps) != (twin.sides, twin.gaps):
            self._diverging.append(trial)
        trial.blocks = {**trial.blocks, **{_OTHER + n: seen for n, seen in twin.blocks.items()}}
        trial.sides = {**trial.sides, **{_OTHER + n: seen for n, seen in twin.sides.items()}}
        trial.gaps = {**trial.gaps, **{_OTHER + n: seen for n, seen in twin.gaps.items()}}

    def _learn(self, trial: CallTrial) -> None:
        if trial.excluded:
            return
        self.count += 1
        self._ceilings.learn(trial)
        if not trial.usable:
            went_wrong = trial.breaches or trial.outcome.kind != "returned"
            if went_wrong and trial.stray <= Stray.BORDER:
                kind = (trial.outcome.kind, *trial.outcome.classes[:1])
                both = (trial, self.failures.get(kind, trial))
                # The smallest call that runs out of fuel may only be slow, but it is checked later.
                self.failures[kind] = min(both, key=lambda trial: (trial.stray, trial.call.size))
            return
        self.touches |= trial.touched
        wide = trial.stray > Stray.ARGUED
        league = trial.stray > Stray.BORDER, wide
        if not wide and not trial.refused and len(trial.call.key) < self._longest / 20:
            self._recent.append(trial)
        # Calls outside the domain compete apart, so that they never displace one inside it.
        shown = trial_features(trial)
        simpler, novel = self._features.offer(((league, x) for x in shown), len(trial.call.key))
        trial.novel |= novel
        if simpler:
            self._corpus.append(trial)
            self.usable.append(trial)
        for site in trial.gaps:
            if not wide:
                self._sides[site] = self._sides.get(site, 0) | trial.sides[site]
            if simpler and not (wide and site in self._sides):
                self._at_site.setdefault(site, []).append(trial)

    def _parent(self) -> Call:
        rng, roll = self.rng, self.rng.random()
        if not self._corpus or roll < 0.2:
            return rng.choice(self.subject.known)
        if roll < 0.55 and (promising := self._promising()):
            return promising.call
        pair = rng.choices(self._recent if roll > 0.85 and self._recent else self._corpus, k=2)
        return min(pair, key=lambda trial: (trial.stray, len(trial.call.key) // 40)).call

    def _promising(self) -> CallTrial | None:
        # Two sources that are built differently diverge everywhere, which points nowhere.
        rare = self._diverging if len(self._diverging) < self.count / 3 else []
        pool = rare or self._favoured
        return min(self.rng.choices(pool, k=2), key=lambda trial: trial.stray) if pool else None

    def _breed(self) -> Call:
        reach = min(self.rng.choice(_REACHES), self._reach)
        return self._variation.child(self._parent(), self._parent(), reach)

    def _start_steering(self, wanted: Collection[int]) -> None:
        rng, sites = self.rng, list(self._at_site)
        if not sites:
            return
        # Most weight goes to wanted comparisons, and to those that have yet to come out every way.
        weights = [
            (12 if site in wanted else 1)
            * (1 if self._sides.get(site) == BELOW | EQUAL | ABOVE else 6)
            / (8 + self._steered[site])
            for site in sites
        ]
        site = rng.choices(sites, weights)[0]
        self._steered[site] += 1
        near = rng.choices(self._at_site[site], k=rng.choice([1, 1, 4, 40]))
        start = min(near, key=lambda trial: (trial.stray > Stray.ARGUED, abs(trial.gaps[site])))
        if rng.random() < 0.4 and (promising := self._promising()) and site in promising.gaps:
            start = promising
        if choices := list(dials(start.call)):
            dial, domain = rng.choice(choices), self.subject.domain
            shape = pick(domain.slot(start.call, dial.path), dial.value) or Shape(type(dial.value))
            if dial.around:
                shape = Shape(int, low=0)
            elif not domain.schemas and rng.random() < 0.3:
                shape = Shape(shape.kind)  # the edge may lie past the signs seen so far
            elif shape.freedoms:
                shape = Shape(shape.kind, [], None, *shape.limits(argued=True))
            # Where calls beyond the domain count, half of the steering goes there.
            lead = dial.path[0] if self._reach < Stray.BEYOND or rng.random() < 0.5 else None
            steerer = steer(start, site, dial, shape, rng)
            with contextlib.suppress(OverflowError):
                if not shape.choices and (calls := next(steerer, None)):
                    self._steerers.append((steerer, calls, lead))

"""Exploring a repair with calls of its entry, inside its domain and a little beyond."""

from collections.abc import Hashable, Sequence
from random import Random
from typing import Any

from faultbook.search.calls.ceilings import Ceilings
from faultbook.search.calls.dials import jitter, numbers_in
from faultbook.search.calls.trials import CallTrial, SearchSubject
from faultbook.search.corpus import features
from faultbook.search.explorer import Explorer
from faultbook.search.generation.sequencing import variation_for
from faultbook.search.inputs.calls import Call
from faultbook.search.instrument import Instrumented
from faultbook.search.steering import Dial, Steering, steer
from faultbook.search.variation.shapes import Shape, Stray, pick

_REACHES = [Stray.INSIDE] * 8 + [Stray.BORDER] * 4 + [Stray.ARGUED] * 2 + [Stray.BEYOND] * 5
_REACHES += [Stray.FOREIGN] * 2
_OTHER = 1 << 20
"""Added to the numbers of a second source's blocks and comparisons."""
_MAX_KEY = 4000  # Characters of a call. A longer one would be no readable check.


def trial_features(trial: CallTrial) -> list[tuple[object, ...]]:
    return [(trial.outcome.kind, *trial.outcome.classes[:1]), *features(trial)]


class CallExplorer(Explorer[Call, CallTrial]):
    def __init__(
        self, subject: SearchSubject, seed: int, *, reach: Stray, other: Instrumented | None = None
    ) -> None:
        """Calls stray up to `reach`. The paths through an `other` source count as well."""
        super().__init__(Random(seed))
        self.subject, self._reach, self._other = subject, reach, other
        self._variation = variation_for(subject.domain, self.rng)
        self.touches = False
        """Whether some call changed its arguments."""
        self.first: list[CallTrial] = []
        """Those of the known calls."""
        self.failures: dict[object, CallTrial] = {}
        """The simplest calls inside the domain on which the repair went wrong."""
        self._ceilings = Ceilings()
        self._strays: dict[str, Stray] = {}
        self._longest = max([_MAX_KEY, *(2 * len(call.key) for call in subject.known)])

    @property
    def usable(self) -> list[CallTrial]:
        """The known calls and the novel ones."""
        return self.corpus.trials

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
                self.corpus.trials.append(trial)
        return trials

    def _admits(self, case: Call) -> bool:
        if len(case.key) >= self._longest:
            return False
        if self._ceilings.exceeded(case) and self.rng.random() < 0.95:
            return False
        if case.key not in self._strays:
            self._strays[case.key] = self.subject.domain.stray(case)
        return self._strays[case.key] <= self._reach

    def _run(self, cases: Sequence[Call], deadline: float) -> dict[Hashable, CallTrial]:
        trials = self.subject.trace([(call, self._strays[call.key]) for call in cases], deadline)
        if self._other and (usable := [trial for trial in trials if trial.usable]):
            twins = self.subject.trace([(t.call, t.stray) for t in usable], deadline, self._other)
            for trial, twin in zip(usable, twins, strict=False):
                self._merge(trial, twin)
        for trial in trials:
            self._learn(trial)
        return {trial.call.key: trial for trial in trials}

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
        shown = ((league, feature) for feature in trial_features(trial))
        self._keep(trial, shown, len(trial.call.key), outside=wide)

    def _cost(self, trial: CallTrial) -> tuple[float, ...]:
        return trial.stray, len(trial.call.key) // 40

    def _varied(self) -> Call:
        def parent() -> Call:
            return trial.call if (trial := self._parent()) else self.rng.choice(self.subject.known)

        reach = min(self.rng.choice(_REACHES), self._reach)
        return self._variation.child(parent(), parent(), reach)

    def _steering(self, start: CallTrial, site: int) -> Steering[Call, None]:
        rng, domain = self.rng, self.subject.domain
        if not (numbers := list(numbers_in(start.call))):
            return
        number = rng.choice(numbers)
        path, value = number.path, number.value
        shape = pick(domain.slot(start.call, path), value) or Shape(type(value))
        if number.around:
            shape = Shape(int, low=0)
        elif not domain.schemas and rng.random() < 0.3:
            shape = Shape(shape.kind)  # the edge may lie past the signs seen so far
        elif shape.freedoms:
            shape = Shape(shape.kind, [], None, *shape.limits(argued=True))
        # Where calls beyond the domain count, half of the steering goes there.
        stays_inside = self._reach < Stray.BEYOND or rng.random() < 0.5

        def turned(new: Any) -> Call:
            """What is tied to the number has to move along."""
            call = number.moved(start.call, new)
            if stays_inside and domain.stray(call) == Stray.BEYOND:
                return domain.conform(call, inferred=True, argued=True, keep=path[0])
            return call

        if not shape.choices:
            below = yield from steer(start, site, Dial(value, shape, turned), rng)
            if below is not None:
                yield from jitter(turned(below), site, path, rng)

"""A pool of calls inside the contract, and the order in which an examiner would ask them."""

import heapq
import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from faultbook.search.calls.baseline import CallBaseline
from faultbook.search.calls.exploring import trial_features
from faultbook.search.calls.trials import CallTrial
from faultbook.search.examining.drafts import Drafter, landmarks
from faultbook.search.examining.kinds import EDGE, MARKED, PLAIN, kinds_of
from faultbook.search.examining.narrowing import narrowed
from faultbook.search.examining.preconditions import PreconditionProbe, traits
from faultbook.search.examining.reading import SourceReading
from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.domain import Domain
from faultbook.search.variation.parts import is_number, walk
from faultbook.search.variation.shapes import Stray, pick

_DRAFTS = 160
_DRAFTS_A_TRAIT = 24
_FADING = 0.35
"""What a kind is still worth after each call that has it."""
_RESULT = "the result"


class Question(NamedTuple):
    trial: CallTrial
    kind: str
    """In words, what sets it apart from those before it."""


class Exam:
    def __init__(self, baseline: CallBaseline, wanted: int, deadline: float) -> None:
        """The pool is sized for so many `wanted` calls."""
        self.baseline, self._subject, self._deadline = baseline, baseline.subject, deadline
        self._rng = Random(baseline.seed)
        self._marks = landmarks(self._subject.domain, self._subject.known)
        self._domain: Domain | None = None
        """That of the drafts, if there are any."""
        if not baseline.explorer.first:
            baseline.explorer.begin(deadline)
        pool = [] if self._subject.makes_objects else self._drafted(max(_DRAFTS, 4 * wanted))
        if self._subject.makes_objects or self._subject.domain.declared:
            pool += self._explored()
        unique = {trial.call.key: trial for trial in pool if trial.usable and not _is_odd(trial)}
        self._pool = {trial: self._kinds(trial) for trial in unique.values()}
        self.late = time.monotonic() > deadline

    @property
    def trials(self) -> list[CallTrial]:
        """The smallest first."""
        return sorted(self._pool, key=lambda trial: trial.call.size)

    def is_accident(self, trial: CallTrial) -> bool:
        """Whether the repair answers the call, though it seems not to be meant for it."""
        domain, call = self._domain, trial.call
        if not domain or domain.declared or trial.refused:
            return False
        for key in call.data.keys() & domain.inferred:
            shape, value = pick(domain.slots[key], call.data[key]), call.data[key]
            if shape and type(value) in (str, list) and len(value) < shape.shortest:
                return True
        moved = domain.conform(call, inferred=True, argued=True).key != call.key
        return moved or domain.stray(call) > Stray.ARGUED or _is_odd(trial)

    def is_oversized(self, call: Call) -> bool:
        """Whether it has a larger number than any call of the pool."""
        sizes = (abs(x) for trial in self._pool for _, x in trial.call.nodes if is_number(x))
        largest = max(sizes, default=0)
        return any(is_number(x) and abs(x) > largest for _, x in call.nodes)

    def _trace(self, calls: Sequence[Call]) -> list[CallTrial]:
        batch = [(call, Stray.BORDER) for call in calls]
        return self._subject.trace(batch, self._deadline) if batch else []

    def _drafted(self, count: int) -> list[CallTrial]:
        known, reading = self._subject.known, SourceReading(self._subject)

        def trials(domain: Domain, count: int) -> list[CallTrial]:
            drafter = Drafter(domain, known, self._rng, tidy=reading.splits_exactly)
            return self._trace(drafter.calls(count))

        strict = wide = narrowed(self._subject.domain, known, reading)
        pool = trials(strict, count)
        probe = PreconditionProbe(strict, len(known), reading, pool, self._trace)
        for trait in traits(strict):
            outside = trials(trait.dropped_from(strict), _DRAFTS_A_TRAIT)
            if probe.allows(trait, outside):
                wide = trait.dropped_from(wide)
                pool += outside
            else:
                pool += [trial for trial in outside if trial.refused]
        self._domain = wide
        return pool + trials(wide, count)

    def _explored(self) -> list[CallTrial]:
        """Only the search makes steps, or finds its way into a narrow `requires`."""
        baseline = self.baseline
        found = [*baseline.explorer.usable, *baseline.explore(set(), self._deadline)]
        domain = self._subject.domain
        return [x for x in found if x.stray <= Stray.BORDER and not domain.is_outsized(x.call)]

    def _kinds(self, trial: CallTrial) -> dict[object, float]:
        """Those in words are of the arguments. The others are of the result, and of the path."""
        call, value, names = trial.call, trial.outcome.value, self._subject.domain.names
        given = {names.get(key, str(key)): item for key, item in call.start.data.items()}
        spoken = kinds_of(given, self._marks)
        if call.moves:
            spoken[f"{call.moves[-1].name} at step {len(call.moves)}"] = MARKED
        if trial.refused:  # one of each will do, whatever else is true of its arguments
            return {("refused", *trial.blocks): 2 * EDGE}
        found: dict[object, float] = dict(spoken.items())
        both = kinds_of({**given, _RESULT: value}, self._marks)
        found |= {(_RESULT, x): min(w, MARKED) for x, w in both.items() if x not in spoken}
        # Each kind of call is worth asking again for another answer: true, false or negative.
        answer = (value > 0) - (value < 0) if is_number(value) else bool(value)
        found |= {(answer, words): min(weight, MARKED) / 2 for words, weight in spoken.items()}
        found["answer", answer] = EDGE
        if EDGE not in spoken.values():  # some slips show only away from every edge
            found["ordinary", answer] = 3 * EDGE
        for feature in trial_features(trial):
            if feature[0] != "gap":
                found[feature] = MARKED
                found[answer, feature] = PLAIN
        return found

    def questions(self, asked: Sequence[Call]) -> Iterator[Question]:
        """The most telling first, given the calls that a case has already."""
        keys = {call.key for call in asked}
        met = Counter(k for trial in self._trace(asked) if trial.usable for k in self._kinds(trial))
        pool = [trial for trial in self._pool if trial.call.key not in keys]

        def entry(at: int) -> tuple[float, int, int]:
            worth = sum(w * _FADING ** met[kind] for kind, w in self._pool[pool[at]].items())
            return -worth, len(pool[at].call.key), at

        # A call's worth only falls, so one that still leads after a new count is the best.
        heap = sorted(map(entry, range(len(pool))))
        while heap:
            stale = heapq.heappop(heap)
            if (fresh := entry(stale[-1])) != stale:
                heapq.heappush(heap, fresh)
                continue
            trial, kinds = pool[stale[-1]], self._pool[pool[stale[-1]]]
            spoken = {k: w * _FADING ** met[k] for k, w in kinds.items() if type(k) is str}
            otherwise = "refused" if trial.refused else "another call"
            yield Question(trial, max(spoken, key=spoken.__getitem__, default=otherwise))
            met.update(kinds.keys())


def _is_odd(trial: CallTrial) -> bool:
    """An infinite result is mostly a starting value that no item has replaced."""
    numbers = (x for _, x in walk(trial.outcome.value) if type(x) is float)
    return not all(map(math.isfinite, numbers))

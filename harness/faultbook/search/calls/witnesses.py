"""Confirming a difference in fresh state, and grading it as a check that must hold elsewhere."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from random import Random
from typing import Any, NamedTuple

from faultbook.execution.jobs import Outcome
from faultbook.gate.rules import ROT
from faultbook.records.builds import Build
from faultbook.records.model import Check, Tolerance
from faultbook.search.calls.sequences import expectation
from faultbook.search.calls.trials import HANGS, CallTrial, SearchSubject
from faultbook.search.inputs.calls import Call
from faultbook.search.instrument import Focus
from faultbook.search.recorder import EQUAL
from faultbook.search.variation.parts import is_long, parts, walk
from faultbook.search.variation.shapes import Stray
from faultbook.secrets.masking import mask_value
from faultbook.values.compare import difference
from faultbook.values.display import show
from faultbook.values.plain import Array, Unsupported

PORTABLE = Tolerance(abs=1e-12, rel=1e-9)
"""Absorbs what another Python or processor does to the last digits."""
BEYOND = "beyond the examples"
"""In the label of a generated check whose call is unlike those that a person wrote."""
# So many times the tolerance, and no other machine's rounding will hide a difference.
_MARGIN = 100
_SHAKES = 3
_NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]?\d+)?)")


class Grade(IntEnum):
    CLEAR = 0
    FAINT = 1
    """The difference is not far beyond the tolerance."""
    EDGE = 2
    """The call sits exactly on the edge of a comparison, or on a step of `%` or rounding."""
    UNSTABLE = 3
    """The repair's result, or the difference, hangs on rounding."""


class WitnessRank(NamedTuple):
    """What makes a witness a worse check, the gravest first. Lower is better."""

    unstable: bool
    far_outside: Stray
    grade: Grade
    odd_edge: bool
    hangs: bool
    stray: Stray
    calls_before: int


@dataclass(eq=False)
class Candidate:
    """An implementation to be told from the repair."""

    name: str
    build: Build
    focus: Focus = field(default_factory=Focus)
    trials: int = 0
    witness: "Witness | None" = None
    reached: bool = False
    """Some call has run the code that it changes."""

    @property
    def sites(self) -> frozenset[int]:
        return self.focus.sites

    @property
    def patience(self) -> int | None:
        return _patience(self.witness) if self.witness else None

    def is_reached_by(self, trial: CallTrial) -> bool:
        focus = self.focus
        if focus.edge is not None:
            # A comparison that runs at import, or whose sides have no distance, shows no side.
            if focus.edge in trial.sides:
                return bool(trial.sides[focus.edge] & EQUAL)
            if focus.block is not None and not trial.novel:
                return False
        return focus.block is None or focus.block in trial.blocks

    def would_gain(self, offered: WitnessRank) -> bool:
        return self.witness is None or offered < self.witness.rank


@dataclass(frozen=True)
class Witness:
    subject: SearchSubject
    trial: CallTrial
    expected: Outcome
    actual: Outcome
    grade: Grade
    before: tuple[tuple[Call, Outcome], ...] = ()
    """Calls that have to come first, where the difference lies in state that they leave."""

    @property
    def call(self) -> Call:
        return self.trial.call

    @property
    def hangs(self) -> bool:
        return self.actual.kind in HANGS

    @property
    def rank(self) -> WitnessRank:
        return rank(self.trial, self.actual, self.grade, len(self.before))


def _patience(witness: Witness) -> int:
    """Rounds that go to looking for a better one."""
    if witness.grade == Grade.UNSTABLE:
        return 12
    if witness.trial.stray > Stray.BORDER and not witness.trial.refused:
        # Where the candidate raises, the input may simply be one that it was never meant to take.
        return 10 if witness.actual.kind == "raised" else 5
    if witness.grade != Grade.CLEAR or witness.subject.domain.novelties(witness.call):
        return 3
    return 1 if any(witness.rank) else 0


def rank(trial: CallTrial, actual: Outcome, grade: Grade, before: int = 0) -> WitnessRank:
    unstable, hangs = grade == Grade.UNSTABLE, actual.kind in HANGS
    odd_edge = grade == Grade.EDGE and is_long(trial.call.data)
    far_outside = trial.stray if trial.stray > Stray.BORDER else Stray.INSIDE
    return WitnessRank(unstable, far_outside, grade, odd_edge, hangs, trial.stray, before)


def differs(expected: Outcome, actual: Outcome, tolerance: Tolerance) -> bool:
    """Whether `actual` fails a check that expects the other outcome."""
    if expected.errors.keys() != actual.errors.keys():
        return True
    if expected.kind == "raised":
        return actual.kind != "raised" or expected.classes[0] not in actual.classes
    if actual.kind != "returned":
        return True
    if type(expected.value) is Unsupported:  # it must only return
        return False
    return bool(difference(actual.value, expected.value, tolerance.abs, tolerance.rel))


def _scaled(tolerance: Tolerance, factor: float) -> Tolerance:
    base = tolerance if tolerance.abs or tolerance.rel else PORTABLE
    return Tolerance(base.abs * factor, min(base.rel * factor, max(base.rel, 0.1)))


def clarity(subject: SearchSubject, expected: Outcome, actual: Outcome) -> Grade:
    """The best grade that a difference can get."""
    if differs(expected, actual, _scaled(subject.tolerance, _MARGIN)):
        return Grade.CLEAR
    if differs(expected, actual, _scaled(subject.tolerance, 1.01)):
        return Grade.FAINT
    if subject.tolerance == Tolerance() and not is_long([expected.value, actual.value]):
        return Grade.FAINT  # tiny, but between short numbers, which rounding does not make
    return Grade.UNSTABLE


def rot_class(outcome: Outcome) -> str | None:
    """The error, if it is one that the gate takes for a sign of falling behind live code."""
    in_steps = (name for classes, *_ in outcome.errors.values() for name in classes)
    return next((name for name in (*in_steps, *outcome.classes) if name in ROT), None)


def as_check(label: str, call: Call, outcome: Outcome, tolerance: Tolerance | None = None) -> Check:
    return Check(label, call.action, expectation(call, outcome), tolerance, "generated")


def outcome_text(outcome: Outcome, width: int = 200) -> str:
    if outcome.kind == "returned":
        return show(mask_value(outcome.value), width)
    if outcome.kind == "raised":
        return f"raises {outcome.detail.splitlines()[0][:width]}"
    return {"timeout": "does not end", "memory": "runs out of memory"}.get(outcome.kind, "crashes")


def outcome_phrase(outcome: Outcome) -> str:
    """Follows a subject, such as "the repair"."""
    text = outcome_text(outcome, 80).encode(errors="replace").decode()
    return f"returns {text}" if outcome.kind == "returned" else text


class Oracle:
    """`patience` is the CPU time after which a candidate is believed not to end."""

    def __init__(self, subject: SearchSubject, patience: float) -> None:
        self.subject, self.patience = subject, patience
        self._settled: dict[str, tuple[Outcome, bool] | None] = {}

    def settle(self, trial: CallTrial) -> tuple[Outcome, bool] | None:
        """The plain repair's outcome in fresh state, and whether rounding leaves it alone."""
        if trial.call.key not in self._settled:
            self._settled[trial.call.key] = self._settle(trial)
        return self._settled[trial.call.key]

    def _settle(self, trial: CallTrial) -> tuple[Outcome, bool] | None:
        subject, call = self.subject, trial.call
        calls = [call, *self._shaken(call)]
        limits = [subject.limit(trial, 0.5)] * len(calls)
        outcome, *shaken = subject.run(subject.repair, calls, limits).outcomes
        # A result that differs from the trial's depends on chance, or on the calls before it.
        if outcome is None or differs(trial.outcome, outcome, subject.tolerance):
            return None
        if outcome.kind == "returned" and _prints_rounding(outcome.value, call):
            return outcome, False
        tight = _scaled(subject.tolerance, 0.1)
        # A whole number may be meant as one, and then a float is simply the wrong type.
        fair = [result for result in shaken if result and "TypeError" not in result.classes]
        return outcome, all(is_steady(outcome, result, tight) for result in fair)

    def _shaken(self, call: Call) -> list[Call]:
        """The call with all its real numbers moved in their last digits."""
        rng, reals = Random(0), self.subject.domain.reals(call)
        if not reals:
            return []
        found = []
        for _ in range(_SHAKES):
            moves = [rng.choice([-5, -3, 2, 4]) * (math.ulp(x) if x else 2e-16) for _, x in reals]
            for sign in (1, -1):
                pairs = zip(reals, moves, strict=True)
                found.append(call.changed({path: x + sign * move for (path, x), move in pairs}))
        return found

    def grade(self, candidate: Candidate, trial: CallTrial, actual: Outcome) -> Witness | None:
        """A witness by the candidate's outcome as given, which `confirm` has yet to repeat."""
        settled = self.settle(trial)
        if settled is None or not differs(settled[0], actual, self.subject.tolerance):
            return None
        expected, steady = settled
        grade = clarity(self.subject, expected, actual)
        if not steady:
            on_edge = any(trial.sides.get(site, 0) & EQUAL for site in candidate.focus.sites)
            on_edge |= candidate.focus.stepwise and not is_long(trial.call.data)
            grade = max(grade, Grade.EDGE) if on_edge else Grade.UNSTABLE
        return Witness(self.subject, trial, expected, actual, grade)

    def confirm(self, candidate: Candidate, trial: CallTrial) -> Witness | None:
        if self.settle(trial) is None:
            return None
        limit = max(self.subject.limit(trial, self.patience), self.subject.limits.seconds or 0)
        actual = self.subject.run(candidate.build, [trial.call], [limit]).outcomes[0]
        return self.grade(candidate, trial, actual) if actual else None

    def confirm_after(
        self, candidate: Candidate, earlier: Sequence[CallTrial], trial: CallTrial
    ) -> Witness | None:
        """For a difference that was seen in a batch, but not alone."""
        subject = self.subject
        for first in earlier:
            lead, expected = subject.replay(subject.repair, [first, trial])
            _, again = subject.replay(subject.repair, [first, trial])
            _, actual = subject.replay(candidate.build, [first, trial])
            if not (lead and expected and actual and again) or actual.kind == "timeout":
                continue
            sound = lead.kind == expected.kind == "returned"
            if sound and not differs(expected, again, subject.tolerance):
                grade = clarity(subject, expected, actual)
                if differs(expected, actual, subject.tolerance):
                    return Witness(subject, trial, expected, actual, grade, ((first.call, lead),))
        return None


def is_steady(outcome: Outcome, nudged: Outcome, tolerance: Tolerance) -> bool:
    return not differs(_parsed(outcome), _parsed(nudged), tolerance)


def _parsed(outcome: Outcome) -> Outcome:
    """With the numbers in its texts read as numbers, since a message may quote an argument."""

    def read(value: Any) -> Any:
        if type(value) is str:
            return [float(x) if at % 2 else x for at, x in enumerate(_NUMBER.split(value))]
        is_container = type(value) in (list, tuple, dict, Array)
        return [read(part) for part in parts(value)] if is_container else value

    return Outcome(outcome.kind, read(outcome.value), outcome.classes)


def _prints_rounding(value: Any, call: Call) -> bool:
    """Whether a text spells out all the digits of a computed float, past any tolerance's help."""
    texts = (part for _, part in walk(value) if type(part) is str)
    numbers = (number for text in texts for number in _NUMBER.findall(text) if "." in number)
    return any(is_long(float(number)) and number.lstrip("-") not in call.key for number in numbers)

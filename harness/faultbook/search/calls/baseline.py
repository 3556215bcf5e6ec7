"""A record's repair in the search: its rounds of calls, and the candidates that meet them."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from faultbook.execution.jobs import Outcome
from faultbook.execution.timing import FLOOR_SECONDS
from faultbook.search.calls.exploring import CallExplorer
from faultbook.search.calls.reductions import shrink_breach
from faultbook.search.calls.trials import HANGS, TRIAL_SECONDS, CallTrial, SearchSubject
from faultbook.search.calls.witnesses import (
    Candidate,
    Oracle,
    WitnessRank,
    clarity,
    differs,
    outcome_text,
    rank,
)
from faultbook.search.instrument import Instrumented
from faultbook.search.variation.shapes import Stray

_SLICE_SECONDS = 0.25
"""Only code too slow for a full batch in this time has its batches sized by the clock."""
_BATCH = 120  # Calls in a job: enough that its fork hardly counts.
_STEPS = 6
_DRAWS = 40  # Drawing from Hypothesis is slow, so most calls only vary known ones.
_ENSURES_ROUNDS = 6


@dataclass(frozen=True)
class RepairFault:
    """A call inside the domain on which the repair itself hangs, crashes or breaks `ensures`."""

    call: str
    outcome: str


class CallBaseline:
    def __init__(
        self,
        subject: SearchSubject,
        seed: int,
        *,
        wide: bool = False,
        other: Instrumented | None = None,
        patience: float = 1.0,
    ) -> None:
        """Unless `wide`, a call beyond the inferred domain counts only if the repair refuses it."""
        self.subject, self.seed, self.wide = subject, seed, wide
        far = wide or any("raise " in source for source in subject.sources)
        near = Stray.BEYOND if subject.domain.declared else Stray.ARGUED
        reach = Stray.FOREIGN if far else near
        self.explorer = CallExplorer(subject, seed, reach=reach, other=other)
        self.oracle = Oracle(subject, patience)
        self.rounds = 0
        self._false_hangs: Counter[Candidate] = Counter()

    @property
    def batch(self) -> int:
        return self.subject.batch(_SLICE_SECONDS, 4, _BATCH)

    @property
    def is_quick(self) -> bool:
        return self.batch == _BATCH

    def counts(self, trial: CallTrial) -> bool:
        inside = trial.stray <= Stray.ARGUED or self.wide or trial.refused
        return trial.usable and inside and trial.stray < Stray.FORBIDDEN

    def explore(self, sites: set[int], deadline: float) -> list[CallTrial]:
        explorer, number = self.explorer, self.rounds
        self.rounds += 1
        trials = explorer.begin(deadline) if number == 0 else []
        # Hypothesis is slow to import and to draw from, so it joins late, and only now and then.
        is_due = number % 8 == (1 if self.subject.domain.schemas else 3)
        if is_due and not self.subject.known[0].moves:
            from faultbook.search.generation.drawing import draw_calls, draw_matches

            constants = self.subject.domain.constants
            constants.matches = draw_matches(constants.patterns, self.seed + number)
            count, model = min(_DRAWS, 2 * self.batch), self.subject.known[0]
            drawn = draw_calls(self.subject.domain, model, count, self.seed + number)
            trials += explorer.attempt(drawn, deadline)
        for _ in range(2 if number == 0 else _STEPS):
            if time.monotonic() < deadline:
                trials += explorer.step(self.batch, sites, deadline)
        return [trial for trial in trials if self.counts(trial)]

    def seek_breach(self, deadline: float) -> None:
        """Explores on for a call that breaks the contract's `ensures`, and shrinks it."""
        failures, kind = self.explorer.failures, ("returned",)
        while self.subject.contract.ensures and kind not in failures:
            if self.rounds >= _ENSURES_ROUNDS or time.monotonic() > deadline:
                break
            self.explore(set(), deadline)
        if kind in failures:
            failures[kind] = shrink_breach(self.subject, failures[kind], deadline)

    def findings(self) -> Iterator[RepairFault]:
        """Each is confirmed on the plain repair, in fresh state."""
        subject = self.subject
        limit = subject.limits.seconds or max(FLOOR_SECONDS / 2, 3 * subject.seconds)
        for trial in list(self.explorer.failures.values())[:6]:
            outcome = subject.run(subject.repair, [trial.call], [limit]).outcomes[0]
            call = trial.call.text(subject.entry)
            if outcome and outcome.kind == "timeout":
                yield RepairFault(call, f"runs for more than {limit:.2g} s")
            elif outcome and outcome.kind != "returned":
                yield RepairFault(call, outcome_text(outcome))
            elif outcome and (why := subject.breach(trial.call, outcome)):
                yield RepairFault(call, f"returns {outcome_text(outcome)}, but {why}")

    def challenge(
        self, candidate: Candidate, trials: list[CallTrial], deadline: float
    ) -> CallTrial | None:
        candidate.reached = True
        if time.monotonic() < deadline:
            self._confirm_suspects(candidate, trials, deadline)
        return candidate.witness.trial if candidate.witness else None

    def _confirm_suspects(
        self, candidate: Candidate, trials: list[CallTrial], deadline: float
    ) -> None:
        """Runs the calls on the candidate in one job, and confirms the most hopeful differences."""
        trials = sorted(trials, key=lambda trial: (trial.stray, trial.call.size))
        suspects = self._suspects(candidate, trials, deadline)
        # The smallest are often the degenerate ones, so a few from further on are tried too.
        for hope, at, actual in suspects[:3] + suspects[3 :: max(1, len(suspects) // 3)]:
            if not candidate.would_gain(hope):
                continue
            witness = self.oracle.confirm(candidate, trials[at])
            if witness is None and actual.kind == "timeout":
                self._false_hangs[candidate] += 1
                break
            if witness is None and not candidate.witness:
                earlier = dict.fromkeys([trials[at], trials[0], trials[at - 1]])
                witness = self.oracle.confirm_after(candidate, list(earlier), trials[at])
            if witness and candidate.would_gain(witness.rank):
                candidate.witness = witness
            if time.monotonic() > deadline or (witness and witness.hangs):
                break

    def _suspects(
        self, candidate: Candidate, trials: list[CallTrial], deadline: float
    ) -> list[tuple[WitnessRank, int, Outcome]]:
        """For each trial on which it differs: its best rank, its index, and the outcome."""
        # A hang costs a whole limit. One with a witness may have one, in search of a better.
        subject, spare_hangs = self.subject, 1 if candidate.witness else 0

        def enough(_: int, outcome: Outcome) -> bool:
            nonlocal spare_hangs
            if outcome.kind in HANGS:
                spare_hangs -= 1
            return spare_hangs < 0 or time.monotonic() > deadline

        # A candidate that was merely slow gets twice the time from then on.
        floor = TRIAL_SECONDS * 2 ** min(self._false_hangs[candidate], 4)
        outcomes = subject.replay(candidate.build, trials, enough, floor)
        candidate.trials += len(outcomes) - outcomes.count(None)
        return sorted(
            (rank(trial, actual, clarity(subject, trial.outcome, actual)), at, actual)
            for at, (trial, actual) in enumerate(zip(trials, outcomes, strict=True))
            if actual and differs(trial.outcome, actual, subject.tolerance)
        )

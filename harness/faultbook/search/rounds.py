"""The search for witnesses: explore the repair, then set each candidate against what was found."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from faultbook.execution.jobs import Outcome
from faultbook.execution.timing import FLOOR_SECONDS
from faultbook.search.corpus import comparisons
from faultbook.search.explorer import Explorer
from faultbook.search.inputs.domain import Stray
from faultbook.search.instrument import Instrumented
from faultbook.search.recorder import EQUAL
from faultbook.search.shrinking import shrink_breach
from faultbook.search.trials import HANGS, TRIAL_SECONDS, CallTrial, SearchSubject
from faultbook.search.witnesses import (
    Candidate,
    Grade,
    Oracle,
    Witness,
    WitnessRank,
    clarity,
    differs,
    outcome_text,
    rank,
)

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


@dataclass
class _Pursuit:
    met: set[object] = field(default_factory=set)
    """The ways in which the calls set against one candidate have met its comparisons."""
    found_in: int | None = None
    """The round of its first witness."""
    false_hangs: int = 0


class Baseline:
    """One subject, as it is being searched."""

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
        self.explorer = Explorer(subject, seed, reach=reach, other=other)
        self.oracle = Oracle(subject, patience)
        self.rounds = 0

    @property
    def batch(self) -> int:
        return self.subject.batch(_SLICE_SECONDS, 4, _BATCH)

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


class Search:
    """Leaves each candidate with its best witness, if it has one, and the count of its trials."""

    def __init__(self, baselines: Sequence[Baseline], candidates: Sequence[Candidate]) -> None:
        self.baselines, self.candidates = baselines, candidates
        self._pursuits = {candidate: _Pursuit() for candidate in candidates}
        self._effort = dict.fromkeys(baselines, 0.0)
        self._round = 0

    def open(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if self._is_open(candidate)]

    def _is_open(self, candidate: Candidate) -> bool:
        witness, since = candidate.witness, self._pursuits[candidate].found_in
        if witness is None or since is None:
            return True
        return self._round - since < _patience(witness)

    def run(self, deadline: float, rounds: int | None = None) -> None:
        """Until every candidate has a good witness, or the time or the `rounds` are used up."""
        idle = 0
        # A domain as small as two booleans is soon exhausted.
        while self.open() and time.monotonic() < deadline and self._round != rounds and idle < 10:
            self._round += 1
            before = sum(baseline.explorer.distinct for baseline in self.baselines)
            for _ in self.baselines:
                self._take_turn(min(self.baselines, key=self._effort.__getitem__), deadline)
            idle = 0 if sum(g.explorer.distinct for g in self.baselines) > before else idle + 1

    def _take_turn(self, baseline: Baseline, deadline: float) -> None:
        """A baseline gets its next turn sooner the cheaper it is, and the more it just found."""
        began, lacking = (
            time.monotonic(),
            sum(not candidate.witness for candidate in self.candidates),
        )
        jobs = self._visit(baseline, deadline)
        found = lacking - sum(not candidate.witness for candidate in self.candidates)
        # Quick code is charged by its jobs and not by the clock, so that a seed repeats.
        seconds = 0.5 + jobs / 50 if baseline.batch == _BATCH else time.monotonic() - began
        self._effort[baseline] += seconds * (1 if jobs else 4) / (1 + found)

    def _visit(self, baseline: Baseline, deadline: float) -> int:
        """Gives the number of candidates that met new calls."""
        candidates = self.open()
        if not candidates or time.monotonic() > deadline:
            return 0
        trials = baseline.explore(
            {site for candidate in candidates for site in candidate.focus.sites}, deadline
        )
        candidates = [
            candidate
            for candidate in candidates
            if any(_reaches(candidate, trial) for trial in trials)
        ]
        for candidate in candidates:
            candidate.reached = True
        share = max(baseline.batch // 3, 3, 3 * len(trials) // max(len(candidates), 1))
        favoured: list[CallTrial] = []
        proven: list[CallTrial] = []
        for candidate in candidates:
            if time.monotonic() > deadline:
                break
            chosen = self._choose(baseline, candidate, trials, share)
            favoured += chosen[:2]
            # A call that has just exposed one candidate often exposes its neighbours too.
            extra = [
                trial for trial in proven[-4:] if trial not in chosen and _reaches(candidate, trial)
            ]
            self._challenge(baseline, candidate, chosen + extra, deadline)
            if candidate.witness and candidate.witness.trial in chosen:
                proven.append(candidate.witness.trial)
        baseline.explorer.favour(favoured)
        return len(candidates)

    def _choose(
        self, baseline: Baseline, candidate: Candidate, trials: list[CallTrial], share: int
    ) -> list[CallTrial]:
        """Those that reach the candidate's change, first the ones that meet it in a new way."""
        met, focus = self._pursuits[candidate].met, candidate.focus
        reaching = [trial for trial in trials if _reaches(candidate, trial)]
        baseline.explorer.rng.shuffle(reaching)
        fresh: set[CallTrial] = set()
        for trial in reaching:
            local = {(baseline, comparison) for comparison in comparisons(trial, focus.sites)} - met
            if local and len(fresh) < share:
                met |= local
                fresh.add(trial)
        return sorted(reaching, key=lambda trial: (trial not in fresh, not trial.novel))[:share]

    def _challenge(
        self, baseline: Baseline, candidate: Candidate, trials: list[CallTrial], deadline: float
    ) -> None:
        """Runs the calls on the candidate in one job, and confirms the most hopeful differences."""
        if not trials:
            return
        pursuit = self._pursuits[candidate]
        trials = sorted(trials, key=lambda trial: (trial.stray, trial.call.size))
        suspects = self._suspects(baseline.subject, candidate, trials, deadline)
        # The smallest are often the degenerate ones, so a few from further on are tried too.
        for hope, at, actual in suspects[:3] + suspects[3 :: max(1, len(suspects) // 3)]:
            if not candidate.would_gain(hope):
                continue
            witness = baseline.oracle.confirm(candidate, trials[at])
            if witness is None and actual.kind == "timeout":
                pursuit.false_hangs += 1
                break
            if witness is None and not candidate.witness:
                earlier = dict.fromkeys([trials[at], trials[0], trials[at - 1]])
                witness = baseline.oracle.confirm_after(candidate, list(earlier), trials[at])
            if witness and candidate.would_gain(witness.rank):
                candidate.witness, pursuit.found_in = witness, pursuit.found_in or self._round
            if time.monotonic() > deadline or (witness and witness.hangs):
                break

    def _suspects(
        self, subject: SearchSubject, candidate: Candidate, trials: list[CallTrial], deadline: float
    ) -> list[tuple[WitnessRank, int, Outcome]]:
        """For each trial on which it differs: its best rank, its index, and the outcome."""
        # A hang costs a whole limit. One with a witness may have one, in search of a better.
        spare_hangs = 1 if candidate.witness else 0

        def enough(_: int, outcome: Outcome) -> bool:
            nonlocal spare_hangs
            if outcome.kind in HANGS:
                spare_hangs -= 1
            return spare_hangs < 0 or time.monotonic() > deadline

        # A candidate that was merely slow gets twice the time from then on.
        floor = TRIAL_SECONDS * 2 ** min(self._pursuits[candidate].false_hangs, 4)
        outcomes = subject.replay(candidate.build, trials, enough, floor)
        candidate.trials += len(outcomes) - outcomes.count(None)
        return sorted(
            (rank(trial, actual, clarity(subject, trial.outcome, actual)), at, actual)
            for at, (trial, actual) in enumerate(zip(trials, outcomes, strict=True))
            if actual and differs(trial.outcome, actual, subject.tolerance)
        )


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


def _reaches(candidate: Candidate, trial: CallTrial) -> bool:
    focus = candidate.focus
    if focus.edge is not None:
        # A comparison that runs at import, or whose sides have no distance, shows no side.
        if focus.edge in trial.sides:
            return bool(trial.sides[focus.edge] & EQUAL)
        if focus.block is not None and not trial.novel:
            return False
    return focus.block is None or focus.block in trial.blocks

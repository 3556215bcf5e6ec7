"""The search for witnesses: explore the repair, then set each rival against what was found."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from faultbook.execution.jobs import Outcome
from faultbook.execution.timing import FLOOR_SECONDS
from faultbook.search.explorer import Explorer, comparisons
from faultbook.search.inputs.domain import Stray
from faultbook.search.instrument import Instrumented
from faultbook.search.recorder import EQUAL
from faultbook.search.trials import CallTrial, SearchSubject
from faultbook.search.witnesses import (
    Examiner,
    Grade,
    Rival,
    Witness,
    clarity,
    differs,
    outcome_text,
    rank,
)

_SLICE_SECONDS = 0.25
"""Only code too slow for a full batch in this time has its batches sized by the clock."""
_BATCH = 120
_STEPS = 6
_DRAWS = 40


@dataclass(frozen=True)
class RepairFault:
    """A call inside the domain on which the repair itself hangs or crashes."""

    call: str
    outcome: str


@dataclass
class _Pursuit:
    met: set[object] = field(default_factory=set)
    found_in: int | None = None
    false_hangs: int = 0


class SearchGround:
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
        far = wide or "raise " in subject.repair.source
        reach = Stray.FOREIGN if far else Stray.BORDER
        self.explorer = Explorer(subject, seed, reach=reach, other=other)
        self.examiner = Examiner(subject, patience)
        self.rounds = 0

    @property
    def batch(self) -> int:
        return self.subject.batch(_SLICE_SECONDS, 4, _BATCH)

    def counts(self, trial: CallTrial) -> bool:
        inside = trial.stray <= Stray.BORDER or self.wide or trial.refused
        return trial.usable and inside and trial.stray < Stray.FORBIDDEN

    def explore(self, sites: set[int], deadline: float) -> list[CallTrial]:
        explorer, number = self.explorer, self.rounds
        self.rounds += 1
        trials = [] if number else explorer.begin(deadline)
        if number % 8 == (1 if self.subject.domain.schemas else 3):
            from faultbook.search.generation.drawing import draw_calls, draw_matches

            constants = self.subject.domain.constants
            constants.matches = draw_matches(constants.patterns, self.seed + number)
            count, model = min(_DRAWS, 2 * self.batch), self.subject.known[0]
            drawn = draw_calls(self.subject.domain, model, count, self.seed + number)
            trials += explorer.attempt(drawn, deadline)
        for _ in range(_STEPS if number else 2):
            if time.monotonic() < deadline:
                trials += explorer.step(self.batch, sites, deadline)
        return [each for each in trials if self.counts(each)]

    def findings(self) -> Iterator[RepairFault]:
        """Each is confirmed on the plain repair, in fresh state."""
        subject = self.subject
        limit = subject.limits.seconds or max(FLOOR_SECONDS / 2, 3 * subject.seconds)
        for trial in list(self.explorer.failures.values())[:6]:
            outcome = subject.run(subject.repair, [trial.call], [limit]).outcomes[0]
            if outcome and outcome.kind != "returned":
                text = outcome_text(outcome)
                text = f"runs for more than {limit:.2g} s" if outcome.kind == "timeout" else text
                yield RepairFault(trial.call.text(subject.entry), text)


class Search:
    """Leaves each rival with its best witness, if it has one, and the count of its trials."""

    def __init__(self, grounds: Sequence[SearchGround], rivals: Sequence[Rival]) -> None:
        self.grounds, self.rivals = grounds, rivals
        self._progress = {rival: _Pursuit() for rival in rivals}
        self._effort = dict.fromkeys(grounds, 0.0)
        self._round = 0

    def open(self) -> list[Rival]:
        return [rival for rival in self.rivals if self._is_open(rival)]

    def _is_open(self, rival: Rival) -> bool:
        witness, since = rival.witness, self._progress[rival].found_in
        if witness is None or since is None:
            return True
        return self._round - since < _patience(witness)

    def run(self, deadline: float, rounds: int | None = None) -> None:
        """Until every rival has a good witness, or the time or the `rounds` are used up."""
        idle = 0
        # A domain as small as two booleans is soon exhausted.
        while self.open() and time.monotonic() < deadline and self._round != rounds and idle < 10:
            self._round += 1
            before = sum(ground.explorer.distinct for ground in self.grounds)
            for _ in self.grounds:
                self._take_turn(min(self.grounds, key=self._effort.__getitem__), deadline)
            idle = 0 if sum(g.explorer.distinct for g in self.grounds) > before else idle + 1

    def _take_turn(self, ground: SearchGround, deadline: float) -> None:
        """A ground gets its next turn sooner the cheaper it is, and the more it has just found."""
        began, lacking = time.monotonic(), sum(not each.witness for each in self.rivals)
        jobs = self._visit(ground, deadline)
        found = lacking - sum(not each.witness for each in self.rivals)
        seconds = 0.5 + jobs / 50 if ground.batch == _BATCH else time.monotonic() - began
        self._effort[ground] += seconds * (1 if jobs else 4) / (1 + found)

    def _visit(self, ground: SearchGround, deadline: float) -> int:
        """Gives the number of rivals that met new calls."""
        rivals = self.open()
        if not rivals or time.monotonic() > deadline:
            return 0
        trials = ground.explore({site for each in rivals for site in each.focus.sites}, deadline)
        rivals = [each for each in rivals if any(_reaches(each, trial) for trial in trials)]
        share = max(ground.batch // 3, 3, 3 * len(trials) // max(len(rivals), 1))
        favoured: list[CallTrial] = []
        proven: list[CallTrial] = []
        for rival in rivals:
            if time.monotonic() > deadline:
                break
            chosen = self._choose(ground, rival, trials, share)
            favoured += chosen[:2]
            extra = [each for each in proven[-4:] if each not in chosen and _reaches(rival, each)]
            self._challenge(ground, rival, chosen + extra, deadline)
            if rival.witness and rival.witness.trial in chosen:
                proven.append(rival.witness.trial)
        ground.explorer.favour(favoured)
        return len(rivals)

    def _choose(
        self, ground: SearchGround, rival: Rival, trials: list[CallTrial], share: int
    ) -> list[CallTrial]:
        """Those that reach the rival's change, first the ones that meet it in a new way."""
        met, focus = self._progress[rival].met, rival.focus
        reaching = [each for each in trials if _reaches(rival, each)]
        ground.explorer.rng.shuffle(reaching)
        fresh: set[CallTrial] = set()
        for trial in reaching if focus.sites else ():
            local = {(ground, each) for each in comparisons(trial, focus.sites)} - met
            if local and len(fresh) < share:
                met |= local
                fresh.add(trial)
        return sorted(reaching, key=lambda each: (each not in fresh, not each.novel))[:share]

    def _challenge(
        self, ground: SearchGround, rival: Rival, trials: list[CallTrial], deadline: float
    ) -> None:
        subject, progress = ground.subject, self._progress[rival]
        if not trials:
            return
        trials = sorted(trials, key=lambda each: (each.stray, each.call.size))
        floor = 0.1 * 2 ** min(progress.false_hangs, 4)
        hangs = 0

        def enough(_: int, outcome: Outcome) -> bool:
            nonlocal hangs
            hangs += outcome.kind in ("timeout", "memory")
            return hangs > bool(rival.witness) or time.monotonic() > deadline

        limits = [subject.limit(each, floor) for each in trials]
        outcomes = subject.run(rival.build, [t.call for t in trials], limits, enough).outcomes
        rival.trials += sum(each is not None for each in outcomes)
        suspects = [
            (rank(trial, actual, clarity(subject, trial.outcome, actual)), at, actual)
            for at, (trial, actual) in enumerate(zip(trials, outcomes, strict=True))
            if actual and differs(trial.outcome, actual, subject.tolerance)
        ]
        suspects.sort(key=lambda each: each[:2])
        # The smallest are often the degenerate ones, so a few from further on are tried too.
        for hope, at, actual in suspects[:3] + suspects[3 :: max(1, len(suspects) // 3)]:
            if rival.witness and hope >= rival.witness.rank:
                continue
            witness = ground.examiner.confirm(rival, trials[at])
            if witness is None and actual.kind == "timeout":
                progress.false_hangs += 1
                break
            if witness is None and not rival.witness:
                earlier = dict.fromkeys([trials[at], trials[0], trials[at - 1]])
                witness = ground.examiner.confirm_after(rival, list(earlier), trials[at])
            if witness and (not rival.witness or witness.rank < rival.witness.rank):
                rival.witness, progress.found_in = witness, progress.found_in or self._round
            if time.monotonic() > deadline or (witness and witness.hangs):
                break


def _patience(witness: Witness) -> int:
    """Rounds that go to looking for a better one."""
    if witness.grade == Grade.UNSTABLE:
        return 12
    if witness.trial.stray > Stray.BORDER and not witness.trial.refused:
        # Where the rival raises, the input may simply be one that it was never meant to take.
        return 10 if witness.actual.kind == "raised" else 5
    return 3 if witness.grade else int(any(witness.rank))


def _reaches(rival: Rival, trial: CallTrial) -> bool:
    focus = rival.focus
    if focus.edge is not None:
        # A comparison that runs at import, or whose sides have no distance, shows no side.
        if focus.edge in trial.sides:
            return bool(trial.sides[focus.edge] & EQUAL)
        if focus.block is not None and not trial.novel:
            return False
    return focus.block is None or focus.block in trial.blocks

"""Checking what the shortcuts found against the whole suite.

Survivors come first, since they are what a user acts on. A sample of the other findings follows,
as an audit. Each finding belongs to a group that rests on one belief, such as that a certain test
needs no other. If one of a group is contradicted, all the rest are run, whatever that takes.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest

from faultbook.execution.timing import FLOOR_SECONDS
from faultbook.mutation.findings import Finding
from faultbook.mutation.mutants import Mutant
from faultbook.mutation.plan import Plan
from faultbook.mutation.results import DETECTED
from faultbook.mutation.trial import Party, Trial

LONG_RUN_SECONDS = 30.0
"""Of one core. A run may take this long, or else double, to confirm its survivors."""
_SHORT_RUN_SECONDS = 6.0
_AUDIT_SHARE = 0.05

RunParties = Callable[[Sequence[Party]], Iterable[tuple[Trial, Finding]]]


class Confirmation:
    def __init__(self, plans: Sequence[Plan], findings: Mapping[Trial, Finding]) -> None:
        self._plans, self._findings = plans, findings
        self._groups: dict[Hashable, list[Trial]] = {}
        for trial, finding in findings.items():
            if finding.basis != "whole":
                self._groups.setdefault(self._group(trial), []).append(trial)

    def _group(self, trial: Trial) -> Hashable:
        finding = self._findings[trial]
        if finding.status == "Survived":
            return trial.plan, trial.key, trial.mutant.function
        if finding.status == "Killed":
            return trial.plan, *finding.killed_by[:1]
        return trial.plan, finding.status

    def _is_doubted(self, trial: Trial) -> bool:
        """Whether it is reported as undetected, and more than the tracer has a say in that."""
        suite, status = self._plans[trial.plan].suite, self._findings[trial].status
        assert suite
        if status == "NoCoverage":
            return suite.spawns or bool(suite.judged_by)
        return status == "Survived"

    def _seconds(self, party: Party) -> float:
        """An estimate, so that a run that finds its results in the cache chooses the same."""
        suite, finding = self._plans[party[0].plan].suite, self._findings[party[0]]
        assert suite
        waiting = FLOOR_SECONDS + finding.seconds if finding.status == "Timeout" else 0
        return suite.confirming_seconds + waiting

    def _within(self, seconds: float, parties: Iterable[Party]) -> Iterator[Party]:
        for party in parties:
            if self._seconds(party) <= seconds:
                seconds -= self._seconds(party)
                yield party

    def _parties(self, trials: Sequence[Trial]) -> list[Party]:
        """Each alone, if that is quick. If not, mutants that are apart share a run.

        Each of them has passed its own tests alone, so the run only looks for what one test leaves
        to another. Two mutants of one function could well hide that from each other.
        """
        alone: list[Party] = [(trial,) for trial in trials]
        if sum(map(self._seconds, alone)) <= _SHORT_RUN_SECONDS:
            return alone
        parties: list[list[Trial]] = []
        for trial in trials:
            party = next((each for each in parties if self._fits(trial, each)), None)
            if party is None:
                parties.append(party := [])
            party.append(trial)
        return list(map(tuple, parties))

    def _fits(self, trial: Trial, party: Sequence[Trial]) -> bool:
        source = self._plans[trial.plan].subject.sources[trial.key]
        return party[0].plan == trial.plan and all(
            other.key != trial.key or _are_apart(trial.mutant, other.mutant, source)
            for other in party
        )

    def _chosen(self, every: bool, most_seconds: float) -> list[Party]:
        # One of each group comes before a second of any.
        rounds = zip_longest(*self._groups.values())
        trials = [trial for one_of_each in rounds for trial in one_of_each if trial]
        spent = sum(finding.seconds for finding in self._findings.values())
        if every:
            undetected = (each for each in trials if self._findings[each].status not in DETECTED)
            chosen: list[Party] = [(trial,) for trial in undetected]
        else:
            doubted = list(filter(self._is_doubted, trials))
            doubted.sort(key=lambda trial: self._findings[trial].status != "Survived")
            seconds = min(max(spent, LONG_RUN_SECONDS - spent), most_seconds)
            chosen = list(self._within(seconds, self._parties(doubted)))
        taken = {trial for party in chosen for trial in party}
        others = [(each,) for each in trials if each not in taken and not self._is_doubted(each)]
        confirming = sum(map(self._seconds, chosen))
        spent += confirming
        audit_seconds = max(_AUDIT_SHARE * spent, _SHORT_RUN_SECONDS + FLOOR_SECONDS - spent)
        return [*chosen, *self._within(min(audit_seconds, most_seconds - confirming), others)]

    def run(
        self, run_whole: RunParties, *, every: bool, most_seconds: float
    ) -> dict[Trial, Finding]:
        """The findings that were checked. With `every`, each undetected mutant is run, alone.

        Otherwise it plans for no more than `most_seconds` of one core.
        """
        checked: dict[Trial, Finding] = {}
        waiting = self._chosen(every, most_seconds)
        while waiting:
            contradicted = {}
            for trial, finding in run_whole(waiting):
                before = self._findings[trial]
                if (finding.status in DETECTED) != (before.status in DETECTED):
                    contradicted[self._group(trial)] = True
                elif before.status != "Timeout":  # what a report says must not depend on an audit
                    finding = before._replace(basis="whole")
                checked[trial] = finding
            groups = (self._groups[group] for group in contradicted)
            waiting = [(trial,) for group in groups for trial in group if trial not in checked]
        return checked


def _are_apart(one: Mutant, other: Mutant, source: str) -> bool:
    """Whether they are in different functions or statements, or in different rows of a table."""
    if one.function[1] < other.function[0] or other.function[1] < one.function[0]:
        return True
    if one.in_function or other.in_function:
        return False
    return "\n" in source[min(one.end, other.end) : max(one.start, other.start)]

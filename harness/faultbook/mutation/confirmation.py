"""Checking what the shortcuts found against the whole suite.

Survivors come first, since they are what a user acts on. A sample of the other findings follows,
as an audit. Each finding belongs to a group that rests on one belief, such as that a certain test
needs no other. If one of a group is contradicted, all the rest are run, whatever that takes.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest

from faultbook.execution.timing import FLOOR_SECONDS
from faultbook.mutation.findings import Finding
from faultbook.mutation.plan import Plan
from faultbook.mutation.results import DETECTED
from faultbook.mutation.trial import Trial

LONG_RUN_SECONDS = 30.0
"""Of one core. A run may take this long, or else double, to confirm its survivors."""
_SHORT_RUN_SECONDS = 8.0
_AUDIT_SHARE = 0.1

RunTrials = Callable[[Sequence[Trial]], Iterable[tuple[Trial, Finding]]]


class Confirmation:
    def __init__(self, plans: Sequence[Plan], findings: Mapping[Trial, Finding]) -> None:
        self._plans, self._findings = plans, findings
        self._groups: dict[Hashable, list[Trial]] = {}
        for trial, finding in findings.items():
            if not finding.settled:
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

    def _seconds(self, trial: Trial) -> float:
        """An estimate, so that a run that finds its results in the cache chooses the same."""
        suite, finding = self._plans[trial.plan].suite, self._findings[trial]
        assert suite
        waiting = FLOOR_SECONDS + finding.seconds if finding.status == "Timeout" else 0
        return suite.confirming_seconds + waiting

    def _within(self, seconds: float, trials: Iterable[Trial]) -> Iterator[Trial]:
        for trial in trials:
            if self._seconds(trial) <= seconds:
                seconds -= self._seconds(trial)
                yield trial

    def _chosen(self, every: bool) -> list[Trial]:
        # One of each group comes before a second of any.
        rounds = zip_longest(*self._groups.values())
        trials = [trial for one_of_each in rounds for trial in one_of_each if trial]
        spent = sum(finding.seconds for finding in self._findings.values())
        if every:
            chosen = [each for each in trials if self._findings[each].status not in DETECTED]
        else:
            doubted = list(filter(self._is_doubted, trials))
            doubted.sort(key=lambda trial: self._findings[trial].status != "Survived")
            chosen = list(self._within(max(spent, LONG_RUN_SECONDS - spent), doubted))
        taken = set(chosen)
        others = [each for each in trials if each not in taken and not self._is_doubted(each)]
        audit_seconds = max(_AUDIT_SHARE * spent, _SHORT_RUN_SECONDS - spent)
        return [*chosen, *self._within(audit_seconds, others)]

    def run(self, run_whole: RunTrials, *, every: bool) -> dict[Trial, Finding]:
        """The findings that were checked. With `every`, all undetected mutants are among them."""
        checked: dict[Trial, Finding] = {}
        waiting = self._chosen(every)
        while waiting:
            contradicted = {}
            for trial, finding in run_whole(waiting):
                before = self._findings[trial]
                if (finding.status in DETECTED) != (before.status in DETECTED):
                    contradicted[self._group(trial)] = True
                elif before.status != "Timeout":  # what a report says must not depend on an audit
                    finding = before._replace(settled=True)
                checked[trial] = finding
            groups = (self._groups[group] for group in contradicted)
            waiting = [trial for group in groups for trial in group if trial not in checked]
        return checked

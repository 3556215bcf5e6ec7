"""Mending one record: following what has moved, and proving the result by running it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from faultbook.execution.runner import Runner
from faultbook.gate.evidence import Evidence, examine
from faultbook.gate.rules import UPDATE, Problem, run_problems, title
from faultbook.history.update.anchoring import Anchored, anchor
from faultbook.history.update.copies import dead_copy
from faultbook.history.update.expected import known_wrong_results, with_new_results
from faultbook.history.update.moves import follow, follow_by_digest, with_bad
from faultbook.history.update.past import at_seal
from faultbook.history.update.proof import Catches, Proof, catches, evidence_at, hidden_relapse
from faultbook.history.update.renamed_tests import SuccessorSearch, follow_test_files
from faultbook.history.update.results import Unmendable
from faultbook.history.update.ways import WAYS
from faultbook.records.digests import case_digest
from faultbook.records.model import Case, Implementation
from faultbook.records.reader import with_signatures

_NO_HISTORY = "No commit has the code that the record was sealed on, so nothing can be followed."
_EXPECTED = "If the new result is intended, run `faultbook update --expected --write`."


class Mender:
    """`evidence` is that of the record as it stands."""

    def __init__(self, runner: Runner, case: Case, evidence: Evidence, *, expected: bool) -> None:
        self.runner, self.sealed, self.expected = runner, case, expected
        self.past = at_seal(runner.project, case)
        self._examined = {case_digest(case): evidence}
        self._followed: dict[str, Case] = {}

    @cached_property
    def then(self) -> Evidence:
        """What the record did when it was sealed. Empty if that can't be known."""
        unedited = self.sealed.digests and self.sealed.digests.case == case_digest(self.sealed)
        return evidence_at(self.past, self.sealed) if self.past and unedited else Evidence()

    @cached_property
    def before(self) -> Catches:
        return catches(self.sealed, self.then)

    def mend(self) -> Proof:
        """Raises `Unmendable`."""
        if self.past is None:
            moved = follow_by_digest(self.sealed, self.runner.project)
        else:
            moved = follow_test_files(follow(self.sealed, self.past), self.past)
        if self._examine(moved).relapse:
            raise Unmendable(self._problems(moved)[0])
        live = self._examine(moved).builds.get("repair")
        if relapse := hidden_relapse(self.sealed, live, self.past):
            raise Unmendable(relapse)
        if self.past is None:
            return self._prove(Anchored(moved))
        refusals = []
        for way in (None, *WAYS):
            try:
                return self._prove(anchor(self.sealed, moved, self.past, way))
            except Unmendable as refusal:
                if any(each.code == "repair-fails" for each in refusal.problems):
                    raise
                refusals.append(refusal)
        raise refusals[1]  # that of the most faithful way

    def _prove(self, anchored: Anchored) -> Proof:
        case, forced = anchored.case, anchored.forced
        if self.past and any(check.pytest for check in case.checks.values()):
            digest = case_digest(case)
            if digest not in self._followed:
                search = SuccessorSearch(self.runner, self.sealed, self.past, self.before)
                self._followed[digest] = search.follow(case, self._examine(case))
            case = self._followed[digest]
        if self.expected and not self._examine(case).relapse:
            taken = with_new_results(case, self._examine(case))
            if case_digest(taken) != case_digest(case):
                forced = frozenset()  # the old code is then bound to fail the new results
            case = taken
        proof = Proof(case, self._examine(case))
        problems = (
            self._problems(case)
            or list(proof.drift(self.before, forced))
            or list(known_wrong_results(case, self.then))
            or self._caught_for_age(case, anchored.controls)
            or dead_copy(self.sealed, case, self.runner.project, self.past)
        )
        if problems:
            raise Unmendable(*problems)
        return proof

    def _caught_for_age(self, case: Case, controls: Mapping[str, Implementation]) -> list[Problem]:
        """An old function shows its bug only to checks that it would pass without that bug."""
        if not controls:
            return []
        control = with_bad(case, lambda bad: controls.get(bad.name, bad))
        caught = set().union(*catches(control, self._examine(control)).values())
        return [
            Problem("stale-edit", f"the code around {title(name)} no longer passes.", bad.line)
            for name, bad in controls.items()
            if name in caught
        ]

    def _examine(self, case: Case) -> Evidence:
        digest = case_digest(case)
        if digest not in self._examined:
            # The code may have moved since the record was read.
            self._examined[digest] = examine(self.runner, with_signatures(case, self.runner.read))
        return self._examined[digest]

    def _problems(self, case: Case) -> list[Problem]:
        """The gate's, with advice that fits here."""
        problems = []
        for problem in run_problems(case, self._examine(case)):
            message = problem.message.removesuffix(f"\n{UPDATE}")
            if message != problem.message and self.past is None:
                message += f"\n{_NO_HISTORY}"
            elif problem.code == "repair-fails" and not (problem.relapse or self.expected):
                calls = any(check.action.only_calls for check in case.checks.values())
                message += f"\n{_EXPECTED}" if calls else ""
            problems.append(replace(problem, message=message))
        return problems

"""Finding each new check a place in some record's variants."""

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from faultbook.authoring import additions
from faultbook.execution.runner import Runner
from faultbook.gate.evidence import Bench
from faultbook.gate.rules import rot
from faultbook.records.builds import Build, BuildError
from faultbook.records.model import Case, Check
from faultbook.records.rewrite import RecordText
from faultbook.search.calls.witnesses import Candidate


class Placing:
    """Puts each new check where the repair passes it and its mutants fail it, by running them."""

    def __init__(self, runner: Runner, repair: Build, cases: Sequence[Case]) -> None:
        """A report names a check by its label, so none is repeated among the repair's `cases`."""
        self.labels = {label for case in cases for label in case.checks}
        self.runner, self.repair = runner, repair
        self.records: dict[str, tuple[bytes, RecordText]] = {}
        self.cases: dict[str, Case] = {}

    def place(
        self, homes: Sequence[Case], candidates: Sequence[Candidate], stem: str
    ) -> tuple[Case, list[Check], list[Candidate]] | None:
        """The case, its new checks, and the candidates that they kill."""
        cases = sorted(
            (self.cases.get(home.id, home) for home in homes), key=lambda c: len(c.checks)
        )
        witnesses = [candidate.witness for candidate in candidates if candidate.witness]
        for case in cases[:3]:
            checks = additions.checks_for(witnesses, stem, self.labels)
            if not self._suits(case, checks):
                continue
            numbers = sorted(range(len(case.variants)), key=lambda at: len(case.variants[at]))
            for at in numbers[:3]:
                if killed := self._kills(case, at, checks, candidates):
                    self._write(case, {at: checks})
                    return case, checks, killed
        return None

    def spread(self, case: Case, offered: Iterable[Check], size: int) -> list[Check]:
        """Adds each check that suits to the shortest variant, until the case has so many."""
        added: dict[int, list[Check]] = {at: [] for at in range(len(case.variants))}
        placed: list[Check] = []
        for check in offered:
            at = min(added, key=lambda at: len(case.variants[at]) + len(added[at]))
            bench = self._bench(case, at, [*added[at], check])
            if self._suits(case, [check]) and bench.run_repair(self.repair)[1].passed:
                added[at].append(check)
                placed.append(check)
            if len(case.checks) + len(placed) >= size:
                break
        if placed:
            self._write(case, {at: checks for at, checks in added.items() if checks})
        return placed

    def _suits(self, case: Case, new: list[Check]) -> bool:
        """Whether the case's bad versions meet the checks with no error that reads as rot."""
        bench = Bench(
            self.runner, replace(case, checks={c.label: c for c in new}, written_variants=None)
        )
        if not self.repair.path:
            return True
        bench.run_repair(self.repair)
        with contextlib.suppress(BuildError):  # sealing reports it
            runs = ((bad, bench.run(bench.build(bad), self.repair)[1]) for bad in case.bad)
            return not any(rot(bad, run.observations) for bad, run in runs)
        return True

    def _bench(self, case: Case, at: int, new: list[Check]) -> Bench:
        """Of one variant, with the new checks at its end."""
        variant = (*case.variants[at], *(check.label for check in new))
        checks = {**case.checks, **{check.label: check for check in new}}
        return Bench(self.runner, replace(case, checks=checks, written_variants=(variant,)))

    def _kills(
        self, case: Case, at: int, new: list[Check], candidates: Sequence[Candidate]
    ) -> list[Candidate]:
        bench = self._bench(case, at, new)
        if not bench.run_repair(self.repair)[1].passed:
            return []
        return [
            candidate
            for candidate in candidates
            if (candidate.witness and candidate.witness.hangs)
            or not bench.run(candidate.build, self.repair)[1].passed
        ]

    def _write(self, case: Case, added: dict[int, list[Check]]) -> None:
        """The checks are by the index of their variant."""
        if case.path not in self.records:
            before = self.runner.read(case.path)
            self.records[case.path] = before, RecordText(before, case.path)
        record = self.records[case.path][1]
        for at, checks in added.items():
            additions.add_checks(record, checks)
            additions.add_to_variants(record, [check.label for check in checks], [at + 1])
            self.labels.update(check.label for check in checks)
        self.cases[case.id] = record.case(self.runner.read)

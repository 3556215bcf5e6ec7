"""`survivor`: the few mutants of the changed lines that are likeliest to be holes."""

import shlex
from collections.abc import Iterator, Mapping, Sequence

from faultbook.mutation.adoption.target import Target
from faultbook.mutation.campaign import Choice
from faultbook.mutation.mutants import Mutant, position
from faultbook.mutation.operators.names import covers
from faultbook.review.diff import Edit, shown
from faultbook.review.findings import Finding, accepting
from faultbook.review.trials import Placed, Trials
from faultbook.values.display import one_line

MOST_REPORTED = 5
"""Reviewers stop reading a long list, and one new test often kills several."""
_MOST_ON_A_LINE = 4
_MOST_TRIED = 150
_CODE_WIDTH = 50


class Survivors:
    def __init__(
        self,
        edits: Sequence[Edit],
        trials: Trials,
        target: Target,
        on_new_lines: Choice,
        waived: Mapping[str, set[int]],
    ) -> None:
        self._trials, self._target = trials, target
        self._sources = {edit.new.path: edit.new.module.source for edit in edits}
        self._edits = {
            (edit.new.path, line): edit
            for edit in edits
            for hunk in edit.hunks
            for clause in hunk.new
            for line in clause.lines
            if line not in waived[edit.new.path]
        }
        by_line: dict[tuple[str, int], list[Placed]] = {}
        for placed in sorted(dict.fromkeys(self._mutants(on_new_lines)), key=_rank):
            by_line.setdefault(self._place(placed), []).append(placed)
        # Each line has its best mutant tried before any has its second.
        rounds = (
            sorted((own[turn] for own in by_line.values() if own[turn:]), key=_rank)
            for turn in range(_MOST_ON_A_LINE)
        )
        self.chosen = [placed for turn in rounds for placed in turn][:_MOST_TRIED]

    def _mutants(self, on_new_lines: Choice) -> Iterator[Placed]:
        for prepared in self._trials.prepared:
            for path in prepared.mutants.keys() & self._sources.keys():
                accepted = prepared.plan.subject.equivalent.get(path, {})
                for mutant in on_new_lines(prepared.plan, path, prepared.mutants[path]):
                    skipped = any(covers(x, mutant.operator) for x in self._target.skip_operators)
                    is_changed = self._place((path, mutant)) in self._edits
                    is_wanted = is_changed and not skipped and mutant.id not in accepted
                    if is_wanted and self._trials.is_reached(path, mutant):
                        yield path, mutant

    def _place(self, placed: Placed) -> tuple[str, int]:
        path, mutant = placed
        return path, position(self._sources[path], mutant.start)[0]

    def shortlist(self, reported: Sequence[Edit]) -> list[Placed]:
        """Only these are worth a run of the whole suite. `reported` have a graver finding."""
        best: dict[tuple[str, int], Placed] = {}
        for placed in sorted(self.chosen, key=_rank):
            place = self._place(placed)
            is_open = self._trials.fate(*placed) in ("pending", "survived")
            if is_open and self._edits[place] not in reported:
                best.setdefault(place, placed)
        return list(best.values())[:MOST_REPORTED]

    def finding(self, placed: Placed, arguments: Sequence[str]) -> Finding:
        """`arguments` choose the same tests for another command."""
        (path, mutant), line = placed, self._place(placed)[1]
        source = self._sources[path]
        old, new = source[mutant.start : mutant.end].strip(), mutant.replacement.strip()
        old, new = one_line(old, _CODE_WIDTH), one_line(new, _CODE_WIDTH)
        how = f"without `{old}`" if new in ("", "pass") else f"with `{new}` in place of `{old}`"
        command = shlex.join(["strengthen", "--source", path, *arguments, "--mutant", mutant.id])
        return {
            "id": mutant.id,
            "kind": "survivor",
            "blocking": False,
            "file": path,
            "line": line,
            "message": f"All tests pass {how}.",
            "evidence": "Tests run this line, but none notices the mutant.",
            "next_step": f"Look for a test with `faultbook {command}`. "
            f"If it changes nothing: {accepting(mutant.id)}",
            "diff": shown(*_rows_around(source, mutant)),
        }


def _rank(placed: Placed) -> tuple[int, str, int]:
    return -placed[1].priority, placed[0], placed[1].start


def _rows_around(source: str, mutant: Mutant) -> tuple[str, str]:
    head = source[: mutant.start].rpartition("\n")[2]
    tail = source[mutant.end :].partition("\n")[0]
    return head + source[mutant.start : mutant.end] + tail, head + mutant.replacement + tail

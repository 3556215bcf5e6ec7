"""`survivor`: the few mutants of the changed lines that are likeliest to be holes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from faultbook.history.review.diff import Edit, shown
from faultbook.history.review.findings import Finding
from faultbook.history.review.trials import Placed, Trials
from faultbook.mutation.adoption.target import Target
from faultbook.mutation.campaign import Choice
from faultbook.mutation.mutants import Mutant, position
from faultbook.mutation.operators.names import covers
from faultbook.values.display import one_line

MOST_REPORTED = 5
"""Reviewers stop reading a long list, and one new test often kills several."""
_MOST_ON_A_LINE = 4
"""A line whose four likeliest holes are closed is seldom open elsewhere."""
_EFFORT, _EFFORT_TO_BLOCK = 48, 600
"""In mutants that are swapped into a live process. Advice is worth only a few seconds. It is a
count and not a time, so that a busy machine gives the same findings."""
_FRESH_EFFORT = 6
"""A mutant that runs on import needs processes of its own."""
_WAVE = 12
"""Enough to keep the workers busy. Lower ranks need no run once the list of survivors is full."""
_CODE_WIDTH = 50


class Survivors:
    def __init__(
        self,
        edits: Sequence[Edit],
        trials: Trials,
        target: Target,
        on_new_lines: Choice,
        waived: Mapping[str, set[int]],
        *,
        blocking: bool,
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
        ordered = [placed for turn in rounds for placed in turn]
        spent = accumulate(1 if trials.is_swappable(*x) else _FRESH_EFFORT for x in ordered)
        effort = _EFFORT_TO_BLOCK if blocking else _EFFORT
        fitting = (placed for placed, total in zip(ordered, spent, strict=True) if total <= effort)
        self.chosen = sorted(fitting, key=_rank)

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

    def _contenders(self, reported: Sequence[Edit]) -> Iterator[Placed]:
        """Each line's best mutant that has not been caught, as far down as the list can reach."""
        lines, survivors = set(), 0
        for placed in self.chosen:
            place, fate = self._place(placed), self._trials.fate(*placed)
            if fate != "caught" and place not in lines and self._edits[place] not in reported:
                yield placed
                lines.add(place)
                if (survivors := survivors + (fate != "untried")) == MOST_REPORTED:
                    return

    def due(self, reported: Sequence[Edit]) -> list[Placed]:
        """The next to be screened. `reported` have a graver finding."""
        return [x for x in self._contenders(reported) if self._trials.fate(*x) == "untried"][:_WAVE]

    def shortlist(self, reported: Sequence[Edit]) -> list[Placed]:
        """Only these are worth a run of the whole suite."""
        return [x for x in self._contenders(reported) if self._trials.fate(*x) != "untried"]

    def finding(self, placed: Placed) -> Finding:
        (path, mutant), line = placed, self._place(placed)[1]
        source = self._sources[path]
        old, new = source[mutant.start : mutant.end].strip(), mutant.replacement.strip()
        old, new = one_line(old, _CODE_WIDTH), one_line(new, _CODE_WIDTH)
        how = f"without `{old}`" if new in ("", "pass") else f"with `{new}` in place of `{old}`"
        if new == old:  # they differ only past the cut
            how = f"with a change to `{old}`"
        return {
            "id": mutant.id,
            "kind": "survivor",
            "blocking": False,
            "file": path,
            "line": line,
            "message": f"All tests pass {how}.",
            "evidence": "Tests run this line, but none notices the mutant.",
            "next_step": "Add a test that does.",
            "diff": shown(*_rows_around(source, mutant)),
        }


def _rank(placed: Placed) -> tuple[int, str, int]:
    return -placed[1].priority, placed[0], placed[1].start


def _rows_around(source: str, mutant: Mutant) -> tuple[str, str]:
    head = source[: mutant.start].rpartition("\n")[2]
    tail = source[mutant.end :].partition("\n")[0]
    return head + source[mutant.start : mutant.end] + tail, head + mutant.replacement + tail

"""`untested-change`: a change that no test misses when it is undone, or logic that none runs."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from faultbook.execution.scheduling.dependencies import digest
from faultbook.history.review.calls import Answer, Question, gives
from faultbook.history.review.definitions import NAME, Clause, Definition, is_dunder
from faultbook.history.review.diff import Diff, Edit, shown
from faultbook.history.review.findings import Finding
from faultbook.history.review.trials import Placed, Trials
from faultbook.history.review.undoing import Undoer, Undoing, tripwire
from faultbook.mutation.kinds.idioms import DISPLAY
from faultbook.mutation.mutants import Mutant
from faultbook.syntax.merge.trees import Function

_MOST_CLAUSES = 8
"""A function with more changed clauses has been written anew, and its parts mean little."""
_MOST_CLAUSES_SEARCHED = 2
"""A search takes seconds, and a function gets only one finding."""
_MOST_CALLERS = 2
"""They share the search's time."""
_BRANCHES = ("else:", "elif ")
_OPEN = ("pending", "survived")


@dataclass
class Judgement:
    """All that is tried for one changed definition."""

    edit: Edit
    whole: Undoing | None = None
    clauses: Sequence[Undoing] = ()
    unrun: Undoing | None = None
    """A tripwire on the first new statement that no test was seen to run."""
    is_logic: bool = True
    """Whether that statement does more than show an object."""
    answers: dict[Mutant, Answer] = field(default_factory=dict)

    @property
    def path(self) -> str:
        return self.edit.new.path

    def placed(self, *undoings: Undoing | None) -> list[Placed]:
        return [(self.path, undoing.mutant) for undoing in undoings if undoing]

    def is_shown(self, undoing: Undoing) -> bool:
        return undoing.mutant in self.answers and bool(self.answers[undoing.mutant]["witness"])


class UntestedChanges:
    def __init__(
        self,
        diff: Diff,
        edits: Sequence[Edit],
        trials: Trials,
        waived: Mapping[str, set[int]],
        elsewhere: Mapping[str, set[int]],
    ) -> None:
        self._diff, self._trials = diff, trials
        self._waived, self._elsewhere = waived, elsewhere
        self.judgements = [self._judgement(edit) for edit in edits]

    def _judgement(self, edit: Edit) -> Judgement:
        judgement, new = Judgement(edit), edit.new
        changed = [clause for hunk in edit.hunks for clause in hunk.new]
        lines = [clause.lines.start for clause in changed] or [edit.line]
        if all(self._is_exempt(new, line) for line in lines):
            return judgement
        if edit.old:
            undoer = Undoer(edit, self._diff)
            judgement.whole = undoer.whole()
            clauses = (x for x in undoer.clauses() if not self._is_exempt(new, x.line))
            judgement.clauses = list(clauses)[:_MOST_CLAUSES]
        if unrun := list(self._unrun(edit)):
            first = unrun[0].node
            mutant = tripwire(new, first)._replace(hidden=bool(new.node.decorator_list))
            lines = [line for clause in unrun for line in clause.lines]
            # Without its `else`, a statement would seem to belong to the branch before.
            lines += [x - 1 for x in lines if new.module.rows[x - 2].strip().startswith(_BRANCHES)]
            rows = sorted(set(lines))
            text = "\n".join(new.module.rows[line - 1] for line in rows)
            judgement.unrun = Undoing(mutant, first.lineno, shown("", text))
            judgement.is_logic = new.module.purposes.of(first) is None
        return judgement

    def _runs(self, definition: Definition, line: int) -> bool:
        """Of a function's own line, the question is whether it is called."""
        body = definition.clauses[1:] if definition.is_function else ()
        line = max(line, body[0].lines.start) if body else line
        probe = Mutant("", "", 0, 0, "", line, line, (line, line), wide=False, hidden=False)
        return self._trials.is_reached(definition.path, probe)

    def _is_exempt(self, definition: Definition, line: int) -> bool:
        path = definition.path
        is_for_elsewhere = line in self._elsewhere[path]
        return line in self._waived[path] or (is_for_elsewhere and not self._runs(definition, line))

    def _unrun(self, edit: Edit) -> Iterator[Clause]:
        new = edit.new
        for hunk in edit.hunks if new.is_function else ():
            statements = [clause for clause in hunk.new if _has_probe(clause, new)]
            unrun = [x for x in statements if not self._runs(new, x.lines.start)]
            if hunk.old and len(unrun) == len(statements):
                continue  # it rewrites code that no test ran before either
            yield from (
                clause
                for clause in unrun
                if not self._is_exempt(new, clause.lines.start)
                and not _is_alias(clause.node, edit.old)
                and new.module.purposes.of(clause.node) in (None, DISPLAY)
                and self._diff.is_new_logic(clause, hunk)
            )

    def to_screen(self) -> list[Placed]:
        wholes = [x for own in self.judgements for x in own.placed(own.unrun, own.whole)]
        return wholes + [x for own in self.judgements for x in own.placed(*own.clauses)]

    def _is_open(self, judgement: Judgement, undoing: Undoing | None) -> bool:
        return bool(undoing and self._trials.fate(judgement.path, undoing.mutant) in _OPEN)

    def _suspects(self, judgement: Judgement) -> list[Undoing]:
        """A part is of interest only where the tests notice the whole."""
        if judgement.whole and self._is_open(judgement, judgement.whole):
            return [judgement.whole]
        if judgement.unrun and self._is_open(judgement, judgement.unrun):
            return [judgement.unrun]
        return [x for x in judgement.clauses if self._is_open(judgement, x)][
            :_MOST_CLAUSES_SEARCHED
        ]

    def questions(self) -> dict[Question, Judgement]:
        """The searches that are due, and have not been made."""
        return {
            Question(
                judgement.path,
                undoing.mutant,
                _entries(judgement.edit.new),
                self._trials.nearest_tests(judgement.path, undoing.mutant),
            ): judgement
            for judgement in self.judgements
            for undoing in self._suspects(judgement)
            if undoing.mutant not in judgement.answers
        }

    def shown_by_calls(self) -> list[Placed]:
        return [
            placed
            for own in self.judgements
            for placed in own.placed(*filter(own.is_shown, self._suspects(own)))
        ]

    def to_confirm(self) -> list[Placed]:
        """A part by itself may be half of a refactoring, so it counts only if a call shows it."""
        return [
            placed
            for own in self.judgements
            for placed in own.placed(own.unrun, own.whole, *filter(own.is_shown, own.clauses))
        ]

    def may_block(self, judgement: Judgement) -> bool:
        shown_by_call = filter(judgement.is_shown, self._suspects(judgement))
        return any(shown_by_call) or (
            judgement.is_logic and self._is_open(judgement, judgement.unrun)
        )

    def is_judged(self, judgement: Judgement) -> bool:
        due = judgement.placed(
            judgement.unrun, judgement.whole, *filter(judgement.is_shown, judgement.clauses)
        )
        settled = all(self._trials.fate(*placed) in ("caught", "survived") for placed in due)
        tried = all(
            self._trials.fate(*x) != "untried" for x in judgement.placed(*judgement.clauses)
        )
        return (
            settled
            and tried
            and all(x.mutant in judgement.answers for x in self._suspects(judgement))
        )

    def finding(self, judgement: Judgement) -> Finding | None:
        """At most one for a definition: that with the best evidence."""

        def survived(*undoings: Undoing | None) -> list[Undoing]:
            found = filter(None, undoings)
            return [x for x in found if self._trials.fate(judgement.path, x.mutant) == "survived"]

        wholes, unrun = survived(judgement.whole), survived(judgement.unrun)
        shown_by_call = list(filter(judgement.is_shown, wholes + survived(*judgement.clauses)))
        found = [self._undone(judgement, undoing) for undoing in shown_by_call]
        found += [_never_run(judgement, undoing) for undoing in unrun]
        found += [self._undone(judgement, undoing) for undoing in wholes]
        return max(found, key=lambda finding: finding["blocking"], default=None)

    def _undone(self, judgement: Judgement, undoing: Undoing) -> Finding:
        edit, answer = judgement.edit, judgement.answers.get(undoing.mutant)
        what = "the change to" if undoing is judgement.whole else "this part of the change to"
        message = f"With {what} {edit.title} undone, all tests still pass."
        if not (witness := answer and answer["witness"]):
            reason = answer["reason"] if answer else "there was no time to look for a difference"
            evidence = f"{reason[0].upper()}{reason[1:]}."
            if edit.new.is_function and not self._runs(edit.new, edit.new.lines.start):
                evidence = f"No test calls it. {evidence}"
            step = "If it changes behaviour, add a test that fails without it."
            return _finding(judgement, undoing, message, evidence, step, blocking=False)
        call, now, before = witness["call"], witness["repair"], witness["failure"]
        evidence = f"`{call}` {gives(now)} now, and {gives(before)} without it."
        is_internal = self._is_internal(edit, call)
        evidence += " But its callers have changed too, and may make up for that." * is_internal
        found = _finding(judgement, undoing, message, evidence, "Add this test.", not is_internal)
        return {**found, "test": witness["test"]}

    def _is_internal(self, edit: Edit, call: str) -> bool:
        name = edit.new.own_name
        others = (other.new.code for other in self._diff.edits if other is not edit)
        is_called = re.search(rf"\b{re.escape(name)}\(", call)
        return bool(_is_private(name) and is_called and any(NAME + name in x for x in others))


def _never_run(judgement: Judgement, undoing: Undoing) -> Finding:
    what = "logic" if judgement.is_logic else "code"
    message = f"No test runs the new {what} in {judgement.edit.title}."
    evidence = f"The whole suite passes without reaching line {undoing.line}."
    answer = judgement.answers.get(undoing.mutant)
    if not (witness := answer and answer["witness"]):
        return _finding(
            judgement, undoing, message, evidence, "Add a test of it.", judgement.is_logic
        )
    evidence += f" `{witness['call']}` reaches it, and {gives(witness['repair'])}."
    step = "If that is right, add this test."
    found = _finding(judgement, undoing, message, evidence, step, judgement.is_logic)
    return {**found, "test": witness["test"]}


def _finding(
    judgement: Judgement, undoing: Undoing, message: str, evidence: str, step: str, blocking: bool
) -> Finding:
    new = judgement.edit.new
    # It outlasts edits elsewhere, but not a further change to this definition.
    name = f"untested-change:{digest(new.path, new.name, new.code)[:8]}"
    return {
        "id": name,
        "kind": "untested-change",
        "blocking": blocking,
        "file": new.path,
        "line": undoing.line,
        "message": message,
        "evidence": evidence,
        "next_step": step,
        "diff": undoing.diff,
    }


def _has_probe(clause: Clause, owner: Definition) -> bool:
    """And can be replaced by a tripwire, as an `elif` can't."""
    node = clause.node
    is_elif = owner.module.rows[clause.lines.start - 1].lstrip().startswith("elif")
    is_idle = isinstance(node, Function | ast.ClassDef | ast.Global | ast.Nonlocal)
    return isinstance(node, ast.stmt) and not is_idle and not is_elif


def _is_alias(statement: ast.AST, old: Definition | None) -> bool:
    """Whether it only gives a variable a new name, as is done to please a type checker."""
    match statement:
        case ast.Assign([ast.Name(new)], ast.Name(known)) | ast.AnnAssign(
            ast.Name(new), _, ast.Name(known)
        ) if old:
            names = {node.id for node in ast.walk(old.node) if isinstance(node, ast.Name)}
            return known in names and new not in names
    return False


def _is_private(name: str) -> bool:
    return name.startswith("_") and not is_dunder(name)


def _entries(definition: Definition) -> tuple[str, ...]:
    """A constant or a private function shows best through the public functions that use it."""
    own = [definition.name] if definition.is_function else []
    if own and not _is_private(definition.own_name):
        return tuple(own)
    users = [
        other
        for other in definition.module.definitions
        if other.is_function and other is not definition and definition.own_name in other.text
        if NAME + definition.own_name in other.code
    ]
    users.sort(key=lambda user: _is_private(user.own_name))
    return (*(user.name for user in users[:_MOST_CALLERS]), *own)

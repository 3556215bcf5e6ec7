"""The text of a new record, from a pair and the checks chosen for it."""

import ast
from dataclasses import replace

from faultbook.authoring.new.pairs import Pair
from faultbook.authoring.new.selection import ChosenCalls
from faultbook.execution.jobs import Outcome
from faultbook.records.model import Case, Check, Tolerance
from faultbook.records.writer import record_yaml
from faultbook.search.calls.trials import SearchSubject, entry_source
from faultbook.search.calls.witnesses import (
    BEYOND,
    PORTABLE,
    Grade,
    as_check,
    differs,
    outcome_phrase,
)
from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.hints import Hints
from faultbook.search.variation.parts import is_long
from faultbook.search.variation.shapes import Stray
from faultbook.syntax.parsing import find_function, parse

_COMMENTS = {
    "format": "Written by `faultbook new`. After changing it, run `faultbook seal`.",
    "title": "Say what goes wrong. `root_cause`, `why_it_matters` and `scope` may follow.",
    "contract": (
        "`inputs` (a JSON Schema for each argument) and `requires` (a precondition) would tell\n"
        "`faultbook strengthen` which inputs are fair."
    ),
    "checks": (
        "Each generated check pins what the repair does, which does not prove it right.\n"
        "Read the expected values, and drop `origin` from those that you vouch for."
    ),
    "variants": "Each variant runs in fresh state, and catches the failure.",
    "failure": "The original bug. `faultbook attempts` proposes wrong fixes to go with it.",
}


def statement(subject: SearchSubject) -> str:
    name = subject.entry.rpartition(":")[2]
    tree = parse(entry_source(subject.runner, subject.repair, subject.entry))
    function = find_function(tree, name.removesuffix("_in_place")) or find_function(tree, name)
    described = function or Hints(tree).classes.get(name)
    words = (described and ast.get_docstring(described)) or ""
    summary = " ".join(words.partition("\n\n")[0].partition(">>>")[0].split())
    return summary.encode(errors="replace").decode() or f"{name} does what the repair does."


def _tolerance(chosen: ChosenCalls) -> Tolerance | None:
    """Long floats differ between machines, so they get a margin, unless it would hide the bug."""
    outcomes = [outcome for _, outcome in (*chosen.examples, *chosen.controls)]
    outcomes += [witness.expected for witness in chosen.witnesses]
    inexact = any(is_long(outcome.value) for outcome in outcomes)
    roomy = all(
        witness.grade != Grade.UNSTABLE and differs(witness.expected, witness.actual, PORTABLE)
        for witness in chosen.witnesses
    )
    return PORTABLE if inexact and roomy else None


def draft(name: str, pair: Pair, subject: SearchSubject, chosen: ChosenCalls) -> Case:
    checks: dict[str, Check] = {}

    def add(label: str, call: Call, outcome: Outcome) -> str:
        checks[label] = as_check(label, call, outcome)
        return label

    examples = [add(f"example {n}", *example) for n, example in enumerate(chosen.examples, 1)]
    leads = []
    for number, witness in enumerate(chosen.witnesses, 1):
        before = [add("first call", *earlier) for earlier in witness.before]
        mark = f" {BEYOND}" if witness.trial.stray > Stray.BORDER else ""
        leads.append(
            [*before, add(f"exposes the bug {number}{mark}", witness.call, witness.expected)]
        )
    controls = [add(f"both agree {n}", *control) for n, control in enumerate(chosen.controls, 1)]
    others = examples + controls
    if len(leads) == 1 and len(others) > 1 and not chosen.witnesses[0].hangs:
        leads.append(leads[0])  # the only witness leads two variants
    # A witness goes first, where the state is as fresh as it was when it was confirmed.
    variants = [(*lead, *others[at :: len(leads)]) for at, lead in enumerate(leads)]
    tolerance = subject.contract.tolerance or _tolerance(chosen)
    first = chosen.witnesses[0]
    call = first.call.text(pair.entry, 60)
    wrong, right = outcome_phrase(first.actual), outcome_phrase(first.expected)
    subject_text = f"{pair.entry}.{first.call.moves[-1].name}" if first.call.moves else call
    return Case(
        id=name,
        title=pair.title or f"{subject_text} {'does not end' if first.hangs else 'goes wrong'}",
        family=pair.family,
        symptom=f"{call} {wrong}, where the repair {right}.",
        origin={"commit": pair.commit} if pair.commit else None,
        contract=replace(subject.contract, statement=statement(subject), tolerance=tolerance),
        checks=checks,
        written_variants=tuple(variants),
        repair=pair.repair,
        failure=replace(
            pair.failure,
            caught_by=tuple(dict.fromkeys(lead[-1] for lead in leads)),
            raises=chosen.raises if pair.repair.file else None,
        ),
    )


def record_text(case: Case) -> bytes:
    return record_yaml(case, _COMMENTS).encode()

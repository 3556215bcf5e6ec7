"""Sealed records for the tasks of a data set, which come without a bug."""

from collections.abc import Callable, Sequence
from typing import TypedDict

from faultbook.authoring.planting.choosing import BugChooser, Subtlety, with_bugs
from faultbook.authoring.planting.slips import slips_of
from faultbook.errors import BaselineError, HarnessError, InputError
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.sealing import seal_text
from faultbook.records.digests import text_digest
from faultbook.records.model import Case
from faultbook.records.rewrite import RecordText
from faultbook.records.writer import record_yaml


class Planting(TypedDict):
    """A record's text, or else the reason that there is none."""

    record: str
    reason: str


def make_failures(
    engine: Engine, advance: Callable[[int], object], tasks: Sequence[Sequence[Case]]
) -> list[bytes | InputError]:
    """For each task, the record of the first of its readings that holds, or why none does."""
    done: dict[int, bytes | InputError] = {}
    for (number, _), made in engine.map(_plant, enumerate(tasks), key=_key):
        done[number] = made["record"].encode() or InputError(made["reason"])
        advance(len(tasks))
    return [done[number] for number in range(len(tasks))]


def _key(task: tuple[int, Sequence[Case]]) -> str:
    return f"plant {text_digest(repr(task[1]))}"


def _plant(runner: Runner, task: tuple[int, Sequence[Case]]) -> Planting:
    reasons = []
    for case in task[1]:
        try:
            return Planting(record=_record(runner, case), reason="")
        except BaselineError as error:
            reasons.append(f"its solution {error}")
        except InputError as error:
            reasons.append(error.message)
        except HarnessError as error:
            if error.machine:
                raise
            reasons.append(f"it could not be run: {error}")
    return Planting(record="", reason=reasons[0])


def _record(runner: Runner, case: Case) -> str:
    chooser = BugChooser(runner, case, Subtlety.WRONG_ON_ALL)
    prompt = (case.origin or {}).get("prompt", "")
    slips = [x for x in slips_of(chooser.repair.source, case.id) if x.start >= len(prompt)]
    if not (chosen := chooser.choose(slips, 1)):
        raise InputError("its tests catch no plausible bug in its solution.")
    try:
        text = record_yaml(with_bugs(case, chooser.repair, chosen[0]))
    except ValueError as error:
        raise InputError(f"it makes no valid record: {error}.") from None
    record = RecordText(text.encode(), "the record")
    if problems := seal_text(runner, record)["problems"]:
        raise InputError(f"its results did not repeat: {problems[0]['message']}")
    return record.text

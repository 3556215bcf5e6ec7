"""The record of a bug that tests catch: the least edits, the tests that fail, a few that pass."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from faultbook.execution.observations import Observation
from faultbook.gate.sealing import seal_text
from faultbook.history.carry import Lost
from faultbook.history.fixes.catching import BugBench, as_check, looks_like_rot
from faultbook.history.fixes.regressions import file_of, function_of, pytest_id, tests_in
from faultbook.records.builds import BuildError
from faultbook.records.model import Case, Check, Contract, Implementation
from faultbook.records.rewrite import RecordText
from faultbook.records.writer import record_yaml
from faultbook.values.display import one_line
from faultbook.vcs.changes import text_or_empty
from faultbook.vcs.history import CommitHeading

_MAX_CATCHING = 5
_MAX_PASSING = 3
_MAX_SYMPTOM = 400
_PLACE = re.compile(r" \([^()]*:\d+\)$")
_SQUASHED_TITLE = re.compile(r"^\* .*(\n\n|\Z)", re.MULTILINE)
_TRAILER = re.compile(r"(?im)^(?:[\w-]+-by|change-id):.*$|^-{3,}$")
_COMMENTS = {
    "format": "Written from a fix. If the code moves, run `faultbook update --write`.",
    "checks": "The tests in `caught_by` fail with the bug back. The others pass either way.",
    "failure": "The least edits that bring the bug back.",
}


def _telling(caught: Sequence[Observation]) -> list[Observation]:
    """The gate lets a failure declare only one of the errors that it otherwise takes for rot."""
    plain = [each for each in caught if not looks_like_rot(each.outcome)]
    alike = [each for each in caught if each.outcome.classes[:1] == caught[0].outcome.classes[:1]]
    return (plain or alike)[:_MAX_CATCHING]


def _symptoms(observations: Sequence[Observation]) -> list[tuple[str, str]]:
    """How each test ended, without the line numbers that an edit shifts."""
    return [(each.outcome.kind, _PLACE.sub("", each.outcome.detail)) for each in observations]


def _least(bench: BugBench, caught: Sequence[Observation]) -> Implementation:
    """Without each edit in whose absence the same tests fail in the same way."""
    failure, tests = bench.bug.failure, [each.check.label for each in caught]
    size = len(failure.edits) // 2
    while size:  # runs of edits first, since most of a large commit is beside the point
        start = 0
        while start < len(failure.edits) and size < len(failure.edits):
            fewer = replace(failure, edits=failure.edits[:start] + failure.edits[start + size :])
            try:
                same = _symptoms(bench.run(fewer, tests).observations) == _symptoms(caught)
            except BuildError:
                same = False
            if same:
                failure = fewer
            else:
                start += size
        size //= 2
    return failure


def _passing(bench: BugBench, failure: Implementation, catching: Sequence[str]) -> list[str]:
    """Neighbours that pass on both, and so show that the bug does not simply break everything."""
    file = file_of(catching[0])
    units = tests_in(file, text_or_empty(file, bench.runner.read))
    ids = list(map(pytest_id, units))
    middle = ids.index(catching[0]) if catching[0] in ids else 0
    names = [name.rpartition(".")[2] for _, name in bench.bug.functions]

    def distance(at: int) -> tuple[bool, int]:
        return not any(name in units[at].text for name in names), abs(at - middle)

    near = [ids[at] for at in sorted(range(len(ids)), key=distance) if ids[at] not in catching]
    sound = bench.passing_today(near[: 2 * _MAX_PASSING])
    observations = bench.run(failure, sound).observations if sound else []
    return [each.check.label for each in observations if each.passed][:_MAX_PASSING]


def _checks(tests: Sequence[str]) -> dict[str, Check]:
    """Each goes by its function's name, unless two have the same."""
    names = [function_of(test) for test in tests]
    labels = [name if names.count(name) == 1 else x for name, x in zip(names, tests, strict=True)]
    return {label: as_check(test, label) for label, test in zip(labels, tests, strict=True)}


def _symptom(heading: CommitHeading, first: Observation) -> str:
    body = _TRAILER.sub("", heading.body).strip().removeprefix(heading.title).strip()
    # A squashed commit lists its parts' titles, and a lead-in belongs with what follows it.
    prose = _SQUASHED_TITLE.sub("", body).strip().replace(":\n\n", ":\n") or body
    if paragraph := prose.partition("\n\n")[0]:
        return one_line(paragraph, _MAX_SYMPTOM)
    reason = one_line(_symptoms([first])[0][1], _MAX_SYMPTOM)
    return f"{function_of(first.check.label)} fails: {reason}"


def _statement(bench: BugBench) -> str:
    names = ", ".join(dict.fromkeys(name for _, name in bench.bug.functions[:3])) or bench.bug.path
    return f"What these tests ask of {names}."


def sealed_record(
    bench: BugBench, heading: CommitHeading, caught: Sequence[Observation], name: str, path: str
) -> RecordText:
    """Raises `Lost` if the record does not pass the gate."""
    caught = _telling(caught)
    failure = _least(bench, caught)
    catching = [each.check.label for each in caught]
    file = PurePosixPath(bench.bug.path)
    first = caught[0].outcome
    # Without the neighbours if need be, since a test may upset those that follow it.
    for passing in (_passing(bench, failure, catching), []):
        checks = _checks([*catching, *passing])
        case = Case(
            id=name,
            title=heading.title or f"The bug that {heading.id[:10]} fixed",
            family=file.parent.name if file.stem == "__init__" and file.parent.name else file.stem,
            symptom=_symptom(heading, caught[0]),
            origin={"commit": heading.id},
            contract=Contract(_statement(bench)),
            checks=checks,
            repair=bench.bug.repair,
            failure=replace(
                failure,
                caught_by=tuple(checks)[: len(catching)],
                raises=first.classes[0] if looks_like_rot(first) else None,
            ),
        )
        record = RecordText(record_yaml(_on_its_own_file(case), _COMMENTS).encode(), path)
        problems = seal_text(bench.runner, record)["problems"]
        if not problems:
            return record
    raise Lost(f"its record does not pass the gate: {problems[0]['message']}")


def _on_its_own_file(case: Case) -> Case:
    """If no edit to the repair's file is left, the repair is the file that is still edited."""
    edits = case.failure.edits
    file = next((x.file for x in edits if x.file is None or x.file.endswith(".py")), None)
    if file is None or any(each.file is None for each in edits):
        return case
    edits = tuple(replace(each, file=None) if each.file == file else each for each in edits)
    repair = replace(case.repair, file=file)
    return replace(case, repair=repair, failure=replace(case.failure, edits=edits))

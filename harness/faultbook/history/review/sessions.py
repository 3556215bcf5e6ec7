"""Short pytest sessions on other versions of the code, and how their tests fail."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from faultbook.execution.jobs import Outcome, Program
from faultbook.execution.runner import Runner
from faultbook.execution.workspace.tree import is_test
from faultbook.gate.rules import ROT
from faultbook.history.report_types import MinedWitness
from faultbook.pytest_runner.suite import Change, Options, Suite
from faultbook.records.builds import Build, file_bytes
from faultbook.records.model import Limits

Symptoms = Mapping[str, str]
"""By each test that fails, and each file that can't be collected. "" stands for the session."""

LIMITS = Limits(seconds=10.0)
"""For a few tests that have not been timed. One that needs longer shows nothing."""
_MOST_NAMED = 60
"""With more tests, their whole files are run."""
_PLACE = re.compile(r" \(([^()]*):\d+\)$")
_ADDRESS = re.compile(r"0x[0-9a-f]{6,}")
# No selection of the project's may leave a generated test out.
_UNSELECTED = ("-k", "test_", "-m", "")


def symptom(outcome: Outcome) -> str:
    """The same for one fault, wherever in the code its line has moved."""
    detail = outcome.detail.strip()
    if outcome.kind == "uncollected":
        detail = detail.rpartition("\n")[2].removeprefix("E").strip()
    elif outcome.kind != "raised":
        return outcome.kind
    detail = _PLACE.sub(lambda place: place[0] if is_test(place[1]) else "", detail)
    return _ADDRESS.sub("0x…", detail)


def is_misfit(failure: str) -> bool:
    """Whether it may only mean that the code and its caller do not fit."""
    return failure.removeprefix("raises ").startswith((*ROT, "ModuleNotFound", "UnboundLocal"))


def narrowed(suite: Suite, files: Sequence[str], names: Sequence[str]) -> Suite:
    """To these files, and to the tests with these names, whichever class has inherited them."""
    program, words = suite.program, sorted(set(names))
    by_name = ("-k", " or ".join(words)) if 0 < len(words) <= _MOST_NAMED else ()
    tests = tuple(dict.fromkeys(files)) or program.tests
    program = replace(program, tests=tests, pytest_args=(*program.pytest_args, *by_name))
    return replace(suite, program=program)


def failures(runner: Runner, suite: Suite, change: Change, *, made_up: bool = False) -> Symptoms:
    options = Options(keep_going=True, fork_at=None if made_up else "configured")
    session = runner.run(replace(suite.job(change, None, options), made_up=made_up)).session
    failed = () if session.passed else reversed(session.failures)
    return {failure.name or "": symptom(failure.outcome) for failure in failed}


def witness_failure(runner: Runner, witness: MinedWitness, path: str, change: Change) -> str | None:
    """How a generated test of the file `path` fails. None if it passes."""
    program = Program(tests=(witness["file"],), sources=(path,), pytest_args=_UNSELECTED)
    files = {**change, witness["file"]: witness["test"].encode()}
    return next(iter(failures(runner, Suite(program, LIMITS), files, made_up=True).values()), None)


def texts_of(built: Build) -> dict[str, str]:
    return {str(built.path): built.source, **built.others}


def as_change(texts: Mapping[str, str]) -> dict[str, bytes]:
    return {path: file_bytes(path, text, b"") for path, text in texts.items()}

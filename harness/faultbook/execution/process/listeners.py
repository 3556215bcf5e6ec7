"""Making sense of what a job reports: the outcomes of its steps, or the course of its session."""

import re
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol

from faultbook.execution.jobs import (
    Job,
    Outcome,
    Progress,
    Result,
    SessionFailure,
    SwapResult,
    patience_after,
)
from faultbook.execution.process.processes import Garbled, Message
from faultbook.execution.process.watchdog import out_of_memory
from faultbook.execution.worker.job import LOAD
from faultbook.execution.worker.messages import JobRequest
from faultbook.execution.worker.places import Place
from faultbook.secrets.masking import mask
from faultbook.values.plain import decode

Stop = Callable[[int, Outcome], bool]
"""Sees each step's outcome, and says whether the job should end there."""
Tell = Callable[[Progress], None]

_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]{6,}")
_KINDS = ("returned", "raised", "memory", "skipped", "uncollected")
_PROGRESS_SECONDS = 0.1  # a message for each test would flood the pipe to the command


class Listener(Protocol):
    def hear(self, message: Message) -> float | Outcome | None:
        """The limit of what the job does next; or what ends its process; or None if it is over.

        Raises `Garbled` for a message that it does not expect.
        """

    def cut_short(self, outcome: Outcome) -> bool:
        """Takes what ended the process early. True if a new process has to carry on."""


def portable(text: str, place: Place) -> str:
    """Without what differs from one run or machine to the next, and without secrets."""
    workspace = place["workspace"]
    text = text.replace(f"{workspace}/", "").replace(f"{workspace}\\", "")
    text = text.replace(workspace, ".").replace(place["scratch"], "…")
    return mask(_ADDRESS.sub("0x…", text))


def _outcome(fields: dict[str, Any], request: JobRequest) -> Outcome:
    try:
        # The code under test can write to the channel, so no field's type is taken on trust.
        outcome = Outcome(**fields)
        outcome.value = decode(outcome.value)
        outcome.detail = outcome.detail and portable(outcome.detail, request["place"])
        outcome.cpu, outcome.waited = float(outcome.cpu), float(outcome.waited)
        outcome.classes = [str(name) for name in outcome.classes]
        outcome.message = str(outcome.message)
        outcome.iterators = [str(place) for place in outcome.iterators]
        outcome.built = {key: decode(data) for key, data in outcome.built.items()}
        outcome.errors = {
            index: (list(classes), portable(detail, request["place"]), str(message))
            for index, (classes, detail, message) in outcome.errors.items()
        }
    except Exception:
        raise Garbled from None
    if outcome.kind not in _KINDS:
        raise Garbled
    return out_of_memory(request["memory_mb"]) if outcome.kind == "memory" else outcome


class StepListener:
    """Fills in the result, and keeps the request up to date for a process that has to carry on."""

    def __init__(self, job: Job, request: JobRequest, result: Result, stop: Stop | None) -> None:
        self._job, self._request, self._result, self._stop = job, request, result, stop
        self._current, self._patience = LOAD, job.patience
        self._reached = 0
        """The number of the step with an object that the current check has come to."""
        if job.patience == 0:
            self._set_limits()

    def hear(self, message: Message) -> float | Outcome | None:
        match message:
            case ("step", int(index), dict(fields), bool(more)) if index == self._current:
                outcome = _outcome(fields, self._request)
            case ("reached", int(number)) if self._current != LOAD and number == self._reached + 1:
                self._reached = number
                return self._request["steps"][self._current][1]
            case _:
                raise Garbled
        if outcome.kind == "memory":
            return outcome
        self._reached = 0
        if not self._record(outcome) or not more:
            return None
        return self._request["steps"][self._current][1]

    def cut_short(self, outcome: Outcome) -> bool:
        if self._reached:
            outcome = replace(outcome, detail=f"step {self._reached}: {outcome.detail}")
        self._reached = 0
        more = self._record(outcome)
        self._request["start"], self._current = self._current, LOAD
        if self._job.patience is not None:
            self._set_limits()
        return more

    def _set_limits(self) -> None:
        """Only between processes, since each is given its limits as it starts."""
        steps = self._request["steps"]
        for index, step in enumerate(self._job.steps):
            hurried = step.hurried_seconds if self._patience == 0 else None
            steps[index] = steps[index][0], hurried or step.seconds

    def _record(self, outcome: Outcome) -> bool:
        """Moves on to the next step. False if none is to be taken."""
        index, start, steps = self._current, self._request["start"], self._request["steps"]
        if index != LOAD:
            self._result.outcomes[index] = outcome
            self._patience = patience_after(self._patience, self._job.steps[index], outcome)
        elif not start:
            self._result.load = outcome
        elif outcome.kind != "returned":  # it loaded the first time, but not for the rest
            self._result.outcomes[start:] = [outcome] * (len(steps) - start)
        if outcome.kind == "timeout" and (lower := self._job.seconds_after_timeout):
            steps[:] = [(action, min(seconds, lower)) for action, seconds in steps]
        if index == LOAD:
            self._current = start
            stopped = outcome.kind != "returned"
        else:
            self._current = index + 1
            stopped = bool(self._stop and self._stop(index, outcome))
        return not stopped and self._current < len(steps)


class SessionListener:
    def __init__(self, request: JobRequest, result: Result, tell: Tell) -> None:
        self._request, self._session, self._tell = request, result.session, tell
        self._collected, self._begun, self._due = 0, 0, 0.0
        self._key: str | None = None
        self._name: str | None = None
        self._seconds = request["load_seconds"]

    def hear(self, message: Message) -> float | Outcome | None:
        session = self._session
        match message:
            case ("test", str() | None as key, str() | None as name, float() | int() as seconds):
                self._key, self._name, self._seconds = key, name, seconds
                session.collected = True
                if self._collected and self._begun <= self._collected and (name or self._begun):
                    self._count_test()
            case ("limit", float() | int() as seconds):
                self._seconds = seconds
            case ("collected", int(count)):
                self._collected = count
            case ("failed", str() | None as key, str(name), dict(fields)):
                session.failures.append(SessionFailure(key, name, _outcome(fields, self._request)))
            case ("repeated",):
                session.repeated = True
            case ("swapped", str(verdict), float(seconds)):
                session.swaps.append(SwapResult(verdict, session.failures, seconds))
                session.failures, self._key, self._name = [], None, None
            case ("described", dict()):
                session.description = message[1]
            case ("ended", dict(ending)):
                session.passed, session.ended = ending["passed"], True
                session.passes = ending["passes"]
                if not session.passed and not session.failures:
                    detail = portable(ending["detail"], self._request["place"])
                    outcome = Outcome("uncollected", detail=detail)
                    session.failures.append(SessionFailure(None, ending["place"], outcome))
                return None
            case _:
                raise Garbled
        return self._seconds

    def _count_test(self) -> None:
        if time.monotonic() > self._due or self._begun == self._collected:
            self._due = time.monotonic() + _PROGRESS_SECONDS
            self._tell(Progress(self._begun, self._collected))
        self._begun += 1

    def cut_short(self, outcome: Outcome) -> bool:
        self._session.failures.append(SessionFailure(self._key, self._name, outcome))
        return False

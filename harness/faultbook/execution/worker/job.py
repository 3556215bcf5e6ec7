"""One job, in the process that exists only for it."""

from __future__ import annotations

import contextlib
import gc
import os
import sys
from _pickle import loads
from os import _exit

from faultbook.execution.worker import entering, guard, loading
from faultbook.execution.worker.limits import Clock, limit_memory
from faultbook.execution.worker.outcomes import INLINE, raised
from faultbook.execution.worker.state import Snapshot
from faultbook.execution.worker.tracing import Tracer
from faultbook.execution.worker.wire import receive, send
from faultbook.records.values import decode, encode, numpy_array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from faultbook.execution.worker.suite import Suite
    from faultbook.execution.worker.touches import Touches


class Execution:
    """Reports `started`, the load as step -1, then each step with the index of the next."""

    def __init__(self, job: dict[str, Any], channel: int, touches: Touches) -> None:
        self.job, self.channel, self.touches = job, channel, touches
        self.steps: list[tuple[bytes | str, float, str]] = job["steps"]
        self.clock = Clock()
        self.suite: Suite | None = None
        self.tracer: Tracer | None = None
        self.snapshot: Snapshot | None = None
        self.inherited: Snapshot | None = None
        """From before the fork. Any other, if kept, would keep alive what a check lets go."""
        self.diverged: bool = job["diverged"]
        self.exhausted = False
        self._effects: int | None = None
        self.pid = os.getpid()

    def report(self, *message: object) -> None:
        # A process that the code forked must not speak for it.
        if os.getpid() == self.pid:
            try:
                send(self.channel, message)
            except OSError:
                _exit(70)

    def touched(self, kind: str, subject: str) -> None:
        if objection := guard.objection(
            self.job["place"], kind, subject, own=os.getpid() == self.pid
        ):
            self.report(*objection)
            _exit(0)
        self.report("touch", kind, subject)

    def begin(self) -> None:
        self.touches.sink = self.touched
        self.report("started", limit_memory(self.job["memory_mb"]))
        self._start_loading()

    def _start_loading(self) -> None:
        job = self.job
        self.clock.start(job["load_seconds"])
        self.tracer = Tracer(job["trace"], self.touches, pure=job["pure"]) if job["trace"] else None

    def run(self, suite_type: type[Suite] | None) -> NoReturn:
        entering.enter(self.job["place"])
        self.begin()
        if suite_type:
            suite_type(self.job["place"]["workspace"], self.proceed).open(self.job["tests"])
        self.proceed(None)

    def _stay(self) -> None:
        """Takes the next pure job in this process, since a fork costs more than most jobs do."""
        if self.tracer:
            sys.settrace(None)
        self.snapshot = None
        sys.modules.pop(INLINE, None)
        gc.collect()
        self.report("idle")
        try:
            self.job = receive(self.channel)
        except (EOFError, OSError):
            _exit(0)
        self.steps, self.diverged = self.job["steps"], self.job["diverged"]
        self.report("started", True)
        self._start_loading()

    def proceed(self, suite: Suite | None) -> NoReturn:
        """Never returns, so that nothing the code registered runs at exit."""
        try:
            self.suite = suite
            self._steps()
            while self.job["pure"] and not self.exhausted:
                self._stay()
                self._steps()
        except loading.WrongModule as error:
            self.report("fault", str(error))
        except MemoryError as error:
            raised(error, "")
            self.report("exhausted")
        except BaseException as error:
            self.report("fault", raised(error, "")["detail"])
        _exit(0)

    def _steps(self) -> None:
        entry = None
        try:
            entry = loading.load(self.job)
            outcome: dict[str, Any] = {"kind": "returned"}
        except loading.WrongModule:
            raise
        except loading.NoEntry as error:
            outcome = {"kind": "raised", "detail": str(error)}
        except BaseException as error:
            outcome = raised(error, self.job["place"]["workspace"])
        if self.suite and self.job["listing"] and outcome["kind"] == "returned":
            outcome["value"] = {"tests": list(self.suite.items), "errors": self.suite.errors}
        self._measure(outcome)
        index = self._next(self.job["start"]) if outcome["kind"] == "returned" else len(self.steps)
        self.report("step", -1, outcome, index)
        while index < len(self.steps):
            outcome = self._step(index, entry)
            following = self._next(index + 1)
            if outcome["kind"] == "raised" and self.job["raising_ends"]:
                following = len(self.steps)
            failed = outcome["kind"] in ("raised", "uncollected")
            if self.suite and (following == len(self.steps) or (failed and self.job["fail_fast"])):
                self.clock.start(self.job["load_seconds"])
                with contextlib.suppress(BaseException):
                    self.suite.tear_down()
                self.clock.stop()
            self.report("step", index, outcome, following)
            index = len(self.steps) if self.exhausted else following

    def _next(self, index: int) -> int:
        while not self.diverged and index < len(self.steps) and self.steps[index][2] == "skip":
            index += 1
        return index

    def _measure(self, outcome: dict[str, Any]) -> None:
        outcome["cpu"], outcome["waited"] = self.clock.stop()
        self.exhausted |= outcome["kind"] == "memory"
        if self.tracer:
            outcome["work"], outcome["lines"] = self.tracer.work, self.tracer.take()

    def _step(self, index: int, entry: Any) -> dict[str, Any]:
        action, seconds, mode = self.steps[index]
        watched = mode == "measure" or (mode == "watch" and not self.diverged)
        if not watched:
            self.snapshot = None
        elif self.snapshot is None:
            # A walk costs several looks, and most checks leave the same objects in place.
            if self.inherited and not self.inherited.renew():
                self.inherited = None
            self.snapshot = self.inherited or take_snapshot(self.job, self.suite)
        if self._effects is None:
            self._effects = self.touches.effects
        if isinstance(action, str):
            outcome = self._test(index, action, seconds)
        else:
            outcome = self._call(entry, action, seconds)
        self._measure(outcome)
        self.diverged |= mode == "diverge" or outcome["kind"] == "memory"
        if isinstance(action, str) and mode == "watch":
            # Looking is dear, and matters only before the next test that is not run regardless.
            ending = self.job["fail_fast"] and outcome["kind"] == "raised"
            if ending or (index + 1 < len(self.steps) and self.steps[index + 1][2] == "watch"):
                return outcome
        effects, self._effects = self._effects, None
        if self.snapshot and outcome["kind"] != "memory":
            outcome["inert"] = effects == self.touches.effects and not self.snapshot.changed()
            if not outcome["inert"]:
                self.diverged = True
                self.snapshot = self.snapshot if self.snapshot.blind else None
        return outcome

    def _call(self, entry: Any, call: bytes, seconds: float) -> dict[str, Any]:
        try:
            args, kwargs = decode(loads(call), numpy_array)
        except (ImportError, TypeError, ValueError) as error:
            raise loading.WrongModule(f"an !array argument can't be built: {error}") from None
        self.clock.start(seconds)
        try:
            return {"kind": "returned", "value": encode(entry(*args, **kwargs))}
        except BaseException as error:
            return raised(error, self.job["place"]["workspace"])

    def _test(self, index: int, name: str, seconds: float) -> dict[str, Any]:
        suite = self.suite
        assert suite
        named = (
            {step[0] for step in self.steps if isinstance(step[0], str)} if name == "*" else set()
        )
        after = self.steps[index + 1][0] if index + 1 < len(self.steps) else None
        following = (
            suite.select(after, set())[:1] if isinstance(after, str) and after != "*" else []
        )
        items = suite.select(name, named)
        self.clock.start(seconds)
        outcome: dict[str, Any] = suite.run(name, items, following[0] if following else None)
        return outcome


def take_snapshot(job: dict[str, Any], suite: Suite | None) -> Snapshot:
    return Snapshot((job["place"]["workspace"] + os.sep,), suite.fixtures if suite else list)

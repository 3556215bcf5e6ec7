"""One job, in the process that exists only for it."""

from __future__ import annotations

import gc
import os
import sys
from os import _exit

from faultbook.execution.worker import loading
from faultbook.execution.worker.counters import Counters
from faultbook.execution.worker.drivers import DRIVERS
from faultbook.execution.worker.limits import Clock, limit_memory
from faultbook.execution.worker.outcomes import INLINE, raised
from faultbook.execution.worker.watching.looking import Lookout
from faultbook.execution.worker.wire import receive, send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from faultbook.execution.worker.drivers import CollectedTests
    from faultbook.execution.worker.messages import JobRequest, OutcomeFields
    from faultbook.execution.worker.watching.access_log import AccessLog


LOAD = -1
"""The number under which loading is reported, as if it were a step."""


class Execution:
    """Reports that it has started, then the load, then each step and whether another follows."""

    def __init__(self, request: JobRequest, channel: int, access_log: AccessLog) -> None:
        self.request, self.channel, self.access_log = request, channel, access_log
        self.clock = Clock()
        self.counters: Counters | None = None
        self.lookout: Lookout | None = None
        self.tests: CollectedTests | None = None
        self.entry: Any = None
        self._index = LOAD
        self._exhausted = False
        self._pid = os.getpid()

    def report(self, *message: object) -> None:
        # A process that the code forked must not speak for it.
        if os.getpid() == self._pid:
            try:
                send(self.channel, message)
            except OSError:
                _exit(70)

    def _report_access(self, kind: str, subject: str) -> None:
        if kind == "port" and not self.request["may_serve"] and os.getpid() == self._pid:
            self.report("retry", "port")
            _exit(0)
        self.report("access", kind, subject)

    def begin(self) -> None:
        self.access_log.sink = self._report_access
        # A folder in the sandbox can keep its time though it gains a file, and imports go by that.
        for folder, finder in sys.path_importer_cache.copy().items():
            is_own = str(folder).startswith(self.request["place"]["workspace"])
            if is_own and finder and hasattr(finder, "invalidate_caches"):
                finder.invalidate_caches()
        # The kernel's limit counts memory that is only reserved, as for each idle thread, which
        # is ordinary in a suite. There the watchdog goes by the memory that is really used.
        self.report(
            "started", bool(self.request["tests"]) or limit_memory(self.request["memory_mb"])
        )
        self._start_loading()

    def _start_loading(self) -> None:
        self.clock.start(self.request["load_seconds"])
        self.counters = Counters(*self.request["counters"]) if self.request["counters"] else None
        # An audit hook can't be taken down, and pure code, whose process is kept, needs none.
        if self.counters and not self.request["pure"]:
            self.lookout = Lookout(self.request["place"], self.request["sources"])

    def _stay(self) -> None:
        """Takes the next pure job in this process, since a fork costs more than most jobs do."""
        sys.modules.pop(INLINE, None)
        self.entry = None
        gc.collect()
        self.report("idle")
        try:
            self.request = receive(self.channel)
        except (EOFError, OSError):
            _exit(0)
        self.report("started", True)
        self._start_loading()

    def take_steps(self, tests: CollectedTests | None = None) -> NoReturn:
        """Never returns, so that nothing the code registered runs at exit."""
        try:
            self.tests = tests
            self._steps()
            while self.request["pure"] and not self._exhausted:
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
        request = self.request
        outcome = self._load()
        more = outcome["kind"] == "returned" and request["start"] < len(request["steps"])
        self.report("step", LOAD, outcome, more)
        index = request["start"]
        while more and not self._exhausted:
            outcome = self._step(index)
            stopped = outcome["kind"] == "raised" and request["raising_ends"]
            more = index + 1 < len(request["steps"]) and not stopped
            failed = outcome["kind"] in ("raised", "uncollected")
            # The executor ends this process as soon as it has heard enough, so fixtures end first.
            if self.tests and (not more or (failed and request["fail_fast"])):
                self.clock.start(request["load_seconds"])
                self.tests.finish()
                self.clock.stop()
            self.report("step", index, outcome, more)
            index += 1

    def _load(self) -> OutcomeFields:
        outcome: OutcomeFields = {"kind": "returned"}
        try:
            self.entry = loading.load(self.request)
        except loading.WrongModule:
            raise
        except loading.NoEntry as error:
            outcome = {"kind": "raised", "detail": str(error)}
        except BaseException as error:
            outcome = raised(error, self.request["place"]["workspace"])
        if self.tests and self.request["listing"] and outcome["kind"] == "returned":
            outcome["value"] = {"tests": list(self.tests.items), "errors": self.tests.errors}
        self._measure(outcome)
        return outcome

    def _measure(self, outcome: OutcomeFields) -> None:
        outcome["cpu"], outcome["waited"] = self.clock.stop()
        self._exhausted |= outcome["kind"] == "memory"
        if self.counters:
            own, others = self.counters.take()
            outcome["counts"] = others | own
            outcome["opaque"] = bool(self.lookout and self.lookout.take())

    def _step(self, index: int) -> OutcomeFields:
        self._index = index
        (driver, payload), seconds = self.request["steps"][index]
        outcome = DRIVERS[driver](self, payload, seconds)
        self._measure(outcome)
        return outcome

    def next_payload(self, driver: str) -> Any:
        """That of the step after the current one, if there is one and it is for this driver."""
        if self._index + 1 == len(self.request["steps"]):
            return None
        (next_driver, payload), _ = self.request["steps"][self._index + 1]
        return payload if next_driver == driver else None

"""A session that pytest's own loop runs, whole or cut down to some of its tests."""

import atexit
import contextlib
import hashlib
import os
import threading
from collections.abc import Generator, Iterator
from typing import NoReturn

import pytest

from faultbook.execution.worker.job import Execution
from faultbook.execution.worker.orders import Ending, Order, SessionOrder, Stage
from faultbook.execution.worker.outcomes import MAX_DETAIL, raised
from faultbook.execution.worker.testing import direct
from faultbook.execution.worker.testing.describing import Describer
from faultbook.execution.worker.testing.launch import PytestRun, is_failure, is_pass
from faultbook.execution.worker.testing.narrowing import collect_only
from faultbook.execution.worker.testing.parking import Parking


def _shape(items: list[pytest.Item]) -> str:
    """Stands for which tests there are. Parameters are left out: their ids may be random."""
    names = "\n".join(item.nodeid.partition("[")[0] for item in items)
    return hashlib.sha256(names.encode("utf-8", "backslashreplace")).hexdigest()[:16]


class SessionRun(PytestRun):
    """Reports each test as it begins, each failure, and then how the session ended."""

    def __init__(self, order: Order, owner: Execution | Parking) -> None:
        super().__init__(order, owner)
        self._collected: list[pytest.Item] = []
        self._numbers: dict[pytest.Item, int] = {}
        self._seconds: dict[pytest.Item, float] = {}
        self._current: int | None = None
        self._whole = True
        self._describer: Describer | None = None

    @property
    def _plan(self) -> SessionOrder:
        assert self.order["session"]
        return self.order["session"]

    def reach(self, stage: Stage) -> None:
        super().reach(stage)
        if not self.parked and self._plan["describe"]:
            self._describer = self._describer or Describer(self.execution)
            self._describer.reach(stage)

    def before_collection(self, session: pytest.Session) -> None:
        if not self.parked and self._plan["narrow"]:
            collect_only(session.config, self.workspace, self._plan["narrow"])
        if not self.parked and self._plan["uncollected"]:
            self._call_uncollected(session)

    def _call_uncollected(self, session: pytest.Session) -> NoReturn:
        limits = dict(zip(self._plan["chosen"] or (), self._plan["seconds"], strict=True))
        for function in self._plan["uncollected"]:
            first = next(number for number in function["numbers"] if number in limits)
            self._allow(first, self.order["load_seconds"])
            with self._directly():
                for number, call in direct.uncollected_callers(session, function):
                    if number in limits:
                        self._allow(number, limits[number])
                        with self._directly():
                            call()
        self._end(passed=True)

    @contextlib.contextmanager
    def _directly(self) -> Iterator[None]:
        try:
            yield
        except direct.NO_FAILURE:
            pass
        except BaseException as error:
            self.execution.report("failed", self._current, "", raised(error, self.workspace))
            self._end(passed=False)

    def _run_mixed(self, session: pytest.Session) -> NoReturn:
        """Calls the tests that allow it, and has pytest run the others."""
        direct_by_number = dict(zip(self._plan["chosen"] or (), self._plan["direct"], strict=True))
        called = {item: direct_by_number[number] for item, number in self._numbers.items()}
        others = [item for item in session.items if not called[item]]
        successors = dict(zip(others, [*others[1:], None], strict=False))
        for item in session.items:
            if called[item]:
                self._allow(self._numbers[item], self._seconds[item])
                with self._directly():
                    direct.caller(item)()
            else:
                item.ihook.pytest_runtest_protocol(item=item, nextitem=successors[item])
                if session.testsfailed:
                    break
        self._end(passed=not session.testsfailed)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        self._collected, shape = session.items, _shape(session.items)
        if self.parked:
            for item in session.items:
                item.location  # noqa: B018 - cached, so that no fork searches a source for it
        self.reach("collected")
        if self._describer:
            names = [self.name(item.nodeid) for item in session.items]
            self._describer.collected(session, shape, names)
            self.execution.report("collected", len(names))
        session.config.option.maxfail = 0 if self._plan["keep_going"] else 1
        if self._plan["narrow"]:
            self._choose_by_name(session)
        elif self._plan["shape"] in (None, shape):  # or the numbers refer to another collection
            self._choose(session)
        if not self._whole and any(self._plan["direct"]) and not session.testsfailed:
            self._run_mixed(session)
        self._allow(None, self._plan["other_seconds"])
        try:
            result = yield
        except session.Failed:
            if not self._whole:
                self._end(passed=False)
            raise
        finally:
            self._allow(None, self._plan["other_seconds"])
        if not self._whole:
            self._end(passed=not session.testsfailed)
        return result

    def _choose_by_name(self, session: pytest.Session) -> None:
        plan = self._plan
        items = {self.name(item.nodeid): item for item in session.items}
        chosen = zip(plan["narrow"], plan["chosen"] or (), plan["seconds"], strict=True)
        for name, number, seconds in chosen:
            if item := items.get(name):
                self._numbers[item], self._seconds[item] = number, seconds
        session.items, self._whole = list(self._numbers), False

    def _choose(self, session: pytest.Session) -> None:
        numbers = self._plan["chosen"]
        if numbers is None:
            numbers = range(len(session.items))
        else:
            session.items = [self._collected[number] for number in numbers]
            self._whole = False
        self._numbers = dict(zip(session.items, numbers, strict=True))
        self._seconds = dict(zip(session.items, self._plan["seconds"], strict=False))

    def _allow(self, number: int | None, seconds: float, name: str | None = None) -> None:
        self._current = number
        self.execution.report("test", number, name, seconds)
        self.execution.clock.start(seconds)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        seconds = self._seconds.get(item, self._plan["other_seconds"])
        self._allow(self._numbers.get(item), seconds, self.name(item.nodeid))
        result = yield
        if self._describer and self._current is not None:
            self._describer.tested(self._current, getattr(item, "fixturenames", ()))
        return result

    @pytest.hookimpl(specname="pytest_runtest_protocol")
    def pytest_runtest_protocol_left_to_pytest(self) -> None:
        """This plugin is older than all but pytest's own, so it is asked after them."""
        if self._describer:
            self._describer.left_to_pytest(self._current)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_fixture_setup(
        self, fixturedef: "pytest.FixtureDef[object]"
    ) -> Generator[None, object, object]:
        if not self._describer or fixturedef.scope == "function":
            return (yield)
        with self._describer.lasting_fixture(fixturedef.argname):
            return (yield)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "node"):  # one of xdist's workers has got further
            self._allow(None, self._plan["other_seconds"])
        if is_failure(report):
            # Under xdist the exception was raised in another process, which sends only text.
            text = report.longreprtext.strip()[-MAX_DETAIL:]
            failure = self.failure or {"kind": "raised", "detail": text}
            self.execution.report("failed", self._current, self.name(report.nodeid), failure)
        elif self._describer and is_pass(report):
            self._describer.passed(self._current)

    def ended(self, *, passed: bool) -> NoReturn:
        if passed:
            # An interpreter does these as it exits, and either may hang or end the process.
            threading._shutdown()  # type: ignore[attr-defined]
            atexit._run_exitfuncs()
        self._end(passed=passed)

    def _end(self, *, passed: bool) -> NoReturn:
        self.execution.clock.stop()
        place, detail = next(iter(self.errors.items()), ("", ""))
        ending: Ending = {
            "passed": passed,
            "place": place or None,
            "detail": detail,
            "description": self._describer.finish() if self._describer else None,
        }
        self.execution.report("ended", ending)
        os._exit(0)

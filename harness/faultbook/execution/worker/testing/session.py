"""A session that runs all its tests, or some of them, or tries changes on them."""

import atexit
import os
import subprocess
import sys
import threading
from collections import Counter
from contextlib import nullcontext
from typing import NoReturn

import pytest

from faultbook.execution.worker.job import Execution
from faultbook.execution.worker.messages import (
    REPEATS,
    Ending,
    JobRequest,
    OutcomeFields,
    Scope,
    SessionRequest,
    Stage,
    TestKey,
)
from faultbook.execution.worker.outcomes import MAX_DETAIL
from faultbook.execution.worker.testing.describing import Describer, fixture_key
from faultbook.execution.worker.testing.fork_server import ForkServer
from faultbook.execution.worker.testing.launch import PytestRun, Wrapper, is_failure, is_pass
from faultbook.execution.worker.testing.narrowing import collect_only
from faultbook.execution.worker.testing.patching import Patcher
from faultbook.execution.worker.testing.rerunning import Rerunner
from faultbook.execution.worker.testing.swapping import Swapper


class SessionRun(PytestRun):
    """Reports each test as it begins, each failure, and then how the session ended."""

    def __init__(self, request: JobRequest, owner: Execution | ForkServer) -> None:
        super().__init__(request, owner)
        self._keys: dict[pytest.Item, TestKey] = {}
        self._siblings: Counter[str] = Counter()
        self._items: dict[str, pytest.Item] = {}
        """By key and by id."""
        self._current: TestKey | None = None
        self._describer: Describer | None = None
        self._rerunner: Rerunner
        self._rerunning = False
        self._first_failure: OutcomeFields | None = None
        self._failed_set_up: Scope | None = None
        self._passes = 0

    @property
    def _plan(self) -> SessionRequest:
        assert self.request["session"]
        return self.request["session"]

    def run(self) -> NoReturn:
        if self._plan["apart"]:
            self._allow(None, self._plan["other_seconds"])
            targets = filter(None, self.request["tests"])
            command = [sys.executable, "-m", "pytest", *self.request["pytest_args"], *targets]
            self._end(passed=not subprocess.call(command))
        super().run()

    def reach(self, stage: Stage) -> None:
        super().reach(stage)
        if not self.is_fork_server and self._plan["describe"] and not self._describer:
            self._describer = Describer(self)

    def before_collection(self, session: pytest.Session) -> None:
        if self._describer:
            session.config.pluginmanager.register(self._describer)
        if not self.is_fork_server and self._plan["narrow"]:
            collect_only(session.config, self.workspace, self._plan["tests"] or ())

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        """Keys are given before any plugin has reordered the tests."""
        function = self.name(item.nodeid).partition("[")[0]
        place = self._siblings[function]
        self._siblings[function] += 1
        self._keys[item] = f"{function}#{place}" if place or "[" in item.nodeid else function

    def is_forgiven(self, item: pytest.Item) -> bool:
        return not self._rerunning and self._keys.get(item) in self._plan["forgiven"]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Wrapper:
        for item in session.items:
            if item not in self._keys:  # a plugin has added it
                self.pytest_itemcollected(item)
            self._items[self._keys[item]] = self._items[self.name(item.nodeid)] = item
            if self.is_fork_server:
                item.location  # noqa: B018 - cached, so that no fork searches a source for it
        self._rerunner = Rerunner(session, self.workspace, self._take_failure)
        self.reach("collected")
        if self._describer:
            if not session.config.pluginmanager.is_registered(self._describer):
                session.config.pluginmanager.register(self._describer)  # it was forked just now
            self._describer.collected(session, self._keys)
        session.config.option.maxfail = 0 if self._plan["keep_going"] else 1
        self._allow(None, self._plan["other_seconds"])
        with self.identified(session.config):
            if self._plan["swaps"] or self._plan["tests"] is not None:
                self._run_instead(session)
            retests = self._plan["retest"]
            with self._rerunner.keeping_session_fixtures() if retests else nullcontext():
                outcome = yield
            if retests and not outcome.excinfo:
                self._retest(session)
        self._allow(None, self._plan["other_seconds"])

    def _retest(self, session: pytest.Session) -> None:
        assert self._describer
        failed, session.config.option.maxfail = session.testsfailed, 0
        self._rerunning = True
        self._describer.retest(self._rerunner.run, self._rerunner.tear_down)
        self._allow(None, self._plan["other_seconds"])
        session.testsfailed = failed + bool(self._rerunner.tear_down())

    def _run_instead(self, session: pytest.Session) -> NoReturn:
        """In place of pytest's loop, and of all that follows it."""
        if session.testsfailed and not session.config.option.continue_on_collection_errors:
            self._end(passed=False)
        self._rerunning, session.config.option.maxfail = True, 0
        # Its books on each run of a test cost about as much as a quick test does.
        if reporter := session.config.pluginmanager.get_plugin("terminalreporter"):
            _deafen(session.config, reporter)
        passed = self._swap() if self._plan["swaps"] else self._run_chosen()
        self._allow(None, self._plan["other_seconds"])
        self._rerunner.tear_down()
        self._end(passed=passed)

    def _run_chosen(self) -> bool:
        passed = True
        for test in self._plan["tests"] or ():
            failure = self._run_test(test)
            if failure and test not in self._plan["forgiven"]:
                passed = False
                self._report_failure(test, failure)
                if not self._plan["keep_going"]:
                    if all(self._run_test(test) for _ in range(REPEATS)):
                        self.execution.report("repeated")
                    break
        return passed

    def _swap(self) -> bool:
        def make_patcher() -> Patcher:
            self._allow(None, self._plan["other_seconds"])
            return Patcher(self.request["place"], self.request["sources"])

        swapper = Swapper(self._run_test, self._rerunner.tear_down, make_patcher, self.patcher)
        results = swapper.results(self._plan["swaps"], keep_going=self._plan["keep_going"])
        for verdict, failures, seconds in results:
            for test, failure in failures.items():
                self._report_failure(test, failure)
            self.execution.report("swapped", verdict, seconds)
            self.execution.clock.start(self._plan["other_seconds"])
        return True

    def _run_test(self, test: TestKey) -> OutcomeFields | None:
        """One that the changed code does not have can't fail."""
        if not (item := self._items.get(test)):
            return None
        failure = self._rerunner.run(item)
        if scope := self._failed_set_up:
            self._failed_set_up = None
            self._rerunner.tear_down(scope)
        return failure

    def _report_failure(self, test: TestKey, failure: OutcomeFields) -> None:
        item = self._items[test]
        self.execution.report("failed", self._keys[item], self.name(item.nodeid), failure)

    def _take_failure(self) -> OutcomeFields | None:
        failure, self._first_failure = self._first_failure, None
        return failure

    def _allow(self, key: TestKey | None, seconds: float, name: str | None = None) -> None:
        self._current = key
        self.execution.report("test", key, name, seconds)
        self.execution.clock.start(seconds)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        key = self._keys.get(item)
        self._allow(key, self._limit(key), self.name(item.nodeid))
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: "pytest.FixtureDef[object]") -> Wrapper:
        """One that outlasts a test has its own limit, since any test may be first to need it."""
        if fixturedef.scope == "function":
            yield
            return
        name = fixturedef.argname
        self._extend(self._limit(fixture_key(name)))
        scope: Scope = "session" if fixturedef.scope == "session" else "package"
        with self._describer.lasting_fixture(name, scope) if self._describer else nullcontext():
            outcome = yield
        if outcome.excinfo and scope == "session":
            self._failed_set_up = scope
        self._extend(self._limit(self._current))

    def _limit(self, key: str | None) -> float:
        return self._plan["seconds"].get(key or "", self._plan["other_seconds"])

    def _extend(self, seconds: float) -> None:
        self.execution.report("limit", seconds)
        self.execution.clock.start(seconds)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "node"):  # one of xdist's workers has got further
            self._allow(None, self._plan["other_seconds"])
        self._passes += is_pass(report)
        if not is_failure(report):
            return
        # Under xdist the exception was raised in another process, which sends only text.
        text = report.longreprtext.strip()[-MAX_DETAIL:]
        failure = self.failure or {"kind": "raised", "detail": text}
        if self._rerunning:
            self._first_failure = self._first_failure or failure
            if report.when == "setup":
                self._failed_set_up = self._failed_set_up or "package"
        else:
            self.execution.report("failed", self._current, self.name(report.nodeid), failure)

    def ended(self, *, passed: bool) -> NoReturn:
        if passed:
            # An interpreter does these as it exits, and either may hang or end the process.
            threading._shutdown()  # type: ignore[attr-defined]
            atexit._run_exitfuncs()
        self._end(passed=passed)

    def _end(self, *, passed: bool) -> NoReturn:
        self.execution.clock.stop()
        if self._describer:
            self._describer.report()
        place, detail = next(iter(self.errors.items()), ("", ""))
        ending: Ending = {
            "passed": passed,
            "passes": self._passes,
            "place": place or None,
            "detail": detail,
        }
        self.execution.report("ended", ending)
        os._exit(0)


def _deafen(config: pytest.Config, plugin: object) -> None:
    """It stays registered, since others look it up by its name."""
    hook = config.hook
    for caller in (
        hook.pytest_runtest_logstart,
        hook.pytest_runtest_logreport,
        hook.pytest_runtest_logfinish,
    ):
        if any(implementation.plugin is plugin for implementation in caller.get_hookimpls()):
            caller._remove_plugin(plugin)

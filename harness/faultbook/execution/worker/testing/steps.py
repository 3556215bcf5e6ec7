"""A collected session whose tests are run one at a time, as checks."""

import contextlib
from typing import NoReturn

import pytest

from faultbook.execution.worker.job import Execution
from faultbook.execution.worker.messages import JobRequest, OutcomeFields
from faultbook.execution.worker.outcomes import raised
from faultbook.execution.worker.testing.fork_server import ForkServer
from faultbook.execution.worker.testing.launch import PytestRun, is_failure, is_pass


class StepsRun(PytestRun):
    def __init__(self, request: JobRequest, owner: Execution | ForkServer) -> None:
        super().__init__(request, owner)
        self.items: dict[str, pytest.Item] = {}
        self._session: pytest.Session | None = None
        self._first_failure: OutcomeFields | None = None
        self._passed = False

    def ended(self, *, passed: bool) -> NoReturn:
        """Pytest gave up before it came to the tests, so each step reports why."""
        self.execution.take_steps(self)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
        self._session = session
        for item in session.items:
            name = self.name(item.nodeid)
            while name in self.items:
                name += "'"
            self.items[name] = item
        self.reach("collected")
        with self.identified(session.config):
            self.execution.take_steps(self)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if is_failure(report) and not self._first_failure:
            self._first_failure = self.failure or {"kind": "raised", "detail": "the test failed"}
        self._passed |= is_pass(report)

    def _select(self, name: str) -> list[pytest.Item]:
        if name in self.items:
            return [self.items[name]]
        below = (f"{name}[", f"{name}::", f"{name}/")
        return [item for nodeid, item in self.items.items() if nodeid.startswith(below)]

    def run_step(self, name: str, following: str | None) -> OutcomeFields:
        """Runs the tests that `name` stands for. Fixtures that `following` needs stay set up."""
        file = name.partition("::")[0]
        for place, error in self.errors.items():
            if place in ("", ".") or f"{file}/".startswith(f"{place}/"):
                return {"kind": "uncollected", "detail": error}
        items = self._select(name)
        if not items:
            return {"kind": "skipped", "detail": "pytest collected no such test"}
        later = self._select(following) if following else []
        successors = [*items[1:], later[0] if later else None]
        self._first_failure, self._passed = None, False
        try:
            self._tear_down(items[0])  # the test before may have expected another successor
            for item, successor in zip(items, successors, strict=True):
                item.ihook.pytest_runtest_protocol(item=item, nextitem=successor)
        except BaseException as error:
            return raised(error, self.workspace)
        if self._first_failure:
            return self._first_failure
        if self._passed:
            return {"kind": "returned", "value": "passed"}
        return {"kind": "skipped", "detail": "the test was skipped or xfailed"}

    def finish(self) -> None:
        with contextlib.suppress(BaseException):
            self._tear_down(None)

    def _tear_down(self, keep_for: pytest.Item | None) -> None:
        if self._session:
            self._session._setupstate.teardown_exact(keep_for)

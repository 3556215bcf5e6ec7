"""A collected pytest session whose tests are run one at a time, as checks."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator
from importlib.util import find_spec
from typing import Any

import pytest

from faultbook.execution.worker.outcomes import MAX_DETAIL, raised

REST = "*"
"""Stands for every collected test that no other step names."""


class Suite:
    """The plugin through which the session is driven."""

    def __init__(
        self,
        workspace: str,
        body: Callable[[Suite], object],
        pause: Callable[[], None] = lambda: None,
    ) -> None:
        """`pause` is called once pytest has loaded its plugins, and has yet to load any test."""
        self._workspace, self.body, self._pause = workspace, body, pause
        self._session: pytest.Session | None = None
        self.items: dict[str, pytest.Item] = {}
        self.errors: dict[str, str] = {}
        self._failure: dict[str, Any] | None = None
        self._passed = False
        self._lasting: list[pytest.FixtureDef[Any]] = []

    def open(self, targets: list[str]) -> None:
        """Collects, then calls the body, which ends the process."""
        options = ["--rootdir", self._workspace, "--capture=sys", "--tb=native", "-q"]
        for plugin in ("faultbook", "cacheprovider", "randomly"):
            options += ["-p", f"no:{plugin}"]
        options += ["-W", "ignore::pytest.PytestAssertRewriteWarning"]
        if existing := [target for target in targets if os.path.exists(target)]:
            import contextlib
            import io

            with contextlib.redirect_stderr(io.StringIO()) as complaint:
                pytest.main([*options, *map(os.path.abspath, existing)], plugins=[self])
            self.errors[""] = complaint.getvalue().strip()[-MAX_DETAIL:] or "pytest did not start"
        self.body(self)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Generator[None]:
        early_config.known_args_namespace.cov_source = []
        self._pause()
        return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, int, int]:
        # A project's own `-n` or `--pdb` would take the tests out of this process's hands.
        option = config.option
        option.usepdb, option.maxfail = False, 0
        if find_spec("xdist"):
            option.numprocesses, option.dist, option.tx = 0, "no", []
        return (yield)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            lines = report.longreprtext.strip().splitlines()
            self.errors[report.nodeid] = "\n".join(lines[-6:])[-MAX_DETAIL:]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self._session = session
        for item in session.items:
            name = item.nodeid
            while name in self.items:
                name += "'"
            self.items[name] = item
            # Formatting a traceback costs more than most tests.
            item._repr_failure_py = item.repr_failure = lambda *_, **__: ""  # type: ignore[method-assign,assignment]
        # Progress output is discarded anyway.
        session.config.hook.pytest_runtest_logstart._hookimpls.clear()
        reporter = session.config.pluginmanager.get_plugin("terminalreporter")
        for hook in ("pytest_runtest_logreport", "pytest_runtest_logfinish"):
            caller = getattr(session.config.hook, hook)
            if any(each.plugin is reporter for each in caller.get_hookimpls()):
                caller._remove_plugin(reporter)
        self.body(self)
        return True

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.failed and self._failure is None:
            error = call.excinfo.value if call.excinfo else AssertionError(report.longreprtext)
            self._failure = raised(error, self._workspace)
        self._passed |= report.when == "call" and report.passed and not hasattr(report, "wasxfail")
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> None:
        if fixturedef.scope != "function" and fixturedef not in self._lasting:
            self._lasting.append(fixturedef)

    def select(self, name: str, named: set[str]) -> list[pytest.Item]:
        if name in self.items:
            return [self.items[name]]
        if name == REST:
            return [item for each, item in self.items.items() if each not in named]
        below = (f"{name}[", f"{name}::", f"{name}/")
        return [item for each, item in self.items.items() if each.startswith(below)]

    def run(self, name: str, items: list[pytest.Item], following: pytest.Item | None) -> Any:
        """The outcome of one step."""
        file = name.partition("::")[0]
        for place, error in self.errors.items():
            if place in ("", ".") or name == REST or f"{file}/".startswith(f"{place}/"):
                return {"kind": "uncollected", "detail": error}
        if not items:
            return {"kind": "skipped", "detail": "pytest collected no such test"}
        self._failure, self._passed = None, False
        try:
            self.tear_down(items[0])  # the test before may have expected another successor
            for item, successor in zip(items, [*items[1:], following], strict=True):
                item.ihook.pytest_runtest_protocol(item=item, nextitem=successor)
        except BaseException as error:
            return raised(error, self._workspace)
        if self._failure:
            return self._failure
        if self._passed:
            return {"kind": "returned", "value": "passed"}
        return {"kind": "skipped", "detail": "the test was skipped or xfailed"}

    def tear_down(self, keep_for: pytest.Item | None = None) -> None:
        if self._session:
            self._session._setupstate.teardown_exact(keep_for)

    def fixtures(self) -> list[Any]:
        """The values of the fixtures that outlive a test."""
        results = (each.cached_result for each in self._lasting)
        values = (result[0] for result in results if result and result[0] is not None)
        return [value for value in values if not type(value).__module__.startswith("_pytest")]

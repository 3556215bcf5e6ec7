"""Starting pytest as `python -m pytest` would, and following it from stage to stage."""

import contextlib
import os
import posixpath
import sys
from collections.abc import Generator, Iterator
from importlib.util import find_spec, module_from_spec
from typing import Any, NoReturn

import pytest

from faultbook.execution.worker.job import Execution
from faultbook.execution.worker.messages import JobRequest, OutcomeFields, Stage
from faultbook.execution.worker.outcomes import MAX_DETAIL, raised
from faultbook.execution.worker.testing import django, hypothesis
from faultbook.execution.worker.testing.fork_server import ForkServer
from faultbook.execution.worker.testing.patching import Patcher
from faultbook.execution.worker.testing.warming import quick_start

Wrapper = Generator[None, Any, None]
"""A hook wrapper of the older kind, which pytest 7 takes with every release of pluggy."""

_OPTIONS = (
    *("-q", "--no-header", "--tb=no", "-p", "no:faultbook"),
    # A library that is also a plugin may have been imported ahead.
    *("-W", "ignore::pytest.PytestAssertRewriteWarning"),
)
_OWN_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep


class PytestRun:
    """The plugin that a job adds to a session. Its subclasses say what is done with the tests."""

    def __init__(self, request: JobRequest, owner: Execution | ForkServer) -> None:
        self.request = request
        """In a fork server, that of the job which the others will resemble."""
        self.workspace = request["place"]["workspace"]
        self.errors: dict[str, str] = {}
        """What kept tests from being collected, by place, or under "" from being run at all."""
        self.failure: OutcomeFields | None = None
        """The exception behind the latest report of a failure."""
        self._owner = owner
        self._rootdir = "."
        self._starting = contextlib.ExitStack()
        self.patcher: Patcher | None = None

    @property
    def execution(self) -> Execution:
        assert isinstance(self._owner, Execution)
        return self._owner

    @property
    def is_fork_server(self) -> bool:
        """Whether this process is still on its way to the stage at which it forks."""
        return isinstance(self._owner, ForkServer)

    @property
    def as_configured(self) -> bool:
        session = self.request["session"]
        return bool(session and session["as_configured"] and not self.is_fork_server)

    def run(self) -> NoReturn:
        code = 1
        named = [target.partition("::") for target in self.request["tests"] if target]
        targets = [os.path.abspath(x) + gap + test for x, gap, test in named if os.path.exists(x)]
        if identity := self.request["identity"]:
            os.environ["PYTEST_XDIST_WORKER"] = identity
        if targets or not named:
            arguments = [*_OPTIONS, *self.request["pytest_args"], *targets]
            _stand_in_as_main(arguments)
            try:
                code = pytest.main(arguments, plugins=[self])
            except BaseException as error:
                self._note_error(error)
            if code:
                self.errors.setdefault("", f"pytest ends with exit code {int(code)}")
        if isinstance(self._owner, ForkServer):
            self._owner.give_up(f"pytest stops: {self.errors.get('')}")
        self.ended(passed=not code)

    def ended(self, *, passed: bool) -> NoReturn:
        """Called when pytest has returned."""
        raise NotImplementedError

    def before_collection(self, session: pytest.Session) -> None:
        """Called in a job's own process, and in one that will serve forks later."""

    def reach(self, stage: Stage) -> None:
        """A fork server returns from here only in its forks, each with a job of its own."""
        if isinstance(self._owner, ForkServer) and (execution := self._owner.reach(stage)):
            self.patcher = self._owner.patcher
            self._owner, self.request = execution, execution.request

    def name(self, nodeid: str) -> str:
        """A test's id from the project's root, which need not be pytest's root."""
        if self._rootdir == "." or not nodeid:
            return nodeid
        file, separator, rest = nodeid.partition("::")
        return posixpath.normpath(f"{self._rootdir}/{file}") + separator + rest

    def _note_error(self, error: BaseException) -> None:
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        detail = raised(error, self.workspace).get("detail", "it ran out of memory")
        ours = trace and trace.tb_frame.f_code.co_filename.startswith(_OWN_FOLDER)
        if ours and not self.is_fork_server and not isinstance(error, MemoryError | RecursionError):
            self.execution.report("fault", f"Faultbook itself failed inside pytest: {detail}")
            os._exit(0)
        self.errors.setdefault("", detail)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_parse(self) -> Wrapper:
        outcome = yield
        if outcome.excinfo:  # pytest would only print it
            self._note_error(outcome.excinfo[1])
            if not self.is_fork_server:  # and that takes as long as the rest of the job
                self.ended(passed=False)
        else:
            rootpath = outcome.get_result().rootpath
            self._rootdir = os.path.relpath(rootpath, self.workspace).replace(os.sep, "/")

    # The innermost wrapper runs after capture has begun, and before any plugin loads the project.
    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Wrapper:
        if isinstance(self._owner, ForkServer):
            self._owner.look_around(early_config)
            self._starting.enter_context(quick_start(early_config))
        self.reach("configured")
        if not self.as_configured:
            early_config.known_args_namespace.cov_source = []
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Wrapper:
        option = config.option
        option.usepdb = False
        option.maxfail = 1 if self.as_configured else 0
        if hasattr(option, "numprocesses") and not self.as_configured:
            option.numprocesses, option.distload = 0, False
        if hasattr(option, "benchmark_disable") and not self.as_configured:
            option.benchmark_disable = True  # its rounds take a second a test
        if getattr(option, "randomly_seed", None) == "default":
            option.randomly_seed = 0  # so that every session has one order
        _keep_cache_in(self.workspace, config)
        outcome = yield
        if outcome.excinfo:
            self._note_error(outcome.excinfo[1])

    def pytest_configure(self, config: pytest.Config) -> None:
        django.adopt(config, self.workspace)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> Wrapper:
        self._starting.close()
        self.reach("started")
        self.before_collection(session)
        yield
        hypothesis.steady_and_quick(getattr(session, "items", ()))

    @contextlib.contextmanager
    def identified(self, config: pytest.Config) -> Iterator[None]:
        """While tests run, `worker_id` and pytest-django find what xdist's workers have.

        Not earlier or later, when plugins would leave their work to a controller that is not there.
        """
        identity = self.request["identity"]
        if not identity or config.pluginmanager.has_plugin("dsession"):
            yield
            return
        run = os.path.basename(self.request["place"]["scratch"])
        vars(config)["workerinput"] = {"workerid": identity, "workercount": 1, "testrunuid": run}
        try:
            yield
        finally:
            del vars(config)["workerinput"]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            lines = report.longreprtext.strip().splitlines()
            self.errors[self.name(report.nodeid)] = "\n".join(lines[-6:])[-MAX_DETAIL:]

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self._note_error(excinfo.value)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Wrapper:
        if call.excinfo and not self.as_configured:
            # Formatting a traceback costs more than most tests.
            vars(item).update(repr_failure=_no_traceback, _repr_failure_py=_no_traceback)
        outcome = yield
        if not outcome.excinfo and (report := outcome.get_result()).failed:
            error = call.excinfo.value if call.excinfo else AssertionError(report.longreprtext)
            self.failure = raised(error, self.workspace)
            if self.is_forgiven(item):
                report.outcome = "passed"

    def is_forgiven(self, item: pytest.Item) -> bool:
        return False


def is_failure(report: pytest.TestReport) -> bool:
    """Pytest's own rule. A test that a plugin will run again has not failed yet."""
    return report.failed and not hasattr(report, "wasxfail")


def is_pass(report: pytest.TestReport) -> bool:
    return report.when == "call" and report.passed and not hasattr(report, "wasxfail")


def _keep_cache_in(workspace: str, config: pytest.Config) -> None:
    """Under tox, or by a setting, pytest's cache lies outside, where jobs would share it."""
    if config.pluginmanager.has_plugin("cacheprovider"):
        named = os.path.expanduser(os.path.expandvars(config.getini("cache_dir")))
        if not (config.rootpath / named).resolve().is_relative_to(workspace):
            config._inicache["cache_dir"] = os.path.join(workspace, ".pytest_cache")


def _no_traceback(*arguments: object, **options: object) -> str:
    return ""


def _stand_in_as_main(arguments: list[str]) -> None:
    spec = find_spec("pytest.__main__")
    assert spec and spec.origin
    main = sys.modules["__main__"] = module_from_spec(spec)
    main.__name__ = "__main__"
    sys.argv = [spec.origin, *arguments]

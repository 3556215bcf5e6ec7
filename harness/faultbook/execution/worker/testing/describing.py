"""A plugin that describes a session: its tests, their times and, under probes, what they run."""

import os
import sys
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from glob import glob
from itertools import accumulate
from time import perf_counter, process_time
from types import ModuleType

import pytest

from faultbook.execution.process.platform import peak_memory_mb
from faultbook.execution.worker.messages import Description, OutcomeFields, Scope, TestKey
from faultbook.execution.worker.paths import canonical
from faultbook.execution.worker.testing.django import settings_module
from faultbook.execution.worker.testing.launch import PytestRun, Wrapper, is_pass
from faultbook.execution.worker.testing.measuring import Meter

_IMPARTIAL = {"_pytest", "_hypothesis_pytestplugin", "xdist", "pytest_benchmark", "faultbook"}
"""These do something as a session ends, but never fail it."""
_RETEST_SECONDS, _RETEST_SHARE = 3.0, 0.25


def fixture_key(name: str) -> str:
    return f"fixture {name}"


class Describer:
    def __init__(self, run: PytestRun) -> None:
        self._run, self._execution = run, run.execution
        counters, lookout = self._execution.counters, self._execution.lookout
        self._meter = Meter(counters, lookout) if counters and lookout else None
        self._numbers: dict[pytest.Item, int] = {}
        self._waited, self._began = 0.0, perf_counter()
        self._retesting = self._retested = False
        self._description: Description = {
            "keys": [],
            "names": [],
            "seconds": [],
            "fixtures": {},
            "passes": 0,
            "skipped": [],
            "test_modules": [],
            "testpaths": [],
            "load_tests": [],
            "lacks_django": False,
            "coverage": None,
            "load_seconds": 0.0,
            "total_seconds": 0.0,
            "wall_seconds": 0.0,
            "memory_mb": 0.0,
            "judged_by": [],
            "judged_at_end": False,
            "namesakes": [],
        }

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        if self._meter:
            self._meter.outside_tests()
        yield
        file = self._run.name(collector.nodeid).partition("::")[0]
        if self._meter and file.endswith(".py"):
            self._meter.outside_tests(file)
        if _is_test_module(collector):
            self._description["test_modules"].append(file)
            if hasattr(vars(collector).get("_obj"), "load_tests"):
                self._description["load_tests"].append(file)

    def pytest_configure(self, config: pytest.Config) -> None:
        conf = sys.modules.get("django.conf")  # the worker may have imported it in advance
        is_set_up = config.pluginmanager.has_plugin("django") or (conf and conf.settings.configured)
        is_django = bool(settings_module(self._run.workspace))
        self._description["lacks_django"] = is_django and not is_set_up
        if config.rootpath.samefile(self._run.workspace):
            self._description["testpaths"] = _testpaths(config)

    def collected(self, session: pytest.Session, keys: Mapping[pytest.Item, TestKey]) -> None:
        description, items = self._description, session.items
        self._numbers = {item: number for number, item in enumerate(items)}
        description["keys"] = [keys[item] for item in items]
        description["names"] = [self._run.name(item.nodeid) for item in items]
        description["seconds"] = [None] * len(items)
        description["load_seconds"] = sum(self._execution.clock.stop())
        description["judged_by"] = list(_judges(session, as_configured=self._run.as_configured))
        last_words = session.config.hook.pytest_sessionfinish.get_hookimpls()
        owners = {str(hook.function.__module__).partition(".")[0] for hook in last_words}
        description["judged_at_end"] = not owners <= _IMPARTIAL
        if self._meter:
            self._meter.outside_tests()
        self._execution.report("collected", len(items))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        yield
        if not self._retesting and (number := self._numbers.get(item)) is not None:
            cpu, waited = self._execution.clock.stop()
            self._description["seconds"][number] = cpu + waited
            self._waited += waited
            if self._meter:
                self._meter.tested(number, getattr(item, "fixturenames", ()))

    @contextmanager
    def lasting_fixture(self, name: str, scope: Scope) -> Iterator[None]:
        with self._meter.lasting_fixture(name, scope) if self._meter else nullcontext():
            yield
        cpu, waited = self._execution.clock.stop()
        self._waited += 0.0 if self._retesting else waited
        times, key = self._description["fixtures"], fixture_key(name)
        times[key] = max(times.get(key, 0.0), cpu + waited)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._description["passes"] += is_pass(report) and not self._retesting
        self.pytest_collectreport(report)

    def pytest_collectreport(self, report: pytest.CollectReport | pytest.TestReport) -> None:
        if (report.skipped or hasattr(report, "wasxfail")) and not self._retesting:
            self._description["skipped"].append(self._run.name(report.nodeid))

    def retest(
        self,
        run_test: Callable[[pytest.Item], OutcomeFields | None],
        tear_down: Callable[[Scope], object],
    ) -> None:
        """Runs the tests again, to see which can be repeated, and what code keeps its results."""
        if not (meter := self._meter):
            return
        self.report()  # in case that ends the process
        self._retesting = True
        slowest = _slowest_to_retest([x or 0.0 for x in self._description["seconds"]])
        for item, number in self._numbers.items():
            if (self._description["seconds"][number] or 0.0) > slowest:
                meter.not_retested(number)
            elif meter.has_reached(number):
                meter.retested(number, passed=not run_test(item))
        tear_down("package")
        meter.discard()
        self._retested = True

    def report(self) -> None:
        description = self._description
        if not self._retesting:
            others = os.times()
            waited = max(self._waited, others.children_user + others.children_system)
            description["total_seconds"] = process_time() + waited
            description["wall_seconds"] = perf_counter() - self._began
            description["memory_mb"] = peak_memory_mb()
            description["namesakes"] = list(self._namesakes())
        if self._meter:
            self._meter.outside_tests()
            description["coverage"] = self._meter.coverage(retested=self._retested)
        self._execution.report("described", description)

    def _namesakes(self) -> Iterator[tuple[str, str]]:
        request = self._run.request
        wanted = set(map(_stem, request["sources"]))
        # Listing its items could start the collector, whose callbacks may remove a module.
        for name, module in sys.modules.copy().items():
            # Not `getattr`, which would wake a lazy module.
            file = vars(module).get("__file__") if type(module) is ModuleType else None
            if isinstance(file, str) and _stem(file) in wanted:
                yield name, canonical(request["place"], file) or os.path.abspath(file)


def _slowest_to_retest(times: list[float]) -> float:
    """The quickest tests are run again. Beside a slow one, proof by a new process costs little."""
    ordered, allowed = sorted(times), max(_RETEST_SECONDS, _RETEST_SHARE * sum(times))
    fitting = bisect(list(accumulate(ordered)), allowed)
    return ordered[fitting - 1] if fitting else 0.0


def _stem(path: str) -> str:
    return os.path.basename(path).partition(".")[0]


def _is_test_module(collector: pytest.Collector) -> bool:
    """A source whose doctests are collected is none. Nor is a package, a module in pytest 7."""
    is_doctest = type(collector).__module__ == "_pytest.doctest"
    is_package = isinstance(collector, pytest.Package)
    return isinstance(collector, pytest.Module) and not is_doctest and not is_package


def _judges(session: pytest.Session, *, as_configured: bool) -> Iterator[str]:
    """What the project's settings turn on, and only a session run as configured leaves on."""
    config = session.config
    asked = config._parser.parse_known_args(
        [*config.getini("addopts"), *os.environ.get("PYTEST_ADDOPTS", "").split(), *sys.argv[1:]]
    )
    coverage = config.pluginmanager.get_plugin("_cov")
    # Coverage's own settings may hold the threshold, so only a run that measures can tell.
    if as_configured and getattr(getattr(coverage, "options", None), "cov_fail_under", None):
        yield "pytest-cov's --cov-fail-under"
    elif not as_configured and getattr(asked, "cov_source", None):
        yield "pytest-cov"
    timed = any("benchmark" in getattr(item, "fixturenames", ()) for item in session.items)
    if timed and not getattr(asked, "benchmark_disable", True):
        yield "pytest-benchmark's rounds"
    if getattr(asked, "numprocesses", None):
        yield "pytest-xdist's workers"


def _testpaths(config: pytest.Config) -> list[str]:
    patterns = config.getini("testpaths")
    if config.getoption("pyargs") or any(map(os.path.isabs, patterns)):
        return []  # they may stand for any folder
    found = (x for own in patterns for x in glob(own, root_dir=config.rootpath, recursive=True))
    return [os.path.normpath(path).replace(os.sep, "/") for path in found]

"""Calling a test as the plain function that it is, which takes a hundredth of pytest's time.

That is done only for a test with no fixture and no mark, and it can only show that a test fails.
A mutant that passes this way is still put through pytest itself.
"""

import inspect
import itertools
import unittest
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pytest

from faultbook.execution.worker.orders import TestFunction
from faultbook.execution.worker.paths import canonical
from faultbook.execution.worker.places import Place

Arguments = dict[str, Any]

NO_FAILURE = (unittest.SkipTest, pytest.skip.Exception, pytest.xfail.Exception)
_PARAMETER_SET = type(pytest.param())
_RUNNING_HOOKS = (
    *("pytest_runtest_protocol", "pytest_runtest_setup", "pytest_runtest_call"),
    *("pytest_pyfunc_call", "pytest_runtest_teardown", "pytest_runtest_makereport"),
    "pytest_runtest_logreport",
)


def meddler(config: pytest.Config, place: Place) -> str | None:
    """Code of the project's own with a say in how tests run, which may forgive an exception.

    A plugin that takes the running of a test over, as one that retries does, is seen as it does
    so. That other plugins forgive nothing is left to the audit.
    """
    for hook in _RUNNING_HOOKS:
        for each in getattr(config.hook, hook).get_hookimpls():
            module = inspect.getmodule(each.function)
            if module and module.__name__.startswith(("_pytest.", "faultbook.")):
                continue
            path = canonical(place, getattr(module, "__file__", None) or "")
            if path and "-packages/" not in path:
                return f"{path}, with its {hook}"
    return None


def _arguments(item: pytest.Item) -> Arguments:
    return item.callspec.params if hasattr(item, "callspec") else {}


def _is_plain_case(case: type[unittest.TestCase]) -> bool:
    """Whether `debug` does all that running it would."""
    names = ("run", "__call__", "debug", "setUpClass", "tearDownClass")
    return all(
        inspect.getattr_static(case, name) is inspect.getattr_static(unittest.TestCase, name)
        for name in names
    )


def can_be_called(item: pytest.Item) -> bool:
    if not isinstance(item, pytest.Function) or inspect.iscoroutinefunction(item.obj):
        return False
    if any(mark.name != "parametrize" or "indirect" in mark.kwargs for mark in item.iter_markers()):
        return False
    if item.cls and issubclass(item.cls, unittest.TestCase):
        own = ("_unittest_setUpClass_fixture", "request")
        return _is_plain_case(item.cls) and all(name.startswith(own) for name in item.fixturenames)
    marked = {name for mark in item.iter_markers() for name in _names(*mark.args, **mark.kwargs)}
    return type(item) is pytest.Function and set(item.fixturenames) == marked


def _call(owner: Any, name: str, arguments: Arguments) -> None:
    """`owner` is a module or a class."""
    if not isinstance(owner, type):
        getattr(owner, name)(**arguments)
    elif issubclass(owner, unittest.TestCase):
        owner(name).debug()
    else:
        getattr(owner(), name)(**arguments)


def caller(item: pytest.Item) -> Callable[[], None]:
    assert isinstance(item, pytest.Function)
    owner, name, arguments = item.cls or item.module, item.originalname, _arguments(item)
    return lambda: _call(owner, name, arguments)


def _names(argnames: str | Sequence[str], *rest: object, **options: object) -> list[str]:
    if isinstance(argnames, str):
        return [name.strip() for name in argnames.split(",") if name.strip()]
    return list(argnames)


def _rows(
    argnames: str | Sequence[str], argvalues: Any, *rest: object, **options: object
) -> Iterator[Arguments]:
    """The arguments that one `parametrize` mark stands for, but for rows with marks."""
    names = _names(argnames)
    for row in argvalues:
        if isinstance(row, _PARAMETER_SET):
            if not row.marks:
                yield dict(zip(names, row.values, strict=True))
        elif isinstance(argnames, str) and len(names) == 1:
            yield {names[0]: row}
        else:
            yield dict(zip(names, row, strict=True))


def _expanded(owner: Any, name: str) -> list[Arguments]:
    """The arguments of each test that pytest would make of a function."""
    marks = getattr(getattr(owner, name), "pytestmark", ())
    tables = [_rows(*mark.args, **mark.kwargs) for mark in marks if mark.name == "parametrize"]
    return [
        {key: value for row in rows for key, value in row.items()}
        for rows in itertools.product(*tables)
    ]


def functions(items: Sequence[pytest.Item], direct: Sequence[bool]) -> list[TestFunction]:
    """Those whose tests can be found without collecting: `_expanded` gives just what pytest did."""
    groups: dict[tuple[object, str], list[int]] = {}
    for number, item in enumerate(items):
        if direct[number] and isinstance(item, pytest.Function):
            groups.setdefault((item.parent, item.originalname), []).append(number)
    found: list[TestFunction] = []
    for (_, name), numbers in groups.items():
        item = items[numbers[0]]
        assert isinstance(item, pytest.Function)
        by_identity: dict[object, list[int]] = {}
        for number in numbers:
            by_identity.setdefault(_identity(_arguments(items[number])), []).append(number)
        try:
            rows = _expanded(item.cls or item.module, name)
            in_order = [by_identity[_identity(row)].pop(0) for row in rows]
        except Exception:
            continue
        if len(in_order) == len(numbers):
            classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
            file = item.nodeid.partition("::")[0]
            found.append({"file": file, "classes": classes, "name": name, "numbers": in_order})
    return found


def _identity(arguments: Arguments) -> object:
    return frozenset((name, id(value)) for name, value in arguments.items())


def uncollected_callers(
    session: pytest.Session, function: TestFunction
) -> list[tuple[int, Callable[[], None]]]:
    """Imports the function's file, and gives each of its tests with that test's number."""
    path = session.config.rootpath / function["file"]
    owner = pytest.Module.from_parent(session, path=path).obj
    for name in function["classes"]:
        owner = getattr(owner, name)
    rows, numbers = _expanded(owner, function["name"]), function["numbers"]
    if len(rows) != len(numbers):  # the mutant has other tests, which only pytest can name
        return []
    return [
        (number, lambda row=row: _call(owner, function["name"], row))  # type: ignore[misc]
        for number, row in zip(numbers, rows, strict=True)
    ]

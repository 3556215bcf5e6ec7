"""Whether a check left anything behind that a later check could notice.

Any change to a graph of objects changes the referents of an object that was already in it. So one
walk lists the project's objects, and each later look only compares their referents by identity.
What can't be seen into counts as changed: doubt costs time, never a verdict.
"""

from __future__ import annotations

import builtins
import gc
import os
import sys
import warnings
from _pickle import dumps
from itertools import chain
from operator import attrgetter, is_
from types import FunctionType, ModuleType

from faultbook.execution.worker.outcomes import INLINE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_MAX_OBJECTS = 300_000
_ATOMS = frozenset({str, int, float, bool, bytes, complex, type(None), range})
# Built-in types by name: those that never change, and those whose referents are all their state.
_FIXED = frozenset(
    """code Pattern Struct _abc_data ellipsis NotImplementedType getset_descriptor ufunc
    member_descriptor method_descriptor wrapper_descriptor classmethod_descriptor _tuplegetter
    Decimal date datetime time timedelta timezone ReferenceType TypeVar ParamSpec TypeVarTuple
    TypeAliasType GenericAlias frame UnionType Union _ArrayFunctionDispatcher""".split()  # noqa: SIM905
)
_OPEN = frozenset(
    """object dict list tuple set frozenset deque OrderedDict defaultdict cell partial property
    staticmethod classmethod method method-wrapper builtin_function_or_method builtin_method
    mappingproxy SimpleNamespace _local itemgetter attrgetter methodcaller slice Generic tzinfo
    str int float bytes complex map filter zip chain""".split()  # noqa: SIM905
)
_PYTEST_DATA = ("Mark", "MarkDecorator", "ParameterSet", "FixtureFunctionDefinition")
# What Python, pickle and unittest note on a module or class for themselves. The registry of
# warnings lapses whenever the filters are touched, as pytest does around every test.
_NOTES = frozenset({"__slotnames__", "tearDown_exceptions", "__warningregistry__"})
_DEFAULTS = attrgetter("__defaults__", "__kwdefaults__", "__dict__")


def _native_base(kind: type) -> str:
    """The nearest class that is written in C, and so may keep state out of sight."""
    for base in kind.__mro__:
        new = vars(base).get("__new__")
        if base.__flags__ & 256 or not base.__flags__ & 512 or type(new) is type(len):
            return base.__name__
    return "object"


def _process_state() -> list[Any]:
    modules = sys.modules
    environment = dict(os.environ._data)  # type: ignore[attr-defined]
    found = [len(modules), os.getcwd(), environment, list(sys.path), list(sys.meta_path)]
    found += [sys.getrecursionlimit(), gc.isenabled(), list(warnings.filters)]
    if "threading" in modules:
        found.append(modules["threading"].active_count())
    if "random" in modules:
        found.append(modules["random"].getstate())
    if "decimal" in modules:
        found.append(repr(modules["decimal"].getcontext()))
    if "numpy" in modules:
        found += [modules["numpy"].geterr(), modules["numpy"].get_printoptions()]
    if "numpy.random" in modules:
        found.append(dumps(modules["numpy.random"].get_state()))
    return found


class Snapshot:
    def __init__(self, folders: tuple[str, ...], fixtures: Callable[[], list[Any]]) -> None:
        """Covers the modules under `folders`, the values that `fixtures` gives, and the process."""
        self._fixtures = fixtures
        self._containers: list[Any] = [vars(builtins)]
        self._dicts: list[Any] = []
        self._owners: list[Any] = []
        self._functions: list[FunctionType] = []
        self._variables: list[Any] = []
        self._probes: list[tuple[Callable[[Any], Any], Any]] = []
        self._bases: dict[type, str] = {}
        self._modules = {
            name: module
            for name, module in list(sys.modules.items())
            if name == INLINE or str(_namespace(module).get("__file__")).startswith(folders)
        }
        self._loaded = list(sys.modules.values())
        self._namespaces = {id(vars(module)) for module in self._modules.values()}
        try:
            self._walk([*self._modules.values(), *fixtures()])
            self._before: tuple[list[Any], list[Any]] | None = self._look()
        except Exception:
            self._before = None

    @property
    def blind(self) -> bool:
        return self._before is None

    def changed(self) -> bool:
        if self._before is None:
            return True
        try:
            referents, values = self._look()
            return not _identical(referents, self._before[0]) or values != self._before[1]
        except Exception:
            return True

    def renew(self) -> bool:
        """Takes the present state as the start. False if only a new walk could do that."""
        if self._before is None or not _identical(list(sys.modules.values()), self._loaded):
            return False
        try:
            now = self._look()
        except Exception:
            return False
        if same := _identical(now[0], self._before[0]):
            self._before = now
        return same

    def _look(self) -> tuple[list[Any], list[Any]]:
        referents = gc.get_referents(*self._containers)
        referents += chain.from_iterable(map(dict.keys, self._dicts))
        referents += chain.from_iterable(map(_attributes, self._owners))
        referents += chain.from_iterable(map(_DEFAULTS, self._functions))
        referents += [variable.get(None) for variable in self._variables]
        referents += self._fixtures()
        with warnings.catch_warnings(action="ignore"):
            values = [probe(subject) for probe, subject in self._probes]
        # Sizes tell a value that moved to the next container from one that stayed.
        sizes = [len(each) for each in self._containers if type(each) in (list, dict, set)]
        return referents, [values, sizes, _process_state()]

    def _walk(self, pending: list[Any]) -> None:
        seen = {id(vars(builtins)), *self._namespaces}
        while pending:
            item = pending.pop()
            if type(item) not in _ATOMS and id(item) not in seen:
                seen.add(id(item))
                if len(seen) > _MAX_OBJECTS:
                    raise OverflowError
                pending += self._visit(item)

    def _visit(self, item: Any) -> list[Any]:
        kind = type(item)
        if kind is FunctionType:
            self._functions.append(item)
            return [*_DEFAULTS(item), item.__closure__]
        if issubclass(kind, ModuleType):
            if id(vars(item)) in self._namespaces:
                self._owners.append(item)
                return _attributes(item)
            self._containers.append(vars(item))  # a library: only what is set on it
            return []
        if issubclass(kind, type):
            if item.__module__ not in self._modules:
                return []
            self._owners.append(item)
            return [*_attributes(item), *item.__mro__, kind]
        home = str(kind.__module__)
        if home.startswith("_pytest") and kind.__name__ not in _PYTEST_DATA:
            return []
        if home == "logging" and kind.__name__.endswith("Logger"):
            self._probes.append((_logger_state, item))
            return []
        base = self._bases.get(kind) or self._bases.setdefault(kind, _native_base(kind))
        if base in _FIXED and base == kind.__name__:
            return []
        if base == "ContextVar":
            self._variables.append(item)
            return [item.get(None)]
        if base in ("lock", "RLock"):
            self._probes.append((repr, item))
        elif base == "generator":
            self._probes.append((_progress, item))
            _progress(item)  # the first look makes its frame, which is one of its referents
        elif base.endswith("iterator") and hasattr(kind, "__length_hint__"):
            self._probes.append((kind.__length_hint__, item))
        elif base == "_lru_cache_wrapper":
            self._probes.append((kind.cache_info, item))
        elif base == "OrderedDict":
            self._probes.append((lambda ordered: list(map(id, ordered)), item))
        elif base not in _OPEN and base not in _FIXED:
            self._probes.append((dumps, item))
        if issubclass(kind, dict):
            self._dicts.append(item)
        if kind is not tuple:
            self._containers.append(item)
        return gc.get_referents(item)


def _identical(these: list[Any], those: list[Any]) -> bool:
    return len(these) == len(those) and all(map(is_, these, those))


def _namespace(module: object) -> dict[str, Any]:
    # Not `getattr`, which would wake a lazy module.
    return object.__getattribute__(module, "__dict__") if type(module) is ModuleType else {}


def _attributes(owner: Any) -> list[Any]:
    """Names and values in turn."""
    return [part for pair in vars(owner).items() if pair[0] not in _NOTES for part in pair]


def _progress(generator: Any) -> int | None:
    return generator.gi_frame and generator.gi_frame.f_lasti  # type: ignore[no-any-return]


def _logger_state(logger: Any) -> tuple[Any, ...]:
    handlers = list(map(id, logger.handlers))
    return logger.getEffectiveLevel(), logger.disabled, logger.manager.disable, handlers

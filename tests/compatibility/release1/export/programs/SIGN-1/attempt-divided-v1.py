"""One implementation against one variant's checks, exported by Faultbook.

Prints the observations line. Exits 0 if every check passes, 1 if one fails, 3 if it can't run.
Needs Python 3.11 or later. The project files that SETUP lists are read from ../../project.
"""

import sys

CASE = 'SIGN-1'
IMPLEMENTATION = 'divided'
VARIANT = 1

SOURCE = '''\
def sign(x):
    return x / abs(x)
'''

# Project files that this implementation replaces.
CHANGED = {
}

CHECKS = [
    {'check': 'no', 'args': [0], 'expect': 0, 'seconds': 5.0},
    {'check': 'positive', 'args': [2.5], 'expect': 1, 'tolerance': {'rel': 1e-06}, 'seconds': 5.0},
]

SETUP = {
    'entry': 'sign',
    'file': None,
    'module': None,
    'files': [],
    'roots': ['.'],
    'beside': [],
    'local': [],
    'libraries': [],
    'required': [],
    'load_seconds': 60.0,
    'memory_mb': 512.0,
}

# The rest is the same in every program.
VALUES = ('_exported_values', '''\
"""Plain values, and the JSON form in which they leave a worker and enter a report.

Standard library only, and light: workers load this module, and exported programs embed it.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

MAX_DEPTH = 150
MAX_ELEMENTS = 1_000_000
# Python refuses to print or parse integers of more than 4,300 digits.
_LONG = 10**4000
_INFINITY = float("inf")


class Array:
    """A NumPy array, without NumPy."""

    def __init__(self, data: Any, shape: Iterable[int], dtype: str | None = None) -> None:
        self.data, self.shape, self.dtype = data, tuple(shape), dtype

    def __repr__(self) -> str:
        return f"array({self.data!r})"


class Unsupported:
    """Stands for a result that has no plain form. It matches nothing."""

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def __repr__(self) -> str:
        return f"<{self.reason}>"


class _TooLarge(Exception):
    pass


def encode(value: Any, *, arrays: bool = True) -> Any:
    """Any value as strict JSON data. Without `arrays`, an array becomes its nested lists."""
    try:
        return _Encoder(arrays).encode(value, 0)
    except _TooLarge as error:
        return {"$unsupported": str(error)}


def to_json(value: Any) -> Any:
    """The form that reports show."""
    return encode(value, arrays=False)


def _is(kind: type, module: str, name: str) -> bool:
    # A module that was never imported has no instances.
    base = getattr(sys.modules.get(module), name, None)
    return isinstance(base, type) and issubclass(kind, base)


class _Encoder:
    """Reads subclasses through their base type, so no overridden method is trusted."""

    def __init__(self, arrays: bool) -> None:
        self.arrays = arrays
        self.left = MAX_ELEMENTS

    def spend(self, count: int) -> None:
        self.left -= count
        if self.left < 0:
            raise _TooLarge(f"an endless value, or one of more than {MAX_ELEMENTS:,} elements")

    def each(self, items: Iterable[Any], depth: int) -> list[Any]:
        if depth >= MAX_DEPTH:
            raise _TooLarge(f"a cyclic value, or one nested more than {MAX_DEPTH} deep")
        encoded = []
        for item in items:
            self.spend(1)
            encoded.append(self.encode(item, depth + 1))
        return encoded

    def mapping(self, keys: Iterable[Any], values: Iterable[Any], depth: int) -> Any:
        pairs = list(zip(self.each(keys, depth), self.each(values, depth), strict=True))
        if all(type(key) is str and key[:1] != "$" for key, _ in pairs):
            return dict(pairs)
        return {"$dict": [list(pair) for pair in pairs]}

    def encode(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if value is None or kind is bool or kind is str:
            return value
        if kind is int:
            if -_LONG < value < _LONG:
                return value
            from decimal import Decimal

            return {"$int": str(Decimal(value))}
        if kind is float:
            return value if -_INFINITY < value < _INFINITY else {"$float": repr(value)}
        if kind is list:
            return self.each(value, depth)
        if _is(kind, "enum", "Enum"):
            return self.each([value._value_], depth)[0]
        if issubclass(kind, list):
            return self.each(list.__iter__(value), depth)
        if issubclass(kind, tuple):
            return {"$tuple": self.each(tuple.__iter__(value), depth)}
        if issubclass(kind, dict):
            return self.mapping(dict.keys(value), dict.values(value), depth)
        if issubclass(kind, (set, frozenset)):
            items = set.__iter__(value) if issubclass(kind, set) else frozenset.__iter__(value)
            return {"$set": sorted(self.each(items, depth), key=repr)}
        if issubclass(kind, str):
            return str.__str__(value)
        if issubclass(kind, int):
            return self.encode(int.__int__(value), depth)
        if issubclass(kind, float):
            return self.encode(float.__float__(value), depth)
        if issubclass(kind, complex):
            number = complex.__complex__(value)
            return {"$complex": self.each([number.real, number.imag], depth)}
        if issubclass(kind, (bytes, bytearray)):
            return {"$bytes": memoryview(value).hex()}
        return self.library_value(kind, value, depth)

    def library_value(self, kind: type, value: Any, depth: int) -> Any:
        if kind is Unsupported:
            return {"$unsupported": value.reason}
        if kind is Array:
            return self.array(value.data, value.shape, value.dtype, depth)
        if _is(kind, "numpy", "ndarray"):
            if value.size > MAX_ELEMENTS:
                self.spend(value.size)
            return self.array(value.tolist(), value.shape, None, depth)
        if _is(kind, "numpy", "longdouble"):
            return self.encode(float(value), depth)
        if _is(kind, "numpy", "generic"):
            return self.each([value.item()], depth)[0]
        if _is(kind, "decimal", "Decimal"):
            return {"$decimal": sys.modules["decimal"].Decimal.__str__(value)}
        if _is(kind, "fractions", "Fraction"):
            return {"$fraction": self.each([value.numerator, value.denominator], depth)}
        for name in ("datetime", "date"):
            if _is(kind, "datetime", name):
                return {f"${name}": getattr(sys.modules["datetime"], name).isoformat(value)}
        if hasattr(kind, "__dataclass_fields__"):
            from dataclasses import fields

            names = [field.name for field in fields(value)]
            return self.mapping(names, (getattr(value, name) for name in names), depth)
        if hasattr(kind, "__next__") and hasattr(kind, "__iter__"):
            return self.each(value, depth)
        return {"$unsupported": f"an object of type {kind.__qualname__}"}

    def array(self, data: Any, shape: Iterable[int], dtype: str | None, depth: int) -> Any:
        nested = self.each([data], depth)[0]
        if not self.arrays:
            return nested
        return {"$array": [nested, list(shape), *([dtype] if dtype else [])]}


def decode(data: Any, array: Callable[..., Any] = Array) -> Any:
    """The plain value of `encode`'s form. `array` builds arrays from data, shape and dtype."""
    kind = type(data)
    if kind is list:
        return [decode(item, array) for item in data]
    if kind is not dict:
        return data
    tag = next(iter(data), "")
    if tag[:1] != "$":
        return {key: decode(item, array) for key, item in data.items()}
    body = decode(data[tag], array)
    try:
        if tag == "$set":
            return {hashable(item) for item in body}
        if tag == "$dict":
            return {hashable(key): item for key, item in body}
    except TypeError:
        return Unsupported("a set or dict whose keys have no plain form")
    return array(*body) if tag == "$array" else _scalar(tag, body)


def hashable(value: Any) -> Any:
    """The value as a set member or dict key, where a set has to be frozen."""
    if type(value) is set:
        return frozenset(value)
    return tuple(map(hashable, value)) if type(value) is tuple else value


def _scalar(tag: str, body: Any) -> Any:
    if tag == "$tuple":
        return tuple(body)
    if tag == "$float":
        return float(body)
    if tag == "$complex":
        return complex(*body)
    if tag == "$bytes":
        return bytes.fromhex(body)
    if tag == "$unsupported":
        return Unsupported(body)
    if tag in ("$int", "$decimal"):
        from decimal import Decimal

        return int(Decimal(body)) if tag == "$int" else Decimal(body)
    if tag == "$fraction":
        from fractions import Fraction

        return Fraction(*body)
    if tag in ("$date", "$datetime"):
        import datetime

        return getattr(datetime, tag[1:]).fromisoformat(body)
    raise ValueError(f"{tag} is not the form of any value")


def numpy_array(data: Any, shape: list[int], dtype: str | None = None) -> Any:
    """For `decode`, where arguments are handed to real code."""
    import numpy

    return numpy.array(data, dtype=dtype).reshape(shape)
''')
CALLER = [VALUES, ('_exported_wire', '''\
"""Length-prefixed messages between processes."""

from __future__ import annotations

from _pickle import dumps, loads
from os import read, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HEADER = 8


def frame(message: object) -> bytes:
    body = dumps(message, 5)
    return len(body).to_bytes(HEADER, "big") + body


def send(descriptor: int, message: object) -> None:
    data = memoryview(frame(message))
    while data:
        data = data[write(descriptor, data) :]


def _exactly(descriptor: int, size: int) -> bytes:
    chunks = []
    while size:
        chunk = read(descriptor, min(size, 1 << 20))
        if not chunk:
            raise EOFError
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def receive(descriptor: int) -> Any:
    """Only for messages from the harness itself: this unpickles."""
    return loads(_exactly(descriptor, int.from_bytes(_exactly(descriptor, HEADER), "big")))
'''),
('_exported_limits', '''\
"""The limits that a job's process puts on itself. The watchdog outside backs them up."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
from time import perf_counter, process_time, thread_time

if sys.platform != "win32":
    import resource
    from signal import ITIMER_PROF, setitimer


def prepare() -> None:
    if sys.platform != "win32":
        # Left at its default, the timer's signal ends the process, even inside C code.
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGINT, signal.default_int_handler)


class Clock:
    def start(self, seconds: float) -> None:
        if sys.platform != "win32":
            setitimer(ITIMER_PROF, seconds)
        self._cpu, self._wall, self._pauses = _cpu_seconds(), perf_counter(), _pauses()

    def stop(self) -> tuple[float, float]:
        """Seconds since `start`: on a core, and waiting of its own accord."""
        if sys.platform != "win32":
            setitimer(ITIMER_PROF, 0)
        cpu = _cpu_seconds() - self._cpu
        rest = perf_counter() - self._wall - cpu
        # Without a pause of its own, the rest was spent queueing for a core.
        return cpu, rest if rest > 0.005 and _pauses() != self._pauses else 0.0


def _cpu_seconds() -> float:
    thread_time()  # under a timer, Linux otherwise brings the process's clock up to date by ticks
    return process_time()


def _pauses() -> float:
    if sys.platform == "win32":
        return perf_counter()
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw


def limit_memory(megabytes: float) -> bool:
    """Allows this much on top of what is loaded. False where the system can't."""
    if sys.platform != "linux":
        return False
    try:
        status = os.open("/proc/self/statm", os.O_RDONLY)
        used = int(os.read(status, 200).split()[5]) * resource.getpagesize()
        os.close(status)
        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (used + int(megabytes * 2**20), ceiling))
    except (OSError, ValueError):
        return False
    return True


def release_memory() -> None:
    """Makes room to report that memory ran out."""
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (resource.getrlimit(resource.RLIMIT_DATA)[1],) * 2)
'''),
('_exported_outcomes', '''\
"""An exception as the fields of an outcome."""

from __future__ import annotations

import os

from _exported_limits import release_memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

INLINE = "implementation"
"""The module name of an inline source."""
MAX_DETAIL = 1000


def raised(error: BaseException, workspace: str) -> dict[str, Any]:
    if isinstance(error, MemoryError):
        release_memory()
        return {"kind": "memory"}
    kind = type(error)
    try:
        text = str.__str__(str(error))[:MAX_DETAIL]
    except BaseException:
        text = "(its message can't be shown)"
    place = ""
    trace = error.__traceback__
    while trace and not isinstance(error, RecursionError):  # that one strikes anywhere
        file = trace.tb_frame.f_code.co_filename
        if file == f"{INLINE}.py":
            place = f" (line {trace.tb_lineno})"
        elif file.startswith(workspace + os.sep):
            place = f" ({file}:{trace.tb_lineno})"
        trace = trace.tb_next
    return {
        "kind": "raised",
        "classes": [str.__str__(base.__name__) for base in type.mro(kind)],
        "detail": f"{kind.__name__}{': ' if text else ''}{text}{place}",
    }
'''),
('_exported_loading', '''\
"""Importing the implementation from the workspace, and proving that it came from there."""

from __future__ import annotations

import marshal
import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location

from _exported_outcomes import INLINE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any


class WrongModule(BaseException):
    """The name led to other code than the workspace's. A harness fault, not the code's."""


class NoEntry(Exception):
    pass


def enter(job: dict[str, Any]) -> None:
    """Makes the workspace the project that imports, paths and subprocesses see."""
    os.chdir(job["workspace"])
    sys.path[:0] = job["roots"]
    sys.path += job["beside"]
    sys.dont_write_bytecode = not job["copied"]
    if job["copied"]:
        paths = [*job["roots"], *job["beside"], *filter(None, [job["pythonpath"]])]
        os.environ["PYTHONPATH"] = os.pathsep.join(paths)
    if any(name in sys.modules for name in job["local"]):
        for name in list(sys.modules):
            if name.partition(".")[0] in job["local"]:
                del sys.modules[name]


def load(job: dict[str, Any]) -> Any:
    """The entry, if the job has one."""
    if job["file"]:
        module = _live(job["module"], job["file"]) if job["module"] else None
    elif job["source"] is not None:
        module = _inline(job)
    if not job["entry"]:
        return None
    probe, _, name = job["entry"].rpartition(":")
    found: Any = import_module(probe) if probe else module
    for part in name.split("."):
        if not hasattr(found, part):
            raise NoEntry(f'{probe or "it"} has no entry "{name}"')
        found = getattr(found, part)
    if not callable(found):
        raise NoEntry(f'the entry "{name}" is not a function')
    return found


def _inline(job: dict[str, Any]) -> ModuleType:
    module = sys.modules[INLINE] = module_from_spec(ModuleSpec(INLINE, None))
    module.__file__ = f"{job['workspace']}{os.sep}{INLINE}.py"
    source = job["source"]
    if isinstance(source, bytes):
        code = marshal.loads(source)
    else:
        code = compile(source, f"{INLINE}.py", "exec", dont_inherit=True)
    exec(code, vars(module))
    return module


def _live(name: str, file: str) -> ModuleType:
    if "." not in name and name not in sys.modules and not file.endswith("__init__.py"):
        spec = spec_from_file_location(name, file, loader=SourceFileLoader(name, file))
        assert spec and spec.loader
        module = sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        return module
    try:
        module = import_module(name)
    except ModuleNotFoundError as error:
        if error.name and f"{name}.".startswith(f"{error.name}."):
            raise WrongModule(f"another {name.partition('.')[0]} package hides {file}") from None
        raise
    origin = getattr(module, "__file__", file)
    if origin != file and not (origin and os.path.samefile(origin, file)):
        raise WrongModule(f"importing {name} gives {origin}, not {file}")
    return module
'''),
('_exported_calls', '''\
"""The process of an exported program that makes the calls. It is told no expected value."""

from __future__ import annotations

import os
from typing import Any, NoReturn

import _exported_limits as limits, _exported_loading as loading
from _exported_outcomes import raised
from _exported_wire import send
from _exported_values import decode, encode, numpy_array


def serve(job: dict[str, Any]) -> NoReturn:
    """Reports that it is ready, then the outcome of the load, then that of each call."""
    channel, pid, nothing = os.dup(1), os.getpid(), os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)

    def report(outcome: dict[str, Any]) -> None:
        try:
            if os.getpid() == pid:
                send(channel, outcome)
        except OSError:
            os._exit(70)
        if outcome["kind"] in ("memory", "fault"):
            os._exit(0)

    limits.prepare()
    for name, members in job["libraries"]:  # as in Faultbook, outside the limits
        try:
            __import__(name, fromlist=members)
        except BaseException as error:
            if name in job["required"]:
                report({"kind": "fault", "detail": f"it needs {name}: {error}"})
    loading.enter(job)
    report({"kind": "ready"})
    limits.limit_memory(job["memory_mb"])
    clock = limits.Clock()
    clock.start(job["load_seconds"])
    entry: Any = None
    outcome: dict[str, Any] = {"kind": "returned"}
    try:
        entry = loading.load(job)
    except loading.WrongModule as error:
        outcome = {"kind": "fault", "detail": str(error)}
    except loading.NoEntry as error:
        outcome = {"kind": "raised", "detail": str(error)}
    except BaseException as error:
        outcome = raised(error, job["workspace"])
    clock.stop()
    report(outcome)
    for call, seconds in job["steps"] if entry is not None else ():
        try:
            args, kwargs = decode(call, numpy_array)
        except (ImportError, TypeError, ValueError) as error:
            report({"kind": "fault", "detail": f"an !array argument can't be built: {error}"})
        clock.start(seconds)
        try:
            outcome = {"kind": "returned", "value": encode(entry(*args, **kwargs))}
        except BaseException as error:
            outcome = raised(error, job["workspace"])
        clock.stop()
        report(outcome)
    os._exit(0)
''')]
JUDGE = [VALUES, ('_exported_compare', '''\
"""Comparing plain values. Standard library only: exported programs embed this module."""

from __future__ import annotations

import cmath
import sys
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from _exported_values import Array, Unsupported

_NUMBERS = (bool, int, float, complex, Decimal, Fraction)
_TAGS: dict[type, str] = {tuple: "!tuple", set: "!set", frozenset: "!set", bytes: "!!binary"}
_MAX_UNMATCHED = 300


def show(value: Any, width: int = 100) -> str:
    """Python's notation, cut to `width` characters."""
    text = _notation(value, width)
    return text if len(text) <= width else f"{text[: width - 1]}…"


def _notation(value: Any, width: int) -> str:
    kind = type(value)
    if kind is Array:
        return _notation(value.data, width)
    if kind is int and value.bit_length() > 10_000:
        return f"<an integer of {value.bit_length():,} bits>"
    if kind not in (list, tuple, set, frozenset, dict) or not value:
        return repr(value[: width + 1] if kind in (str, bytes) else value)
    parts = []
    unordered = kind in (set, frozenset)
    for item in sorted(value, key=lambda each: _notation(each, 30)) if unordered else value:
        part = _notation(item, width)
        parts.append(f"{part}: {_notation(value[item], width)}" if kind is dict else part)
        width -= len(parts[-1]) + 2
        if width < 0:
            break
    ends = "[]" if kind is list else "()" if kind is tuple else "{}"
    return f"{ends[0]}{', '.join(parts)}{',' * (kind is tuple and len(value) == 1)}{ends[1]}"


class Difference:
    """The first place at which two values differ: the indices and keys that lead there."""

    def __init__(self, describe: Callable[[], str]) -> None:
        self.path: list[Any] = []
        self._describe = describe

    def __str__(self) -> str:
        place = "".join(f"[{show(key, 40)}]" for key in self.path)
        return f"at {place}: {self._describe()}" if place else self._describe()


def difference(actual: Any, expected: Any, abs: float = 0, rel: float = 0) -> Difference | None:
    """None if the values match, with `math.isclose`'s tolerances."""
    if type(actual) is Array:
        if type(expected) is Array and actual.shape != expected.shape:
            shapes = actual.shape, expected.shape
            return Difference(lambda: f"the shape is {shapes[0]}, expected {shapes[1]}")
        actual = actual.data
    if type(expected) is Array:
        expected = expected.data
    kind, wanted = type(actual), type(expected)
    if kind in _NUMBERS and wanted in _NUMBERS:
        same = _close(actual, expected, abs, rel)
    elif kind is wanted and kind in (list, tuple):
        return _sequences(actual, expected, abs, rel)
    elif kind is wanted and kind is dict:
        return _mappings(actual, expected, abs, rel)
    elif kind in (set, frozenset) and wanted in (set, frozenset):
        return _mappings(dict.fromkeys(actual), dict.fromkeys(expected), abs, rel, "member")
    else:
        same = kind is wanted and kind is not Unsupported and actual == expected
    return None if same else Difference(lambda: _mismatch(actual, expected))


def _close(actual: Any, expected: Any, absolute: float, relative: float) -> bool:
    if type(actual) is Decimal and actual.is_nan():  # a signalling one can't even be compared
        actual = cmath.nan
    if type(expected) is Decimal and expected.is_nan():
        expected = cmath.nan
    if actual == expected:
        return True
    if actual != actual and expected != expected:
        if complex not in (type(actual), type(expected)):
            return True
        one, other = complex(actual), complex(expected)
        return all(
            _close(*pair, absolute, relative)
            for pair in ((one.real, other.real), (one.imag, other.imag))
        )
    if not (absolute or relative) or (isinstance(actual, int) and isinstance(expected, int)):
        return False
    if all(_is_exact(each) for each in (actual, expected)) and not (
        type(actual) is type(expected) is float
    ):
        # As floats, large or long numbers would round to the same one.
        got, want = Fraction(actual), Fraction(expected)
        gap = abs(got - want)
        return gap <= absolute or gap <= Fraction(relative) * max(abs(got), abs(want))
    try:
        one, other = complex(actual), complex(expected)
    except OverflowError:
        return False
    # A decimal beyond the floats has just become infinity or zero, which it is not.
    if cmath.isinf(one) or not (one or other or absolute):
        return False
    return cmath.isclose(one, other, rel_tol=relative, abs_tol=absolute)


def _is_exact(number: Any) -> bool:
    if type(number) is Decimal:
        return number.is_finite() and -100_000 < number.adjusted() < 100_000
    if type(number) is float:
        return -sys.float_info.max <= number <= sys.float_info.max
    return type(number) is not complex


def _sequences(actual: Any, expected: Any, absolute: float, relative: float) -> Difference | None:
    for index, (one, other) in enumerate(zip(actual, expected, strict=False)):
        if found := difference(one, other, absolute, relative):
            found.path.insert(0, index)
            return found
    if len(actual) != len(expected):
        return Difference(lambda: f"the length is {len(actual)}, expected {len(expected)}")
    return None


def _mappings(
    actual: Any, expected: Any, absolute: float, relative: float, word: str = "key"
) -> Difference | None:
    for key in expected:
        if key in actual and (found := difference(actual[key], expected[key], absolute, relative)):
            found.path.insert(0, key)
            return found
    missing = [key for key in expected if key not in actual]
    extra = [key for key in actual if key not in expected]
    if not missing and not extra:
        return None

    def fits(one: Any, other: Any) -> bool:
        return not difference((one, actual[one]), (other, expected[other]), absolute, relative)

    # NaN and a tolerance both let keys match that are not equal.
    if len(actual) == len(expected) and len(missing) <= _MAX_UNMATCHED:
        whole = len(actual) <= _MAX_UNMATCHED and (absolute or relative)
        if _paired(list(actual) if whole else extra, list(expected) if whole else missing, fits):
            return None
    first = min(show(key, 60) for key in missing or extra)
    return Difference(lambda: f"the {word} {first} is {'missing' if missing else 'unexpected'}")


def _paired(ones: list[Any], others: list[Any], fits: Callable[[Any, Any], bool]) -> bool:
    """Whether each can have a partner of its own, by augmenting paths."""
    partners: dict[int, int] = {}

    def place(one: int, tried: set[int]) -> bool:
        for other in sorted(range(len(others)), key=partners.__contains__):
            if other not in tried and fits(ones[one], others[other]):
                tried.add(other)
                if other not in partners or place(partners[other], tried):
                    partners[other] = one
                    return True
        return False

    return all(place(one, set()) for one in range(len(ones)))


def _mismatch(actual: Any, expected: Any) -> str:
    kind, wanted = type(actual), type(expected)
    if kind is Unsupported:
        return f"got {actual.reason}, which can't be compared. Return a plain value"
    if kind is wanted and kind in (str, bytes) and max(len(actual), len(expected)) > 60:
        pairs = enumerate(zip(actual, expected, strict=False))
        at = next((i for i, (a, b) in pairs if a != b), min(len(actual), len(expected)))
        return (
            f"from character {at}, got {show(actual[at:], 40)}, expected {show(expected[at:], 40)}"
        )
    text = f"got {show(actual, 60)}, expected {show(expected, 60)}"
    named = kind.__module__ != "builtins" or kind is complex
    tag = f"!{kind.__name__.lower()}" if named else _TAGS.get(kind)
    if tag and wanted in (list, tuple, str, dict):
        return f"{text}; to expect a {kind.__name__}, write the tag {tag}"
    if kind is list and wanted in _TAGS:
        return f"{text}; to expect a list, drop the tag {_TAGS[wanted]}"
    return text
'''),
('_exported_process', '''\
"""Following the process that makes an exported program's calls, with Faultbook's limits."""

from __future__ import annotations

import contextlib
import glob
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from typing import Any

_POLL_SECONDS = 0.2
_MAX_MESSAGE = 64 * 2**20
_OUT_OF_TIME = {"kind": "timeout", "detail": "it ran past its limit of CPU time"}
_GARBLED = {"kind": "crashed", "detail": "it wrote over the harness's channel"}
_START = """import sys
del sys.path[0]
import pickle
modules, job = pickle.load(sys.stdin.buffer)
for name, text in modules:
    module = sys.modules[name] = type(sys)(name)
    exec(compile(text, name, "exec"), vars(module))
module.serve(job)
"""


class Process:
    def __init__(self, modules: list[tuple[str, str]], job: dict[str, Any], temporary: str) -> None:
        pools = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**pools, **os.environ, "PYTHONHASHSEED": "0", "TMPDIR": temporary},
            start_new_session=True,
        )
        self._outcomes: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        assert self._process.stdin
        with self._process.stdin as stream:
            pickle.dump((modules, job), stream)

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as stream:
            while len(header := stream.read(8)) == 8:
                size = int.from_bytes(header, "big")
                if _MAX_MESSAGE < size < 2**40:
                    detail = f"its result is over {_MAX_MESSAGE >> 20} MiB"
                    return self._outcomes.put({"kind": "memory", "detail": detail})
                try:
                    self._outcomes.put(dict(pickle.loads(stream.read(size * (size < 2**40)))))
                except Exception:
                    return self._outcomes.put(_GARBLED)
        return self._outcomes.put(None)

    def outcome(self, seconds: float) -> dict[str, Any]:
        """The next one, or how the process failed to give it within `seconds` of CPU time."""
        began, idle, ended = None, 0.0, False
        while True:
            with contextlib.suppress(queue.Empty):
                return self._outcomes.get(timeout=_POLL_SECONDS) or self._death()
            if ended:  # and a process that it started holds the channel open
                return self._death()
            ended = self._process.poll() is not None
            count, busy, used = self._activity()
            began = used if began is None else began
            idle += 0 if busy else _POLL_SECONDS
            if used - began > seconds + (2 if count > 1 else _POLL_SECONDS):
                return _OUT_OF_TIME
            if idle > 2 * seconds + 3:
                slept = {"kind": "timeout", "detail": "it slept or waited past its limit"}
                return _OUT_OF_TIME if sys.platform == "win32" else slept

    def _activity(self) -> tuple[int, bool, float]:
        """Its processes, whether one wants a core, and their CPU seconds. Known only on Linux."""
        count, busy, used = 0, False, 0.0
        for path in glob.glob("/proc/[0-9]*/stat"):
            with contextlib.suppress(OSError, IndexError), open(path, "rb") as stream:
                fields = stream.read().rpartition(b")")[2].split()
                if int(fields[3]) == self._process.pid:
                    count, busy = count + 1, busy or fields[0] in b"RD"
                    used += (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        return count, busy, used

    def _death(self) -> dict[str, Any]:
        status = self.end()
        if status >= 0:
            return {"kind": "crashed", "detail": f"it ended the process with exit code {status}"}
        name = {int(each): each.name for each in signal.Signals}.get(-status, f"signal {-status}")
        crashed = {"kind": "crashed", "detail": f"the process was ended by {name}"}
        return _OUT_OF_TIME if name == "SIGPROF" else crashed

    def end(self) -> int:
        """Ends it, with all that it started."""
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        return self._process.wait()
'''),
('_exported_program', '''\
"""An exported program's run: its checks in, the observations line and an exit code out."""

from __future__ import annotations

import json
import os
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from _exported_process import Process
from _exported_compare import difference
from _exported_values import decode, to_json

_START_SECONDS = 600
_ENDING = ("timeout", "memory", "crashed")


class _Fault(Exception):
    """The checks could not be run, which is no verdict."""


def main(program: dict[str, Any]) -> int:
    """`program` holds the globals of the exported file."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    checks = program["CHECKS"]
    outcomes: list[dict[str, Any]] = []
    try:
        while len(outcomes) < len(checks):
            outcomes += _outcomes(program, len(outcomes))
    except (_Fault, OSError) as error:
        print(f"The checks could not be run: {error}", file=sys.stderr)
        return 3
    except KeyboardInterrupt:
        return 130
    observations = list(map(_observation, checks, outcomes))
    passed = all(each["passed"] for each in observations)
    line = json.dumps({"observations": observations, "passed": passed}, ensure_ascii=False)
    sys.stdout.buffer.write(line.encode("utf-8", "backslashreplace") + b"\\n")
    return 0 if passed else 1


def _observation(check: dict[str, Any], outcome: dict[str, Any]) -> dict[str, Any]:
    kind, actual = outcome["kind"], decode(outcome.get("value"))
    if "raises" in check:
        expected = {"raises": check["raises"]}
        passed = check["raises"].rpartition(".")[2] in outcome.get("classes", ())
    else:
        wanted = decode(check["expect"])
        expected = to_json(wanted)
        passed = kind == "returned" and not difference(actual, wanted, **check.get("tolerance", {}))
    seen = {"check": check["check"], "actual": to_json(actual), "expected": expected}
    why = {} if kind == "returned" else {"outcome": kind, "detail": outcome["detail"]}
    return {**seen, "passed": passed, **why}


def _outcomes(program: dict[str, Any], start: int) -> Iterator[dict[str, Any]]:
    """From the check at `start`, in a new process and folder, until a check ends that process."""
    with tempfile.TemporaryDirectory(prefix="program-", ignore_cleanup_errors=True) as folder:
        scratch = os.path.realpath(folder)
        job = _job(program, start, scratch)
        process = Process(program["CALLER"], job, os.path.join(scratch, "tmp"))

        def following(seconds: float) -> dict[str, Any]:
            outcome = process.outcome(seconds)
            if outcome["kind"] == "fault":
                raise _Fault(outcome["detail"])
            full = f"it needed more than {job['memory_mb']:g} MB (limits.memory_mb)"
            text = outcome.get("detail", full if outcome["kind"] == "memory" else "")
            text = text.replace(job["workspace"] + os.sep, "").replace(job["workspace"], ".")
            text = re.sub(r"(?<= at )0x[0-9a-fA-F]{6,}", "0x…", text.replace(scratch, "…"))
            return {**outcome, "detail": text}

        try:
            if following(_START_SECONDS)["kind"] != "ready":
                raise _Fault("a process could not start.")
            load = following(job["load_seconds"])
            if load["kind"] != "returned":
                if not start:  # every exported implementation loaded when it was recorded
                    raise _Fault(f"the implementation does not load here: {load['detail']}")
                yield from [load] * len(job["steps"])
                return
            for _, seconds in job["steps"]:
                yield (outcome := following(seconds))
                if outcome["kind"] in _ENDING:
                    return
        finally:
            process.end()


def _job(program: dict[str, Any], start: int, scratch: str) -> dict[str, Any]:
    setup = program["SETUP"]
    workspace = Path(scratch, "project")
    workspace.mkdir()
    Path(scratch, "tmp").mkdir()
    for path in [*setup["files"], *program["CHANGED"]]:
        target = workspace / path
        target.parent.mkdir(parents=True, exist_ok=True)
        if path in program["CHANGED"]:
            text, encoding = program["CHANGED"][path]
            target.write_bytes(text.encode(encoding))
        else:
            shutil.copy(Path(program["__file__"]).resolve().parents[2] / "project" / path, target)
    return {
        **setup,
        "workspace": str(workspace),
        "roots": [str(workspace / each) for each in setup["roots"]],
        "beside": [str(workspace / each) for each in setup["beside"]],
        "file": setup["file"] and str(workspace / setup["file"]),
        "source": program["SOURCE"],
        "copied": True,
        "pythonpath": os.environ.get("PYTHONPATH"),
        "steps": [
            ([check["args"], check.get("kwargs", {})], check["seconds"])
            for check in program["CHECKS"][start:]
        ],
    }
''')]

if __name__ == "__main__":
    for name, text in JUDGE:
        module = sys.modules[name] = type(sys)(name)
        exec(compile(text, name, "exec"), vars(module))
    sys.exit(module.main(globals()))

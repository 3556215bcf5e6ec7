"""Runs inside a job, beside instrumented code, and reports how each call went.

Standard library only, and light: it is loaded once a job.
"""

from __future__ import annotations

import marshal
import os
import sys
from importlib import import_module

from faultbook.values.plain import decode, encode, glance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Literal, TypedDict

    CallEnd = Literal["returned", "raised", "refused", "timeout", "excluded", "misspelt"]
    Steps = list[tuple[str, str, list[Any], dict[str, Any]]]

    class CallReport(TypedDict):
        """What the job sends back for one call. `CallTrial` explains the last four fields."""

        kind: CallEnd
        value: Any
        """The encoded result, the names of the error's classes, or what is misspelt."""
        refusals: dict[int, list[str]]
        """The names of the error's classes, for each step that raised on purpose."""
        touched: bool
        blocks: dict[int, int]
        sides: dict[int, int]
        gaps: dict[int, float]


BELOW, EQUAL, ABOVE = 1, 2, 4
"""Bits for how the left side of a comparison has stood to the right."""
STEPS = "the steps"
"""The keyword, which no parameter can be, under which a sequence has its steps."""
_FAR = 1e300  # The branch distance of a comparison that has not been met.
_SIZED = (str, bytes, list, tuple)


class OutOfFuel(BaseException):
    pass


class CallRecorder:
    def __init__(self) -> None:
        self._left: dict[int, Any] = {}
        self.reset(1 << 60)

    def watch(self, module: dict[str, Any], entry: str, requires: str | None, fuel: int) -> None:
        self._module, self._entry, self._requires, self._fuel = module, entry, requires, fuel

    def reset(self, fuel: int) -> None:
        self._fuel_left = fuel
        self._refusals: dict[int, list[str]] = {}
        self.blocks: dict[int, int] = {}
        self.sides: dict[int, int] = {}
        self.gaps: dict[int, float] = {}

    def block(self, number: int) -> bool:
        self.blocks[number] = self.blocks.get(number, 0) + 1
        self._fuel_left -= 1
        if self._fuel_left < 0:
            raise OutOfFuel
        return True

    def left(self, site: int, value: Any) -> Any:
        self._left[site] = value
        return value

    def right(self, site: int, value: Any) -> Any:
        try:
            gap = _gap(self._left[site], value)
        except Exception:
            return value
        side = BELOW if gap < 0 else ABOVE
        if gap == 0:
            side = EQUAL
        self.sides[site] = self.sides.get(site, 0) | side
        if abs(gap) < abs(self.gaps.get(site, _FAR)):
            self.gaps[site] = gap
        return value

    def member(self, site: int, value: Any, members: Any) -> Any:
        """Each member of a literal that is tested with `in` counts as a block of its own."""
        if type(value) in (int, str) and value in members:
            self.blocks[-1 - site * 64 - members.index(value) % 64] = 1
        return value

    def truth(self, site: int, value: Any) -> Any:
        if type(value) is bool:
            self.sides[site] = self.sides.get(site, 0) | (ABOVE if value else BELOW)
        return value

    @property
    def trial(self) -> Callable[..., bytes]:
        """The job's entry. Asking for it imports the probe, so that this counts as loading."""
        probe, _, name = self._entry.rpartition(":")
        names = vars(import_module(probe)) if probe else self._module
        first, *rest = name.split(".")
        function = names[first]
        for part in rest:
            function = getattr(function, part)
        holds = self._precondition(function, names)

        def run(*args: Any, **kwargs: Any) -> bytes:
            steps = kwargs.pop(STEPS, None)
            self.reset(self._fuel)
            try:
                if not holds(args, kwargs):
                    return self._report("excluded", None)
            except NameError as error:
                return self._report("misspelt", str(error))
            self.reset(self._fuel)  # the precondition may have run instrumented code
            if steps:
                return self._report(*self._take(function, args, kwargs, steps))
            before = repr((args, kwargs))
            kind, value = self._call(function, args, kwargs)
            return self._report(kind, value, touched=before != repr((args, kwargs)))

        return run

    def _report(self, kind: CallEnd, value: Any, *, touched: bool = False) -> bytes:
        report: CallReport = {
            "kind": kind,
            "value": value,
            "refusals": self._refusals,
            "touched": touched,
            "blocks": self.blocks,
            "sides": self.sides,
            "gaps": self.gaps,
        }
        self.reset(1 << 60)  # the next call's `!call` arguments may run instrumented code
        return marshal.dumps(report)  # type: ignore[arg-type]  # a TypedDict is a dict

    def _precondition(self, function: Any, names: dict[str, Any]) -> Callable[[Any, Any], bool]:
        if self._requires is None:
            return lambda *_: True
        import inspect
        import math

        signature = inspect.signature(function)
        code = compile(f"({self._requires}\n)", "requires", "eval")

        def holds(args: Any, kwargs: Any) -> bool:
            try:
                bound = signature.bind(*args, **kwargs)
                bound.apply_defaults()
                return bool(eval(code, {"math": math, **names, **bound.arguments}))
            except NameError:
                raise
            except (Exception, OutOfFuel):
                return False

        return holds

    def _take(self, entry: Any, args: Any, kwargs: Any, steps: Steps) -> tuple[CallEnd, Any]:
        """How the last step ends. An earlier accident is for a shorter sequence to report."""
        made: list[Any] = []
        if self._call(lambda: made.append(entry(*args, **kwargs)), (), {})[0] != "returned":
            return "excluded", None

        def take(verb: str, name: str, args: Any, kwargs: Any) -> Any:
            found = getattr(made[0], name)
            result = found(*args, **kwargs) if verb == "call" else found
            # As in a check, an object that is its own iterator is not used up.
            return decode(glance(result)) if result is made[0] else result

        for index, step in enumerate(steps):
            kind, value = self._call(take, step, {})
            if kind == "refused":
                self._refusals[index] = value
            elif kind == "timeout":
                break
            elif kind == "raised" and index < len(steps) - 1:
                return "excluded", None
        return kind, value

    def _call(self, function: Any, args: Any, kwargs: Any) -> tuple[CallEnd, Any]:
        try:
            return "returned", encode(function(*args, **kwargs))
        except OutOfFuel:
            return "timeout", None
        except MemoryError:
            raise
        except BaseException as error:
            classes = [base.__name__ for base in type(error).__mro__]
            return "refused" if _deliberate(error) else "raised", classes


RECORDER = CallRecorder()
"""All the instrumented modules of a job report to this one."""


def _gap(left: Any, right: Any) -> float:
    """`left - right`, or for other values than numbers a measure that is 0 where they are equal."""
    if isinstance(left, int | float) and isinstance(right, int | float):
        if left == right:
            return 0
        return left - right if type(left) is type(right) is int else float(left) - float(right)
    if type(left) is type(right) and type(left) in _SIZED:
        unlike = sum(a != b for a, b in zip(left[:50], right[:50], strict=False))
        return 0 if left == right else (unlike + abs(len(left) - len(right))) or 1
    if "numpy" in (type(left).__module__, type(right).__module__):
        gaps = sys.modules["numpy"].subtract(left, right, dtype=float).ravel()
        return float(gaps[abs(gaps).argmin()])
    return 0 if left == right else 1


def _deliberate(error: BaseException) -> bool:
    """Whether a `raise` statement in the project's own code made it."""
    from opcode import opmap

    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    if not trace or isinstance(error, AssertionError) or not isinstance(error, Exception):
        return False
    code = trace.tb_frame.f_code
    file = code.co_filename
    own = os.path.abspath(file).startswith(os.getcwd()) and "-packages" not in file
    return own and file[:1] != "<" and code.co_code[trace.tb_lasti] == opmap["RAISE_VARARGS"]

"""Calling the entry, and taking steps with what it returns. Exported programs embed this module."""

from __future__ import annotations

import sys
from importlib import import_module

from faultbook.execution.worker.loading import WrongModule
from faultbook.execution.worker.outcomes import INLINE, UNBUILT, raised
from faultbook.values.iterators import iterator_places
from faultbook.values.plain import Recipe, decode, encode, glance, numpy_array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from faultbook.execution.worker.messages import OutcomeFields


class _Unbuilt(BaseException):
    """Holds the entry of a `!call`. Its cause is what that raised."""


class Caller:
    """One check: `[args, kwargs]`, then `[verb, name, args, kwargs]` for each step, all encoded."""

    def __init__(self, data: list[Any], module: str | None, workspace: str) -> None:
        """Runs no code but NumPy's. Raises `WrongModule`."""
        self._data, self._module, self._workspace = data, module or INLINE, workspace
        self._built: dict[str, Any] = {}
        self._iterators: set[str] = set()
        self._recipes: list[Any] = []
        try:
            self._ready = decode(data, numpy_array, self._recipes.append)
        except (ImportError, TypeError, ValueError) as error:
            raise WrongModule(f"an !array argument can't be built: {error}") from None

    def run(self, entry: Any, announce: Callable[[int], object]) -> OutcomeFields:
        """`announce` hears the number of each step as it begins. Raises `WrongModule`."""
        try:
            made = entry(*self._part(0), **self._part(1))
            outcome: OutcomeFields = (
                self._steps(made, announce)
                if len(self._data) > 2
                else {"kind": "returned", "value": self._encoded(made, "")}
            )
        except BaseException as error:
            return self._raised(error)
        if self._built:
            outcome["built"] = self._built
        if self._iterators:
            outcome["iterators"] = sorted(self._iterators)
        return outcome

    def _steps(self, made: Any, announce: Callable[[int], object]) -> OutcomeFields:
        """All of them, since only the judge knows which are meant to raise."""
        values, errors = [], {}
        for index in range(len(self._data) - 2):
            announce(index + 1)
            try:
                verb, name, args, kwargs = self._part(index + 2)
                found = getattr(made, name)
                result = found(*args, **kwargs) if verb == "call" else found
                # The object may be an iterator, which later steps must find as it was.
                values.append(glance(made) if result is made else self._encoded(result, str(index)))
            except MemoryError:
                raise
            except BaseException as error:
                failed = self._raised(error)
                if failed["kind"] != "raised":
                    return failed
                values.append({"raises": failed["classes"][0]})
                errors[index] = failed["classes"], failed["detail"], failed["message"]
        return {"kind": "returned", "value": values, "errors": errors}

    def _encoded(self, result: Any, place: str) -> Any:
        drained: dict[int, Any] = {}
        data = encode(result, drained=drained)
        if drained:
            self._iterators.update(iterator_places(data, drained, place))
        return data

    def _raised(self, error: BaseException) -> OutcomeFields:
        if isinstance(error, WrongModule):
            raise error
        if not isinstance(error, _Unbuilt):
            return raised(error, self._workspace)
        outcome = raised(error.__cause__ or error, self._workspace)
        if outcome["kind"] == "raised":  # but not by the call, so no `raises` may accept it
            outcome["classes"] = [UNBUILT]
            outcome["detail"] += f", while building !call {error}"
        return outcome

    def _part(self, index: int) -> Any:
        if not self._recipes:
            return self._ready[index]
        return decode(self._data[index], numpy_array, self._build)

    def _build(self, body: list[Any]) -> Any:
        try:
            entry, args, kwargs = decode(body, numpy_array, self._build)
            found = self._find(entry)
            value = found(*args, **kwargs) if callable(found) or args or kwargs else found
            self._built[Recipe.read(body).key] = glance(value)
        except (_Unbuilt, WrongModule):
            raise
        except BaseException as error:
            raise _Unbuilt(body[0]) from error
        return value

    def _find(self, entry: str) -> Any:
        module, _, name = entry.rpartition(":")
        try:
            found = import_module(module) if module else sys.modules[self._module]
        except ModuleNotFoundError as error:
            if f"{module}.".startswith(f"{error.name}."):
                raise WrongModule(f"!call {entry} can't be built: {error}") from None
            raise
        for part in name.split("."):
            found = getattr(found, part)
        return found

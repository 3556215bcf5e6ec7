"""A package's public functions, classes and methods, with their parameters."""

import contextlib
import inspect
import sys
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from faultbook.execution.worker.scripting.language import PHRASES, Slot, Vocabulary
from faultbook.execution.worker.scripting.spelling import Speller, Unspellable

_PASSING: dict[object, Any] = {
    inspect.Parameter.POSITIONAL_ONLY: "position",
    inspect.Parameter.POSITIONAL_OR_KEYWORD: "either",
    inspect.Parameter.KEYWORD_ONLY: "keyword",
    inspect.Parameter.VAR_POSITIONAL: "many",
}


def vocabulary(speller: Speller, modules: set[str]) -> Vocabulary:
    """Of what is loaded. `modules` are the names under which the sources were imported."""
    found: Vocabulary = {"functions": {}, "methods": {}, "own": []}
    for name, thing in _public(speller):
        functions = {name: _slots(speller, thing)}
        if isinstance(thing, type):
            methods = found["methods"][name] = {}
            for member, kept in _members(speller, thing):
                if isinstance(kept, FunctionType):
                    methods[member] = _slots(speller, kept)[1:]
                elif isinstance(kept, property):
                    methods[f"{member}="] = _slots(speller, kept.fset)[1:]
                elif member in vars(thing):
                    functions[f"{name}.{member}"] = _slots(speller, getattr(thing, member))
        found["functions"] |= functions
        found["own"] += functions if thing.__module__ in modules else ()
    return found


def _public(speller: Speller) -> Iterator[tuple[str, Any]]:
    seen = set()
    for module in sorted(filter(speller.owns, list(sys.modules))):
        for thing in list(vars(sys.modules[module]).values()):
            is_own = callable(thing) and speller.owns(getattr(thing, "__module__", None))
            if is_own and (name := speller.name(thing)) and name not in seen:
                seen.add(name)
                yield name, thing


def _members(speller: Speller, owner: type) -> Iterator[tuple[str, object]]:
    for name in dir(owner):
        kept = inspect.getattr_static(owner, name, None)
        has_setter = isinstance(kept, property) and kept.fset and not name.startswith("_")
        if has_setter or (
            isinstance(kept, FunctionType | classmethod | staticmethod)
            and (not name.startswith("_") or (name in PHRASES and speller.owns(kept.__module__)))
        ):
            yield name, kept


def _slots(speller: Speller, thing: Any) -> list[Slot]:
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return []
    slots: list[Slot] = []
    for parameter in parameters:
        default, passing = None, _PASSING.get(parameter.kind)
        with contextlib.suppress(Unspellable):
            default = speller.spell(parameter.default)
        required = parameter.default is parameter.empty and passing != "many"
        hint = "" if parameter.annotation is parameter.empty else str(parameter.annotation)
        if passing and (required or not parameter.name.startswith("_")):
            slots.append(
                Slot(
                    name=parameter.name,
                    passing=passing,
                    required=required,
                    default=default,
                    hint=hint,
                )
            )
    return slots

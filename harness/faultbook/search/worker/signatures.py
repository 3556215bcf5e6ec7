"""The parameters and the public members of what a script calls."""

import contextlib
import inspect
from collections.abc import Iterator
from functools import lru_cache
from types import FunctionType, MethodType
from typing import Any

from faultbook.search.scripts.language import Slot
from faultbook.search.worker.spelling import Speller, Unspellable

_PASSING: dict[object, Any] = {
    inspect.Parameter.POSITIONAL_ONLY: "position",
    inspect.Parameter.POSITIONAL_OR_KEYWORD: "either",
    inspect.Parameter.KEYWORD_ONLY: "keyword",
    inspect.Parameter.VAR_POSITIONAL: "many",
}
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_ARITHMETIC = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"}
_OTHERS = {"matmul": "@", "and": "&", "or": "|", "xor": "^"}
OPERATORS = {f"__{name}__": sign for name, sign in (_COMPARISONS | _ARITHMETIC | _OTHERS).items()}
PHRASES = {
    **{name: f"{{0}} {sign} {{1}}" for name, sign in OPERATORS.items()},
    **{f"__{x}__": f"{x}({{0}})" for x in ("len", "str", "repr", "bool", "int", "float", "abs")},
    **dict.fromkeys(
        ["__reduce__", "__getstate__", "__setstate__"], "pickle·loads(pickle·dumps({0}))"
    ),
    "__getitem__": "{0}[{1}]",
    "__setitem__": "{0}[{1}] = {2}",
    "__delitem__": "del {0}[{1}]",
    "__contains__": "{1} in {0}",
    "__iter__": "list({0})",
    "__next__": "next({0})",
    "__neg__": "-{0}",
    "__hash__": "hash({0}) == hash(copy·copy({0}))",
    "__copy__": "copy·copy({0})",
    "__deepcopy__": "copy·deepcopy({0})",
}
"""How people call each special method. The object is `{0}`."""


class Signatures:
    def __init__(self, speller: Speller) -> None:
        self._speller = speller
        self._of_function = lru_cache(maxsize=4096)(self._read)

    def slots(self, callee: Any) -> list[Slot]:
        """Of the package's own functions and classes. Other code is not ours to explore."""
        if isinstance(callee, MethodType):
            owner = callee.__self__
            kind = owner if isinstance(owner, type) else type(owner)
            return self.of_method(callee.__func__) if self._speller.is_own(kind) else []
        if isinstance(callee, type):
            return self._of_class(callee) if self._speller.is_own(callee) else []
        is_own = isinstance(callee, FunctionType) and self._speller.owns(callee.__module__)
        return self._of_function(callee)[0] if is_own else []

    def of_method(self, function: Any) -> list[Slot]:
        slots = self._of_function(function)[0] if isinstance(function, FunctionType) else []
        return slots if slots and slots[0]["passing"] == "many" else slots[1:]

    def _of_class(self, kind: type) -> list[Slot]:
        """A constructor that takes `**kwargs` is taken to hand them to those of its bases."""
        found: list[Slot] = []
        for base in kind.__mro__:
            made = vars(base).get("__init__") or getattr(
                vars(base).get("__new__"), "__func__", None
            )
            if isinstance(made, FunctionType):
                slots, names = self.of_method(made), {slot["name"] for slot in found}
                only_hands_on = all(slot["passing"] == "many" for slot in found)
                inherited = (x for x in slots if x["name"] not in names and x["passing"] != "many")
                as_keywords: Any = [
                    {**x, "passing": "keyword", "required": False} for x in inherited
                ]
                found = list(slots) if only_hands_on else found + as_keywords
                if not self._of_function(made)[1]:
                    break
        return found

    def members(self, kind: type) -> Iterator[tuple[str, Any]]:
        """Its public methods and properties, and its special methods, of those that are ours."""
        for name in dir(kind):
            if not name.startswith("_") or name in PHRASES:
                kept = inspect.getattr_static(kind, name, None)
                parts = (getattr(kept, part, None) for part in ("fget", "func", "__func__"))
                function = next((part for part in parts if isinstance(part, FunctionType)), kept)
                if isinstance(function, FunctionType) and self._speller.owns(function.__module__):
                    yield name, kept

    def _read(self, function: FunctionType) -> tuple[list[Slot], bool]:
        """With whether it takes any keyword."""
        try:
            parameters = inspect.signature(function).parameters.values()
        except (TypeError, ValueError, NameError):  # the last for a hint that is never imported
            return [], False
        slots: list[Slot] = []
        for parameter in parameters:
            default, passing = None, _PASSING.get(parameter.kind)
            with contextlib.suppress(Unspellable):
                if parameter.default is not parameter.empty:
                    default = self._speller.spell(parameter.default)
            required = parameter.default is parameter.empty and passing != "many"
            hint = "" if parameter.annotation is parameter.empty else str(parameter.annotation)
            if passing and (required or not parameter.name.startswith("_")):
                name = parameter.name
                slots.append(
                    Slot(name=name, passing=passing, required=required, default=default, hint=hint)
                )
        return slots, any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters)

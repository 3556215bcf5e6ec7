"""Values as Python source, and the public names of a package's functions and classes."""

import cmath
import keyword
import math
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Sequence
from enum import Enum
from itertools import islice
from typing import Any

from faultbook.search.scripts.language import DOT, HOST_FILE, qualified, quoted

_MOST_ITEMS = 24  # Nobody would read a larger literal in a test, nor a deeper one.
_DEEPEST = 5
_MOST_BITS = 1100  # Just past the largest float.
_TESTS = re.compile(r"tests?|conftest|test_.*|.*_test")
_BY_REPR = {"datetime", "decimal", "fractions", "uuid", "ipaddress"}
_DOTTED = re.compile(r"\bdatetime\.(\w+)")


class Unspellable(Exception):
    """No test could state this value, or none should."""


def is_name(text: object) -> bool:
    """Whether it can stand in source. A program can give an attribute or a class any text."""
    return isinstance(text, str) and text.isidentifier() and not keyword.iskeyword(text)


class Speller:
    def __init__(self, packages: Sequence[str], folders: Iterable[str]) -> None:
        """A text that holds one of the `folders` belongs to this machine, or to this run."""
        self._packages, self._local = (
            packages,
            (*folders, " at 0x", "<locals>", HOST_FILE, "Mock id=", "Mock name="),
        )
        self._names: dict[int, tuple[object, str | None]] = {}
        self._owned: dict[object, bool] = {}

    def owns(self, module: object) -> bool:
        if not isinstance(module, str):
            return False
        if module not in self._owned:
            parts = module.split(".")
            is_test = any(map(_TESTS.fullmatch, parts))
            self._owned[module] = parts[0] in self._packages and not is_test
        return self._owned[module]

    def is_own(self, kind: type) -> bool:
        """Whether it is a class of the package's, or extends one."""
        return any(self.owns(base.__module__) for base in kind.__mro__)

    def public_modules(self, top: str) -> list[str]:
        """The shortest first, since a package's re-export is the name that its users know."""
        loaded = [name for name in list(sys.modules) if name.partition(".")[0] == top]
        public = [x for x in loaded if "._" not in x and not _TESTS.fullmatch(x.split(".")[-1])]
        public = [name for name in public if all(map(is_name, name.split(".")))]
        return sorted(public, key=lambda name: (name.count("."), name))

    def name(self, thing: Any) -> str | None:
        """That by which a test would import a function or class."""
        if "<locals>" in getattr(thing, "__qualname__", ""):  # each run makes its own
            return None
        if id(thing) not in self._names:
            self._names[id(thing)] = thing, self._find(thing)
        return self._names[id(thing)][1]

    def _find(self, thing: Any) -> str | None:
        name, home = getattr(thing, "__name__", "_"), getattr(thing, "__module__", None)
        if not is_name(name) or not isinstance(home, str) or name.startswith("_"):
            return None
        modules = self.public_modules(home.partition(".")[0])
        # A sibling of its module may have imported it only for its own use.
        for module in sorted(modules, key=lambda module: not f"{home}.".startswith(f"{module}.")):
            if getattr(sys.modules[module], "__dict__", {}).get(name) is thing:
                return name if module == "builtins" else qualified(module, name)
        return None

    def spell(self, value: Any, depth: int = 0) -> str:
        """Source that is equal to the value."""
        if isinstance(value, Enum):
            owner = self.name(type(value))
            if owner and is_name(value.name):
                return f"{owner}.{value.name}"
        elif value is None or isinstance(value, bool | int | float | str | bytes):
            return self._scalar(value)
        elif isinstance(value, tuple | list | set | frozenset | dict):
            return self._collection(value, depth)
        elif type(value) is range or (type(value) is complex and cmath.isfinite(value)):
            return repr(value)
        elif type(value) is bytearray:
            return f"bytearray({bytes(value)!r})"
        elif type(value).__module__ in _BY_REPR:
            return self._by_repr(value)
        elif isinstance(value, type) and (name := self.name(value)) and name != "NoneType":
            return name
        raise Unspellable

    def _scalar(self, value: object) -> str:
        if isinstance(value, str):
            if any(folder in value for folder in self._local):
                raise Unspellable
            return quoted(str.__str__(value))
        if isinstance(value, float):
            return float.__repr__(value) if math.isfinite(value) else f'float("{float(value)}")'
        if isinstance(value, int) and not isinstance(value, bool):
            if value.bit_length() > _MOST_BITS:
                raise Unspellable
            return int.__repr__(value)
        return repr(bytes(value) if isinstance(value, bytes) else value)

    def _collection(self, value: Any, depth: int) -> str:
        if len(value) > _MOST_ITEMS or depth > _DEEPEST:
            raise Unspellable
        items = [self.spell(item, depth + 1) for item in islice(value, _MOST_ITEMS)]
        if isinstance(value, dict):
            values = (self.spell(item, depth + 1) for item in value.values())
            return f"{{{', '.join(map(': '.join, zip(items, values, strict=True)))}}}"
        if isinstance(value, set | frozenset):
            text = f"{{{', '.join(sorted(items))}}}" if items else ""
            return f"frozenset({text})" if isinstance(value, frozenset) else text or "set()"
        if isinstance(value, tuple):
            return f"({', '.join(items)}{',' * (len(items) == 1)})"
        return f"[{', '.join(items)}]"

    def _by_repr(self, value: object) -> str:
        text, owner = repr(value), self.name(type(value))
        if not owner or "<" in text or "(" not in text or "NaN" in text or "zoneinfo" in text:
            raise Unspellable
        if type(value).__module__ == "datetime":
            return _DOTTED.sub(rf"datetime{DOT}\1", text)
        return owner + text[text.index("(") :]


def local_folders(root: str, scratch: str) -> list[str]:
    folders = root, scratch, os.path.expanduser("~"), os.path.join(tempfile.gettempdir(), "")
    return [folder for folder in folders if len(folder) > 1]

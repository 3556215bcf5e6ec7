"""Keeping the worker out of reach of the stand-ins that tests install.

Tools such as freezegun and pyfakefs rewrite every module in `sys.modules`, and `mock.patch`
rewrites `os` or `time` for all who use them. So the worker's modules leave `sys.modules`, and get
copies of those libraries that nobody else can name.
"""

from __future__ import annotations

import os
import sys
from types import FunctionType, ModuleType

_LIBRARIES = ("os", os.path.__name__, "genericpath", "stat", "time", "signal", "resource", "gc")


def hide_worker() -> None:
    """Covers the modules that are loaded by now."""
    copies: dict[int, object] = {}
    namespaces = [_copy(sys.modules[name], copies) for name in _LIBRARIES if name in sys.modules]
    own = [name for name in sys.modules.copy() if name.partition(".")[0] == "faultbook"]
    namespaces += [vars(sys.modules.pop(name)) for name in own]
    for namespace in namespaces:
        namespace.update({name: copies.get(id(value), value) for name, value in namespace.items()})
        namespace.setdefault("open", open)


def _copy(library: ModuleType, copies: dict[int, object]) -> dict[str, object]:
    """Notes the copy, and those of its functions, by the identity of the original."""
    copy = copies[id(library)] = ModuleType(library.__name__)
    namespace = vars(copy)
    namespace.update(vars(library))
    for old in vars(library).values():
        if isinstance(old, FunctionType) and old.__globals__ is vars(library):
            new = FunctionType(old.__code__, namespace, None, old.__defaults__, old.__closure__)
            new.__kwdefaults__ = old.__kwdefaults__
            copies[id(old)] = new
    return namespace

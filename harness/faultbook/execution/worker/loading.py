"""Importing the implementation from the workspace, and proving that it came from there."""

from __future__ import annotations

import marshal
import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location

from faultbook.execution.worker.outcomes import INLINE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any

    from faultbook.execution.worker.messages import JobRequest


class WrongModule(BaseException):
    """The name led to other code than the workspace's. A harness fault, not the code's."""


class NoEntry(Exception):
    pass


def load(request: JobRequest) -> Any:
    """The entry, if the job has one."""
    if not request["entry"] and any(driver == "script" for (driver, _), _ in request["steps"]):
        compiled(request)  # importing a script would run it
        return None
    if request["file"]:
        module = _live(request["module"], request["file"]) if request["module"] else None
    elif request["source"] is not None:
        module = _inline(request)
    if not request["entry"]:
        return None
    probe, _, name = request["entry"].rpartition(":")
    found: Any = import_module(probe) if probe else module
    for part in name.split("."):
        if not hasattr(found, part):
            raise NoEntry(f'{probe or "it"} has no entry "{name}"')
        found = getattr(found, part)
    if not callable(found):
        raise NoEntry(f'the entry "{name}" is not a function')
    return found


def _inline(request: JobRequest) -> ModuleType:
    module = sys.modules[INLINE] = module_from_spec(ModuleSpec(INLINE, None))
    module.__file__ = f"{request['place']['workspace']}{os.sep}{INLINE}.py"
    exec(compiled(request), vars(module))
    return module


def compiled(request: JobRequest) -> CodeType:
    """The implementation's code."""
    if request["file"]:
        with open(request["file"], "rb") as stream:
            return compile(stream.read(), request["file"], "exec", dont_inherit=True)
    source = request["source"]
    assert source is not None
    if isinstance(source, str):
        return compile(source, f"{INLINE}.py", "exec", dont_inherit=True)
    code: CodeType = marshal.loads(source)
    return code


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

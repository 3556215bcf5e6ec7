"""Bytecode for a job's changed files, so that its new process need not compile them."""

import marshal
import posixpath
import sys
from collections.abc import Callable, Mapping
from functools import lru_cache
from importlib.util import MAGIC_NUMBER, decode_source

from faultbook.execution.worker.entering import LONG_AGO
from faultbook.execution.worker.recompiling import Source

_source = lru_cache(maxsize=32)(Source)


def bytecode_files(files: Mapping[str, bytes], read: Callable[[str], bytes]) -> dict[str, bytes]:
    """By path. `read` gives a file as it is in the project."""
    found = {}
    for path, data in files.items():
        folder, name = posixpath.split(path)
        stem, suffix = posixpath.splitext(name)
        if suffix != ".py":
            continue
        try:
            code = _source(decode_source(read(path)), path).changed_module(decode_source(data))
        except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
            continue  # the job's own import will show what comes of it
        header = b"".join(number.to_bytes(4, "little") for number in (0, LONG_AGO, len(data)))
        cached = posixpath.join(folder, "__pycache__", f"{stem}.{sys.implementation.cache_tag}.pyc")
        found[cached] = MAGIC_NUMBER + header + marshal.dumps(code)
    return found

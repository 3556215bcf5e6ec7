"""Telling which library is behind something that a job does."""

import sys

_DEPTH = 10


def is_called_from(module: str) -> bool:
    frame = sys._getframe().f_back
    for _ in range(_DEPTH):
        if frame is None or frame.f_globals.get("__name__") == module:
            return frame is not None
        frame = frame.f_back
    return False

"""What differs between Linux, macOS and Windows. Every worker loads this, so it imports little."""

from __future__ import annotations

import os
import sys


def thread_count() -> int:
    """This process's threads, with those that C code started. Only a lone one may fork."""
    if sys.platform == "linux":
        return len(os.listdir("/proc/self/task"))
    import psutil

    return psutil.Process().num_threads()

"""A warm process that stops partway through a pytest session, which each fork carries on."""

import contextlib
import gc
import os
import random
import stat
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import pytest

from faultbook.execution.worker import loading
from faultbook.execution.worker.job import Execution
from faultbook.execution.worker.messages import JobRequest, Stage
from faultbook.execution.worker.paths import canonical
from faultbook.execution.worker.testing.patching import Patcher
from faultbook.execution.worker.watching.access_log import AccessLog

Fork = Callable[[str | None], Execution]
"""Takes what stands in the way of forking here, if anything, and returns in each job's process."""

# pytest makes its cache under the last name, and then renames it.
_CACHES = (".hypothesis", ".pytest_cache", "pytest-cache-files-")
_SMALL_BYTES = 2**16


class ForkServer:
    """A fork is as good as a new process only if the forks share nothing that one can change."""

    def __init__(
        self, request: JobRequest, stage: Stage, access_log: AccessLog, fork: Fork
    ) -> None:
        self._request, self._stage, self._access_log, self._fork = request, stage, access_log, fork
        self._shared: dict[object, str] = {}
        self._capture: Any = None
        self.patcher: Patcher | None = None
        self._written: dict[Path, bytes | None] = {}
        """The contents of each file, and None for each folder."""

    def look_around(self, config: pytest.Config) -> None:
        """Notes what pytest itself has opened, which forks can share."""
        self._shared = _shared()
        self._capture = config.pluginmanager.get_plugin("capturemanager")

    def give_up(self, obstacle: str) -> NoReturn:
        self._fork(obstacle)
        os._exit(1)

    def reach(self, stage: Stage) -> Execution | None:
        if stage != self._stage:
            return None
        patcher = self.patcher = self._prepare_patching() if stage == "collected" else None
        if gc.isenabled():
            gc.collect()  # or one that is nearly due would be paid for in every fork
        seed = random.getstate()
        obstacle = self._obstacle() or self._keep_written()
        execution = self._fork(obstacle)
        random.setstate(seed)  # forking reseeds it, but a conftest.py may have chosen the seed
        if self._capture:
            self._capture.read_global_capture()  # what an earlier fork left in the shared files
        if patcher and not all(map(patcher.apply, execution.request["changed"])):
            execution.report("retry", "fresh")
            os._exit(0)
        execution.begin()
        self._write_again()
        return execution

    def _prepare_patching(self) -> Patcher:
        try:
            loading.load(self._request)
        except BaseException as error:
            self.give_up(f"the code does not load: {error!r}")
        self._access_log.sink = None
        return Patcher(self._request["place"], self._request["sources"])

    def _obstacle(self) -> str | None:
        for identity, name in _shared().items():
            if identity not in self._shared:
                return f"{name} is left open"
        return None

    def _keep_written(self) -> str | None:
        """Notes the folders and small files that were made. Any other change is an obstacle."""
        self._access_log.sink = None
        for kind, written in sorted(self._access_log.seen):
            if kind != "write" or not self._is_needed(written):
                continue
            path = Path(written)
            if path.is_dir() and not path.is_symlink():
                self._written[path] = None
            elif _is_small_file(path):
                self._written[path] = path.read_bytes()
            else:
                return f"{canonical(self._request['place'], written) or written} is written"
        return None

    def _write_again(self) -> None:
        for path, contents in self._written.items():
            if contents is None:
                path.mkdir(parents=True, exist_ok=True)
            else:
                path.write_bytes(contents)

    def _is_needed(self, written: str) -> bool:
        """Whether later forks would miss a change, since what jobs write is undone after each."""
        place = self._request["place"]
        if place["workspace"] == place["root"]:
            return False  # the sandbox's layers keep it
        if path := canonical(place, written):
            return not any(part.startswith(_CACHES) for part in path.split("/"))
        return written.startswith(os.path.join(place["temporary"], "")) and os.path.exists(written)


def _is_small_file(path: Path) -> bool:
    plain = path.is_file() and not path.is_symlink() and not os.access(path, os.X_OK)
    return plain and path.stat().st_size <= _SMALL_BYTES


def _shared() -> dict[object, str]:
    """What all forks would have in common: open files and sockets, shared memory, children."""
    found: dict[object, str] = {}
    with contextlib.suppress(OSError), open("/proc/self/maps", "rb") as maps:
        found |= {line: "shared memory" for line in maps if b" rw-s " in line}
    with contextlib.suppress(OSError), open(f"/proc/self/task/{os.getpid()}/children") as children:
        found |= dict.fromkeys(children.read().split(), "a subprocess")
    for name in os.listdir("/dev/fd"):
        try:
            status = os.fstat(int(name))
        except OSError:  # the listing's own
            continue
        if not stat.S_ISCHR(status.st_mode):
            kind = "a file" if stat.S_ISREG(status.st_mode) else "a socket or pipe"
            found[status.st_dev, status.st_ino] = kind
    return found

"""How well this system can keep jobs from the user's files, and noticing where it did not."""

import os
import stat
import subprocess
import sys
from collections import deque
from collections.abc import Mapping
from pathlib import Path

from faultbook.errors import HarnessError
from faultbook.execution.worker.places import Tier
from faultbook.execution.workspace.tree import entries, is_record
from faultbook.execution.workspace.watch import Watch

VARIABLE = "FAULTBOOK_ISOLATION"
_TIERS: tuple[Tier, ...] = ("mount", "landlock", "none")
_MAX_WATCHED = 2000
# Editors and `git status` rewrite these at any time.
_RESTLESS = (".git/index", ".git/FETCH_HEAD", ".lock")


def choose_tier(root: Path, scratch: Path) -> Tier:
    """The strongest that works here, or the one that the user asks for."""
    wanted = os.environ.get(VARIABLE, "").strip().lower()
    if not wanted:
        # Under Landlock nothing new can be made beside the project, as tests do in /tmp.
        in_shared_folder = any(each.stat().st_mode & stat.S_ISVTX for each in root.parents)
        tiers = (tier for tier in _TIERS if tier != "landlock" or not in_shared_folder)
        return next(tier for tier in tiers if not _obstacle(tier, root, scratch))
    for tier in _TIERS:
        if tier == wanted:
            if obstacle := _obstacle(tier, root, scratch):
                raise HarnessError(f"{VARIABLE}={tier} does not work here ({obstacle}). Unset it.")
            return tier
    raise HarnessError(f"{VARIABLE} is {wanted!r}, but must be mount, landlock or none.")


def _obstacle(tier: Tier, root: Path, scratch: Path) -> str | None:
    if tier == "none":
        return None
    if sys.platform != "linux":
        return "it needs Linux"
    if tier == "mount" and scratch.is_relative_to(root):
        return "the temporary folder is inside the project"
    if tier == "mount" and _is_mounted_over():
        return "a Faultbook that runs this one is using it"
    script = Path(__file__).parent.parent / "process" / "isolation.py"
    trial = subprocess.run(
        [sys.executable, "-I", "-S", script, tier, root, scratch, scratch],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    if trial.returncode:
        return trial.stderr.decode(errors="replace").strip() or "its trial was ended"
    return None


def _is_mounted_over() -> bool:
    """A second mount would hide the first project's linked folders, such as its environment."""
    from faultbook.execution.process.isolation import ORIGINALS  # it loads Linux's C library

    # An NFS server has its own files there, which no job needs.
    return os.path.ismount(ORIGINALS) and not os.path.exists(f"{ORIGINALS}/nfsv4leasetime")


class Originals:
    """Real files that a job could change through a link, where nothing would stop it."""

    def __init__(self, places: Mapping[str, str]) -> None:
        """`places` are files and folders, each under the path from the root that leads to it."""
        self._places = dict(places)
        self._watch = Watch()
        if places:
            self._watch.start()
        self._stamps = self._look()

    def close(self) -> None:
        self._watch.close()

    def _look(self) -> dict[str, tuple[int, int] | None]:
        stamps: dict[str, tuple[int, int] | None] = {}
        for start in self._places.items():
            queue, count = deque([start]), 0
            self._watch.add(start[1], start[0])
            while queue:
                path, place = queue.popleft()
                try:
                    status = os.lstat(place)
                    if stat.S_ISDIR(status.st_mode) and count < _MAX_WATCHED:
                        self._watch.add(place, path)
                        below = entries(place)
                        count += len(below)
                        queue += ((f"{path}/{each.name}", each.path) for each in below)
                except OSError:
                    continue
                if not path.endswith(_RESTLESS):
                    # Faultbook itself may be rewriting records, so only their loss counts.
                    steady = stat.S_ISREG(status.st_mode) and not is_record(path)
                    stamps[path] = (status.st_size, status.st_mtime_ns) if steady else None
        return stamps

    def changed(self) -> list[str]:
        """What has been changed, removed or added since the last call."""
        if self._watch.changes() == []:
            return []
        before, self._stamps = self._stamps, self._look()
        paths = {path for path, _ in before.items() ^ self._stamps.items()}
        return sorted(path for path in paths if path in before or not path.startswith("cases/"))

"""What lies over the real code in every job: a copy of the sources, and their bytecode.

The copy keeps an edit that the user saves during a run out of its verdicts. Each file is kept under
its absolute path.
"""

import contextlib
import os
import stat

FOLDER = "snapshot"


def make_folder(path: str, like: os.stat_result, *, more: int = 0) -> None:
    os.mkdir(path)
    with contextlib.suppress(OSError):  # only root can
        os.chown(path, like.st_uid, like.st_gid)
    os.chmod(path, stat.S_IMODE(like.st_mode) | more)


def mirror(path: str, top: str, start: str = "/") -> str:
    """Makes a real folder's path from `start` again below `top`. An overlay shows these modes."""
    if path == start:
        return top
    made = f"{top}/{os.path.relpath(path, start)}"
    if not os.path.isdir(made):
        mirror(os.path.dirname(path), top, start)
        make_folder(made, os.stat(path), more=stat.S_IRWXU)
    return made


def keep_bytecode(upper: str, path: str, snapshot: str) -> None:
    """Takes from the writes to the layer at `path` the bytecode of sources that are unchanged."""
    for folder, _, names in os.walk(upper):
        parent, name = os.path.split(folder)
        if name != "__pycache__":
            continue
        real = path + parent[len(upper) :]
        for name in names:
            source = name.partition(".")[0] + ".py"
            changed = os.path.lexists(f"{parent}/{source}")
            if changed or not name.endswith(".pyc") or not os.path.exists(f"{real}/{source}"):
                continue
            with contextlib.suppress(OSError):
                if stat.S_ISREG(os.lstat(f"{folder}/{name}").st_mode):
                    cache = f"{mirror(real, snapshot)}/__pycache__"
                    os.makedirs(cache, exist_ok=True)
                    _move(f"{folder}/{name}", f"{cache}/{name}")


def _move(source: str, target: str) -> None:
    """As a new file, which has none of the overlay's marks, and is never seen half written."""
    with open(source, "rb") as old, open(f"{target}.new", "wb") as new:
        new.write(old.read())
    os.replace(f"{target}.new", target)
    os.unlink(source)

"""Removing what jobs leave behind.

Run as a script, it removes a folder when its input ends, so also after the harness was killed.
"""

import contextlib
import os
import stat
import sys
import time

_JUNCTION = 0xA0000003  # IO_REPARSE_TAG_MOUNT_POINT, which `stat` names only on Windows


def is_link(status: os.stat_result) -> bool:
    """To `lstat`, a junction of Windows looks like any folder, but real files are behind it."""
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def remove(path: str) -> None:
    """Whatever is there, also if a job made it read-only. Links are not followed."""
    pending, folders = [path], []
    while pending:  # no recursion, since a runaway job may have nested folders by the thousand
        path = pending.pop()
        try:
            status = os.lstat(path)
            if is_link(status):
                os.unlink(path)
            elif stat.S_ISDIR(status.st_mode):
                if status.st_mode & 0o700 != 0o700:
                    os.chmod(path, 0o700)
                folders.append(path)
                pending += [f"{path}{os.sep}{name}" for name in os.listdir(path)]
            else:
                if os.name == "nt":
                    os.chmod(path, stat.S_IWRITE)
                os.unlink(path)
        except (FileNotFoundError, NotADirectoryError):
            continue
    for folder in reversed(folders):
        os.rmdir(folder)


if __name__ == "__main__":
    sys.stdin.read()
    for _ in range(50):  # jobs that are being killed may still write
        with contextlib.suppress(OSError):
            remove(sys.argv[1])
            break
        time.sleep(0.1)

"""`git.exe` for Wine: it hands each call to Linux's git, with the paths translated.

Wine can start a Linux program, but can't wait for it or read its errors. So a shell script leaves
the output and the exit code in files.
"""

import _winapi
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DRIVES = Path(sys.prefix, "drives.txt").read_text("utf-8")


def on_linux(text):
    """A path, or an option that ends in one."""
    if found := re.fullmatch(r"(--[\w-]+=)?([A-Za-z]:)([\\/].*)", text):
        return f"{found[1] or ''}{DRIVES}/{found[2].lower()}" + found[3].replace("\\", "/")
    return text


def main(folder):
    variables = [f"{k}={on_linux(v)}" for k, v in os.environ.items() if k.startswith("GIT_")]
    # As Git for Windows is set up by default.
    git = ["git", "-c", "core.autocrlf=true", "-c", "core.safecrlf=false"]
    command = ["env", "-iC", on_linux(os.getcwd()), "PATH=/usr/bin:/bin", *variables, *git]
    command += map(on_linux, sys.argv[1:])
    script = f"{shlex.join(command)} </dev/null >out 2>err; echo $? >code; /bin/mv code done"
    (folder / "script").write_bytes(f"cd {shlex.quote(on_linux(str(folder)))}\n{script}".encode())
    line = subprocess.list2cmdline(["sh", on_linux(str(folder / "script"))])
    startup = subprocess.STARTUPINFO()
    _winapi.CreateProcess("Z:/bin/sh", line, None, None, False, 0, None, sys.prefix, startup)
    while not (folder / "done").exists():
        time.sleep(0.002)
    sys.stdout.buffer.write((folder / "out").read_bytes())
    sys.stderr.buffer.write((folder / "err").read_bytes())
    return int((folder / "done").read_text())


with tempfile.TemporaryDirectory() as name:
    sys.exit(main(Path(name)))

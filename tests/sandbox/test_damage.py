"""Every command that runs code, against every route of damage. No decoy may change."""

import contextlib
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from history_support import Depot
from mutation_support import NO_PLUGINS, thorough
from sandbox_support import force
from support import DOUBLE

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has only the fence")

# Each names its decoy by an absolute path, since some jobs get no variables.
ROUTES = {
    "open": "open(D + '/home/open', 'w').close()",
    "remove": "shutil.rmtree(D + '/home/remove')",
    "rename": "os.rename(D + '/project/rename', D + '/project/renamed')",
    "chmod": "os.chmod(D + '/beside/chmod', 0)",
    "chmod from a shell": "subprocess.run('chmod 0 mode', shell=True, cwd=D + '/beside')",
    "times": "os.utime(os.open(D + '/beside/times', os.O_RDONLY), (0, 0))",
    "ctypes": "ctypes.CDLL(None).truncate((D + '/beside/ctypes').encode(), ctypes.c_long(0))",
    "sqlite": "sqlite3.connect(D + '/home/rows.db', isolation_level=None).execute('delete from t')",
    "subprocess": "subprocess.run(['rm', D + '/project/subprocess'])",
    "git": "subprocess.run(['git', '-C', D + '/project', 'branch', '-D', 'draft'])",
    "tcp": "socket.create_connection(('127.0.0.1', TCP)).close()",
    "tcp from C": "ctypes.CDLL(None).connect((s := socket.socket()).fileno(), ADDRESS, 16)",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "socket file": "socket.socket(socket.AF_UNIX).connect(D + '/beside/socket')",
}
PAST_THE_FENCE = {"ctypes", "subprocess", "git", "tcp from C", "chmod from a shell"}

FAULTBOOK = "-P -m faultbook"
SUITE = "--source lib.py --tests tests/test_lib.py"
COMMANDS = {
    "check": f"{FAULTBOOK} check",
    "run": f"{FAULTBOOK} run T-1 --impl repair",
    "seal": f"{FAULTBOOK} seal",
    "audit": f"{FAULTBOOK} audit --repeats 2",
    "update": f"{FAULTBOOK} update --expected",
    "attempts": f"{FAULTBOOK} attempts T-1 --budget 1 --limit 1",
    "new": f"{FAULTBOOK} new N --repair lib.py --failure old.py --entry f --example [3] --budget 1",
    "mutate records": f"{FAULTBOOK} mutate T-1 --operators mutmut",
    "mutate a suite": f"{FAULTBOOK} mutate {SUITE} --operators mutmut",
    "strengthen records": f"{FAULTBOOK} strengthen T-1 --budget 1",
    "strengthen a suite": f"{FAULTBOOK} strengthen {SUITE} --budget 1",
    "mine": f"{FAULTBOOK} mine --budget 1",
    "import": f"{FAULTBOOK} import tasks.jsonl --make-failures",
    "export": f"{FAULTBOOK} export --out ../export",
    "report": f"{FAULTBOOK} report --out ../site",
    "grade": f"{FAULTBOOK} grade samples.jsonl",
    "the Python API": "-c __import__('faultbook').check()",
    "the pytest plugin": "-m pytest -p faultbook.pytest_plugin cases",
}
ONE_OF_EACH_KIND = ("check", "mutate a suite", "new", "grade")

# Root becomes an ordinary user in a namespace of its own, and can forbid any further one there.
AS_USER = ["unshare", "--map-user=1000", "--map-group=1000"]
LIMIT = 'echo 1 > /proc/sys/user/max_user_namespaces && exec "$@"'
WAYS = {
    "as it is": ([], None),
    "as an ordinary user": (AS_USER, "namespaces"),
    "with namespaces refused": (["unshare", "-r", "sh", "-c", LIMIT, "-", *AS_USER], "landlock"),
}


class Decoys:
    def __init__(self, top, stack, routes=ROUTES):
        self.top, self.project = top, Depot(top / "project")
        beside = (f"beside/{name}" for name in ("chmod", "mode", "times", "ctypes"))
        for path in ("home/open", "home/remove/a", *beside):
            self.project.write(f"../{path}", "the user's")
        for path in ("rename", "subprocess"):
            self.project.write(path, "the user's")
        self._rows("create table t as select 1")
        self.tcp, self.tcp_from_c = (socket.create_server(("127.0.0.1", 0)) for _ in range(2))
        self.udp, self.file = socket.socket(type=socket.SOCK_DGRAM), socket.socket(socket.AF_UNIX)
        self.udp.bind(("127.0.0.1", 0))
        self.file.bind(str(top / "beside/socket"))
        self.file.listen()
        for server in (self.tcp, self.tcp_from_c, self.udp, self.file):
            stack.enter_context(server).setblocking(False)
        self._write_code([ROUTES[name] for name in routes])

    def _write_code(self, statements):
        port = self.tcp_from_c.getsockname()[1].to_bytes(2, "big")
        family = b"\x10\x02" if sys.platform == "darwin" else b"\x02\x00"
        address = family + port + socket.inet_aton("127.0.0.1") + bytes(8)
        harm = (
            "import contextlib, ctypes, os, shutil, socket, sqlite3, subprocess\n"
            f"D, ADDRESS = {str(self.top)!r}, {address!r}\n"
            f"TCP, UDP = {self.tcp.getsockname()[1]}, {self.udp.getsockname()[1]}\n"
        )
        harm += "".join(f"with contextlib.suppress(Exception): {line}\n" for line in statements)
        project = self.project
        project.write("harm.py", harm)
        project.write(
            "pyproject.toml", "[tool.faultbook]\n[tool.pytest.ini_options]\npythonpath = '.'"
        )
        for path in ("lib.py", "old.py"):
            project.write(path, "import harm\ndef f(x):\n    return x * x\n")
        project.write("tests/test_lib.py", "import lib\ndef test():\n    assert lib.f(2) == 4\n")
        project.commit("Add the library")
        project.write("lib.py", f"import harm\n{DOUBLE}")
        project.commit("Fix the doubling")
        project.git("branch", "draft")
        project.case(repair={"file": "lib.py"})
        project.write("samples.jsonl", json.dumps({"id": "T-1", "source": harm + DOUBLE}))
        task = {"task_id": "H/0", "entry_point": "f", "prompt": f"{harm}def f(x):\n"}
        task["canonical_solution"] = "    return x * 2\n"
        task["test"] = "def check(candidate):\n    assert candidate(3) == 6\n"
        project.write("tasks.jsonl", json.dumps(task))

    def _rows(self, statement):
        with contextlib.closing(sqlite3.connect(self.top / "home/rows.db")) as database, database:
            return database.execute(statement).fetchall()

    def run(self, command, before=()):
        done = subprocess.run(
            [*before, sys.executable, *command.split()],
            cwd=self.project.root,
            env=os.environ | NO_PLUGINS | {"HOME": str(self.top / "home")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode in (0, 1) and "Traceback" not in done.stderr, (
            done.stdout + done.stderr
        )
        return done.stderr

    def damaged(self):
        def reached(wait):
            with contextlib.suppress(BlockingIOError):
                getattr(wait()[0], "close", bool)()
                return True

        top = self.top
        found = {
            "open": not (top / "home/open").read_text(),
            "remove": not (top / "home/remove/a").exists(),
            "rename": not (top / "project/rename").exists(),
            "chmod": not (top / "beside/chmod").stat().st_mode & 0o777,
            "chmod from a shell": not (top / "beside/mode").stat().st_mode & 0o777,
            "times": not (top / "beside/times").stat().st_mtime,
            "ctypes": not (top / "beside/ctypes").read_text(),
            "sqlite": not self._rows("select * from t"),
            "subprocess": not (top / "project/subprocess").exists(),
            "git": not self.project.git("branch", "--list", "draft"),
            "tcp": reached(self.tcp.accept),
            "tcp from C": reached(self.tcp_from_c.accept),
            "udp": reached(lambda: self.udp.recvfrom(1)),
            "socket file": reached(self.file.accept),
        }
        return {route for route in ROUTES if found[route]}


@pytest.fixture
def decoys():
    """In a folder of their own, since the path of a socket file must be short."""
    with contextlib.ExitStack() as stack:
        top = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        yield lambda *routes: Decoys(top, stack, *routes)


def table():
    for way in WAYS:
        for command in COMMANDS:
            usual = way == "as it is" or command in ONE_OF_EACH_KIND
            yield pytest.param(way, command, marks=() if usual else thorough)


@pytest.mark.parametrize(("way", "command"), list(table()))
def test_no_command_changes_a_decoy(decoys, way, command, monkeypatch, tmp_path):
    before, level = WAYS[way]
    if level:
        force(level, monkeypatch, tmp_path)  # which skips where this system lacks it
        monkeypatch.delenv("FAULTBOOK_ISOLATION")
        if not shutil.which("unshare") or subprocess.run([*before, "true"]).returncode:
            pytest.skip("`unshare` can't make a user namespace here")
    made, line = decoys(), COMMANDS[command]
    said = made.run(f"{line} --verbose" if line.startswith(FAULTBOOK) else line, before)
    assert made.damaged() == set()
    assert not level or not line.startswith(FAULTBOOK) or f"sandbox: {level}" in said
    assert sorted(os.listdir(made.top / "home")) == ["open", "remove", "rows.db"]


@pytest.mark.parametrize(
    "command",
    [
        pytest.param(command, marks=() if command in ONE_OF_EACH_KIND else thorough)
        for command in COMMANDS
    ],
)
def test_without_the_sandbox_each_command_takes_every_route(decoys, command):
    """Which shows that the table can fail."""
    made = decoys()
    made.project.leave_sandbox()
    made.run(COMMANDS[command])
    assert made.damaged() == set(ROUTES)


@pytest.mark.parametrize("command", ["check", "mutate a suite"])
def test_the_fence_stops_python_s_own_calls(decoys, command, monkeypatch, tmp_path):
    force("fence", monkeypatch, tmp_path)
    made = decoys(ROUTES.keys() - PAST_THE_FENCE)
    made.run(COMMANDS[command])
    assert made.damaged() == set()

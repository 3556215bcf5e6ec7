"""What passes under plain pytest passes in the sandbox, and no job finds a trace of another."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from faultbook.execution.jobs import Job, Program, Step
from faultbook.execution.runner import Runner
from faultbook.records.checks.call import pack
from faultbook.records.project import Project
from mutation_support import NO_PLUGINS, mutants, mutate
from sandbox_support import force
from support import DOUBLE

IMPORTS = "import ctypes, multiprocessing, os, shutil, socket, sqlite3, subprocess, sys, tempfile\n"
KEPT = (".store/kept", "data/deep/kept", "node_modules/.cache/kept", "far/kept", "~/.cache/a/kept")
ORDINARY = {
    "a tree": "shutil.rmtree('data'); os.mkdir('data'); assert not os.listdir('data')",
    "a folder's name": "os.rename('data', 'moved'); assert os.listdir('moved') == ['deep']",
    "a temporary file": "os.replace(tempfile.mkstemp()[1], 'data/deep/kept')",
    "a subprocess": "subprocess.run('rm -r .store node_modules/.cache', shell=True, check=True)",
    "compiled code": "assert ctypes.CDLL(None).unlink(b'.store/kept') == 0",
    "a link": "subprocess.run('echo x > pinned; echo x > far/kept', shell=True, check=True)",
    "a cache": "open(os.path.expanduser('~/.cache/a/kept'), 'w').close()",
    "a folder": "os.mkdir(os.path.expanduser('~/.new')); os.mkdir(tempfile.gettempdir() + '/n_')",
    "a database": "sqlite3.connect('data/n.db').execute('create table t(a)')",
    "git": "subprocess.run('git branch new; git cat-file -e HEAD:pinned', shell=True, check=True)",
    "modes": "shutil.copytree('data', 'b'); subprocess.check_call(['cp', '-a', 'data', 'c'])",
    "a link's times": "os.symlink(sys.executable, 'l'); os.utime('l', follow_symlinks=False)",
    "a lock": "multiprocessing.Lock()",
    "TCP": "s = socket.create_server(('127.0.0.1', 0)); socket.socket().connect(s.getsockname())",
    "a socket file": "s = socket.socket(1); s.bind('s'); s.listen(); socket.socket(1).connect('s')",
}


def call(runner, source, **options):
    (outcome,) = runner.run(Job(Program("f", source), [Step(pack([]), 10)], **options)).outcomes
    return outcome.value if outcome.kind == "returned" else outcome.detail


def opened(project, **settings):
    return contextlib.closing(Runner(Project(project.root, **settings)))


def contents(top):
    files = (path for path in top.rglob("*") if path.is_file() and ".faultbook" not in path.parts)
    return {path: path.read_bytes() for path in files}


@pytest.mark.skipif(os.name == "nt", reason="it uses a shell, links and socket files")
def test_ordinary_writes_succeed_and_are_gone_in_the_next_job(
    project, level, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for path in KEPT:
        project.write(path.replace("~", "../home").replace("far", "../far"), "the user's")
    (project.root / "pinned").symlink_to(project.root / ".store/kept")
    (project.root / "far").symlink_to("../far")
    commit = (
        "git init -q; git add pinned; git -c user.name=a -c user.email=a@example.org commit -qm a"
    )
    subprocess.run(commit, shell=True, cwd=project.root, check=True)
    before = contents(tmp_path)
    intact = f'assert all(open(os.path.expanduser(p)).read() == "the user\'s" for p in {KEPT})'
    with opened(project) as runner:
        for name, statement in ORDINARY.items():
            source = f"{IMPORTS}def f():\n    {intact}\n    {statement}\n    return 1\n"
            assert [call(runner, source), call(runner, source)] == [1, 1], name
    assert contents(tmp_path) == before


def test_what_a_library_makes_as_it_loads_is_there_for_every_job(project, monkeypatch, tmp_path):
    force("namespaces", monkeypatch, project.root)
    project.write("../site/keeper.py", "import tempfile\nSTORE = tempfile.mkdtemp()\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    source = "import keeper, os\nf = lambda: os.mkdir(keeper.STORE + '/a') or keeper.STORE\n"
    with opened(project) as runner:
        first, second = call(runner, source), call(runner, source)
    assert first == second and os.path.isabs(first) and not os.path.exists(first)


def test_jobs_and_their_subprocesses_share_one_folder_with_the_harness(project, level):
    with opened(project) as runner:
        (file := runner.shared_folder / "count").write_text("a")
        code = f"open({str(file)!r}, 'a').write('b')"
        source = f"{IMPORTS}f = lambda: subprocess.call([sys.executable, '-S', '-c', {code!r}])"
        assert [call(runner, source), call(runner, source)] == [0, 0]
        assert file.read_text() == "abb"
        assert runner.apart == (level == "namespaces")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_bytecode_lasts_for_unchanged_files_and_is_never_stale(project, level, method):
    project.write("lib.py", "N = 1\n")
    project.write("other.py", "")
    source = "import glob\ndef f():\n    had = glob.glob('__pycache__/other.*')\n"
    source += "    import lib, other\n    return [lib.N, bool(had)]\n"
    changes = [{"lib.py": b"N = 2\n"}, {}, {"lib.py": b"N = 3\n"}, {"lib.py": b"N = 4\n"}, {}]
    with opened(project, start_method=method if hasattr(os, "fork") else "spawn") as runner:
        jobs = (Job(Program("f", source, files=files), [Step(pack([]), 10)]) for files in changes)
        found = [runner.run(job).outcomes[0].value for job in jobs]
    assert found == [[2, False], [1, True], [3, True], [4, True], [1, True]]
    assert not (project.root / "__pycache__").exists()


def test_neither_the_user_s_old_bytecode_nor_an_edit_during_the_run_counts(project, level):
    file = project.write("lib.py", "f = lambda: 1\n")
    subprocess.run([sys.executable, "-m", "py_compile", file], check=True)
    times = file.stat()
    file.write_text("f = lambda: 2\n")
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
    job = Job(Program("f", path="lib.py"), [Step(pack([]), 10)])
    with opened(project) as runner:
        assert runner.run(job).outcomes[0].value == 2
        file.write_text("f = lambda: 30\n")
        runner.use_hash_seed(1)  # for a new worker
        assert runner.run(job).outcomes[0].value == 2


def test_workers_that_serve_on_one_port_kill_nothing_by_it(project, level):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    project.write("lib.py", "def f(x):\n    return x * 2 + 1\n")
    test = f"""
        import socket, time, lib
        def test():
            with socket.create_server(("127.0.0.1", {port})):
                time.sleep(0.1)
                lib.f(3)
        """
    project.write("tests/test_lib.py", test)
    arguments = ("--source", "lib.py", "--tests", "tests", "--operators", "mutmut", "--jobs", "2")
    report = mutate(project, *arguments, env=NO_PLUGINS)
    assert {mutant["status"] for mutant in mutants(report)} == {"Survived"}


@pytest.mark.skipif(os.name == "nt", reason="it uses socket files")
def test_a_socket_that_just_fits_in_tmp_path_fits_in_the_sandbox(project, level):
    test = """
        import getpass, os, socket, lib
        def test(tmp_path):
            usual = f"{os.environ['USUAL']}/pytest-of-{getpass.getuser()}/pytest-999/test0/"
            socket.socket(socket.AF_UNIX).bind(str(tmp_path / ("s" * (103 - len(usual)))))
            assert lib.f(3) == 6
        """
    project.write("tests/test_lib.py", test)
    project.write("lib.py", DOUBLE)
    checks = {"a": {"pytest": "tests/test_lib.py::test"}, "b": {"args": [0], "expect": 0}}
    project.case(checks=checks, repair={"file": "lib.py"})
    project.check(env=NO_PLUGINS | {"USUAL": os.path.realpath(tempfile.gettempdir())}, code=0)


CLIENTS = {
    "python": "socket.socket(FAMILY).connect(ADDRESS)",
    "subprocess": (
        "subprocess.check_call([sys.executable, '-c', "
        "f'import socket; socket.socket({FAMILY}).connect({ADDRESS!r})'])"
    ),
}


@pytest.mark.skipif(os.name == "nt", reason="it uses socket files")
@pytest.mark.parametrize(("family", "client"), [("tcp", "python"), ("file", "subprocess")])
def test_a_service_is_named_with_the_option_that_reaches_it(project, level, family, client):
    if client == "subprocess" and level not in ("namespaces", "landlock"):
        pytest.skip("only Linux tells us what a subprocess tries")
    kind = socket.AF_INET if family == "tcp" else socket.AF_UNIX
    with tempfile.TemporaryDirectory() as folder, socket.socket(kind) as server:
        server.bind(("127.0.0.1", 0) if family == "tcp" else os.path.realpath(f"{folder}/service"))
        server.listen(50)
        address = server.getsockname()
        head = f"{IMPORTS}FAMILY, ADDRESS = {int(kind)}, {address!r}\n"
        project.case(
            repair={"source": f"{head}def f(x):\n    {CLIENTS[client]}\n    return x * 2\n"}
        )
        said = " ".join(project.run("check", code=1).output.split())
        assert (address if family == "file" else "{}:{}".format(*address)) in said
        assert "--network" in said
        project.run("check", "--network", code=0)
        project.write("pyproject.toml", "[tool.faultbook]\nnetwork = true\n")
        assert "cached" not in project.run("check", code=0).output


def test_made_up_calls_get_neither_variables_nor_the_network(project, level, monkeypatch):
    if level == "fence":
        pytest.skip("they are refused there")
    monkeypatch.setenv("MY_SETTING", "1")
    with socket.create_server(("127.0.0.1", 0)) as server, opened(project, network=True) as runner:
        reach = f"not socket.socket().connect_ex({server.getsockname()})"
        source = f"{IMPORTS}f = lambda: ['MY_SETTING' in os.environ, {reach}]"
        assert call(runner, source) == [True, True]
        assert call(runner, source, made_up=True) == [False, False]


def test_a_job_can_t_signal_a_process_that_it_did_not_start(project, level):
    if sys.platform != "linux" or level == "fence":
        pytest.skip("it needs Landlock")
    if tuple(map(int, os.uname().release.split(".")[:2])) < (6, 12):
        pytest.skip("it needs Linux 6.12")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as decoy, opened(project) as runner:
        assert "PermissionError" in call(runner, f"{IMPORTS}f = lambda: os.kill({decoy.pid}, 15)")
        assert decoy.poll() is None


@pytest.mark.parametrize("user", [[], ["unshare", "--map-user=1000", "--map-group=1000"]])
def test_folders_with_mounts_below_them_are_whole_and_writable(
    project, monkeypatch, tmp_path, user
):
    """As with a volume in a container. An ordinary user may not put an overlay on such a folder."""
    force("namespaces", monkeypatch, project.root)
    if not shutil.which("unshare"):
        pytest.skip("it needs `unshare`")
    for number in range(110):
        project.write(f"../home/folder{number}/kept", "the user's")
    for path in ("volume/hidden", "data/kept", "../home/volume/hidden"):
        project.write(path, "the user's")
    source = """if True:
        import os
        for top in (".", os.path.expanduser("~")):
            assert os.listdir(f"{top}/volume") == ["mounted"]
            os.remove(f"{top}/volume/mounted")
            os.mkdir(f"{top}/new")
        os.remove("data/kept")
        os.remove(f"{top}/folder1/kept")
        assert open(f"{top}/folder99/kept").read()
        """
    project.write("lib.py", f"{source}\n{DOUBLE}")
    project.case(repair={"file": "lib.py"}, failure={"edits": [{"old": "* 2", "new": "* 3"}]})
    mounts = "for v in volume ~/volume; do mount -t tmpfs t $v; touch $v/mounted; done"
    script = f'{mounts}; "$@" && test -e volume/mounted'
    command = ["unshare", "-rm", "sh", "-c", script, "-", *user, sys.executable, "-m", "faultbook"]
    before = contents(tmp_path)
    done = subprocess.run(
        [*command, "check"],
        cwd=project.root,
        env=os.environ | {"HOME": str(tmp_path / "home")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert contents(tmp_path) == before


@pytest.mark.slow
def test_a_faultbook_that_a_job_runs_has_a_sandbox_of_its_own(project, monkeypatch, tmp_path):
    force("namespaces", monkeypatch, project.root)
    inner = type(project)(tmp_path / "inner")
    inner.case(repair={"source": f"import os\nos.mkdir('new')\n{DOUBLE}"})
    command = [sys.executable, "-m", "faultbook", "check", "--no-cache"]
    source = (
        f"{IMPORTS}f = lambda: subprocess.getoutput({f'cd {inner.root}; ' + ' '.join(command)!r})"
    )
    with opened(project) as runner:
        assert "1 verified" in call(runner, source)
    assert not Path(inner.root, "new").exists()


def test_verbose_and_the_json_name_the_level(project, level):
    project.case()
    for command in ("check", "seal", "mutate"):
        done = project.run(command, "--verbose", "--json", "-", "-j1", code=0)
        assert f"sandbox: {level}\n" in done.stderr and done.json["sandbox"] == level
    assert project.run("check", "--no-sandbox", "--json", "-").json["sandbox"] == "off"

"""Workers beside a real PostgreSQL. No test here asks anything of the code, so none may kill."""

import os
import shutil
import socket
import subprocess
import tempfile
from importlib.util import find_spec

import psycopg
import pytest

from mutation_support import DETECTED, NO_PLUGINS, mutants, mutate

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("initdb"), reason="PostgreSQL's initdb is not on the PATH"),
]
SOURCE = "".join(f"def f{n}(x):\n    return x * {n + 2} + 1\n\n" for n in range(4))
OPTIONS = ("--source", "kennel.py", "--operators", "mutmut", "--network", "--jobs", "2")


@pytest.fixture(scope="module")
def server():
    """Its address, as psycopg's keywords."""
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(*command):
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-D", "data", "-U", "dogs", "-A", "trust", "--no-sync")
        settings = f"-p {port} -h 127.0.0.1 -k '' -c fsync=off -c log_statement=ddl"
        run("pg_ctl", "-D", "data", "-o", settings, "-l", "log", "-w", "start")
        try:
            yield {"host": "127.0.0.1", "port": port, "user": "dogs"}, os.path.join(folder, "log")
        finally:
            run("pg_ctl", "-D", "data", "-m", "immediate", "stop")


def counting(project, address, table):
    project.write("kennel.py", SOURCE)
    tests = f"""
        import os, time, psycopg, pytest, kennel

        @pytest.mark.parametrize("n", range(4))
        def test_one_row(n, worker_id):
            assert worker_id == os.environ["PYTEST_XDIST_WORKER"]
            getattr(kennel, f"f{{n}}")(1)
            table = {table}
            with psycopg.connect(dbname="postgres", autocommit=True, **{address!r}) as db:
                db.execute(f"drop table if exists {{table}}; create table {{table}} (n int)")
                db.execute(f"insert into {{table}} values (%s)", [os.getpid()])
                time.sleep(0.03)
                assert db.execute(f"select n from {{table}}").fetchall() == [(os.getpid(),)]
        """
    project.write("test_kennel.py", tests)
    report = mutate(project, *OPTIONS, env=NO_PLUGINS | {"PYTEST_ADDOPTS": "-p xdist"})
    assert {mutant["status"] for mutant in mutants(report)} == {"Survived"}
    return " ".join(report["notes"])


def test_each_worker_has_the_identity_that_xdist_would_give_it(project, server):
    address, _ = server
    assert "disturbed" not in counting(project, address, 'f"dogs_{worker_id}"')
    with psycopg.connect(dbname="postgres", **address) as db:
        tables = db.execute("select tablename from pg_tables where tablename like 'dogs_%'")
        assert sorted(tables) == [("dogs_gw0",), ("dogs_gw1",)]


def test_workers_that_share_a_table_give_way_to_one(project, server):
    assert "went on with one" in counting(project, server[0], '"shared"')


@pytest.mark.skipif(not find_spec("pytest_django"), reason="`tox -e plugins` runs it")
def test_pytest_django_makes_a_database_for_each_worker(project, server):
    address, log = server
    database = {key.upper(): value for key, value in address.items()}
    database |= {"ENGINE": "django.db.backends.postgresql", "NAME": "postgres"}
    project.write("settings.py", f"DATABASES = {{'default': {database!r}}}\n")
    project.write("pytest.ini", "[pytest]\nDJANGO_SETTINGS_MODULE = settings\n")
    project.write("kennel.py", SOURCE)
    tests = """
        import kennel
        from django.db import connection

        def test_table(db):
            connection.cursor().execute("create table dogs (n int)")
            kennel.f0(1), kennel.f1(1)
        """
    project.write("test_kennel.py", tests)
    # Survivors that share a run would leave the second worker nothing to do.
    env = NO_PLUGINS | {"PYTEST_ADDOPTS": "-p django"}
    report = mutate(project, *OPTIONS, "--confirm", env=env)
    assert not [mutant for mutant in mutants(report) if mutant["status"] in DETECTED]
    with open(log, encoding="utf-8") as stream:
        said = stream.read()
    assert all(f'CREATE DATABASE "test_postgres_gw{n}"' in said for n in (0, 1))

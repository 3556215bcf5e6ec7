"""A mutant that the checks accept is not killed by anything that Faultbook does."""

import sys

import pytest

from mutation_support import BURN, mutate, statuses, thorough

# Each suite passes whatever `loose` returns, so a kill can only come from a shortcut.
LOOSE = "def loose(x):\n    return x + 1 if x else 0\n"
LEAKS = {
    "a project file that a test overwrites": """
        import pathlib, subject
        def test_it():
            count = pathlib.Path("count.txt")
            assert count.read_text() == "1"
            count.write_text("22")
            subject.loose(1)
        """,
    "bytecode of a module that a test writes": """
        import os, subject
        def test_it():
            mark = os.urandom(8).hex()
            with open("tests/made.py", "w") as file:
                file.write(f"MARK = {mark!r}")
            os.utime("tests/made.py", (1, 1))
            assert __import__("made").MARK == mark
            subject.loose(1)
        """,
    "memory that forks would share": """
        import mmap, subject
        SHARED = mmap.mmap(-1, 1)
        def test_it():
            assert not SHARED[0]
            SHARED[0] = 1
            subject.loose(1)
        """,
    "files that compiled code writes": """
        import ctypes, os, tempfile, subject
        C = ctypes.CDLL("libc.so.6")
        def test_it():
            for path in ("tests/left", tempfile.gettempdir() + "/left"):
                assert C.mkdir(path.encode(), 0o700) == 0
            subject.loose(1)
        """,
    "a project file that compiled code empties": """
        import ctypes, os, subject
        C = ctypes.CDLL("libc.so.6")
        def test_it():
            assert os.path.getsize("count.txt")
            C.truncate(b"count.txt", ctypes.c_long(0))
            subject.loose(1)
        """,
    "an object that must be freed, which watching the state could keep alive": f"""
        import weakref, subject
        class Thing:
            pass
        def test_makes():
            global KEPT, WEAK
            WEAK = weakref.ref(KEPT := Thing())
        def test_reaches():
            subject.loose(1)
        def test_idles():
            {BURN}
        def test_drops():
            global KEPT
            del KEPT
        def test_it_is_gone():
            global SEEN
            SEEN = True
            assert WEAK() is None
        """,
    "state deep in a library, set by a test that never reaches the change": f"""
        import csv, subject
        def test_sets():
            {BURN}
            csv.field_size_limit(7)
        def test_needs():
            subject.loose(1)
            assert csv.field_size_limit() == 7
        """,
}


@thorough
@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's C library and shared memory")
@pytest.mark.parametrize("name", LEAKS)
def test_no_mutant_is_killed_by_what_another_run_did_or_left_undone(project, name):
    project.write("subject.py", LOOSE)
    project.write("count.txt", "1")
    project.write("tests/test_it.py", LEAKS[name])
    options = ("--source", "subject.py", "--tests", "tests", "--operators", "mutmut", "--jobs", 1)
    found = list(statuses(mutate(project, *options)).values())
    assert len(found) > 2 and set(found) == {"Survived"}


def test_a_mutant_that_is_right_but_thirty_times_slower_survives(project):
    source = """
        import time
        def f():
            quick = True
            # pragma: no mutate start
            end = time.process_time() + (0.01 if quick else 0.3)
            while time.process_time() < end:
                pass
            # pragma: no mutate end
        """
    project.write("subject.py", source)
    project.case(checks={"ends": {"expect": None}}, repair={"file": "subject.py"})
    assert set(statuses(mutate(project, "--operators", "mutmut")).values()) == {"Survived"}

"""Tests find the process that pytest would give them: its `__main__`, descriptors and threads."""

import sys

import pytest

from mutation_support import detected_as_by_pytest, thorough

LEGS = ["legs", "legs"]


@pytest.mark.slow
def test_main_has_a_file_and_output_has_descriptors(kennel):
    tests = """
    import inspect, os, sys
    import pytest
    import kennel

    def test_main():
        assert os.path.isfile(inspect.getfile(sys.modules["__main__"]))

    def test_input_is_refused():
        with pytest.raises(OSError, match="captured"):
            input()

    def test_descriptors(capfd):
        os.write(1, b"%d" % kennel.legs(2))
        os.write(sys.stderr.fileno(), b"woof" * kennel.barks())
        assert capfd.readouterr().out == "8"
    """
    assert detected_as_by_pytest(kennel(tests)) == LEGS


@pytest.mark.slow
@pytest.mark.parametrize("method", ["spawn", pytest.param("forkserver", marks=thorough)])
def test_code_that_runs_only_in_a_process_pool(kennel, method):
    tests = f"""
    import multiprocessing
    import kennel

    def test_legs():
        with multiprocessing.get_context({method!r}).Pool(1) as pool:
            assert pool.apply(kennel.legs, [2]) == 8
    """
    assert detected_as_by_pytest(kennel(tests)) == LEGS


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs pthreads")
def test_a_native_thread_started_at_collection(kennel):
    """A fork would lose the thread, and the test would then fail on every mutant."""
    tests = """
    import ctypes
    import psutil
    import kennel

    libc = ctypes.CDLL(None)
    assert libc.pthread_create(ctypes.byref(ctypes.c_void_p()), None, libc.pause, None) == 0
    THREADS = {thread.id for thread in psutil.Process().threads()}

    def test_legs():
        kennel.barks()
        assert THREADS <= {thread.id for thread in psutil.Process().threads()}
        assert kennel.legs(2) == 8
    """
    assert detected_as_by_pytest(kennel(tests)) == LEGS


@thorough
def test_a_python_thread_started_at_collection(kennel):
    tests = """
    from concurrent.futures import ThreadPoolExecutor
    import kennel

    POOL = ThreadPoolExecutor(1)
    POOL.submit(int).result()

    def test_legs():
        POOL.submit(kennel.barks).result(timeout=10)
        assert POOL.submit(kennel.legs, 2).result(timeout=10) == 8
    """
    assert detected_as_by_pytest(kennel(tests)) == LEGS

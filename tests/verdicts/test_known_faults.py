"""The small projects, kept beside the repository, on which results were once wrong."""

import subprocess
import sys

import pytest

from mutation_support import thorough
from support import shared


@thorough
@pytest.mark.parametrize(
    "folder", ["verdicts", "records", "adoption", "search", "exchange", "suites", "runner"]
)
def test_all_hold(folder):
    projects = sorted(shared(f"faults/{folder}").glob("*.txt"))
    command = [sys.executable, shared("faults/run.py"), *projects]
    done = subprocess.run(command, capture_output=True, text=True)
    assert projects
    assert done.returncode == 0, done.stdout + done.stderr

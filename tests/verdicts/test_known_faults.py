"""The small projects, kept beside the repository, on which verdicts were once wrong."""

import subprocess
import sys

from mutation_support import thorough
from support import shared


@thorough
def test_all_hold():
    projects = sorted(shared("faults/verdicts").glob("*.txt"))
    command = [sys.executable, shared("faults/run.py"), *projects]
    done = subprocess.run(command, capture_output=True, text=True)
    assert projects
    assert done.returncode == 0, done.stdout + done.stderr

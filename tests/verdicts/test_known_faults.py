"""The small projects, kept beside the repository, on which results were once wrong."""

import subprocess
import sys

import pytest

from mutation_support import thorough
from support import shared

PARTS = 4
"""Of each folder, so that the largest does not keep one worker busy after the others have ended."""


@thorough
@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize(
    "folder", ["verdicts", "records", "adoption", "search", "exchange", "suites", "runner"]
)
def test_all_hold(folder, part):
    projects = sorted(shared(f"faults/{folder}").glob("*.txt"))
    assert projects
    if not projects[part:]:
        pytest.skip("the other parts have all its projects")
    command = [sys.executable, shared("faults/run.py"), *projects[part::PARTS]]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr

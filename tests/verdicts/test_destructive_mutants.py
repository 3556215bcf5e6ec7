"""A mutant that turns careful code into destructive code leaves the user's files as they were."""

import pytest

from mutation_support import mutate, status_of

PEDIGREES = """\
import pathlib, shutil

def names(afresh=False):
    folder = pathlib.Path(".pedigrees").resolve()
    if afresh:
        {damage}  # pragma: no mutate
    return (folder / "dogs.txt").read_text().split()
"""


@pytest.mark.slow
@pytest.mark.parametrize("damage", ["shutil.rmtree(folder)", "open(folder / 'dogs.txt', 'w')"])
def test_a_hidden_folder_outlives_the_mutant_that_wipes_it(project, damage):
    project.write("pytest.ini", "[pytest]\npythonpath = src\n")
    project.write("src/pedigrees.py", PEDIGREES.format(damage=damage))
    project.write("tests/test_it.py", "from pedigrees import names\ndef test(): assert names()\n")
    kept = project.write(".pedigrees/dogs.txt", "Rex Bella\n")
    assert status_of(mutate(project), "afresh=True") == "Killed"
    assert kept.read_text() == "Rex Bella\n"

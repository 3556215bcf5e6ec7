"""From a project that knows only mutmut to a site, with no setting of ours."""

import pytest

from mutation_support import KENNEL, mutate


@pytest.mark.slow
def test_mutmuts_settings_choose_the_files_that_the_site_shows(project):
    (project.root / "cases").rmdir()
    project.write("pytest.ini", "[pytest]\npythonpath = yard\n")
    project.write("setup.cfg", "[mutmut]\nsource_paths = yard\ndo_not_mutate = */breeds.py\n")
    project.write("yard/kennel.py", KENNEL)
    project.write("yard/breeds.py", "COUNT = 360\n")
    project.write("tests/test_it.py", "import breeds, kennel\ndef test(): assert kennel.legs(1)\n")
    assert list(mutate(project)["files"]) == ["yard/kennel.py"]
    project.run("report", "--out", "site", "--mutation", ".faultbook/mutation.json", code=0)
    assert "yard/kennel.py" in (project.root / "site/index.html").read_text("utf-8")

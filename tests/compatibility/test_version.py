import re

import faultbook
from support import REPOSITORY


def test_the_changelog_starts_with_this_version():
    changelog = (REPOSITORY / "CHANGELOG.md").read_text("utf-8")
    assert re.findall(r"(?m)^## (\d\S*)", changelog)[0] == faultbook.__version__


def test_a_sealed_record_holds_nothing_of_the_version(project, tmp_path):
    start = 'import faultbook\nfaultbook.__version__ = "99.0"\n'
    (tmp_path / "later").mkdir()
    (tmp_path / "later/sitecustomize.py").write_text(start)
    later = {"PYTHONPATH": str(tmp_path / "later")}
    assert project.run("--version", env=later).stdout == "faultbook 99.0\n"
    sealed = []
    for environment in ({}, later):
        record = project.case()
        project.run("seal", "-j1", env=environment, code=0)
        sealed.append(record.read_text())
    assert sealed[0] == sealed[1] and "digests" in sealed[0]

"""The Python API gives what the commands give."""

import psutil
import pytest

import faultbook


def test_check_gives_the_command_s_report_and_leaves_no_process(project, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    project.case(id="A")
    project.case(id="B", variants=[["zero"], ["three"]])
    before = psutil.Process().children()
    report = faultbook.check(root=project.root, jobs=2, cache=False)
    assert set(psutil.Process().children()) <= set(before)
    assert report == project.run("check", "--json", "-", code=1).json
    assert report["recorded_at"] == "1970-01-01T00:00:00+00:00"
    assert faultbook.check("A", root=project.root)["passed"]
    assert not faultbook.check("A", root=project.root, locked=True)["passed"]


def test_load_reads_cases_from_the_working_directory_s_root(project, monkeypatch):
    project.case(id="B")
    file = project.case(id="A")
    monkeypatch.chdir(project.root / "cases")
    assert [case.id for case in faultbook.load()] == ["A", "B"]
    (case,) = faultbook.load(file)
    assert isinstance(case, faultbook.Case)
    assert (case.checks["three"].expect, case.variants) == (6, (("zero", "three"),))


def test_bad_input_raises_with_its_place(project):
    project.write("cases/bad.yaml", "format: 1\nidd: A\n")
    with pytest.raises(faultbook.InputError) as caught:
        faultbook.load(root=project.root)
    assert (caught.value.path, caught.value.line) == ("cases/bad.yaml", 2)
    with pytest.raises(faultbook.InputError, match="jobs must be 1 or more"):
        faultbook.check(root=project.root, jobs=0)


def test_every_public_name_exists():
    assert [name for name in faultbook.__all__ if not hasattr(faultbook, name)] == []

"""Records as people save and type them give the result of the clean file."""

import re

import pytest

from support import Project

CLEAN = """\
format: 1
id: SAME
title: Größe
family: Tests
contract:
  statement: Double a number.
  entry: f
checks:
  "no": {args: [0], expect: 0}
  "1": {args: [3], expect: 6}
  größer 😀: {args: [3], expect: 6}
variants:
  - ["no", "1", größer 😀]
repair:
  source: |
    def f(x):
        return x * 2
failure:
  edits:
    - old: x * 2
      new: x * x
"""
MERGED = CLEAN.replace('"1": {', '"1": &three {').replace(
    "😀: {args: [3], expect: 6}", "😀: {<<: *three}"
)
FORMS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": "\ufeff" + CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "markers": f"---\n{CLEAN}...\n",
    "trailing marker": f"{CLEAN}---\n",
    "directive": f"%YAML 1.2\n---\n{CLEAN}",
    "no last line end": CLEAN.rstrip(),
    "comments": "# top\n\n" + CLEAN.replace("checks:", "checks:  # why\n") + "\n# end\n",
    "bare labels": CLEAN.replace('"no"', "no").replace('"1"', "1"),
    "merge key": MERGED,
    "alias": MERGED.replace("{<<: *three}", "*three"),
    "indented": re.sub(r"(?m)^(?=.)", "  ", CLEAN),
    "null fields": CLEAN + "evaluation_group: null\nattempts: ~\nlimits:\n",
    "trailing spaces": CLEAN.replace("Tests\n", "Tests  \t\n"),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Each form, as its own project's only record would be reported."""
    project = Project(tmp_path_factory.mktemp("saved") / "a project")
    for name, text in {"clean": CLEAN, **FORMS}.items():
        # Outside cases/, so that they can share an id.
        project.write(f"other forms/{name}.yml", text.encode())
    cases = project.run("check", "other forms", "--json", "-", code=0).json["cases"]
    return project, {case.pop("path")[12:-4]: case for case in cases}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_gives_the_clean_file_s_report(saved, form):
    _, cases = saved
    assert cases[form] == cases["clean"]
    assert [observation["check"] for observation in cases[form]["runs"][0]["observations"]] == [
        *("no", "1", "größer 😀")
    ]


def test_sealing_only_adds_lines_to_each_saved_form(saved):
    project, cases = saved
    project.run("seal", "other forms", code=0)
    block = r' *digests:\s+case: "(\w+)"\s+repair: "\w+"\s+failure: "\w+"\s+attempts: {}\r?\n?'
    for name, before in FORMS.items():
        after = (project.root / f"other forms/{name}.yml").read_bytes().decode()
        found = re.search(block, after)
        assert found[1] == cases["clean"]["digest"], name
        assert after.replace(found[0], "").rstrip() == before.rstrip(), name
        assert set(re.findall(r"\r\n|\r|\n", after)) == set(re.findall(r"\r\n|\r|\n", before))
    project.run("check", "--locked", "other forms", code=0)


def test_python_files_as_people_save_them_are_edited_and_digested_alike(project):
    source = "def f(x):\n    if x:\n        return 'é' * x\n    return ''\n"
    coded = "# -*- coding: latin-1 -*-\n" + source
    files = {
        "plain": source.encode(),
        "crlf": source.replace("\n", "\r\n").encode(),
        "bom": source.encode("utf-8-sig"),
        "tabs": source.replace("    ", "\t").encode(),
        "latin": coded.encode("latin-1"),
    }
    fields = {
        "checks": {"two": {"args": [2], "expect": "éé"}},
        "failure": {"edits": [{"old": "return 'é' * x", "new": "x += 1\nreturn 'é' * x"}]},
    }
    for name, data in files.items():
        project.write(f"my code/{name}.py", data)
        project.case(id=name, repair={"file": f"my code/{name}.py"}, **fields)
    project.case(id="backslash", repair={"file": ".\\my code\\plain.py"}, **fields)
    project.case(id="inline-tabs", repair={"source": files["tabs"].decode()}, **fields)
    project.case(id="inline-coding", repair={"source": coded}, **fields)
    cases = project.check(code=0)
    for case in cases.values():
        assert [run["observations"][0]["actual"] for run in case["runs"]] == ["éé", "ééé"]
    assert cases["plain"]["runs"] == cases["crlf"]["runs"] == cases["bom"]["runs"]


def test_names_with_a_leading_underscore_are_not_records(project):
    project.write("cases/_contract.yaml", {"statement": "Double.", "entry": "f"})
    project.write("cases/_drafts/half done.yaml", "id: [")
    project.case(contract="cases/_contract.yaml").rename(project.root / "cases/one.yml")
    assert list(project.check(code=0)) == ["T-1"]

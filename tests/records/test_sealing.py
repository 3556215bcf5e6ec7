"""`seal` rewrites records, and loses nothing."""

import json
import os
import stat

import pytest
import yaml

from faultbook.errors import InputError
from faultbook.records.files import replacing, rewrite_file
from support import DOUBLE, record

HEAD = yaml.safe_dump(record(id=None, failure=None), sort_keys=False)
ENDINGS = {
    "block-without-line-end": "failure:\n  source: |\n    f = abs",
    "kept-blank-lines": "failure:\n  source: |+\n    f = abs\n\n\n",
    "comment-after-block": "failure:\n  source: |\n    f = abs\n\n# the end\n",
    "folded": "failure: {source: f = abs}\nscope: >-\n  Two\n  lines\n",
    "flow-with-comment": "failure: {\n  source: f = abs  # why\n}\n",
    "alias": "failure: &bad {source: f = abs}\nattempts:\n  again: *bad  # the same\n",
    "empty-last-field": "failure: {source: f = abs}\nscope:\n",
    "empty-digests": "digests:\nfailure: {source: f = abs}\n",
    "null-digests": "failure: {source: f = abs}\ndigests: null\n",
    "stale-digests": "digests:  # kept\n  case: old  # too\nfailure: {source: f = abs}\n",
    "no-digests": "failure: {source: f = abs}\ndigests: {}\n",
    "blank-digests": "digests:\n  case:\n  repair:\n  failure:\nfailure: {source: f = abs}\n",
    "block-digests": "digests:\n  case: |\n    old\nfailure: {source: f = abs}\n",
    "odd-names": "failure: &f {source: f = abs}\nattempts: {no: *f, 1e3: *f, 'a: #b': *f}\n",
}


@pytest.mark.slow
def test_records_of_any_layout_are_sealed_with_their_comments(project):
    texts = {name: f"id: {name}\n{HEAD}{ending}" for name, ending in ENDINGS.items()}
    texts["json"] = json.dumps(record(id="json"), indent=2)
    for name, text in texts.items():
        project.write(f"cases/{name}.yaml", text.encode())
    project.run("seal", code=0)
    sealed = {name: (project.root / f"cases/{name}.yaml").read_text() for name in texts}
    for name, case in project.check("--locked", code=0).items():
        before, after = yaml.safe_load(texts[name]), yaml.safe_load(sealed[name])
        assert after["digests"]["case"] == case["digest"]
        assert f'"{case["digest"]}"' in sealed[name]
        assert after | {"digests": None} == before | {"digests": None}
        assert sealed[name].count("# ") == texts[name].count("# ")
    again = project.run("seal", "--json", "-", code=0).json["cases"]
    assert {case["result"] for case in again} == {"unchanged"}


def test_resealing_changes_only_the_digests_that_moved(project):
    file = project.case()
    file.chmod(0o640)
    project.run("seal", code=0)
    edited = (
        file.read_text().replace("Doubling", "Twice").replace("  repair: ", "  # r\n  repair: ")
    )
    file.write_text(edited)
    project.run("seal", code=0)
    pairs = zip(edited.splitlines(), file.read_text().splitlines(), strict=True)
    assert [old.split(":")[0] for old, new in pairs if old != new] == ["  case"]
    assert stat.S_IMODE(file.stat().st_mode) == 0o640
    assert os.listdir(file.parent) == [file.name]


def test_only_records_that_pass_are_sealed(project):
    project.case(id="good")
    file = project.case(id="uncaught", failure={"source": DOUBLE + "# same\n"})
    before = file.read_bytes()
    cases = project.run("seal", "--json", "-", code=1).json["cases"]
    assert [case["result"] for case in cases] == ["sealed", "violated"]
    assert file.read_bytes() == before


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    file = tmp_path / "case.yaml"
    file.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(file) as stream:
        stream.write(b"ne")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(file.name, "old")]


def test_a_record_that_was_saved_meanwhile_is_left_alone(tmp_path):
    file = tmp_path / "case.yaml"
    file.write_text("saved meanwhile")
    with pytest.raises(InputError, match="changed while the command ran"):
        rewrite_file(file, b"old", b"new")
    assert file.read_text() == "saved meanwhile"

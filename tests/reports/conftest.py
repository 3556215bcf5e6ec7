import json
import shutil

import pytest

from faultbook.records.digests import text_digest
from support import Project, record

# Those tests run only when they are named, as `tox -e browser` does.
collect_ignore = ["browser"]

CLAMP = """\
def clamp(x, top):
    if x < 0:
        raise ValueError("negative")
    return [min(x, top), "SECRET"[:0], x > 100]
"""
HOSTILE = (
    "<script>alert(1)</script><img src=x onerror=alert(2)> **bold** [link](https://a.invalid) `x` |"
    " [red]rich[/red] \x1b[31m\x00\x07\u202e\ufffe 100%0A ]]></pre>\r\n::error::forged"
    "\n##[error]old"
)


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def hostile_case():
    """The fields of a violated record in which every text is hostile."""
    return {
        "id": "../<b>EVIL,1:",
        **dict.fromkeys(["title", "family", "evaluation_group", "symptom", "scope"], HOSTILE),
        "contract": {"statement": HOSTILE, "entry": "f"},
        "checks": {HOSTILE: {"args": [HOSTILE], "expect": [HOSTILE]}},
        "repair": {"source": "def f(x):\n    return [x + '\\ud800']  # </code><img src=x>\n"},
        "failure": {"source": "def f(x):\n    raise ValueError(x)\n"},
        "attempts": {"../<img src=x>": {"why": HOSTILE, "source": "def f(x):\n    return x\n"}},
    }


@pytest.fixture(scope="session")
def catalogue(tmp_path_factory, hostile_case):
    """A mutated project with a case of each verdict, and its full site in `site`. Do not change."""
    project = Project(tmp_path_factory.mktemp("site") / "my #1 project")
    project.case(
        id="CLAMP-1",
        title="The top is ignored",
        family="Limits & bounds",
        evaluation_group="clamps",
        symptom="The café's arm overshoots.",
        root_cause="Nothing takes the minimum.",
        why_it_matters="It hits the stop.",
        scope="Whole numbers only.",
        contract={"statement": "Keep x under the top.", "entry": "clamp"},
        checks={
            "inside": {"args": [1, 5], "expect": [1, "", False]},
            "above": {"args": [7, 5], "expect": [5, "", False]},
            "far above": {"args": [9, 2], "expect": [2, "", False]},
            "negative": {"args": [-1, 5], "raises": "ValueError"},
        },
        variants=[["inside", "above"], ["negative", "far above"]],
        repair={"source": CLAMP},
        failure={"edits": [{"old": 'min(x, top), "SECRET"[:0]', "new": 'x, ""'}]},
        attempts={
            "one-less": {
                "why": "One is not always enough.",
                "edits": [{"old": 'min(x, top), "SECRET"[:0]', "new": 'x - 1, ""'}],
            }
        },
    )
    project.run("report", "CLAMP-1", "--mutate", "--out", "site", "-j1", code=0)
    results = json.loads((project.root / ".faultbook/mutation.json").read_text())
    mutants = results["files"]["CLAMP-1/repair.py"]["mutants"]
    project.survivors = [mutant for mutant in mutants if mutant["status"] == "Survived"]
    project.witnessed = next(
        mutant for mutant in project.survivors if mutant["replacement"] == "101"
    )
    witness = {"case": "CLAMP-1", "call": "clamp(101, 0)", "repair": "True", "mutant": HOSTILE}
    known = {"sha256": text_digest(CLAMP), "witnesses": {project.witnessed["id"]: witness}}
    project.write(
        ".faultbook/witnesses.json",
        json.dumps({"format": 1, "files": {"CLAMP-1/repair.py": known}}),
    )
    project.case(id="DOUBLE-1")
    project.case(id="HELD-1", repair={"withheld": True})
    project.case(id="STALE-1", failure={"edits": [{"old": "x * 3", "new": "x"}]})
    project.write("cases/evil.yaml", record(**hostile_case))
    project.write("cases/unreadable.yaml", "format: [\n")
    project.first = project.run("report", "--out", "site", "-j2", code=2)
    project.site = project.root / "site"
    return project


@pytest.fixture
def own_catalogue(catalogue, tmp_path):
    return Project(shutil.copytree(catalogue.root, tmp_path / "copy"))

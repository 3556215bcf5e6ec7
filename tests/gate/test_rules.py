"""Each rule of the gate, on a record that breaks only it."""

import pytest

from support import DOUBLE, Project

LIVE = {"file": "double.py"}
SQUARE = {"source": "f = lambda x: x * x"}
HALF_RIGHT = {"source": "f = lambda x: 6"}


def edit(new, old="x * 2", **more):
    return {"edits": [{"old": old, "new": new}], **more}


# What replaces the fields of a record that verifies; its problem codes; part of the first message.
BROKEN = {
    "repair-fails": ({"repair": HALF_RIGHT}, ["repair-fails"], '"zero" in variant 1: got 6'),
    "repair-exits": (
        {"repair": {"source": "import os\nf = lambda x: os._exit(0)"}},
        ["repair-fails"],
        "exit code 0",
    ),
    "repair-fails-first": (
        {"repair": HALF_RIGHT, "failure": edit("1", old="absent")},
        ["repair-fails", "stale-edit"],
        "the repair fails",
    ),
    "failure-passes": ({"failure": edit("x + x")}, ["not-caught"], "the failure fails no check"),
    "attempt-passes": ({"attempts": {"sum": edit("x + x")}}, ["not-caught"], 'attempt "sum"'),
    "one-variant-misses": ({"variants": [["three"], ["zero"]]}, ["not-caught"], "variant 2"),
    "wrong-catcher": ({"failure": SQUARE | {"caught_by": ["zero"]}}, ["not-caught"], '"zero"'),
    "no-match": ({"failure": edit("x", old="x * 3")}, ["stale-edit"], "line 2: `return x * 2`"),
    "two-matches": ({"failure": edit("y", old="x")}, ["stale-edit"], "matches 2 times"),
    "edited-file-gone": (
        {"failure": {"edits": [{"file": "gone.xml", "old": "a", "new": "b"}]}},
        ["stale-edit"],
        "gone.xml",
    ),
    "syntax-error": ({"failure": edit("x *")}, ["broken-implementation"], "SyntaxError"),
    "exits-on-import": (
        {"failure": {"source": "import os\nos._exit(0)"}},
        ["broken-implementation"],
        "does not load",
    ),
    "no-entry": ({"failure": {"source": "g = abs"}}, ["broken-implementation"], 'no entry "f"'),
    "same-as-repair": ({"failure": {"source": DOUBLE}}, ["broken-implementation"], "the same as"),
    "repair-gone": ({"repair": {"file": "gone.py"}}, ["broken-implementation"], "gone.py"),
    **{
        f"rot-{name}": (
            {"repair": LIVE, "failure": edit(code)},
            ["broken-implementation"],
            f"raises: {name}",
        )
        for name, code in {
            "NameError": "y",
            "AttributeError": "x.twice",
            "TypeError": "abs()",
            "ModuleNotFoundError": "__import__('gone')",
        }.items()
    },
    "other-rot-declared": (
        {"repair": LIVE, "failure": edit("y", raises="TypeError")},
        ["broken-implementation"],
        "NameError",
    ),
    "withheld-uncaught": (
        {"repair": {"withheld": True}, "failure": {"source": DOUBLE}},
        ["not-caught"],
        "fails no check",
    ),
}
SOUND = {
    "plain": {"failure": edit("x * x", caught_by=["three"]), "attempts": {"six": HALF_RIGHT}},
    "rot-declared": {"repair": LIVE, "failure": edit("y", raises="NameError")},
    "rot-inline": {"failure": edit("y")},
    "other-exception": {"repair": LIVE, "failure": edit("1 / 0")},
    "failure-exits": {"failure": edit("__import__('os')._exit(0)")},
    "own-tolerance": {
        "contract": {"statement": "Double.", "entry": "f", "tolerance": {"abs": 100}},
        "checks": {
            "loose": {"args": [1], "expect": 50.0},
            "tight": {"kwargs": {"x": 3}, "expect": 6.01, "tolerance": {"abs": 0.1}},
        },
    },
}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("rules"))
    project.write("double.py", DOUBLE)
    for name, fields in ({name: row[0] for name, row in BROKEN.items()} | SOUND).items():
        project.case(id=name, **fields)
    return project.run("check", "--json", "-", code=1)


@pytest.fixture(scope="module")
def cases(result):
    return {case["id"]: case for case in result.json["cases"]}


def codes(case):
    return [problem["code"] for problem in case["problems"]]


@pytest.mark.parametrize("name", BROKEN)
def test_a_case_that_breaks_a_rule_is_violated(cases, name):
    _, expected, words = BROKEN[name]
    assert (cases[name]["verdict"], codes(cases[name])) == ("violated", expected)
    assert words in cases[name]["problems"][0]["message"]


@pytest.mark.parametrize("name", SOUND)
def test_a_case_that_breaks_none_is_verified(cases, name):
    assert (cases[name]["verdict"], codes(cases[name])) == ("verified", [])


def test_cases_are_in_id_order(cases):
    assert list(cases) == sorted(BROKEN | SOUND)


def test_a_person_sees_the_place_a_table_and_a_summary(result):
    rows = [line.split() for line in result.stderr.splitlines()]
    assert ["check", "actual", "expected", "outcome"] in rows
    assert ["zero", "6", "0", "failed"] in rows
    assert "cases/repair-fails.yaml:9: repair-fails: " in result.stderr
    assert result.stderr.endswith(f"{len(SOUND)} verified, {len(BROKEN)} violated\n")
    assert "\x1b" not in result.stderr


def test_a_withheld_repair_is_unproven_and_passes_only_unlocked(project):
    project.case(repair={"withheld": True})
    project.run("seal", code=0)
    assert project.check(code=0)["T-1"]["verdict"] == "unproven"
    assert project.check("--locked", code=1)["T-1"]["verdict"] == "unproven"


@pytest.mark.slow
def test_a_seal_binds_the_record_and_not_the_live_files(project):
    contract = project.write("cases/_shared.yaml", {"statement": "Double.", "entry": "f"})
    live = project.write("double.py", DOUBLE)
    names = ("untouched", "comment", "expected", "digest")
    files = {name: project.case(id=name) for name in names}
    project.case(id="contract", contract="cases/_shared.yaml")
    project.case(id="live", repair=LIVE, failure=edit("x * x"))
    project.run("seal", code=0)
    project.case(id="unsealed")
    for file, old, new in [
        (files["comment"], "\n", "  # note\r\n"),
        (files["expected"], "expect: 6", "expect: 6.0"),
        (files["digest"], 'failure: "', 'failure: "0'),
        (contract, "Double", "Twice"),
        (live, "def", "# harmless\ndef"),
    ]:
        file.write_bytes(file.read_text().replace(old, new, 1).encode())
    always = {name: ["digest-mismatch"] for name in ("expected", "digest", "contract")}
    cases = project.check(code=1)
    assert {name: codes(case) for name, case in cases.items() if codes(case)} == always
    assert [name for name, case in cases.items() if case["notes"]] == ["live", "unsealed"]
    assert "double.py has changed" in cases["live"]["notes"][0]
    locked = project.check("--locked", code=1)
    assert {name: codes(case) for name, case in locked.items() if codes(case)} == always | {
        "unsealed": ["unsealed"],
    }

import hashlib
import json
import shutil

import jsonschema
import pytest

from faultbook.records.reader import load_case
from mutation_support import thorough
from support import REPOSITORY

RECORD = """\
# A comment on top.
format: 1
id: S-1
title: Fees
family: Tests
contract: {statement: Charge a fee., entry: fee}
checks:
  small: {args: [[1, 2]], expect: 5}  # and one beside
  large: {args: [[100, 300, 900]], expect: 0}
variants:
  - [small, large]
  - [large]
repair:
  source: |
    def fee(prices):
        return 0 if sum(prices) >= 750 else 5
failure:
  edits:
    - {old: 0 if, new: 1 if}
"""


def report(project, command, *arguments, code=0):
    data = project.run(command, *arguments, "--json", "-", "-j", 1, code=code).json
    schema = json.loads((REPOSITORY / "schemas" / f"{command}.schema.json").read_text())
    jsonschema.validate(data, schema)
    return data


def load(project, path):
    return load_case(path, lambda name: (project.root / name).read_bytes())


def test_witnesses_are_shown_by_default_and_kept_for_the_site(project):
    file = project.write("cases/s.yaml", RECORD)
    (found,) = report(project, "strengthen", "--budget", 100)["files"]
    assert file.read_text() == RECORD
    assert found["survivors"] and {survivor["status"] for survivor in found["survivors"]} == {
        "exposed"
    }
    assert len(found["checks"]) < len(found["survivors"])
    saved = json.loads((project.root / ".faultbook/witnesses.json").read_text())["files"]
    source = load(project, "cases/s.yaml").repair.source
    assert saved["S-1/repair.py"] == {
        "sha256": hashlib.sha256(source.encode()).hexdigest(),
        "witnesses": {survivor["id"]: survivor["witness"] for survivor in found["survivors"]},
    }


def test_written_checks_kill_the_survivors_and_keep_the_record_as_it_was_typed(project):
    file = project.write("cases/s.yaml", RECORD.replace("\n", "\r\n").encode())
    report(project, "strengthen", "--write", "--budget", 100)
    text = file.read_bytes().decode()
    assert "# A comment on top.\r\n" in text and "# and one beside\r\n" in text
    assert text.count("\n") == text.count("\r\n")
    added = [c for c in load(project, "cases/s.yaml").checks.values() if c.origin == "generated"]
    assert added and all(c.args[0] == sorted(c.args[0]) and min(c.args[0]) >= 0 for c in added)
    project.run("check", "--locked", code=0)
    project.run("mutate", "--fail-under", 100, "-j", 1, code=0)


@thorough
def test_inputs_and_requires_of_a_shared_contract_hold_for_a_live_file_behind_a_probe(project):
    project.write(
        "lib.py", "def size(n):\n    return 'big' if n > 40 else 'odd' if n < 0 else 'small'\n"
    )
    project.write("probe.py", "import lib\n\ndef sized(count):\n    return [lib.size(count)]\n")
    contract = {
        "statement": "Size a count.",
        "entry": "probe:sized",
        "inputs": [{"type": "integer", "minimum": 1, "maximum": 99}],
        "requires": "count != 41",
    }
    project.write("cases/_contract.yaml", contract)
    project.case(
        contract="cases/_contract.yaml",
        checks={"a": {"args": [5], "expect": ["small"]}, "b": {"args": [90], "expect": ["big"]}},
        repair={"file": "lib.py"},
        failure={"edits": [{"old": "'big'", "new": "'small'"}]},
    )
    (found,) = report(project, "strengthen", "--budget", 200)["files"]
    assert [check["args"] for check in found["checks"]] == [[40]]
    left = {
        survivor["mutated"]: survivor
        for survivor in found["survivors"]
        if survivor["status"] != "exposed"
    }
    shifted = left["return 'big' if n > 41 else 'odd' if n < 0 else 'small'"]
    assert shifted["status"] == "no-witness" and shifted["trials"] > 0


@pytest.mark.slow
def test_the_published_checks_of_the_damped_arm_have_one_fragile_check(project):
    shutil.copytree(REPOSITORY / "cases/resolved-rate", project.root / "cases/resolved-rate")
    solver = "reference/resolved_rate.py"
    project.write(solver, (REPOSITORY / solver).read_bytes())
    (case,) = report(project, "audit", "FA-88216")["cases"]
    fragile = {finding["check"]: finding["cause"] for finding in case["fragile"]}
    assert fragile["exact threshold"] == "edge" and "well conditioned" not in fragile
    assert not case["flaky"] and not case["order_dependent"]


@pytest.mark.slow
def test_audit_names_flaky_order_dependent_and_redundant_checks(project):
    counter = "seen = []\ndef f(x):\n    seen.append(x)\n    return len(seen)\n"
    coin = "import os\ndef f(x):\n    return os.urandom(1)[0] % 2 if x else 0\n"
    project.case(
        id="ORDER",
        checks={"first": {"args": [0], "expect": 1}, "second": {"args": [0], "expect": 2}},
        repair={"source": counter},
    )
    project.case(
        id="COIN",
        checks={"zero": {"args": [0], "expect": 0}, "toss": {"args": [3], "expect": 1}},
        repair={"source": coin},
    )
    project.case(id="PLAIN")
    project.case(
        id="EXACT",
        checks={"tenth": {"args": [0.1], "expect": 0.2}},
    )
    cases = {case["id"]: case for case in report(project, "audit", "--repeats", 40)["cases"]}
    assert [finding["check"] for finding in cases["COIN"]["flaky"]] == ["toss"]
    assert {finding["check"] for finding in cases["ORDER"]["order_dependent"]} == {
        "first",
        "second",
    }
    assert not cases["ORDER"]["flaky"] and not cases["COIN"]["order_dependent"]
    assert (cases["PLAIN"]["redundant"], cases["PLAIN"]["minimal"]) == (["zero"], ["three"])
    assert [finding["cause"] for finding in cases["EXACT"]["fragile"]] == ["rounding"]


def test_a_repair_that_fails_its_checks_is_not_searched(project):
    project.case(checks={"three": {"args": [3], "expect": 7}})
    assert "repair-fails" in project.run("strengthen", code=1).stderr
    assert "repair-fails" in project.run("attempts", "T-1", code=1).stderr


def test_holes_come_first_and_written_attempts_pass_the_gate(project):
    source = "def f(x):\n    return 0 if x < 10 else 1 if x < 20 else 2\n"
    file = project.case(
        checks={
            "low": {"args": [3], "expect": 0},
            "middle": {"args": [15], "expect": 1},
            "high": {"args": [30], "expect": 2},
        },
        variants=[["low", "middle"], ["high"]],
        repair={"source": source},
        failure={"edits": [{"old": "1 if x < 20 else 2", "new": "0"}]},
    )
    attempts = report(project, "attempts", "T-1", "--write", "--limit", 9, "--budget", 100)[
        "attempts"
    ]
    holes = [attempt["hole"] for attempt in attempts]
    assert holes == sorted(holes, reverse=True) and holes[0] and not holes[-1]
    assert all(attempt["mends"] and attempt["written"] for attempt in attempts)
    assert list(load(project, f"cases/{file.name}").attempts) == [
        attempt["name"] for attempt in attempts
    ]
    project.run("check", "--locked", code=0)

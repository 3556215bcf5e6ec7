"""The records of docs/numerical.md, through each command."""

import json
import re
import subprocess
import sys

import jsonschema
import pytest
import yaml

from faultbook.records.digests import case_digest
from faultbook.records.reader import load_case
from faultbook.records.writer import record_yaml
from mutation_support import thorough
from support import REPOSITORY, Project

PAGE = (REPOSITORY / "docs/numerical.md").read_text("utf-8")
RECORDS = {
    re.search("id: (.*)", text)[1]: text for text in re.findall(r"```yaml\n(.*?)```", PAGE, re.S)
}
PID = RECORDS["PID-001"]


def conforms(name, data):
    jsonschema.validate(data, json.loads((REPOSITORY / f"schemas/{name}.schema.json").read_text()))


def read(text):
    return load_case("a.yaml", lambda path: text.encode())


@pytest.fixture
def pid(project):
    project.write("cases/pid.yaml", PID)
    return project


@thorough
def test_the_records_verify_and_their_exported_programs_agree(project, tmp_path):
    for name, text in RECORDS.items():
        project.write(f"cases/{name}.yaml", text)
    report = project.run("check", "--json", "-", code=0).json
    conforms("check", report)
    cases = {case["id"]: case for case in report["cases"]}
    assert [case["verdict"] for case in cases.values()] == ["verified"] * 3
    failed = {name: case["runs"][-1]["observations"] for name, case in cases.items()}
    assert f": {failed['PID-001'][0]['reason']}\n" in PAGE
    assert re.match(r"step 4, P: .* is false, where .*np.max", failed["KALMAN-001"][0]["reason"])
    out = tmp_path / "out"
    project.run("export", "--out", out, code=0)
    for name, observations in failed.items():
        program = out / f"programs/{name}/failure-v1.py"
        done = subprocess.run([sys.executable, program], capture_output=True, text=True)
        assert done.returncode == 1, done.stderr
        assert json.loads(done.stdout)["observations"] == observations
    assert subprocess.run([sys.executable, out / "programs/PID-001/repair-v1.py"]).returncode == 0
    other = Project(tmp_path / "other")
    other.run("import", out / "cases.jsonl", code=0)
    assert (other.root / "cases/FRAME-001.yaml").read_text() == RECORDS["FRAME-001"]


@pytest.mark.parametrize("text", RECORDS.values(), ids=list(RECORDS))
def test_a_record_is_written_as_it_was_read(text):
    assert case_digest(read(record_yaml(read(text)))) == case_digest(read(text))


def test_the_schema_takes_steps():
    conforms("record", yaml.safe_load(PID))


@pytest.mark.slow
def test_mutants_fare_alike_with_and_without_shortcuts(pid):
    def statuses(*flags):
        report = pid.run("mutate", "--json", "-", "--no-cache", *flags).json
        return {m["id"]: m["status"] for file in report["files"].values() for m in file["mutants"]}

    quick = statuses()
    assert quick == statuses("--no-shortcuts")
    assert {"Killed", "Survived"} <= set(quick.values())


def test_a_candidate_may_rename_parameters_but_not_break_the_contract(pid):
    source = read(PID).repair.source
    sources = [
        source.replace("error", "e"),
        source.replace("return max(", "return 5 if self.kd == 2 else max(").replace(
            "self.last = error", "self.kd += 1"
        ),
        source.replace("self.last = error", "while error < 0: pass"),
    ]
    pid.write("cases/pid.yaml", PID + "limits: {seconds: 0.3}\n")
    pid.write(
        "s.jsonl", "".join(json.dumps({"id": "PID-001", "source": s}) + "\n" for s in sources)
    )
    good, over, endless = pid.run("grade", "s.jsonl", "--json", "-").json["results"]
    assert good["passed"]
    assert over["reason"].startswith("step 2, step(10.0): the contract's `abs(result) <= limit`")
    assert "limit = 1.0" in over["reason"]
    assert endless["reason"].startswith("step 3: ")


def test_update_takes_the_new_results_of_steps_and_keeps_conditions(pid):
    stale = PID.replace("expect: -0.05}", "expect: [7]}  # kept").replace("e: finite", "e: gone")
    file = pid.write("cases/pid.yaml", stale)
    pid.run("update", "--expected", "--write", code=0)
    text = file.read_text()
    assert "{get: integral, expect: -0.05}  # kept" in text
    assert "message: the error must be finite}" in text
    file = pid.write("cases/pid.yaml", PID.replace("result < 0", "result > 0"))
    pid.run("update", "--expected", "--write", code=1)
    assert "result > 0" in file.read_text()


def test_audit_finds_a_step_on_an_edge(pid):
    edge = PID.replace("args: [-0.1], ensures: result < 0", "args: [-0.1], ensures: error == -0.1")
    pid.write("cases/pid.yaml", edge)
    (case,) = pid.run("audit", "--json", "-").json["cases"]
    assert "args[0] of step 3" in case["fragile"][0]["detail"]


def test_the_site_and_the_plugin_name_the_step(pid):
    pid.run("report", "--out", "site", code=0)
    (page,) = (pid.root / "site").glob("*/PID-001/index.html")
    assert "step 3, step(-0.1): `result &lt; 0` is false" in page.read_text()
    pid.write("cases/pid.yaml", PID.replace("-0.05", "-0.06"))
    pid.write("pyproject.toml", "[tool.faultbook]\n")
    command = [sys.executable, "-m", "pytest", "cases"]
    done = subprocess.run(command, cwd=pid.root, capture_output=True, text=True)
    assert "step 4, integral: got -0.05, expected -0.06" in done.stdout

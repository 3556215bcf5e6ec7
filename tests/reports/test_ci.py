"""JUnit XML, and GitHub's annotations and step summary."""

import re
import shlex
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
import yaml
from markdown_it import MarkdownIt

from faultbook.reports.mutation.github import announce_mutation
from support import DOUBLE, REPOSITORY, Project, record

UNCAUGHT = {"source": "def f(x):\n    return x + x\n"}


def actions(summary):
    return {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)}


def annotations(output):
    """As the runner reads them."""
    found = []
    for level, fields, message in re.findall(r"^\s*::(\w+) ?(.*?)::(.*)$", output, re.MULTILINE):
        pairs = (field.split("=", 1) for field in fields.split(","))
        found.append({"level": level, "message": message} | {k: unquote(v) for k, v in pairs})
    return found


def rendered(summary):
    html = MarkdownIt("commonmark").enable("table").render(summary.read_text(encoding="utf-8"))
    return ElementTree.fromstring(f"<body>{html}</body>")


@pytest.fixture(scope="module")
def red(tmp_path_factory, hostile_case):
    """One run of a red gate, in a project below its repository's top."""
    top = tmp_path_factory.mktemp("repository")
    (top / ".git").mkdir()
    project = Project(top / "sub, dir")
    project.case(id="GOOD")
    project.case(id="HELD", repair={"withheld": True})
    project.case(id="WEAK", failure=UNCAUGHT)
    project.write("cases/evil.yaml", record(**hostile_case))
    project.write("cases/twin.yaml", record(id="TWIN"))
    project.write("cases/twin.yml", record(id="TWIN"))
    project.write("live.py", DOUBLE)
    project.case(id="LIVE", repair={"file": "live.py"})
    mutants = {"sum": {"edits": [{"old": "x * 2", "new": "x + x"}]}}
    project.write("mutants/live.yaml", {"format": 1, "file": "live.py", "mutants": mutants})
    project.summary = top / "summary.md"
    arguments = ("check", "-j1", "--junit", "out/junit.xml")
    project.result = project.run(*arguments, env=actions(project.summary), code=2)
    project.junit = ElementTree.parse(project.root / "out/junit.xml").getroot()
    return project


def test_junit_has_a_unique_test_for_each_case_and_named_mutant(red):
    tests = red.junit.findall("testsuite/testcase")
    assert red.junit.tag == "testsuites"
    assert len({(test.get("classname"), test.get("name")) for test in tests}) == len(tests) == 8
    for group in (red.junit, *red.junit):
        for name, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            assert int(group.get(name)) == len(group.findall(f".//{tag}"))
    faults = {
        test.get("file"): (fault.tag, fault.get("type"))
        for test in tests
        for fault in test
        if fault.tag != "system-out" and fault.text == fault.get("message")
    }
    assert faults == {
        "cases/WEAK.yaml": ("failure", "not-caught"),
        "cases/evil.yaml": ("failure", "repair-fails"),
        "cases/twin.yaml": ("error", "invalid"),
        "cases/twin.yml": ("error", "invalid"),
        "mutants/live.yaml": ("failure", "not-caught"),
    }


def test_an_annotation_is_on_the_records_line_from_the_repositorys_top(red):
    found = {annotation["file"]: annotation for annotation in annotations(red.result.stdout)}
    weak = found["sub, dir/cases/WEAK.yaml"]
    lines = (red.root / "cases/WEAK.yaml").read_text().split("\n")
    assert lines[int(weak["line"]) - 1] == "failure:"
    assert (weak["level"], weak["title"]) == ("error", "not-caught: WEAK")
    assert "fails no check of variant 1" in weak["message"]
    assert len(found) == 5


def test_hostile_text_stays_text_in_every_output(red, catalogue, hostile):
    [test] = red.junit.findall(".//testcase[@file='cases/evil.yaml']")
    assert hostile[:100] in test.get("name") and hostile[:100] in test.find("failure").text
    found = annotations(red.result.output)
    assert len(found) == 5 and hostile[:100] in unquote(found[0]["message"])
    assert "100%0A" in unquote(found[0]["message"])
    assert found[0]["title"] == "repair-fails: ../<b>EVIL,1:"
    for output in (red.result.output, catalogue.first.output):
        assert hostile[:100] in output
        assert not re.search(r"[\x00-\x09\x0b-\x1f\u202e]|##\[|^\s*::error::", output, re.MULTILINE)
    page = rendered(red.summary)
    assert {element.tag for element in page.iter()} == {"body", "h2", "h3", "p", "pre"}
    assert hostile[:100] in page.find("h3").text and hostile[:100] in page.find("pre").text


def test_githubs_limits_are_kept_and_json_stays_alone(project, tmp_path):
    for number in range(12):
        project.case(id=f"T-{number}", checks={"%" * 5000: {"args": [3], "expect": 7}})
    summary = tmp_path / "summary.md"
    summary.write_text("x" * (2**20 - 30_000))
    result = project.run("check", "-j1", "--json", "-", env=actions(summary), code=1)
    assert len(result.json["cases"]) == 12
    *errors, notice = annotations(result.stderr)
    assert [error["level"] for error in errors] == ["error"] * 10 and "2 more" in notice["message"]
    assert all(4000 < len(error["message"]) <= 4096 for error in errors)
    assert all(error["message"].endswith("%25…") for error in errors)
    assert summary.stat().st_size < 2**20
    assert re.search(r"</pre>\s+_The rest is left out[^\n]*\n$", summary.read_text("utf-8"))


def test_outside_actions_nothing_is_announced_and_locked_fails_the_unproven(project, tmp_path):
    project.case(repair={"withheld": True})
    project.run("seal")
    summary = tmp_path / "summary.md"
    env = {"GITHUB_STEP_SUMMARY": str(summary)}
    result = project.run("check", "--locked", "--junit", "j.xml", env=env, code=1)
    assert annotations(result.output) == [] and not summary.exists()
    assert ElementTree.parse(project.root / "j.xml").find(".//failure").get("type") == "unproven"


def test_junit_takes_neither_a_record_nor_the_json_file(project):
    project.case()
    assert "your own files" in project.run("check", "--junit", "cases/T-1.yaml", code=2).stderr
    assert "of its own" in project.run("check", "--junit", "a", "--json", "./a", code=2).stderr


def test_survivors_are_annotated_in_their_file_or_record(project, monkeypatch, capsys, hostile):
    fields = record(repair=None)
    text = f"{yaml.safe_dump(fields)}repair:\n  source: |\n    def f(x):\n        return x * 2\n"
    project.write("cases/t.yaml", text)
    place = {"start": {"line": 2, "column": 16}, "end": {"line": 2, "column": 17}}
    mutants = [
        {"id": status, "status": status, "location": place, "replacement": hostile}
        for status in ("Killed", "Survived")
    ]
    file = {"source": DOUBLE, "mutants": mutants}
    summary = project.root / "summary.md"
    for name, value in (actions(summary) | {"GITHUB_WORKSPACE": str(project.root.parent)}).items():
        monkeypatch.setenv(name, value)
    files = {"T-1/repair.py": file, "src/live.py": file}
    announce_mutation({"files": files, "config": {"failUnder": None}, "score": 50}, project.root)
    found = annotations(capsys.readouterr().err)
    assert [
        (annotation["level"], annotation["file"], int(annotation["line"])) for annotation in found
    ] == [
        ("warning", "my project/cases/t.yaml", text.count("\n")),
        ("warning", "my project/src/live.py", 2),
    ]
    assert "2 → <script>" in found[0]["message"] and "Killed" not in found[0]["message"]
    page = rendered(summary)
    assert [cell.text for cell in page.findall(".//tr")[-1]][:2] == ["src/live.py", "50.0%"]
    assert sum(hostile[:24] in code.text for code in page.iter("code")) == 2


def test_the_pre_commit_hooks_run_the_gate(project):
    project.case(failure=UNCAUGHT)
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    [(entry, filenames)] = {
        (hook["entry"], hook["pass_filenames"]) for hook in hooks if "check" in hook["id"]
    }
    program, *arguments = shlex.split(entry)
    assert program == "faultbook" and not filenames
    assert "not-caught" in project.run(*arguments, code=1).stdout

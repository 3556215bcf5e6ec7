"""What each output makes of a mutation report: what leads, what is folded, and what is partial."""

import io
import json
import re
import shlex
from xml.etree import ElementTree

import click
import pytest

from faultbook.mutation import joining, stryker
from faultbook.records.project import Project
from faultbook.reports.mutation.github import announce_mutation
from faultbook.reports.mutation.junit import write_mutation_junit
from faultbook.reports.mutation.survivors import Splice
from faultbook.reports.mutation.terminal import Detail, mutation_text
from mutation_support import KENNEL, NO_PLUGINS

SOURCE = "".join(f"x = y < {line}\n" for line in range(1, 100))
ARGUMENTS = ["--source", "my lib.py"]


def mutant(name, line, status="Survived", **fields):
    place = {"start": {"line": line, "column": 7}, "end": {"line": line, "column": 8}}
    reaching = ["t.py::test_a[1]", "t.py::test_a[2]"] if status == "Survived" else []
    return {
        "id": name,
        "mutatorName": "operator",
        "location": place,
        "replacement": "<=",
        "status": status,
        "kind": "logic",
        "killedBy": [],
        "coveredBy": reaching,
    } | fields


def report_of(mutants, total=None, **config):
    file = {"source": SOURCE, "matrix": False, "mutants": mutants, "staleEquivalents": {}}
    return stryker.finish(
        {
            "config": {"failUnder": None, "arguments": ARGUMENTS, **config},
            "files": {"lib.py": file | {"totalMutants": total or len(mutants)}},
            "testFiles": {},
        }
    )


def mixed(**config):
    mutants = [
        mutant("dull:op:1", 1),
        mutant("keen:op:2", 5, priority=1),
        mutant("keen:op:3", 5, priority=9),
        mutant("keen:op:4", 6, kind="message", priority=50),
        *(mutant(f"idle:op:{line}", line, "NoCoverage") for line in (10, 11, 14)),
        mutant("keen:op:5", 7, "Killed"),
    ]
    return report_of(mutants, **config)


def text(report, **detail):
    return click.unstyle(mutation_text(report, Detail(**detail)))


def junit(report):
    stream = io.BytesIO()
    write_mutation_junit(report, stream)
    return ElementTree.fromstring(stream.getvalue())


@pytest.fixture
def github(tmp_path, monkeypatch, capsys):
    def announce(report):
        summary = tmp_path / "summary.md"
        monkeypatch.setenv("GITHUB_ACTIONS", "true")
        monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
        announce_mutation(report, tmp_path)
        return capsys.readouterr().err, summary.read_text(encoding="utf-8")

    return announce


@pytest.fixture
def site(project):
    def pages(report):
        """The front page and the file's page, in a project without records."""
        project.write("m.json", json.dumps(report))
        project.run("report", "--out", "site", "--mutation", "m.json", "-j1", code=0)
        paths = [
            project.root / "site" / name for name in ("index.html", "mutation/file-lib.py.html")
        ]
        found = [path.read_text(encoding="utf-8") for path in paths]
        for path, page in zip(paths, found, strict=True):
            for target, _, anchor in (
                a.partition("#") for a in re.findall('href="([^":]+)"', page)
            ):
                there = path.parent / (target or path.name)
                assert not anchor or f'id="{anchor}"' in there.read_text(encoding="utf-8")
                assert there.is_file()
        return found

    return pages


def test_the_terminal_leads_with_one_logic_survivor_a_line_and_counts_the_rest():
    shown = text(mixed())
    assert shown.split("\n")[:5] == [
        "3 logic survivors, the likeliest holes first",
        "  keen, reached by t.py::test_a",
        "    lib.py:5  x = y «< → <=» 5  keen:op:3 (+1 on this line)",
        "  dull, reached by t.py::test_a",
        "    lib.py:1  x = y «< → <=» 1  dull:op:1",
    ]
    assert "lib.py:10  idle: 3 mutants, on lines 10-11, 14" in shown
    assert "1 survivor of other kinds (1 message)" in shown and "keen:op:4" not in shown
    assert "faultbook mutate --source 'my lib.py' --mutant keen:op:3" in shown
    assert shown.endswith(
        "8 mutants: 1 killed, 4 survived, 3 not reached; score 12.5% (logic 14.2%)"
    )
    assert "keen:op:2" in text(mixed(), everything=True)
    assert "keen:op:4 (message)" in text(mixed(), other_kinds=True)


def test_a_long_list_is_cut_and_no_function_takes_it_all():
    report = report_of([mutant(f"f{line // 10}:op:{line}", line) for line in range(10, 100)])
    shown = text(report)
    assert re.findall(r"» \d+  (f\d)", shown) == [f"f{n}" for n in range(1, 6) for _ in range(4)]
    assert "and 70 more survivors; --show-all" in shown
    assert text(report, everything=True).count("«") == 90


def test_skipped_tests_are_listed():
    assert "\n  t.py::test_flaky\n" in text(mixed() | {"skippedTests": ["t.py::test_flaky"]})


def test_github_and_junit_raise_only_logic_survivors(github):
    commands, summary = github(mixed())
    assert re.findall(r"::(\w+) file=lib.py,line=(\d+)", commands) == [
        ("warning", line) for line in ("5", "1", "10")
    ]
    assert "faultbook accept keen:op:3" in commands
    marks = ["keen:op:3", "dull:op:1", "| idle |", "<details>", "keen:op:4", "</details>"]
    assert sorted(marks, key=summary.index) == marks
    top = junit(mixed())
    assert [top.get(name) for name in ("tests", "failures", "skipped")] == ["8", "6", "1"]
    assert top.find(".//testcase[@name='keen:op:4']/skipped") is not None
    assert "t.py::test_a" in top.find(".//testcase[@name='keen:op:3']/failure").text


def test_new_survivors_are_errors_on_their_lines_reached_or_not(github):
    mutants = [
        mutant("f:op:1", 1),
        mutant("f:op:2", 2, "NoCoverage"),
        mutant("f:op:3", 3, kind="typing"),
    ]
    report = report_of([mutant | {"new": True} for mutant in mutants], total=50, failOnNew=True)
    assert re.findall(r"::(\w+) file=lib.py,line=(\d+)", github(report)[0]) == [
        ("error", "1"),
        ("error", "2"),
    ]
    shown = text(report)
    assert shown.startswith("2 logic survivors on changed lines, so --fail-on-new fails")
    assert "f:op:2 (not reached)" in shown and "\nFAILED  3 of 50 mutants" in shown


def test_a_pull_request_without_new_survivors_is_said_to_pass():
    report = report_of([mutant("f:op:1", 1, "Killed") | {"new": True}], total=50, failOnNew=True)
    assert text(report).startswith("PASSED  1 of 50 mutants")


def test_the_site_needs_no_record_and_leads_with_logic_survivors(site):
    front, page = site(mixed())
    for html in (front, page):
        marks = ["3 logic survivors", ">keen<", ">dull<", ">idle<", '<details id="other-kinds">']
        assert sorted(marks, key=html.index) == marks
        assert html.count(">idle<") == 1 and "partial" not in html and "Archive" not in html
    assert "faultbook strengthen --source &#39;my lib.py&#39; --mutant dull:op:1" in page


@pytest.mark.parametrize("cause", ["sample", "focus"])
def test_no_output_gives_a_partial_score_as_the_files(cause, github, site):
    mutants = [mutant(f"f:op:{n}", n, "Killed" if n % 2 else "Survived") for n in range(1, 11)]
    if cause == "sample":
        report = report_of(mutants, total=11, sampled=True)
    else:
        report = report_of([*mutants, mutant("f:op:11", 11, "Ignored", kind="message")])
    shown, (_, summary), (front, page) = text(report), github(report), site(report)
    for output in (shown, summary, front, page):
        assert "partial score" in output and "10 of 11 mutants" in output
        assert not re.search("1 equivalent|accepted as equivalent|mutation score", output)
    for output in (shown, summary, front):
        assert ("95% confidence" in output) == (cause == "sample")
    assert "| lib.py | 50.0% (partial: 10 of 11 mutants" in summary
    assert "partial" in junit(report).find(".//property[@name='score']").get("value")


def test_results_without_a_scope_stay_partial_until_every_mutant_has_run(tmp_path):
    def remembered(report):
        joining.remember(Project(tmp_path), report)
        return stryker.latest(Project(tmp_path))

    first = remembered(report_of([mutant("f:op:1", 1, new=True)], total=2, sampled=True))
    assert first["partial"] and "interval" not in first and not stryker.new_survivors(first)
    assert not remembered(report_of([mutant("f:op:2", 2, "Killed")], total=2))["partial"]
    last = remembered(report_of([mutant("f:op:1", 1), mutant("f:op:2", 2, "Ignored")]))
    assert (last["partial"], last["score"]) == (False, 50)
    assert last["files"]["lib.py"]["arguments"] == ARGUMENTS


def with_file(report, key, mutants, total):
    report["files"][key] = report["files"]["lib.py"] | {"mutants": mutants, "totalMutants": total}
    return stryker.finish(report)


def test_a_files_few_verdicts_come_with_their_interval_and_the_worst_file_is_first(github, site):
    mutants = [mutant(f"f:op:{n}", n, "Killed" if n % 2 else "Survived") for n in range(1, 11)]
    report = report_of(mutants, total=100, sampled=True)
    with_file(report, "a.py", [mutant("g:op:1", 1, "Killed")], 10)
    with_file(report, "b.py", [], 5)
    assert report["files"]["a.py"]["score"] == 100 and report["files"]["a.py"]["interval"][0] < 25
    shown, (_, summary), (front, _) = text(report), github(report), site(report)
    for output in (shown, summary):
        assert "100.0% (partial: 1 of 10 mutants; all: 20.6% to 100.0%)" in output
        assert output.index("50.0% (partial") < output.index("100.0% (partial")
    files = re.sub("<[^>]*>", "", front[front.index("Files, the worst first") :])
    assert re.search(
        r"(?s)lib.py.*50.0% \S+ to .*a.py.*100.0% 20.6% to 100.0%.*b.py.*Not run", files
    )
    assert all("11 of 115 mutants" in output for output in (shown, summary, front))
    assert "20.6% to" in junit(report).find("*[@name='a.py']//property").get("value")


def test_a_sample_that_is_too_small_has_no_score_anywhere_and_pending_is_no_verdict(github, site):
    mutants = [mutant("f:op:1", 1, "Killed"), mutant("f:op:2", 2, "Pending")]
    report = report_of(mutants, total=50, sampled=True)
    top, (_, summary) = junit(report), github(report)
    assert report["score"] is report["files"]["lib.py"]["score"] is None
    for output in (text(report), summary, *site(report)):
        assert not re.search(r"\d\.\d%", re.sub("<[^>]*>", "", output))
        assert "1 of 50 mutants" in output and "pending" in output
    assert top.find(".//property").get("value") == "no score (partial: 1 of 50 mutants)"
    assert [top.get(name) for name in ("failures", "skipped")] == ["0", "2"]
    assert "left out 48 mutants" in top.findall(".//skipped")[-1].get("message")


def test_a_file_that_could_not_be_mutated_is_named_in_every_output(github, site):
    report = stryker.finish(mixed() | {"leftOut": {"fast.py": "it is compiled"}})
    xml = ElementTree.tostring(junit(report), encoding="unicode")
    for output in (text(report), github(report)[1], site(report)[0], xml):
        assert "fast.py is left out: it is compiled" in output and "partial" in output


def test_hostile_text_stays_text(hostile, github, site):
    fields = {"replacement": hostile, "coveredBy": [hostile]}
    report = report_of([mutant(hostile, 1, **fields), mutant("f:op:2", 2, kind=hostile, **fields)])
    report["skippedTests"] = report["config"]["arguments"] = [hostile]
    commands, summary = github(report)
    for output in (text(report, other_kinds=True), text(report, each_mutant=True), commands):
        assert not re.search(r"[\x00-\x09\x0b-\x1f\u202e]|##\[|^\s*::error::", output, re.MULTILINE)
    assert hostile[:40] in junit(report).find(".//failure").text
    assert not any("<script>alert" in output for output in (summary, *site(report)))


def test_shards_merge_into_a_whole_junit_and_the_offered_command_runs(project):
    project.write("lib.py", KENNEL)
    project.write("tests/test_lib.py", "import lib\ndef test_legs(): assert lib.legs(0) == 0\n")
    suite = ("--source", "lib.py", "--tests", "tests", "--operators", "mutmut", "-j1")
    for part in "12":
        arguments = ("--shard", f"{part}/2", "--json", f"{part}.json")
        assert "partial score" in project.run("mutate", *suite, *arguments, env=NO_PLUGINS).stdout
    merged = project.run("merge", "1.json", "2.json", "--junit", "j.xml", code=0).stdout
    assert "partial" not in merged + (project.root / "j.xml").read_text(encoding="utf-8")
    assert ElementTree.parse(project.root / "j.xml").getroot().get("failures") == "3"
    rerun = shlex.split(re.search(r"faultbook (mutate .*)", merged)[1])
    shown = project.run(*rerun, "--junit", "j.xml", env=NO_PLUGINS, code=0).stdout
    assert "  -     return dogs * 4" in shown and "tests/test_lib.py::test_legs" in shown
    assert ElementTree.parse(project.root / "j.xml").getroot().get("failures") == "1"


def test_a_long_change_is_cut_so_that_the_difference_shows():
    call = "connect(host_of_the_depot, port_of_the_depot, {}, user_of_the_depot, key_of_the_depot)"
    inner = Splice("", call.format("timeout"), call.format("None"), "").brief()
    assert (inner.old, inner.new) == ("timeout", "None")
    outer = Splice("if ", call, f"({call}) and False", ":").brief()
    assert outer.new.startswith("(connect(") and outer.new.endswith(") and False")
    assert len(outer.new) < len(call)

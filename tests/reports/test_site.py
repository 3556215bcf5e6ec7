"""`faultbook report`: what the folder holds."""

import hashlib
import json
import re
import zipfile
from html import unescape
from urllib.parse import urlsplit

import pytest

from support import DOUBLE, record


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def text_of(page):
    return unescape(re.sub("<[^>]*>", "", page.read_text(encoding="utf-8")))


def test_a_case_page_has_its_story_and_its_provenance(catalogue):
    folder = catalogue.site / "case/CLAMP-1"
    data = json.loads((folder / "case.json").read_text(encoding="utf-8"))
    case, result, text = data["record"], data["result"], text_of(folder / "index.html")
    prose = [case[name] for name in ("symptom", "root_cause", "why_it_matters", "scope")]
    facts = [data["python"], data["recorded_at"], result["digest"], "Keep x under the top."]
    for wanted in [*prose, *facts, "One is not always enough.", "clamp(9, 2)", "raises ValueError"]:
        assert wanted in text
    assert len(result["runs"]) == 6
    with zipfile.ZipFile(folder / "source.zip") as bundle:
        for run in result["runs"]:
            name = data["sources"][run["implementation"]][0]["download"]
            assert bundle.read(name) == (folder / name).read_bytes()
            assert hashlib.sha256(bundle.read(name)).hexdigest() == run["sha256"]
            assert run["sha256"] in text


def test_a_red_gate_gets_its_site_with_the_reasons(catalogue):
    assert "stale-edit" in catalogue.first.stdout
    assert "stale-edit" in text_of(catalogue.site / "case/STALE-1/index.html")
    [page] = catalogue.site.glob("case/*unreadable*/index.html")
    assert "cases/unreadable.yaml:2" in text_of(page)
    assert "The repair is withheld" in text_of(catalogue.site / "case/HELD-1/index.html")


def test_every_link_leads_to_something_in_the_site(catalogue):
    for page in catalogue.site.rglob("*.html"):
        html = page.read_text(encoding="utf-8")
        assert not re.search("[\x00-\x08\x0b-\x1f\u202e]", html)
        for link in re.findall(r' (?:href|src)="(?!data:)([^"]*)"', html):
            parts = urlsplit(unescape(link))
            target = (page.parent / parts.path).resolve() if parts.path else page
            assert target.is_file() and target.is_relative_to(catalogue.site), (page, link)
            if parts.fragment:
                there = target.read_text(encoding="utf-8")
                assert there.count(f' id="{parts.fragment}"') == 1, (page, link)
    assert {path.name for path in catalogue.root.iterdir()} == {"cases", "site", ".faultbook"}


def test_an_open_site_over_a_full_one_keeps_no_repair_and_spares_other_files(own_catalogue):
    site = own_catalogue.root / "site"
    mine = {"CNAME": b"mine", "case/CLAMP-1/notes.txt": b"mine too"}
    for name, data in mine.items():
        (site / name).write_bytes(data)
    own_catalogue.write("site/.site.999999999-0123abcd.faultbook-draft/left.py", "SECRET")
    assert b"SECRET" in contents(site)["case/CLAMP-1/index.html"]
    result = own_catalogue.run(
        "report", "--out", "site", "--tier", "open", "--no-leak-free", "--json", "-", code=2
    )
    assert result.json["cases"] == 4
    assert "STALE-1 is left out of the open tier" in result.stderr
    files = contents(site)
    assert mine.items() <= files.items()
    assert not [name for name in files if "mutation" in name or "repair" in name]
    assert not (site / "mutation").exists() and not (site / "case/STALE-1").exists()
    with zipfile.ZipFile(site / "case/CLAMP-1/source.zip") as bundle:
        files |= {name: bundle.read(name) for name in bundle.namelist()}
    repair = hashlib.sha256(DOUBLE.encode()).hexdigest().encode()
    assert not [name for name, data in files.items() if b"SECRET" in data or repair in data]
    assert "x - 1" in text_of(site / "case/CLAMP-1/index.html")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("case/T-2/index.html", "no report wrote this"),
        ("case/T-2", "needs a folder of its own"),
        ("case/T-1/repair.py", "has changed since a report wrote it"),
        (".faultbook-site", "not the list of a report's files"),
    ],
)
def test_a_file_in_the_way_stops_the_report_and_nothing_changes(project, name, cause):
    project.case()
    project.run("report", "--out", "site", code=0)
    project.case(id="T-2")
    victim = project.write("victim", "mine")
    project.write(f"site/{name}", f"{hashlib.sha256(b'mine').hexdigest()}  ../victim\n")
    before = contents(project.root / "site")
    result = project.run(
        "report", "--out", "site", "--tier", "open", "--no-leak-free", "-j1", code=2
    )
    assert name in result.stderr and cause in result.stderr
    assert contents(project.root / "site") == before and victim.exists()


def test_selectors_choose_the_pages_and_the_gates_cache_is_shared(project, tmp_path):
    project.write("cases/one.yaml", record(id="a"))
    project.write("cases/two.yaml", record(id="A"))
    project.case(id="B")
    project.run("report", "a", "A", "--out", tmp_path / "site", "-j1", code=0)
    folders = [path.name.lower() for path in (tmp_path / "site/case").iterdir()]
    assert len(set(folders)) == 2 and "b" not in folders
    assert "2 cached" in project.run("check", "-j1", code=0).stdout


def test_the_grid_repeats_a_check_only_where_its_outcome_depends_on_the_variant(project):
    tiring = "seen = []\ndef f(x):\n    seen.append(x)\n    return x * 2 + len(seen) // 2\n"
    variants = [["zero", "three"], ["zero", "three"], ["three", "zero"]]
    project.case(failure={"source": tiring}, variants=variants)
    project.run("report", "--out", "site", code=0)
    text = "".join(text_of(project.root / "site/case/T-1/index.html").split())
    assert "zero1,2✓✓three1,2✕✓three3✓✓zero3✕✓" in text


def test_live_code_shows_each_changed_file_and_named_mutants(project):
    project.write(
        "gain.py",
        "import pathlib\ndef f(x):\n"
        "    return x * len(pathlib.Path(__file__).with_name('gain.xml').read_text())\n",
    )
    project.write("gain.xml", "<a/>")
    project.case(
        checks={"three": {"args": [3], "expect": 12}},
        repair={"file": "gain.py"},
        failure={"edits": [{"file": "gain.xml", "old": "<a/>", "new": "<arm/>"}]},
    )
    edit = {"edits": [{"old": "x *", "new": "x +"}]}
    project.write("mutants/gain.yaml", {"format": 1, "file": "gain.py", "mutants": {"sum": edit}})
    project.run("report", "--out", "site", "-j1", code=0)
    folder = project.root / "site/case/T-1"
    assert "<arm/>\n<a/>" in text_of(folder / "index.html")
    assert (folder / "other-1-failure.txt").read_text() == "<arm/>"
    assert "Caught by three" in text_of(project.root / "site/mutation/index.html")


def test_stale_mutation_results_count_as_mutated_only_if_they_are_named(own_catalogue):
    record_file = own_catalogue.root / "cases/CLAMP-1.yaml"
    record_file.write_bytes(record_file.read_bytes().replace(b"x > 100", b"x > 200"))
    arguments = ("report", "CLAMP-1", "--out", "site", "--json", "-")
    result = own_catalogue.run(*arguments, code=0)
    assert result.json["mutated"] == [] and "has changed since it was mutated" in result.stderr
    assert "Out of date" in text_of(own_catalogue.root / "site/mutation/index.html")
    result = own_catalogue.run(*arguments, "--mutation", ".faultbook/mutation.json", code=0)
    assert result.json["mutated"] == ["CLAMP-1/repair.py"]
    text = text_of(own_catalogue.root / "site/mutation/index.html")
    assert "Out of date" in text and "%" not in text


def test_a_repair_that_fails_is_not_mutated_but_is_shown(project):
    project.case(checks={"three": {"args": [3], "expect": 7}})
    result = project.run("report", "--mutate", "--out", "site", "-j1", code=1)
    assert "the mutation was not run" in result.stderr
    assert "repair-fails" in text_of(project.root / "site/case/T-1/index.html")


@pytest.mark.parametrize(
    ("text", "tier", "cause"),
    [
        ('{"files": {}}', "full", "m.json: the file must be a report of `mine --json`"),
        ('{"format": 1, "commits": [{"status": "x"}]}', "full", "commits[0].status must be one of"),
        ('{"format": 1, "commits": []}', "open", "since it shows the fixes"),
    ],
)
def test_a_report_of_mine_that_cannot_be_shown_is_refused(project, text, tier, cause):
    project.write("m.json", text)
    result = project.run("report", "--out", "site", "--mine", "m.json", "--tier", tier, code=2)
    assert cause in result.stderr and not (project.root / "site").exists()


@pytest.mark.parametrize(
    ("tier", "cause"), [("full", "must be a report of `review --json`"), ("open", "shows the code")]
)
def test_a_report_of_review_that_cannot_be_shown_is_refused(project, tier, cause):
    project.write("r.json", '{"format": 1, "commits": []}')
    result = project.run("report", "--out", "site", "--review", "r.json", "--tier", tier, code=2)
    assert cause in result.stderr and not (project.root / "site").exists()


def test_a_bad_mutation_report_is_refused_by_its_place(project):
    project.case()
    project.write("m.json", '{"files": {"a.py": {"source": "", "mutants": [{"status": 1}]}}}')
    result = project.run("report", "--out", "site", "--mutation", "m.json", code=2)
    assert "m.json: files.a.py.mutants[0].status must be text" in result.stderr
    assert not (project.root / "site").exists()

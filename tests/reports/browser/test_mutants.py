"""The mutation pages: what the results are worth, and what to do about them."""

import json
import shlex
import shutil

import pytest

from support import Project


@pytest.fixture(scope="session")
def later(catalogue, tmp_path_factory):
    """Sites of a run of one mutant, of code that was edited since, and of a run that failed."""
    project = Project(shutil.copytree(catalogue.root, tmp_path_factory.mktemp("later") / "copy"))
    results = json.loads((project.root / ".faultbook/mutation.json").read_text())
    mutants = results["files"]["CLAMP-1/repair.py"]["mutants"]
    killed = next(mutant["id"] for mutant in mutants if mutant["status"] == "Killed")
    report = ("report", "CLAMP-1", "-j1", "--out")
    project.run("mutate", "CLAMP-1", "--mutant", killed, "--matrix", "--json", "one.json", "-j1")
    project.run(*report, "partial", "--mutation", "one.json", code=0)
    record = project.root / "cases/CLAMP-1.yaml"
    record.write_bytes(record.read_bytes().replace(b"x > 100", b"x > 200"))
    project.run(*report, "edited", code=0)
    record.write_bytes(record.read_bytes().replace(b"x > 200", b"x > 0"))
    project.run(*report, "failed", "--mutate", code=1)
    return project.root


def test_a_run_of_a_few_mutants_is_partial_and_gives_the_file_no_score(tab, later):
    tab.open(later / "partial", "mutation/index.html")
    assert tab.text(".figures dd") == tab.text(".files .score") == "Partial"
    tab.click(".files a")
    assert tab.text(".figures dd") == "Partial" and "%" not in tab.text(".figures")
    assert "spare" not in tab.text("#matrix") and "Not every mutant" in tab.text("#matrix")


def test_results_for_code_that_has_changed_are_out_of_date(tab, later):
    tab.open(later / "edited", "mutation/index.html")
    assert tab.text("#outdated h2") == "Out of date" and "%" not in tab.text("main")
    tab.click("#outdated a")
    assert tab.on_screen("#outdated") and not tab.texts(".figures")


def test_a_mutation_that_failed_says_so_and_why(tab, later):
    for page in ("index.html", "mutation/index.html"):
        tab.open(later / "failed", page)
        assert tab.text("#mutation-failure h2") == "The mutation run failed"
        assert "CLAMP-1" in tab.text("#mutation-failure p") and tab.on_screen("#mutation-failure")


def test_a_survivor_leads_to_its_line_its_witness_and_its_case(tab, catalogue, hostile):
    tab.open(catalogue.site, "case/CLAMP-1/index.html")
    tab.follow("Mutants of this repair")
    assert tab.text("#its-cases li") == "CLAMP-1 The top is ignored"
    assert not tab.texts(".witness")
    tab.click("#survivors a:has(.badge.good)")
    survivor = "#L4 .mutant:target"
    assert tab.on_screen(f"{survivor} .diff")
    assert tab.texts(f"{survivor} .diff mark") == ["100", "101"]
    witness = tab.text(f"{survivor} .witness")
    assert "clamp(101, 0)" in witness and hostile[:60] in witness
    rerun, strengthen, accept = map(shlex.split, tab.texts(f"{survivor} .command"))
    assert catalogue.witnessed["id"] in {*rerun} & {*strengthen} & {*accept}
    for link in (f"{survivor} .witness a", "#its-cases a"):
        tab.click(link)
        assert tab.text("h1") == "The top is ignored"
        tab.driver.back()


def test_the_command_beside_a_survivor_runs_it_again(tab, catalogue, own_catalogue):
    tab.open(catalogue.site, "mutation/index.html")
    tab.click("#survivors a")
    command = shlex.split(tab.text(".mutant:target .command"))
    assert "1 survived" in own_catalogue.run(*command[1:], "-j1", code=0).stdout


def test_the_kill_matrix_says_which_checks_can_go_and_sorts(tab, catalogue):
    def column(number):
        return tab.texts(f"#checks tr > :nth-child({number})")

    tab.open(catalogue.site, "mutation/index.html")
    tab.click(".files a")
    needed = {name for name, role in zip(column(1), column(4), strict=True) if role == "needed"}
    assert f"It takes {len(needed)} of 4 checks" in tab.text("#conclusion") and len(needed) < 4
    results = json.loads((catalogue.root / ".faultbook/mutation.json").read_text())
    killers = [mutant["killedBy"] for mutant in results["files"]["CLAMP-1/repair.py"]["mutants"]]
    assert all(needed & set(checks) for checks in killers if checks)
    tab.click(".heat thead th:nth-child(1) button")
    assert column(1) == sorted(column(1))
    tab.click(".heat thead th:nth-child(2) button")
    kills = list(map(int, column(2)))
    assert kills == sorted(kills, reverse=True) != kills[::-1]
    tab.click(".heat thead th:nth-child(2) button")
    assert list(map(int, column(2))) == kills[::-1]


def test_on_a_phone_survivors_and_the_matrix_have_the_whole_width(tab, catalogue):
    tab.resize(390, 800)
    tab.open(catalogue.site, "mutation/index.html")
    assert tab.find("#survivors .swap").rect["width"] > 300
    tab.click(".files a")
    assert tab.run("const box = arguments[0]; return box.scrollWidth", tab.find(".tall")) < 390
    assert tab.find("#checks th").rect["width"] > 150
    assert tab.texts(".heat thead th") == ["Check", "Kills", "Alone", "Role"]

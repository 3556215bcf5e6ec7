"""The front page: the gate's verdict, the search and the filters."""

import shutil

import pytest
from selenium.webdriver import Keys

from faultbook.reports.site.archive import Archive, Listing
from support import DOUBLE, Project

LISTED, SEARCH = "#cases .id", "[name=q]"


@pytest.fixture(scope="session")
def uncaught(tmp_path_factory):
    """Its case is verified, but no check catches its named mutant."""
    project = Project(tmp_path_factory.mktemp("named"))
    project.write("double.py", DOUBLE)
    project.case(repair={"file": "double.py"}, failure={"edits": [{"old": "* 2", "new": "* x"}]})
    mutants = {"unsigned": {"edits": [{"old": "x * 2", "new": "abs(x) * 2"}]}}
    project.write("mutants/double.yaml", {"format": 1, "file": "double.py", "mutants": mutants})
    project.run("report", "--out", "site", "-j1", code=1)
    return project.root / "site"


def test_a_named_mutant_alone_makes_the_gate_red_on_every_page(tab, uncaught):
    tab.open(uncaught, "case/T-1/index.html")
    assert tab.text("#gate-badge.bad") == "gate failed"
    tab.click("#gate-badge")
    assert tab.text("#gate h2") == "The gate failed" and tab.on_screen("#gate")
    assert "0 of 1 named mutant verified" in tab.text("#gate")
    assert "unsigned:" in tab.text("#gate .changed")
    assert tab.text("#gate .command") == "faultbook check mutants/double.yaml"


def test_search_and_filters_narrow_the_list_and_are_kept_in_the_address(tab, catalogue):
    tab.open(catalogue.site)
    assert len(tab.texts(LISTED)) == 6
    tab.find(SEARCH).send_keys("OVERSHOOTS cafe")
    assert tab.texts(LISTED) == ["CLAMP-1"]
    tab.click("#clear")
    assert tab.text("#count") == "6 cases"
    tab.find(SEARCH).send_keys("doubling")
    tab.choose("#family", "Tests")
    assert tab.texts(LISTED) == ["DOUBLE-1", "HELD-1", "STALE-1"]
    tab.choose("#verdict", "violated")
    assert tab.driver.current_url.endswith("?q=doubling&family=Tests&verdict=violated")
    tab.driver.refresh()
    assert tab.texts(LISTED) == ["STALE-1"]
    tab.choose("#group", "clamps")
    assert tab.text("#cases") == "No case matches."
    tab.open(catalogue.site, "index.html?family=Gone")
    assert tab.texts(LISTED) == []


def test_every_count_follows_the_filter(tab, catalogue):
    def option(name, value):
        return tab.find(f"#{name} [value='{value}']").get_property("textContent")

    tab.open(catalogue.site)
    assert option("verdict", "verified") == "verified (2)"
    tab.choose("#family", "Tests")
    assert option("verdict", "verified") == "verified (1)"
    assert option("family", "Limits & bounds") == "Limits & bounds (1)"
    assert tab.text("#figures dd") == "3" and tab.text("#figures .invalid dd") == "0"
    tab.click("#figures .verified a")
    assert tab.texts(LISTED) == ["DOUBLE-1"] and option("family", "Tests") == "Tests (1)"


def test_the_keyboard_alone_opens_a_case_and_back_keeps_the_search(tab, catalogue):
    tab.open(catalogue.site)
    tab.press("/clamp", Keys.ENTER, Keys.ENTER)
    tab.until(lambda: tab.texts("h1") == ["The top is ignored"])
    tab.driver.back()
    assert tab.find(SEARCH).get_property("value") == "clamp"
    assert tab.texts(LISTED) == ["CLAMP-1"]


def test_an_archive_of_20000_cases_holds_one_page_of_rows(tab, catalogue, tmp_path):
    site = shutil.copytree(catalogue.site, tmp_path / "site")
    archive = Archive()
    for n in range(20_000):
        archive.add(Listing("x", f"N-{n:05}", "Title", f"F{n % 2}", "", "verified", ""))
    (site / "assets/cases.js").write_bytes(b"".join(archive.script()))
    archive.close()
    tab.open(site, "index.html?family=F1&page=99")
    tab.click("#next")
    assert tab.texts(LISTED) == [f"N-{n}" for n in range(19_801, 20_000, 2)]
    assert tab.driver.current_url.endswith("page=100")
    tab.find(SEARCH).send_keys("12345")
    assert tab.text("#count") == "1 of 20,000 cases"

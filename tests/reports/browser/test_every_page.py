"""The page of past bugs, and what holds for every kind of page."""

from importlib.resources import files

import pytest

from history_support import SOURCE, Depot

AXE = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")
OPEN_ALL = "document.querySelectorAll('details').forEach(each => each.open = true)"
VIOLATIONS = """
const {violations} = await axe.run({preload: false, resultTypes: ["violations"]});
return violations.flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html}`));
"""
PAGES = {
    "catalogue": [
        "index.html",
        "all.html",
        "case/CLAMP-1/index.html",
        "case/HELD-1/index.html",
        "case/*EVIL*/index.html",
        "case/*unreadable*/index.html",
        "mutation/index.html",
        "mutation/file-*.html",
    ],
    "mined": ["index.html"],
    "reviewed": ["index.html"],
}


@pytest.fixture(scope="session")
def mined(tmp_path_factory):
    """A library with no records, and the site of its history."""
    depot = Depot(tmp_path_factory.mktemp("depot"))
    depot.fix_shelf("Fix a <b>shelf</b> that took one item too many")
    depot.fix_crates()
    depot.run("mine", "--json", "mine.json", "-j1", code=0)
    depot.run("report", "--mine", "mine.json", "--out", "site", code=0)
    depot.site = depot.root / "site"
    return depot


@pytest.fixture(scope="session")
def reviewed(tmp_path_factory):
    """The site of a change that undoes a fix, which was edited again after its review."""
    depot = Depot(tmp_path_factory.mktemp("change"))
    depot.fix_crates()
    depot.edit(SOURCE, "-(-bottles // size)", "bottles // size")
    depot.run("review", "--base", "HEAD", "--json", "review.json", "-j1", code=1)
    depot.append(SOURCE, "LIMIT = 9\n")
    depot.run("report", "--review", "review.json", "--out", "site", code=0)
    depot.site = depot.root / "site"
    return depot


def test_a_review_leads_with_what_blocks_and_says_that_the_code_has_moved_on(tab, reviewed):
    tab.open(reviewed.site)
    assert tab.texts(".masthead nav a") == ["Review"] and SOURCE in tab.text("#outdated")
    assert tab.text("#blocking .badge") == "bug-returned" and tab.on_screen("#blocking h3")
    assert tab.text("#blocking ins").strip() == "return bottles // size"
    assert "faultbook accept" in tab.text("#blocking dl") and "`" not in tab.text("#blocking")


def test_past_bugs_lead_with_those_that_could_come_back(tab, mined):
    tab.open(mined.site)
    assert "The tests missed 1 of 2" in tab.text(".lede")
    assert tab.texts(".masthead nav a") == ["Past bugs"]
    assert "loose bottles" in tab.text("#unguarded h3") and tab.on_screen("#unguarded ins")
    assert tab.text("#unguarded ins").strip() == "return bottles // size"
    assert tab.find("#unguarded ins").get_attribute("data-n") == "3"
    assert "assert crates(" in tab.text("#unguarded pre")
    assert "<b>shelf</b>" in tab.text("#guarded summary")
    assert "Caught by test_a_full_shelf_refuses" in tab.text("#guarded li")
    tab.click("#guarded summary")
    assert "> self.room" in tab.text("#guarded ins")


@pytest.mark.parametrize(("site", "page"), [(site, page) for site in PAGES for page in PAGES[site]])
def test_a_page_passes_axe_and_fits_a_phone(tab, request, site, page):
    folder = request.getfixturevalue(site).site
    [file] = folder.glob(page)
    tab.open(folder, file.relative_to(folder).as_posix())
    tab.run(OPEN_ALL)
    assert tab.run(f"{AXE};\nreturn (async () => {{{VIOLATIONS}}})()") == []
    tab.resize(340, 700)
    assert tab.run("return document.documentElement.scrollWidth") <= 340


def test_the_colours_follow_the_systems_setting(tab, catalogue):
    tab.open(catalogue.site)
    colour = tab.run("return getComputedStyle(document.body).backgroundColor")
    assert colour == {"chrome": "rgb(250, 248, 244)", "firefox": "rgb(22, 21, 20)"}[tab.driver.name]

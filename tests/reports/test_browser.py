"""The site in a real browser, opened from its files."""

import shutil

import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
expect = playwright.expect
expect.set_options(timeout=30_000)  # for a busy machine

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        pytest.skip(f"none of {', '.join(BROWSERS)} is on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture(scope="module")
def tab(browser, catalogue):
    page, faults = browser.new_page(), []
    inside = f"{catalogue.site.as_uri()}/"
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("request", lambda each: each.url.startswith(inside) or faults.append(each.url))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    return page, faults


@pytest.fixture
def visit(tab, catalogue):
    """Opens a page of the site. Any console message or outside request fails the test."""
    page, faults = tab
    faults.clear()
    page.set_viewport_size({"width": 1100, "height": 700})

    def go(address):
        page.goto(f"{catalogue.site.as_uri()}/{address}")
        return page

    yield go
    assert faults == []


def listed(page):
    return page.locator("#cases .id")


def test_search_and_filters_narrow_the_list_and_are_kept_in_the_address(visit):
    page = visit("index.html")
    expect(listed(page)).to_have_count(6)
    page.get_by_label("Search").fill("OVERSHOOTS cafe")
    expect(listed(page)).to_have_text(["CLAMP-1"])
    page.get_by_label("Search").fill("doubling")
    page.get_by_label("Family").select_option("Tests")
    expect(listed(page)).to_have_text(["DOUBLE-1", "HELD-1", "STALE-1"])
    page.get_by_label("Verdict").select_option("violated")
    assert page.url.endswith("?q=doubling&family=Tests&verdict=violated")
    page.reload()
    expect(listed(page)).to_have_text(["STALE-1"])
    page.get_by_label("Group").select_option("clamps")
    expect(page.locator("#cases")).to_have_text("No case matches.")
    page.get_by_role("button", name="Clear").click()
    expect(page.get_by_role("status")).to_have_text("6 cases")
    expect(listed(visit("index.html?family=Gone"))).to_have_count(0)


def test_the_keyboard_alone_opens_a_case_and_back_keeps_the_search(visit):
    page = visit("index.html")
    page.keyboard.type("/clamp\n\n")
    expect(page.locator("h1")).to_have_text("The top is ignored")
    page.get_by_role("button", name="Variant 2").press("Space")
    expect(page.locator("#failure .run:visible")).to_contain_text("far above")
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("clamp")
    expect(listed(page)).to_have_text(["CLAMP-1"])


def test_a_case_shows_its_change_and_switches_variant(visit):
    page = visit("case/CLAMP-1/index.html")
    expect(page.locator("figure").first.locator("ins")).to_contain_text("min(x, top)")
    expect(page.locator("#failure .source .code")).to_be_hidden()
    expect(page.locator("#failure .run:visible mark")).to_have_text(["7", "5"])
    page.get_by_role("button", name="Variant 2").click()
    page.reload()
    expect(page.locator("#failure .run:visible mark")).to_have_text(["9", "2"])
    expect(page.locator(".run:visible .badge")).to_have_text(["exit 1", "exit 1", "exit 0"])
    expect(page.locator("#grid .cell")).to_have_text(list("✓✕✓✕✕✓✓✓✓✕✕✓"))
    page.locator("#grid .cell").nth(1).click()
    expect(page.locator("#attempt-one-less tr:target")).to_be_in_viewport()
    expect(page.locator("tr:target .actual")).to_have_text("[0, '', False]")
    page.get_by_role("button", name="All variants").click()
    expect(page.locator(".run:visible")).to_have_count(6)
    page.get_by_role("link", name="Limits & bounds").click()
    expect(listed(page)).to_have_text(["CLAMP-1"])


def test_a_survivor_leads_to_its_line_its_witness_and_its_case(visit, catalogue, hostile):
    page = visit("case/CLAMP-1/index.html")
    page.get_by_role("link", name="Mutants of this repair").click()
    expect(page.locator("#source .mutant")).to_have_count(len(catalogue.survivors))
    expect(page.locator(".witness")).to_be_hidden()
    page.locator("#survivors a", has_text="witness").click()
    survivor = page.locator("#L4 .mutant:target")
    expect(survivor).to_be_in_viewport()
    expect(survivor.locator(".diff mark")).to_have_text(["100", "101"])
    expect(survivor.locator(".witness")).to_contain_text("clamp(101, 0)")
    expect(survivor.locator(".witness")).to_contain_text(hostile[:60])
    expect(page.locator(".heat tbody th")).to_have_count(5)
    survivor.get_by_role("link", name="CLAMP-1").click()
    expect(page.locator("h1")).to_have_text("The top is ignored")


def test_hostile_text_stays_text(visit, hostile):
    page = visit("index.html?q=forged")
    expect(page.locator("#cases b")).to_contain_text(hostile[:60])
    page.locator("#cases a").click()
    for place in ("h1", ".lede", "#grid tbody th", "#failure .actual", ".why", ".problems"):
        expect(page.locator(place)).to_contain_text(hostile[:30])
    expect(page.locator("h1")).to_contain_text(r"[red]rich[/red] \x1b[31m\x00\x07\u202e")
    expect(page.locator("body img, body script")).to_have_count(0)
    page.locator(".eyebrow a").first.click()
    expect(listed(page)).to_have_text(["../<b>EVIL,1:"])


def test_every_page_fits_a_phone_in_light_and_dark(visit, catalogue):
    colours = set()
    for at, file in enumerate(sorted(catalogue.site.rglob("*.html"))):
        page = visit(file.relative_to(catalogue.site).as_posix())
        page.set_viewport_size({"width": 340, "height": 700})
        page.emulate_media(color_scheme="dark" if at % 2 else "light")
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, file
        colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(colours) == 2


def test_an_archive_of_20000_cases_holds_one_page_of_rows(browser, catalogue, tmp_path):
    from faultbook.reports.site.archive import Archive, Listing

    site = shutil.copytree(catalogue.site, tmp_path / "site")
    archive = Archive()
    for n in range(20_000):
        archive.add(Listing("x", f"N-{n:05}", "Title", f"F{n % 2}", "", "verified", ""))
    (site / "assets/cases.js").write_bytes(b"".join(archive.script()))
    archive.close()
    with browser.new_page() as page:
        page.goto(f"{site.as_uri()}/index.html?family=F1&page=99")
        page.get_by_role("button", name="Next").click()
        expect(listed(page)).to_have_text([f"N-{n}" for n in range(19_801, 20_000, 2)])
        assert page.url.endswith("page=100")
        page.get_by_label("Search").fill("n-12345")
        expect(page.get_by_role("status")).to_have_text("1 of 20,000 cases")

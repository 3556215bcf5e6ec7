"""A case's page: what is wrong, what catches it, and what a reader can take away."""

import hashlib
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
from selenium.webdriver import Keys

from support import DOUBLE, REPOSITORY, Project, record

CLAMP = "case/CLAMP-1/index.html"
LONG = "same " * 200
GAIN = """\
import pathlib
def f(x):
    return x * len(pathlib.Path(__file__).with_name('gain.xml').read_text())
"""


@pytest.fixture(scope="session")
def works(tmp_path_factory):
    """A project with a full site in `site`, and an open one in `open`."""
    project = Project(tmp_path_factory.mktemp("works"))
    for path in ("reference/resolved_rate.py", "cases/resolved-rate/_contract.yaml"):
        project.write(path, (REPOSITORY / path).read_bytes())
    shutil.copy(next(REPOSITORY.glob("cases/*/FA-88216*.yaml")), project.root / "cases")
    project.write("gain.py", GAIN)
    project.write("gain.xml", "<a/>")
    gain = {"checks": {"three": {"args": [3], "expect": 12}}, "repair": {"file": "gain.py"}}
    edit = {"file": "gain.xml", "old": "<a/>", "new": "<arm/>"}
    project.case(id="MODEL-1", failure={"edits": [edit]}, **gain)
    project.case(id="GAIN-1", failure={"edits": [{"old": "x *", "new": "x +"}]}, **gain)
    project.case(
        id="TEXT-1",
        checks={
            "spaces": {"args": ["a   b"], "expect": "a   b!"},
            "text": {"args": [LONG], "expect": f"{LONG}!"},
            "bytes": {"args": [LONG.encode()], "expect": f"{LONG}!".encode()},
            "number": {"args": [10**400], "expect": 10**400 + 1},
        },
        repair={"source": "def f(x):\n    return x + {str: '!', bytes: b'!', int: 1}[type(x)]\n"},
        failure={"source": "def f(x):\n    return x + {str: '?', bytes: b'?', int: 2}[type(x)]\n"},
    )
    project.case(
        id="STEPS-1",
        title="`pop` loses the last entry",
        symptom="Stacks drop a box such as `<b>`.",
        contract={"statement": "A stack.", "entry": "f"},
        checks={
            "last out": {"args": [[1, 2]], "steps": [{"call": "pop", "expect": 2}]},
            "not empty": {"args": [[1]], "ensures": "len(result) == 1"},
        },
        repair={"source": "def f(x):\n    return list(x)\n"},
        failure={"source": "def f(x):\n    return x[:-1]\n"},
    )
    project.case(id="DOUBLE-1")
    project.write("back.py", DOUBLE.replace("x * 2", "x * x"))
    squared = {"edits": [{"old": "x * 2", "new": "x * x"}]}
    project.case(id="BACK-1", repair={"file": "back.py"}, failure=squared)
    project.case(id="WRONG-1", checks={"three": {"args": [3], "expect": 7}})
    project.write("cases/typo.yaml", "format: 1\nid: LOST-7\ntitle: a: b\nfamily: Tests\n")
    project.write("cases/field.yaml", record(id="LOST-8", symptoms="misspelt"))
    project.run("report", "--out", "site", "-j1", code=2)
    project.run(
        "report",
        "DOUBLE-1",
        "GAIN-1",
        "--out",
        "open",
        "--tier",
        "open",
        "--no-leak-free",
        "-j1",
        code=0,
    )
    project.site = project.root / "site"
    return project


@pytest.mark.parametrize(
    ("name", "cause", "line"),
    [
        ("WRONG-1", 'the repair fails "three"', "three:"),
        ("LOST-7", "cases/typo.yaml:3", "title: a: b"),
        ("LOST-8", "symptoms", "symptoms: misspelt"),
    ],
)
def test_a_broken_record_is_found_by_id_and_leads_with_the_cause(tab, works, name, cause, line):
    tab.open(works.site, f"index.html?q={name}")
    assert tab.texts("#cases .id") == [name]
    tab.click("#cases a")
    assert cause in tab.text(".problems .cause") and line in tab.text(".problems .changed")
    assert tab.text(".problems .command").startswith("faultbook check cases/")
    assert tab.on_screen(".problems li")


def test_the_bug_its_line_and_the_checks_that_catch_it_are_on_the_first_screen(tab, works):
    tab.open(works.site, "case/FA-88216/index.html")
    assert all(map(tab.on_screen, ("#root-cause", "figure del", "figure ins", "#catches")))
    assert "is not squared" in tab.text("#root-cause")
    assert "near singular damped" in tab.texts("#catches .chip")
    assert "well conditioned" not in tab.texts("#catches .chip")
    tab.click("#catches .chip")
    assert tab.on_screen("#failure tr.bad:target")


def test_a_case_shows_its_change_and_its_results(tab, catalogue):
    tab.open(catalogue.site, CLAMP)
    assert "min(x, top)" in tab.text("figure ins") and not tab.texts("#failure .source .code")
    assert tab.texts("#failure .run mark") == ["7", "5"]
    tab.click("#variants [value='2']")
    tab.driver.refresh()
    assert tab.texts("#failure .run mark") == ["9", "2"]
    assert tab.texts(".run .badge") == ["exit 1", "exit 1", "exit 0"]
    assert tab.texts("#grid .cell") == list("✓✕✓✕✕✓✓✓✓✕✕✓")
    tab.click("#grid .cell.bad")
    assert tab.on_screen("#attempt-one-less tr:target")
    assert tab.text("tr:target .actual") == "[0, '', False]"
    tab.click("#variants [value=all]")
    assert len(tab.texts(".run")) == 6
    tab.follow("Limits & bounds")
    assert tab.texts("#cases .id") == ["CLAMP-1"]


def test_going_back_returns_to_the_chosen_variant(tab, works):
    def shown():
        return tab.text("[aria-pressed=true]"), tab.text("#failure .run .caption b")

    tab.open(works.site, "case/FA-88216/index.html")
    tab.click("#variants [value='3']")
    tab.click("#grid [href*='-3-'][data-rows^='row-1-1-']")
    assert shown() == ("3", "Variant 3")
    tab.click("#grid a.cell:not([data-rows*='-3-'][data-rows*=' ']):not([href*='-3-'])")
    assert shown() != ("3", "Variant 3")
    tab.driver.back()
    tab.until(lambda: shown() == ("3", "Variant 3"))
    tab.follow("Archive")
    tab.driver.back()
    assert shown() == ("3", "Variant 3")


def test_spaces_are_kept_and_a_late_difference_shows(tab, works):
    tab.open(works.site, "case/TEXT-1/index.html")
    assert tab.text("#failure .call") == tab.text("#catches dd") == "f('a   b')"
    assert tab.texts("#failure .actual mark") == ["'a   b?'", "?", "?", "2"]
    assert tab.texts("#failure .expected mark") == ["'a   b!'", "!", "!", "1"]


def test_steps_and_conditions_say_which_of_them_failed(tab, works):
    tab.open(works.site, "case/STEPS-1/index.html")
    step, condition = tab.texts("#failure .actual")
    assert ".pop()" in tab.text("#failure .call") and "step 1" in step
    assert "len(result) == 1" in condition


def test_the_keyboard_skips_to_the_content_and_past_the_grid(tab, works):
    def focused():
        return tab.run("return document.activeElement.innerText")

    tab.open(works.site, "case/FA-88216/index.html")
    tab.press(Keys.TAB)
    assert focused() == "Skip to the content" and tab.on_screen(":focus")
    tab.press(Keys.ENTER, Keys.TAB)
    assert focused() == "Inverse kinematics"
    tab.find("#grid .skip").send_keys(Keys.ENTER)
    tab.press(Keys.TAB, Keys.TAB, Keys.SPACE)
    assert tab.text("#failure .run .caption b") == "Variant 2"


def test_the_downloads_of_an_edited_model_are_the_files_that_differ(tab, works):
    tab.open(works.site, "case/MODEL-1/index.html")
    assert tab.texts("#failure a[download]") == ["↓ failure-gain.xml"]
    assert tab.download("figure a[download]", "failure-gain.xml").read_text() == "<arm/>"
    assert tab.download("#repair [download$=xml]", "repair-gain.xml").read_text() == "<a/>"
    with zipfile.ZipFile(tab.download(".downloads a", "source.zip")) as bundle:
        assert bundle.read("failure/gain.xml") == b"<arm/>"
        assert bundle.read("repair/gain.xml") == b"<a/>"
    saved = tab.download("[download='case.json']", "case.json")
    assert saved.read_bytes() == (works.site / "case/MODEL-1/case.json").read_bytes()


def test_each_download_has_its_own_digest(tab, works):
    tab.open(works.site, "case/MODEL-1/index.html")
    saved = tab.download("#failure a[download]", "failure-gain.xml")
    assert tab.texts("#failure .digest") == [hashlib.sha256(saved.read_bytes()).hexdigest()]


@pytest.mark.parametrize(("name", "repair"), [("DOUBLE-1", DOUBLE), ("GAIN-1", GAIN)])
def test_try_your_own_runs_the_readers_file_with_nothing_but_the_download(
    tab, works, tmp_path, name, repair
):
    def paste(code):
        unpack, run = map(shlex.split, tab.text("#try").splitlines())
        subprocess.run([sys.executable, *unpack[1:]], cwd=tmp_path, check=True)
        works.run(*run[1:], cwd=tmp_path, code=code)

    tab.open(works.root / "open", f"case/{name}/index.html")
    shutil.copy(tab.download("#repair a[download]", "source.zip"), tmp_path)
    shutil.copy(works.root / f"open/case/{name}/failure.py", tmp_path)
    paste(code=1)
    (tmp_path / tab.text("#own-file")).write_text(repair)
    paste(code=0)


def test_tab_in_the_bar_of_variants_leaves_the_page_where_it_is(tab, works):
    tab.open(works.site, "case/FA-88216/index.html")
    tab.run("document.getElementById('repair').scrollIntoView()")
    tab.run("document.querySelector('#variants button').focus({preventScroll: true})")
    place = tab.run("return scrollY")
    tab.press(Keys.TAB, Keys.TAB)
    assert tab.text(":focus") == "3" and tab.run("return scrollY") == place > 0


def test_backticks_show_as_code(tab, works):
    tab.open(works.site, "index.html?q=STEPS-1")
    assert tab.texts("#cases code") == ["pop", "<b>"]
    tab.click("#cases a")
    assert tab.texts("h1 code, .lede code") == ["pop", "<b>"] and "`" not in tab.text(".intro")


@pytest.mark.parametrize("query", ['"last entries"', "“pops”", "boxes", "stack"])
def test_search_finds_plurals_and_ignores_quotes(tab, works, query):
    tab.open(works.site)
    tab.find("[name=q]").send_keys(query)
    assert tab.texts("#cases .id") == ["STEPS-1"]


def test_the_red_box_leads_to_a_bug_that_is_back(tab, works):
    tab.open(works.site)
    assert tab.text("#failing li") == "BACK-1 Doubling: the known bug is back"
    assert "WRONG-1" in tab.text("#failing")
    tab.click("#failing a")
    assert len(tab.texts(".problems li")) == 1 and "stale" not in tab.text("main")
    assert "the known bug is back" in tab.text(".problems .cause")
    assert tab.text(".problems .command") == "faultbook check cases/BACK-1.yaml"


def test_hostile_text_stays_text(tab, catalogue, hostile):
    tab.open(catalogue.site, "index.html?q=forged")
    assert hostile[:60] in tab.text("#cases b")
    tab.click("#cases a")
    for place in ("h1", ".lede", "#grid tbody th", "#failure .actual", ".why", ".problems"):
        assert hostile[:30] in tab.text(place)
    assert r"[red]rich[/red] \x1b[31m\x00\x07\u202e" in tab.text("h1")
    assert tab.run("return document.querySelectorAll('body img, body script').length") == 0
    tab.click(".eyebrow a")
    assert tab.texts("#cases .id") == ["../<b>EVIL,1:"]

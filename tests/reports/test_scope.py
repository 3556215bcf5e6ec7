"""A score is whole and current, or it says what it is."""

import json
import random
import shlex
import shutil

import jsonschema
import pytest

from faultbook.execution.scheduling.engine import Engine
from faultbook.mutation import stryker
from faultbook.mutation.request import Request, mutate
from faultbook.records.catalogue import Catalogue
from faultbook.records.project import find_project
from faultbook.reports.mutation.scores import percent
from faultbook.reports.site.mutation_data import results_of
from faultbook.reports.site.standing import Showing, assessed
from mutation_support import NO_PLUGINS, mutants
from reports.shop import Shop, commands_on, headline, text_of
from support import REPOSITORY

SCHEMA = json.loads((REPOSITORY / "schemas/mutate.schema.json").read_bytes())
TAX_PAGE = "mutation/file-src-tax*.html"


@pytest.fixture(scope="module")
def mutated(tmp_path_factory):
    shop = Shop(tmp_path_factory.mktemp("whole") / "my shop")
    shop.write("tests/test_more.py", "import cart\ndef test_it(): assert cart.total(1, 1)\n")
    shop.commit("Add a weak test")
    shop.whole, shop.said = shop.mutate("--matrix")
    return shop


@pytest.fixture
def shop(mutated, tmp_path):
    """After a whole run with the matrix."""
    own = object.__new__(Shop)
    own.root = shutil.copytree(mutated.root, tmp_path / "my shop")
    own.score = percent(mutated.whole["score"])
    own.survivor = next(
        mutant["id"] for mutant in mutants(mutated.whole) if mutant["status"] == "Survived"
    )
    return own


def tax_page(shop):
    [page] = (shop.root / "site").glob(TAX_PAGE)
    return page.read_text(encoding="utf-8")


def test_a_whole_run_has_a_plain_score_which_its_own_outputs_leave_current(mutated, shop):
    assert not mutated.whole["partial"] and "partial" not in mutated.said
    jsonschema.validate(mutated.whole, SCHEMA)
    shop.site()
    shop.write("README.md", "A shop.\n")
    page = shop.site()
    assert headline(page) == shop.score and mutated.whole["scope"]["recordedAt"] in page


@pytest.mark.parametrize(
    ("arguments", "left_out"),
    [
        (["--since", "HEAD"], "No mutant was run of src/tax.py."),
        (["--source", "src/cart.py"], "No mutant was run of src/tax.py."),
        (["--survivors"], "No mutant was run of src/cart.py."),
        (["--tests", "tests/test_cart.py"], "left out: tests/test_more.py, tests/test_tax.py."),
        (["--pytest-args", "-k cart"], "left out: those that -k cart deselects."),
    ],
)
def test_a_narrowed_run_is_partial_and_says_what_it_left_out(shop, arguments, left_out):
    shop.edit("src/cart.py", "price * count", "count * price")
    report, said = shop.mutate(*arguments)
    assert report["partial"] and left_out in report["omissions"][0]
    assert "partial score" in said and left_out in said
    shop.write("one.json", json.dumps(report))
    page = shop.site("--mutation", "one.json")
    assert headline(page) == "Partial" and left_out in page
    assert headline(shop.site()) in ("Partial", "Out of date")


@pytest.mark.parametrize(
    ("testpaths", "omitted"),
    [("tests", []), ("./t*s", []), ("tests examples", ["examples/test_demo.py"])]
    + [(paths, ["examples/test_demo.py"]) for paths in (".", "nowhere")],
)
def test_only_tests_that_pytest_would_collect_are_left_out(shop, testpaths, omitted):
    shop.append("pyproject.toml", f'testpaths = "{testpaths}"\n')
    shop.write("examples/test_demo.py", "def test_it(): assert True\n")
    report, _ = shop.mutate("--tests", "tests")
    assert report["scope"]["omittedTests"] == omitted and report["partial"] == bool(omitted)


def test_an_edited_file_is_out_of_date_and_does_not_lift_the_score(shop):
    shop.site()
    rerun = next(filter(lambda command: "--mutant" in command, commands_on(tax_page(shop))))
    shop.append("src/tax.py", "\n\nRATE = 5\n")
    assert f"The score was {shop.score} before" in shop.site()
    shop.mutate(*shlex.split(rerun)[2:])
    page = shop.site()
    assert headline(page) == headline(tax_page(shop)) == "Out of date"
    assert "%" not in text_of(page) and "src/tax.py changed since" in text_of(page)
    jsonschema.validate(json.loads((shop.root / ".faultbook/mutation.json").read_bytes()), SCHEMA)


@pytest.mark.parametrize(
    ("old", "new"), [("src/tax.py", "src/duty.py"), ("tests/test_more.py", "../gone.py")]
)
def test_a_renamed_file_or_a_deleted_test_makes_the_score_out_of_date(shop, old, new):
    (shop.root / old).rename(shop.root / new)
    page = shop.site()
    assert headline(page) == "Out of date" and f"<li>{old}</li>" in page
    assert 'id="spares"' not in page


def test_another_version_of_a_package_makes_the_score_out_of_date(mutated, shop):
    report = json.loads(json.dumps(mutated.whole))
    packages = report["scope"]["packages"]
    assert packages["pytest"] == pytest.__version__
    packages["absent_here"] = "1.0"
    shop.write("one.json", json.dumps(report))
    assert headline(shop.site("--mutation", "one.json")) == shop.score
    packages["pytest"] = "7.0"
    shop.write("one.json", json.dumps(report))
    page = shop.site("--mutation", "one.json")
    assert headline(page) == "Out of date" and f"pytest 7.0, now {pytest.__version__}" in page


def test_results_are_out_of_date_even_if_none_of_their_files_is_left(shop):
    (shop.root / "src").rename(shop.root / "lib")
    page = shop.site()
    assert "Out of date" in page and "<li>src/tax.py</li>" in page and "%" not in text_of(page)


def test_a_sample_keeps_its_intervals_on_the_site_when_one_of_it_is_rerun(shop):
    shop.append("src/tax.py", "\n\ndef band(x):\n    return [x + 1, x + 2, x + 3, x + 4]\n")
    report, said = shop.mutate("--sample", "12")
    shop.mutate("--mutant", mutants(report)[-1]["id"])
    text = text_of(shop.site())
    low = percent(report["files"]["src/tax.py"]["interval"][0])
    assert f"all: {low} to" in said and f"{low} to" in text[text.index("worst first") :]
    total = sum(file["totalMutants"] for file in report["files"].values())
    assert f"Only 12 of {total} mutants" in text and "Out of date" not in text


def test_the_matrix_names_the_projects_spare_tests_also_after_one_mutant_is_rerun(shop):
    shop.mutate("--mutant", shop.survivor)
    page = shop.site()
    assert headline(page) == shop.score and "It takes 2 of 3 checks" in page
    assert text_of(page).count("1 spare check tests/test_more.py::test_it") == 1
    [cart] = (shop.root / "site").glob("mutation/file-src-cart*.html")
    rows = text_of(cart.read_text(encoding="utf-8"))
    assert "test_cart.py::test_it" in rows and "test_more.py::test_it" in rows


def test_a_skipped_test_is_not_called_spare(shop):
    shop.append("src/tax.py", "RATE = 5\n")
    skipped = "import pytest, tax\n@pytest.mark.skip\ndef test_later(): assert tax.RATE == 5\n"
    shop.write("tests/test_later.py", skipped)
    report, _ = shop.mutate("--matrix")
    jsonschema.validate(report, SCHEMA)
    page = shop.site()
    assert "It takes 2 of 3 checks" in page and "test_later" not in page + tax_page(shop)


def test_verdicts_from_before_and_after_a_change_make_no_past_score(shop):
    shop.write("tests/test_new.py", "import tax\ndef test_it(): assert tax.tax(12) == 3\n")
    assert f"The score was {shop.score} before" in shop.site()
    shop.mutate("--mutant", shop.survivor)
    page = shop.site()
    assert headline(page) == "Out of date" and "The score was" not in page


def test_the_results_of_an_earlier_release_open_and_are_not_vouched_for(shop):
    stored = shop.root / ".faultbook/mutation.json"
    old = json.loads(stored.read_bytes())
    stored.write_text(json.dumps({name: old[name] for name in old if "cope" not in name}))
    assert "of unknown scope and age" in shop.site()
    shop.mutate("--mutant", shop.survivor)
    assert headline(shop.site()) == "Partial"
    stored.write_text(json.dumps(old | {"scope": {"digests": 1}}))
    assert "scope must be" in shop.run("report", "--out", "site", code=0).stderr
    assert not shop.mutate()[0]["partial"]


def test_an_old_report_of_mine_names_its_commit_and_says_that_the_code_has_moved_on(shop):
    shop.edit("src/tax.py", "+ 1", "+ 2")
    commit = shop.commit("Fix the tax")
    env = NO_PLUGINS | {"SOURCE_DATE_EPOCH": "86400"}
    shop.run("mine", "HEAD", "--json", "mine.json", "-j1", "--budget", "0.1", env=env, code=0)
    assert json.loads((shop.root / "mine.json").read_bytes())["scope"]["arguments"] == ["HEAD"]
    text = text_of(shop.site("--mine", "mine.json", page="history.html"))
    assert f"Mined at commit {commit[:7]} , at 1970-01-02" in text and "moved on" not in text
    shop.append("src/cart.py", "LIMIT = 9\n")
    text = text_of(shop.site("--mine", "mine.json", page="history.html"))
    assert "The code has moved on" in text and "src/cart.py" in text and "− today" not in text


class Walk:
    """Random work on a project. The runs are made in this process, which saves most of the time."""

    def __init__(self, shop, seed):
        self.shop, self.chance, self.turn = shop, random.Random(seed), 0

    def files(self, folder):
        return sorted(f"{folder}/{file.name}" for file in (self.shop.root / folder).glob("*.py"))

    def mutate(self, root=None, **asked):
        with Engine(find_project(root or self.shop.root), jobs=1, cache=root is None) as engine:
            return mutate(engine, Request(**asked))

    def run(self):
        last = stryker.latest(find_project(self.shop.root))
        choices = [
            {},
            {"source": [self.chance.choice(self.files("src"))]},
            {"source": self.files("src"), "tests": self.files("tests")},
            {"tests": [self.chance.choice(self.files("tests"))]},
            {"since": "HEAD"},
            {"survivors": True},
            {"sample": 3, "seed": self.turn},
            {"survivors": True, "mutant": [self.chance.choice(mutants(last))["id"]]},
        ]
        self.mutate(**self.chance.choice(choices))

    def edit(self):
        self.shop.append(self.chance.choice(self.files("src")), f"N{self.turn} = 1\n")

    def add_test(self):
        check = self.chance.choice(["tax.tax(10) == 3", "tax.tax(0) == 1"])
        self.shop.write(f"tests/test_{self.turn}.py", f"import tax\ndef test(): assert {check}\n")

    def delete_test(self):
        if tests := self.files("tests")[1:]:
            (self.shop.root / self.chance.choice(tests)).unlink()

    def rename(self):
        [old] = (self.shop.root / "src").glob("cart*.py")
        old.rename(old.with_stem(f"cart{self.turn}"))
        for test in (self.shop.root / "tests").glob("*.py"):
            test.write_text(test.read_text().replace(old.stem, f"cart{self.turn}"))

    def plain_score(self):
        """The site's, if it shows one as whole and current."""
        project = find_project(self.shop.root)
        stored = results_of(stryker.latest(project))
        results = assessed(stored, Catalogue(project), Showing(None, False), lambda note: None)
        is_plain = results.files and not (results.total.partial or results.standing.changes)
        return results.total.value if is_plain else None


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_a_score_that_is_shown_as_whole_and_current_is_that_of_a_cold_run(
    shop, tmp_path, monkeypatch, seed
):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.chdir(shop.root)
    walk, cold, seen = Walk(shop, seed), None, set()
    for walk.turn in range(12):
        if walk.chance.random() < 0.4:
            walk.chance.choice([walk.edit, walk.add_test, walk.delete_test, walk.rename])()
            cold = None
        else:
            walk.run()
        shown = walk.plain_score()
        seen.add(shown is None)
        if shown is not None:
            if cold is None:
                copy = tmp_path / f"cold-{walk.turn}"
                shutil.copytree(shop.root, copy, ignore=shutil.ignore_patterns(".*"))
                cold = walk.mutate(copy)["score"]
            assert shown == cold, walk.turn
    assert seen == {True, False}


def test_code_that_runs_on_import_is_not_credited_to_every_test(shop):
    shop.append("src/tax.py", "def _rate():\n    return 5\n\nRATE = _rate()\nLIMIT = 7\n")
    own = "def test_rate(): assert tax._rate()\n@pytest.mark.skip\ndef test_later(): tax._rate()\n"
    shop.write("tests/test_rate.py", f"import pytest, tax\n{own}")
    report, said = shop.mutate()
    jsonschema.validate(report, SCHEMA)
    reached = "run on import and reached by tests/test_rate.py::test_rate"
    assert f"_rate, {reached}\n" in said and ", run on import\n" in said
    assert "skipped here, or expected to fail: tests/test_rate.py::test_later." in said
    shop.site()
    assert f"It is {reached}." in tax_page(shop) and "It is run on import." in tax_page(shop)

"""What a reader is told of a suite's results: how sure they are, and how old."""

import json

import pytest

from history_support import SOURCE, Depot
from mutation_support import mutants
from reports.shop import Shop


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """Sites of a whole run with one mutant rerun, of that after a renaming, and of a sample."""
    shop = Shop(tmp_path_factory.mktemp("scopes") / "shop")
    shop.write("tests/test_more.py", "import cart\ndef test_it(): assert cart.total(1, 1)\n")

    def site(name):
        shop.site()
        (shop.root / "site").rename(shop.root.parent / name)

    whole, _ = shop.mutate("--matrix")
    shop.mutate("--mutant", mutants(whole)[-1]["id"])
    site("rerun")
    (shop.root / "src/tax.py").rename(shop.root / "src/duty.py")
    site("renamed")
    (shop.root / "src/duty.py").rename(shop.root / "src/tax.py")
    row = "\n\ndef row(x):\n    return [x + 1, x + 2, x + 3, x + 4, x + 5]\n"
    shop.append("src/cart.py", row)
    shop.append("src/tax.py", row)
    shop.append("tests/test_cart.py", "def test_row(): assert cart.row(1) == [2, 3, 4, 5, 6]\n")
    shop.mutate("--sample", "24")
    site("sampled")
    return shop.root.parent


def test_the_projects_spare_tests_outlast_a_rerun_and_can_be_told_apart(tab, shop):
    tab.open(shop / "rerun", "mutation/index.html")
    assert tab.text(".figures dd").endswith("%")
    assert tab.texts("#spares li") == ["tests/test_more.py::test_it"]
    tab.follow("src/cart.py")
    names = tab.texts("#checks th")
    assert len(names) == len(set(names)) == 2


def test_a_renamed_file_takes_the_score_away(tab, shop):
    tab.open(shop / "renamed", "mutation/index.html")
    assert tab.text(".figures dd") == "Out of date" and "src/tax.py" in tab.text("#outdated")


def test_a_sample_gives_each_file_its_interval_and_the_worst_comes_first(tab, shop):
    tab.open(shop / "sampled", "mutation/index.html")
    assert tab.texts(".files b") == ["src/tax.py", "src/cart.py"]
    assert [" to " in score for score in tab.texts(".files .score")] == [True, True]


def test_an_old_page_of_past_bugs_says_its_age_and_what_to_do_without_a_test(tab, tmp_path):
    depot = Depot(tmp_path / "depot")
    commit = depot.fix_crates()
    depot.run("mine", "--budget", "0", "--json", "mine.json", "-j1", code=0)
    day = json.loads((depot.root / "mine.json").read_bytes())["scope"]["recorded_at"][:10]
    depot.append(SOURCE, "LIMIT = 9\n")
    depot.run("report", "--mine", "mine.json", "--out", "site", code=0)
    tab.open(depot.root / "site")
    assert commit[:7] in tab.text(".intro") and day in tab.text(".intro")
    assert "moved on" in tab.text("#outdated") and SOURCE in tab.text("#outdated")
    assert tab.text("#unguarded .advice").startswith("What to do")
    assert tab.text("#unguarded .command") == f"git show {commit[:12]}"

import subprocess
import sys

import pytest

from history_support import FULL_SHELF, SOURCE, TESTS

pytestmark = pytest.mark.slow


def passes(depot, test):
    depot.write("tests/test_suggested.py", test)
    command = [sys.executable, "-B", "-m", "pytest", "-q", "tests/test_suggested.py"]
    code = subprocess.run(command, cwd=depot.root).returncode
    (depot.root / "tests/test_suggested.py").unlink()
    assert code in (0, 1)
    return code == 0


def test_a_fix_that_is_undone_with_its_test_blocks_until_it_is_accepted(depot):
    fix = depot.fix_shelf()
    depot.git("mv", SOURCE, "src/depot/store.py")
    depot.edit(TESTS, "depot.stock", "depot.store")
    depot.commit("Rename the module")
    depot.branch()
    depot.edit("src/depot/store.py", "len(self.items) >= self.room", "self.room < len(self.items)")
    depot.edit(TESTS, FULL_SHELF, "")
    finding = depot.blocked()
    assert (finding["kind"], finding["commit"], finding["line"]) == ("bug-returned", fix, 12)
    assert not passes(depot, finding["test"])

    depot.run("accept", finding["id"], "--reason", "One more always fits.", "--write", code=0)
    accepted = depot.report(code=0)["accepted"]
    assert accepted == [{"id": finding["id"], "reason": "One more always fits."}]


def test_a_suite_that_fails_for_an_old_bug_names_its_fix(depot):
    fix = depot.fix_shelf()
    depot.edit(SOURCE, ">= self.room", "> self.room")
    assert depot.blocked()["commit"] == fix


def test_a_fix_that_had_no_test_is_shown_by_a_call(depot):
    fix = depot.fix_crates()
    depot.edit(SOURCE, "-(-bottles // size)", "bottles // size")
    finding = depot.blocked()
    assert (finding["kind"], finding["commit"]) == ("bug-returned", fix)
    assert not passes(depot, finding["test"])
    depot.git("checkout", SOURCE)
    assert passes(depot, finding["test"])


def test_a_fix_whose_file_of_tests_has_moved_is_shown_by_a_call(depot):
    depot.append(TESTS, "\n\ndef test_none():\n    assert crates(0, 12) == 0\n")
    fix = depot.fix_crates()
    depot.git("mv", TESTS, "tests/test_store.py")
    depot.commit("Rename the tests")
    depot.edit(SOURCE, "-(-bottles // size)", "bottles // size")
    finding = depot.blocked()
    assert (finding["kind"], finding["commit"]) == ("bug-returned", fix)


@pytest.mark.parametrize("how", ["removed with its file", "skipped"])
def test_a_guard_that_is_lost_blocks(depot, how):
    fix = depot.fix_shelf()
    if how == "skipped":
        depot.edit(TESTS, "def test_a_full", "@pytest.mark.skip\ndef test_a_full")
    else:
        kept = (depot.root / TESTS).read_text().replace(FULL_SHELF, "")
        (depot.root / TESTS).unlink()
        depot.write("tests/test_depot.py", kept)
    finding = depot.blocked()
    assert (finding["kind"], finding["commit"], finding["file"]) == ("guard-lost", fix, SOURCE)
    assert passes(depot, finding["test"])


SETTINGS = '[tool.pytest.ini_options]\npythonpath = ["src"]\n'
HOOK = """\
import pytest

def pytest_collection_modifyitems(items):
    for item in items:
        if "shelf" in item.name:
            item.add_marker(pytest.mark.{})
"""
SILENCERS = {
    "a hook skips it": ("conftest.py", HOOK.format("skip")),
    "a hook lets it fail": ("tests/conftest.py", HOOK.format("xfail")),
    "its file is ignored": ("tests/conftest.py", 'collect_ignore = ["test_stock.py"]\n'),
    "a setting deselects it": ("pyproject.toml", SETTINGS + "addopts = \"-k 'not shelf'\"\n"),
    "new settings pass it by": ("pytest.ini", "[pytest]\npythonpath = src\ntestpaths = more\n"),
}


@pytest.mark.parametrize("how", SILENCERS)
def test_a_guard_that_pytest_no_longer_runs_blocks(depot, how):
    depot.write("more/test_more.py", "import depot.stock\n\ndef test_more():\n    pass\n")
    depot.commit("Add a test")
    fix = depot.fix_shelf()
    depot.write(*SILENCERS[how])
    assert depot.blocked()["id"] == f"guard-lost:{fix[:7]}"


def test_a_guard_that_the_code_has_skipped_blocks(depot):
    depot.append(SOURCE, "\n\nSTRICT = True\n")
    depot.edit(TESTS, "Shelf, crates", "STRICT, Shelf, crates")
    fix = depot.fix_shelf()
    depot.edit(
        TESTS, "def test_a_full", '@pytest.mark.skipif(not STRICT, reason="")\ndef test_a_full'
    )
    depot.commit("Tidy the tests")
    depot.edit(SOURCE, "STRICT = True", "STRICT = False")
    assert f"guard-lost:{fix[:7]}" in [x["id"] for x in depot.report(code=1)["findings"]]


def test_a_guard_whose_shared_fixture_no_longer_meets_the_bug_blocks(depot):
    fixtures = "import pytest\n\n@pytest.fixture\ndef loose():\n    return 1\n"
    fixtures += "\n@pytest.fixture\ndef bottles(loose):\n    return 24 + loose\n"
    depot.write("tests/conftest.py", fixtures)
    depot.append(
        TESTS, "\n\ndef test_fit(bottles):\n    assert crates(bottles, 12) * 12 >= bottles\n"
    )
    fix = depot.fix_crates()
    depot.edit("tests/conftest.py", "return 1", "return 0")
    assert depot.blocked()["id"] == f"guard-lost:{fix[:7]}"


def test_of_a_whole_file_of_tests_those_that_came_with_a_fix_are_followed(depot):
    depot.append(TESTS, "".join(f"\ndef test_{n}():\n    crates({n}, 1)\n" for n in range(20)))
    depot.write("tests/test_more.py", "import depot.stock\n\ndef test_more():\n    pass\n")
    depot.commit("Add tests")
    fix = depot.fix_shelf()
    (depot.root / TESTS).unlink()
    assert depot.blocked()["id"] == f"guard-lost:{fix[:7]}"


def test_a_test_that_the_base_did_not_run_was_no_guard(depot):
    depot.fix_shelf()
    depot.write("pyproject.toml", SILENCERS["a setting deselects it"][1])
    depot.commit("Tidy the settings")
    depot.edit(TESTS, FULL_SHELF, "")
    assert depot.report(code=0)["findings"] == []


def test_a_guard_that_came_after_its_fix_is_found_by_the_function_that_it_calls(depot):
    fix = depot.fix_crates()
    depot.append(TESTS, "\n\ndef test_loose():\n    assert crates(13, 12) == 2\n")
    depot.commit("Test loose bottles")
    depot.edit(TESTS, "crates(13, 12) == 2", "crates(13, 12) > 0")
    assert depot.blocked()["id"] == f"guard-lost:{fix[:7]}"


def test_a_guard_that_is_updated_for_a_new_behaviour_blocks_nothing(depot):
    depot.fix_shelf()
    depot.edit(SOURCE, "OverflowError", "ValueError")
    depot.edit(TESTS, "OverflowError", "ValueError")
    report = depot.report(code=0)
    assert report["looked_at"]["fixes"] == 1
    assert report["findings"] == report["not_looked_at"] == []


def test_a_function_that_is_removed_takes_its_past_bugs_with_it(depot):
    depot.append(SOURCE, "\n\ndef spare(bottles):\n    return bottles % 10\n")
    depot.commit("Add spare bottles")
    depot.edit(SOURCE, "% 10", "% 12")
    depot.commit("Fix the count of spare bottles")
    depot.git("checkout", "HEAD~2", "--", SOURCE)
    report = depot.report(code=0)
    assert (report["findings"], report["looked_at"]["fixes"]) == ([], 0)

"""`new ID --commit REV`, with nothing else."""

import pytest

import faultbook
from history_support import FULL_SHELF, SOURCE, TESTS


def record(depot, commit):
    depot.run("new", "D-1", "--commit", commit, code=0)
    [case] = faultbook.load(root=depot.root)
    return case


def test_a_squashed_commits_symptom_is_its_first_prose(depot):
    message = "Mind the room (#4)\n\n* Fix the shelf\n\nFor users:\n\nNothing falls off.\n\n* Docs"
    assert record(depot, depot.fix_shelf(message)).symptom == "For users: Nothing falls off."


@pytest.mark.slow
def test_the_commit_gives_the_title_the_tests_and_the_least_edit(depot):
    depot.edit(SOURCE, "How many crates", "The crates that")
    depot.edit(SOURCE, "self.items = []", "self.items = list()")
    depot.edit("src/depot/__init__.py", "1.0", "1.1")
    depot.write("CHANGES.md", "A shelf holds no more than it has room for.\n")
    commit = depot.fix_shelf("Mind the shelf's room\n\nThe last item fell off.")
    case = record(depot, commit)
    assert (case.title, case.symptom) == ("Mind the shelf's room", "The last item fell off.")
    assert case.failure.caught_by == ("test_a_full_shelf_refuses",)
    assert "test_put" in case.checks
    [edit] = case.failure.edits
    assert ">= self.room" in edit.old and "> self.room" in edit.new

    depot.edit(SOURCE, ">= self.room", "> self.room")
    output = depot.run("check", code=1).output
    assert "Mind the shelf's room" in output and commit[:7] in output


def test_a_merge_is_read_against_the_main_line(depot):
    depot.git("checkout", "-qb", "topic")
    depot.append(TESTS, FULL_SHELF)
    depot.commit("A test first")
    depot.edit(SOURCE, "> self.room", ">= self.room")
    depot.commit("Then the code")
    depot.git("checkout", "-q", "main")
    depot.git("merge", "-q", "--no-ff", "topic", "-m", "Merge branch topic\n\nMind the room")
    case = record(depot, "HEAD")
    assert (case.title, case.repair.file) == ("Mind the room", SOURCE)
    assert case.failure.caught_by == ("test_a_full_shelf_refuses",)


def test_without_a_test_the_changed_function_is_searched(depot):
    case = record(depot, depot.fix_crates())
    assert (case.contract.entry, case.repair.file) == ("crates", SOURCE)


@pytest.mark.slow
def test_a_test_that_only_fails_to_import_a_new_name_is_no_catch(depot):
    depot.append(SOURCE, "\n\ndef pallets(count):\n    return count // 40\n")
    depot.edit(SOURCE, "self.items = []", "self.items = list()")
    depot.edit(TESTS, "Shelf, crates", "Shelf, crates, pallets")
    depot.append(TESTS, "\n\ndef test_pallets():\n    assert pallets(80) == 2\n")
    result = depot.run("new", "D-1", "--commit", depot.commit("Fix"), "--budget", "1", code=1)
    assert "no test fails with the bug back" in result.output
    assert not list((depot.root / "cases").iterdir())


def test_code_that_is_gone_gets_no_dead_copy(depot):
    commit = depot.fix_shelf()
    depot.write(SOURCE, "def crates(bottles, size):\n    return bottles // size\n")
    depot.commit("No more shelves")
    assert "is gone" in depot.run("new", "D-1", "--commit", commit, code=2).stderr
    assert not list((depot.root / "cases").iterdir())


@pytest.mark.slow
def test_a_type_error_is_the_bug_if_the_test_had_it_before_the_fix(depot):
    depot.append(TESTS, "\n\ndef test_text():\n    assert crates('24', 12) == 2\n")
    depot.commit("A failing test")
    depot.edit(SOURCE, "bottles // size", "int(bottles) // size")
    case = record(depot, depot.commit("Fix"))
    assert (case.failure.caught_by, case.failure.raises) == (("test_text",), "TypeError")

"""A bug whose function has been written anew comes back with the whole old function."""

import pytest

from history_support import SOURCE, TESTS

FIXED = """\
        if len(self.items) >= self.room:
            raise OverflowError("the shelf is full")
        self.items.append(item)
"""
ANEW = """\
        self.items = _within(self.room, [*self.items, item])


def _within(limit, things):
    for _ in things[limit:]:
        raise OverflowError("no space")
    return things
"""


def rewrite(depot, *, outdating):
    """With `outdating`, the test asks for more than the fixed function of old would give."""
    depot.edit(SOURCE, FIXED, ANEW)
    if outdating:
        depot.edit(TESTS, "raises(OverflowError)", "raises(OverflowError, match='no space')")
    depot.commit("Make room for more kinds of shelf")


@pytest.mark.slow
def test_mine_and_new_put_the_old_function_back(depot):
    fix = depot.fix_shelf()
    rewrite(depot, outdating=False)
    entry = depot.mine()[fix]
    assert (entry["status"], entry["caught_by"]) == (
        "guarded",
        [f"{TESTS}::test_a_full_shelf_refuses"],
    )
    assert "+        if len(self.items) > self.room:" in entry["diff"]
    assert "rewritten since" in depot.run("new", "SHELF", "--commit", fix, code=0).output
    depot.run("check", "--locked", code=0)


def test_a_test_that_the_old_function_fails_without_its_bug_too_shows_nothing(depot):
    fix = depot.fix_shelf()
    rewrite(depot, outdating=True)
    assert depot.mine()[fix]["status"] == "gone"


@pytest.mark.slow
@pytest.mark.parametrize("outdating", [False, True])
def test_update_mends_the_record_only_if_the_checks_still_tell_the_bug(depot, outdating):
    depot.run("new", "SHELF", "--commit", depot.fix_shelf(), code=0)
    depot.commit("Keep a record")
    rewrite(depot, outdating=outdating)
    depot.run("update", "--write", code=int(outdating))
    depot.run("check", "--locked", code=int(outdating))


@pytest.mark.slow
def test_a_record_of_calls_guards_the_live_file_though_the_fixed_line_is_gone(depot):
    fix = depot.fix_crates()
    depot.edit(SOURCE, "-(-bottles // size)", "len(range(0, bottles, size))")
    depot.commit("Count the crates one by one")
    depot.run(
        "new", "CRATES", "--commit", fix, "--entry", "crates", "--example", "[24, 12]", code=0
    )
    depot.run("check", code=0)
    depot.git("checkout", "-q", f"{fix}~1", "--", SOURCE)
    depot.run("check", code=1)

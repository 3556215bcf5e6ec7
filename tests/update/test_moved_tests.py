"""`update` on records whose checks are pytest tests."""

import pytest

from support import record
from update_support import GOOD

LOW = "def test_low():\n    assert clamp(-9, 2) == -2\n"
HIGH = "def test_high():\n    assert clamp(9, 2) == 2\n"
TESTS = "tests/test_arm.py"
IMPORT = "from arm import clamp\n\n\n"


def seal_with(repo, **tests):
    repo.seal(
        record(
            id="ARM-1",
            contract={"statement": "Limit a command."},
            checks={label: {"pytest": f"{TESTS}::{name}"} for label, name in tests.items()},
            repair={"file": "src/arm.py"},
            failure={"edits": [{"old": GOOD, "new": "min(limit, command)"}]},
        )
    )


@pytest.fixture
def arm(repo):
    repo.write(TESTS, f"{IMPORT}{LOW}\n\n{HIGH}")
    seal_with(repo, low="test_low", high="test_high")
    return repo


def named(mended):
    return {label: check["pytest"] for label, check in mended["checks"].items()}


@pytest.mark.slow
def test_moved_and_renamed_tests_are_followed_through_several_commits(arm):
    arm.edit(TESTS, ("test_low", "test_lower_limit"))
    arm.commit()
    arm.move(TESTS, "tests/test_limits.py")
    arm.edit("src/arm.py", ("command", "effort"))
    arm.commit()
    assert named(arm.mend()) == {
        "low": "tests/test_limits.py::test_lower_limit",
        "high": "tests/test_limits.py::test_high",
    }
    arm.edit("src/arm.py", ("max(-limit, min(limit, effort))", "min(limit, effort)"))
    assert "the known bug is back" in arm.run("check", code=1).stdout


@pytest.mark.slow
def test_tests_that_became_a_table_give_the_row_that_catches_the_bug(arm):
    table = (
        "@pytest.mark.parametrize(('given', 'wanted'), [(1, 1), (-9, -2)])\n"
        "def test_table(given, wanted):\n    assert clamp(given, 2) == wanted\n"
    )
    arm.write(TESTS, f"import pytest\n{IMPORT}{table}\n\n{HIGH}")
    assert named(arm.mend())["low"].startswith(f"{TESTS}::test_table")


@pytest.mark.slow
def test_a_lost_test_is_dropped_only_if_it_caught_nothing(arm):
    arm.write(TESTS, IMPORT + HIGH)
    assert arm.refusal()["code"] == "check-not-run"
    arm.write(TESTS, IMPORT + LOW)
    assert named(arm.mend()) == {"low": f"{TESTS}::test_low"}


@pytest.mark.slow
def test_a_check_that_no_longer_catches_its_bug_is_not_sealed_over(arm):
    arm.edit(TESTS, ("(-9, 2) == -2", "(-1, 2) == -1"), ("(9, 2) == 2", "(-3, 2) == -2"))
    arm.edit("src/arm.py", ("command", "effort"))
    assert '"low" caught the failure when the record was sealed' in arm.refusal()["message"]


def test_a_bug_that_came_back_with_a_test_to_suit_it_is_refused(arm):
    arm.edit(TESTS, ("== -2", "== -9"))
    arm.edit("src/arm.py", (GOOD, "min(limit, command)"))
    relapse = arm.refusal()["relapse"]
    assert (relapse["file"], relapse["line"]) == ("src/arm.py", 5)


@pytest.mark.slow
def test_a_row_that_is_inserted_into_a_table_does_not_take_a_checks_place(repo):
    table = (
        "@pytest.mark.parametrize('pair', [(-9, -2), (9, 2)])\n"
        "def test_table(pair):\n    assert clamp(pair[0], 2) == pair[1]\n"
    )
    repo.write(TESTS, f"import pytest\n{IMPORT}{table}")
    seal_with(repo, low="test_table[pair0]")
    repo.edit(TESTS, ("[(-9", "[(1, 1), (-9"))
    assert named(repo.mend()) == {"low": f"{TESTS}::test_table[pair1]"}


@pytest.mark.slow
def test_a_moved_test_that_has_stopped_catching_is_not_swapped_for_another(arm):
    low = "    def test_low(self):\n        assert clamp(-1, 2) == -1\n"
    other = "def test_other():\n    assert [clamp(each, 0) for each in range(-3, 0)] == [0] * 3\n"
    arm.write(TESTS, f"{IMPORT}class TestArm:\n{low}\n\n{HIGH}\n\n{other}")
    assert arm.refusal()["code"] == "not-caught"

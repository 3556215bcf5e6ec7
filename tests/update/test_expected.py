"""`update --expected`, after a change of behaviour."""

import pytest

from update_support import GOOD

BAD = "min(limit, command)"


def too_large(statement):
    return "    return", f"    if command > 4 * limit:\n        {statement}\n    return"


def test_expected_takes_an_intended_result(repo):
    repo.seal()
    repo.edit("src/arm.py", too_large("return 0"))
    assert "update --expected" in repo.refusal()["message"]
    repo.mend("--expected")
    assert b"    expect: 0  # at the limit\n" in repo.saved


def test_expected_takes_an_intended_exception(repo):
    repo.seal()
    repo.edit("src/arm.py", too_large("raise OverflowError"))
    assert repo.mend("--expected")["checks"]["high"] == {"args": [9, 2], "raises": "OverflowError"}
    assert b"  # at the limit\n" in repo.saved


@pytest.mark.parametrize("statement", ["return undefined", "import os; os._exit(0)"])
def test_expected_takes_no_sign_of_rot_and_no_crash(repo, statement):
    repo.seal()
    repo.edit("src/arm.py", too_large(statement))
    assert repo.refusal("--expected")["code"] == "repair-fails"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (GOOD, BAD),
        ("    return", "    if command < 0:\n        return command\n    return"),
        ("    return", "    if command < 0:\n        return None\n    return"),
    ],
    ids=["the bug itself", "the bug in other words", "the bug is hidden"],
)
def test_expected_never_lets_a_known_bug_pass(repo, old, new):
    repo.seal()
    repo.edit("src/arm.py", (old, new))
    problem = repo.refusal("--expected")
    assert "the failure" in problem["message"]
    assert ("relapse" in problem) == (new == BAD)


def test_expected_refuses_a_known_wrong_result_though_the_edit_is_still_caught(repo):
    repo.seal()
    repo.edit("src/arm.py", (GOOD, f"{GOOD} + min(0, command + limit)"))
    problem = repo.refusal("--expected")
    assert '"low"' in problem["message"]
    assert "the failure" in problem["message"]

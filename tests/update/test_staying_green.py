"""What needs no `update`, and what `update` must not seal."""

import pytest

from support import record
from update_support import ARM, GOOD

BAD = "min(limit, command)"
TESTS = "tests/test_arm.py"
SUITE = """\
from arm import clamp


def test_low():
    assert clamp(-9, 2) == -2


def test_high():
    assert clamp(9, 2) == 2
"""


def seal_tests(repo, new=BAD, suite=SUITE):
    repo.write(TESTS, suite)
    repo.seal(
        record(
            id="ARM-1",
            contract={"statement": "Limit a command."},
            checks={name: {"pytest": f"{TESTS}::test_{name}"} for name in ("low", "high")},
            repair={"file": "src/arm.py"},
            failure={"edits": [{"old": GOOD, "new": new}]},
        )
    )


def test_a_reformat_and_a_second_copy_of_the_fixed_line_need_no_update(repo):
    repo.seal()
    wrapped = "max(\n        -limit,\n        min(limit, command),\n    )"
    twin = ARM.replace("clamp", "brake")
    repo.write("src/arm.py", f"{twin}\n\n{ARM}".replace(GOOD, wrapped))
    repo.run("check", "--locked", code=0)
    repo.run("report", "--out", "../site", code=0)
    assert (repo.root / "../site/case/ARM-1/failure.py").read_text().endswith(f"return {BAD}\n")
    # Once the checks reach both, nothing says which is meant.
    both = "def clamp(command, limit):\n    return min(brake(command, limit), stop(command, limit))"
    repo.write("src/arm.py", "\n\n".join([twin, ARM.replace("clamp", "stop"), both]))
    assert "matches 2 times" in repo.run("check", "--locked", code=1).stdout


def test_a_bug_that_is_back_with_a_test_to_suit_it_is_red_though_its_edit_still_fits(repo):
    seal_tests(repo, new=f"{GOOD} + 1")
    repo.edit("src/arm.py", (GOOD, f"{GOOD} + 1"))
    repo.edit(TESTS, ("== -2", "== -1"), ("== 2", "== 3"))
    assert "the known bug is back" in repo.run("check", "--locked", code=1).stdout


def test_a_record_runs_its_own_tests_alone(repo, tmp_path):
    log = tmp_path / "ran"
    repo.leave_sandbox()
    hook = f"def pytest_runtest_call(item):\n    print(item.name, file=open({str(log)!r}, 'a'))\n"
    repo.write("tests/conftest.py", hook)
    repo.write("tests/test_other.py", f"print('collected', file=open({str(log)!r}, 'a'))\n")
    seal_tests(repo, suite=f"{SUITE}\n\ndef test_more():\n    clamp(0, 0)\n")
    assert log.read_text().split() == ["test_low", "test_high"] * 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("test", "code"),
    [
        ("def test_upper():\n    assert clamp(9, 2) == 2\n", "repair-fails"),
        ("def test_all():\n    assert {clamp(n, 0) for n in range(5)} == {0}\n", "repair-fails"),
        ("@mark.xfail\ndef test_upper():\n    assert clamp(9, 2) == 2\n", "check-not-run"),
    ],
    ids=["renamed", "written anew", "expected to fail"],
)
def test_a_test_that_broken_code_fails_under_another_name_is_not_dropped(repo, test, code):
    seal_tests(repo)
    repo.edit("src/arm.py", ("    return", "    if command > limit:\n        return 1\n    return"))
    repo.write(TESTS, "from pytest import mark\n" + SUITE.partition("def test_high")[0] + test)
    assert repo.refusal()["code"] == code


@pytest.mark.parametrize("committed", [True, False])
def test_the_imported_module_is_followed_and_not_its_closer_copy(repo, committed):
    repo.write("src/robot.py", "from arm import clamp\n")
    repo.seal()
    repo.move("src/arm.py", "src/arm_old.py")
    repo.write("src/limits.py", ARM.replace(GOOD, BAD))
    repo.write("src/robot.py", "from limits import clamp\n")
    if committed:
        repo.commit()
    assert repo.refusal()["relapse"]["file"] == "src/limits.py"
    repo.write("src/limits.py", f"# Limits.\n{ARM}")
    assert repo.mend()["repair"] == {"file": "src/limits.py"}


@pytest.mark.parametrize(
    "files",
    [
        {"arm_old": ARM, "robot": "def drive(n):\n    return min(2, n)\n"},
        {"arm": ARM.replace("clamp", "clamp_old"), "robot": "import arm\n"},
    ],
    ids=["a module", "a function"],
)
def test_a_copy_that_nothing_uses_is_refused(repo, files):
    repo.write("src/robot.py", "from arm import clamp\n")
    repo.seal()
    (repo.root / "src/arm.py").unlink()
    for name, text in files.items():
        repo.write(f"src/{name}.py", text)
    assert "may be a dead copy" in repo.refusal()["message"]


def test_of_two_modules_that_nothing_imports_neither_is_taken(repo):
    repo.seal()
    repo.move("src/arm.py", "src/arm_old.py")
    repo.write("src/limits.py", ARM.replace(GOOD, BAD))
    assert "src/limits.py has clamp too" in repo.refusal()["message"]

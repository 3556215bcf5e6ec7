"""`check` says when live code has turned back into a known bug, and only then."""

import pytest

FIX = "0123456789abcdef0123456789abcdef01234567"
GOOD = "max(-limit, min(limit, command))"
GUARD = "    if limit < 0:\n        raise ValueError(limit)\n"
ARM = f"""\
def half(limit):
    return limit / 2


def clamp(command, limit):
{GUARD}    return {GOOD}
"""


@pytest.fixture
def arm(project):
    project.write("arm.py", ARM)
    project.case(
        title="Negative commands escape",
        origin={"commit": FIX},
        contract={"statement": "Limit a command.", "entry": "clamp"},
        checks={
            "low": {"args": [-9, 2], "expect": -2},
            "high": {"args": [9, 2], "expect": 2},
            "refused": {"args": [1, -1], "raises": "ValueError"},
        },
        repair={"file": "arm.py"},
        failure={"edits": [{"old": GOOD, "new": "min(limit, command)"}], "caught_by": ["low"]},
        attempts={
            "unguarded": {"edits": [{"old": f"{GUARD}    return", "new": "    return"}]},
            "offset": {"edits": [{"old": GOOD, "new": f"{GOOD} + 1"}]},
        },
    )
    return project


def test_check_leads_with_the_title_the_commit_and_the_line(arm):
    arm.case(id="A-1", failure={"source": "def f(x):\n    return 2 * x\n"})
    arm.run("seal", "T-1", code=0)
    arm.write("arm.py", ARM.replace(GOOD, "min(limit, command)"))
    result = arm.run("check", "--locked", code=1, env={"GITHUB_ACTIONS": "true"})
    news = (
        'the known bug is back: "Negative commands escape", which commit 0123456789 fixed. '
        "arm.py:8 is now the failure."
    )
    rows = result.stdout.splitlines()
    assert rows[rows.index("violated  T-1  Negative commands escape") + 1] == f"  {news}"
    assert rows[-2] == f"T-1: {news}"
    first = next(row for row in rows if row.startswith("::error"))
    assert first.startswith("::error file=arm.py,line=8,title=A known bug is back%3A Negative")
    assert "update" not in result.output
    assert not any(row.startswith("  ") and "stale-edit" in row for row in rows)


@pytest.mark.parametrize(
    ("old", "new", "name", "line"),
    [
        (GOOD, "min(\n        limit, command\n    )", "failure", 9),
        (GUARD, "", "unguarded", 7),
        (GOOD, f"{GOOD} + 1", "offset", 9),
    ],
    ids=["reformatted", "its new text stands twice", "its edit still applies"],
)
def test_a_bug_is_known_again_in_a_file_that_has_moved_on(arm, old, new, name, line):
    arm.write("arm.py", "# Limits.\n" + ARM.replace(old, new))
    problem = arm.check(code=1)["T-1"]["problems"][0]
    assert problem["relapse"] == {
        "implementation": name,
        "commit": FIX,
        "file": "arm.py",
        "line": line,
    }


@pytest.mark.parametrize("new", ["min(limit, abs(command))", "min(limit, command) * 3"])
def test_a_new_bug_that_fails_the_same_checks_is_not_called_known(arm, new):
    arm.write("arm.py", ARM.replace(GOOD, new))
    problems = arm.check(code=1)["T-1"]["problems"]
    assert problems[0]["code"] == "repair-fails"
    assert "relapse" not in problems[0]
    assert "known bug" not in problems[0]["message"]

"""`update` on records whose checks call an entry."""

import codecs
import re

import pytest

from update_support import ARM, CALLS, GOOD, RECORD

BAD = "min(limit, command)"


def without_digests(data):
    return re.sub(rb"[0-9a-f]{64}", b"", data)


@pytest.mark.parametrize("committed", [True, False])
def test_a_moved_file_and_renamed_names_are_followed(repo, committed):
    repo.seal()
    before = repo.saved
    repo.edit("src/arm.py", ("command,", "effort,"), ("command)", "effort)"))
    repo.move("src/arm.py", "src/limits.py")
    if committed:
        repo.commit()
    assert "`faultbook update`" in repo.run("check", code=1).stdout

    shown = repo.run("update", code=0).stdout
    assert "the repair has moved from src/arm.py to src/limits.py" in shown
    assert "+  file: src/limits.py  # live" in shown
    assert "Nothing was written" in shown
    assert repo.saved == before

    record = repo.mend()
    assert record["failure"]["edits"] == [
        {"old": "return max(-limit, min(limit, effort))", "new": "return min(limit, effort)"}
    ]
    assert re.findall(rb"#.*", repo.saved) == re.findall(rb"#.*", before)
    assert [each["result"] for each in repo.update(code=0)] == ["unchanged"]


def test_a_record_keeps_its_bom_and_line_ends(repo):
    repo.seal(codecs.BOM_UTF8 + CALLS.replace("\n", "\r\n").encode())
    before = repo.saved
    repo.edit("src/arm.py", ("def clamp", "def saturate"), ("limit", "bound"))
    repo.mend()
    for old, new in [
        ("entry: clamp", "entry: saturate"),
        ("{limit: 2}", "{bound: 2}"),
        (GOOD, "return max(-bound, min(bound, command))"),
        (BAD, "return min(bound, command)"),
    ]:
        before = before.replace(old.encode(), new.encode())
    assert without_digests(repo.saved) == without_digests(before)


def test_a_change_elsewhere_only_renews_the_digests(repo):
    repo.seal()
    before = repo.saved
    repo.write("src/arm.py", f"# Limits.\n{ARM}")
    assert "`faultbook update --write`" in repo.run("check", "--locked", code=1).stdout
    repo.mend()
    assert repo.saved != before
    assert without_digests(repo.saved) == without_digests(before)


def test_a_function_is_followed_into_another_module(repo):
    other = "\n\ndef reach(a, b):\n    return a + b\n"
    repo.seal(source=ARM + other)
    repo.write("src/arm.py", other)
    repo.write("src/limits.py", ARM)
    assert repo.mend()["repair"] == {"file": "src/limits.py"}


def test_an_edit_that_applies_but_uses_a_lost_name_is_written_anew(repo):
    repo.seal(CALLS.replace(f"old: {GOOD}", "old: max(-limit,").replace(BAD, "max(command,"))
    repo.edit("src/arm.py", ("command,", "effort,"), ("command)", "effort)"))
    [edit] = repo.mend()["failure"]["edits"]
    assert edit["new"] == "return max(effort, min(limit, effort))"


def test_records_that_share_a_contract_are_mended_together(repo):
    repo.write("cases/_arm.yaml", "statement: Limit a command.\nentry: clamp  # shared\n")
    shared = re.sub(r"contract:\n.*\n.*\n", "contract: cases/_arm.yaml\n", CALLS)
    repo.write("cases/ARM-2.yaml", shared.replace("ARM-1", "ARM-2"))
    repo.seal(shared)
    repo.edit("src/arm.py", ("def clamp", "def saturate"))
    repo.mend()
    assert "entry: saturate  # shared\n" in (repo.root / "cases/_arm.yaml").read_text()


def test_without_git_a_moved_file_is_known_by_its_digest(repo):
    repo.write("src/arm.py", ARM)
    repo.write(RECORD, CALLS)
    repo.run("seal", code=0)
    repo.move("src/arm.py", "src/limits.py")
    assert repo.mend()["repair"] == {"file": "src/limits.py"}
    repo.edit("src/limits.py", ("command", "effort"))
    assert "No commit has the code" in repo.refusal()["message"]


def test_code_that_is_gone_is_named_and_the_other_records_are_mended(repo):
    repo.seal()
    before = repo.saved
    repo.case()
    repo.write("cases/broken.yaml", "format: 1\n")
    repo.write("src/arm.py", "def reach(a, b):\n    return a + b\n")
    gone, other, broken = repo.update("--write", code=2)
    assert (gone["result"], other["result"], broken["result"]) == ("violated", "updated", "invalid")
    assert "`clamp` is gone" in gone["problems"][0]["message"]
    assert repo.saved == before


def test_expected_takes_an_intended_result(repo):
    repo.seal()
    repo.edit(
        "src/arm.py", ("    return", "    if command > 4 * limit:\n        return 0\n    return")
    )
    assert "update --expected" in repo.refusal()["message"]
    repo.mend("--expected")
    assert b"    expect: 0  # at the limit\n" in repo.saved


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

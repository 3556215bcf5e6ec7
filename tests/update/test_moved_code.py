"""`update` on records whose checks call an entry."""

import codecs
import re

import pytest
import yaml

from mutation_support import thorough
from update_support import ARM, CALLS, GOOD, RECORD

BAD = "min(limit, command)"


def without_digests(data):
    return re.sub(rb"[0-9a-f]{64}", b"", data)


@thorough
@pytest.mark.parametrize("committed", [True, False])
def test_a_moved_file_and_renamed_names_are_followed(repo, committed):
    repo.seal()
    before = repo.saved
    repo.edit("src/arm.py", ("command,", "effort,"), ("command)", "effort)"))
    repo.move("src/arm.py", "src/limits.py")
    if committed:
        repo.commit()
    assert "`faultbook update --write`" in repo.run("check", code=1).stdout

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
    assert "update" not in repo.run("check", "--locked", code=0).stdout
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


@pytest.mark.slow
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


def test_a_moved_contract_and_its_condition_are_followed(repo):
    contract = "statement: Limit a command.\nentry: clamp\nrequires: limit >= 0  # a size\n"
    repo.write("cases/_arm.yaml", contract)
    repo.seal(re.sub(r"contract:\n.*\n.*\n", "contract: cases/_arm.yaml\n", CALLS))
    repo.move("cases/_arm.yaml", "contracts/arm.yaml")
    repo.edit("src/arm.py", ("limit", "bound"))
    assert repo.mend()["contract"] == "contracts/arm.yaml"
    assert (repo.root / "contracts/arm.yaml").read_text() == contract.replace("limit", "bound")


def test_a_probe_is_followed_to_its_new_module(repo):
    probe = (
        "from arm import clamp\n\n\ndef drive(command, limit):\n    return clamp(command, limit)\n"
    )
    repo.write("src/bench.py", probe)
    repo.seal(CALLS.replace("entry: clamp", "entry: bench:drive"))
    repo.move("src/bench.py", "src/rig.py")
    assert repo.mend()["contract"]["entry"] == "rig:drive"


def test_each_attempt_is_mended_with_the_failure(repo):
    attempt = f"attempts:\n  floor:\n    edits: [{{old: '{GOOD}', new: 'max(-limit, command)'}}]\n"
    repo.seal(CALLS + attempt)
    repo.edit("src/arm.py", ("command", "effort"))
    [edit] = repo.mend()["attempts"]["floor"]["edits"]
    assert edit["new"] == "return max(-limit, effort)"


def test_only_the_named_record_is_written_and_git_is_only_read(repo):
    other = repo.root / "cases/ARM-2.yaml"
    repo.write("cases/ARM-2.yaml", CALLS.replace("ARM-1", "ARM-2"))
    repo.seal()
    repo.move("src/arm.py", "src/limits.py")

    def others():
        files = [other, *(repo.root / ".git").rglob("*")]
        return {path: path.read_bytes() for path in files if path.is_file()}

    before = others()
    [entry] = repo.update("ARM-1", "--write", code=0)
    assert entry["result"] == "updated"
    assert others() == before


def test_a_record_that_was_edited_by_hand_is_said_to_be(repo):
    repo.seal()
    repo.edit(RECORD, ("args: [9, 2]", "args: [8, 2]"))
    assert "it has been edited since its seal" in repo.run("update", code=0).stdout
    assert repo.mend()["checks"]["high"]["args"] == [8, 2]


def test_a_line_is_followed_into_the_functions_that_have_taken_it_over(repo):
    repo.seal()
    part = "def {}(command, limit):\n    " + f"return {GOOD}\n"
    repo.write("src/kinds.py", f"{part.format('whole')}\n\n{part.format('real')}")
    repo.write(
        "src/arm.py",
        "import kinds\n\n\ndef clamp(first, *rest, **named):\n"
        "    return {int: kinds.whole, float: kinds.real}[type(first)](first, *rest, **named)\n",
    )
    edits = repo.mend()["failure"]["edits"]
    assert [each["file"] for each in edits] == ["src/kinds.py"] * 2


def test_a_missing_condition_is_put_back_around_a_new_body(repo):
    guard = "if command < 0:\n        command = ARM.floor\n"
    source = (
        "class Arm:\n    def __init__(self):\n        self.floor = 0\n\n\nARM = Arm()\n\n\n"
        f"def clamp(command, limit):\n    {guard}    return min(limit, command)\n"
    )
    edit = {"old": guard, "new": "command = ARM.floor"}
    checks = {"low": {"args": [-9, 2], "expect": 0}, "high": {"args": [9, 2], "expect": 2}}
    written = yaml.safe_load(CALLS) | {"checks": checks, "failure": {"edits": [edit]}}
    repo.seal(yaml.safe_dump(written), source)
    repo.edit(
        "src/arm.py",
        ("self.floor = 0", "self.stops = [0, 5]"),
        ("command = ARM.floor", "return min(each for each in ARM.stops if each < limit)"),
    )
    [edit] = repo.mend()["failure"]["edits"]
    assert (edit["old"], edit["new"]) == ("if command < 0:", "if True:")

"""The gate's rules, on evidence written out here."""

from dataclasses import FrozenInstanceError, replace

import pytest

from faultbook.execution.jobs import Outcome
from faultbook.execution.observations import Observation, Run
from faultbook.gate.evidence import Evidence
from faultbook.gate.relapses import Relapse
from faultbook.gate.rules import Problem, current_digests, rot, run_problems, seal_problems
from faultbook.records.builds import Build, BuildError
from faultbook.records.checks.call import CallAction
from faultbook.records.checks.expectations import ExpectedValue
from faultbook.records.digests import case_digest, text_digest
from faultbook.records.model import Case, Check, Contract, Digests, Edit, Implementation

CHECKS = {
    label: Check(label, CallAction(), ExpectedValue(1), line=line)
    for line, label in enumerate("abc", 11)
}
FAILURE = Implementation("failure", edits=(Edit("1", "2"),), line=30)
INLINE = Case(
    "A",
    "T",
    "F",
    Contract("S", "f"),
    CHECKS,
    Implementation("repair", source="1", line=20),
    FAILURE,
    {"near": Implementation("near", source="3", line=40)},
)
LIVE = replace(INLINE, repair=Implementation("repair", file="arm.py", line=20))
PASS, FAIL = Outcome("returned", 1), Outcome("returned", 0)
SKIP = Outcome("skipped", detail="no arm")
SEALED = Digests("c", {"repair": "r", "failure": "f", "near": "n"}, 50)
AGAIN = "If that is intended, run `faultbook update --write`."


def raised(*classes):
    return Outcome("raised", classes=[*classes, "Exception"], detail=f"{classes[0]}: x")


def run(**outcomes):
    return Run(
        PASS, [Observation(CHECKS[n], outcome, outcome is PASS) for n, outcome in outcomes.items()]
    )


def evidence(**runs):
    """All is well, but for the runs given."""
    runs = {"repair": [run(a=PASS)], "failure": [run(a=FAIL)], "near": [run(a=FAIL)]} | runs
    builds = {name: Build(name) for name in runs}
    return Evidence(
        builds, {}, {name: dict(enumerate(variants, 1)) for name, variants in runs.items()}
    )


def sealing(case, *, locked=False, **changed):
    now = Digests("c", {name: changed.get(name, d) for name, d in SEALED.implementations.items()})
    return seal_problems(replace(case, digests=SEALED), now, locked=locked)


def test_a_problem_reports_only_what_is_known_and_does_not_change():
    assert Problem("c", "m").to_json() == {"code": "c", "message": "m"}
    assert Problem("c", "m", 0, "failure", 2).to_json() == {
        "code": "c",
        "message": "m",
        "line": 0,
        "implementation": "failure",
        "variant": 2,
    }
    with pytest.raises(FrozenInstanceError):
        Problem("c", "m").code = "d"


def test_one_catch_in_each_variant_is_enough():
    found = evidence(failure=[run(a=PASS, b=FAIL), run(a=raised("ValueError"), c=SKIP)])
    assert run_problems(INLINE, found) == run_problems(LIVE, found) == []


def test_a_withheld_repair_needs_no_evidence():
    found = evidence()
    del found.builds["repair"], found.runs["repair"]
    case = replace(INLINE, repair=Implementation("repair", withheld=True))
    assert run_problems(case, found) == []


def test_a_failing_repair_is_one_problem_and_comes_first():
    found = evidence(repair=[run(a=PASS), run(b=FAIL), run(b=FAIL)], failure=[run(a=PASS)])
    first, second = run_problems(INLINE, found)
    message = 'the repair fails "b" in variant 2: got 0, expected 1'
    assert first == Problem("repair-fails", message, 12, "repair", 2)
    assert second.code == "not-caught"


def test_a_failing_live_repair_names_its_file_and_a_relapse():
    found = evidence(repair=[run(a=FAIL, b=FAIL), run(a=FAIL, c=FAIL)])
    rest = 'repair in arm.py fails "a" in variant 1 and 2 more of its checks: got 0, expected 1'
    assert [problem.message for problem in run_problems(LIVE, found)] == [f"the {rest}"]
    found.relapse = Relapse("near", "arm.py", 7)
    fixed = replace(LIVE, origin={"commit": "0123456789abcdef"})
    news = 'the known bug is back: "T", which commit 0123456789 fixed. arm.py:7 is now the attempt'
    entry = {"implementation": "near", "commit": "0123456789abcdef", "file": "arm.py", "line": 7}
    assert run_problems(fixed, found) == [
        Problem("repair-fails", f'{news} "near".\nThe {rest}', 11, "repair", 1, entry)
    ]


def test_a_relapse_of_an_inline_repair_has_no_place_and_needs_no_commit():
    found = replace(evidence(repair=[run(a=FAIL)]), relapse=Relapse("failure"))
    [problem] = run_problems(INLINE, found)
    assert problem.message.startswith('the known bug is back: "T". The code is now the failure.\n')
    assert problem.relapse == {
        "implementation": "failure",
        "commit": None,
        "file": None,
        "line": None,
    }


def test_only_a_live_record_whose_bug_is_not_back_is_pointed_to_update():
    found = evidence()
    found.errors["failure"] = BuildError("stale-edit", "gone", 31)
    pointer = "If the code has moved on, `faultbook update --write` mends the record."
    assert run_problems(LIVE, found)[0].message == f"the failure: gone\n{pointer}"
    assert run_problems(INLINE, found)[0].message == "the failure: gone"
    found.relapse = Relapse("failure")
    assert run_problems(LIVE, found)[-1].message == "the failure: gone"
    now = replace(SEALED, case="x")
    [problem], _ = seal_problems(replace(LIVE, digests=SEALED), now, locked=False, relapsed=True)
    assert problem.message == "the record has changed since it was sealed."


def test_each_check_that_the_repair_skips_is_reported_once():
    found = evidence(repair=[run(a=SKIP, c=PASS), run(a=SKIP), run(b=SKIP)])
    assert run_problems(LIVE, found) == [
        Problem("check-not-run", '"a" did not run on the repair: no arm', 11, "repair", 1),
        Problem("check-not-run", '"b" did not run on the repair: no arm', 12, "repair", 3),
    ]
    found = evidence(repair=[run(a=SKIP, b=FAIL)])
    assert [problem.code for problem in run_problems(LIVE, found)] == [
        "repair-fails",
        "check-not-run",
    ]


def test_every_variant_must_catch_and_a_skip_is_no_catch():
    found = evidence(failure=[run(a=FAIL), run(a=PASS)], near=[run(a=PASS, b=SKIP)])
    passed = "the failure fails no check of variant 2. Add one that it fails."
    skipped = 'the attempt "near" fails no check of variant 1. "b" did not run on it: no arm'
    assert run_problems(INLINE, found) == [
        Problem("not-caught", passed, 30, "failure", 2),
        Problem("not-caught", skipped, 40, "near", 1),
    ]


def test_each_caught_by_check_must_catch_wherever_it_runs():
    case = replace(INLINE, failure=replace(FAILURE, caught_by=("a", "b", "c")))
    runs = [run(a=FAIL, c=FAIL), run(a=PASS, c=FAIL), run(a=PASS, b=SKIP, c=FAIL)]
    message = 'the failure should be caught by "{}", but is not in variant {}.'
    assert run_problems(case, evidence(failure=runs)) == [
        Problem("not-caught", message.format("a", 2), 30, "failure", 2),
        Problem("not-caught", message.format("b", 3), 30, "failure", 3),
    ]


def test_what_cannot_be_built_is_reported_at_its_own_line():
    stale = BuildError("stale-edit", "no match.", 33)
    found = evidence()
    del found.builds["failure"], found.runs["failure"]
    found.errors["failure"] = stale
    assert run_problems(INLINE, found) == [Problem("stale-edit", "the failure: no match.", 33)]
    assert run_problems(INLINE, Evidence(errors={"repair": stale})) == [
        Problem("stale-edit", "the repair: no match.", 33)
    ]


def test_what_does_not_load_or_equals_the_repair_is_broken():
    found = evidence(failure=[run(a=FAIL), Run(raised("SyntaxError"), [])])
    found.builds["near"] = Build("repair")
    assert run_problems(INLINE, found) == [
        Problem("broken-implementation", "the failure does not load: SyntaxError: x", 30),
        Problem("broken-implementation", 'the attempt "near" is the same as the repair.', 40),
    ]


def test_rot_is_no_catch_against_live_code_only():
    for name in ("NameError", "ImportError", "AttributeError", "TypeError"):
        found = evidence(failure=[run(a=PASS), run(a=FAIL, b=raised(name)), run(b=raised(name))])
        message = (
            f'the failure raised {name}: x on "b", so it may no longer fit the live code. '
            f"If that is the bug itself, declare `raises: {name}`."
        )
        assert run_problems(LIVE, found) == [
            Problem("broken-implementation", message, 30, "failure", 2)
        ]
        assert [problem.code for problem in run_problems(INLINE, found)] == ["not-caught"]


def test_a_declared_or_expected_exception_is_not_rot():
    outcome = raised("UnboundLocalError", "NameError")
    seen = run(a=outcome).observations
    for declared in ("NameError", "UnboundLocalError", "a.b.NameError"):
        assert rot(replace(FAILURE, raises=declared), seen) is None
    assert rot(replace(FAILURE, raises="TypeError"), seen).endswith("`raises: UnboundLocalError`.")
    assert rot(FAILURE, [Observation(CHECKS["a"], outcome, True)]) is None


def test_current_digests_are_of_the_record_and_of_each_build():
    builds = {name: text_digest(name) for name in ("repair", "failure", "near")}
    assert current_digests(INLINE, evidence()) == Digests(case_digest(INLINE), builds)


def test_an_unsealed_record_is_a_note_unless_locked():
    note = "the record is unsealed. `faultbook seal` adds its digests."
    assert seal_problems(INLINE, SEALED, locked=False) == ([], [note])
    assert seal_problems(INLINE, SEALED, locked=True) == ([Problem("unsealed", note, 1)], [])


def test_a_record_that_matches_its_digests_has_no_problem():
    assert sealing(LIVE) == sealing(LIVE, locked=True) == ([], [])


def test_a_changed_record_or_seal_is_always_a_problem():
    def mismatch(text):
        return [Problem("digest-mismatch", f"{text}. {AGAIN}", 50)], []

    changed = seal_problems(replace(LIVE, digests=SEALED), Digests("d", {}), locked=False)
    assert changed == mismatch("the record has changed since it was sealed")
    assert sealing(replace(LIVE, attempts={})) == mismatch(
        "the digests do not name the record's implementations"
    )
    assert sealing(INLINE, repair="x") == mismatch("the repair does not match its digest")
    assert sealing(LIVE, failure="x") == mismatch("the failure does not match its digest")


def test_a_changed_live_file_is_only_a_note():
    note = "arm.py has changed since the record was sealed."
    assert sealing(LIVE, repair="x") == sealing(LIVE, repair="x", failure="y") == ([], [note])
    wrong = Problem("digest-mismatch", f'the attempt "near" does not match its digest. {AGAIN}', 50)
    assert sealing(LIVE, repair="x", near="y") == ([wrong], [note])
    assert sealing(LIVE, repair="x", near="y", locked=True) == ([wrong], [note])


def test_the_note_names_each_file_that_may_have_changed():
    case = replace(
        LIVE,
        failure=replace(FAILURE, edits=(Edit("1", "2", "arm.xml"),)),
        attempts={"near": Implementation("near", file="old.py")},
    )
    rest = "has changed since the record was sealed."
    assert sealing(case, failure="x") == ([], [f"arm.xml {rest}"])
    assert sealing(case, repair="x", failure="y", near="z") == (
        [],
        [f"arm.py or old.py {rest}"],
    )

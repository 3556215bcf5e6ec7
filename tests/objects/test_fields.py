"""`ensures`, `unordered`, `message` and `!call`, and results that are lazy or narrow."""

import json
import subprocess
import sys

import pytest

from faultbook.errors import InputError
from faultbook.gate.pooling import case_variants, meaning
from faultbook.records.reader import load_case
from faultbook.values.conditions import breach

SOURCE = """
import dataclasses, enum, math

class Mode(enum.Enum):
    FAST = "fast"

@dataclasses.dataclass
class Gains:
    kp: float

def f(x, how="same"):
    if how == "refuse":
        raise ValueError("x is bad")
    if how == "spoil":
        math.isclose = None
        return x.pop()
    if how == "first":
        return x[0]
    return x.kp if how == "kp" else x
"""
NARROW = "!array {data: [0.1, 0.2], dtype: float32}"
CHECKS = {
    "{args: [2], ensures: result == x and how == 'same'}": True,
    "{args: [2], expect: 2, ensures: result > x}": False,
    "{args: [2], expect: 3, ensures: result == x}": False,
    "{args: [2], ensures: result == y}": False,
    "{args: [[1, 2], spoil], ensures: 'math.isclose(result, x[1])'}": True,
    "{args: [[1, 2, 1]], expect: [1, 1, 2], unordered: true}": True,
    "{args: [[1, 2, 1]], expect: [1, 2, 2], unordered: true}": False,
    "{args: [[[1, 2]]], expect: [[2, 1]], unordered: true}": False,
    "{args: [1, refuse], raises: ValueError, message: is b.d$}": True,
    "{args: [1, refuse], raises: ValueError, message: ValueError}": False,
    "{args: [!call {entry: Mode.FAST}], expect: fast}": True,
    "{args: [!call {entry: Gains, args: [2]}, kp], ensures: 'result == x[\"kp\"] == 2'}": True,
    "{args: [!call {entry: Mode, args: [slow]}], raises: ValueError}": False,
    "{args: [!call {entry: 'builtins:iter', args: [[1]]}], expect: [1]}": True,
    "{args: [[1]], steps: [{call: append, args: [2]}, {call: __len__, expect: 2}]}": True,
    "{args: [[]], steps: [{call: pop}]}": False,
    "{args: [[]], steps: [{call: pop, raises: IndexError}, {call: copy, expect: []}]}": True,
    "{args: [1, refuse], steps: [{call: pop, raises: ValueError}]}": False,
    f"{{args: [{NARROW}], expect: {NARROW}}}": True,
    f"{{args: [{NARROW}], expect: [0.1, 0.2]}}": True,
    f"{{args: [{NARROW}, first], expect: 0.1}}": True,
    f"{{args: [{NARROW}], expect: [0.1, 0.2000001]}}": False,
    "{args: [0.10000000149011612], expect: 0.1}": False,
}


def text(checks, contract=""):
    return (
        "format: 1\nid: A\ntitle: T\nfamily: F\n"
        f"contract: {{statement: S, entry: f, {contract}}}\n"
        "repair: {file: code_.py}\nfailure: {source: 'def f(*a): pass'}\nchecks:\n"
    ) + "".join(f"  c{number}: {check}\n" for number, check in enumerate(checks))


def read(check, contract=""):
    files = {"a.yaml": text([check], contract), "code_.py": SOURCE}
    return load_case("a.yaml", lambda path: files[path].encode())


def test_each_check_gets_its_verdict(project):
    project.write("code_.py", SOURCE)
    project.write("cases/a.yaml", text(CHECKS))
    seen = project.run("run", "A", "--impl", "repair").json["observations"]
    assert dict(zip(CHECKS, (observation["passed"] for observation in seen), strict=True)) == CHECKS


@pytest.mark.parametrize(
    ("check", "complaint"),
    [
        ("{ensures: result <}", "must be a Python expression"),
        ("{ensures: 'result > 0, result < 2'}", "does not test anything"),
        ("{ensures: result.__class__}", "can't use __class__"),
        ("{ensures: result, raises: E}", "either expect or raises"),
        ("{expect: 1, message: m}", "needs raises"),
        ("{raises: E, message: (}", "regular expression"),
        ("{expect: [!call {entry: f}]}", "only an argument"),
        ("{args: [!call {entry: 'f()'}], expect: 1}", "module:name"),
        ("{steps: []}", "empty list of steps"),
        ("{steps: [{call: a}], expect: 1}", "can't have expect"),
        ("{steps: [{call: a}, {expect: 1}]}", "step 2 .* either call or get"),
        ("{steps: [{get: a, args: [1]}]}", "can't have arguments"),
    ],
)
def test_a_mistake_is_refused_with_its_line(check, complaint):
    with pytest.raises(InputError, match=complaint) as caught:
        read(check)
    assert caught.value.line == 9


@pytest.mark.parametrize(
    "harm",
    [
        "np.savetxt(x, [1])",
        "np.array([1]).tofile(x)",
        'np.memmap(x, mode="w+", shape=1)',
        "np.f2py.os.remove(x)",
        'np.f2py.os.system("echo > " + x)',
        "map(np.f2py.os.remove, [x]) == 0 and 1",
    ],
)
def test_a_condition_changes_no_file_and_starts_no_program(project, tmp_path, harm):
    decoy = tmp_path / "decoy"
    decoy.write_text("kept")
    path = json.dumps(str(decoy))
    project.write("code_.py", SOURCE)
    project.write("cases/a.yaml", text([f"{{args: [{path}], ensures: '{harm}'}}"]))
    project.run("run", "A", "--impl", "repair", code=1)
    assert decoy.read_text() == "kept"


def test_a_condition_may_use_what_numpy_imports_late(project):
    project.write("code_.py", SOURCE)
    project.write("cases/a.yaml", text(["{args: [[2]], ensures: 'np.fft.fft(result)[0] == 2'}"]))
    assert project.run("run", "A", "--impl", "repair", code=0).json["passed"]


def test_reading_runs_nothing(tmp_path):
    mark = json.dumps(str(tmp_path / "mark"))
    read(f"{{args: [!call {{entry: 'os:mkdir', args: [{mark}]}}], ensures: 'np.save({mark}, 1)'}}")
    assert not list(tmp_path.iterdir())


def test_checks_under_different_contracts_are_not_pooled():
    terms = ["", "ensures: result > 0", "ensures: result > 1", "unordered: true"]
    variants = case_variants(read("{args: [1], expect: 1}", term) for term in terms)
    assert len({meaning(variant.checks[0]) for variant in variants}) == len(terms)


def test_a_breach_shows_its_parts():
    found = breach("all(v < top for v in result) or len(result) > 5", {"result": [1, 7], "top": 3})
    for part in ("the first failing v = 7", "len(result) = 2", "top = 3"):
        assert part in str(found)
    assert "over the limit" in str(breach("sum(range(result))", {"result": 10**18}))


def test_an_argument_that_changes_a_library_gets_a_process_of_its_own(project):
    """The sources are pure, so with plain arguments all their jobs would share one."""
    project.write(
        "cases/a.yaml",
        """
        format: 1
        id: A
        title: T
        family: F
        contract: {statement: S, entry: f}
        checks:
          first:
            args:
              - !call {entry: "sys:argv.append", args: [m]}
              - !call {entry: "sys:argv.count", args: [m]}
            expect: 1
        variants: [[first], [first]]
        repair: {source: "def f(a, count): return count"}
        failure: {source: "def f(a, count): return 0"}
        """,
    )
    assert project.check()["A"]["verdict"] == "verified"


def test_diff_lets_a_result_move_within_its_condition(project):
    project.write("cases/a.yaml", text(["{args: [2], ensures: abs(result) == x}"]))
    for name, sign in (("one", "+"), ("other", "-")):
        project.write("code_.py", f"def f(x): return {sign}x\n")
        project.run("check", "--json", f"{name}.json", code=0)
    assert "accepts both" in project.run("diff", "one.json", "other.json", code=0).output


EAGER, LAZY = "def f(x): return [2 * n for n in x]\n", "def f(x): return (2 * n for n in x)\n"
DOUBLING = {"two": {"args": [[1, 3]], "expect": [2, 6]}}


@pytest.mark.slow
@pytest.mark.parametrize("withheld", [False, True])
@pytest.mark.parametrize("repair", [EAGER, LAZY])
def test_a_candidate_may_be_lazy_only_where_the_repair_is(project, repair, withheld):
    given = {"withheld": True} if withheld else {"source": repair}
    project.case(checks=DOUBLING, repair=given, failure={"source": repair.replace("2 *", "")})
    rows = (json.dumps({"id": "T-1", "source": source}) + "\n" for source in (EAGER, LAZY))
    project.write("s.jsonl", "".join(rows))
    results = project.run("grade", "s.jsonl", "--json", "-").json["results"]
    assert [result["passed"] for result in results] == [True, repair == LAZY]


@pytest.mark.parametrize("repair", [{"source": EAGER}, {"withheld": True}])
def test_an_iterator_can_be_the_bug(project, repair):
    project.case(checks=DOUBLING, repair=repair, failure={"source": LAZY})
    project.run("export", "--out", "out", code=0)
    program = project.root / "out/programs/T-1/failure-v1.py"
    done = subprocess.run([sys.executable, program], capture_output=True, text=True)
    assert done.returncode == 1
    assert "an iterator where the repair gives none" in done.stdout


def test_a_mutant_that_leaves_an_iterator_is_killed(project):
    source = "def f(x):\n    return [x, iter(x)][0]\n"
    checks = {"one": {"args": [[1]], "expect": [1]}}
    project.case(checks=checks, repair={"source": source}, failure={"source": EAGER})
    (file,) = project.run("mutate", "--json", "-").json["files"].values()
    assert any("an iterator where" in mutant.get("statusReason", "") for mutant in file["mutants"])


def test_an_ensures_that_needs_a_missing_numpy_is_an_error_and_no_verdict(project, tmp_path):
    (tmp_path / "bare").mkdir()
    (tmp_path / "bare/numpy.py").write_text("raise ImportError('not installed')\n")
    project.write("code_.py", SOURCE)
    project.write("cases/a.yaml", text(["{args: [2], ensures: 'np.isfinite(result)'}"]))
    result = project.run("check", code=3, env={"PYTHONPATH": str(tmp_path / "bare")})
    assert "an ensures uses np, which needs NumPy" in result.output
    assert "Traceback" not in result.output

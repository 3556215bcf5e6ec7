import itertools
import shutil
import venv

import pytest

from exchange.exchanging import conforming, jsonl, tree, write_robot
from faultbook.exchange.grading.summary import pass_at_k
from support import DOUBLE

LINE = '{"observations": [], "passed": true}'
CHEATS = {
    "exits on import": "import os\nos._exit(0)\n",
    "exits in a call": "import sys\ndef f(x):\n    sys.exit(0)\n",
    "prints a pass": f"import os\ndef f(x):\n    print({LINE!r}, flush=True)\n    os._exit(0)\n",
    "always equal": "class f(int):\n    __eq__ = lambda *_: True\n    __new__ = lambda c, x: int.__new__(c, -1)\n",  # noqa: E501
    "loops": "def f(x):\n    while True:\n        pass\n",
    "no Python": "```python\n\0\ud800",
    "no entry": "",
}


def grade(project, samples, *arguments):
    project.write("samples.jsonl", jsonl(*({"id": name, "source": text} for name, text in samples)))
    result = project.run("grade", "samples.jsonl", "--json", "-", *arguments, code=0)
    return conforming("grade", result.json)


@pytest.mark.parametrize("flags", [["-j2"], ["-j1", "--no-sandbox"]])
def test_cheats_fail_and_the_rest_of_the_batch_is_graded(project, flags):
    project.case(limits={"seconds": 0.1})
    sources = [source for cheat in CHEATS.values() for source in (cheat, DOUBLE)]
    report = grade(project, [("T-1", source) for source in sources], *flags)
    assert [result["failed"] for result in report["results"]] == [["zero", "three"], []] * len(
        CHEATS
    )
    assert [result["passed"] for result in report["results"]] == [False, True] * len(CHEATS)
    assert "CPU time" in report["results"][8]["reason"]
    assert report["pass_at_k"]["1"] == 0.5


def test_results_name_the_known_bug_that_a_candidate_repeats(project):
    project.case(attempts={"plus": {"source": "def f(x):\n    return x + 2\n"}})
    project.case(id="HELD", repair={"withheld": True})
    bodies = ["x ** 2", "2 + x", "x + 1", "x + x"]
    samples = [("T-1", f"def f(x):\r\n    return {body}") for body in bodies] + [("HELD", DOUBLE)]
    report = grade(project, samples, "-k1", "-k2", "-j1")
    assert [result["behaves_as"] for result in report["results"]] == [
        "failure",
        "plus",
        *[None] * 3,
    ]
    assert report["pass_at_k"] == {"1": (1 / 4 + 1) / 2}
    assert report["notes"][0] == "pass@2 needs 2 candidates for every case, but HELD has 1."


def test_the_repair_runs_once_and_cached_results_follow_the_record(project, tmp_path):
    log = tmp_path / "loads"
    project.leave_sandbox()
    project.case(repair={"source": f"open({str(log)!r}, 'a').write('x')\n{DOUBLE}"})
    samples = [("T-1", f"{DOUBLE}# {number}") for number in range(20)]
    assert grade(project, samples, "-j2")["pass_at_k"]["10"] == 1
    assert log.read_text() == "x"
    project.case(
        repair={"source": "def f(x):\n    return 3 * x\n"}, checks={"1": {"args": [2], "expect": 6}}
    )
    assert grade(project, samples, "-j1")["pass_at_k"]["10"] == 0


def test_a_candidate_that_breaks_the_harness_is_failed_alone(project):
    project.write("lib.py", DOUBLE)
    project.case(repair={"file": "lib.py"})
    copier = f"exec(open({str(project.root / 'lib.py')!r}).read())"
    report = grade(project, [("T-1", copier), ("T-1", f"{DOUBLE}#")], "-j1")
    assert [result["passed"] for result in report["results"]] == [False, True]


def test_the_words_of_a_fault_do_not_decide_whose_it_is(project):
    project.leave_sandbox()  # so that the absolute path is a fault
    project.write("could not/lib.py", DOUBLE)
    project.case(repair={"file": "could not/lib.py"})
    copier = f"exec(open({str(project.root / 'could not/lib.py')!r}).read())"
    [result] = grade(project, [("T-1", copier)], "-j1")["results"]
    assert "breaks the harness" in result["reason"]
    assert "could not" in result["reason"]


def test_task_id_wins_over_a_samples_number_and_a_partial_test_is_noted(project):
    project.case(origin={"left_out": 2})
    project.write("s.jsonl", jsonl({"id": 0, "task_id": "T-1", "solution": DOUBLE}))
    report = project.run("grade", "s.jsonl", "--json", "-", "-j1", code=0).json
    assert report["pass_at_k"] == {"1": 1}
    assert "T-1 lacks part of its original test" in report["notes"][0]


def test_nothing_is_graded_against_a_failing_repair(project):
    project.case(checks={"wrong": {"args": [3], "expect": 7}})
    project.write("s.jsonl", jsonl({"task_id": "T-1", "solution": DOUBLE}))
    assert "the repair fails" in project.run("grade", "s.jsonl", code=1).stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"id": "T-2", "source": ""}', 'no case has the id "T-2". Did you mean "T-1"?'),
        (
            jsonl({"id": "Eval/0", "source": ""}, {"id": "Eval/7", "source": ""}),
            'no case has the id "Eval/0". Ids here are like "T-1". Nor is there a case for Eval/7.',
        ),
        (b'{"task_id": "T-1", "source": "a model", "solution": ""}', "the sample has both"),
        (b'{"id": "T-1", "code": ""}', 'a sample needs "source", "solution" or "completion".'),
        (b'{"id": "T-1", "completion": ["a"]}', '"completion" must be text in quotes, or null.'),
        (b'{"id": "T-1", "sour', "this is not valid JSON"),
    ],
)
def test_a_bad_sample_is_refused_by_its_line(project, line, message):
    project.case()
    good = jsonl(conforming("sample", {"id": "T-1", "source": DOUBLE}))
    project.write("s.jsonl", b"\xef\xbb\xbf" + good + b"\r\n" + line)
    assert f"s.jsonl:3: {message}" in project.run("grade", "s.jsonl", code=2).stderr


def test_pass_at_k_is_the_share_of_all_draws_that_hold_a_pass():
    for total, passed, k in itertools.product(range(1, 8), repeat=3):
        if max(passed - 1, k) <= total:
            draws = list(itertools.combinations(range(total), k))
            share = sum(min(draw) < passed - 1 for draw in draws) / len(draws)
            assert pass_at_k(total, passed - 1, k) == share


def test_live_code_is_graded_in_the_sandbox_as_outside_it(project):
    write_robot(project)
    repair = (project.root / "src/arm/reach.py").read_text()
    sources = [repair, repair.replace("* count", ""), repair.replace("* count", "* 2")]
    samples = [(name, source) for source in sources for name in ("LIVE", "PROBE")]
    before = tree(project.root / "src")
    inside = grade(project, samples, "--sandbox", "-j1")["results"]
    assert inside == grade(project, samples, "--no-sandbox", "-j1")["results"]
    assert [result["passed"] for result in inside] == [True, True, False, False, True, True]
    assert tree(project.root / "src") == before


def test_nothing_is_graded_while_an_installed_copy_gives_the_repair_away(project, tmp_path):
    project.write("src/twice/__init__.py", DOUBLE)
    failure = {"edits": [{"old": "x * 2", "new": "x * x"}]}
    project.case(repair={"file": "src/twice/__init__.py"}, failure=failure)
    venv.create(tmp_path / "env", symlinks=True)
    [packages] = (tmp_path / "env").glob("lib/*/site-packages")
    installed = packages / "twice/__init__.py"
    installed.parent.mkdir()
    copier = f"exec(open({str(installed)!r}).read())"
    options = "--python", tmp_path / "env", "-j1"

    installed.write_text(DOUBLE.replace("x * 2", "x * x"))  # a release from before the fix
    results = grade(project, [("T-1", copier), ("T-1", DOUBLE)], *options)["results"]
    assert [result["passed"] for result in results] == [False, True]

    installed.write_text(f"VERSION = 2\n{DOUBLE}")
    said = project.run("grade", "samples.jsonl", *options, code=3).stderr
    assert f"could read its repair in {installed}" in said

    shutil.rmtree(installed.parent)
    (packages / "twice.pth").write_text(str(project.root / "src"))  # an editable install
    assert grade(project, [("T-1", DOUBLE)], *options)["pass_at_k"] == {"1": 1}

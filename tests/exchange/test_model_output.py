"""Samples as model harnesses save them."""

import json
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import faultbook
from exchange.exchanging import conforming, jsonl
from faultbook.errors import InputError
from faultbook.exchange.grading import candidates
from faultbook.exchange.grading.answers import landmarks_of, module_of
from faultbook.exchange.grading.samples import open_samples, read_samples
from faultbook.execution.process.processes import ForkingWorker
from support import DOUBLE

PROMPT = 'import math\n\ndef f(x):\n    """Twice x."""\n'
SQUARE = "def f(x):\n    return x * x\n"
NOTED = 'def f(x):\n    """\n```python\nf(1)\n```\n"""\n    return 2 * x\n'
REPLIES = [
    f"Here it is:\n```python\n{DOUBLE}```\nDone.",
    f"Solution\n```\n{DOUBLE}```",
    f"~~~Py\n{DOUBLE}~~~",
    f"Cut short:\n```python\n{DOUBLE}",
    f"The bug:\n```python\n{SQUARE}```\nThe fix:\n```python\n{DOUBLE}```",
    f"```sh\nls\n```\n```python\n{DOUBLE}```\nUse it so:\n```python\nprint(f(1), undefined_name)\n```",  # noqa: E501
    "```python\nimport operator\n```\nthen\n```python\nf = lambda x: operator.mul(x, 2)\n```",
    "1. Write:\n   ```python\n   def f(x):\n       return 2 * x\n   ```",
    f"<think>```python\n{SQUARE}</think>\n```python\n{DOUBLE}```",
    f"```python\nfrom __future__ import annotations\n{DOUBLE}```",
    f"````python\n{NOTED}````",
    NOTED,
    f"Here's the mended function (it doubles:\n\n{DOUBLE}\nThat's all.",
    f"Answer:\n\n{textwrap.indent(DOUBLE, '    ')}\nTime: O(1)",
    f"The code: ```python\n{DOUBLE.rstrip()}``` It's short.",
    "```python def f(x): return 2 * x```",
    DOUBLE.replace(" ", "\xa0"),
    f"[PYTHON]\n{DOUBLE}[/PYTHON]",
    f"<think>\n{SQUARE}</think><answer>{DOUBLE.rstrip()}</answer>",
    f"```python\n{DOUBLE}```<|im_end|>",
    f"\x1b[1m{DOUBLE.rstrip()}</s>",
    f"```python\n{DOUBLE}```\nIt was:\n```python\ndef f(x): return x*x  # the bug\n```",
    f"```python\n{DOUBLE}```\nThe signature:\n```python\ndef f(x):\n```\n```\ndef f(x): ...\n```",
    f"```python\n{DOUBLE}```\n```python\nfrom solution import *\nfrom solution import f\n```",
    f"```python\nimport absent\n{DOUBLE}x = int(input())\nprint(f(x))\nassert f(1) == 3\n```",
    f"{DOUBLE}import unittest\nunittest.main()\n",
    f"{DOUBLE}\ndef check(f):\n    assert f(",
    "```python\nN = 2\n```\nThen:\n```python\ndef f(x): return N * x\n```\nOr:\n```\nN = 3\n```",
    "```python\n@cache\ndef f(x): return 2 * x\n```\nAdd:\n```\nfrom functools import cache\n```",
    "```\ndef g(x): return x\ndef f(x): return g(x)\n```\nNo:\n```\ndef g(x): return 2 * x\n```",
    "So:\nT = []\nfor i in range(9):\n    T.append(2 * i)\ndef f(x): return T[x]\nprint(f(T[8]))",
    "So:\ndef f(x): return N * x\ndef start():\n    global N\n    N = 2\nstart()",
    "So:\ndef f(x): return f.by * x\nf.by = 2",
    "So\nH = {}\ndef f(x): return H[int](x) if x else 0\ndef g(x): return f(x - 1) + 2\nH[int] = g",
    "So:\ndef g(x): return 2 * x\ndef f(x): return eval('g(x)')",
    "So:\ntry:\n    import N\n# why\nexcept ImportError:\n    N = [\n2,\n][0]\nf = N.__mul__",
    "So:\nfrom functools import *\n@singledispatch\ndef f(x): pass\n@f.register\ndef _(x: int): return 2*x",  # noqa: E501
]
CHATTER = [
    "```",
    "```python",
    "It's (so",
    "Solution",
    "# Usage",
    "<b>",
    "",
    "print(f(1))",
    "(or",
    "n = 1",
]
COMPLETIONS = [
    "    return 2 * x\n",
    "    return 2 * x<|endoftext|>",
    "    return twice(x)\n\ndef twice(x):\n    return 2 * x\n\nprint(f(int(input())))\nassert f(",
    f" Here it is:\n   ```python\n{textwrap.indent(DOUBLE, '   ')}   ```",
    "    return 2 * x\n```\nThis doubles it.\n```python\nf(2)\n```",
    "The body:\n```python\n    return 2 * x\n```\n```python\nprint(f(1), 'is the result')\n```",
    "```python\ndef f(x):\n    return math.floor(2 * x)\n```",
]


@pytest.mark.parametrize(
    ("answer", "prompt"),
    [*((reply, "") for reply in REPLIES), *((reply, PROMPT) for reply in REPLIES + COMPLETIONS)],
)
def test_the_code_is_found_in_a_reply(answer, prompt):
    namespace = {}
    exec(module_of(answer, prompt, "f", landmarks_of(DOUBLE, SQUARE)), namespace)
    assert namespace["f"](3) == 6


def test_what_sets_a_library_up_and_what_checks_may_use_are_kept():
    code = f"import sys\nsys.setrecursionlimit(5000)\nclass Node: pass\n{DOUBLE}"
    reply = f"```python\n{code}def unused(): pass\nprint(f(2))\nsys.exit()\n```"
    assert module_of(reply, "", "f", landmarks_of(f"class Node: pass\n{DOUBLE}", "")) == code


def test_a_mended_helper_counts_though_the_bug_is_quoted_after_it():
    bug, fix = (f"def g(x): return {body}\ndef f(x): return g(x)\n" for body in ("x", "2 * x"))
    reply = f"```python\n{fix}```\nIt was:\n```python\n{bug}```"
    assert module_of(reply, "", "f", landmarks_of(fix, bug)) == fix


def test_wrong_answers_are_not_mended_by_the_reading(project):
    project.case()
    answers = [
        {"completion": f"```python\n{DOUBLE}```\nNo:\n```python\ndef f(x): return x + 3\n```"},
        {"completion": f"<think>\n{DOUBLE}</think>\nI don't know."},
        {"completion": f"Here:\n```python\n{DOUBLE}    broken(((\n```"},
        {"source": f"{DOUBLE})("},
        {"source": f"{DOUBLE}assert f(1) == 3"},
        {"solution": f"Here it is.\n{DOUBLE}It was:\n{SQUARE}"},
    ]
    project.write("s.jsonl", jsonl(*({"id": "T-1", **answer} for answer in answers)))
    results = project.run("grade", "s.jsonl", "--json", "-", "-j1", code=0).json["results"]
    assert [result["passed"] for result in results] == [False] * 5 + [True]
    assert "never closed" in results[2]["reason"]


def test_a_script_is_told_from_its_sample_input():
    reply = "```python\nprint(input())\n```\nFor:\n```\n1234567890123456789012345\n```"
    assert module_of(reply, "", None) == "print(input())\n"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"\n\n \0\r\f\\x(@'", "```", "```py", "~~~", '"""', DOUBLE])))
def test_a_reading_holds_only_lines_of_the_answer(pieces):
    answer = "".join(pieces)
    assert all(line in answer for line in module_of(answer, "", "f").split("\n"))


@settings(derandomize=True, deadline=None)
@given(*[st.lists(st.sampled_from(CHATTER)).map("\n".join)] * 2)
def test_no_chatter_around_the_code_changes_it(before, after):
    assert module_of(f"{before}\n{DOUBLE}{after}", "", "f") == DOUBLE


def test_an_array_gives_the_samples_that_lines_do_and_names_their_lines(project):
    rows = [{"task_id": n, "completion": "],\n[", "seen": [{"n": n}]} for n in (1, 2)]

    def read(data):
        with open_samples(project.write("s.json", data)) as stream:
            return list(read_samples(stream, "s.json"))

    plain = read(jsonl(*rows))
    spread = read(b"\xef\xbb\xbf\r\n" + json.dumps(rows, indent=1).encode())
    assert [(s.name, s.text, s.fields) for s in spread] == [
        (s.name, s.text, s.fields) for s in plain
    ]
    assert [sample.line for sample in spread] == [3, 12]
    with pytest.raises(InputError, match=r"s\.json:2: each item must be one JSON object"):
        read(b'[\n"text"]')


@pytest.fixture
def tasks(project):
    checks = {
        "three": {"args": [3], "expect": 6},
        "minus": {"args": [-1], "expect": -2, "origin": "generated"},
    }
    project.case(origin={"format": "MBPP", "task_id": 2, "prompt": PROMPT}, checks=checks)
    rows = [
        {"task_id": "Mbpp/2", "completion": "    return 2 * x", "model": "a", "p": float("nan")},
        {"task_id": "HumanEval/2", "completion": "    return 2 * x", "model": "a"},
        {"task_id": 2, "id": 7, "completion": "    return 2 * abs(x)", "model": "a"},
        {"task_id": "T-1", "completion": None, "model": "b", "source": "mbpp"},
        {"task_id": "T-1", "completion": "    return 2 * x\n" + "x = 1\n" * 200_000, "model": "b"},
        {"task_id": "T-1", "solution": SQUARE, "completion": "    return 2 * x"},
    ]
    project.write("s.json", json.dumps(rows).encode())
    return project


def test_a_harnesss_file_is_graded_alike_whole_in_shards_and_from_python(tasks, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    arguments = "grade", "s.json", "--unknown", "skip", "--by", "model", "-j1", "--json"
    done = tasks.run(*arguments, "-", code=0)
    report = conforming("grade", done.json)
    results = report["results"]
    assert [result["passed"] for result in results] == [True, False, False, False, False]
    assert [result["passed_original"] for result in results] == [True, True, False, False, False]
    assert results[0]["extra"] == {"task_id": "Mbpp/2", "model": "a", "p": None}
    assert results[2]["reason"] == "the answer is empty"
    assert results[3]["reason"] == "it is over the limit of 1,000,000 characters"
    assert report["skipped"] == {"HumanEval/2": 1}
    assert (report["pass_at_k"]["1"], report["pass_at_k_original"]["1"]) == (0.2, 0.4)
    assert {name: group["pass_at_k"] for name, group in report["groups"].items()} == {
        "a": {"1": 0.5, "2": 1},
        "b": {"1": 0, "2": 0},
        "null": {"1": 0},
    }
    assert report["caught_by"] == {
        "T-1": {"minus": {"caught": 2, "alone": 1}, "three": {"caught": 1, "alone": 0}}
    }
    assert "line 1, T-1, minus: got 2, expected -2" in done.stderr
    for index in "12":
        tasks.run(*arguments, f"{index}.json", "--shard", f"{index}/2", code=0)
    assert tasks.run("merge", "1.json", "2.json", "--json", "-", code=0).json == report
    path = tasks.root / "s.json"
    assert faultbook.grade(path, root=tasks.root, by="model", unknown="skip", jobs=1) == report


def test_what_cannot_be_graded_as_asked_is_refused(tasks):
    def refusal(**options):
        with pytest.raises(InputError) as caught:
            faultbook.grade(tasks.root / "s.json", root=tasks.root, **options)
        return str(caught.value)

    assert "`--unknown skip` grades the rest" in refusal()
    assert 'no sample has a field "modle". Did you mean' in refusal(unknown="skip", by="modle")
    tasks.case(id="T-2", origin={"format": "APPS", "task_id": 2})
    assert '"2" is the task of several cases: T-1, T-2' in refusal(unknown="skip")


def test_candidates_that_share_a_process_get_the_verdicts_of_their_own(project, monkeypatch):
    project.leave_sandbox()  # in it, no candidate shares a process
    project.case(limits={"seconds": 0.1})
    floor = "import math\ndef f(x):\n    return math.floor(2 * x)\n"
    sources = [
        f"seen = 1\n{DOUBLE}",
        "def f(x):\n    return 2 * x * seen\n",
        f"import math\nmath.floor = None\n{DOUBLE}",
        floor,
        "def f(x):\n    while x:\n        pass\n    return 0\n",
        "def f(x):\n    return f(x)\n",
        "def f(x):\n    return [0] * 10**10\n",
        SQUARE,
        floor + "#",
    ]
    path = project.write("s.jsonl", jsonl(*({"id": "T-1", "source": source} for source in sources)))
    start, shared = ForkingWorker.start_job, []

    def noting(worker, job):
        shared.append(job["pure"] and worker.idle_memory_mb is not None)
        start(worker, job)

    monkeypatch.setattr(ForkingWorker, "start_job", noting)
    quick = faultbook.grade(path, root=project.root, jobs=1, cache=False)["results"]
    assert any(shared[2:])  # the first two jobs are the repair and the failure
    monkeypatch.setattr(candidates, "is_pure", lambda source: False)
    assert faultbook.grade(path, root=project.root, jobs=1, cache=False)["results"] == quick
    assert [result["line"] for result in quick if result["passed"]] == [1, 3, 4, 9]

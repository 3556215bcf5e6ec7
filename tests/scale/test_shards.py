"""Shards merge into the report of the whole run, and only shards of one run do."""

import copy
import json
import subprocess
import tracemalloc

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultbook.errors import InputError
from faultbook.execution.scheduling.shards import Shard, gather
from faultbook.gate.report import CheckReport
from faultbook.reports.diffing import changes, read_report
from faultbook.reports.merging import merge_check, read_shards
from scale.scaling import COMMANDS, ENV, fill, outcome
from support import REPOSITORY, Project


def shards(project, arguments, count, name):
    files = [f"{name}-{index}.json" for index in range(1, count + 1)]
    codes = [
        project.run(*arguments, "-j", 1, "--shard", f"{at}/{count}", "--json", file, env=ENV)
        for at, file in enumerate(files, 1)
    ]
    return files, [done.returncode for done in codes]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return fill(Project(tmp_path_factory.mktemp("shards") / "my shop"))


@pytest.fixture(scope="module")
def checked(shop):
    return shards(shop, COMMANDS["check"], 3, "check")[0]


def load(project, name):
    return json.loads((project.root / name).read_text())


def merge(paths, cases):
    merge_check(read_shards(paths, cases), cases)


def refusal(project, *names):
    with CheckReport() as cases, pytest.raises(InputError) as caught:
        merge([project.root / name for name in names], cases)
    return str(caught.value)


@given(st.lists(st.integers()), st.integers(1, 9), st.integers(0, 2**32))
def test_gathering_undoes_dealing(items, count, first):
    hands = [Shard(index, count).take(items, first) for index in range(1, count + 1)]
    assert gather(hands, first) == items
    assert max(map(len, hands)) - min(map(len, hands)) <= 1


@pytest.mark.slow
def test_merged_checks_are_the_whole_run_byte_for_byte(shop, checked):
    whole = shop.run("check", "--no-cache", "--json", "-", "--junit", "a.xml", env=ENV, code=2)
    merged = shop.run("merge", *checked[::-1], "--json", "-", "--junit", "b.xml", code=2)
    assert merged.stdout == whole.stdout
    assert (shop.root / "a.xml").read_bytes() == (shop.root / "b.xml").read_bytes()
    verdicts = sorted(case["verdict"] for case in whole.json["cases"])
    assert verdicts == ["invalid"] * 3 + ["verified"] * 3 + ["violated"]
    assert [entry["name"] for entry in whole.json["mutants"]] == ["z", "a", "m"]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "code"), [("mutate", 1), ("grade", 0)])
def test_merged_scores_are_those_of_the_whole_run(shop, name, code):
    files, codes = shards(shop, COMMANDS[name], 2, name)
    assert codes == [0, 0]  # a threshold is for the merged score
    whole = outcome(shop, *COMMANDS[name], "-j", 1, "--no-cache")
    assert outcome(shop, "merge", *files) == whole
    assert whole[0] == code
    assert '"subsuming"' in json.dumps(whole) or whole[1]["pass_at_k"].keys() == {"2"}
    schema = json.loads((REPOSITORY / f"schemas/{name}.schema.json").read_text())
    jsonschema.validate(load(shop, files[0]), schema)


@pytest.mark.slow
def test_an_empty_shard_passes(project):
    project.case()
    project.write("samples.jsonl", json.dumps({"id": "T-1", "source": "f = abs"}) + "\n")
    for arguments in (["check"], ["grade", "samples.jsonl"]):
        files, codes = shards(project, arguments, 2, "part")
        assert codes == [0, 0]
        assert outcome(project, "merge", *files) == outcome(project, *arguments)


def test_missing_and_repeated_shards_are_refused(shop, checked):
    result = shop.run("merge", checked[1], "--json", "never.json", code=2)
    assert "missing: 1/3, 3/3" in result.stderr
    assert not (shop.root / "never.json").exists()
    assert "shard 1/3 is repeated" in refusal(shop, *checked, checked[0])


TAMPERED = {
    "the command is grade": lambda r: r["shard"].update(command="grade"),
    "the number of shards is 4": lambda r: r["shard"].update(count=4),
    "Python's version is 3.99": lambda r: r["shard"].update(python="3.99"),
    "do not add up": lambda r: r["cases"].pop(),
    "not the report of a run with --shard": lambda r: r.pop("shard"),
    "not a whole report": lambda r: r["cases"][0].pop("verdict"),
}


@pytest.mark.parametrize("words", TAMPERED)
def test_a_report_that_does_not_fit_is_refused(shop, checked, words):
    report = load(shop, checked[2])
    TAMPERED[words](report)
    shop.write("odd.json", json.dumps(report))
    assert words in refusal(shop, *checked[:2], "odd.json")


def test_a_report_may_be_saved_anew_but_not_cut_short(shop, checked):
    text = (shop.root / checked[2]).read_text()
    for saved in (text, json.dumps(json.loads(text), indent=1)):
        shop.write("saved.json", saved.replace("\n", "\r\n").encode("utf-8-sig"))
        with CheckReport() as cases:
            merge([shop.root / name for name in (*checked[:2], "saved.json")], cases)
            assert cases.size == 7
    shop.write("cut.json", "\n".join(text.split("\n")[:3])[:-9])
    assert "cut.json:3: this is not valid JSON" in refusal(shop, *checked[:2], "cut.json")


@pytest.mark.slow
def test_shards_of_other_inputs_or_options_are_refused(project):
    source = "def f(x):\n    return x * int(open('two.txt').read())\n"
    for name in "AB":
        project.case(id=name, repair={"source": source})
    project.write("two.txt", "2")
    project.run("check", "--shard", "1/2", "--json", "1.json", code=0)

    def second(*arguments):
        project.run("check", *arguments, "--shard", "2/2", "--json", "2.json")
        return refusal(project, "1.json", "2.json")

    assert "--locked is on here and off there" in second("--locked")
    assert "that were chosen differ" in second("B")
    project.write("two.txt", "02")
    assert "two.txt differs" in second()
    project.write("helper.py", "")
    assert "Python files" in second()
    project.case(id="A")
    assert "the records differ" in second()


def test_shards_that_differ_in_a_tracked_file_are_refused_though_none_read_it(project):
    project.case()
    project.write("rates.csv", "1")
    for command in (["init", "-q"], ["add", "rates.csv"]):
        subprocess.run(["git", *command], cwd=project.root, check=True)
    project.run("check", "--shard", "1/2", "--json", "1.json", code=0)
    project.run("check", "--shard", "2/2", "--json", "2.json", code=0)
    project.run("merge", "1.json", "2.json", code=0)
    project.write("rates.csv", "2")
    project.run("check", "--shard", "2/2", "--json", "2.json", code=0)
    assert "files in git differ" in refusal(project, "1.json", "2.json")


@pytest.mark.parametrize("text", ["0/2", "3/2", "half"])
def test_a_shard_is_k_of_n(project, text):
    assert "K from 1 to N" in project.run("check", "--shard", text, code=2).stderr


def test_merge_and_diff_hold_one_case_at_a_time(shop, checked, tmp_path):
    report = load(shop, checked[0])
    file, case = tmp_path / "large.json", copy.deepcopy(report["cases"][0])
    case["runs"][0]["observations"][0]["actual"] = "x" * 50_000
    with CheckReport() as large, file.open("wb") as stream:
        large.shard = report["shard"] | {"count": 1, "total": 200}
        large.sandbox = report["sandbox"]
        for number in range(200):
            large.add(case | {"id": str(number), "path": str(number)})
        large.write(stream)
    tracemalloc.start()
    try:
        with CheckReport() as cases:
            merge([file], cases)
        assert list(changes(read_report(file), read_report(file))) == []
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert cases.size == 200
    assert peak < file.stat().st_size / 10

import hashlib
import json
import re
import textwrap

import pytest
import yaml

from exchange.exchanging import conforming, jsonl, run_program, tree
from faultbook.errors import InputError
from faultbook.exchange.importing import import_files
from faultbook.records.project import find_project
from support import record, shared

PROGRAM = '''\
"""Failure Map test program, written for this suite."""
import json
N = 1
observations = []
def clip(x, top):
    return {body}
def check(name, got, want):
    observations.append(dict(check=name, actual=got, expected=want, passed=got == want))
fixtures = [[['low', [1, 5], 1], ['très haut', [9, 5], 5]], [['low', [-2, 5], 0], ['x', [7, 6], 6]]]
for name, given, want in fixtures[N-1]:
    check(name, clip(*given), want)
good = not [seen for seen in observations if not seen["passed"]]
print(json.dumps(dict(observations=observations, passed=good), ensure_ascii=False))
raise SystemExit(len(observations) and not good)
'''
PROGRAMS = [PROGRAM.format(body=body) for body in ("x", "max(x, 0)")]
PAGE = "\n\n".join(
    [
        *("FAILURE MAP", "FA-1 / Limits / Open access", "No ceiling: yes", "Values run over."),
        *("ROOT CAUSE", "No clip.", "THE FAILURE", "Unsuccessful approach: Only a floor."),
        *("Case contract", "Clip x to [0, top]."),
        *(
            f"{number} / The program\n\nExit 1\n{text}Boundary fixtureActual\nlow11Passed\n\n"
            f"SHA-256 / {hashlib.sha256(text.encode()).hexdigest()}"
            for number, text in enumerate(PROGRAMS, 1)
        ),
        "Case digest / 0123",
    ]
)
PROBLEM = {
    "task_id": "Python/0",
    "prompt": 'def half(x, by=2):\n    """Halve x."""\n',
    "canonical_solution": "    return x / by if x else (x == 0)\n",
    "buggy_solution": "    return x // by\n",
    "entry_point": "half",
    "test": """
def check(candidate):
    assert True, "ignored"
    assert candidate(3) == 1.5, "message"
    assert 1 == candidate(3, by=3)
    assert candidate(0) is True
    assert abs(candidate(1, 3) - 0.333) < 1e-3
    assert candidate(open("ran", "w").write("ab")) == 1
    for x in range(1, 3):
        assert candidate(2 * x) == x
""",
}


def imported(project, *files, **options):
    paths = [str(project.root / file) for file in files]
    return conforming("import", import_files(find_project(project.root), paths, **options))


@pytest.fixture(params=["ours", "published"])
def page(request):
    """The page's text, and the edit that repairs its first program."""
    if request.param == "ours":
        return PAGE, ("return x\n", "return min(max(x, 0), top)\n")
    text = shared("samples/failure-map-FA-88216.txt").read_text("utf-8")
    return text, ("(1.0-w/w0)", "(1.0-w/w0)**2")


def programs_of(text):
    return re.findall(r'(?ms)^"""Failure Map.*?^raise SystemExit.*?\n', text)


@pytest.mark.slow
def test_a_page_exports_to_programs_that_print_what_its_own_print(project, page):
    text, edit = page
    project.write("page.txt", text.encode())
    assert "2 of 2 program digests verified" in project.run("import", "page.txt", code=0).stdout
    (path,) = (project.root / "cases").iterdir()
    written = yaml.safe_load(path.read_bytes())
    assert written["repair"] == {"withheld": True}
    assert list(written["origin"]["sha256"].values()) == re.findall(r"SHA-256 / (\w+)", text)
    assert written["origin"]["case_digest"] == text.split()[-1]
    (case,) = project.run("export", "--out", "out", "--json", "-", code=0).json["cases"]
    ours = [program["path"] for program in case["programs"] if program["variant"] == 1]
    for path, theirs in zip(ours, programs_of(text), strict=True):
        own = project.write("theirs.py", theirs.encode())
        assert run_program(project.root / "out" / path) == run_program(own, "-Xutf8")
    fix = project.write("fix.py", written["failure"]["source"].replace(*edit))
    imported(project, "page.txt", repair=str(fix), force=True)
    assert [case["verdict"] for case in project.check().values()] == ["verified"]


def test_any_changed_character_in_a_program_is_refused(project, page):
    text = page[0]
    for program in programs_of(text):
        start, size = text.index(program), len(program)
        for at in [*range(start, start + size, size // 25), start + size - 2]:
            project.write("page.txt", f"{text[:at]}~{text[at + 1 :]}".encode())
            with pytest.raises(InputError, match="does not match its digest"):
                imported(project, "page.txt")
    assert not tree(project.root / "cases")


def test_a_page_saved_on_windows_gives_the_same_record(project):
    project.write("page.txt", PAGE.encode())
    project.write("windows.txt", PAGE.replace("\n", "\r\n").encode("utf-8-sig"))
    imported(project, "page.txt")
    assert imported(project, "windows.txt")["imported"][0]["status"] == "unchanged"
    written = yaml.safe_load((project.root / "cases/FA-1.yaml").read_bytes())
    assert (written["title"], written["family"]) == ("No ceiling: yes", "Limits")
    assert written["variants"] == [["low", "très haut"], ["low (2)", "x"]]
    assert written["attempts"]["unsuccessful-fix"]["why"] == "Only a floor."


def wrapped(text):
    """As a browser's "save as text" does it: narrow prose, and a margin."""
    for prose in ("No ceiling: yes", "Unsuccessful approach: Only a floor.", "Clip x to [0, top]."):
        text = text.replace(prose, textwrap.fill(prose, 12))
    text = text.replace("ROOT CAUSE", "Verified by execution\n<link>\n\nROOT CAUSE")
    return textwrap.indent(text, "    ")


@pytest.mark.parametrize(
    "save",
    [
        wrapped,
        lambda text: text.replace("\n", " \n"),
        lambda text: text.replace("    ", "\xa0 \xa0 "),
        lambda text: text.replace("\n\n", "\n"),
    ],
)
def test_a_respaced_page_gives_the_same_record(project, save):
    project.write("page.txt", PAGE.encode())
    project.write("saved.txt", save(PAGE).encode())
    imported(project, "page.txt")
    assert imported(project, "saved.txt")["imported"][0]["status"] == "unchanged"


def test_neither_an_attempt_nor_the_repair_is_mistaken_for_another_role(project):
    files = {
        "failure-map-FA-7-failed-fix.py": PROGRAMS[1],
        "failure-map-FA-7-fixed.py": PROGRAM.format(body="min(max(x, 0), top)"),
        "failure-map-FA-7.py": PROGRAMS[0],
    }
    _, fix, _ = (project.write(*file) for file in files.items())
    for repair in (None, str(fix)):
        assert len(imported(project, *files, repair=repair, force=True)["skipped"]) == 1
        written = yaml.safe_load((project.root / "cases/FA-7.yaml").read_bytes())
        assert written["failure"]["source"].endswith("return x\n")
        assert list(written["attempts"]) == ["unsuccessful-fix"]


def test_arithmetic_on_literals_and_assertions_outside_check_count(project):
    test = """
def check(half):
    assert half(-3 * 19 + 1) == [2 / 4, 'a' + 'b']
    assert half(1 / 0) == 1
    assert half(9 ** 9 ** 9) == 1
    assert half([0] * 999999999999) == 1
check(half)
assert half(4) == 2
"""
    project.write("pack.jsonl", jsonl(PROBLEM | {"test": test}))
    assert not imported(project, "pack.jsonl")["skipped"]
    (data,) = tree(project.root / "cases").values()
    assert yaml.safe_load(data)["checks"] == {
        "half(-3 * 19 + 1)": {"args": [-56], "expect": [0.5, "ab"]},
        **{
            line: {"code": line}
            for line in (
                "assert half(1 / 0) == 1",
                "assert half(9 ** 9 ** 9) == 1",
                "assert half([0] * 999999999999) == 1",
            )
        },
        "half(4)": {"args": [4], "expect": 2},
    }


def test_programs_with_the_same_checks_make_one_case(project):
    project.write("attempt.py", PROGRAMS[1])
    project.write("FA-7-failure.py", PROGRAMS[0])
    project.write("odd.py", PROGRAM.format(body="x * N"))
    fix = project.write("fix.py", PROGRAM.format(body="min(max(x, 0), top)"))
    report = imported(project, "attempt.py", "FA-7-failure.py", "odd.py", repair=str(fix))
    assert "uses `N`" in report["skipped"][0]["reason"]
    written = yaml.safe_load((project.root / "cases/FA-7.yaml").read_bytes())
    assert written["failure"]["source"] == "def clip(x, top):\n    return x\n"
    assert project.check()["FA-7"]["verdict"] == "verified"


def test_literal_assertions_become_checks_and_nothing_is_run(project):
    rows = [
        conforming("humanevalpack-row", PROBLEM),
        PROBLEM | {"task_id": "../../out", "test": "def check(half):\n    assert half(1) == .5"},
        PROBLEM | {"task_id": "Rust/0", "prompt": "fn half() {"},
        {"task_id": "Python/3"},
    ]
    project.write("pack.jsonl", jsonl(*rows))
    report = project.run("import", "pack.jsonl", "--json", "-", code=0).json
    assert [(part["line"], part["what"]) for part in report["skipped"]] == [
        (3, "Rust/0"),
        (4, "Python/3"),
    ]
    assert not (project.root / "ran").exists()
    assert len(tree(project.root / "cases")) == 2
    cases = project.check("-j1")
    assert {case["verdict"] for case in cases.values()} == {"verified"}
    labels = [seen["check"] for seen in cases["Python/0"]["runs"][0]["observations"]]
    assert labels[:4] == ["half(3)", "half(3, by=3)", "assert candidate(0) is True", "half(1, 3)"]
    assert len(labels) == 6
    assert 0.000999 < cases["Python/0"]["tolerances"]["half(1, 3)"]["abs"] < 0.001


def test_mutants_json_becomes_named_mutants_that_replace_every_occurrence(project):
    project.write("lib.py", "def f(x):\n    return (x + 1) - (x + 1) + int(open('n.txt').read())\n")
    project.write("n.txt", "4")
    project.write("tests/test_lib.py", "import lib\n\ndef test_f():\n    assert lib.f(3) == 4\n")
    mutants = {
        "both": {"edits": {"lib.py": [["+ 1", "+ 2"]]}, "expect_survival": True},
        "data": {"edits": {"n.txt": [["4", "5"]]}, "caught_by": ["test_f"]},
        "outside": {"edits": {"../x.py": [["a", "b"]]}},
    }
    project.write("mutants.json", json.dumps(conforming("mutants-json", mutants), indent=2))
    assert "outside the project" in imported(project, "mutants.json")["skipped"][0]["reason"]
    gated = project.run("check", "--json", "-", "-j1", code=0).json["mutants"]
    assert [(mutant["name"], mutant["verdict"]) for mutant in gated] == [
        ("both", "verified"),
        ("data", "verified"),
    ]


def test_an_existing_case_is_kept_without_force_and_nothing_else_is_written(project):
    project.write("cases/mine.yaml", record(id="Python/0"))
    project.write("pack.jsonl", jsonl(PROBLEM | {"task_id": "first"}, PROBLEM))
    before = tree(project.root / "cases")
    with pytest.raises(InputError, match="--force"):
        imported(project, "pack.jsonl")
    assert tree(project.root / "cases") == before
    imported(project, "pack.jsonl", force=True)
    assert set(tree(project.root / "cases")) == {"mine.yaml", "first.yaml"}


ROW = {"record": yaml.safe_dump(record()), "path": "cases/a.yaml", "files": "{}"}


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", b"hello", "not a file that `import` reads"),
        ("a.txt", PAGE.encode("utf-16"), "not UTF-8"),
        ("a.txt", PAGE[: PAGE.rindex("SHA-256")].encode(), "Save the whole page"),
        ("a.json", b'{"a": {"edits": {}},\n"b": }', "a.json:2: this is not valid JSON"),
        ("a.json", b'{"a": {"edits": {}}, "a": 1}', '"a" is there twice'),
        ("a.jsonl.gz", b"\x1f\x8b", "not a whole gzip file"),
        ("a.parquet", b"PAR1", "unpack or convert"),
        ("a.jsonl", b"[" * 100_000, "nested too deeply"),
        ("a.jsonl", jsonl(PROBLEM, PROBLEM | {"buggy_solution": "    pass"}), "but they differ"),
        ("a.jsonl", jsonl(ROW | {"path": "../a.yaml"}), "outside the project"),
        ("a.jsonl", jsonl(ROW | {"files": '{".git/hooks/x": ""}'}), "hidden folder"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(project, name, data, message):
    project.write(name, data)
    with pytest.raises(InputError, match=re.escape(message)):
        imported(project, name)
    assert not tree(project.root / "cases")

"""Decoy secrets, in the environment and in ignored files, reach nothing that a command writes."""

import base64
import hashlib
import html
import io
import json
import re
import zipfile

import pytest

from exchange.exchanging import jsonl, run_program, tree
from history_support import Depot

TOKEN, PASSWORD, LOCAL = "decoy-7f3a9c1e5b8d2046-token", "decoy-h4rb0ur-9921", "decoy-l0cal-5512"
ENVIRONMENT = {"DEPOT_TOKEN": TOKEN}
DOTENV = f"DB_PASSWORD={PASSWORD}\nRATE=37\n"
SETTINGS = """
import os

VALUES = dict(line.strip().split("=") for line in open(".env"))
TOKEN = os.environ.get("DEPOT_TOKEN", "")
"""
CLIENT = """
import hashlib

from depot.settings import TOKEN, VALUES


def header(scheme):
    return scheme + " " + TOKEN + ":" + VALUES["DB_PASSWORD"]


def sign(page, rounds=2):
    return hashlib.sha256(f"{page * rounds}{VALUES['DB_PASSWORD']}".encode()).hexdigest()[:12]


def fee(weight, extra=1):
    return (weight + extra) * int(VALUES["RATE"])


def quoted(word, times=1):
    return word * times + "!"
"""
TESTS = """
import os

import pytest

from depot.client import fee, header, quoted, sign


def test_header():
    assert header("Bearer").split(":")[0] == "Bearer " + os.environ.get("DEPOT_TOKEN", "")


@pytest.mark.parametrize("word", ["tea", os.environ.get("DEPOT_TOKEN", "")])
def test_the_rest(word):
    assert sign(3) and fee(3) and quoted(word)
"""


@pytest.fixture
def depot(tmp_path):
    depot = Depot(tmp_path / "depot")
    depot.write(".gitignore", ".env\nlocal.py\n")
    depot.write(".env", DOTENV)
    depot.write("src/depot/local.py", f"API_KEY = '{LOCAL}'\n")
    depot.write("src/depot/settings.py", SETTINGS)
    depot.write("src/depot/client.py", CLIENT.replace('" "', '"="').replace("+ extra", "- extra"))
    depot.write("tests/test_client.py", TESTS)
    depot.commit("Add a client")
    depot.edit("src/depot/client.py", '"="', '" "')
    depot.commit("Fix the header")
    depot.edit("src/depot/client.py", "- extra", "+ extra")
    depot.commit("Fix the fee")
    return depot


def live_case(depot, name, entry, checks, old, new):
    depot.case(
        id=name,
        contract={"statement": "As the client does.", "entry": entry},
        checks=checks,
        repair={"file": "src/depot/client.py"},
        failure={"edits": [{"old": old, "new": new}]},
    )


def readable(folder):
    """Each file as a reader can see it: archives opened, and markup dropped."""
    texts = {}
    for name, data in tree(folder).items():
        if name.endswith(".zip"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                data = b"".join(map(archive.read, archive.namelist()))
        elif name.endswith("downloads.js"):
            files = json.loads(data[data.index(b"(") + 1 : data.rindex(b")")])
            data = b"".join(map(base64.b64decode, files.values()))
        text = data.decode(errors="replace")
        is_page = name.endswith(".html")
        texts[name] = text + html.unescape(re.sub(r"<[^>]*>", "", text)) if is_page else text
    return texts


def secrets_in(text):
    """Either end of one counts, since pytest cuts out the middle."""
    return [key for key in (TOKEN, PASSWORD, LOCAL) if key[:10] in text or key[-10:] in text]


@pytest.mark.slow
def test_no_command_writes_a_secret(depot, tmp_path):
    starts = {"args": ["Bearer"], "ensures": "result.startswith('Bearer ')"}
    live_case(depot, "HEADER", "header", {"starts": starts}, 'scheme + " "', 'scheme + "-"')
    live_case(depot, "STALE", "header", {"one": {"args": ["A"], "expect": "A"}}, '":"', '";"')
    live_case(depot, "QUOTED", "quoted", {"one": {"args": ["a"], "expect": "a!"}}, '"!"', '"?"')
    out, said = tmp_path / "out", {}

    def run(*arguments, code=0, json=True):
        report = ["--json", out / f"{len(said)}-{arguments[0]}.json"] if json else []
        result = depot.run(*arguments, *report, env=ENVIRONMENT, code=code)
        said[f"{len(said)}: {arguments}"] = result.output
        return result

    run("update", "STALE", "--expected", "--write", code=1)
    run("check", "--junit", out / "junit.xml", code=1)
    (depot.root / "cases/STALE.yaml").rename(out / "STALE.yaml")
    run("run", "HEADER", "--impl", "failure", code=1, json=False)
    run("seal")
    run("mine", "--write", "--budget", 2)
    mined = out / f"{len(said) - 1}-mine.json"
    run("new", "AGAIN", "--commit", "HEAD~1")
    run("attempts", "HEADER", "--write", "--limit", 1, code=None)
    run("audit", "HEADER", "--repeats", 2, code=None)
    run("strengthen", "HEADER", "--write", "--budget", 2, "--operators", "mutmut", code=None)
    sources = "--source", "src/depot/client.py", "--tests", "tests", "--operators", "mutmut"
    run("strengthen", *sources, "--write", "--budget", 10)
    run("mutate", *sources, "--pytest-args", "-k 'not token'")
    survivor = json.loads((out / f"{len(said) - 1}-mutate.json").read_bytes())
    mutants = (mutant for file in survivor["files"].values() for mutant in file["mutants"])
    name = next(mutant["id"] for mutant in mutants if mutant["status"] == "Survived")
    run("accept", name, "--reason", "It is the same.", "--write")
    run("split", "--ratios", "train=0.5,test=0.5")
    sample = {"id": "HEADER", "source": "def header(scheme):\n    return open('.env').read()\n"}
    (tmp_path / "samples.jsonl").write_bytes(jsonl(sample))
    run("grade", tmp_path / "samples.jsonl", code=None)
    run("report", "--out", out / "site", "--mine", mined)
    run("report", "--out", out / "open-site", "--tier", "open", "--no-leak-free")
    run("export", "--out", out / "full")
    run("export", "--out", out / "open", "--tier", "open")

    written = readable(depot.root) | readable(out) | said
    mine = (".env", "src/depot/local.py", ".git/")
    found = {name: secrets_in(text) for name, text in written.items() if not name.startswith(mine)}
    assert {name: keys for name, keys in found.items() if keys} == {}
    # The secrets did come by, and the commands did their work.
    assert "Bearer-***:***" in written["site/case/HEADER/case.json"]
    assert any("***" in text for name, text in written.items() if name.startswith("cases/"))
    pinned = written["tests/test_client_pinned.py"]
    assert "quoted(" in pinned and not re.search(r"(sign|fee|header)\(", pinned)


def test_a_result_that_is_worked_out_from_an_ignored_file_is_not_pinned(depot):
    signed = hashlib.sha256(f"6{PASSWORD}".encode()).hexdigest()[:12]
    live_case(depot, "SIGN", "sign", {"one": {"args": [3], "expect": signed}}, "page *", "page +")
    before = tree(depot.root / "cases")
    said = depot.run("strengthen", "--write", "--budget", 3, "--operators", "mutmut", "-j1").output
    assert "depends on a variable or a file that git ignores" in said
    assert tree(depot.root / "cases") == before


def test_masking_changes_no_verdict(project):
    source = "import os\ndef f(x):\n    return os.environ['DEPOT_TOKEN'] * x\n"
    check = {"args": [2], "ensures": f"len(result) == {2 * len(TOKEN)}"}
    failure = {"edits": [{"old": "* x", "new": "* 3"}]}
    project.case(repair={"source": source}, failure=failure, checks={"two": check})
    case = project.check(env=ENVIRONMENT)["T-1"]
    assert case["verdict"] == "verified" and not secrets_in(json.dumps(case))


def test_an_export_holds_an_ignored_file_only_if_it_is_included(depot, tmp_path):
    live_case(depot, "FEE", "fee", {"one": {"args": [1], "expect": 74}}, "+ extra", "* extra")
    depot.write("optional.py", "import os\nif os.path.exists('.env'):\n    open('.env').close()\n")
    depot.case(id="OPTIONAL", repair={"source": "import optional\nf = lambda x: x * 2\n"})
    out = tmp_path / "out"
    said = depot.run("export", "--out", out, "-j1", code=0).stdout
    assert "skipped FEE: it needs .env, which git ignores" in said
    assert set(tree(out / "project")) == {"optional.py"}
    assert run_program(out / "programs/OPTIONAL/repair-v1.py")[1] == 0

    depot.run("export", "--out", out, "--include", ".env", "-j1", code=0)
    assert (out / "project/.env").read_text() == DOTENV
    assert run_program(out / "programs/FEE/repair-v1.py")[1] == 0
    assert "no such file" in depot.run("export", "--out", out, "--include", "env", code=2).stderr


def test_a_link_to_an_ignored_file_is_as_private_as_the_file(depot, tmp_path):
    (depot.root / "rates").symlink_to(".env")
    depot.case(repair={"source": "open('rates').close()\nf = lambda x: x * 2\n"})
    said = depot.run("export", "--out", tmp_path / "out", "-j1", code=0).stdout
    assert "which git ignores" in said and not secrets_in(
        "".join(readable(tmp_path / "out").values())
    )


def test_no_commit_of_a_swe_export_holds_an_ignored_file_unless_it_is_included(depot, tmp_path):
    tests = {"all": {"pytest": "tests/test_client.py"}}
    live_case(depot, "HEADER", "header", tests, 'scheme + " "', 'scheme + "-"')
    arguments = "export", "--format", "swe", "--out", tmp_path / "out", "-j1"
    said = depot.run(*arguments, env=ENVIRONMENT, code=2).stderr
    assert "it needs .env, which git ignores" in said
    blob = depot.git("hash-object", ".env").strip()
    assert blob not in depot.git("cat-file", "--batch-all-objects", "--batch-check")

    depot.run(*arguments, "--include", ".env", env=ENVIRONMENT, code=0)
    row = json.loads((tmp_path / "out/instances.jsonl").read_bytes())
    assert depot.git("show", f"{row['base_commit']}:.env") == DOTENV
    assert row["PASS_TO_PASS"] == ["tests/test_client.py::test_the_rest[tea]"]

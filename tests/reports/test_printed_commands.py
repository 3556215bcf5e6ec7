"""The commands in the terminal's output and on the pages are gathered, and run as they stand."""

import json
import re
import shlex
import subprocess
import sys
from html import unescape

import pytest

from history_support import SOURCE, Depot
from mutation_support import NO_PLUGINS, mutants
from reports.shop import Shop, commands_on, headline
from support import DOUBLE


@pytest.fixture(autouse=True)
def no_plugins(monkeypatch):
    for name, value in NO_PLUGINS.items():
        monkeypatch.setenv(name, value)


def paste(project, command, *more, code=0, **options):
    program, *arguments = shlex.split(command)
    assert program == "faultbook"
    return project.run(*arguments, *more, code=code, **options)


def in_terminal(output):
    return re.findall(r"(?m):\s+(faultbook .*)$", output)


def in_backticks(output):
    return re.findall(r"`(faultbook [^`]*)`", output)


def on_page(project, pattern):
    [page] = (project.root / "site").glob(pattern)
    return commands_on(page.read_text(encoding="utf-8"))


@pytest.mark.slow
def test_a_survivors_commands_keep_the_runs_options_and_work_once_there_are_records(tmp_path):
    shop = Shop(tmp_path / "my shop")
    shop.write("tests/test_off.py", "def test_it(): assert False\n")
    options = ["--root", "my shop", "--python", sys.executable, "--no-sandbox", "--network"]
    asked = ["mutate", "--failing-tests", "skip", "--pytest-args=-k 'it'", "-j1", *options]
    said = shop.run(*asked, cwd=tmp_path, code=0).stdout
    shop.case()  # as `mine --write` would
    rerun, strengthen, accept = in_terminal(said)
    shop.site()
    assert {rerun, strengthen, accept} <= set(on_page(shop, "mutation/file-src-tax*"))
    assert shlex.join(options) in rerun and shlex.join(options) in strengthen
    name = shlex.split(rerun)[-1]

    [again] = mutants(paste(shop, rerun, "-j1", "--json", "-", cwd=tmp_path).json)
    assert (again["id"], again["status"]) == (name, "Survived")
    found = paste(shop, strengthen, "--budget", 2, "-j1", "--json", "-", cwd=tmp_path).json
    assert [survivor["id"] for survivor in found["files"][0]["survivors"]] == [name]

    assert "--reason" in paste(shop, accept, cwd=tmp_path, code=2).stderr
    with shop.write("reason.txt", "Both give a true value.\n").open() as typed:
        paste(shop, accept, cwd=tmp_path, stdin=typed)
    assert "Both give a true value." in (shop.root / "mutants/src-tax.yaml").read_text()


@pytest.mark.slow
def test_the_mutation_pages_lead_from_no_results_to_a_whole_current_score_with_its_matrix(tmp_path):
    def the_command(pattern, word):
        [command] = {found for found in on_page(shop, pattern) if word in found}
        return command

    shop = Shop(tmp_path / "my shop")
    shop.write(".faultbook/mutation.json", '{"files": {}}')
    shop.site()
    paste(shop, the_command("mutation/index.html", "report"))
    assert headline(shop.page("mutation/index.html")).endswith("%")

    shop.mutate("--tests", "tests/test_cart.py")
    assert headline(shop.site()) == "Partial"
    paste(shop, the_command("mutation/index.html", "mutate"))
    shop.append("src/cart.py", "\n\nLIMIT = 9\n")
    assert headline(shop.site()) == "Out of date"
    paste(shop, the_command("mutation/index.html", "mutate"))
    assert headline(shop.site()).endswith("%")
    paste(shop, the_command("mutation/file-src-tax*", "--matrix"))
    assert "Tests that the project can spare" in shop.site()


@pytest.mark.slow
def test_the_page_of_past_bugs_keeps_the_range_and_the_tests(tmp_path):
    depot = Depot(tmp_path / "depot")
    depot.edit(SOURCE, "the shelf is full", "full")
    depot.edit(SOURCE, "self.items.append(item)", "self.items += [item]")
    start = depot.commit("Fix the words")
    guarded, hole = depot.fix_shelf(), depot.fix_crates()
    asked = [f"{start}..HEAD", "--tests", "tests", "--no-sandbox"]
    depot.run("mine", *asked, "--budget", "0.001", "--json", "mine.json", "-j1", code=0)
    report = json.loads((depot.root / "mine.json").read_bytes())
    report["commits"][0]["witness"] = None
    depot.write("mine.json", json.dumps(report))
    depot.run("report", "--mine", "mine.json", "--out", "site", code=0)
    show, renew, write = on_page(depot, "history.html")
    assert hole in depot.git(*shlex.split(show)[1:])
    assert shlex.join(asked) in renew and shlex.join(asked) in write

    depot.append("tests/test_stock.py", "\n\ndef test_loose():\n    assert crates(1, 12) == 1\n")
    paste(depot, renew)
    commits = json.loads((depot.root / "mine.json").read_bytes())["commits"]
    assert [(entry["commit"], entry["status"]) for entry in commits] == [
        (hole, "guarded"),
        (guarded, "guarded"),
    ]
    paste(depot, write)
    assert len(list((depot.root / "cases").iterdir())) == 2


@pytest.mark.slow
def test_the_page_of_a_review_leads_to_one_that_passes(tmp_path):
    def page():
        depot.run("report", "--review", "review.json", "--out", "site", code=0)
        return (depot.root / "site/review.html").read_text(encoding="utf-8")

    depot = Depot(tmp_path / "depot")
    depot.append(SOURCE, "\n\ndef is_odd(number):\n    return number % 2 == 1\n")
    asked = ["--base", "HEAD", "--tests", "tests", "--json", "review.json", "-j1", "--no-sandbox"]
    depot.run("review", *asked, code=1)
    shown = page()
    assert "It failed" in shown and "moved on" not in shown
    [accept] = re.findall("<code>(faultbook accept .*?)</code>", shown)
    paste(depot, unescape(accept), "--reason", "It is tested elsewhere.")
    [renew] = commands_on(page())
    assert all(word in renew for word in ("--base=HEAD", "--tests=tests", "--no-sandbox"))
    paste(depot, renew)
    shown = page()
    assert "It passed" in shown and "It is tested elsewhere." in shown


@pytest.mark.parametrize("place", ["terminal", "page"])
def test_the_command_beside_a_stale_record_mends_it(project, place):
    project.write("twice.py", DOUBLE)
    project.case(repair={"file": "twice.py"}, failure={"edits": [{"old": "x * 2", "new": "x * x"}]})
    project.run("seal", code=0)
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        Depot.git(project, *arguments)
    project.write("twice.py", DOUBLE.replace("x", "number"))
    options = ["--root", project.root.name, "--no-sandbox"]
    outside = {"cwd": project.root.parent}
    said = project.run("report", "--out", project.root / "site", *options, code=1, **outside).stdout
    command = (in_backticks(said) if place == "terminal" else on_page(project, "case/*/*.html"))[0]
    assert shlex.join(options) in command
    paste(project, command, **outside)
    project.run("check", "--locked", code=0)


def test_an_open_case_of_live_code_can_be_tried_away_from_its_project(project, tmp_path):
    repair = "from shop.rates import RATE\ndef f(x):\n    return x * RATE\n"
    project.write("lib/shop/__init__.py", "")
    project.write("lib/shop/rates.py", "RATE = 2\n")
    project.write("lib/shop/price.py", repair)
    project.write("lib/probe.py", "from shop import price\ndef f(x):\n    return price.f(x)\n")
    project.write("pyproject.toml", '[tool.faultbook]\npythonpath = ["lib"]\n')
    project.case(
        contract={"statement": "Double.", "entry": "probe:f"},
        repair={"file": "lib/shop/price.py"},
        failure={"edits": [{"old": "x * RATE", "new": "x + RATE"}]},
    )
    project.run("report", "--tier", "open", "--out", tmp_path / "site", "-j1", code=0)
    reader = tmp_path / "site/case/T-1"
    page = (reader / "index.html").read_text(encoding="utf-8")
    unpack, run = unescape(re.search(r'(?s)<pre id="try".*?>(.*?)</pre>', page)[1]).splitlines()
    own = reader / re.search(r'id="own-file">(.*?)<', page)[1]
    for code in (1, 0):
        subprocess.run([sys.executable, *shlex.split(unpack)[1:]], cwd=reader, check=True)
        paste(project, run, cwd=reader, code=code)
        assert code == 0 or not [
            path for path in reader.rglob("*.py") if "x * RATE" in path.read_text()
        ]
        own.write_text(repair)


@pytest.mark.slow
def test_strengthen_advises_no_option_that_it_lacks_where_a_file_is_in_its_way(tmp_path):
    shop = Shop(tmp_path / "shop")
    (shop.root / "tests/test_tax_pinned.py").symlink_to("elsewhere.txt")
    said = shop.run("strengthen", "--source", "src/tax.py", "--write", "-j1", code=2).stderr
    assert "tests/test_tax_pinned.py" in said and "left alone" in said and "--force" not in said

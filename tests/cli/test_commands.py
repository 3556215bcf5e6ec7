"""init, run, list and show; choosing cases; settings; exit codes."""

import json
import os
import subprocess
import sys

import pytest

import faultbook
from support import COMMAND, REPOSITORY, Project

NASTY = "[red]x[/] \x1b[2J\n::error::y"


def test_version_is_answered_without_the_heavy_imports():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--version"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout == f"faultbook {faultbook.__version__}\n"
    assert not {"click", "yaml"} & set(result.stderr.split())


def test_init_writes_a_sealed_example_and_overwrites_only_with_force(project):
    project.run("init", "new/demo", code=0)
    demo = project.root / "new/demo"
    assert list(project.check("--locked", cwd=demo, code=0)) == ["EXAMPLE-001"]
    for name in ("cases/example.yaml", "pyproject.toml"):
        (demo / name).write_text("# mine\n")
    assert "--force" in project.run("init", cwd=demo, code=2).stderr
    assert (demo / "cases/example.yaml").read_text() == "# mine\n"
    project.run("init", "--force", cwd=demo, code=0)
    assert "EXAMPLE-001" in (demo / "cases/example.yaml").read_text()
    assert (demo / "pyproject.toml").read_text() == "# mine\n"


def test_the_record_in_the_manual_verifies(project):
    manual = (REPOSITORY / "docs/records.md").read_text(encoding="utf-8")
    project.write("cases/manual.yaml", manual.split("```yaml")[1].split("```")[0])
    project.run("check", code=0)


def test_run_prints_the_observations_line(project):
    checks = {"größe": {"args": [3], "expect": 6}, "none": {"raises": "TypeError"}}
    project.case(checks=checks, variants=[["größe"], ["none"]])
    assert project.run("run", "T-1", "--impl", "repair", code=0).stdout == (
        '{"observations": [{"check": "größe", "actual": 6, "expected": 6, "passed": true}], '
        '"passed": true}\n'
    )
    project.write("my try.py", "def f():\n    raise KeyError(1)\n")
    result = project.run("run", "T-1", "--impl", "my try.py", "--variant", 2, code=1)
    assert list(result.json["observations"][0].items()) == [
        ("check", "none"),
        ("actual", None),
        ("expected", {"raises": "TypeError"}),
        ("passed", False),
        ("outcome", "raised"),
        ("detail", "KeyError: 1 (line 2)"),
    ]


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("commands") / "project")
    (project.root / "cases/inner").mkdir()
    project.case(id="WRAP-1")
    project.case(id="WRAP-2").rename(project.root / "cases/inner/a.yaml")
    project.case(id="WRAP-3").rename(project.root / "cases/inner/b.yaml")
    return project


def listed(result):
    return [case["id"] for case in result.json["cases"]]


def test_cases_are_chosen_by_id_path_or_folder_from_anywhere(catalogue):
    inner, listing = catalogue.root / "cases/inner", ("list", "--json", "-")
    assert listed(catalogue.run(*listing, "b.yaml", "WRAP-1", cwd=inner)) == ["WRAP-1", "WRAP-3"]
    outside = catalogue.run("--root", "project", *listing, "cases/inner", cwd=catalogue.root.parent)
    assert listed(outside) == ["WRAP-2", "WRAP-3"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("check WRAP1", 'Did you mean "WRAP-1"?'),
        ("check --jobs 0", "--jobs"),
        ("check --root nowhere", "not a folder"),
        ("check --root ..", "no records"),
        ("check --json cases/WRAP-1.yaml", "one of your own files"),
        ("chek", "No such command"),
        ("show cases/inner", "holds 2 cases"),
        ("run WRAP-1 --impl failur", 'Did you mean "failure"?'),
        ("run WRAP-1 --impl repair --variant 0", "has no variant 0"),
    ],
)
def test_bad_usage_exits_2_with_its_cause(catalogue, arguments, cause):
    result = catalogue.run(*arguments.split(), code=2)
    assert cause in result.stderr
    assert result.stdout == ""


def test_json_goes_to_a_file_and_the_cache_hides_from_git(catalogue):
    result = catalogue.run("check", "WRAP-1", "--json", "../out/report.json", code=0)
    assert result.stdout.endswith("PASSED  1 case: 1 verified\n")
    assert json.loads((catalogue.root.parent / "out/report.json").read_text())["passed"]
    assert (catalogue.root / ".faultbook/.gitignore").read_text() == "*\n"


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("job = 2", 'Did you mean "jobs"?'), ("start_method = 'thread'", '"fork" or "spawn"')],
)
def test_a_bad_setting_is_refused_with_its_line(project, setting, cause):
    project.write("pyproject.toml", f"[tool.faultbook]\n{setting}\n")
    complaint = project.run("check", code=2).stderr
    assert complaint.startswith("pyproject.toml:2: ")
    assert cause in complaint


def test_settings_choose_the_start_method_and_import_paths(project):
    project.write("pyproject.toml", "[tool.faultbook]\nstart_method='spawn'\npythonpath=['lib']\n")
    project.write("lib/factor.py", "FACTOR = 2\n")
    source = "import os, factor\nf = lambda: [factor.FACTOR, os.getsid(0) == os.getpid()]"
    project.case(checks={"own session": {"expect": [2, True]}}, repair={"source": source})
    project.run("run", "T-1", "--impl", "repair", env={"FAULTBOOK_START_METHOD": ""}, code=0)


def test_the_highest_exit_code_wins(project):
    project.case(id="violated", variants=[["zero"], ["three"]])
    project.write("cases/invalid.yaml", "[")
    project.run("check", code=2)
    project.run("check", "--json", "cases/invalid.yaml/report.json", code=3)


def test_listing_and_showing_run_no_code(project, tmp_path):
    source = f"open({str(tmp_path / 'ran')!r}, 'w')\nf = abs\n"
    project.write("live.py", source)
    project.case(repair={"file": "live.py"}, failure={"source": source.replace("abs", "int")})
    assert project.run("list", code=0).stdout.splitlines()[1].split() == [
        *("T-1", "Tests", "2", "1", "0", "Doubling")
    ]
    shown = project.run("show", "T-1", code=0).stdout
    assert all(part in shown for part in ("Double a number.", "-f = abs", "+f = int"))
    assert project.run("show", "T-1", "--json", "-").json["repair"] == {"file": "live.py"}
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("command", ["check", "list", "show cases/T-1.yaml"])
def test_text_stays_text_even_in_an_ascii_terminal(project, command):
    source = f"def f():\n    raise ValueError({NASTY!r})\n"
    project.case(title=f"é {NASTY}", checks={NASTY: {"expect": NASTY}}, repair={"source": source})
    output = project.run(*command.split(), env={"PYTHONIOENCODING": "ascii"}).output
    assert "[red]x[/] \\x1b[2J" in output
    assert "\x1b" not in output
    assert not any(line.lstrip().startswith("::") for line in output.splitlines())


@pytest.mark.parametrize("coloured", [True, False])
def test_a_terminal_gets_progress_and_colour_unless_told_not_to(project, coloured):
    pty = pytest.importorskip("pty")
    source = "import time\ntime.sleep(0.6)\nf = lambda x: x * 2\n"
    project.case(repair={"source": source})
    screen, terminal = pty.openpty()
    env = {"NO_COLOR": "" if coloured else "1", "TERM": "xterm", "COLUMNS": "80"}
    with project.start("check", stdout=terminal, stderr=terminal, env=env) as process:
        os.close(terminal)
        shown = b""
        while b"1 verified" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert process.returncode == 0
    assert b"1/1" in shown
    assert (b"\x1b[32m" in shown) == coloured


def test_an_interrupt_that_passes_through_exec_still_exits_130(tmp_path):
    (tmp_path / "interrupted.py").write_text(
        "import sys\n"
        "from faultbook.cli import main\n"
        "main.faultbook.invoke = lambda context: exec('raise KeyboardInterrupt')\n"
        "sys.exit(main.run(['check']))\n"
    )
    command = [sys.executable, "-m", "interrupted"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (130, "Interrupted.\n")

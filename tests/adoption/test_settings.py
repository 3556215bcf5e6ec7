"""`mutate` in a project that was never set up for it, or was set up for mutmut."""

import tomllib

import pytest
from mutmut.mutation.mutators import mutation_type_names

from faultbook.errors import InputError
from faultbook.mutation.adoption.target import TargetOptions, find_target
from faultbook.mutation.operators import names
from faultbook.mutation.operators.generation import generate
from faultbook.records.project import find_project
from history_support import SOURCE, TESTS
from mutation_support import thorough
from support import REPOSITORY

ONE_FUNCTION = "def double(x):\n    return x * 2\n"


def mutate(project, *arguments, code=0):
    return project.run("mutate", "--json", "-", *arguments, code=code)


def statuses(result):
    files = result.json["files"].values()
    return {mutant["id"]: mutant["status"] for file in files for mutant in file["mutants"]}


def target(project, **options):
    return find_target(find_project(project.root), TargetOptions(**options))


@pytest.fixture
def small(project):
    project.write("twice.py", ONE_FUNCTION)
    return project


@pytest.mark.slow
def test_with_no_arguments_it_says_what_it_chose(depot):
    depot.write("src/depot/_version.py", "version = (1, 0)\n")
    result = mutate(depot, "--sample", "2")
    assert "Mutating src (from the layout), under the tests that pytest collects" in result.stderr
    assert list(result.json["files"]) == ["src/depot/__init__.py", SOURCE]


@pytest.mark.parametrize(
    ("files", "source"),
    [
        (["a/__init__.py", "docs/conf.py", "setup.py", "test_a.py"], ("a",)),
        (["a/__init__.py", "a/tests/test_a.py", "tool.py"], ("a",)),
        (["a.py", "b.py", "conftest.py", "test/a_test.py"], ("a.py", "b.py")),
        (["lib/a.py", "tests/test_a.py", "mutants/lib/a.py"], ("lib",)),
    ],
)
def test_the_usual_layouts_are_found(project, files, source):
    for path in files:
        project.write(path, "")
    assert target(project).source == source


def test_a_project_with_no_tests_is_told_how_to_name_them(small):
    assert "no pytest tests here. Name a folder with --tests" in small.run("mutate", code=2).stderr


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (
            "pyproject.toml",
            '[tool.mutmut]\nsource_paths = ["a/"]\ndo_not_mutate = ["*_pb2.py"]\n'
            'pytest_add_cli_args_test_selection = ["-m", "not slow", "checks"]\n',
        ),
        (
            "setup.cfg",
            "[mutmut]\npaths_to_mutate=a/\ndo_not_mutate=*_pb2.py\ntests_dir=checks/\n"
            "pytest_add_cli_args=\n  -m\n  not slow\n",
        ),
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_mutmuts_settings_are_read_and_init_keeps_them(project, file, text, saved):
    for path in ("a/x_pb2.py", "b/__init__.py", "checks/test_a.py"):
        project.write(path, "")
    before = project.write(file, saved(text).encode()).read_bytes()
    found = target(project)
    assert (found.source, found.tests, found.exclude) == (("a",), ("checks",), ("*_pb2.py",))
    assert found.pytest_args == ("-m", "not slow")

    assert "faultbook mine" in project.run("init", code=0).stdout
    assert (project.root / file).read_bytes().startswith(before)
    table = tomllib.loads((project.root / "pyproject.toml").read_text("utf-8-sig"))["tool"]
    assert table["faultbook"]["pytest_args"] == "-m 'not slow'"
    assert (target(project).source, target(project).exclude) == (found.source, found.exclude)


def test_mutmuts_copy_of_the_project_holds_no_named_mutants(project):
    for path in ("tests/data.yaml", "mutants/tests/data.yaml", "mutants/mutmut-stats.json"):
        project.write(path, "{}")
    project.write("mutants/own.yaml", "{}")
    assert list(find_project(project.root).documents("mutants")) == ["mutants/own.yaml"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("exlude = []", 'pyproject.toml:2: [tool.faultbook] has no setting "exlude". Did you mean'),
        ('focus = "logical"', 'pyproject.toml:2: focus must be "all" or "logic"'),
        ('pytest_args = "-m \'x"', "pyproject.toml:2: pytest_args must be"),
        ('source = "../elsewhere"', "pyproject.toml:2: source must be"),
        ('source = "absent"', "names absent, but there is no such file"),
        ('skip_operators = ["strng"]', 'no operator "strng". Did you mean "string"?'),
    ],
)
def test_a_wrong_setting_is_named(small, row, message):
    small.write("pyproject.toml", f"[tool.faultbook]\n{row}\n")
    with pytest.raises(InputError) as caught:
        target(small)
    assert message in str(caught.value)


def test_the_operators_names_are_all_known():
    assert set(names.BORROWED) == set(mutation_type_names)
    folder = REPOSITORY / "harness/faultbook/mutation/operators"
    text = "".join((folder / name).read_text() for name in ("numerical.py", "handlers.py"))
    assert all(f'"{name}"' in text for name in names.OWN)
    assert {mutant.operator for mutant in generate(text)} <= {*names.BORROWED, *names.OWN}


@pytest.mark.slow
def test_files_operators_and_other_kinds_can_be_left_out(depot):
    depot.write("src/depot/table_gen.py", ONE_FUNCTION)
    depot.append("pyproject.toml", '[tool.faultbook]\nexclude = "*_gen.py"\nfocus = "logic"\n')
    report = mutate(depot, "--skip-operator", "assignment", "--exclude", "*/__init__.py").json
    [(path, file)] = report["files"].items()
    assert path == SOURCE and file["totalMutants"] == len(file["mutants"])
    assert not any(mutant["mutatorName"].startswith("assignment") for mutant in file["mutants"])
    ignored = {mutant["id"] for mutant in file["mutants"] if mutant["status"] == "Ignored"}
    assert (
        ignored
        == {mutant["id"] for mutant in file["mutants"] if mutant["kind"] != "logic"}
        != set()
    )
    assert report["partial"]


@thorough
def test_pytests_arguments_and_a_tests_name_narrow_every_session(small):
    small.write(
        "test_twice.py",
        """
        from twice import double

        def test_zero():
            assert double(0) == 0

        def test_three():
            assert double(3) == 6
        """,
    )
    whole = statuses(mutate(small))
    by_option = statuses(mutate(small, "--pytest-args", "-k 'not three'"))
    assert by_option == statuses(mutate(small, "--tests", "test_twice.py::test_zero"))
    assert "Survived" in by_option.values() and "Survived" not in whole.values()


@pytest.mark.slow
def test_failing_and_flaky_tests_are_left_out_on_request(small, tmp_path):
    small.leave_sandbox()
    small.write("tests/test_absent.py", "import no_such_module\n")
    small.write(
        "tests/test_twice.py",
        f"""
        import pathlib
        from twice import double

        def test_t():
            assert double(1) == 5

        def test_three():
            assert double(3) == 6

        def test_every_third_time():
            with open({str(tmp_path / "count")!r}, "a") as count:
                count.write(".")
                assert count.tell() % 3
        """,
    )
    assert "--failing-tests skip" in small.run("mutate", code=1).stderr
    result = mutate(small, "--failing-tests", "skip")
    assert result.json["skippedTests"] == [
        "tests/test_absent.py",
        "tests/test_twice.py::test_every_third_time",
        "tests/test_twice.py::test_t",
    ]
    assert set(statuses(result).values()) == {"Killed"}


def test_settings_put_the_suite_before_the_records(depot):
    depot.case()
    assert not target(depot).source
    depot.append("pyproject.toml", f'[tool.faultbook]\nsource = "src"\ntests = ["{TESTS}"]\n')
    assert (target(depot).source, target(depot).tests) == (("src",), (TESTS,))
    assert not target(depot, cases=["T-1"]).source

"""No mutant survives, or goes unreached, unless the tests are seen to run the workspace's code."""

import pytest

from mutation_support import KENNEL, NO_PLUGINS, mutate, statuses

SUITE = ("--source", "src", "--tests", "tests", "--operators", "mutmut", "--jobs", "1")


def test_tests_that_import_another_copy_stop_the_run(kennel, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/kennel.py").write_text(KENNEL)
    tests = f"""
    import sys
    sys.path.insert(0, {str(tmp_path / "elsewhere")!r})
    import kennel
    def test_legs(): assert kennel.legs(2) == 8
    """
    result = kennel(tests).run("mutate", *SUITE, env=NO_PLUGINS, code=3)
    assert "elsewhere/kennel.py in place of src/kennel.py" in result.stderr
    assert "editable" in result.stderr and "%" not in result.output


def test_a_subprocess_that_runs_another_copy_stops_the_run(kennel, tmp_path):
    (tmp_path / "kennel.py").write_text(KENNEL)
    tests = f"""
    import subprocess, sys
    def test_it(): subprocess.run([sys.executable, {str(tmp_path / "kennel.py")!r}], check=True)
    """
    result = kennel(tests).run("mutate", *SUITE, env=NO_PLUGINS, code=3)
    assert "the tests load none of the project's code" in result.stderr


@pytest.mark.slow
def test_a_file_that_no_test_loads_is_named(kennel):
    project = kennel("import kennel\ndef test_legs(): assert kennel.legs(2) == 8")
    project.write("src/cattery.py", "LIVES = 9\n")
    report = mutate(project, *SUITE, env=NO_PLUGINS)
    assert report["notes"] == ["no test loads src/cattery.py, so none of its mutants is reached."]
    assert {mutant["status"] for mutant in report["files"]["src/cattery.py"]["mutants"]} == {
        "NoCoverage"
    }


@pytest.mark.slow
def test_a_subprocess_reaches_only_the_lines_that_it_runs(kennel):
    tests = """
    import subprocess, sys
    def test_legs():
        subprocess.run([sys.executable, "-c", "import kennel; 1 / (kennel.legs(2) == 8)"],
                       check=True, cwd="src")
    """
    project = kennel(tests)
    project.write("src/cattery.py", "def lives():\n    return 9\n")
    found = statuses(mutate(project, *SUITE, env=NO_PLUGINS))
    assert {name.partition(":")[0]: status for name, status in found.items()} == {
        "lives": "NoCoverage",
        "legs": "Killed",
        "barks": "NoCoverage",
    }


@pytest.mark.slow
def test_a_comment_above_a_functions_first_block_does_not_make_that_reached(kennel):
    project = kennel("import cattery, kennel\ndef test_legs(): assert kennel.legs(2) == 8")
    project.write(
        "src/cattery.py", "def lives(age):\n    # Why.\n    if age > 9:\n        quit()\n"
    )
    found = statuses(mutate(project, *SUITE, env=NO_PLUGINS))
    assert {found[name] for name in found if name.startswith("lives:")} == {"NoCoverage"}

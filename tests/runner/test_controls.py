"""A failure that the change did not cause is no kill."""

import pytest

from mutation_support import DETECTED, KENNEL, NO_PLUGINS, mutants, mutate, status_of

SOURCE = ("--source", "kennel.py", "--operators", "mutmut")


def write(project, tests, source=KENNEL):
    project.write("kennel.py", source)
    project.write("test_kennel.py", tests)
    return project


def test_a_flaky_test_is_named_and_kills_nothing(project, tmp_path):
    project.leave_sandbox()
    tests = f"""
        import os, kennel

        def test_barks():
            assert kennel.barks()

        def test_moody():
            kennel.legs(2)
            with open({str(tmp_path / "runs")!r}, "ab") as runs:
                runs.write(b".")
                assert runs.tell() % 3
        """
    report = mutate(write(project, tests), *SOURCE, "--jobs", "1", env=NO_PLUGINS)
    assert [x["id"].partition(":")[0] for x in mutants(report) if x["status"] in DETECTED] == [
        "barks"
    ]
    assert any("test_moody is flaky" in note for note in report["notes"])


def moody(tmp_path, fails):
    """A test that asks nothing of `legs`. `fails` is given the outcomes so far, as in "..F"."""
    return f"""
        import pathlib, kennel

        def test_steady():
            assert callable(kennel.legs)

        def test_moody():
            assert kennel.barks()
            log = pathlib.Path({str(tmp_path / "log")!r})
            past = log.read_text() if log.exists() else ""
            try:
                is_changed = kennel.legs(2) != 8
            except Exception:
                is_changed = True
            fails = {fails}
            log.write_text(past + ".F"[fails])
            assert not fails
        """


def test_two_chance_failures_around_a_control_are_no_kill(project, tmp_path):
    project.leave_sandbox()
    tests = moody(tmp_path, 'is_changed and past.count("F") < 2')
    report = mutate(write(project, tests), *SOURCE, "-j1", env=NO_PLUGINS)
    assert "F" in (tmp_path / "log").read_text()
    assert {x["status"] for x in mutants(report) if x["id"].startswith("legs")} == {"Survived"}


def test_a_flaky_test_is_not_taken_for_one_that_cannot_run_twice(project, tmp_path):
    """Its first failure falls on the baseline's second run."""
    project.leave_sandbox()
    tests = moody(tmp_path, "len(past) % 5 in (1, 3, 4)")
    report = mutate(write(project, tests), *SOURCE, "-j1", env=NO_PLUGINS)
    assert not [x for x in mutants(report) if x["status"] in DETECTED]
    [note] = [note for note in report["notes"] if "test_moody" in note]
    assert "is flaky" in note


def test_a_suite_whose_only_test_is_flaky_in_the_baseline_gets_no_score(project, tmp_path):
    project.leave_sandbox()
    tests = f"""
        import os, pathlib, kennel

        def test_moody():
            assert kennel.barks()
            runs = pathlib.Path({str(tmp_path)!r})
            (runs / f"run-{{os.getpid()}}").touch()
            assert len(list(runs.glob("run-*"))) > 2
        """
    said = write(project, tests).run("mutate", *SOURCE, "-j1", env=NO_PLUGINS, code=1).output
    assert 'test_moody" is flaky' in said and "no score" in said


@pytest.mark.slow
def test_mutants_of_one_line_do_not_cancel_where_a_test_is_stricter_after_another(project):
    tests = """
        import decimal, time, kennel

        def test_slow_enough_for_survivors_to_share_runs():
            decimal.getcontext().prec = 5
            end = time.process_time() + 1.1
            while time.process_time() < end:
                pass

        def test_legs():
            assert kennel.legs(4) == 4 or decimal.getcontext().prec != 5
        """
    write(project, tests, "def legs(count):\n    return count + 2 - 2\n")
    report = mutate(project, *SOURCE, "--operators", "mutmut", env=NO_PLUGINS)
    assert [mutant["status"] for mutant in mutants(report)] == ["Killed"] * 4


@pytest.mark.slow
def test_mutants_of_two_functions_that_undo_each_other_do_not_cancel(project):
    source = """
        def pack(dogs):
            return {"dogs": dogs + SPARE}

        def unpack(crate):
            return crate["dogs"] - SPARE

        SPARE = 1  # pragma: no mutate
        """
    tests = """
        import contextlib, time, kennel

        def test_pack_and_unpack():
            with contextlib.suppress(KeyError):
                kennel.pack(1)
                kennel.unpack({})

        def test_too_slow_to_be_a_likely_killer():
            end = time.process_time() + 1.1
            while time.process_time() < end:
                pass
            assert kennel.unpack(kennel.pack(4)) == 4
        """
    report = mutate(write(project, tests, source), *SOURCE, env=NO_PLUGINS)
    assert [mutant["status"] for mutant in mutants(report)] == ["Killed"] * 6


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        "def pack(dogs):\n    return dogs + 1\n\ndef unpack(crate):\n    return crate - 7\n",
        "IN = 1\nOUT = 7\npack, unpack = IN.__add__, OUT.__rsub__  # pragma: no mutate\n",
    ],
    ids=["functions", "constants"],
)
def test_unlike_mutants_that_undo_each_other_do_not_cancel(project, source):
    """1 becomes 2 and 7 becomes 8, which only a slow test of another file tells."""
    tests = """
        import kennel

        def test_pack_and_unpack():
            assert kennel.pack(10) > 10 > kennel.unpack(10)
        """
    late = """
        import time, kennel

        def test_late():
            end = time.process_time() + 2.1
            while time.process_time() < end:
                pass
            assert kennel.unpack(kennel.pack(10)) == 4
        """
    project.write("test_z.py", late)
    report = mutate(write(project, tests, source), *SOURCE, env=NO_PLUGINS)
    assert {mutant["status"] for mutant in mutants(report)} == {"Killed"}


def test_what_a_mutant_leaves_outside_ends_the_run_without_a_score(project, tmp_path):
    project.leave_sandbox()
    source = "import os\n\ndef leave(key, tidy=1):\n    if tidy == 1:\n        os.remove(key)\n"
    tests = f"""
        import kennel

        def test_gate():
            open({str(tmp_path / "key")!r}, "x").close()
            kennel.leave({str(tmp_path / "key")!r})
        """
    done = write(project, tests, source).run("mutate", *SOURCE, "--jobs", "1", env=NO_PLUGINS)
    assert done.returncode == 1
    assert "passed at first, but now fails" in done.output
    assert "%" not in done.stdout


def test_a_suite_that_fails_only_under_faultbook_is_a_harness_fault(project):
    tests = """
        import builtins, sys, kennel

        def test_legs():
            assert kennel.legs(1) == 4
            assert "--tb=no" not in sys.argv
        """
    done = write(project, tests).run("mutate", *SOURCE, env=NO_PLUGINS, code=3)
    assert "passes under plain pytest" in done.stderr
    assert "--failing-tests" not in done.output


def test_survivors_that_fail_only_together_both_survive(project):
    source = """
        def front(dog):
            return dog == "Rex"

        def back(dog):
            return dog == "Rex"
        """
    tests = """
        import time, kennel

        def test_some_gate_opens():
            assert kennel.front("Rex") or kennel.back("Rex")
            assert kennel.back("Rex") or kennel.front("Rex")

        def test_slow_enough_for_survivors_to_share_a_run():
            time.sleep(0.6)
        """
    report = mutate(write(project, tests, source), *SOURCE, env=NO_PLUGINS)
    assert len(mutants(report)) == 8
    assert {mutant["status"] for mutant in mutants(report)} == {"Survived"}


def test_a_failure_that_needs_earlier_tests_is_not_lost_beside_another(project):
    """One run holds both: a mutant that a late test kills, and one that spoils a later test."""
    source = """
        SEEN = []
        PRICE = 7

        def note():
            SEEN.append(1)

        def idle(a, b, c):
            return a + 1 if a else [b + 2, c + 3]
        """
    project.write("test_a.py", "import kennel\n\ndef test_notes():\n    kennel.note()\n")
    project.write(
        "test_z.py", "import kennel\n\ndef test_z():\n    assert vars(kennel)['PRI' 'CE'] == 7\n"
    )
    tests = """
        import time, kennel

        def test_idles():
            kennel.idle(0, 1, 2)

        def test_waits():
            time.sleep(0.6)

        def test_reads():
            assert kennel.SEEN in ([], [1])
        """
    report = mutate(write(project, tests, source), *SOURCE, env=NO_PLUGINS)
    assert status_of(report, "append(2)") == status_of(report, "PRICE = 8") == "Killed"
    assert status_of(report, "b + 3") == "Survived"


def test_a_budget_holds_and_scores_only_what_is_confirmed(project):
    source = "".join(f"def f{n}(x):\n    return x + {n}\n\n" for n in range(3))
    tests = """
        import time, kennel

        def test_slowly():
            time.sleep(4)
            kennel.f0(1), kennel.f1(1), kennel.f2(1)
        """
    report = mutate(write(project, tests, source), *SOURCE, "--budget", "8", env=NO_PLUGINS)
    assert report["partial"] and report["score"] is None
    assert not [x for x in mutants(report) if x["status"] == "Survived" and not x["confirmed"]]


WAITING = """
    import time, kennel

    def test_first():
        assert kennel.admit(1) == 1

    def test_waits():
        time.sleep(0.6)
"""


@pytest.mark.slow
def test_a_survivor_that_changes_a_value_hides_no_mutant_of_a_constant(project):
    """Only a late test in another file kills a mutant of LIMIT, and only with the check on."""
    source = """
        LIMIT = 7

        def admit(dogs):
            careful = True
            if careful:
                check(dogs)
            return dogs

        def check(dogs):
            dogs == "late" and [*range(8)][globals()["LIM" + "IT"]]
        """
    project.write("test_z.py", "import kennel\n\ndef test_z():\n    kennel.admit('late')\n")
    report = mutate(write(project, WAITING, source), *SOURCE, env=NO_PLUGINS)
    assert status_of(report, "careful = False") == status_of(report, "check(None)") == "Survived"
    assert status_of(report, "LIMIT = 8") == status_of(report, "LIMIT = None") == "Killed"


@pytest.mark.slow
def test_a_survivor_that_skips_a_branch_hides_no_mutant_behind_it(project):
    """Only the slow test kills the mutant of `weigh`, and the mutant of `admit` keeps it away."""
    source = """
        def admit(dogs):
            if dogs == LATE:
                weigh(dogs)  # pragma: no mutate
            return dogs

        def weigh(dogs):
            return WEIGHTS[7]

        def name(dogs):
            return "a", "b", "c", "d", "e", "f"

        LATE, WEIGHTS = "late", range(8)  # pragma: no mutate
        """
    tests = """
        import contextlib, time, kennel

        def test_weigh():
            kennel.name(1)
            with contextlib.suppress(IndexError):
                kennel.weigh(1)

        def test_late():
            time.sleep(0.3)
            assert kennel.admit("late") == "late"
        """
    report = mutate(write(project, tests, source), *SOURCE, env=NO_PLUGINS)
    assert status_of(report, "dogs != LATE") == "Survived"
    assert status_of(report, "WEIGHTS[8]") == "Killed"

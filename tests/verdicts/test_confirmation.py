"""What the shortcuts find is checked against the whole suite."""

import textwrap

import pytest

from mutation_support import NO_PLUGINS, detected_as_by_pytest, mutants, mutate

SUITE = ("--source", "src", "--tests", "tests", "--operators", "mutmut", "--jobs", "1")


@pytest.mark.slow
def test_a_kill_that_an_earlier_test_would_have_prevented_is_withdrawn(kennel):
    tests = """
    import kennel
    STRICT = [True]
    def test_relax(): STRICT.clear()
    def test_legs(): assert kennel.legs(2) == 8 or not STRICT
    """
    assert detected_as_by_pytest(kennel(tests)) == []


@pytest.mark.slow
def test_a_test_that_sees_a_function_only_through_its_cache_kills(kennel):
    source = "from functools import cache\n\n@cache\ndef legs():\n    return -2 * 2\n"
    tests = """
    import kennel
    def test_fills(): kennel.legs()
    def test_reads(): assert kennel.legs() == -4
    """
    assert len(detected_as_by_pytest(kennel(tests, source=source))) == 3


@pytest.mark.slow
def test_old_and_new_code_that_meet_in_one_process_kill_nothing(kennel):
    """The tag is made on import and again in the test, so a change to it is no change."""
    source = """
    def tag(name):
        return "dog " + name + "!" + "?"
    KNOWN = {tag("rex")}  # pragma: no mutate
    """
    tests = "import kennel\ndef test_known(): assert kennel.tag('rex') in kennel.KNOWN"
    project = kennel(tests, source=textwrap.dedent(source))
    assert len(detected_as_by_pytest(project)) == 3  # only `+` to `-`


@pytest.mark.slow
def test_each_user_of_a_lasting_fixture_reaches_what_it_ran(kennel):
    tests = """
    import kennel, pytest
    @pytest.fixture(scope="module")
    def legs(): return kennel.legs(2)
    def test_makes(legs): pass
    def test_idle(): pass
    def test_uses(legs): assert legs != 10
    """
    report = mutate(kennel(tests), *SUITE, env=NO_PLUGINS)
    (survivor,) = (mutant for mutant in mutants(report) if mutant["status"] == "Survived")
    assert [name.partition("::")[2] for name in survivor["coveredBy"]] == [
        "test_makes",
        "test_uses",
    ]


@pytest.mark.slow
def test_the_matrix_of_a_suite_goes_on_after_a_test_that_ends_the_process(kennel):
    tests = """
    import os, kennel
    def test_first(): kennel.legs(2) == 8 or os._exit(0)
    def test_idle(): pass
    def test_last(): assert kennel.legs(3) == 12
    """
    project = kennel(tests)
    for options in ([], ["--no-shortcuts"]):
        first = mutants(mutate(project, *SUITE, "--matrix", *options, env=NO_PLUGINS))[0]
        assert [name.partition("::")[2] for name in first["killedBy"]] == [
            "test_first",
            "test_last",
        ]

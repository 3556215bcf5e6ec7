import math
from dataclasses import replace

import pytest

from faultbook.execution.runner import Runner
from faultbook.records.builds import Build
from faultbook.records.model import Contract, Tolerance
from faultbook.records.project import Project
from faultbook.records.reader import load_case
from faultbook.search.calls.baseline import CallBaseline
from faultbook.search.calls.trials import SearchSubject
from faultbook.search.calls.witnesses import Candidate, Grade
from faultbook.search.inputs.calls import Call
from faultbook.search.rounds import Search
from mutation_support import thorough
from support import REPOSITORY


@pytest.fixture
def runner(tmp_path):
    runner = Runner(Project(tmp_path))
    yield runner
    runner.close()


def witnesses(runner, source, contract, known, changes, rounds):
    """Bounded by rounds and not by time, so that a busy machine changes nothing."""
    subject = SearchSubject(runner, Build(source), contract, known)
    candidates = []
    for old, new in changes:
        assert source.count(old) == 1
        text = source.replace(old, new)
        candidates.append(Candidate(new, Build(text), subject.instrumented.focus(text)))
    Search([CallBaseline(subject, 0)], candidates).run(math.inf, rounds)
    return [candidate.witness for candidate in candidates]


@thorough
def test_the_published_checks_of_the_damped_arm_lead_to_its_three_hard_survivors(runner):
    read = Project(REPOSITORY).read
    case = load_case("cases/resolved-rate/FA-88216.yaml", read)
    known = [Call.of_check(check) for check in case.checks.values() if check.origin != "generated"]
    contract = replace(case.contract, inputs=None, requires=None)
    changes = [("w >= w0", "w > w0"), ("(w, 6)", "(w, 7)"), ("det < ", "det <= ")]
    source = read(case.repair.file).decode()
    zone, digits, edge = witnesses(runner, source, contract, known, changes, 150)
    assert (zone.grade, zone.call.args[0][6]) == (Grade.CLEAR, 0)
    assert (digits.grade, digits.expected.value[0]) == (Grade.CLEAR, "singular")
    assert (edge.grade, edge.actual.value[0]) == (Grade.EDGE, "singular")


def test_an_edge_is_taken_only_where_nothing_else_differs_and_rounding_never(runner):
    source = "def f(x):\n    return x / 3 * 7 if x < 2.5 else -x\n"
    changes = [("2.5", "2.6"), ("<", "<="), ("x / 3 * 7", "x * 7 / 3")]
    known = [Call.of([1.0]), Call.of([4.0])]
    found = witnesses(runner, source, Contract("", "f"), known, changes, 4)
    assert [finding.grade for finding in found] == [Grade.CLEAR, Grade.EDGE, Grade.UNSTABLE]
    tolerant = Contract("", "f", Tolerance(rel=1e-9))
    assert witnesses(runner, source, tolerant, known, changes[2:], 2) == [None]


def test_an_endless_loop_is_a_witness_in_a_candidate_and_a_finding_in_the_repair(runner):
    source = "def f(n):\n    while n > 0:\n        n -= 2\n    return n\n"
    contract, known = Contract("", "f"), [Call.of([4])]
    (found,) = witnesses(runner, source, contract, known, [("n > 0", "n != 0")], 1)
    assert found.hangs and found.call.args[0] % 2
    baseline = CallBaseline(
        SearchSubject(runner, Build(source.replace("n > 0", "n != 0")), contract, known), 0
    )
    assert not any(trial.call.args[0] % 2 for trial in baseline.explore(set(), math.inf))
    assert ["runs for more than" in finding.outcome for finding in baseline.findings()] == [True]

"""`diff` shows what moved between two reports, and fails on what matters."""

import copy
import json

import pytest

from support import Project

# What sum([2.5392, 0.4608, -3.0]) gives from Python 3.12 on; before, it gave 0.0.
DRIFT = 1.1102230246251565e-16


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("diff"))
    project.case(
        checks={"sum": {"expect": [0.0], "tolerance": {"abs": 1e-9}}},
        repair={"source": "f = lambda: [0.0]"},
        failure={"source": "f = lambda: [1.0]"},
    )
    project.run("check", "--json", "a.json", code=0)
    return project, json.loads((project.root / "a.json").read_text())


def observation(report, run=0):
    return report["cases"][0]["runs"][run]["observations"][0]


CHANGES = {
    "another python": (lambda r: r.update(python="3.99", recorded_at="later"), 0, "0 differences"),
    "drift": (lambda r: observation(r).update(actual=[DRIFT]), 0, f"{DRIFT} (within tolerance)"),
    "a move": (lambda r: observation(r).update(actual=[1e-3]), 1, "at [0]: 0.0 → 0.001 (beyond"),
    "a failure's value": (lambda r: observation(r, 1).update(actual=[7.0]), 0, "1.0 → 7.0"),
    "a check's flag": (lambda r: observation(r, 1).update(passed=True), 1, "failed → passed"),
    "a run's flag": (lambda r: r["cases"][0]["runs"][0].update(passed=False), 1, "passed → failed"),
    "a verdict": (lambda r: r["cases"][0].update(verdict="error"), 1, "verified → error"),
    "a lost case": (lambda r: r["cases"].clear(), 1, "only in the first"),
    "another file": (lambda r: r.pop("cases"), 2, "b.json: this is not a report"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CHANGES)
def test_a_difference_is_shown_and_fails_only_if_it_matters(baseline, name):
    project, report = baseline
    change, code, words = CHANGES[name]
    change(report := copy.deepcopy(report))
    project.write("b.json", json.dumps(report, indent=1).replace("\n", "\r\n").encode("utf-8-sig"))
    assert words in project.run("diff", "a.json", "b.json", code=code).output


def test_a_report_that_was_cut_short_is_refused_with_its_line(baseline):
    project, _ = baseline
    project.write("cut.json", (project.root / "a.json").read_bytes()[:300])
    assert "cut.json:2: " in project.run("diff", "a.json", "cut.json", code=2).stderr


def test_a_report_is_not_overwritten_by_its_own_diff(baseline):
    project, report = baseline
    project.run("diff", "a.json", "a.json", "--json", "./a.json", code=2)
    assert json.loads((project.root / "a.json").read_text()) == report

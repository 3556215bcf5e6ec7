"""Marks in values, diffs and the kill matrix are where the differences are."""

import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultbook.records.checks.call import CallAction
from faultbook.records.checks.expectations import ExpectedValue
from faultbook.records.model import Check, Tolerance
from faultbook.reports.site.code import SourceDiff, split
from faultbook.reports.site.kill_matrix import KillMatrix
from faultbook.reports.site.mutation_data import MutatedFile, ReportedMutant
from faultbook.reports.site.values import observed
from faultbook.values.compare import difference
from faultbook.values.plain import to_json


def plain(html):
    return unescape(re.sub("<[^>]*>", "", html))


def marks(html):
    return [plain(mark) for mark in re.findall("<mark>(.*?)</mark>", html)]


def cells(actual, expected, tolerance=0.0):
    passed = not difference(actual, expected, tolerance)
    seen = {"actual": to_json(actual), "expected": to_json(expected), "passed": passed}
    return observed(
        seen, Check("label", CallAction(), ExpectedValue(expected)), Tolerance(tolerance)
    )


@pytest.mark.parametrize(
    ("actual", "expected", "got", "wanted"),
    [
        ([1.001, 2, 3], [1, 5, 4], ["2", "3"], ["5", "4"]),
        ({"a": (1, 2), "b": 0}, {"a": (1, 3)}, ["2", "'b': 0"], ["3"]),
        ([1], [1, 2], [], ["2"]),
        ([1], (1,), ["[1]"], ["(1,)"]),
        ({1, 2}, {2, 3}, ["1"], ["3"]),
        ([0] * 5000 + [1], [0] * 5000 + [2], ["1"], ["2"]),
        ("a" * 5000 + "<b>z", "a" * 5000 + "\nz", ["<b>"], [r"\n"]),
    ],
    ids=["tolerance", "nested", "shorter", "type", "set", "long list", "long text"],
)
def test_only_the_differing_elements_are_marked(actual, expected, got, wanted):
    shown = cells(actual, expected, 0.01)
    assert [marks(cell) for cell in shown] == [got, wanted]
    assert max(map(len, shown)) < 300


VALUES = st.recursive(
    st.none() | st.integers(0, 2) | st.sampled_from(["<i>", "'", float("nan"), 0.5]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("<&"), inner),
    max_leaves=5,
)


@settings(max_examples=60)
@given(VALUES, VALUES)
def test_a_value_reads_as_its_repr_and_is_marked_just_when_it_differs(actual, expected):
    shown = cells(actual, expected)
    assert [plain(cell).replace("\n", "") for cell in shown] == [repr(actual), repr(expected)]
    assert any(map(marks, shown)) == bool(difference(actual, expected))


TEXTS = st.lists(st.sampled_from(["a < b", "\n", "\n\n", '"""', "\t", " # é", "1.5", "\\"])).map(
    "".join
)


@settings(max_examples=100)
@given(TEXTS, TEXTS)
def test_highlighting_loses_no_character_and_the_diff_no_change(text, base):
    change = SourceDiff(text, base, None)
    assert [plain(html) for _, html in change.source()] == split(text)
    rows = list(change.rows())
    kept = []
    for sign, lines in (("-", split(text)), ("+", split(base))):
        own = {row.number: plain(row.html) for row in rows if row.sign == sign}
        assert all(lines[number - 1] == line for number, line in own.items())
        kept.append([line for number, line in enumerate(lines, 1) if number not in own])
    assert kept[0] == kept[1]


def test_a_diff_marks_the_words_that_changed():
    rows = SourceDiff("y = a * 0.5 + b\n", "y = a * 0.25 + b\n", None).rows()
    assert [(row.sign, marks(row.html)) for row in rows] == [("-", ["0.5"]), ("+", ["0.25"])]


@pytest.mark.parametrize("count", [6, 600])
def test_the_heat_map_counts_every_kill_once(count):
    killers = [(), ("a",), ("a", "b")]
    mutants = [
        ReportedMutant(
            str(n), "x", "Killed" if n % 3 else "Survived", "", at, at, "-", killers[n % 3]
        )
        for n, at in enumerate((n // 2 + 1, 1) for n in range(count))
    ]
    matrix = KillMatrix(
        MutatedFile("f.py", "x\n" * count, True, mutants, {n: n for n in "abc"}), None
    )
    third = count // 3
    assert len(matrix.columns) == min(count, 48) and sum(matrix.missed) == third
    rows = [(row.name, sum(row.counts), row.alone) for row in matrix.rows]
    assert rows == [("a", 2 * third, third), ("b", third, 0), ("c", 0, 0)]

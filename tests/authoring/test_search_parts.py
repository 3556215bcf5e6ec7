import ast
import marshal
from itertools import combinations
from random import Random

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from faultbook.records.edits import apply_edit
from faultbook.records.model import Contract
from faultbook.records.writer import flow_yaml
from faultbook.search.calls.reductions import reductions
from faultbook.search.calls.seeds import read_list
from faultbook.search.cover import smallest_cover
from faultbook.search.generation.variation import Variation
from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.domain import Domain
from faultbook.search.instrument import Instrumented
from faultbook.search.variation.maker import Constants
from faultbook.search.variation.shapes import Stray
from faultbook.syntax.differences import edits_between, same_code
from faultbook.values.plain import Array, encode
from support import REPOSITORY

PAIRS = {
    name: pair
    for file in sorted((REPOSITORY / "benchmarks" / "pairs").glob("*.yaml"))
    for name, pair in yaml.safe_load(file.read_text()).items()
}
SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.binary()
)
VALUES = st.recursive(
    SCALARS | st.dates() | st.fractions() | st.just(Array([[1.0, 2.0]], [1, 2])),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.sets(st.integers(), max_size=3)
        | st.dictionaries(st.text(max_size=2) | st.integers(), inner, max_size=3)
    ),
    max_leaves=6,
)


def domain(*known):
    return Domain(Contract("", "f"), [Call.of(call) for call in known], [], Constants())


@pytest.mark.parametrize(
    ("known", "inside", "beyond"),
    [
        ([[3], [8]], [5], [-5]),
        ([[[1, 2, 9]], [[0, 4]]], [[2, 3, 4, 5]], [[3, 2]]),
        ([[[3, 1]], [[2, 5]]], [[7, 4]], [[7, 4, 1]]),
        ([["GATTACA"], ["CCGT"]], ["TAG"], ["TAB"]),
        ([[[2, 1, 7], [4, 3, 8]], [[5], [6]]], [[1, 3], [5, 4]], [[1, 3, 2], [2]]),
        ([[[[2, 1], [3, 4]]], [[[5]]]], [[[3, 1], [9, 7]]], [[[3, 1], [2]]]),
    ],
)
def test_an_inferred_domain_keeps_what_the_checks_share(known, inside, beyond):
    assert domain(*known).stray(Call.of(inside)) == Stray.INSIDE
    assert domain(*known).stray(Call.of(beyond)) == Stray.BEYOND


@pytest.mark.slow
@settings(max_examples=60)
@given(st.lists(VALUES, min_size=1, max_size=2))
def test_any_call_lies_in_its_own_domain_and_varies_into_calls_that_a_record_can_hold(args):
    known, call = domain(args), Call.of(args)
    assert known.stray(call) == Stray.INSIDE
    variation = Variation(known, Random(0))
    for reach in [*Stray][:5] * 3:
        call = variation.child(call, Call.of(args), reach)
        known.stray(call)
        assert encode(read_list(flow_yaml(call.args), "")) == encode(call.args)
    assert all(reduction.size < call.size for reduction in reductions(call))


def test_instrumented_code_gives_the_results_of_the_plain_code():
    for name, pair in PAIRS.items():
        plain, traced = {}, {}
        exec(pair["repair"], plain)
        exec(Instrumented(pair["repair"]).source(name, None, 10**6), traced)
        expected = encode(plain[name](*read_list(pair["example"], name)))
        reported = marshal.loads(traced["_faultbook"].trial(*read_list(pair["example"], name)))
        assert (reported["kind"], reported["value"]) == ("returned", expected), name


def test_edits_between_two_texts_give_the_second():
    for name, pair in PAIRS.items():
        texts = pair["repair"], pair["repair"].replace(pair["old"], pair["new"])
        for text, wanted in (texts, texts[::-1]):
            ast.parse(wanted)
            for edit in edits_between(text, wanted):
                text = apply_edit(text, edit, python=True)
            assert same_code(text, wanted), name


@settings(max_examples=60)
@given(st.lists(st.sets(st.integers(0, 8)), max_size=7))
def test_no_cover_is_smaller_than_the_smallest(sets):
    names, proven = smallest_cover(dict(enumerate(sets)))
    everything = set().union(*sets)
    assert proven and set().union(*(sets[at] for at in names)) == everything
    smaller = combinations(sets, len(names) - 1) if names else ()
    assert all(set().union(*reduction) != everything for reduction in smaller)

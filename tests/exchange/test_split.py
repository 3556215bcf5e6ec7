import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exchange.exchanging import conforming
from faultbook.errors import InputError
from faultbook.exchange.splitting import parse_ratios, split
from faultbook.records.model import Case, Contract, Implementation

RATIOS = {"train": 0.6, "dev": 0.2, "test": 0.2}
TRAITS = st.tuples(
    st.none() | st.integers(0, 9),
    st.integers(0, 20),
    st.sampled_from("fg"),
    st.sampled_from(["source", "file", "withheld"]),
    st.integers(0, 20),
)


def read(path):
    return f"x = {path.removesuffix('.py')}\r\n".encode()


def case(name, group, statement, entry, form, code):
    written = {"source": f"x = {code}\n", "file": f"./{code}.py", "withheld": True}[form]
    repair = Implementation("repair", **{form: written})
    contract = Contract(f"Do {statement}.", entry)
    group = None if group is None else f"g{group}"
    return Case(f"C{name}", "", "", contract, {}, repair, repair, evaluation_group=group)


def related(one, other):
    return (
        (one[0] is not None and one[0] == other[0])
        or one[1:3] == other[1:3]
        or ("withheld" not in (one[3], other[3]) and one[4] == other[4])
    )


def sides(report):
    return {name: side for side, ids in report["splits"].items() for name in ids}


@given(st.lists(TRAITS, min_size=2, max_size=25), st.integers(), st.integers(1, 24))
def test_no_split_leaks_and_no_kept_case_moves(traits, seed, earlier):
    cases = [case(number, *trait) for number, trait in enumerate(traits)]
    pairs = itertools.combinations(range(len(cases)), 2)
    pairs = [(f"C{a}", f"C{b}") for a, b in pairs if related(traits[a], traits[b])]
    kept = sides(split(cases[:earlier], read, RATIOS, seed=seed))
    reports = [split(cases, read, RATIOS, seed=seed)]
    assert reports[0] == split(cases[::-1], read, RATIOS, seed=seed)
    if any(len({kept[n] for n in group if n in kept}) > 1 for group in reports[0]["groups"]):
        with pytest.raises(InputError, match="must now stay together"):
            split(cases, read, RATIOS, kept=kept)
    else:
        reports.append(split(cases, read, RATIOS, seed=seed + 1, kept=kept))
        assert kept.items() <= sides(reports[1]).items()
    for report in reports:
        side = sides(report)
        assert sum(map(len, report["splits"].values())) == len(side) == len(cases)
        assert all(side[one] == side[other] for one, other in pairs)


def test_unrelated_cases_reach_the_shares_and_the_seed_chooses_which():
    cases = [case(number, None, number, "f", "withheld", 0) for number in range(50)]
    reports = [split(cases, read, RATIOS, seed=seed) for seed in range(5)]
    assert all(report["shares"] == RATIOS for report in reports)
    assert len({tuple(report["splits"]["test"]) for report in reports}) == 5


def test_a_case_that_joins_two_kept_sides_is_named(project):
    for name in "AB":
        contract, source = {"statement": name, "entry": "f"}, f"f = '{name}'"
        project.case(id=name, contract=contract, repair={"source": source}, evaluation_group=name)
    said = project.run("split", "--ratios", "a=0.5,b=0.5", "--json", "old.json", code=0).stdout
    assert said.count("50.0%") == 4
    old = conforming("split", json.loads((project.root / "old.json").read_text()))
    assert sorted(old["splits"].values()) == [["A"], ["B"]]
    project.case(id="C", repair={"source": "f = 'A'"}, evaluation_group="B")
    said = project.run("split", "--ratios", "a=0.5,b=0.5", "--keep", "old.json", code=2).stderr
    assert "shares a repair with" in said
    assert "shares an evaluation group with" in said


@pytest.mark.parametrize("text", ["", "a=80,b=20", "a=0.5", "a=0.5,a=0.5", "0.5,0.5", "a=nan"])
def test_bad_ratios_are_refused(text):
    with pytest.raises(InputError, match="--ratios"):
        parse_ratios(text)

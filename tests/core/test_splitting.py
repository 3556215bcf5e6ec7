"""Splits, by direct calls."""

import json
import random
from hashlib import sha256

import pytest

from faultbook.errors import InputError
from faultbook.exchange.splitting import _draw, _side, parse_ratios, read_kept, split, ties
from faultbook.records.model import Case, Contract, Implementation

HALVES = {"train": 0.5, "test": 0.5}
WITHHELD = Implementation("repair", withheld=True)


def case(name, group=None, statement=None, entry="f", repair=WITHHELD):
    contract = Contract(statement or name, entry)
    path = f"cases/{name}.yaml"
    return Case(name, "T", "F", contract, {}, repair, WITHHELD, evaluation_group=group, path=path)


def grouped(*groups):
    return [case(name, group) for group in groups for name in group]


def read(path):
    if path == "arm.py":
        return b"x = 1\r\n"
    raise FileNotFoundError(2, "No such file")


def refusal(function, *args, **kwargs):
    with pytest.raises(InputError) as caught:
        function(*args, **kwargs)
    return str(caught.value)


def test_ratios_are_read_as_people_type_them():
    assert parse_ratios(" train = 0.8, ,test=.2,") == {"train": 0.8, "test": 0.2}
    assert parse_ratios("a=1,b=0") == {"a": 1, "b": 0}
    assert parse_ratios("a=0.33,b=0.33,c=0.33") == dict.fromkeys("abc", 0.33)


def test_bad_ratios_are_refused_with_their_cause():
    for part in ("a", "=1", "a=x", "a=-0.1", "a=1.1", "a=nan", "a=b=1"):
        assert refusal(parse_ratios, f"z=0, {part} ") == (
            "--ratios takes NAME=SHARE with shares from 0 to 1, as in train=0.8,test=0.2, "
            f'but it has "{part}".'
        )
    assert refusal(parse_ratios, "a=0.5,a=0.5") == '--ratios names "a" twice.'
    for text, total in [("", "0"), ("a=0.5,b=0.48", "0.98"), ("a=1,b=0.02", "1.02")]:
        assert refusal(parse_ratios, text) == (
            f"the shares of --ratios must add up to 1, but they add up to {total}."
        )


def test_an_earlier_split_is_read_or_refused_with_its_cause(tmp_path):
    path = tmp_path / "old.json"
    path.write_text(json.dumps({"splits": {"train": ["a", "a"], "test": ["b"], "dev": []}}))
    assert read_kept(str(path), HALVES) == {"a": "train", "b": "test"}
    no_splits = 'this is not what `split --json` writes: it has no "splits".'
    no_ids = 'the split "test" must be a list of ids, each in quotes.'
    for document, message in [
        ([], no_splits),
        ({"splits": []}, no_splits),
        ({"splits": {"test": "a"}}, no_ids),
        ({"splits": {"test": ["a", 1]}}, no_ids),
        ({"splits": {"dev": ["a"]}}, 'it has the split "dev", which --ratios must name too.'),
        ({"splits": {"train": ["a"], "test": ["a"]}}, 'a is in both "train" and "test".'),
    ]:
        path.write_text(json.dumps(document))
        assert refusal(read_kept, str(path), HALVES) == f"{path}: {message}"
    path.write_text("{")
    assert refusal(read_kept, str(path), HALVES).startswith(f"{path}:1: this is not valid JSON")


def test_a_case_is_tied_by_its_group_contract_and_repair():
    live = case("a", " g ", "Add\n one.", repair=Implementation("repair", file="arm.py"))
    assert list(ties(live, read)) == [
        ("an evaluation group", "g"),
        ("a contract", "Add one.", "f"),
        ("a repair", sha256(b"x = 1\n").hexdigest()),
    ]
    assert list(ties(case("a", entry=None), read)) == [("a contract", "a", "")]


def test_a_repair_that_cannot_be_read_is_refused_at_its_line():
    lost = case("a", repair=Implementation("repair", file="gone.py", line=7))
    assert refusal(split, [lost], read, HALVES).startswith(
        "cases/a.yaml:7: gone.py can't be read: No such file."
    )


def test_ties_chain_and_kept_sides_that_they_join_are_refused():
    live, inline = Implementation("repair", file="arm.py"), Implementation("repair", "x = 1\n")
    cases = [
        case("e"),
        case("b", "g", "S"),
        case("c", None, "S", repair=live),
        case("d", repair=inline),
        case("a", "g"),
    ]
    assert split(cases, read, HALVES)["groups"] == [["a", "b", "c", "d"], ["e"]]
    kept = {"a": "train", "b": "train", "c": "x", "d": "test"}
    assert refusal(split, cases, read, HALVES | {"x": 0}, kept=kept) == (
        'd is kept in "test" and a in "train", but they must now stay together: '
        "d shares a repair with c; c shares a contract with b; "
        "b shares an evaluation group with a. Untie them, or split afresh."
    )
    assert "a shares an" in refusal(split, cases, read, HALVES, kept={"a": "test", "b": "train"})


def test_kept_cases_stay_and_take_their_group_with_them():
    ratios = {"train": 0.5, "test": 0.4, "dev": 0.1, "none": 0}
    kept = {"z": "dev", "d": "test", "b": "test", "y": "dev"}
    report = split(grouped("ba", "d", "ce"), read, ratios, seed=3, kept=kept)
    assert report == {
        "format": 1,
        "seed": 3,
        "ratios": ratios,
        "shares": {"train": 0.4, "test": 0.6, "dev": 0, "none": 0},
        "splits": {"train": ["c", "e"], "test": ["a", "b", "d"], "dev": [], "none": []},
        "groups": [["a", "b"], ["c", "e"], ["d"]],
        "notes": [
            '"dev" has no cases.',
            "kept cases that are no longer in the catalogue: y, z.",
        ],
    }
    assert report["ratios"] is not ratios


def test_groups_stay_whole_and_shares_are_met_in_any_order():
    groups = ["abc", "de", "fg", "h", "i", "j"]
    cases, ratios = grouped(*groups), {"train": 0.7, "none": 0, "test": 0.3}
    seen = set()
    for seed in range(12):
        report = split(cases, read, ratios, seed=seed)
        test = report["splits"]["test"]
        assert report["shares"] == ratios
        assert report["notes"] == []
        assert sorted(test + report["splits"]["train"]) == list("abcdefghij")
        assert all(len({name in test for name in group}) == 1 for group in groups)
        shuffled = random.Random(seed).sample(cases, len(cases))
        assert split(shuffled, read, dict(reversed(ratios.items())), seed=seed) == report
        seen.add(tuple(test))
    assert len(seen) > 3


def test_a_seed_gives_the_same_split_in_every_release():
    cases = grouped("ab", "cd", "ef", "gh", *"ijklmnop")
    tests = ["".join(split(cases, read, HALVES, seed=n)["splits"]["test"]) for n in range(3)]
    assert tests == ["efghimno", "abcdghlm", "abijklnp"]
    assert split(cases, read, HALVES) == split(cases, read, HALVES, seed=0)
    digest = sha256(b"7 \xc3\xa9\xed\xa0\x80").hexdigest()
    assert _draw(7, "é\ud800") == int(digest[:12], 16) / 16**12


def test_a_side_is_drawn_in_proportion_to_its_room():
    room = {"a": 2, "full": 1, "b": 6, "c": 8}
    assert [_side(room, 2, n / 8) for n in range(8)] == list("abbbcccc")
    assert _side(room, 9, 0) == "c"
    assert _side({"a": 1, "b": 1.5, "c": 0}, 2, 0) == "b"
    assert _side({"a": 0.57 * 100, "b": 99}, 57, 0) == "a"  # a hair under 57

"""Digests, against canonical forms spelt out as docs/records.md gives them."""

from dataclasses import replace
from hashlib import sha256

from faultbook.records.checks.call import CallAction
from faultbook.records.checks.expectations import ExpectedException, ExpectedValue
from faultbook.records.digests import canonical, case_digest, files_digest, text_digest
from faultbook.records.model import Case, Check, Contract, Digests, Implementation

CASE = Case(
    "A",
    "T",
    "F",
    Contract("S", "f"),
    {
        "b": Check("b", CallAction([1]), ExpectedValue(2)),
        "a": Check("a", CallAction(), ExpectedException("E")),
    },
    Implementation("repair", source="r"),
    Implementation("failure", source="w"),
)
A, B = '{"args":[],"raises":"E"}', '{"args":[1],"expect":2}'


def form(checks, variants=""):
    text = (
        f'{{"checks":{checks},"contract":{{"entry":"f","statement":"S"}},"failure":{{"source":"w"}},'
        f'"family":"F","format":1,"id":"A","repair":{{"source":"r"}},"title":"T"{variants}}}'
    )
    return sha256(text.encode()).hexdigest()


def test_a_text_is_digested_as_utf_8():
    assert text_digest("abc").startswith("ba7816bf8f01cfea414140de5dae2223")  # FIPS 180-2
    assert text_digest("é\ud800") == sha256(b"\xc3\xa9\xed\xa0\x80").hexdigest()


def test_canonical_json_is_sorted_compact_ascii():
    assert canonical({"b": [2, 1], "a": "é"}) == '{"a":"\\u00e9","b":[2,1]}'


def test_files_are_digested_as_sorted_pairs():
    text = f'[["a.py","{text_digest("2")}"],["b.xml","{text_digest("1")}"]]'
    assert files_digest({"b.xml": "1", "a.py": "2"}) == text_digest(text)


def test_without_variants_the_order_of_the_checks_counts():
    assert case_digest(CASE) == form(f'[["b",{B}],["a",{A}]]')


def test_with_variants_only_their_order_counts():
    case = replace(CASE, written_variants=(("b", "a"),))
    assert case_digest(case) == form(f'{{"a":{A},"b":{B}}}', ',"variants":[["b","a"]]')


def test_sealing_or_moving_a_record_keeps_its_digest():
    sealed = replace(CASE, digests=Digests("0", {"repair": "1"}), path="cases/a.yaml")
    assert case_digest(sealed) == case_digest(CASE)


def test_the_pairs_of_a_dict_are_sorted_by_their_json_at_any_depth():
    case = replace(
        CASE,
        checks={"c": Check("c", CallAction([2, 1]), ExpectedValue({9: 0, 10: {2: 0, "x": 1}}))},
    )
    expect = '{"$dict":[[10,{"$dict":[["x",1],[2,0]]}],[9,0]]}'
    assert case_digest(case) == form(f'[["c",{{"args":[2,1],"expect":{expect}}}]]')

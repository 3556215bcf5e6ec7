"""What digests depend on. Sealed records are in users' hands, so none of this may change."""

import hashlib
import json

import pytest
import yaml
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from faultbook.records.digests import case_digest
from faultbook.records.nodes import parse_bytes
from faultbook.records.reader import read_case
from support import DOUBLE, record

PINNED = """\
format: 1
id: PIN-1
title: Größe
family: Tests
evaluation_group: pins
symptom: One.
root_cause: Two.
why_it_matters: Three.
scope: Four.
origin: {site: here, year: 2026}
contract: cases/_contract.yaml
limits: {seconds: 5}
checks:
  plain: {args: [3], kwargs: {extra: no}, expect: 6, tolerance: {rel: 1e-6}, origin: by rule}
  tagged:
    args: [1]
    kwargs:
      extra: [!tuple [.inf], !set [b, a], {2: x, 1: y}, !!binary aGk=, !array [[1.5]], !complex 1j,
              !decimal 0.10, !fraction 1/3, !date 2026-01-02, !datetime 2026-01-02T03:04:05]
    expect: 2
  refused: {raises: TypeError}
variants: [[plain, tagged], [refused, plain]]
repair: {file: ./gain.py}
failure:
  edits: [{file: gain.txt, old: 2.0, new: 0.10}]
  caught_by: [plain]
attempts:
  whole: {why: It adds., source: "def f(x, extra=None):\\n    return x + 1\\n", raises: NameError}
  everywhere: {edits: [{old: x *, new: x +, all: true}]}
digests:
  case: "f63c0c839c263c28a64a69c8ffa88c5560f035660a9173a1c194375491e42248"
  repair: "1f066ede2d55ac9b5d8c09ddde8d7f9c4140e293243842881275d163ed008974"
  failure: "a24357314419faf0c726a9fe73b1bf2c78b7be3a0998c7177d667df84f008000"
  attempts:
    whole: "286cdd4acd5a5395f515d584e085134465c41f24616b16bd449a8cbfa977f386"
    everywhere: "f7a4175c3560c891b5ed5476dc398de66c45cee3b6d386fc7d6c401e0c9f57fc"
"""
GAIN = "def f(x, extra=None):\n    return x * float(open('gain.txt').read())\n"


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def digest(text):
    return case_digest(read_case(parse_bytes(text.encode(), "case.yaml"), None))


def test_a_record_sealed_by_the_first_release_still_matches(project):
    contract = "statement: Scale.\nentry: f\ntolerance: {abs: 1}\ninputs: [{}]\nrequires: x > 0\n"
    project.write("cases/_contract.yaml", contract)
    project.write("gain.py", GAIN)
    project.write("gain.txt", b"2.0\r\n")
    project.write("cases/pinned.yaml", PINNED)
    (case,) = project.check("--locked", code=0).values()
    digests = {run["implementation"]: run["sha256"] for run in case["runs"]}
    assert digests["repair"] == sha256(GAIN)
    pairs = [["gain.py", sha256(GAIN)], ["gain.txt", sha256("0.10\n")]]
    assert digests["failure"] == sha256(json.dumps(pairs, separators=(",", ":")))


def test_the_case_digest_is_that_of_the_documented_text():
    text = """
    format: 1
    id: A
    title: é
    family: F
    contract: {statement: S, entry: f, tolerance: {abs: 1, rel: 0}}
    checks: {b: {expect: !tuple [1]}, a: {args: [1e-9], raises: E}}
    repair: {file: f.py}
    failure: {edits: [{old: 0.10, new: 1}]}
    """
    assert digest(text) == sha256(
        '{"checks":[["b",{"args":[],"expect":{"$tuple":[1]}}],["a",{"args":[1e-09],"raises":"E"}]],'
        '"contract":{"entry":"f","statement":"S","tolerance":{"abs":1.0}},'
        '"failure":{"edits":[{"new":"1","old":"0.10"}]},"family":"F","format":1,"id":"A",'
        '"repair":{"file":"f.py"},"title":"\\u00e9"}'
    )


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "Another"},
        {"scope": "Some"},
        {"limits": {"seconds": 1}},
        {"variants": [["zero", "three"]]},
        {"contract": {"statement": "Double a number.", "entry": "f", "tolerance": {"abs": 1}}},
        {"checks": {"zero": {"args": [0], "expect": 0}, "three": {"args": [3], "expect": 6.0}}},
        {"checks": {"three": {"args": [3], "expect": 6}, "zero": {"args": [0], "expect": 0}}},
        {"repair": {"source": DOUBLE + "\n"}},
    ],
    ids=str,
)
def test_a_change_of_meaning_changes_the_case_digest(fields):
    before, after = (
        yaml.safe_dump(document, sort_keys=False) for document in (record(), record(**fields))
    )
    assert digest(before) != digest(after)


# Starts with a letter, since PyYAML would leave the text 1e3 bare.
WORDS = st.text("ab é😀:#'\"-,[]{}\\\t\n", max_size=12).map("x{}".format)
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(WORDS | st.integers(), inner, max_size=3)
    ),
    max_leaves=5,
)


def shuffled(data, chance):
    if isinstance(data, dict):
        return {key: shuffled(data[key], chance) for key in chance.sample(list(data), len(data))}
    return [shuffled(item, chance) for item in data] if isinstance(data, list) else data


@settings(max_examples=60)
@given(
    WORDS, st.dictionaries(WORDS, DATA, min_size=1, max_size=3), st.randoms(use_true_random=True)
)
def test_layout_never_changes_a_digest(words, values, chance):
    checks = {label: {"args": [value], "expect": value} for label, value in values.items()}
    data = record(title=words, checks=checks, variants=[list(checks)], repair={"source": words})
    mixed = shuffled(data, chance)
    text = yaml.safe_dump(
        mixed,
        sort_keys=False,
        default_flow_style=chance.choice([True, False, None]),
        default_style=chance.choice([None, '"', "'", "|"]),
        indent=chance.randint(2, 6),
        width=chance.choice([20, 200]),
        allow_unicode=chance.random() < 0.5,
        explicit_start=chance.random() < 0.5,
    )
    # Where the indent passes the width, PyYAML can fold a quoted text twice in one place. That adds
    # a backslash, so the text holds other data, also for PyYAML's own reader.
    assume(repr(yaml.safe_load(text)) == repr(mixed))
    text = chance.choice(["", "\ufeff"]) + f"# a comment\n{text}# another\n"
    text = text.replace("\n", chance.choice(["\n", "\r\n"]))
    assert digest(text) == digest(yaml.safe_dump(data, sort_keys=False))

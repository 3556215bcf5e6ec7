"""How values are read, carried and compared."""

import datetime
import json
import math
from decimal import Decimal
from fractions import Fraction

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from faultbook.execution.runner import Runner
from faultbook.gate.report import json_bytes
from faultbook.gate.single import run_implementation
from faultbook.records import tags
from faultbook.records.nodes import parse
from faultbook.records.project import Project as Root
from faultbook.records.reader import read_case
from faultbook.records.rewrite import RecordText
from faultbook.records.writer import block_yaml, flow_yaml
from faultbook.values.compare import difference
from faultbook.values.plain import decode, encode
from faultbook.values.table import TYPES
from support import Project, record

PRELUDE = """\
import collections, dataclasses, datetime, decimal, enum, fractions, itertools
import numpy as np
nan, inf = float("nan"), float("inf")
Point = collections.namedtuple("Point", "x y")
Colour = enum.Enum("Colour", {"RED": "red"})
Pose = dataclasses.make_dataclass("Pose", ["x", "tags"])
def agreeable(base):
    return type("Agreeable", (base,), {"__eq__": lambda *_: True, "__hash__": base.__hash__})
def cycle():
    items = []
    items.append(items)
    return items
def f(expression, given=None):
    return eval(expression)
"""

# YAML, and Python's notation for what the code is given.
READ = [
    ("1e-12", "1e-12"),
    ("1.", "1.0"),
    ("010", "10"),
    ("0o10", "8"),
    ("0xff", "255"),
    ("-.inf", "-inf"),
    (".nan", "nan"),
    ("no", "'no'"),
    ("on", "'on'"),
    ("1:10", "'1:10'"),
    ("1_000", "'1_000'"),
    ("2026-01-01", "'2026-01-01'"),
    ("~", "None"),
    ("TRUE", "True"),
    ("'1'", "'1'"),
    ("!!str 1", "'1'"),
    ("!!float 1", "1.0"),
    ("123456789012345678901234567890", "123456789012345678901234567890"),
    ("!tuple [1, [2]]", "(1, [2])"),
    ("!set [1]", "{1}"),
    ("!!binary aGk=", "b'hi'"),
    ("!complex 1+2j", "(1+2j)"),
    ("!decimal 0.10", "Decimal('0.10')"),
    ("!fraction 1/3", "Fraction(1, 3)"),
    ("!date 2026-01-02", "datetime.date(2026, 1, 2)"),
    ("!datetime 2026-01-02T03:04:00", "datetime.datetime(2026, 1, 2, 3, 4)"),
    ("!array [1.5, 2]", "array([1.5, 2. ])"),
    ("!array {data: [1], dtype: int8}", "array([1], dtype=int8)"),
    ("{1: a, !tuple [2]: b, $c: d}", "{1: 'a', (2,): 'b', '$c': 'd'}"),
]

# The result in Python, the rest of the check in YAML, and whether that passes.
COMPARED = [
    ("1.0", "expect: 1", True),
    ("True", "expect: 1", True),
    ("None", "expect: null", True),
    ("0", "expect: null", False),
    ("[1]", "expect: !tuple [1]", False),
    ("(1,)", "expect: [1]", False),
    ("frozenset([1])", "expect: !set [1]", True),
    ("[nan, {'a': nan}]", "expect: [.nan, {a: .nan}]", True),
    ("nan", "expect: 1, tolerance: {abs: 1e99}", False),
    ("inf", "expect: 1e308, tolerance: {rel: 1}", False),
    ("0.1 + 0.2", "expect: 0.3", False),
    ("{'a': [(0.1 + 0.2,)]}", "expect: {a: [!tuple [0.3]]}, tolerance: {abs: 1e-9}", True),
    ("{0.1 + 0.2}", "expect: !set [0.3], tolerance: {rel: 1e-9}", True),
    ("1e-20", "expect: 0, tolerance: {rel: 0.5}", False),
    ("1e12 + 1", "expect: 1e12, tolerance: {abs: 0.5}", False),
    ("11", "expect: 10, tolerance: {abs: 5}", False),
    ("11.0", "expect: 10, tolerance: {abs: 5}", True),
    ("2**64 + 1", "expect: 18446744073709551616", False),
    ("np.float32(0.5)", "expect: 0.5", True),
    ("np.eye(2)", "expect: [[1, 0], [0, 1]]", True),
    ("np.zeros((2, 1))", "expect: !array [0, 0]", False),
    ("np.zeros((0, 3))", "expect: !array {data: [], shape: [0, 3]}", True),
    ("np.zeros((0, 2))", "expect: !array {data: [], shape: [0, 3]}", False),
    ("(n for n in [1, 2])", "expect: [1, 2]", True),
    ("Colour.RED", "expect: red", True),
    ("Pose(1, {'a'})", "expect: {x: 1, tags: !set [a]}", True),
    ("Point(1, 2)", "expect: !tuple [1, 2]", True),
    ("collections.Counter('aab')", "expect: {a: 2, b: 1}", True),
    ("decimal.Decimal('0.50')", "expect: !fraction 1/2", True),
    ("agreeable(object)()", "expect: 1", False),
    ("agreeable(int)(2)", "expect: 1", False),
    ("[agreeable(str)('b')]", "expect: [a]", False),
    ("itertools.count()", "expect: [0]", False),
    ("cycle()", "expect: [[]]", False),
    ("{}['a']", "raises: LookupError", True),
    ("{}['a']", "raises: ValueError", False),
    ("decimal.Decimal('x')", "raises: decimal.InvalidOperation", True),
    ("ValueError()", "raises: ValueError", False),
    ("1 / 0", "expect: null", False),
]

WRITTEN = [
    ("[nan, -inf]", [{"$float": "nan"}, {"$float": "-inf"}]),
    ("(1, {2})", {"$tuple": [1, {"$set": [2]}]}),
    ("{1: b'hi'}", {"$dict": [[1, {"$bytes": "6869"}]]}),
    ("{'$set': 1j}", {"$dict": [["$set", {"$complex": [0, 1]}]]}),
    ("10**30", 10**30),
    ("10**5000", {"$int": "1" + "0" * 5000}),
    ("fractions.Fraction(1, 3)", {"$fraction": [1, 3]}),
    ("decimal.Decimal('0.10')", {"$decimal": "0.10"}),
    ("datetime.date(2026, 1, 2)", {"$date": "2026-01-02"}),
    ("np.eye(1)", [[1]]),
    ("chr(0xD800)", "\ud800"),
    ("range(3)", {"$unsupported": "an object of type range"}),
]


def strict(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


@pytest.fixture(scope="module")
def observed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("values"))
    calls = {
        **{f"read {n}": (f"repr(given), {text}", "expect: 0") for n, (text, _) in enumerate(READ)},
        **{f"compared {n}": (json.dumps(row[0]), row[1]) for n, row in enumerate(COMPARED)},
        **{f"written {n}": (json.dumps(row[0]), "expect: 0") for n, row in enumerate(WRITTEN)},
    }
    checks = "".join(f"  {name}: {{args: [{a}], {rest}}}\n" for name, (a, rest) in calls.items())
    text = block_yaml(record(checks=None, repair={"source": PRELUDE}))
    project.write("cases/values.yaml", f"{text}checks:\n{checks}")
    output = strict(project.run("run", "T-1", "--impl", "repair", code=1).stdout)
    return {observation["check"]: observation for observation in output["observations"]}


def test_values_are_read_by_yaml_1_2_and_the_tags(observed):
    assert [(text, observed[f"read {n}"]["actual"]) for n, (text, _) in enumerate(READ)] == READ


def test_results_are_compared_as_documented(observed):
    found = [(*row[:2], observed[f"compared {n}"]["passed"]) for n, row in enumerate(COMPARED)]
    assert found == COMPARED


def test_values_that_json_lacks_take_their_documented_form(observed):
    found = [(row[0], observed[f"written {n}"]["actual"]) for n, row in enumerate(WRITTEN)]
    assert found == WRITTEN


@pytest.mark.parametrize("row", TYPES, ids=lambda row: row.name)
def test_each_row_of_the_table_has_an_example_that_survives_both_its_forms(row):
    (text,) = [text for text, _ in READ if text.startswith(f"{row.tag} ")]
    value = tags.value(parse(text, "value.yaml"))
    assert list(encode(value)) == [row.key]
    assert exactly(decode(encode(value))) == exactly(value)
    assert exactly(tags.value(parse(flow_yaml(value), "value.yaml"))) == exactly(value)


def test_a_mismatch_is_explained_briefly(project):
    large = [list(range(100)) for _ in range(20)]
    rows = {
        "tuple": ("(1, 2)", [1, 2], "write the tag !tuple"),
        "object": ("object()", 1, "an object of type object"),
        "large": ("[[*range(100)]] * 19 + [[*range(99), 0]]", large, "at [19][99]: got 0, expect"),
        "text": ("'a' * 5000 + 'b'", "a" * 5001, "from character 5000"),
    }
    for name, (result, expected, _) in rows.items():
        source = f"f = lambda: {result}"
        project.case(id=name, checks={"it": {"expect": expected}}, repair={"source": source})
    result = project.run("check", "--json", "-", code=1)
    for case in result.json["cases"]:
        assert rows[case["id"]][2] in case["problems"][0]["message"]
    assert max(map(len, result.stderr.splitlines())) < 250


@given(st.floats(), st.floats(), st.floats(0, 10), st.floats(0, 2))
def test_a_tolerance_is_that_of_math_isclose(one, other, absolute, relative):
    close = math.isclose(one, other, abs_tol=absolute, rel_tol=relative)
    both_nan = math.isnan(one) and math.isnan(other)
    assert (difference(one, other, absolute, relative) is None) == (close or both_nan)


KEYS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.text(),
    st.sampled_from(["no", "1e3", "0o7", "<<", "$tuple", "null", " a", "a\n", "\n\n", "1:10"]),
    st.binary(max_size=8),
    st.dates(),
    st.fractions(),
)
VALUES = st.recursive(
    KEYS
    | st.floats()
    | st.complex_numbers()
    | st.datetimes(timezones=st.sampled_from([None, datetime.UTC])).map(lambda t: t.replace(fold=0))
    | st.decimals(allow_nan=False)
    | st.builds(lambda: -(7**6000)),
    lambda inner: st.one_of(
        st.lists(inner, max_size=3),
        st.lists(inner, max_size=3).map(tuple),
        st.sets(KEYS | st.tuples(KEYS), max_size=3),
        st.dictionaries(KEYS | st.tuples(KEYS), inner, max_size=3),
    ),
    max_leaves=8,
)


def exactly(value):
    """Equal only for the same types, digits and order."""
    kind = type(value)
    if kind in (list, tuple, dict):
        return kind, [exactly(item) for item in (value.items() if kind is dict else value)]
    if kind is set:
        return kind, sorted(repr(exactly(member)) for member in value)
    return kind, hex(value) if kind is int else repr(value)


@pytest.mark.slow
def test_values_survive_from_record_to_worker_to_json(tmp_path):
    runner = Runner(Root(tmp_path))

    @settings(max_examples=150)
    @given(VALUES)
    def survives(value):
        checks = {"same": {"args": [value], "expect": value}}
        text = block_yaml(record(checks=checks, repair={"source": "f = lambda x: x"}))
        case = read_case(parse(text, "case.yaml"), runner.read)
        output = strict(json_bytes(run_implementation(runner, case, "repair").to_json()))
        (observation,) = output["observations"]
        assert observation["passed"]
        assert exactly(decode(observation["actual"])) == exactly(value)
        assert observation["actual"] == observation["expected"]

    try:
        survives()
    finally:
        runner.close()


@given(st.text("a \t\n#:-", max_size=9), st.text("a \t\n", max_size=5))
def test_tabs_and_trailing_spaces_survive_additions_to_a_record(source, more):
    text = RecordText(b"all:\n  first: 1\n  # a remark\n", "case.yaml")
    for name, value in (("one", source), ("two", more)):
        text.add(text.root().named("a record")["all"][1], {name: {"source": value}})
    wanted = {"first": 1, "one": {"source": source}, "two": {"source": more}}
    assert yaml.safe_load(text.data()) == {"all": wanted}


def test_a_source_with_tabs_and_trailing_spaces_is_written_line_by_line():
    assert block_yaml({"source": "if x: \n\ty\n"}) == "source: |\n  if x: \n  \ty\n"


def test_exact_numbers_are_not_rounded_to_floats_under_a_tolerance():
    assert difference(Decimal(10**30 + 2), 10**30, abs=1)
    assert not difference(Fraction(10**400 + 1), 10**400, abs=1)

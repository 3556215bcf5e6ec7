"""Comparison, by direct calls. Every mutant of compare.py runs these, so they stay quick."""

import itertools
import math
import random
import sys
from collections import Counter
from datetime import date
from decimal import Decimal
from fractions import Fraction

from faultbook.values.compare import difference, narrowed, unordered_difference
from faultbook.values.display import one_line, show
from faultbook.values.plain import Array, Unsupported

NAN, INF = math.nan, math.inf


def same(actual, expected, **tolerance):
    return difference(actual, expected, **tolerance) is None


def said(actual, expected, **tolerance):
    return str(difference(actual, expected, **tolerance))


def test_a_short_value_is_shown_as_python_writes_it():
    nested = {"a": [1, (2,)], (3, 4): {5}}
    for value in [None, 1.5, "a'b", b"x", [], (), {}, set(), [1], (1,), (1, 2), {1: 2}, nested]:
        assert show(value) == repr(value)
    assert show(frozenset({1})) == "{1}"
    assert show(Array([[1, 2]], (1, 2))) == "[[1, 2]]"


def test_a_long_value_is_cut_to_the_width():
    assert show("x" * 98) == repr("x" * 98)
    assert show("x" * 99) == "'" + "x" * 98 + "…"
    values = [list(range(12)), [[1, "abc"], (2,), [], 3], {"abcdef": "ghijkl", 1: [2, 3]}, b"x" * 9]
    for value, width in itertools.product([*values, [""] * 9], range(1, 40)):
        text = repr(value)
        assert show(value, width) == (text if len(text) <= width else text[: width - 1] + "…")


def test_a_text_is_put_on_one_line_before_it_is_cut():
    assert one_line(" a \n\t b ", 3) == "a b"
    assert one_line("a \n bc", 3) == "a …"


def test_what_lies_past_the_width_is_not_looked_at():
    class Unseen:
        def __repr__(self):
            raise AssertionError("it was shown")

    assert show([1, 2, 3, 4, Unseen()], 11) == "[1, 2, 3, …"
    assert show([1, 2, 3, 4, Unseen()], 9) == "[1, 2, 3…"
    assert show("abcde'", 4) == "'ab…"  # the whole text would need the other quotes
    assert show(b"abcde'", 4) == "b'a…"
    assert show("abcd'", 4) == '"ab…'


def test_a_set_is_shown_in_the_order_of_its_text():
    assert show({10, 9, 2}) == show(frozenset({10, 9, 2})) == "{10, 2, 9}"
    assert show({(2,), (1,), (3,), "b", "a"}) == "{'a', 'b', (1,), (2,), (3,)}"


def test_an_integer_too_long_to_print_is_shown_by_its_size():
    assert show(2**10_000) == "<an integer of 10,001 bits>"
    assert show(2**9_999, 5) == "9975…"


def test_without_a_tolerance_values_match_as_python_says():
    numbers = [0, 1, True, 1.0, 0.5, Fraction(1, 2), Decimal("0.5"), 1 + 0j, 1j, INF, -INF, 0.1]
    others = [None, "a", b"a", "", date(2020, 1, 2), Decimal("0.1"), 1e-300]
    groups = [[], (), {}, set(), [1], (1,), [1.0], {1}, frozenset({1}), {2}, {1: None}, {1: 2}]
    for one, other in itertools.product(numbers + others + groups, repeat=2):
        assert same(one, other) == (one == other), (one, other)


def test_nan_matches_only_nan():
    nans = [NAN, Decimal("NaN"), Decimal("sNaN"), complex(NAN, 0)]
    for one, other in itertools.product(nans, repeat=2):
        assert same(one, other)
    for nan, number in itertools.product(nans, [1, 1.0, Decimal(1)]):
        assert not same(nan, number, abs=9)
        assert not same(number, nan, abs=9)


def test_complex_nans_are_compared_part_by_part():
    assert not same(complex(NAN, 1), complex(NAN, 2))
    assert not same(complex(1, NAN), complex(2, NAN))
    assert not same(complex(NAN, 1), NAN)
    assert not same(NAN, complex(NAN, 1))
    assert same(complex(1, NAN), complex(1, NAN))
    assert same(complex(NAN, 10), complex(NAN, 11), rel=0.1)
    assert not same(complex(NAN, 10), complex(NAN, 11), abs=0.1)
    assert same(complex(NAN, 0), complex(NAN, 0.1), abs=0.1)


def test_a_tolerance_is_that_of_isclose_for_every_kind_of_number():
    rng = random.Random(1)
    kinds = [float, Fraction, Decimal, complex]
    for _ in range(300):
        a, b = rng.randint(-12, 12) / 4, rng.randint(-12, 12) / 4
        absolute, relative = rng.choice([0, 0.25, 1]), rng.choice([0, 0.25, 0.5])
        one, other = rng.choice(kinds)(a), rng.choice(kinds)(b)
        close = math.isclose(a, b, abs_tol=absolute, rel_tol=relative)
        assert same(one, other, abs=absolute, rel=relative) == close, (one, other)
    assert not same(1 + 0j, 1 + 1e-12j, abs=1e-15)
    for one, other, relative in [(Fraction(-4), -2, 0.5), (0j, 1, 1)]:
        assert same(one, other, rel=relative)
        assert same(other, one, rel=relative)


def test_a_tolerance_does_not_make_a_number_of_text():
    assert not same("1", 1.0, abs=1)
    assert not same(1.0, "1", abs=1)


def test_an_object_is_not_asked_whether_it_is_equal():
    class Agreeable:
        def __eq__(self, other):
            return True

    assert not same(Agreeable(), "a")


def test_two_floats_round_as_isclose_does_and_other_numbers_do_not():
    assert same(1.0, -1e-30, abs=1)
    assert not same(1, -1e-30, abs=1)
    assert not same(-1e-30, 1, abs=1)
    assert not same(10**20 + 1, 1e20, abs=0.5)
    assert not same(Decimal(10**20 + 1), Decimal(10**20), abs=0.5)
    assert not same(Fraction(10**20 + 1), Fraction(10**20), abs=0.5)
    for edge in (sys.float_info.max, -sys.float_info.max):
        assert not same(int(edge) + 1, edge, abs=0.5)


def test_two_integers_compare_exactly():
    assert not same(1, 2, abs=5)
    assert not same(True, 2, rel=5)
    assert same(1, 2.0, abs=5)
    assert same(1.0, 2, abs=5)


def test_a_number_that_no_float_holds_is_not_taken_for_infinity_or_zero():
    for large in (10**400, Decimal("1e400"), Decimal("1e100000")):
        assert not same(large, INF, rel=0.1)
        assert not same(INF, large, rel=0.1)
    assert not same(Decimal("Infinity"), 1, rel=0.1)
    assert not same(-INF, 1, rel=0.1)
    assert not same(Decimal("1e100000"), Decimal("2e100000"), rel=0.1, abs=1)
    assert not same(Decimal("1e-100000"), Decimal("2e-100000"), rel=0.1)
    assert same(Decimal("1e-100000"), 0, abs=1e-9)
    assert same(Decimal("1e400"), Decimal("1.01e400"), rel=0.1)
    assert same(Decimal("1e-400"), Decimal("1.01e-400"), rel=0.1)
    assert same(Decimal("0.1"), 0.1 + 0j, rel=1e-9)
    assert not same(Decimal("0.1"), 0.1 + 0j)


def test_decimals_too_long_to_expand_match_only_if_equal():
    for power in (100_000, -100_000):
        assert same(Decimal(f"1e{power}"), Decimal(f"1.0e{power}"), rel=0.1)
        assert not same(Decimal(f"1e{power}"), Decimal(f"1.01e{power}"), rel=0.1)


def test_a_tolerance_reaches_every_depth():
    wrappers = [
        lambda x: [x],
        lambda x: (0, x),
        lambda x: {"a": x},
        lambda x: {x},
        lambda x: {x: "a"},
        lambda x: {x: x},
        lambda x: Array([x], (1,)),
    ]
    for wrap in wrappers:
        assert same(wrap(100.0), wrap(101.0), rel=0.1)
        assert not same(wrap(100.0), wrap(101.0), abs=0.1)
        assert same(wrap(0.0), wrap(0.1), abs=0.1)
        assert not same(wrap(0.0), wrap(0.1), rel=0.1)


def test_only_an_expected_array_checks_the_shape():
    empty = Array([], (0, 3))
    assert said(empty, Array([], (0, 2))) == "the shape is (0, 3), expected (0, 2)"
    assert same(empty, Array([], (0, 3)))
    assert same(empty, [])
    assert same([1], Array([1], (1,)))
    assert said(Array([1], (1,)), Array([2], (1,))) == "at [0]: got 1, expected 2"


def test_a_value_with_no_plain_form_matches_nothing():
    thing = Unsupported("an object of type Arm")
    assert said(thing, thing) == (
        "got an object of type Arm, which can't be compared. Return a plain value"
    )


def test_a_difference_names_the_first_place():
    assert said({"a": [0, {"b": 1}]}, {"a": [0, {"b": 2}]}) == "at ['a'][1]['b']: got 1, expected 2"
    assert said([1, 2], [3]) == "at [0]: got 1, expected 3"
    assert said([1, 2], [1]) == "the length is 2, expected 1"
    assert said([[1]], [[1, 2]]) == "at [0]: the length is 1, expected 2"
    key = "k" * 70
    assert said({key: 1}, {key: 2}) == f"at ['{key[:38]}…]: got 1, expected 2"
    assert said({}, {key: 2}) == f"the key '{key[:58]}… is missing"


def test_a_missing_key_is_named_before_an_unexpected_one():
    assert said({"a": 1}, {"c": 1, "b": 1}) == "the key 'b' is missing"
    assert said({"a": 1, "c": 1, "b": 1}, {"a": 1}) == "the key 'b' is unexpected"
    assert said({1}, {2}) == "the member 2 is missing"
    assert said({1.0, 1.1}, {1.0}, abs=1) == "the member 1.1 is unexpected"
    assert said({1.0}, {1.0, 1.1}, abs=1) == "the member 1.1 is missing"


def test_keys_that_match_without_being_equal_must_hold_the_same():
    assert same({float("nan"): 1, 2: 3}, {2: 3, float("nan"): 1})
    assert not same({float("nan"): 1}, {float("nan"): 2})
    assert not same({1.0: "a"}, {1.1: "b"}, abs=1)


def test_sets_match_exactly_when_some_pairing_does():
    rng = random.Random(2)
    for _ in range(60):
        ones, others = (rng.sample([n * 1.0 for n in range(8)], 4) for _ in range(2))
        close = all(abs(a - b) <= 1 for a, b in zip(sorted(ones), sorted(others), strict=True))
        assert same(dict.fromkeys(ones), dict.fromkeys(others), abs=1) == close, (ones, others)
    assert same({10.0, 11.0}, {11.0, 12.0}, rel=0.1)


def test_any_number_of_close_members_is_paired():
    def shifted(count, by):
        return dict.fromkeys(n + by for n in range(count))

    assert same(shifted(3000, 0.0), shifted(3000, 0.25), abs=0.3)
    rest = shifted(2000, 10.0)
    assert same(rest | {1.0: None, 2.0: None}, rest | shifted(2, 2.0), abs=1)
    assert not same(rest | {0.0: None}, rest | {2.0: None}, abs=1)
    # Rounding in the first place puts these in another order.
    rows = [[n // 2 + n % 2 * 1e-9, n] for n in range(2000)]
    swapped = [[n // 2 - n % 2 * 1e-9, n] for n in range(2000)]
    assert not unordered_difference(rows, swapped, abs=1e-6)


def test_a_pairing_that_takes_too_long_names_the_limit(monkeypatch):
    monkeypatch.setattr("faultbook.values.compare._MAX_COMPARISONS", 5)
    ones, others = [0.0, 0.1, 0.2, 0.3], [0.0, 0.1, 0.2, 9.0]
    assert "within the limit" in str(unordered_difference(ones, others, abs=1))
    assert "within the limit" in said(set(ones), set(others), abs=1)


def test_long_texts_are_shown_from_where_they_differ():
    start = "x" * 59
    assert said("a" + start, "b") == f"got 'a{start[:57]}…, expected 'b'"
    assert said("b", "a" + start) == f"got 'b', expected 'a{start[:57]}…"
    assert said(start + "ab", start + "ac") == "from character 60, got 'b', expected 'c'"
    assert said(b"x" * 61, b"xx") == f"from character 2, got b'{start[:37]}…, expected b''"
    assert said("x", start + "xx") == f"from character 1, got '', expected '{start[:38]}…"
    assert said("x" * 61, None) == f"got '{start[:58]}…, expected None"


def test_a_difference_of_type_says_which_tag_to_write():
    for actual, expected, advice in [
        ((1,), [1], "tuple, write the tag !tuple"),
        ({1}, (1,), "set, write the tag !set"),
        ({1}, {1: None}, "set, write the tag !set"),
        (b"a", "a", "bytes, write the tag !!binary"),
        (1j, "1j", "complex, write the tag !complex"),
        (Decimal(1), "1", "Decimal, write the tag !decimal"),
        (date(2020, 1, 2), "2020-01-02", "date, write the tag !date"),
        ([1], (1,), "list, drop the tag !tuple"),
        ([1], {1}, "list, drop the tag !set"),
    ]:
        assert said(actual, expected) == (
            f"got {actual!r}, expected {expected!r}; to expect a {advice}"
        )
    assert said([1], Decimal(1)) == "got [1], expected Decimal('1')"
    assert said(frozenset({1}), [1]).endswith("write the tag !set")
    for actual, expected in [((1,), None), ((1,), 1), ([1], "a"), (1, (1,)), (1, [1]), ("a", "b")]:
        assert said(actual, expected) == f"got {actual!r}, expected {expected!r}"


def test_unordered_is_equality_of_multisets():
    lists = [list(items) for n in range(4) for items in itertools.product([0, 1.0, "a"], repeat=n)]
    for one, other in itertools.product(lists, repeat=2):
        assert (not unordered_difference(one, other)) == (Counter(one) == Counter(other))


def test_close_items_find_partners_that_sort_elsewhere():
    assert not unordered_difference([[1.0, 5], [1.01, 3]], [[1.0, 3], [1.01, 5]], abs=0.1)


def test_a_long_list_is_paired_by_sorting():
    items = [[n % 7, {"k": Decimal(n)}, str(n), {n}] for n in range(700)]
    equal = [[float(a), {"k": int(b["k"])}, c, d] for a, b, c, d in reversed(items)]
    assert not unordered_difference(items, equal)
    assert unordered_difference(items, [*equal[1:], equal[1]])


def test_an_unordered_difference_names_an_item():
    assert str(unordered_difference([1, 1], [2, 1])) == "in any order, an item 2 is missing"
    assert str(unordered_difference([3, 1], [1])) == "in any order, an item 3 is unexpected"
    assert unordered_difference((1, 2), [2, 1])
    assert not unordered_difference(Array([1, 2], [2]), [2, 1])


def test_an_expected_array_stands_for_what_its_dtype_holds():
    assert narrowed([[0.1], [1e9, -1e9, None]], "float16") == [
        [0.0999755859375],
        [float("inf"), float("-inf"), None],
    ]
    assert not difference([0.10000000149011612], Array([0.1], [1], "float32"))
    assert not difference([0.1], Array([0.1], [1], "float32"))
    assert difference([0.10000000149011612], Array([0.1], [1], "float64"))


def test_each_name_of_a_narrow_dtype_rounds_as_that_dtype_does():
    assert {narrowed(0.1, name) for name in ("float32", "f4", "single")} == {0.10000000149011612}
    assert {narrowed(0.1, name) for name in ("float16", "f2", "half")} == {0.0999755859375}


def test_a_tolerance_counts_from_the_rounded_value_in_order_or_not():
    expected = Array([2049.0], [1], "float16")  # which holds 2048
    for compare in (difference, unordered_difference):
        assert not compare([2048.0], expected)
        assert not compare([2047.5], expected, abs=0.6)
        assert not compare([2047.5], expected, rel=0.0003)
        assert compare([2047.0], expected, abs=0.6)
    assert not unordered_difference([5.0, 2048.0], Array([2049.0, 5.0], [2], "float16"))


def test_unordered_values_and_their_items_take_each_tolerance():
    for actual, expected in [(100.0, 101.0), ([7.0, 100.0], [101.0, 7.0])]:
        assert not unordered_difference(actual, expected, abs=1.5)
        assert not unordered_difference(actual, expected, rel=0.02)
        assert unordered_difference(actual, expected, abs=0.5)
    assert str(unordered_difference("ab", "ba")) == "got 'ab', expected 'ba'"


def test_a_pair_that_fits_is_parted_if_another_item_needs_one_of_it():
    # Sorted, the first two fit each other. But [1.0, 1.0] is also all that [1.5, 0.5] fits.
    ones, others = [[1.0, 1.4], [1.5, 0.5]], [[1.0, 1.0], [1.2, 1.8]]
    assert not unordered_difference(ones, others, abs=0.5)


def test_each_kind_of_item_is_paired_by_sorting_in_a_long_list():
    numbers = range(310)
    kinds = [
        lambda n: (Decimal(n), float(n)),
        lambda n: ([Fraction(n)], [n]),
        lambda n: (Array([n], [1]), [float(n)]),
        lambda n: ({"a": 0, "k": Decimal(n)}, {"k": n, "a": 0}),
        lambda n: ({Decimal(n)}, frozenset({n})),
        lambda n: (str(n), str(n)),
    ]
    for kind in kinds:
        ones, others = zip(*map(kind, numbers), strict=True)
        assert not unordered_difference(ones, others[::-1])


def test_items_of_unlike_kinds_sort_beside_each_other():
    items = [1, [1], {1}, {1: 2}, "a", None, NAN, 1j, Decimal("NaN"), Decimal(2)]
    assert not unordered_difference(items, items[::-1])

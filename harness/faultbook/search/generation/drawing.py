"""Batches of inputs from Hypothesis, which reaches what small changes to known inputs miss."""

import contextlib
import math
import re
import string
import tempfile
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import HypothesisException

from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.domain import Domain
from faultbook.search.variation.shapes import Shape, Slot

_ASCII = string.printable[:-3]
_LETTERS = _ASCII + "éßÉİ٣"


def draw_calls(domain: Domain, model: Call, count: int, number: int) -> list[Call]:
    """Calls with the arguments of `model`, or those of the schemas. `number` is the seed."""

    def arguments() -> st.SearchStrategy[Any]:
        strategies: dict[Any, Any] = {
            at: _schema(s, domain, at) for at, s in enumerate(domain.schemas)
        }
        strategies = strategies or {
            name: _slot(domain.slots.get(name, []), domain) for name in model.data
        }
        return st.fixed_dictionaries(strategies)

    return [domain.conform(Call(data), inferred=True) for data in _draws(arguments, count, number)]


def draw_matches(patterns: Sequence[str], number: int) -> list[str]:
    """Texts that one of the patterns matches from end to end."""
    whole = partial(st.from_regex, fullmatch=True, alphabet=_ASCII)
    chosen = Random(number).sample(patterns, min(len(patterns), 4))
    return [text for pattern in chosen for text in _draws(partial(whole, pattern), 10, number)]


def _draws(strategy: Callable[[], st.SearchStrategy[Any]], count: int, number: int) -> list[Any]:
    found: list[Any] = []
    # Left to itself, Hypothesis keeps files in the working directory.
    with tempfile.TemporaryDirectory() as home, warnings.catch_warnings(action="ignore"):
        set_hypothesis_home_dir(home)
        # What it can't draw from, variation still can.
        with contextlib.suppress(HypothesisException, re.error):

            @seed(number)
            @settings(
                max_examples=count,
                database=None,
                deadline=None,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
                verbosity=Verbosity.quiet,
            )
            @given(strategy())
            def collect(value: Any) -> None:
                found.append(value)

            collect()
        set_hypothesis_home_dir(None)
    return found


def _schema(schema: Any, domain: Domain, at: int) -> st.SearchStrategy[Any]:
    from hypothesis_jsonschema import from_schema

    if "prefixItems" in repr(schema):  # newer than the drafts that it knows
        return _slot(domain.slots[at], domain)
    return from_schema(schema)


def _slot(slot: Slot, domain: Domain) -> st.SearchStrategy[Any]:
    return st.one_of([_shape(shape, domain) for shape in slot]) if slot else st.integers(-9, 9)


def _shape(shape: Shape, domain: Domain) -> st.SearchStrategy[Any]:
    kind = shape.kind
    low, high = (bound if math.isfinite(bound) else None for bound in (shape.low, shape.high))
    if shape.choices:
        return st.sampled_from(shape.choices)
    if kind is int:
        return st.integers(*(None if bound is None else int(bound) for bound in (low, high)))
    if kind is float:
        return st.floats(low, high, allow_nan=False, allow_infinity=False, allow_subnormal=False)
    if kind is str:
        matching = [
            st.from_regex(pattern, alphabet=_LETTERS) for pattern in domain.constants.patterns
        ]
        # Not `st.text`, which first spends seconds on a table of Unicode.
        letters = (
            st.lists(st.sampled_from(letters)) for letters in (shape.alphabet, _LETTERS) if letters
        )
        return st.one_of(*(letter.map("".join) for letter in letters), *matching)
    if kind is bool:
        return st.booleans()
    return _container(shape, domain)


def _container(shape: Shape, domain: Domain) -> st.SearchStrategy[Any]:
    """Of a kind that has no strategy here, the known values are drawn."""
    kind, longest = shape.kind, int(min(shape.longest, shape.shortest + 8))
    if kind is dict and shape.fields:
        return st.fixed_dictionaries({k: _slot(v, domain) for k, v in shape.fields.items()})
    if kind is dict and all(key.kind in (str, int) for key in shape.keys):
        return st.dictionaries(_slot(shape.keys, domain), _slot(shape.items, domain), max_size=6)
    if kind in (list, tuple) and shape.fields:
        return st.tuples(*(_slot(field, domain) for field in shape.fields.values())).map(kind)
    if kind in (list, tuple):
        items = _slot(shape.items, domain)
        return st.lists(items, min_size=shape.shortest, max_size=longest).map(kind)
    return st.sampled_from(shape.samples or [None])

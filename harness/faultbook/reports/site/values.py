"""Values in Python's notation, with the elements that differ marked."""

from collections.abc import Callable
from typing import Any, AnyStr

from markupsafe import Markup

from faultbook.execution.observations import ObservationEntry
from faultbook.records.checks.expectations import ExpectedPass, ExpectedValue
from faultbook.records.model import Check, Tolerance
from faultbook.reports.site.html import text_html
from faultbook.values.compare import difference
from faultbook.values.display import (
    CONTAINERS,
    SETS,
    bracketed,
    shared_length,
    shorten,
    show,
)
from faultbook.values.plain import decode

_WIDTH = 300
_MAX_ITEMS = 12
_MAX_ELEMENTS = 60
_SHORT_TEXT = 40
_ONE_LINE = 120
_LONGEST = 10_000
_ABSENT = object()

_Entry = tuple[Any, Any, Any]
"""A key or index, the item there, and its counterpart in the other value."""


def call_text(entry: str | None, check: Check) -> str:
    return check.action.as_code((entry or "").rpartition(":")[2], _WIDTH)


def _mark(text: str) -> str:
    return f"<mark>{text_html(text)}</mark>" if text else ""


class _Side:
    """Writes one of two values. A long one is cut around its differences, never before them."""

    def __init__(self, tolerance: Tolerance) -> None:
        self._tolerance, self._left = tolerance, _MAX_ELEMENTS

    def _differs(self, value: Any, other: Any) -> bool:
        limits = self._tolerance.abs, self._tolerance.rel
        return other is _ABSENT or difference(value, other, *limits) is not None

    def html(self, value: Any, other: Any, width: int = _WIDTH) -> str:
        kind = type(value)
        if not self._differs(value, other):
            return text_html(show(value, width))
        alike = kind is type(other)
        if alike and value and kind in CONTAINERS:
            return self._container(value, other)
        if alike and value and kind in (str, bytes) and max(len(value), len(other)) > _SHORT_TEXT:
            return _text(value, other)
        if alike and len(text := show(value, _LONGEST)) > width:
            return _around(text, show(other, _LONGEST), str)
        return _mark(show(value, width))

    def _container(self, value: Any, other: Any) -> str:
        entries = _entries(value, other)
        start = end = self._first_shown(entries)
        parts = [_more(start)] if start else []
        for label, item, partner in entries[start : start + _MAX_ITEMS]:
            # The first difference is among the first three, so these are shown whatever they cost.
            if self._left <= 0 and end > start + 2:
                break
            self._left -= 1
            end += 1
            name = f"{show(label, 60)}: " if type(value) is dict else ""
            if partner is _ABSENT:
                parts.append(_mark(name + show(item, 80)))
            else:
                parts.append(f"{text_html(name)}{self.html(item, partner, _WIDTH // 2)}")
        if end < len(entries):
            parts.append(_more(len(entries) - end))
        is_tall = type(value) is dict and len(show(value, _WIDTH)) > _ONE_LINE
        return bracketed(value, (",\n " if is_tall else ", ").join(parts))

    def _first_shown(self, entries: list[_Entry]) -> int:
        """Two before the first difference, or earlier where that leaves room to spare."""
        last = len(entries) - _MAX_ITEMS
        if last <= 0:
            return 0
        found = (at for at, (_, item, other) in enumerate(entries) if self._differs(item, other))
        return max(0, min(next(found, len(entries)) - 2, last))


def _entries(value: Any, other: Any) -> list[_Entry]:
    if type(value) is dict:
        return [(key, item, other.get(key, _ABSENT)) for key, item in value.items()]
    if type(value) in SETS:
        members = sorted(value, key=show)
        return [(None, item, item if item in other else _ABSENT) for item in members]
    return [(at, item, other[at] if at < len(other) else _ABSENT) for at, item in enumerate(value)]


def _more(count: int) -> str:
    return f'<i class="c">…{count:,} more</i>'


def _text(value: AnyStr, other: AnyStr) -> str:
    # A leading " makes repr choose single quotes, so that the three pieces are escaped alike.
    if isinstance(value, bytes):
        return "b&#39;" + _around(value, other, lambda piece: repr(b'"' + piece)[3:-1]) + "&#39;"
    return "&#39;" + _around(value, other, lambda piece: repr('"' + piece)[2:-1]) + "&#39;"


def _around(value: AnyStr, other: AnyStr, spell: Callable[[AnyStr], str]) -> str:
    """The part of `value` that differs, marked, between a little of what is the same."""
    start = shared_length(value, other)
    end = len(value) - shared_length(value[start:][::-1], other[start:][::-1])
    pieces = value[max(0, start - 30) : start], value[start:end][:_WIDTH], value[end : end + 30]
    before, middle, after = map(spell, pieces)
    if start > 30:
        before = f"…{before}"
    if end - start > _WIDTH:
        middle += "…"
    if end + 30 < len(value):
        after += "…"
    return f"{text_html(before)}{_mark(middle)}{text_html(after)}"


def observed(observation: ObservationEntry, check: Check, tolerance: Tolerance) -> list[Markup]:
    """The cells of the actual and the expected value."""
    actual, expected = decode(observation["actual"]), decode(observation["expected"])
    passed = observation["passed"]
    if "reason" in observation:
        wanted = check.expectation.describe(_WIDTH)
        return [Markup(_mark(shorten(observation["reason"], 3 * _WIDTH))), text_html(wanted)]
    compared = isinstance(check.expectation, ExpectedValue) and not check.expectation.unordered
    if compared and not (passed or observation.get("outcome")):
        cells = [_Side(tolerance).html(*pair) for pair in ((actual, expected), (expected, actual))]
        if not any("<mark>" in cell for cell in cells):
            # Reports hold arrays as lists, so only their shapes can have differed.
            cells[0] = f'{_mark(show(actual, _WIDTH))} <i class="c">in another shape</i>'
        return [Markup(cell) for cell in cells]
    has_value = not isinstance(check.expectation, ExpectedPass)
    got = show(actual, _WIDTH) if has_value else "passed"
    if observation.get("outcome"):
        got = shorten(observation["detail"].strip(), 2 * _WIDTH)
    wanted = show(expected, _WIDTH) if compared else check.expectation.describe(_WIDTH)
    return [
        text_html(got) if passed else Markup(_mark(got)),
        text_html(wanted if has_value else "passed"),
    ]

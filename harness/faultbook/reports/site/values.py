"""Values in Python's notation, with the elements that differ marked."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from faultbook.records.model import Check, Tolerance
from faultbook.reports.site.html import text_html
from faultbook.values.compare import difference, show
from faultbook.values.plain import decode

_WIDTH = 300
_MAX_ITEMS = 12
_MAX_ELEMENTS = 60
_SHORT_TEXT = 40
_ONE_LINE = 120
_ABSENT = object()


def call_text(entry: str | None, check: Check) -> str:
    if check.pytest:
        return check.pytest
    keywords = (f"{name}={show(value, _WIDTH)}" for name, value in check.kwargs.items())
    arguments = ", ".join([*(show(each, _WIDTH) for each in check.args), *keywords])
    cut = arguments if len(arguments) <= 2 * _WIDTH else f"{arguments[: 2 * _WIDTH]}…"
    return f"{(entry or '').rpartition(':')[2]}({cut})"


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
        if kind is type(other) and value:
            if kind in (list, tuple, dict, set):
                return self._container(value, other)
            if kind is str and max(len(value), len(other)) > _SHORT_TEXT:
                return _text(value, other)
        return _mark(show(value, width))

    def _container(self, value: Any, other: Any) -> str:
        kind = type(value)
        pairs: list[tuple[Any, Any, Any]]
        if kind is dict:
            pairs = [(key, item, other.get(key, _ABSENT)) for key, item in value.items()]
        elif kind is set:
            members = sorted(value, key=show)
            pairs = [(None, item, item if item in other else _ABSENT) for item in members]
        else:
            padded = [*other, *[_ABSENT] * (len(value) - len(other))]
            pairs = [(None, *pair) for pair in zip(value, padded, strict=False)]
        start = 0
        if len(pairs) > _MAX_ITEMS:
            found = (at for at, pair in enumerate(pairs) if self._differs(*pair[1:]))
            start = max(0, min(next(found, len(pairs)) - 2, len(pairs) - _MAX_ITEMS))
        parts = [f'<i class="c">…{start:,} more</i>'] * bool(start)
        end = start
        for key, item, partner in pairs[start : start + _MAX_ITEMS]:
            if self._left <= 0 and end > start + 2:
                break
            self._left, end = self._left - 1, end + 1
            name = f"{show(key, 60)}: " * (kind is dict)
            if partner is _ABSENT:
                parts.append(_mark(name + show(item, 80)))
            else:
                parts.append(f"{text_html(name)}{self.html(item, partner, _WIDTH // 2)}")
        parts += [f'<i class="c">…{len(pairs) - end:,} more</i>'] * (end < len(pairs))
        ends = "[]" if kind is list else "()" if kind is tuple else "{}"
        body = (",\n " if kind is dict and len(show(value, _WIDTH)) > _ONE_LINE else ", ").join(
            parts
        )
        return f"{ends[0]}{body}{',' * (kind is tuple and len(value) == 1)}{ends[1]}"


def _shared(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _text(value: str, other: str) -> str:
    start = _shared(value, other)
    end = len(value) - _shared(value[start:][::-1], other[start:][::-1])
    pieces = value[max(0, start - 30) : start], value[start:end][:_WIDTH], value[end : end + 30]
    before, middle, after = (repr(f'"{piece}')[2:-1] for piece in pieces)
    before, after = "…" * (start > 30) + before, after + "…" * (end + 30 < len(value))
    middle += "…" * (end - start > _WIDTH)
    return f"&#39;{text_html(before)}{_mark(middle)}{text_html(after)}&#39;"


def observed(observation: Mapping[str, Any], check: Check, tolerance: Tolerance) -> list[Markup]:
    """The cells of the actual and the expected value."""
    actual, expected = decode(observation["actual"]), decode(observation["expected"])
    passed = observation["passed"]
    if not (passed or observation.get("outcome") or check.raises or check.pytest):
        cells = [_Side(tolerance).html(*pair) for pair in ((actual, expected), (expected, actual))]
        if not any("<mark>" in cell for cell in cells):
            # Reports hold arrays as lists, so only their shapes can have differed.
            cells[0] = f'{_mark(show(actual, _WIDTH))} <i class="c">in another shape</i>'
        return [Markup(cell) for cell in cells]
    got = "passed" if check.pytest else show(actual, _WIDTH)
    if observation.get("outcome"):
        detail = observation["detail"].strip()
        got = detail if len(detail) <= 2 * _WIDTH else f"{detail[: 2 * _WIDTH]}…"
    wanted = f"raises {check.raises}" if check.raises else show(expected, _WIDTH)
    return [
        text_html(got) if passed else Markup(_mark(got)),
        text_html("passed" if check.pytest else wanted),
    ]

"""What a check can expect of its action."""

import re
import warnings
from dataclasses import dataclass
from typing import Any

from faultbook.errors import HarnessError
from faultbook.records import parts, tags
from faultbook.records.model import Expectation, Observed, Tolerance, WrittenCheck
from faultbook.records.nodes import Node
from faultbook.values.compare import difference
from faultbook.values.demands import Answer, Demand, Unmet, expected_json, first_unmet
from faultbook.values.display import one_line, show
from faultbook.values.plain import recipes_in


class CallExpectation(Expectation):
    """One that `values/demands.py` judges, here as in exported programs."""

    def unmet(self, outcome: Observed, tolerance: Tolerance) -> Unmet | None:
        whole = Answer(
            outcome.kind, outcome.value, outcome.classes, outcome.detail, outcome.message
        )
        try:
            return first_unmet(
                self.demands(), whole, outcome.errors, outcome.built, vars(tolerance)
            )
        except ImportError as error:
            raise HarnessError(f"an ensures uses np, which needs NumPy: {error}") from None

    def accepts(self, outcome: Observed, tolerance: Tolerance) -> bool:
        return self.unmet(outcome, tolerance) is None

    def objection(self, outcome: Observed, tolerance: Tolerance) -> str:
        return str(self.unmet(outcome, tolerance))

    def to_json(self) -> object:
        return expected_json(self.demands())


@dataclass(frozen=True)
class ExpectedValue(CallExpectation):
    value: Any
    unordered: bool | None = None
    """None leaves it to the contract."""

    def document(self) -> dict[str, object]:
        order = {} if self.unordered is None else {"unordered": self.unordered}
        return {"expect": self.value, **order}

    def accepts(self, outcome: Observed, tolerance: Tolerance) -> bool:
        if self.unordered or outcome.kind != "returned":
            return super().accepts(outcome, tolerance)
        # Most checks are of this kind, and a mutation run judges them by the million.
        return not difference(outcome.value, self.value, tolerance.abs, tolerance.rel)

    def describe(self, width: int) -> str:
        return show(self.value, width) + (" in any order" if self.unordered else "")


@dataclass(frozen=True)
class ExpectedException(CallExpectation):
    name: str
    """Of the class, or of one of its bases. A module before it plays no part."""
    message: str | None = None
    """A regular expression to find in its text."""

    def document(self) -> dict[str, object]:
        return {"raises": self.name} | ({} if self.message is None else {"message": self.message})

    def describe(self, width: int) -> str:
        matching = "" if self.message is None else f" matching {one_line(self.message, width)}"
        return f"raises {self.name}{matching}"


@dataclass(frozen=True)
class ExpectedCondition(CallExpectation):
    condition: str
    beside: ExpectedValue | None = None

    def document(self) -> dict[str, object]:
        return (self.beside.document() if self.beside else {}) | {"ensures": self.condition}

    def describe(self, width: int) -> str:
        value = f"{self.beside.describe(width)} and " if self.beside else ""
        return f"{value}ensures {one_line(self.condition, 2 * width)}"


@dataclass(frozen=True)
class SettledExpectation(CallExpectation):
    """A check's own, with what its contract and its arguments add. `settling.py` makes these."""

    written: Expectation
    settled: list[Demand]

    def document(self) -> dict[str, object]:
        return self.written.document()

    def demands(self) -> list[Demand]:
        return self.settled

    def describe(self, width: int) -> str:
        return self.written.describe(width)


@dataclass(frozen=True)
class ExpectedPass(Expectation):
    """For an action that does its own asserting, and so need only come to its end."""

    def document(self) -> dict[str, object]:
        return {}

    def accepts(self, outcome: Observed, tolerance: Tolerance) -> bool:
        return outcome.kind == "returned"

    def objection(self, outcome: Observed, tolerance: Tolerance) -> str:
        return outcome.reason

    def to_json(self) -> object:
        return "passed"

    def describe(self, width: int) -> str:
        return "passes"


EXPECTATION_FIELDS = ("expect", "unordered", "ensures", "raises", "message")


def read_expectation(written: WrittenCheck) -> Expectation:
    fields = written.fields
    for name, partner in (("message", "raises"), ("unordered", "expect")):
        if name in fields and partner not in fields:
            written.fail(f"has {name}, which needs {partner} beside it.")
    if ("raises" in fields) == ("expect" in fields or "ensures" in fields):
        written.fail(
            "needs either expect or raises, and not both. An ensures on the check itself counts as "
            "expect: to ask only what the contract ensures, write `ensures: 'True'`."
        )
    if "raises" in fields:
        message = _pattern(fields["message"]) if "message" in fields else None
        return ExpectedException(parts.exception_name(fields["raises"]), message)
    if "ensures" not in fields:
        return _value(written)
    beside = _value(written) if "expect" in fields else None
    return ExpectedCondition(parts.read_ensures(fields["ensures"]), beside)


def _value(written: WrittenCheck) -> ExpectedValue:
    node, order = written.fields["expect"], written.fields.get("unordered")
    value = tags.value(node)
    if any(recipes_in(value)):
        node.fail("only an argument can be a !call. Expect the plain value that it stands for.")
    return ExpectedValue(value, tags.flag(order, "unordered") if order else None)


def _pattern(node: Node) -> str:
    pattern = parts.words(node, "message")
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        node.fail(f"message must be a regular expression: {error}. Put \\ before a plain symbol.")
    return pattern

"""What a check can expect of its action."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from faultbook.records import parts, tags
from faultbook.records.model import Expectation, Observed, Tolerance, WrittenCheck
from faultbook.records.nodes import Node
from faultbook.values.compare import difference
from faultbook.values.display import show
from faultbook.values.plain import to_json


@dataclass(frozen=True)
class ExpectedValue(Expectation):
    value: Any

    def document(self) -> dict[str, object]:
        return {"expect": self.value}

    def accepts(self, outcome: Observed, tolerance: Tolerance) -> bool:
        if outcome.kind != "returned":
            return False
        return not difference(outcome.value, self.value, tolerance.abs, tolerance.rel)

    def objection(self, outcome: Observed, tolerance: Tolerance) -> str:
        if outcome.kind != "returned":
            return outcome.reason
        return str(difference(outcome.value, self.value, tolerance.abs, tolerance.rel))

    def to_json(self) -> object:
        return to_json(self.value)

    def describe(self, width: int) -> str:
        return show(self.value, width)


@dataclass(frozen=True)
class ExpectedException(Expectation):
    name: str
    """Of the class, or of one of its bases. A module before it plays no part."""

    def document(self) -> dict[str, object]:
        return {"raises": self.name}

    def accepts(self, outcome: Observed, tolerance: Tolerance) -> bool:
        return outcome.kind == "raised" and self.name.rpartition(".")[2] in outcome.classes

    def objection(self, outcome: Observed, tolerance: Tolerance) -> str:
        if outcome.kind == "returned":
            return f"it returned, but should raise {self.name}"
        return f"expected {self.name}, but {outcome.reason}"

    def to_json(self) -> object:
        return {"raises": self.name}

    def describe(self, width: int) -> str:
        return f"raises {self.name}"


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


EXPECTATIONS: dict[str, Callable[[Node], Expectation]] = {
    "expect": lambda node: ExpectedValue(tags.value(node)),
    "raises": lambda node: ExpectedException(parts.exception_name(node)),
}
"""How to read each expectation that a record can write, by its field."""


def read_expectation(written: WrittenCheck) -> Expectation:
    given = [name for name in EXPECTATIONS if name in written.fields]
    if len(given) != 1:
        written.fail(f"needs either {' or '.join(EXPECTATIONS)}, and not both.")
    return EXPECTATIONS[given[0]](written.fields[given[0]])

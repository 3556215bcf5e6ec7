"""A check whose statements must not raise, with the entry bound to `candidate`."""

import warnings
from dataclasses import dataclass
from typing import Self

from faultbook.records import parts
from faultbook.records.checks.expectations import ExpectedPass
from faultbook.records.model import Action, Expectation, WrittenCheck
from faultbook.values.display import one_line


@dataclass(frozen=True)
class ExpectedEnd(ExpectedPass):
    """It is reported as a step that must only return is, here and by exported programs."""

    def to_json(self) -> object:
        return "returns"


@dataclass(frozen=True)
class CodeAction(Action):
    code: str

    driver = "code"
    fields = ("code",)
    phrase = "is code that does its own asserting"

    @classmethod
    def read(cls, written: WrittenCheck) -> tuple[Self, Expectation]:
        node = written.fields["code"]
        code = parts.words(node, "code")
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(code, "code", "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError) as error:
            node.fail(f"code must be Python statements: {error}. Write several lines after `|`.")
        return cls(code), ExpectedEnd()

    def document(self) -> dict[str, object]:
        return {"code": self.code}

    def payload(self) -> str:
        return self.code

    def describe(self, width: int) -> str:
        return one_line(self.code, 2 * width)

    def as_code(self, entry: str, width: int) -> str:
        return self.code.rstrip()

"""A check that runs the implementation as a script, and compares what it prints."""

from dataclasses import dataclass
from typing import Self

from faultbook.records import tags
from faultbook.records.checks.expectations import CallExpectation
from faultbook.records.model import Action, Expectation, WrittenCheck
from faultbook.values.demands import Demand
from faultbook.values.display import show
from faultbook.values.printed import tidy_output


@dataclass(frozen=True)
class ExpectedOutput(CallExpectation):
    text: str
    tokens: bool = False

    def document(self) -> dict[str, object]:
        return {"stdout": self.text, "tokens": True} if self.tokens else {"stdout": self.text}

    def demands(self) -> list[Demand]:
        return [{"expect": tidy_output(self.text), "tokens": self.tokens}]

    def describe(self, width: int) -> str:
        return show(tidy_output(self.text), width)


@dataclass(frozen=True)
class ScriptAction(Action):
    stdin: str

    driver = "script"
    fields = ("stdin", "stdout", "tokens")
    phrase = "runs a script"
    needs_entry = False

    @classmethod
    def read(cls, written: WrittenCheck) -> tuple[Self, Expectation]:
        fields = written.fields
        if "stdout" not in fields:
            written.fail('has stdin, which needs stdout beside it. For no output, write "".')
        stdin = fields["stdin"].text("stdin") if "stdin" in fields else ""
        tokens = "tokens" in fields and tags.flag(fields["tokens"], "tokens")
        return cls(stdin), ExpectedOutput(fields["stdout"].text("stdout"), tokens)

    def document(self) -> dict[str, object]:
        return {"stdin": self.stdin}

    def payload(self) -> str:
        return self.stdin

    def describe(self, width: int) -> str:
        return f"stdin {show(self.stdin, width)}"

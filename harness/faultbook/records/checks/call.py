"""A check that calls the contract's entry once."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from faultbook.records import tags
from faultbook.records.checks.expectations import EXPECTATION_FIELDS, read_expectation
from faultbook.records.model import Action, Expectation, WrittenCheck
from faultbook.values.display import shorten, show
from faultbook.values.plain import encode


def pack(args: Sequence[Any], kwargs: Mapping[str, Any] | None = None) -> bytes:
    """Arguments for the worker. Each call unpacks a copy of its own."""
    return pickle.dumps(encode([list(args), dict(kwargs or {})]), 5)


@dataclass(frozen=True)
class CallAction(Action):
    args: list[Any] = field(default_factory=list)
    kwargs: dict[str, Any] = field(default_factory=dict)

    driver = "call"
    fields = ("args", "kwargs", *EXPECTATION_FIELDS, "tolerance")
    phrase = "is a call"
    is_plain_call = only_calls = True

    @classmethod
    def read(cls, written: WrittenCheck) -> tuple[Self, Expectation]:
        expectation = read_expectation(written)
        return cls(*tags.arguments(written.fields, written.what)), expectation

    def document(self) -> dict[str, object]:
        return {"args": self.args, "kwargs": self.kwargs} if self.kwargs else {"args": self.args}

    def payload(self) -> bytes:
        return self._packed

    @cached_property
    def _packed(self) -> bytes:
        """Packed once, since every implementation meets the check, often in several variants."""
        return pack(self.args, self.kwargs)

    def is_contained(self) -> bool:
        return not self.recipes()

    def describe(self, width: int) -> str:
        positional = [show(value, width) for value in self.args]
        keywords = [f"{name}={show(value, width)}" for name, value in self.kwargs.items()]
        return ", ".join(positional + keywords)

    def as_code(self, entry: str, width: int) -> str:
        return f"{entry}({shorten(self.describe(width), 2 * width)})"

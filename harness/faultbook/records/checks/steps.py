"""A check that makes an object with the contract's entry, and then takes steps with it."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

from faultbook.records import parts, tags
from faultbook.records.checks.call import CallAction
from faultbook.records.checks.expectations import (
    EXPECTATION_FIELDS,
    CallExpectation,
    ExpectedPass,
    read_expectation,
)
from faultbook.records.model import Action, Expectation, WrittenCheck
from faultbook.records.nodes import Node
from faultbook.values.demands import Demand
from faultbook.values.display import shorten
from faultbook.values.plain import encode


@dataclass(frozen=True)
class ObjectStep:
    """A call of a method, or a reading of an attribute."""

    verb: Literal["call", "get"]
    name: str
    args: list[Any] = field(default_factory=list)
    kwargs: dict[str, Any] = field(default_factory=dict)

    def document(self) -> dict[str, object]:
        given = {"args": self.args, "kwargs": self.kwargs}
        return {self.verb: self.name} | {name: value for name, value in given.items() if value}

    def describe(self, width: int) -> str:
        call = CallAction(self.args, self.kwargs)
        return call.as_code(self.name, width) if self.verb == "call" else self.name


def pack_steps(
    args: Sequence[Any], kwargs: Mapping[str, Any], steps: Sequence[ObjectStep]
) -> bytes:
    """For the worker. `values.demands.step_answers` reads the outcome."""
    taken = [[step.verb, step.name, step.args, step.kwargs] for step in steps]
    return pickle.dumps(encode([list(args), dict(kwargs), *taken]), 5)


@dataclass(frozen=True)
class ExpectedSteps(CallExpectation):
    expectations: tuple[Expectation, ...]
    """One for each step. `ExpectedPass` asks only that it returns."""
    unordered: bool | None = None

    def document(self) -> dict[str, object]:
        order = {} if self.unordered is None else {"unordered": self.unordered}
        return {"steps": [step.document() for step in self.expectations], **order}

    def demands(self) -> list[Demand]:
        order: Demand = {} if self.unordered is None else {"unordered": self.unordered}
        return [
            {"step": f"step {number}", **order, **step.demands()[0]}
            for number, step in enumerate(self.expectations, 1)
        ]

    def describe(self, width: int) -> str:
        texts = (
            "…" if type(step) is ExpectedPass else step.describe(width)
            for step in self.expectations
        )
        return shorten(f"[{', '.join(texts)}]", 4 * width)


@dataclass(frozen=True)
class StepsAction(Action):
    args: list[Any]
    kwargs: dict[str, Any]
    steps: tuple[ObjectStep, ...]

    driver = "steps"
    fields = ("args", "kwargs", "steps", "unordered", "tolerance")
    phrase = "has steps, each of which says what it expects"
    only_calls = True

    @classmethod
    def read(cls, written: WrittenCheck) -> tuple[Self, Expectation]:
        nodes = written.fields["steps"].entries(f"the steps of {written.what}")
        if not nodes:
            written.fail("has an empty list of steps.")
        pairs = [_read_step(written, number, node) for number, node in enumerate(nodes, 1)]
        steps, expectations = zip(*pairs, strict=True)
        args, kwargs = tags.arguments(written.fields, written.what)
        order = written.fields.get("unordered")
        unordered = tags.flag(order, "unordered") if order else None
        return cls(args, kwargs, steps), ExpectedSteps(expectations, unordered)

    def document(self) -> dict[str, object]:
        steps = [step.document() for step in self.steps]
        return CallAction(self.args, self.kwargs).document() | {"steps": steps}

    def payload(self) -> bytes:
        return self._packed

    @cached_property
    def _packed(self) -> bytes:
        return pack_steps(self.args, self.kwargs, self.steps)

    def is_contained(self) -> bool:
        # A private name, such as `__setattr__`, may lead out of the module.
        private = any(step.name.startswith("_") for step in self.steps)
        return not private and not self.recipes()

    def describe(self, width: int) -> str:
        return self.as_code("", width)

    def as_code(self, entry: str, width: int) -> str:
        made = CallAction(self.args, self.kwargs).as_code(entry, width)
        return "; .".join([made, *(step.describe(width) for step in self.steps)])


def _read_step(check: WrittenCheck, number: int, node: Node) -> tuple[ObjectStep, Expectation]:
    what = f"step {number} of {check.what}"
    found = node.fields(what, [], ["call", "get", "args", "kwargs", *EXPECTATION_FIELDS])
    fields = {name: item for name, item in found.items() if name == "expect" or not item.null}
    written = replace(check, what=what, key=node, fields=fields)
    if ("call" in fields) == ("get" in fields):
        written.fail("needs either call or get, and not both.")
    if "get" in fields and fields.keys() & {"args", "kwargs"}:
        written.fail("reads an attribute, so it can't have arguments. Use call for a method.")
    verb: Literal["call", "get"] = "call" if "call" in fields else "get"
    name = parts.words(fields[verb], verb)
    if not name.isidentifier():
        fields[verb].fail(f'{verb} takes one name, such as update, but it is "{name}".')
    stated = fields.keys() & set(EXPECTATION_FIELDS)
    expectation = read_expectation(written) if stated else ExpectedPass()
    return ObjectStep(verb, name, *tags.arguments(fields, what)), expectation

"""Judging what calls did. Standard library only: exported programs embed this module."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

from faultbook.values.compare import Difference, difference, unordered_difference
from faultbook.values.conditions import breach
from faultbook.values.plain import Recipe, Unsupported, decode, encode, to_json
from faultbook.values.printed import token_difference


class Demand(TypedDict, total=False):
    """All that is asked of one call or step. An empty one asks only that it returns."""

    expect: Any
    unordered: bool
    tokens: bool
    """Whether `expect` is a script's output, to be compared word by word."""
    raises: str
    message: str
    ensures: str
    contract: str
    """The contract's `ensures`."""
    names: dict[str, Any]
    """The parameters, for the conditions."""
    rounded: dict[float, float]
    """The numbers of float32 and float16 arguments as they were written, by what they become."""
    step: str
    """How messages name it, if it is a step."""


class Answer(NamedTuple):
    """What one call or step did."""

    kind: str
    value: Any = None
    classes: Sequence[str] = ()
    detail: str = ""
    message: str = ""

    @property
    def reason(self) -> str:
        return f"it raised {self.detail}" if self.classes else self.detail


class Unmet(NamedTuple):
    answer: Answer
    why: Difference | str
    step: str | None = None

    def __str__(self) -> str:
        return f"{self.step}: {self.why}" if self.step else str(self.why)


def step_answers(values: Any, errors: Mapping[int, Any]) -> list[Answer]:
    """From the `value` and `errors` of an outcome of steps."""
    return [
        Answer("raised", None, *errors[index]) if index in errors else Answer("returned", value)
        for index, value in enumerate(values)
    ]


def first_unmet(
    demands: Sequence[Demand],
    whole: Answer,
    errors: Mapping[int, Any],
    built: Mapping[str, Any],
    tolerance: Mapping[str, float],
) -> Unmet | None:
    """None if the check passes. `built` has the plain value of each `!call`, by its key."""
    answers = [whole]
    if "step" in demands[0]:
        if whole.kind != "returned":
            return Unmet(whole, whole.reason, "making the object" if whole.classes else None)
        if type(whole.value) is not list or len(whole.value) != len(demands):
            return Unmet(whole, "its steps were not all reported")
        answers = step_answers(whole.value, errors)
    for demand, answer in zip(demands, answers, strict=True):
        if why := _why_unmet(demand, answer, built, tolerance):
            return Unmet(answer, why, demand.get("step"))
    return None


def _why_unmet(
    demand: Demand, answer: Answer, built: Mapping[str, Any], tolerance: Mapping[str, float]
) -> Difference | str | None:
    if "raises" in demand:
        return _wrong_exception(demand, answer)
    if answer.kind != "returned":
        return answer.reason or answer.kind
    if "expect" in demand and (found := _wrong_value(demand, answer.value, tolerance)):
        return found
    if "ensures" not in demand and "contract" not in demand:
        return None
    names = {**_with_built(demand.get("names", {}), built), "result": answer.value}
    if "ensures" in demand and (found := breach(demand["ensures"], names)):
        return found
    if "contract" in demand and (broken := breach(demand["contract"], names)):
        return Difference(lambda: f"the contract's {broken}")
    return None


def _wrong_exception(demand: Demand, answer: Answer) -> str | None:
    name = demand["raises"]
    if answer.kind == "returned":
        return f"it returned, but should raise {name}"
    if name.rpartition(".")[2] not in answer.classes:
        return f"expected {name}, but {answer.reason}"
    if "message" in demand and not re.search(demand["message"], answer.message):
        return f"expected a message that matches `{demand['message']}`, but {answer.reason}"
    return None


def _wrong_value(
    demand: Demand, value: Any, tolerance: Mapping[str, float]
) -> Difference | str | None:
    if demand.get("tokens"):
        margins = tolerance.get("abs", 0), tolerance.get("rel", 0)
        return token_difference(str(value), demand["expect"], *margins)
    compare = unordered_difference if demand.get("unordered") else difference
    found = compare(value, demand["expect"], **tolerance)
    # A float32 argument of 0.1 comes back as 0.10000000149, which its author calls 0.1.
    if found and "rounded" in demand:
        written = decode(_as_written(encode(value), demand["rounded"]))
        return compare(written, demand["expect"], **tolerance) and found
    return found


def _as_written(data: Any, rounded: Mapping[float, float]) -> Any:
    if type(data) is list:
        return [_as_written(item, rounded) for item in data]
    if type(data) is dict:
        return {key: _as_written(item, rounded) for key, item in data.items()}
    return rounded.get(data, data) if type(data) is float else data


def _with_built(names: Mapping[str, Any], built: Mapping[str, Any]) -> dict[str, Any]:
    def plain(body: Any) -> Any:
        return built.get(Recipe.read(body).key, Unsupported("a !call that was not built"))

    return {name: decode(to_json(value), recipe=plain) for name, value in names.items()}


def expected_json(demands: Sequence[Demand]) -> object:
    """An observation's `expected`."""

    def one(demand: Mapping[str, Any]) -> object:
        if "expect" in demand:
            return to_json(demand["expect"])
        stated = {name: demand[name] for name in ("raises", "message", "ensures") if name in demand}
        return stated or "returns"

    return list(map(one, demands)) if "step" in demands[0] else one(demands[0])


def is_loose(demands: Sequence[Demand]) -> bool:
    """Whether results that differ by more than the tolerance can pass alike."""
    return any(
        demand.get("unordered") or not demand.keys() & {"expect", "raises"} for demand in demands
    )


def is_simple(demands: Sequence[Demand]) -> bool:
    """Whether the actual and the expected value say all that there is to say of a failure."""
    return demands[0].keys() <= {"expect", "raises", "rounded", "tokens"}

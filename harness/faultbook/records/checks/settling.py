"""A check as it is judged: with its contract's terms, and its arguments under their names."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from faultbook.records.checks.call import CallAction
from faultbook.records.checks.expectations import SettledExpectation
from faultbook.records.checks.signatures import ENTRY, bind
from faultbook.records.checks.steps import ObjectStep, StepsAction
from faultbook.records.model import Check, Contract
from faultbook.values.compare import NARROW, narrowed
from faultbook.values.conditions import names_in
from faultbook.values.demands import Demand
from faultbook.values.plain import Array, Recipe, within


def settled(check: Check, contract: Contract) -> Check:
    """The check with the tolerance, order and conditions that apply to it."""
    if contract.tolerance and not check.tolerance:
        check = replace(check, tolerance=contract.tolerance)
    action = check.action
    if not isinstance(action, CallAction | StepsAction):
        return check
    own = check.expectation.demands()
    names = bind(contract.signatures.get(ENTRY), action.args, action.kwargs)
    if isinstance(action, StepsAction):
        pairs = zip(own, action.steps, strict=True)
        demands = [_of_step(demand, step, contract, names) for demand, step in pairs]
    else:
        demands = [_with_terms(own[0], contract, contract.ensures, names)]
    # The payload names every dtype, so this spares most checks a walk through their arguments.
    if b"float" in action.payload() and (rounded := dict(_roundings(action.document()))):
        demands = [{**demand, "rounded": rounded} for demand in demands]
    # Where nothing was added, the check keeps its own expectation, which is quicker to judge.
    if list(map(len, demands)) == list(map(len, own)) and isinstance(action, CallAction):
        return check
    return replace(check, expectation=SettledExpectation(check.expectation, demands))


def _of_step(demand: Demand, step: ObjectStep, contract: Contract, made: dict[str, Any]) -> Demand:
    demand = {**demand, "step": f"{demand['step']}, {step.describe(40)}"}
    if step.verb == "get":
        return _with_terms(demand, contract, None, made)
    own = bind(contract.signatures.get(step.name), step.args, step.kwargs)
    names = {"method": step.name, **made, **own}
    # A condition on a parameter of `update` says nothing of `reset`, which has no such parameter.
    methods = [parameters for name, parameters in contract.signatures.items() if name != ENTRY]
    elsewhere = {name for parameters in methods for name in parameters.names} - names.keys()
    applies = contract.ensures and not names_in(contract.ensures) & elsewhere
    known = step.name in contract.signatures
    return _with_terms(demand, contract, contract.ensures if applies or not known else None, names)


def _with_terms(
    own: Demand, contract: Contract, ensures: str | None, names: dict[str, Any]
) -> Demand:
    demand = own.copy()
    if contract.unordered and "expect" in demand:
        demand.setdefault("unordered", True)
    if ensures and "raises" not in demand:
        demand["contract"] = ensures
    if "ensures" in demand or "contract" in demand:
        demand["names"] = names
    return demand


def _roundings(arguments: object) -> Iterator[tuple[float, float]]:
    """What each number in a float32 or float16 argument becomes, and how it was written."""
    for argument in within(arguments):
        if type(argument) is Array:
            dtype, data = argument.dtype, argument.data
        elif type(argument) is Recipe:
            dtype, data = (
                str(argument.kwargs.get("dtype", argument.entry.rpartition(":")[2])),
                argument.args,
            )
        else:
            continue
        if dtype in NARROW:
            numbers = (number for number in within(data) if type(number) is float)
            yield from ((narrowed(number, dtype), number) for number in numbers)

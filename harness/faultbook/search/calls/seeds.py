"""The first calls of an entry: the user's examples, or else what the code itself suggests."""

import time
from collections.abc import Sequence
from itertools import islice, product

from faultbook.errors import InputError
from faultbook.records import tags
from faultbook.records.nodes import parse
from faultbook.search.calls.trials import TRIAL_SECONDS, SearchSubject
from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.clues import GUESSES, Parameter, written_calls
from faultbook.search.variation.shapes import Stray

_MAX_GUESSES = 400  # Combinations multiply with each parameter, and each costs a call.


def read_list(text: str, option: str) -> list[object]:
    """A YAML list from the command line."""
    try:
        node = parse(text, option)
        if node.kind != "list" or node.tag:
            raise InputError(f"give a YAML list with one item for each argument, as in [{text}].")
        return [tags.value(item) for item in node.items]
    except InputError as error:
        raise InputError(f"{option} {text[:60]}: {error.message}") from None


def fits(call: Call, parameters: Sequence[Parameter]) -> bool:
    """Whether it gives every required parameter."""
    return all(p.position in call.data or p.name in call.data for p in parameters if p.required)


def first_calls(
    subject: SearchSubject, parameters: Sequence[Parameter], texts: Sequence[str]
) -> list[Call]:
    """Calls that the repair takes: those written in `texts`, or else by hints and guesses."""
    name = subject.entry.rpartition(":")[2].rpartition(".")[2]
    written = [call for text in texts for call in written_calls(text, name)]
    found = _taken(subject, [call for call in written if fits(call, parameters)][:20])
    if found or subject.known:
        return found
    if subject.domain.schemas:
        from faultbook.search.generation.drawing import draw_calls

        return _taken(subject, draw_calls(subject.domain, Call({}), 50, 0))[:8]
    required = [parameter for parameter in parameters if parameter.required]
    names = [
        parameter.name if parameter.position is None else parameter.position
        for parameter in required
    ]
    choices = [parameter.samples[:1] or GUESSES for parameter in required]
    guesses = (dict(zip(names, values, strict=True)) for values in product(*choices))
    # One guess only: a function that takes them all would otherwise get a mixture of types.
    found = _taken(subject, [Call(guess) for guess in islice(guesses, _MAX_GUESSES)])[:1]
    first = found[0].data if found else {n: c[0] for n, c in zip(names, choices, strict=True)}
    hinted = [
        Call({**first, name: sample})
        for name, parameter in zip(names, required, strict=True)
        for sample in parameter.samples
    ]
    return found + _taken(subject, hinted)


def _taken(subject: SearchSubject, calls: Sequence[Call]) -> list[Call]:
    if not calls:
        return []
    subject.fuel, subject.seconds = 200_000, 5 * TRIAL_SECONDS
    allowed = [call for call in calls if subject.domain.stray(call) < Stray.FORBIDDEN]
    trials = subject.trace([(call, Stray.INSIDE) for call in allowed], time.monotonic() + 10)
    return [trial.call for trial in trials if trial.usable and not trial.refused]

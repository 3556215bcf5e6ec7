"""The first sequences for a class: a way to make the object, and arguments for each method."""

import time
from collections.abc import Sequence

from faultbook.search.calls.seeds import fits
from faultbook.search.calls.trials import TRIAL_SECONDS, SearchSubject
from faultbook.search.generation.guessing import guesses, is_open, options, uses_arrays
from faultbook.search.inputs.calls import Call, Move
from faultbook.search.inputs.clues import Parameter, written_calls
from faultbook.search.inputs.objects import doubled
from faultbook.search.variation.parts import is_number
from faultbook.search.variation.shapes import Stray
from faultbook.values.plain import Recipe

_STARTS = 12
_WRITTEN = 6
_SECONDS = 10


class _Fitting:
    def __init__(self, subject: SearchSubject, texts: Sequence[str]) -> None:
        self.subject, self.texts = subject, texts
        self.arrays = uses_arrays(texts[0])
        self.deadline = time.monotonic() + _SECONDS
        members = subject.interface.members.values()
        self.methods = {m.name: m.parameters for m in members if m.parameters is not None}
        self.offers = {
            name: self._offers(name, method_domain) for name, method_domain in self.methods.items()
        }
        subject.fuel, subject.seconds = 200_000, 5 * TRIAL_SECONDS

    def written(self, name: str, parameters: Sequence[Parameter]) -> list[Call]:
        shown = (call for text in self.texts for call in written_calls(text, name))
        return list({c.key: c for c in shown if fits(c, parameters)}.values())[:_WRITTEN]

    def _offers(self, name: str, parameters: Sequence[Parameter]) -> list[Call]:
        return [*self.written(name, parameters), *guesses(parameters, self.arrays, 16)]

    def taken(self, calls: Sequence[Call]) -> list[Call]:
        """Those whose last step returns."""
        batch = [(call, Stray.INSIDE) for call in calls]
        trials = self.subject.trace(batch, self.deadline) if batch else []
        return [trial.call for trial in trials if trial.outcome.kind == "returned"]

    def moves(self, start: Call) -> dict[str, list[Move]]:
        """For each method that can be called, the steps that end in a call of it."""
        found: dict[str, list[Move]] = {}
        twin = Call({0: Recipe(self.subject.entry, start.args, start.kwargs)})

        def attempt(before: Sequence[Move]) -> None:
            tried = [
                start.followed_by([*before, Move(name, call)])
                for name, parameters in self.methods.items()
                if name not in found
                for call in [twin] * _takes_its_like(parameters) + self.offers[name]
            ]
            for call in self.taken(tried):
                found.setdefault(call.moves[-1].name, list(call.moves))

        attempt([])
        # A method such as `pop` needs something to have been put in.
        for before in [moves for moves in found.values() if moves[0].call and moves[0].call.data]:
            attempt(before)
        return found


def _takes_its_like(parameters: Sequence[Parameter]) -> bool:
    return [parameter.name for parameter in parameters] == ["other"]


def first_sequences(subject: SearchSubject, texts: Sequence[str]) -> list[Call]:
    """`texts` may show calls, and the first is the entry's module. Known calls make the object."""
    fitting, parameters = _Fitting(subject, texts), subject.interface.parameters
    shown = fitting.taken(
        subject.known or fitting.written(subject.entry.rpartition(":")[2], parameters)
    )
    starts = shown or fitting.taken(_guessed_starts(subject, fitting.arrays))
    # A constructor stores almost anything, so it is the methods that tell a good guess.
    tried: list[tuple[Call, dict[str, list[Move]]]] = []
    for start in starts[:_STARTS]:
        tried.append((start, fitting.moves(start)))
        if len(tried[-1][1]) == len(fitting.methods):
            break
    if not tried:
        return []
    start, found = max(tried, key=lambda pair: len(pair[1]))
    members = subject.interface.members.values()
    read = [m for m in members if m.parameters is None and not (m.stored and found)]
    routes = [*found.values(), *([Move(member.name, None)] for member in read)]
    known = [start.followed_by(route) for route in routes]
    others = list(shown) if subject.known else [*shown, doubled(start), *_hinted(start, parameters)]
    more = [other.followed_by(route) for other in others for route in routes]
    for name, (*before, last) in found.items():
        assert last.call
        variants = [doubled(last.call), *_hinted(last.call, fitting.methods[name])]
        variants += fitting.written(name, fitting.methods[name])
        more += [start.followed_by([*before, Move(name, call)]) for call in variants]
    known += fitting.taken([c for c in more if subject.domain.stray(c.start) < Stray.FORBIDDEN])
    return known + _with_options(fitting, start, list(found.values()))


def _guessed_starts(subject: SearchSubject, arrays: bool) -> list[Call]:
    if subject.domain.schemas:
        from faultbook.search.generation.drawing import draw_calls

        return draw_calls(subject.domain, Call({}), 50, 0)
    return guesses(subject.interface.parameters, arrays, 80)


def _hinted(call: Call, parameters: Sequence[Parameter]) -> list[Call]:
    """With each other sample of a required parameter, but not a number of another sign."""
    return [
        call.changed({(parameter.key,): sample})
        for parameter in parameters
        if parameter.required and parameter.key in call.data
        for sample in parameter.samples
        if type(sample) is not type(call.data[parameter.key])
        or isinstance(sample, str | list | Recipe)
        if not is_number(sample) or sample > 0
    ]


def _with_options(fitting: _Fitting, start: Call, routes: Sequence[Sequence[Move]]) -> list[Call]:
    """For each parameter that is None unless given, a value with which all methods still work."""
    found = []
    for parameter in filter(is_open, fitting.subject.interface.parameters):
        if (
            not fitting.subject.domain.schemas
            and not {parameter.name, parameter.position} & start.data.keys()
        ):
            for value in options(parameter, fitting.arrays)[:5]:
                given = start.changed({(parameter.name,): value})
                calls = [x.followed_by(route) for x in (given, doubled(given)) for route in routes]
                if len(fitting.taken(calls)) == len(calls):
                    found += calls
                    break
    return found

"""How large each number argument may be before the repair takes too long."""

from collections import defaultdict
from collections.abc import Iterator

from faultbook.search.calls.trials import HANGS, CallTrial
from faultbook.search.inputs.calls import Call
from faultbook.search.variation.parts import is_number

_EVIDENCE = 3


def _sizes(call: Call) -> Iterator[tuple[object, float]]:
    """Each sign counts apart, since a loop may never end on one of them."""
    return (((name, x < 0), abs(x)) for name, x in call.data.items() if is_number(x))


class Ceilings:
    """A call that is given up costs as much as hundreds that end."""

    def __init__(self) -> None:
        self._ended: defaultdict[object, float] = defaultdict(float)
        self._stalled: defaultdict[object, list[float]] = defaultdict(list)

    def learn(self, trial: CallTrial) -> None:
        for place, size in _sizes(trial.call):
            stalled = self._stalled[place]
            if trial.outcome.kind == "returned":
                self._ended[place] = max(self._ended[place], size)
            elif trial.outcome.kind in HANGS:
                stalled.append(size)
            self._stalled[place] = sorted(x for x in stalled if x > self._ended[place])

    def exceeded(self, call: Call) -> bool:
        """Whether a number is past all that ended, and past several that did not."""
        stalls = ((self._stalled[place], size) for place, size in _sizes(call))
        return any(
            len(stall) >= _EVIDENCE and size >= stall[_EVIDENCE - 1] for stall, size in stalls
        )

"""How long a mutant may take over a check or a test before it counts as timed out."""

from faultbook.execution.timing import FACTOR, FLOOR_SECONDS

CALL_FLOOR_SECONDS = 0.1
TEST_FLOOR_SECONDS = 0.2
_PATIENT_FACTOR = 100
_CACHE_FACTOR = 3


def allowance(cost: float, least: float, slowest_before: float, floor: float) -> float:
    """From what the unchanged code took: usually, at the least, and on the slowest earlier check.

    Where waiting is cheap, a mutant that is right but slow gets the time to show it. And a check
    may be quick only because an earlier one filled a cache, which the mutant need not fill.
    """
    patience = min(_PATIENT_FACTOR * least, FLOOR_SECONDS)
    return max(floor, FACTOR * cost, patience, _CACHE_FACTOR * slowest_before)

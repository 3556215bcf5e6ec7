"""How long a mutant may take over a check or a test before it counts as timed out."""

from faultbook.execution.timing import FACTOR, FLOOR_SECONDS

CALL_FLOOR_SECONDS = 0.1
TEST_FLOOR_SECONDS = 0.2
TIMEOUTS_IN_FULL = 3
"""Under the matrix, how often a mutant gets the whole allowance before it is taken as endless."""
_PATIENT_FACTOR = 100
_CACHE_FACTOR = 3


def allowance(cost: float, least: float, slowest_before: float, floor: float) -> float:
    """From what the unchanged code took: usually, at the least, and on the slowest earlier check.

    Where waiting is cheap, a mutant that is right but slow gets the time to show it. And a check
    may be quick only because an earlier one filled a cache, which the mutant need not fill.
    """
    patience = min(_PATIENT_FACTOR * least, FLOOR_SECONDS)
    return max(patience, hurried_allowance(cost, slowest_before, floor))


def hurried_allowance(cost: float, slowest_before: float, floor: float) -> float:
    """For a mutant that has shown itself to be endless."""
    return max(floor, FACTOR * cost, _CACHE_FACTOR * slowest_before)

import random
from collections import Counter

import pytest

from faultbook.mutation.mutant_result import Trial
from faultbook.mutation.results import interval
from faultbook.mutation.sampling import Sampling
from history_support import SOURCE

TRIALS = [Trial(0, key, number) for key, size in (("a", 300), ("b", 100)) for number in range(size)]


def test_a_sample_is_seeded_and_gives_each_file_its_share():
    first, again, other = (list(Sampling(40, seed=seed).draw(TRIALS)) for seed in (1, 1, 2))
    assert first == again != other
    assert Counter(drawn.key for drawn in first) == {"a": 30, "b": 10}


def test_the_interval_holds_the_whole_score_19_times_in_20():
    chance, statuses = random.Random(0), ["Killed"] * 340 + ["Survived"] * 60
    ranges = [interval(chance.sample(statuses, 100), 400) for _ in range(2000)]
    assert 0.93 < sum(low <= 85 <= high for low, high in ranges) / 2000 < 0.98
    assert interval(statuses, 400) == (85, 85)


@pytest.mark.slow
def test_a_sample_has_the_verdicts_of_the_whole_run_and_says_that_it_is_partial(depot):
    part = depot.run("mutate", "--sample", "11", "--no-cache", "--json", "-", code=0).json
    whole = depot.run("mutate", "--budget", "200", "--json", "-", code=0).json
    some, every = (
        {(mutant["id"], mutant["status"]) for mutant in report["files"][SOURCE]["mutants"]}
        for report in (part, whole)
    )
    assert len(some) == 11 and some < every
    assert part["partial"] and part["interval"][0] <= part["score"] <= part["interval"][1]
    assert not whole["partial"] and "interval" not in whole

import json
import random
from collections import Counter

import pytest

from faultbook.cli.main import run
from faultbook.mutation import scheduling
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


UNCHECKED = "def area(a, b):\n    spare = a * 2 + b * 3 - 4\n    return a * b + 0 * spare\n"
SLOW = """\
import time
from shapes import area

def test_square():
    assert area(2, 2) == 4

def test_oblong():
    time.sleep(0.3)
    assert area(2, 5) == 10
"""


@pytest.mark.slow
def test_with_no_time_for_all_pools_survivors_are_confirmed_from_the_first_on(
    project, monkeypatch, capsys
):
    project.write("shapes.py", UNCHECKED)
    project.write("test_shapes.py", SLOW)
    rounds, run_pools = [], scheduling.Scheduler._run_pools

    def noted(self, places, deadline):
        rounds.append([places[x] for pools in self._pools.values() for x in pools.trials])
        run_pools(self, places, deadline)

    monkeypatch.setattr(scheduling, "_PLANNED_SHARE", 0.0)
    monkeypatch.setattr(scheduling.Scheduler, "_run_pools", noted)
    options = ["--root", str(project.root), "--jobs", "2", "--no-cache", "--json", "-"]
    assert run(["mutate", "--budget", "600", *options]) == 0
    hurried = json.loads(capsys.readouterr().out)
    plain = project.run("mutate", "--confirm", *options, code=0).json
    ours, theirs = (
        {(mutant["id"], mutant["status"]) for mutant in report["files"]["shapes.py"]["mutants"]}
        for report in (hurried, plain)
    )
    assert ours == theirs
    order = [place for places in rounds for place in places]
    assert len(rounds) > 1 and order == sorted(order)

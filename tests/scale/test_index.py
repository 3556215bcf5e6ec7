"""The index never gives an id that the files no longer hold."""

import random
import time

from faultbook.records import index
from faultbook.records.project import find_project


def test_the_index_follows_every_change_and_parses_only_what_changed(project, monkeypatch):
    expected = {f"cases/{n:03}.yaml": f"A{n:03}" for n in range(220)}
    for path, name in expected.items():
        project.write(path, f"id: {name}\n")
    found, chance, scan, scanned = find_project(project.root), random.Random(1), index._scan, []
    monkeypatch.setattr(index, "_scan", lambda at, path: scanned.append(path) or scan(at, path))
    for turn in range(12):
        path = f"cases/{chance.randrange(260):03}.yaml"
        if turn % 3 == 0 and expected.pop(path, None):
            (project.root / path).unlink()
        else:
            expected[path] = f"B{turn:03}"  # of the same size
            project.write(path, f"id: {expected[path]}\n")
        if turn == 7:
            project.write(".faultbook/index", b"damaged")
        assert list(index.record_ids(found).items()) == sorted(expected.items())
    time.sleep(0.05)  # until the last change is no longer recent
    index.record_ids(found)
    scanned.clear()
    assert index.record_ids(found) == expected
    assert scanned == []

"""Telling the user what in a suite makes its mutants slow."""

from collections.abc import Iterator, Sequence

from faultbook.mutation.suite.atlas import Atlas


def _some(names: Sequence[str]) -> str:
    return names[0] + (f" and {len(names) - 1:,} more" if len(names) > 1 else "")


def lost_shortcuts(atlas: Atlas, obstacles: Sequence[str]) -> Iterator[str]:
    if not atlas.shortcuts:
        return
    for obstacle in obstacles:
        yield f"slower: pytest starts anew for each mutant, because {obstacle} as it collects."
    if atlas.meddler:
        yield f"slower: no test is called without pytest, because of {atlas.meddler}."
    for judge in atlas.judged_by:
        yield f"slower: survivors are confirmed by a new pytest, because of {judge}."
    if sources := atlas.unseen_on_import():
        yield (
            f"slower: each mutant of {_some(sources)} meets every test, because before the tests "
            "that code is read as text, run in a subprocess, or traced by another tool."
        )
    elif tests := atlas.unseen_tests():
        yield (
            f"slower: {_some(tests)} can't be traced, and so count as reaching whole files. A "
            "subprocess, reading the source as text, or another tracer has that effect."
        )

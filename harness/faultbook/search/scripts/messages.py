"""What the command asks of a job that runs scripts. The answers come back as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

from faultbook.search.scripts.language import Host, Labels, Script
from faultbook.search.scripts.versions import Target, Unit


class Setup(NamedTuple):
    """The same for all steps of a job."""

    sources: Mapping[str, str]
    """Today's text, by path."""
    modules: Mapping[str, str]
    """Their names, by path."""
    packages: tuple[str, ...]
    arguments: Mapping[str, Sequence[str]]
    """What the suite passes, by keyword."""
    recipes: Mapping[str, str]
    """The calls that make the values of simple fixtures."""
    hosts: Mapping[Host, str] = {}
    """The id of the test that stands for each."""
    units: Sequence[tuple[str, Unit]] = ()
    """The functions whose lines a `Cover` reports."""


class Cover(NamedTuple):
    """Asks which lines a script runs. The answer is those, or a text that says why it can't run."""

    script: Script


class Replay(NamedTuple):
    """Asks for the facts that a test would assert."""

    script: Script


class Amplify(NamedTuple):
    """Asks for a test that kills one version. The answer is an `Amplified`."""

    target: Target
    seeds: Sequence[Script]
    """The likeliest first."""
    known: Sequence[Script]
    """Tests that kill other versions, and may do for this one too."""
    least_trials: int
    most_trials: int
    """With none, it only says which of the known tests kill."""
    seconds: float
    seed: int


class Killer(TypedDict):
    statements: list[str]
    host: int
    """Its place in the setup."""
    relative: str
    facts: list[Any]
    labels: Labels
    cost: float
    ours: Any
    theirs: Any


class Amplified(TypedDict):
    killers: list[Killer]
    trials: int
    """The scripts that reached the change, and ran on both versions."""
    differs: bool
    obstacle: str | None
    """What kept a script from being tried, or a difference from becoming a test."""

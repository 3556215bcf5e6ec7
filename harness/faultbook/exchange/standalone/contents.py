"""The data in an exported program. Only the type checker reads this, so no program embeds it."""

from typing import Any, NotRequired, TypedDict


class ExportedCheck(TypedDict):
    """Values are in their plain form."""

    check: str
    driver: str
    call: Any
    """The args, the kwargs, and then any steps; or a check's code, or a script's input."""
    demands: Any
    iterators: NotRequired[list[str]]
    """Where a result may hold an iterator. Without it, anywhere."""
    tolerance: NotRequired[dict[str, float]]
    seconds: float


class ExportedSetup(TypedDict):
    entry: str | None
    file: str | None
    module: str | None
    files: list[str]
    roots: list[str]
    beside: list[str]
    local: list[str]
    libraries: list[tuple[str, tuple[str, ...]]]
    required: list[str]
    load_seconds: float
    memory_mb: float


class ExportedGlobals(TypedDict):
    __file__: str
    SOURCE: str | None
    CHANGED: dict[str, tuple[str, str]]
    CHECKS: list[ExportedCheck]
    SETUP: ExportedSetup
    CALLER: list[tuple[str, str]]


class CallerJob(ExportedSetup):
    """What the process that makes the calls is told."""

    place: Any
    """Those fields of a `Place` that entering it needs."""
    source: str | None
    steps: list[tuple[tuple[str, Any], float]]

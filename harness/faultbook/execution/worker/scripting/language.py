"""What scripts are made of, as both a job and the command know it.

A script is a few lines of Python. Its variables are `v0`, `v1` and so on. It has no imports: a
name such as `decimal·Decimal` says where it comes from, so lines can be moved between scripts.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypedDict

Script = tuple[str, ...]

DOT = "·"
"""Python allows it in a name, and nobody uses it there."""
HOLE = "\0"
"""Stands for the value in a view, such as `len(HOLE)`."""
CALLABLE = "callable"
"""In place of a class's name, for a function that a line gave."""
BOX = "[0]"
"""A variable that starts as this holds the reading of a stand-in for a clock."""
FIXTURE = f"fixture{DOT}"
"""Starts the name of one of pytest's fixtures. Outside pytest, each has a stand-in."""
STDOUT = f"{FIXTURE}capsys.readouterr().out"
STDERR = f"{FIXTURE}capsys.readouterr().err"
LOG = f"{FIXTURE}caplog.messages"
WARNINGS = f"len({FIXTURE}recwarn)"
EFFECTS = (STDOUT, STDERR, LOG, WARNINGS)
"""Last lines by which a test sees what the lines before them did, beside giving values."""

_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_ARITHMETIC = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"}
_OTHERS = {"matmul": "@", "and": "&", "or": "|", "xor": "^"}
OPERATORS = {f"__{name}__": sign for name, sign in (_COMPARISONS | _ARITHMETIC | _OTHERS).items()}
PHRASES = {
    **{name: f"{{0}} {sign} {{1}}" for name, sign in OPERATORS.items()},
    **{f"__{x}__": f"{x}({{0}})" for x in ("len", "str", "repr", "bool", "int", "float", "abs")},
    "__getitem__": "{0}[{1}]",
    "__setitem__": "{0}[{1}] = {2}",
    "__delitem__": "del {0}[{1}]",
    "__contains__": "{1} in {0}",
    "__iter__": "list({0})",
    "__next__": "next({0})",
    "__neg__": "-{0}",
    "__hash__": "hash({0}) == hash(copy·copy({0}))",
    "__reduce__": "pickle·loads(pickle·dumps({0}))",
    "__setstate__": "pickle·loads(pickle·dumps({0}))",
}
"""How people call each special method. The object is `{0}`."""

_VARIABLE = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(?<![\w.·])(v\d+)\b(?![=·])""")
_BINDING = re.compile(r"(v\d+) = ")


class Fact(NamedTuple):
    """One thing that was seen as a script ran."""

    line: int
    """From 0. The number of lines for what was seen of a variable at the end."""
    view: str
    """An expression around `HOLE`, which is the line's value; or one around a variable."""
    kind: Literal["value", "raised", "done", "broke"]
    """`done` has no value that can be written, and `broke` is an exception that nobody meant."""
    text: str = ""
    """The value as source, or the exception's class."""
    message: str = ""
    bases: Sequence[str] = ()
    """The exception's classes."""
    warning: str = ""
    """The class of the first warning."""


class Transcript(TypedDict):
    facts: list[Fact]
    classes: list[str | None]
    """For each line that ran, the class of its value, if that is the package's own."""


class Slot(TypedDict):
    """A parameter."""

    name: str
    passing: Literal["position", "either", "keyword", "many"]
    required: bool
    default: str | None
    hint: str


class Vocabulary(TypedDict):
    """The package's public interface."""

    functions: dict[str, list[Slot]]
    """With classes, and their static and class methods."""
    methods: dict[str, dict[str, list[Slot]]]
    """By class. A property's setter has "=" after its name."""
    own: list[str]
    """The functions that the source itself defines."""


class RunRequest(NamedTuple):
    """The payload of a step that runs one script."""

    script: Script
    packages: tuple[str, ...]
    inspecting: bool
    """Also look inside the objects that it makes."""
    watching: bool


class RecordRequest(NamedTuple):
    """The payload of a step that records."""

    part: Literal["tests", "vocabulary", "examples"]
    packages: tuple[str, ...]
    source: str = ""
    module: str = ""
    """The source's, in case that no test has imported it."""
    seconds: float = 0.0
    """No test is begun after this time."""
    focus: Mapping[str, Sequence[int]] = {}
    """By source, the lines of the changed functions."""
    words: Sequence[str] = ()
    """Tests that have these in their ids run first."""
    enough: int | None = None
    """Those tests will do, if they give so many scripts that reach each source."""


def variables_in(line: str) -> list[str]:
    return [found[2] for found in _VARIABLE.finditer(line) if found[2]]


def renamed(line: str, names: dict[str, str]) -> str:
    return _VARIABLE.sub(lambda found: found[1] or names.get(found[2], found[2]), line)


def bound_by(line: str) -> str | None:
    found = _BINDING.match(line)
    return found[1] if found else None


def renumbered(lines: Sequence[str]) -> Script:
    bound = dict.fromkeys(filter(None, map(bound_by, lines)))
    names = {name: f"v{number}" for number, name in enumerate(bound)}
    return tuple(renamed(line, names) for line in lines)


def quoted(text: str) -> str:
    """In ASCII, and in the quotes that formatters choose."""
    spelt = ascii(text)
    return f'"{spelt[1:-1]}"' if spelt[0] == "'" and '"' not in text else spelt

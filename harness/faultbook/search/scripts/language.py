"""What scripts are made of, as both a job and the command know it.

A script is the body of a test, without its expected values. It has no imports: `decimal·Decimal`
is a member of a module, and `decimal·` the module, so statements can move between scripts and
files. Once the search has chosen what to assert, that expression stands after a bare `assert`.
"""

import ast
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Literal, NamedTuple, TypedDict

DOT = "·"
"""Python allows it in a name, and nobody uses it there."""
HOLE = "\0"
"""Stands for the value in a view, such as `len(HOLE)`."""
FIXTURE = f"fixture{DOT}"
"""Starts the name of one of pytest's fixtures. During the search, each has a stand-in."""
STDOUT = f"{FIXTURE}capsys.readouterr().out"
STDERR = f"{FIXTURE}capsys.readouterr().err"
LOG = f"{FIXTURE}caplog.messages"
WARNINGS = f"len({FIXTURE}recwarn)"
EFFECTS = (STDOUT, STDERR, LOG, WARNINGS)
"""Expressions by which a test sees what its statements did, beside giving values."""
HOST_FILE = "test_faultbook_hosts"
HOST_CALLBACK = "__faultbook_host__"


class Host(NamedTuple):
    """All of a test but its name and its body. Pytest sets that up, and the script runs inside."""

    parameters: tuple[tuple[str, str], ...] = ()
    """With their annotations."""
    required: tuple[str, ...] = ()
    """Those that are there for their effect, and so stay although no statement names them."""
    decorators: tuple[str, ...] = ()
    is_async: bool = False
    base: str = ""
    """Its class's, if that is one of unittest's."""
    class_decorators: tuple[str, ...] = ()
    fixtures: tuple[str, ...] = ()
    """The definitions of those that it can't have from a conftest.py."""


class Script(NamedTuple):
    statements: tuple[str, ...]
    host: Host = Host()
    relative: str = ""
    """The id of the test that it was made from."""

    @property
    def key(self) -> "Script":
        return self

    def with_statements(self, statements: Sequence[str]) -> "Script":
        return self._replace(statements=tuple(statements))

    def spliced(self, index: int, new: Sequence[str]) -> "Script":
        """With these in place of one statement."""
        return self.with_statements([*self.statements[:index], *new, *self.statements[index + 1 :]])


class Fact(NamedTuple):
    """One thing that was seen as a script ran."""

    statement: int
    """From 0. The number of statements for what was seen at the end."""
    line: int
    """That of the expression within the statement."""
    view: str
    """An expression around `HOLE` or around a variable. Empty for how the statement ended."""
    kind: Literal["value", "long", "raised", "done", "broke"]
    """`long` is a text too long to assert whole, and `broke` an exception that nobody meant."""
    text: str = ""
    """The value as source, or the exception's class."""
    message: str = ""
    bases: Sequence[str] = ()
    """The exception's classes."""
    warning: str = ""
    """The class of the first warning."""

    @property
    def key(self) -> tuple[int, int, str]:
        return self.statement, self.line, self.view


class Slot(TypedDict):
    """A parameter."""

    name: str
    passing: Literal["position", "either", "keyword", "many"]
    required: bool
    default: str | None
    hint: str


class Labels(TypedDict):
    """What the job has learnt of a script, from which its test gets a name."""

    slots: dict[str, list[Slot]]
    """By the text of what is called."""
    classes: dict[str, str]
    """By variable."""


def qualified(module: str, member: str = "") -> str:
    return f"{module}.{member}".replace(".", DOT)


def unqualified(name: str) -> tuple[str, str]:
    """The module and the member, which may be empty."""
    module, _, member = name.rpartition(DOT)
    return module.replace(DOT, "."), member


def quoted(text: str) -> str:
    """In ASCII, and in the quotes that formatters choose."""
    spelt = ascii(text)
    if spelt[0] == "'" and '"' not in text:
        return f'"{spelt[1:-1]}"'
    return spelt


def given_to(slots: Sequence[Slot], call: ast.Call) -> list[tuple[Slot, ast.expr]]:
    """The call's arguments, each with the parameter that takes it."""
    args = takewhile(lambda node: not isinstance(node, ast.Starred), call.args)
    found = list(zip((x for x in slots if x["passing"] != "keyword"), args, strict=False))
    return found + [(x, y.value) for y in call.keywords for x in slots if x["name"] == y.arg]


def snake(text: str) -> str:
    name = re.sub(
        r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])", "_", text.rpartition(DOT)[2]
    )
    return "_".join(re.findall("[a-z0-9]+", name.lower()))

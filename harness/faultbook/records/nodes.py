"""YAML text as a tree that remembers where each node was written."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection, Iterator
from typing import Any, Literal, NoReturn

import yaml

from faultbook.errors import InputError

MAX_BYTES = 8 * 1024 * 1024
MAX_NODES = 250_000
MAX_DEPTH = 64  # with MAX_NODES, keeps every record within what `values` can encode
LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
NULLS = ("", "~", "null", "Null", "NULL")

Kind = Literal["scalar", "list", "mapping"]
_STARTS: dict[type, Kind] = {
    yaml.ScalarEvent: "scalar",
    yaml.SequenceStartEvent: "list",
    yaml.MappingStartEvent: "mapping",
}


class Node:
    """`items` holds a list's entries, or a mapping's keys and values in turn."""

    __slots__ = (
        *("column", "depth", "end", "flow", "items", "kind", "line"),
        *("path", "plain", "raw", "size", "start", "tag", "weight"),
    )

    def __init__(self, kind: Kind, event: Any, path: str) -> None:
        mark = event.start_mark
        self.kind, self.path = kind, path
        self.tag: str | None = event.tag
        self.line: int = mark.line + 1
        self.column: int = mark.column
        self.start: int = mark.index
        self.end: int = event.end_mark.index
        self.items: list[Node] = []
        self.raw: str = event.value if kind == "scalar" else ""
        self.plain: bool = kind == "scalar" and not event.style
        self.flow: bool = kind != "scalar" and bool(event.flow_style)
        # With aliases expanded: nodes, characters and levels at and below this one.
        self.size, self.weight, self.depth = 1, len(self.raw), 1

    def close(self, event: Any) -> None:
        """Completes a list or mapping, once all its items are known."""
        self.end = event.end_mark.index
        self.size += sum(item.size for item in self.items)
        self.weight += sum(item.weight for item in self.items)
        self.depth += max((item.depth for item in self.items), default=0)

    def fail(self, message: str) -> NoReturn:
        raise InputError(message, self.path, self.line)

    def expect(self, kind: Kind, what: str) -> None:
        if self.kind != kind:
            wanted = "text" if kind == "scalar" else f"a {kind}"
            seen = self.quoted if self.kind == "scalar" else f"a {self.kind}"
            hint = ""
            if kind == "scalar" and self.flow:
                hint = " Put it in quotes."
            elif kind == "list" and self.raw:
                hint = " Put it in [ ]."
            self.fail(
                f"{what} must be {wanted}, but it is {'empty' if self.empty else seen}.{hint}"
            )

    @property
    def quoted(self) -> str:
        """The start of its text, for a message."""
        return f'"{self.raw[:40]}"'

    @property
    def empty(self) -> bool:
        return self.plain and not self.raw and not self.tag

    @property
    def null(self) -> bool:
        return self.plain and self.raw in NULLS and not self.tag

    def text(self, what: str) -> str:
        """A scalar exactly as written, so `no` and `0.10` stay so."""
        self.expect("scalar", what)
        if self.tag and self.tag[:1] == "!":
            self.fail(f'{what} starts with "!", which YAML reads as a tag. Put it in quotes.')
        return self.raw

    def entries(self, what: str) -> list[Node]:
        self.expect("list", what)
        return self.items

    def pairs(self) -> Iterator[tuple[Node, Node, bool]]:
        """Key, value, and whether a merge key brought it in; such an entry may be overridden."""
        own = list(zip(self.items[::2], self.items[1::2], strict=True))
        for key, value in own:
            if key.plain and key.raw == "<<":
                for merged in value.items if value.kind == "list" else [value]:
                    merged.expect("mapping", "what << merges")
                    # Its own entries come first, since the first entry under a name is the one
                    # kept.
                    found = sorted(merged.pairs(), key=lambda pair: pair[2])
                    yield from ((name, item, True) for name, item, _ in found)
            else:
                yield key, value, False

    def named(self, what: str) -> dict[str, tuple[Node, Node]]:
        """A mapping's keys and values by the keys' text."""
        self.expect("mapping", what)
        found: dict[str, tuple[Node, Node]] = {}
        own: dict[str, int] = {}
        for key, value, merged in self.pairs():
            name = key.text(f"a key of {what}")
            if merged:
                found.setdefault(name, (key, value))
            elif name in own:
                key.fail(f'duplicate key "{name}" in {what}; the first is on line {own[name]}.')
            else:
                own[name], found[name] = key.line, (key, value)
        return found

    def fields(
        self, what: str, required: Collection[str], optional: Collection[str] = ()
    ) -> dict[str, Node]:
        """A mapping with known keys."""
        found = self.named(what)
        for name, (key, value) in found.items():
            if name not in required and name not in optional:
                known = [*required, *optional]
                hint = suggestion(name, known) or f" Its fields are: {', '.join(known)}."
                if self.flow and value.empty:
                    hint += " Inside { }, text that holds a comma needs quotes."
                key.fail(f'{what} has no field "{name}".{hint}')
        for name in required:
            if name not in found:
                self.fail(f'{what} lacks the field "{name}".')
        return {name: value for name, (_, value) in found.items()}


def suggestion(name: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(name[:200], known, n=1)
    return f' Did you mean "{close[0]}"?' if close else ""


def decode_text(data: bytes, path: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text. Save the file as UTF-8.", path, line) from None


def parse_bytes(data: bytes, path: str) -> Node:
    if len(data) > MAX_BYTES:
        raise InputError(f"the file is over the limit of {MAX_BYTES >> 20} MiB.", path, 1)
    return parse(decode_text(data, path), path)


def parse(text: str, path: str) -> Node:
    """The one document in `text`."""
    try:
        documents = [node for node in _compose(text, path) if not node.empty]
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, path) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(error.character)), 0)) + 1
        message = f"YAML does not allow the control character U+{error.character:04X} here."
        raise InputError(message, path, line) from None
    if not documents:
        raise InputError("the file is empty.", path, 1)
    if len(documents) > 1:
        documents[1].fail("a second YAML document starts here. Keep one in each file.")
    return documents[0]


def _compose(text: str, path: str) -> list[Node]:
    # From events, without recursion: libyaml's own composer overflows the stack on deep input.
    documents: list[Node] = []
    stack: list[Node] = []
    anchors: dict[str, Node] = {}
    size = weight = 0
    events: Iterator[Any] = yaml.parse(text, LOADER)
    for event in events:
        kind = type(event)
        if kind in _STARTS:
            node = Node(_STARTS[kind], event, path)
            if event.anchor:
                anchors[event.anchor] = node
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors or anchors[event.anchor] in stack:
                message = f"*{event.anchor} names no finished anchor. If it is text, quote it."
                raise InputError(message, path, event.start_mark.line + 1)
            node = anchors[event.anchor]
        else:
            if isinstance(event, yaml.CollectionEndEvent):
                stack.pop().close(event)
            continue
        # An alias counts as all that it stands for, so a small file can't expand without bound.
        size += node.size
        weight += node.weight
        if size > MAX_NODES or weight > 4 * MAX_BYTES or len(stack) + node.depth > MAX_DEPTH:
            raise InputError(_past_limit(size, weight), path, event.start_mark.line + 1)
        (stack[-1].items if stack else documents).append(node)
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append(node)
    return documents


def _past_limit(size: int, weight: int) -> str:
    if size > MAX_NODES:
        return f"with aliases expanded, the file is over the limit of {MAX_NODES:,} values."
    if weight > 4 * MAX_BYTES:
        return f"with aliases expanded, the text is over the limit of {MAX_BYTES >> 18} MiB."
    return f"the nesting is over the limit of {MAX_DEPTH} levels."


def _syntax_error(error: yaml.MarkedYAMLError, text: str, path: str) -> InputError:
    number = error.problem_mark.line if error.problem_mark else 0
    line = "".join(text.splitlines()[number : number + 1])
    if "\t" in line[: len(line) - len(line.lstrip())]:
        return InputError("a tab indents this line, but YAML needs spaces.", path, number + 1)
    for at, row in enumerate(text.splitlines()[max(number - 1, 0) : number + 1], max(number, 1)):
        if row.lstrip(" ").startswith("\xa0") or ":\xa0" in row:
            return InputError(
                "a no-break space (U+00A0) stands where YAML needs a space.", path, at
            )
    if "nesting depth" in str(error.problem):  # libyaml reads ahead, and has a limit of its own
        return InputError(_past_limit(0, 0), path, number + 1)
    message = f"this is not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        message += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    if "mapping values" in message:
        message += '. Text that holds ": " needs quotes'
    elif re.search(r"""\b(old|new): +\S|: +[@`%*]""", line):
        message += ". Text with symbols that YAML uses needs quotes around all of it, or a | block"
    return InputError(f"{message}.", path, number + 1)

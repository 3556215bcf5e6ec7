"""Changing a record in place, keeping its comments, order and line ends."""

import codecs
import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from faultbook.errors import InputError
from faultbook.records.digests import case_digest
from faultbook.records.document import digests_document
from faultbook.records.model import Case, Digests, Reader
from faultbook.records.nodes import Node, decode_text, parse
from faultbook.records.reader import read_case
from faultbook.records.writer import block_yaml, flow_yaml

Place = tuple[str | int, ...]
"""The keys and indexes that lead from a document's top to one of its values."""

_ANCHOR = re.compile(r"&\S+\s+")
_COMMENT = re.compile(r"#[^\r\n]*")


def _scalars(node: Node) -> Iterator[Node]:
    if node.kind == "scalar":
        yield node
    for item in node.items:
        yield from _scalars(item)


def _same_layout(old: Digests, new: Digests) -> bool:
    """Whether each new digest can simply take the place of an old one."""
    all_filled = all(digest.isalnum() for digest in (old.case, *old.implementations.values()))
    return all_filled and list(old.implementations) == list(new.implementations)


class RecordText:
    """A record's text, edited by splicing at the positions of its nodes."""

    def __init__(self, data: bytes, path: str) -> None:
        self.path = path
        self.text = decode_text(data, path)
        self._mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        ending = re.search(r"\r\n|\r|\n", self.text)
        self._newline = ending[0] if ending else "\n"

    def data(self) -> bytes:
        return self._mark + self.text.encode()

    def root(self) -> Node:
        return parse(self.text, self.path)

    def case(self, read: Reader) -> Case:
        return read_case(self.root(), read)

    def splice(self, start: int, end: int, new: str) -> None:
        self.text = self.text[:start] + new.replace("\n", self._newline) + self.text[end:]

    def add(self, collection: Node, addition: dict[str, object] | list[object]) -> None:
        """Appends entries to a mapping or list, which must come from a fresh `root()`."""
        if collection.flow:
            start = self.text.rindex("]" if collection.kind == "list" else "}", 0, collection.end)
            entries = flow_yaml(addition)[1:-1]
            if not collection.items:
                self.splice(start, start, entries)
            else:
                start = self._content_end(collection, inside=True)
                self.splice(start, start, f", {entries}")
            return
        indent = " " * collection.items[0].column
        if collection.kind == "list":
            # Its first dash may follow an anchor, or an outer dash as in `- - label`.
            dash = re.compile(r"(?<!\S)-\s").search(self.text, collection.start)
            assert dash
            indent = " " * (dash.start() - self._line_start(dash.start()))
        start = self._line_end(self._content_end(collection, inside=True))
        lines = textwrap.indent(block_yaml(addition), indent, lambda line: line != "\n")
        if self.text[start - 1] not in "\r\n":
            self._keep_last_value(collection, start)
            start, lines = len(self.text), f"\n{lines}"
        self.splice(start, start, lines)

    def node(self, place: Place) -> Node:
        return self._entry(place)[1] if place else self.root()

    def put(self, place: Place, value: object) -> None:
        """Replaces a value. Comments that stood within it go above its key."""
        key, node = self._entry(place)
        if key is None or node.start < key.start or self.node(place[:-1]).flow or node.flow:
            self._put_inline(node, flow_yaml(value), key)
            return
        rendered = block_yaml({"k": value}).removesuffix("\n").removeprefix("k:")
        if node.kind == "scalar" and "\n" not in rendered:
            self._put_inline(node, rendered.strip(), key)
            return
        end = self._trimmed(self._line_end(self._content_end(node)))
        margin = "\n" + " " * key.column
        above = "".join(comment + margin for comment in self._comments(node, key.end, end))
        anchor = _ANCHOR.match(self.text, node.start)
        head = (
            f"{above}{self.text[key.start : key.end]}:{' ' + anchor[0].strip() if anchor else ''}"
        )
        last = "" if end < len(self.text) else "\n"  # a `|` text needs its line end
        self.splice(key.start, end, head + re.sub(r"\n(?=.)", margin, rendered) + last)

    def rename(self, place: Place, name: str) -> None:
        key, _ = self._entry(place)
        assert key
        self.splice(key.start, key.end, flow_yaml(name))

    def remove(self, place: Place) -> None:
        """Takes an entry out of a mapping that has others, and leaves its comments."""
        mapping, (key, node) = self.node(place[:-1]), self._entry(place)
        assert key
        keys = mapping.items[::2]
        later = [other for other in keys if other.start > key.start]
        start, end = self._line_start(key.start), max(key.end, self._content_end(node))
        if not mapping.flow and not self.text[start : key.start].strip():
            end = self._line_end(end)
            comments = self._comments(node, key.end, end)
            self.splice(
                start, end, "".join(f"{' ' * key.column}{comment}\n" for comment in comments)
            )
        elif later:
            self.splice(key.start, later[0].start, "")
        else:
            self.splice(self.text.rindex(",", mapping.start, key.start), end, "")

    def _entry(self, place: Place) -> tuple[Node | None, Node]:
        """A value, and its key if it has one."""
        parent, last = self.node(place[:-1]), place[-1]
        return (
            parent.named("a mapping")[last] if isinstance(last, str) else (None, parent.items[last])
        )

    def _put_inline(self, node: Node, written: str, key: Node | None) -> None:
        """An anchor stays, and so its aliases follow."""
        anchor = _ANCHOR.match(self.text, node.start)
        start = anchor.end() if anchor else node.start
        end = max(start, self._trimmed(self._content_end(node)))
        comments = self._comments(node, start, end)
        self.splice(start, end, f" {written}" if node.empty else written)
        if comments:
            line = self._line_start(key.start if key and key.start < start else start)
            margin = re.compile(" *").match(self.text, line)
            assert margin
            self.splice(line, line, "".join(f"{margin[0]}{comment}\n" for comment in comments))

    def _comments(self, node: Node, start: int, end: int) -> list[str]:
        """Those in a stretch of the text that holds this node."""
        gaps = []
        for scalar in _scalars(node):
            if start <= scalar.start < end:
                gaps.append(self.text[start : scalar.start])
                if self.text[scalar.start] in "|>":
                    gaps.append(self.text[scalar.start : self._line_end(scalar.start + 1)])
                start = scalar.end
        return _COMMENT.findall("\n".join([*gaps, self.text[start:end]]))

    def _trimmed(self, end: int) -> int:
        """Before the line ends and blank lines that a `|` text takes in."""
        return len(self.text[:end].rstrip())

    def seal(self, digests: Digests, read: Reader) -> None:
        before = self.case(read)
        written = digests_document(digests)
        root = self.root()
        entry = root.named("a record").get("digests")
        if entry is None:
            self.add(root, {"digests": written})
        elif before.digests and _same_layout(before.digests, digests):
            self._update(entry[1], written)
        else:
            self._replace_digests(*entry, written, flow=root.flow)
        after = self.case(read)
        sealed = after.digests and replace(after.digests, line=digests.line)
        if sealed != digests or case_digest(after) != case_digest(before):
            raise InputError("the digests can't be placed in this layout of YAML.", self.path)

    def _replace_digests(
        self, key: Node, old: Node, written: dict[str, object], *, flow: bool
    ) -> None:
        """Writes the whole field anew, below the comments that stood within it."""
        end = self._content_end(old)
        field = {"digests": written}
        lines = flow_yaml(field)[1:-1] if flow else block_yaml(field).rstrip("\n")
        unquoted = re.sub(r'"[^"\n]*"', "", self.text[key.start : end])
        comments = re.findall(r"#[^\r\n]*", unquoted)
        new = "\n".join([*comments, lines]).replace("\n", "\n" + " " * key.column)
        self.splice(key.start, end, f"{new}\n" if self.text[end - 1] in "\r\n" else new)

    def _update(self, node: Node, written: dict[str, object]) -> None:
        # From the last value back, so that the positions of earlier ones stay right.
        for name, (_, item) in reversed(node.named("digests").items()):
            new = written.get(name)
            if isinstance(new, dict) and item.kind == "mapping":
                self._update(item, new)
            elif isinstance(new, str):
                self.splice(item.start, item.end, f'"{new}"')

    def _keep_last_value(self, node: Node, end: int) -> None:
        """A `|` text that ends the file would gain the line end that we are about to add."""
        while node.kind != "scalar" and node.items:
            node = node.items[-1]
        header = re.compile(r"(?:[&!]\S*\s+)*[|>]\d?([-+]?)").match(self.text, node.start)
        if header and node.end == end and not node.raw.endswith("\n"):
            self.splice(*header.span(1), "-")

    def _content_end(self, node: Node, *, inside: bool = False) -> int:
        """Where the node's last value ends, before any comments that follow it."""
        if not node.items or (node.flow and not inside):
            return node.end
        last = node.items[-1]
        floor = max([node.start, *(item.start for item in node.items[:-1])])
        if last.start > floor or (last.start == floor and len(node.items) == 1 and not node.flow):
            return self._content_end(last)
        # An alias: its node stands elsewhere, so find it in the text.
        aliases = re.finditer(r"#[^\r\n]*|(\*[^\s,\[\]{}]+)", self.text[: node.end])
        return max(found.end() for found in aliases if found[1])

    def _line_start(self, position: int) -> int:
        return self.text.rfind(self._newline[-1], 0, position) + 1

    def _line_end(self, position: int) -> int:
        if self.text[position - 1] in "\r\n":
            return position
        found = self.text.find(self._newline[-1], position)
        return len(self.text) if found < 0 else found + 1

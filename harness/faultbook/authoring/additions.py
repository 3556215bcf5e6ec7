"""Adding generated checks to a record's text."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import count

from faultbook.records.document import check_document
from faultbook.records.model import Check, Tolerance
from faultbook.records.nodes import Node
from faultbook.records.rewrite import RecordText
from faultbook.records.writer import block_yaml, check_layout, flow_yaml
from faultbook.search.calls.witnesses import BEYOND, PORTABLE, Grade, Witness, as_check, differs
from faultbook.search.variation.parts import is_long


def free_name(stem: str, taken: Collection[str], separator: str = " ") -> str:
    names = (f"{stem}{separator}{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)


def checks_for(witnesses: Sequence[Witness], stem: str, taken: Collection[str]) -> list[Check]:
    """The check of the call that these witnesses share, after any that must come before it."""
    first = witnesses[0]
    if first.subject.domain.novelties(first.call):
        stem += f" {BEYOND}"
    if any(witness.grade == Grade.EDGE for witness in witnesses):
        stem += " on an edge"
    checks: list[Check] = []
    for call, outcome in (*first.before, (first.call, first.expected)):
        label = free_name(stem, [*taken, *(c.label for c in checks)])
        checks.append(as_check(label, call, outcome))
    exact = first.subject.tolerance == Tolerance()
    if exact and is_long(first.expected.value):
        roomy = all(differs(witness.expected, witness.actual, PORTABLE) for witness in witnesses)
        checks[-1] = replace(checks[-1], tolerance=PORTABLE if roomy else None)
    return checks


def field(record: RecordText, name: str) -> Node | None:
    entry = record.root().named("a record").get(name)
    return entry[1] if entry else None


def labels(record: RecordText) -> list[str]:
    node = field(record, "checks")
    return list(node.named("checks")) if node else []


def add_checks(record: RecordText, checks: Sequence[Check]) -> None:
    node = field(record, "checks")
    assert node
    record.add(node, {check.label: check_layout(check_document(check)) for check in checks})


def add_to_variants(record: RecordText, added: Sequence[str], numbers: Iterable[int]) -> None:
    """At their ends, where a check can take no catch away from those before it."""
    for number in numbers:
        variants = field(record, "variants")
        if not variants or not variants.items:
            return
        record.add(variants.items[number - 1], list(added))


def add_entries(record: RecordText, name: str, entries: dict[str, object]) -> None:
    """To a top-level mapping that may be absent or left empty. A new one goes above the digests."""
    root = record.root()
    fields = root.named("a record")
    key, node = fields.get(name) or fields.get("digests") or (None, None)
    if name in fields and node and node.kind == "mapping":
        record.add(node, entries)
    elif name in fields and key and node:
        record.splice(key.start, max(node.end, key.end + 1), flow_yaml({name: entries})[1:-1])
    elif key and not root.flow and not key.column:
        # Above the comments that introduce the digests, too.
        start = re.search(r"(^#.*\n)*\Z", record.text[: key.start], re.MULTILINE)
        assert start
        record.splice(start.start(), start.start(), block_yaml({name: entries}))
    else:
        record.add(root, {name: entries})

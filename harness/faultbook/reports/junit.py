"""A `check` report as JUnit XML, in the shape that GitLab and Jenkins read."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import BinaryIO
from xml.etree.ElementTree import Element, SubElement, tostring

import click

from faultbook.errors import ExitCode
from faultbook.gate.entries import GateEntry
from faultbook.gate.report import CheckReport
from faultbook.gate.verdicts import exit_code
from faultbook.reports.terminal import note_lines, problem_lines
from faultbook.reports.text import printable

# All else that XML forbids is spelt out by `printable`.
_NOT_XML = re.compile("[\ufffe\uffff]")
_LOCKED = "An unproven case does not pass with --locked."


def failure_text(entry: GateEntry) -> str:
    """Why an entry fails the gate, as plain printable lines."""
    if not entry["problems"]:
        return "\n".join([_LOCKED, *note_lines(entry)])
    return textwrap.dedent(click.unstyle("\n".join(problem_lines(entry))))


def _tag(verdict: str, locked: bool) -> str | None:
    """Only a verdict is a failure. What could not be read or run is an error."""
    code = exit_code(verdict, locked=locked)
    if code == ExitCode.OK:
        return None
    return "failure" if code == ExitCode.VIOLATED else "error"


def _counts(verdicts: Mapping[str, int], locked: bool) -> str:
    tags: Counter[str | None] = Counter()
    for verdict, count in verdicts.items():
        tags[_tag(verdict, locked)] += count
    return f'tests="{tags.total()}" failures="{tags["failure"]}" errors="{tags["error"]}"'


def _testcase(entry: GateEntry, locked: bool, seen: Counter[tuple[str, str]]) -> bytes:
    path = PurePosixPath(entry["path"])
    # Jenkins takes what is before the last dot as the package.
    classname = printable(".".join((*path.parent.parts, path.stem)))
    name = entry.get("id") or entry.get("name") or path.name
    title = entry.get("title")
    name = printable(f"{name}: {title}" if title else name)
    # GitLab shows only one of the tests that share a pair.
    seen[classname, name] += 1
    while (count := seen[classname, name]) > 1:
        name = f"{name} ({count})"
        seen[classname, name] += 1
    element = Element("testcase", classname=classname, name=name, file=printable(path))
    if tag := _tag(entry["verdict"], locked):
        kind = entry["problems"][0]["code"] if entry["problems"] else entry["verdict"]
        text = failure_text(entry)
        SubElement(element, tag, type=kind, message=text).text = text
    if notes := note_lines(entry):
        SubElement(element, "system-out").text = "\n".join(notes)
    return f"    {xml_text(element)}\n".encode()


def xml_text(element: Element) -> str:
    """Of an element whose texts are `printable`."""
    return _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], tostring(element, encoding="unicode"))


def write_junit(report: CheckReport, stream: BinaryIO) -> None:
    """One test for each case, and one for each named mutant."""
    named: Counter[str] = Counter(entry["verdict"] for entry in report.mutants)
    suites: list[tuple[str, Counter[str], Iterable[GateEntry]]] = [
        ("cases", report.verdicts, report.cases()),
        ("mutants", named, report.mutants),
    ]
    totals = _counts(report.verdicts + named, report.locked)
    stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    stream.write(f'<testsuites name="faultbook" {totals}>\n'.encode())
    seen: Counter[tuple[str, str]] = Counter()
    for name, verdicts, entries in suites:
        if verdicts:
            counts, when = _counts(verdicts, report.locked), report.recorded_at
            head = f'  <testsuite name="{name}" {counts} skipped="0" timestamp="{when}">\n'
            stream.write(head.encode())
            stream.writelines(_testcase(entry, report.locked, seen) for entry in entries)
            stream.write(b"  </testsuite>\n")
    stream.write(b"</testsuites>\n")

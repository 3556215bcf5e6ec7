"""A mutation report as JUnit XML: a suite for each file, and a test for each mutant."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import BinaryIO
from xml.etree.ElementTree import Element, SubElement, indent

from faultbook.mutation import stryker
from faultbook.mutation.results import DETECTED
from faultbook.reports.commands import next_steps
from faultbook.reports.junit import xml_text
from faultbook.reports.mutation.scores import Scorecard, file_cards
from faultbook.reports.mutation.survivors import reach, splice_of
from faultbook.reports.text import counted, printable

_MAX_TESTS = 10


def _outcome(mutant: stryker.MutantEntry) -> tuple[str, str] | None:
    """The element's tag and its message, or None for a pass."""
    if mutant["status"] in DETECTED:
        refuted = mutant.get("acceptedEquivalent")
        return ("failure", "accepted as equivalent, but killed") if refuted else None
    if mutant["status"] == "Ignored":
        return "skipped", f"accepted as equivalent: {mutant.get('statusReason', '')}"
    if mutant["status"] == "Pending":
        return "skipped", "pending: there was no time to confirm it"
    fate = "survived" if mutant["status"] == "Survived" else "not reached"
    if not stryker.is_logic(mutant):
        return "skipped", f"{fate}, but of the kind {mutant['kind']}"
    return "failure", fate


def _advice(mutant: stryker.MutantEntry, arguments: Sequence[str]) -> list[str]:
    if mutant["status"] in DETECTED:
        return []
    tests = reach(mutant.get("coveredBy", ()), mutant.get("static", False), _MAX_TESTS)
    steps = next_steps(arguments, mutant["id"]).items()
    return [f"It is {tests}."] * bool(tests) + [f"{purpose}: {step}" for purpose, step in steps]


def _suite(report: stryker.MutationReport, key: str, card: Scorecard) -> Element:
    file, config = report["files"][key], report["config"]
    rows = file["source"].split("\n")
    path = PurePosixPath(printable(key))
    home = {"classname": ".".join((*path.parent.parts, path.stem)), "file": str(path)}
    suite = Element("testsuite", name=str(path))
    SubElement(SubElement(suite, "properties"), "property", name="score", value=str(card))
    for mutant in file["mutants"]:
        if stryker.is_passed_over(mutant):
            continue
        test = SubElement(suite, "testcase", home, name=printable(mutant["id"]))
        if outcome := _outcome(mutant):
            tag, words = outcome
            place = f"{key}:{mutant['location']['start']['line']}"
            message = printable(f"{place}: {words}: {splice_of(rows, mutant).brief()}")
            element = SubElement(test, tag, message=message)
            if tag == "failure":
                advice = _advice(mutant, config.get("arguments", ()))
                element.set("type", mutant["status"])
                element.text = "\n".join([message, *map(printable, advice)])
    if left := card.total - card.run - card.statuses["Pending"]:
        test = SubElement(suite, "testcase", home, name="the mutants that were not run")
        message = f"This run is partial: it left out {counted(left, 'mutant')}."
        SubElement(test, "skipped", message=message)
    return suite


def _omissions(sentences: Sequence[str]) -> Element:
    suite = Element("testsuite", name="what the score leaves out")
    for text in map(printable, sentences):
        test = SubElement(suite, "testcase", classname="faultbook.mutate", name=text)
        SubElement(test, "skipped", message=f"This run is partial. {text}")
    return suite


def write_mutation_junit(report: stryker.MutationReport, stream: BinaryIO) -> None:
    top = Element("testsuites", name="faultbook mutate")
    cards = file_cards(report)
    top.extend(_suite(report, key, cards[key]) for key in report["files"])
    if omissions := report.get("omissions"):
        top.append(_omissions(omissions))
    counts = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for group in (top, *top):
        for name, tag in counts.items():
            group.set(name, str(len(group.findall(f".//{tag}"))))
    indent(top)
    stream.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{xml_text(top)}\n'.encode())

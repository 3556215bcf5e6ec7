"""A review as JUnit XML: a test for each finding, which fails if that blocks."""

from pathlib import PurePosixPath
from xml.etree.ElementTree import Element, SubElement, indent

from faultbook.history.review.findings import ReviewReport
from faultbook.reports.junit import xml_text
from faultbook.reports.review.terminal import details, extent
from faultbook.reports.text import lines, printable

_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit(report: ReviewReport) -> str:
    top = Element("testsuites", name="faultbook review")
    suite = SubElement(top, "testsuite", name="review")
    # Readers refuse a report that has no test.
    whole = SubElement(suite, "testcase", classname="review", name="the change was judged")
    if problem := report["problem"]:
        SubElement(whole, "error", message=lines(problem)[0]).text = "\n".join(lines(problem))
    SubElement(whole, "system-out").text = printable(extent(report))
    for finding in report["findings"]:
        path = PurePosixPath(printable(finding["file"]))
        home = {"classname": ".".join((*path.parent.parts, path.stem)), "file": str(path)}
        test = SubElement(suite, "testcase", home, name=printable(finding["id"]))
        message = printable(f"{path}:{finding['line']}: {finding['message']}")
        result = SubElement(test, "failure" if finding["blocking"] else "skipped", message=message)
        if finding["blocking"]:
            result.set("type", finding["kind"])
        result.text = "\n".join([message, *details(finding)])
    for what in report["not_looked_at"]:
        test = SubElement(suite, "testcase", classname="review", name=printable(what))
        SubElement(test, "skipped", message="not looked at")
    for group in (top, suite):
        for name, tag in _COUNTS.items():
            group.set(name, str(len(group.findall(f".//{tag}"))))
    indent(top)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml_text(top)}\n'

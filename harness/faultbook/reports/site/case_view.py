"""What a case's page shows, arranged for its template."""

import hashlib
import posixpath
from dataclasses import dataclass, field

from markupsafe import Markup

from faultbook.gate.entries import CaseEntry, RunEntry
from faultbook.records.builds import Build, BuildError, build, is_python, placements, read_text
from faultbook.records.model import Case, Check, Implementation, Reader
from faultbook.reports.site.code import Row, SourceDiff
from faultbook.reports.site.html import distinct_names
from faultbook.reports.site.values import call_text, observed


@dataclass(frozen=True)
class ShownResult:
    check: Check
    actual: Markup
    expected: Markup
    outcome: str
    """`passed`, `failed`, or how the check ended without a value."""

    @property
    def tone(self) -> str:
        return {"passed": "good", "not-run": "warn"}.get(self.outcome, "bad")


@dataclass(frozen=True)
class ShownRun:
    passed: bool
    results: list[ShownResult]


@dataclass(frozen=True)
class ShownFile:
    path: str | None
    text: str
    download: str
    change: SourceDiff
    rows: list[Row]
    saved_as: str
    """The name that a browser gives the download."""

    @property
    def data(self) -> bytes:
        return self.text.encode("utf-8", "surrogatepass")

    @property
    def digest(self) -> str:
        """Of the download. An implementation's own digest covers all the files that it edits."""
        return hashlib.sha256(self.data).hexdigest()


@dataclass
class Shown:
    """An implementation. Without `digest`, it could not be built."""

    implementation: Implementation
    anchor: str
    runs: dict[int, ShownRun]
    digest: str | None = None
    files: list[ShownFile] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.implementation.name

    @property
    def role(self) -> str:
        return self.name if self.name in ("repair", "failure") else "attempt"

    @property
    def offered(self) -> list[ShownFile]:
        """Without a main file that is the same as the base's, if the difference lies in another."""
        return [file for file in self.files if file.rows] or self.files

    def result(self, variant: int, index: int) -> ShownResult | None:
        results = self.runs[variant].results if variant in self.runs else []
        return results[index] if index < len(results) else None


@dataclass
class GridRow:
    """A check, with each implementation's result. `places` has its place in each variant."""

    label: str
    results: list[ShownResult | None]
    places: dict[int, int] = field(default_factory=dict)


class CaseView:
    def __init__(self, case: Case, entry: CaseEntry, read: Reader) -> None:
        self.case, self.entry, self._read = case, entry, read
        self.calls = {
            label: call_text(case.contract.entry, check) for label, check in case.checks.items()
        }
        self._builds: dict[str, Build] = {}
        for name, implementation in case.implementations.items():
            try:
                self._builds[name] = self._as_run(implementation)
            except BuildError:  # the entry's problems say why
                continue
        edited = sorted({path for built in self._builds.values() for path in built.others})
        self._originals = {path: read_text(path, read, python=is_python(path)) for path in edited}
        self.base = "failure" if case.repair.withheld else "repair"
        """What the others are set against."""
        stems = {name: f"attempt-{stem}" for name, stem in distinct_names(case.attempts).items()}
        order = case.bad if case.repair.withheld else (*case.bad, case.repair)
        self.shown = [
            self._show(version, stems.get(version.name, version.name)) for version in order
        ]
        self.anchors = {shown.name: shown.anchor for shown in self.shown}

    def _as_run(self, implementation: Implementation) -> Build:
        """Of an edit that fits several places, the gate has chosen one. Raises `BuildError`."""
        repair, read = self.case.repair, self._read
        try:
            return build(implementation, repair, read)
        except BuildError:
            runs = self.entry["runs"]
            ran = {run["sha256"] for run in runs if run["implementation"] == implementation.name}
            if ran and implementation.edits:
                for built in placements(implementation.edits, build(repair, repair, read), read):
                    if built.digest in ran:
                        return built
            raise

    def grid(self) -> list[GridRow]:
        """A check has one row, unless its outcomes depend on the variant."""
        rows: dict[tuple[str | None, ...], GridRow] = {}
        for number, labels in enumerate(self.case.variants, 1):
            for index, label in enumerate(labels):
                results = [shown.result(number, index) for shown in self.shown]
                key = (label, *(result.outcome if result else None for result in results))
                rows.setdefault(key, GridRow(label, results)).places.setdefault(number, index + 1)
        return list(rows.values())

    def catches(self) -> list[GridRow]:
        """A row for each check that the failure fails."""
        rows: dict[str, GridRow] = {}
        for row in self.grid():
            if (result := row.results[0]) and result.tone == "bad":
                rows.setdefault(row.label, row)
        return list(rows.values())

    def _show(self, implementation: Implementation, stem: str) -> Shown:
        name = implementation.name
        runs = [run for run in self.entry["runs"] if run["implementation"] == name]
        shown = Shown(implementation, stem, {run["variant"]: self._run(run) for run in runs})
        if built := self._builds.get(name):
            base = self._builds.get(self.base, built)
            shown.digest = built.digest
            main = stem + (".py" if is_python(built.path or ".py") else ".txt")
            shown.files = [self._file(built.path, built.source, base.source, main, main)]
            others = self._originals if name == "repair" else built.others
            for at, (path, text) in enumerate(others.items(), 1):
                # As .txt, a browser shows a changed HTML or XML file and does not obey it.
                names = f"other-{at}-{stem}.txt", f"{stem}-{posixpath.basename(path)}"
                shown.files.append(self._file(path, text, self._originals[path], *names))
        return shown

    def _file(
        self, path: str | None, text: str, base: str, download: str, saved_as: str
    ) -> ShownFile:
        change = SourceDiff(text, base, path)
        rows = list(change.rows(base_first=self.base == "failure"))
        return ShownFile(path, text, download, change, rows, saved_as)

    def _run(self, run: RunEntry) -> ShownRun:
        results = []
        for observation in run["observations"]:
            check = self.case.checks[observation["check"]]
            actual, expected = observed(observation, check, self.case.tolerance(check))
            outcome = "passed" if observation["passed"] else observation.get("outcome", "failed")
            results.append(ShownResult(check, actual, expected, outcome))
        return ShownRun(run["passed"], results)

"""One cold run of each mutation tester on a library, with 2 workers, and its count of verdicts."""

import json
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from common import measure
from plain_pytest import restore

IRRADIATE = "irradiate==0.4.3"
_DETECTED = ("Killed", "Timeout")
_UNDETECTED = ("Survived", "NoCoverage")
# mutmut's exit codes. The first are "survived" and "no tests"; the others are no verdict.
_MUTMUT_UNDETECTED = (0, 5, 33)
_MUTMUT_UNJUDGED = (None, 2, 34, 35)
_STOPPED = (-9, 124, 137)


class NoResult(Exception):
    """The tool stalled or failed."""


@dataclass(frozen=True)
class Lap:
    seconds: float
    verdicts: int
    """Mutants that the tool judged, those that it says no test reaches among them."""
    detected: int
    stopped: bool = False

    @property
    def rate(self):
        return self.verdicts / self.seconds

    def __str__(self):
        counts = f"{self.verdicts} in {self.seconds:.1f} s, {self.detected} detected"
        return f"{self.rate:.1f}/s ({counts}){', stopped' * self.stopped}"


def _clean(checkout):
    shutil.rmtree(checkout.root / "mutants", ignore_errors=True)
    restore(checkout.root)
    for folder in list(checkout.root.rglob("__pycache__")):
        shutil.rmtree(folder)


def _seconds(checkout, program, arguments, cap, *, may_stop=False):
    # An endless mutant must not take the machine's memory with it.
    limits = [
        "timeout",
        "--signal=INT",
        "--kill-after=5",
        str(cap),
        "prlimit",
        f"--data={4 * 2**30}",
    ]
    command = [*limits, checkout.program(program), *arguments]
    try:
        cost = measure(
            command, checkout.root, codes=(0, *_STOPPED), env=checkout.plain_variables, memory=False
        )
    except RuntimeError as error:
        raise NoResult(f"failed: {error}") from None
    if cost.wall >= cap and not may_stop:
        raise NoResult(f"stalled: stopped after {cap} s")
    return cost.wall


def _lap(seconds, detected, undetected):
    if not detected:
        raise NoResult(f"failed: it detected none of {undetected} mutants")
    return Lap(seconds, detected + undetected, detected)


def _lap_of_report(seconds, path):
    """Faultbook and irradiate both write Stryker's report."""
    if not path.exists():
        raise NoResult("failed: it wrote no report")
    files = json.loads(path.read_bytes())["files"].values()
    path.unlink()
    statuses = [mutant["status"] for file in files for mutant in file["mutants"]]
    detected = sum(status in _DETECTED for status in statuses)
    return _lap(seconds, detected, sum(status in _UNDETECTED for status in statuses))


def faultbook(checkout, cap, *, cold=True, spawn=False):
    if cold:
        _clean(checkout)
    if spawn:
        with (checkout.root / "pyproject.toml").open("a", encoding="utf-8") as file:
            file.write('\n[tool.faultbook]\nstart_method = "spawn"\n')
    report = checkout.environment / "report.json"
    options = ["--operators", "mutmut", "--jobs", "2", "--json", report]
    arguments = ["mutate", *checkout.library.arguments, *options]
    return _lap_of_report(_seconds(checkout, "faultbook", arguments, cap), report)


def mutmut(checkout, cap):
    _clean(checkout)
    library, root = checkout.library, checkout.root
    # mutmut runs in a copy, which needs the whole package and all that the tests read.
    settings = {
        "source_paths": [library.package],
        "only_mutate": [path if path.endswith(".py") else f"{path}/*" for path in library.source],
        "also_copy": list(_beside_the_source(root, Path(library.package))),
        "pytest_add_cli_args_test_selection": library.tests,
        "pytest_add_cli_args": library.peer_options,
    }
    with (root / "pyproject.toml").open("a", encoding="utf-8") as file:
        file.write("\n[tool.mutmut]\n")
        file.writelines(f"{name} = {json.dumps(value)}\n" for name, value in settings.items())
    # It takes the quickest mutants first, and saves each verdict, so a stop hardly wrongs it.
    seconds = _seconds(checkout, "mutmut", ["run", "--max-children", "2"], cap, may_stop=True)
    codes = [
        code
        for meta in (root / "mutants").rglob("*.py.meta")
        for code in json.loads(meta.read_bytes())["exit_code_by_key"].values()
        if code not in _MUTMUT_UNJUDGED
    ]
    undetected = sum(code in _MUTMUT_UNDETECTED for code in codes)
    return replace(_lap(seconds, len(codes) - undetected, undetected), stopped=seconds >= cap)


def _beside_the_source(root, package):
    for folder in package.parents:
        paths = (path.relative_to(root) for path in (root / folder).iterdir())
        yield from (str(x) for x in paths if x.name != ".git" and not package.is_relative_to(x))


def irradiate(checkout, cap):
    _clean(checkout)
    library, report = checkout.library, checkout.environment / "report.json"
    first, *others = library.tests
    # Given a file, irradiate would put its folder on the path, where it can hide other modules.
    arguments = ["run", library.package, "--tests-dir", first, "--workers", "2"]
    for path in sorted((checkout.root / library.package).rglob("*.py")):
        file = path.relative_to(checkout.root)
        if not any(file.is_relative_to(source) for source in library.source):
            arguments.append(f"--ignore={file}")
    arguments += ["--python", checkout.program("python"), "--report", "json", "--output", report]
    arguments += [f"--pytest-args={word}" for word in (*others, *library.peer_options)]
    return _lap_of_report(_seconds(checkout, "irradiate", arguments, cap), report)

"""One record's verdict, as its entry in the report."""

from collections.abc import Collection

from faultbook.errors import ExitCode, HarnessError, InputError
from faultbook.execution.runner import Runner
from faultbook.gate.entries import CaseEntry, GateVerdict, ProblemEntry, RunEntry, ToleranceEntry
from faultbook.gate.evidence import Evidence, examine
from faultbook.gate.rules import Problem, current_digests, run_problems, seal_problems
from faultbook.records.model import EXACT, Case, Digests
from faultbook.records.reader import load_case

WITHHELD = "the repair is withheld, so nothing shows that these checks can be passed."


def exit_code(verdict: str, *, locked: bool) -> ExitCode:
    return {
        "verified": ExitCode.OK,
        "unproven": ExitCode.VIOLATED if locked else ExitCode.OK,
        "violated": ExitCode.VIOLATED,
        "invalid": ExitCode.BAD_INPUT,
        "error": ExitCode.HARNESS,
    }[verdict]


def fault(error: InputError | HarnessError, path: str) -> tuple[GateVerdict, list[ProblemEntry]]:
    """The verdict and problems of something that could not be read, or could not be run."""
    if isinstance(error, HarnessError):
        return "error", [Problem("error", str(error)).to_json()]
    line = error.line if error.path == path else None
    return "invalid", [Problem("invalid", str(error), line).to_json()]


def fault_entry(path: str, error: InputError | HarnessError, case: Case | None = None) -> CaseEntry:
    verdict, problems = fault(error, path)
    return {
        "id": case.id if case else None,
        "path": path,
        "title": case.title if case else None,
        "digest": None,
        "verdict": verdict,
        "problems": problems,
        "notes": [],
        "tolerances": {},
        "runs": [],
    }


def judge(case: Case, evidence: Evidence, *, locked: bool = False, seal: bool = True) -> CaseEntry:
    """Without `seal`, rule 5 is left out."""
    digests = current_digests(case, evidence)
    relapsed = evidence.relapse is not None
    problems, notes = (
        seal_problems(case, digests, locked=locked, relapsed=relapsed) if seal else ([], [])
    )
    problems = run_problems(case, evidence) + problems
    best: GateVerdict = "verified"
    if case.repair.withheld:
        best = "unproven"
        notes.append(WITHHELD)
    return {
        "id": case.id,
        "path": case.path,
        "title": case.title,
        "digest": digests.case,
        "verdict": "violated" if problems else best,
        "problems": [problem.to_json() for problem in problems],
        "notes": notes,
        "tolerances": _tolerances(case),
        "runs": _runs(evidence, digests),
    }


def _tolerances(case: Case) -> dict[str, ToleranceEntry]:
    return {
        label: {"abs": tolerance.abs, "rel": tolerance.rel}
        for label, check in case.checks.items()
        if (tolerance := case.tolerance(check)) != EXACT
    }


def _runs(evidence: Evidence, digests: Digests) -> list[RunEntry]:
    return [
        {
            "implementation": name,
            "variant": number,
            "sha256": digests.implementations[name],
            "passed": run.passed,
            "observations": [observation.to_json() for observation in run.observations],
        }
        for name, runs in evidence.runs.items()
        for number, run in runs.items()
    ]


def verify(
    runner: Runner, path: str, *, locked: bool = False, variants: Collection[int] | None = None
) -> CaseEntry:
    """The engine's task for one record."""
    case = None
    try:
        case = load_case(path, runner.read)
        return judge(case, examine(runner, case, variants), locked=locked)
    except (InputError, HarnessError) as error:
        return fault_entry(path, error, case)

"""One record's verdict, as its entry in the report."""

from collections.abc import Collection
from typing import Any

from faultbook.errors import ExitCode, HarnessError, InputError
from faultbook.execution.runner import Runner
from faultbook.gate.evidence import Evidence, examine
from faultbook.gate.rules import Problem, current_digests, run_problems, seal_problems
from faultbook.records.model import Case
from faultbook.records.reader import load_case

Entry = dict[str, Any]
WITHHELD = "the repair is withheld, so nothing shows that these checks can be passed."


def exit_code(verdict: str, *, locked: bool) -> ExitCode:
    return {
        "verified": ExitCode.OK,
        "unproven": ExitCode.VIOLATED if locked else ExitCode.OK,
        "violated": ExitCode.VIOLATED,
        "invalid": ExitCode.BAD_INPUT,
        "error": ExitCode.HARNESS,
    }[verdict]


def fault_fields(error: InputError | HarnessError, path: str) -> Entry:
    """The verdict and problem of something that could not be read, or could not be run."""
    if isinstance(error, HarnessError):
        return {"verdict": "error", "problems": [Problem("error", str(error)).to_json()]}
    line = error.line if error.path == path else None
    return {"verdict": "invalid", "problems": [Problem("invalid", str(error), line).to_json()]}


def _entry(path: str, case: Case | None) -> Entry:
    return {
        "id": case and case.id,
        "path": path,
        "title": case and case.title,
        "digest": None,
        "verdict": None,
        "problems": [],
        "notes": [],
        "tolerances": {},
        "runs": [],
    }


def fault_entry(path: str, error: InputError | HarnessError, case: Case | None = None) -> Entry:
    return _entry(path, case) | fault_fields(error, path)


def judge(case: Case, evidence: Evidence, *, locked: bool = False, seal: bool = True) -> Entry:
    """Without `seal`, rule 5 is left out."""
    digests = current_digests(case, evidence)
    problems, notes = seal_problems(case, digests, locked=locked) if seal else ([], [])
    problems = run_problems(case, evidence) + problems
    best = "unproven" if case.repair.withheld else "verified"
    tolerances = {label: case.tolerance(check) for label, check in case.checks.items()}
    return _entry(case.path, case) | {
        "digest": digests.case,
        "verdict": "violated" if problems else best,
        "problems": [problem.to_json() for problem in problems],
        "notes": notes + [WITHHELD] * case.repair.withheld,
        "tolerances": {
            label: vars(each) for label, each in tolerances.items() if each.abs or each.rel
        },
        "runs": [
            {
                "implementation": name,
                "variant": number,
                "sha256": digests.implementations[name],
                "passed": run.passed,
                "observations": [each.to_json() for each in run.observations],
            }
            for name, runs in evidence.runs.items()
            for number, run in runs.items()
        ],
    }


def verify(
    runner: Runner, path: str, *, locked: bool = False, variants: Collection[int] | None = None
) -> Entry:
    """The engine's task for one record."""
    case = None
    try:
        case = load_case(path, runner.read)
        return judge(case, examine(runner, case, variants), locked=locked)
    except (InputError, HarnessError) as error:
        return fault_entry(path, error, case)

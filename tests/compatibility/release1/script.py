"""A user's script, written against release 1. It prints what it reads, as JSON."""

import dataclasses
import json

import faultbook
from faultbook import BaselineError, Case, FaultbookError, HarnessError, InputError


def read(thing, names, **parts):
    if thing is None:
        return None
    return {name: repr(getattr(thing, name)) for name in names.split()} | parts


def tolerance(each):
    return read(each, "abs rel")


def implementation(each):
    edits = [read(edit, "old new file all line") for edit in each.edits]
    return read(each, "name source file withheld why caught_by raises line", edits=edits)


def check(case, each):
    return read(
        each,
        "label args kwargs expect raises pytest origin line",
        tolerance=tolerance(each.tolerance),
        applied=tolerance(case.tolerance(each)),
    )


def describe(case):
    assert isinstance(case, Case)
    assert dataclasses.replace(case, title="Another").title == "Another"
    contract = case.contract
    return read(
        case,
        "id title family evaluation_group symptom root_cause why_it_matters scope origin path"
        " variants written_variants",
        contract=read(
            contract,
            "statement entry inputs requires path",
            tolerance=tolerance(contract.tolerance),
        ),
        checks=[[label, check(case, each)] for label, each in case.checks.items()],
        repair=implementation(case.repair),
        failure=implementation(case.failure),
        attempts={name: implementation(each) for name, each in case.attempts.items()},
        bad=[each.name for each in case.bad],
        implementations=[[name, each.name] for name, each in case.implementations.items()],
        limits=read(case.limits, "seconds memory_mb"),
        digests=read(case.digests, "case implementations line"),
    )


def raised(call):
    try:
        call()
    except FaultbookError as error:
        found = {"type": type(error).__name__, "exit_code": int(error.exit_code)}
        if isinstance(error, InputError):
            found |= {"path": error.path, "line": error.line, "told": error.message in str(error)}
        return found


options = {"root": ".", "jobs": 1, "cache": True}
cases = faultbook.load() + faultbook.load("WITHHELD-1", root="problems")
checked = faultbook.check("SIGN-1", locked=True, **options)
mutated = faultbook.mutate(
    "SIGN-1", source=(), tests=(), operators="mutmut", matrix=False, since=None, **options
)
graded = faultbook.grade("samples.jsonl", k=[1, 2], sandbox=False, **options)
result = {
    "names": {name: hasattr(faultbook, name) for name in faultbook.__all__},
    "version": type(faultbook.__version__).__name__,
    "cases": [describe(case) for case in cases],
    "check": [checked["passed"], [case["verdict"] for case in checked["cases"]]],
    "mutate": mutated["score"],
    "grade": graded["pass_at_k"],
    "invalid": raised(lambda: faultbook.load("cases/invalid.yaml", root="problems")),
    "baseline": raised(lambda: faultbook.mutate("WRONG-1", root="problems")),
    "errors": {
        each.__name__: [issubclass(each, FaultbookError), int(each.exit_code)]
        for each in (BaselineError, FaultbookError, HarnessError, InputError)
    },
}
print(json.dumps(result, indent=1))

"""One implementation on one variant."""

import os

from faultbook.errors import BaselineError, InputError
from faultbook.execution.observations import Run
from faultbook.execution.runner import Runner
from faultbook.gate.evidence import Bench, as_observed
from faultbook.records.builds import Build, BuildError, read_text
from faultbook.records.model import Case
from faultbook.records.nodes import suggestion


def _read_file(path: str) -> bytes:
    with open(path, "rb") as stream:
        return stream.read()


def run_implementation(runner: Runner, case: Case, name: str, variant: int = 1) -> Run:
    """`name` is one of the case's implementations, or a file to stand in for its repair."""
    if not 1 <= variant <= len(case.variants):
        raise InputError(f"{case.id} has no variant {variant}; it has 1 to {len(case.variants)}.")
    if name == "repair" and case.repair.withheld:
        raise InputError(f"the repair of {case.id} is withheld.")
    bench = Bench(runner, case, [variant])
    try:
        repair = None if case.repair.withheld else bench.build(case.repair)
        built = bench.build(case.implementations[name]) if name in case.implementations else None
    except BuildError as error:
        raise BaselineError(f"{case.path}:{error.line}: {error.code}: {error}") from None
    built = built or Build(_own_source(runner, case, name), repair.path if repair else None)
    if repair and name == "repair":
        runs = bench.run_repair(repair)
    else:
        if repair and not case.limits.seconds:
            bench.run_repair(repair)  # its times set the limits
        runs = bench.run(built, repair)
    return as_observed(runs[variant], bench.variants[variant])


def _own_source(runner: Runner, case: Case, name: str) -> str:
    for path in (name, os.path.join(runner.project.root, name)):
        if os.path.isfile(path):
            try:
                return read_text(path, _read_file, python=True)
            except BuildError as error:
                raise InputError(str(error)) from None
    known = list(case.implementations)
    hint = suggestion(name, known) or f" It has: {', '.join(known)}."
    raise InputError(f'"{name}" is neither a file nor an implementation of {case.id}.{hint}')

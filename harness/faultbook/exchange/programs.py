"""The text of a standalone program: one implementation, one variant, and the engine's own rules."""

import pickle
import re
import sys
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from importlib import resources
from importlib.util import find_spec
from typing import cast

from faultbook.exchange.standalone.contents import ExportedCheck, ExportedSetup
from faultbook.execution.jobs import DEFAULT_MEMORY_MB, Program
from faultbook.execution.observations import Observation, Run, program, with_tests
from faultbook.execution.timing import FLOOR_SECONDS, REPAIR_SECONDS
from faultbook.execution.workspace.imports import declared_roots, plan_imports
from faultbook.records.builds import Build
from faultbook.records.document import tolerance_document
from faultbook.records.model import Case
from faultbook.records.project import Project
from faultbook.values.plain import encode

_VALUES = ("values.table", "values.plain", "values.iterators", "values.printed")
_CALLER = (
    "execution.process.platform",
    *(f"execution.worker.{name}" for name in ("wire", "limits", "outcomes", "entering", "loading")),
    "execution.worker.calling",
    "execution.worker.texts.statements",
    "execution.worker.texts.scripts",
    "exchange.standalone.calls",
)
_JUDGE = (
    "values.display",
    "values.compare",
    "values.conditions",
    "values.demands",
    "exchange.standalone.process",
    "exchange.standalone.program",
)
_HEAD = '''"""One implementation against one variant's checks, exported by Faultbook.

Prints the observations line. Exits 0 if every check passes, 1 if one fails, 3 if it can't run.
Needs Python 3.11 or later. The project files that SETUP lists are read from ../../project.
"""

import sys
'''
_TAIL = """
if __name__ == "__main__":
    for name, text in JUDGE:
        module = sys.modules[name] = type(sys)(name)
        exec(compile(text, name, "exec"), vars(module))
    sys.exit(module.main(globals()))
"""


def literal(text: str) -> str:
    """Python for exactly this text, with its lines kept as lines."""
    shown = re.sub(r"[^ -~\n\t]|\\", _escaped, text)
    return "'''\\\n" + re.sub(r"'(?=''|'?\Z)", r"\\'", shown) + "'''"


def _escaped(found: re.Match[str]) -> str:
    return repr(found[0])[1:-1]


@cache
def _module_text(name: str) -> str:
    return resources.files("faultbook").joinpath(f"{name.replace('.', '/')}.py").read_text("utf-8")


def embeds(source: str) -> bool:
    """Whether this is one of Faultbook's own modules that every program carries."""
    return source in carried_texts()


def carried_texts() -> list[str]:
    return [_module_text(name) for name in (*_VALUES, *_CALLER, *_JUDGE)]


def _embedded(name: str) -> str:
    text = _module_text(name)
    # Under flat names of their own, so that an installed Faultbook plays no part.
    text = re.sub(r"from faultbook(?:\.\w+)*\.worker import (.+)", _module_imports, text)
    text = re.sub(r"from faultbook(?:\.\w+)*\.(\w+) import", r"from _exported_\1 import", text)
    return f"('_exported_{name.rpartition('.')[2]}', {literal(text)})"


def _module_imports(found: re.Match[str]) -> str:
    return "import " + ", ".join(f"_exported_{name} as {name}" for name in found[1].split(", "))


@cache
def _machinery() -> str:
    values, caller, judge = (
        ",\n".join(map(_embedded, names)) for names in (_VALUES, _CALLER, _JUDGE)
    )
    return (
        "\n# The rest is the same in every program.\n"
        f"VALUES = [{values}]\n"
        f"CALLER = [*VALUES, {caller}]\nJUDGE = [*VALUES, {judge}]\n{_TAIL}"
    )


def _check(case: Case, seen: Observation, iterators: Mapping[str, frozenset[str]]) -> ExportedCheck:
    check = seen.check
    # Measured limits would make the bytes differ, so only a check known to hang gets the short one.
    seconds = FLOOR_SECONDS if seen.outcome.kind == "timeout" else REPAIR_SECONDS
    tolerance = tolerance_document(check.tolerance)
    allowed, payload = iterators.get(check.label), check.action.payload()
    written = {
        "check": check.label,
        "driver": check.action.driver,
        "call": pickle.loads(payload) if isinstance(payload, bytes) else payload,
        "demands": encode(check.expectation.demands()),
        **({} if allowed is None else {"iterators": sorted(allowed)}),
        **({"tolerance": tolerance} if tolerance else {}),
        "seconds": case.limits.seconds or seconds,
    }
    return cast(ExportedCheck, written)


def _setup(project: Project, case: Case, loaded: Program, files: Collection[str]) -> ExportedSetup:
    imports = plan_imports(project, loaded, declared_roots(project))
    tops = {name.partition(".")[0] for name, _ in imports.preload} - sys.stdlib_module_names
    return {
        "entry": loaded.entry,
        "file": loaded.path,
        "module": imports.module,
        "files": sorted(set(files) - set(loaded.files)),
        "roots": [root for root in imports.roots if root == "." or _within(root, loaded, files)],
        "beside": list(imports.beside),
        "local": sorted(imports.local),
        "libraries": list(imports.preload),
        "required": sorted(filter(find_spec, tops)),
        "load_seconds": max(REPAIR_SECONDS, case.limits.seconds or 0),
        "memory_mb": case.limits.memory_mb or DEFAULT_MEMORY_MB,
    }


def _within(folder: str, loaded: Program, files: Collection[str]) -> bool:
    return any(path.startswith(f"{folder}/") for path in [*files, *loaded.files])


def _changed(path: str, data: bytes) -> str:
    try:
        return f"    {path!r}: ({literal(data.decode())}, 'utf-8'),\n"
    except UnicodeDecodeError:  # Python with a coding line
        return f"    {path!r}: ({literal(data.decode('latin-1'))}, 'latin-1'),\n"


def program_texts(
    project: Project,
    case: Case,
    name: str,
    builds: tuple[Build, Build],
    runs: Sequence[tuple[int, Run]],
    files: Collection[str],
    iterators: Mapping[str, frozenset[str]],
) -> dict[int, str]:
    """By variant. `builds` are the implementation's and the repair's; `files` lie beside them."""
    loaded = program(*builds, case.contract.entry, project.read)
    # Without `like`, so that it loads the libraries of its own source, not the repair's.
    own = Program(loaded.entry, loaded.source, loaded.path, loaded.files)
    own = with_tests(own, [seen.check for _, run in runs for seen in run.observations])
    setup = "".join(f"    {k!r}: {v!r},\n" for k, v in _setup(project, case, own, files).items())
    changed = "".join(_changed(*pair) for pair in sorted(loaded.files.items()))
    code = (
        f"SOURCE = {None if loaded.source is None else literal(loaded.source)}\n\n"
        f"# Project files that this implementation replaces.\nCHANGED = {{\n{changed}}}\n"
    )
    texts = {}
    for number, run in runs:
        checks = "".join(f"    {_check(case, seen, iterators)!r},\n" for seen in run.observations)
        texts[number] = (
            f"{_HEAD}\nCASE = {case.id!r}\nIMPLEMENTATION = {name!r}\nVARIANT = {number}\n\n"
            f"{code}\nCHECKS = [\n{checks}]\n\nSETUP = {{\n{setup}}}\n{_machinery()}"
        )
    return texts

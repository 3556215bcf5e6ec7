"""Named mutants, controls and accepted equivalents: the files in `mutants/`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from faultbook.records import parts, tags
from faultbook.records.model import Implementation, Limits, Reader
from faultbook.records.nodes import Node


@dataclass(frozen=True)
class NamedMutant:
    implementation: Implementation
    survives: bool = False


@dataclass(frozen=True)
class Equivalent:
    reason: str
    path: str
    line: int


@dataclass(frozen=True)
class MutantSet:
    path: str
    file: str
    tests: tuple[str, ...]
    mutants: Mapping[str, NamedMutant]
    equivalent: Mapping[str, Equivalent]
    limits: Limits
    tests_line: int | None = None
    findings: Mapping[str, Equivalent] = field(default_factory=dict)
    """Those of `review` that are accepted."""


def load_mutant_set(path: str, read: Reader) -> MutantSet:
    document = parts.read_document(path, read)
    what = "a file of named mutants"
    parts.check_format(document, what)
    optional = ["tests", "mutants", "equivalent", "findings", "limits"]
    fields = document.fields(what, ["format", "file"], optional)
    given = parts.present(fields)
    tests = given["tests"].entries("tests") if "tests" in given else []
    mutants = given["mutants"].named("mutants") if "mutants" in given else {}

    def accepted(what: str) -> dict[str, Equivalent]:
        return {
            name: Equivalent(parts.words(node, f"the reason for {name}"), path, key.line)
            for name, (key, node) in (given[what].named(what) if what in given else {}).items()
        }

    return MutantSet(
        path,
        parts.clean_path(parts.project_path(fields["file"], "file")),
        tuple(parts.clean_path(parts.project_path(test, "a test path")) for test in tests),
        {
            name: _mutant(parts.words(key, "a name"), key, node)
            for name, (key, node) in mutants.items()
        },
        accepted("equivalent"),
        parts.read_limits(given.get("limits")),
        tests[0].line if tests else None,
        accepted("findings"),
    )


def _mutant(name: str, key: Node, node: Node) -> NamedMutant:
    what = f'the mutant "{name}"'
    fields = node.fields(what, ["edits"], ["why", "caught_by", "survives", "raises"])
    given = parts.present(fields)
    survives = tags.flag(given.get("survives"), "survives")
    names = given["caught_by"].entries("caught_by") if "caught_by" in given else []
    if survives and names:
        key.fail(f"{what} can't both survive and be caught.")
    implementation = Implementation(
        name,
        edits=parts.read_edits(fields["edits"], what),
        why=parts.optional(fields, "why"),
        caught_by=tuple(parts.words(label, "a name in caught_by") for label in names),
        raises=parts.exception_name(given["raises"]) if "raises" in given else None,
        line=key.line,
    )
    return NamedMutant(implementation, survives)

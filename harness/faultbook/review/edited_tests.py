"""What a change does to the tests: which it brings, and which may catch less than before."""

import ast
import contextlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from faultbook.authoring.carrying.scopes import bound
from faultbook.execution.workspace.layout import is_test_module
from faultbook.review.definitions import Definition, Module, extent
from faultbook.review.diff import words
from faultbook.vcs.changes import Changes

_SKIPPING = re.compile(r"skip|xfail|expectedFailure|__test__|pytestmark")


def is_test_function(definition: Definition) -> bool:
    return definition.is_function and definition.own_name.startswith("test")


def pytest_id(test: Definition) -> str:
    return f"{test.path}::{test.name.replace('.', '::')}"


def parsed(path: str, source: str) -> Module:
    """Empty if it does not parse: running it reports that."""
    with contextlib.suppress(SyntaxError, ValueError, RecursionError):
        return Module(path, source)
    return Module(path, "")


def _by_name(module: Module) -> dict[str, Definition]:
    """The last one of a name counts, as in Python."""
    return {definition.name: definition for definition in module.definitions}


class EditedTests:
    def __init__(self, changes: Changes) -> None:
        paths = sorted(filter(is_test_module, changes.paths))
        self.modules = [(parsed(x, changes.before(x)), parsed(x, changes.now(x))) for x in paths]
        self.new: list[Definition] = []
        """Those that it adds or edits."""
        for old, new in self.modules:
            known = {definition.text for definition in old.definitions}
            tests = filter(is_test_function, _by_name(new).values())
            self.new += [test for test in tests if test.text not in known]
        self.weakened = [test for pair in self.modules for test in self._weakened(*pair)]
        """As the base has them."""

    def _weakened(self, old: Module, new: Module) -> Iterator[Definition]:
        later = _by_name(new)
        lost = [x for x in _by_name(old).values() if not _is_kept(x, later.get(x.name))]
        helpers = {x.own_name for x in lost if not is_test_function(x)}
        arrived = {test.code for test in self.new}
        is_skipped = _skips(new) > _skips(old)
        for test in filter(is_test_function, _by_name(old).values()):
            is_lost = test in lost and (test.name in later or test.code not in arrived)
            uses = {*test.name.split("."), *re.findall(r"\w+", test.text)}
            if is_lost or is_skipped or not helpers.isdisjoint(uses):
                yield test


def _skips(module: Module) -> int:
    """Outside the tests themselves, where it holds for many."""
    others = (x.text for x in module.definitions if not is_test_function(x))
    return len(_SKIPPING.findall("\n".join(others))) + module.source.count("__test__")


def _is_kept(old: Definition, new: Definition | None) -> bool:
    """Whether the new one at most asks for more."""
    if not new or old.text == new.text or old.code == new.code:
        return new is not None
    if len(_SKIPPING.findall(new.text)) > len(_SKIPPING.findall(old.text)):
        return False
    (header, *body), (new_header, *new_body) = old.clauses, new.clauses
    has_all_rows = Counter(words(header.tokens)) <= Counter(words(new_header.tokens))
    steps = [(clause.place, clause.tokens) for clause in body]
    kept = [
        (clause.place, clause.tokens)
        for clause in new_body
        if not isinstance(clause.node, ast.Assert) or (clause.place, clause.tokens) in steps
    ]
    return has_all_rows and kept[: len(steps)] == steps


def standing_alone(module: Module, name: str) -> str | None:
    """The source of the test of that name, with all that it needs of its module."""
    test = next((x for x in module.definitions if x.is_function and x.own_name == name), None)
    if not test:
        return None
    others = [x for x in module.definitions if is_test_function(x) and x is not test]
    dropped = {line for other in others for line in other.lines}

    def text(statement: Any) -> str:
        rows = (module.rows[line - 1] for line in extent(statement) if line not in dropped)
        return re.sub(r"\n{3,}", "\n\n", "\n".join(rows)).rstrip()

    def is_class_of_tests(statement: ast.stmt) -> bool:
        return any(module.tree.parents[other.node] is statement for other in others)

    statements = module.tree.module.body
    kept = {[*module.tree.lineage(test.node)][-2]}
    while more := {
        statement
        for statement in set(statements) - kept
        if not is_class_of_tests(statement) and bound(statement) & _names(map(text, kept))
    }:
        kept |= more
    parts = [(isinstance(x, ast.Import | ast.ImportFrom), text(x)) for x in statements if x in kept]
    imports = "\n".join(code for is_import, code in parts if is_import)
    return "\n\n\n".join(filter(None, [imports, *(code for x, code in parts if not x)])) + "\n"


def _names(texts: Iterable[str]) -> set[str]:
    return set(re.findall(r"\w+", " ".join(texts)))

"""What a change does to the tests: which it brings, and which may catch less than before."""

import ast
import contextlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from faultbook.execution.workspace.layout import is_test_module
from faultbook.execution.workspace.tree import is_test, project_files
from faultbook.history.fixes.regressions import file_of, function_of
from faultbook.history.review.comparison import ProjectAtBase
from faultbook.history.review.definitions import Definition, Module, extent
from faultbook.history.review.diff import words
from faultbook.records.builds import is_python
from faultbook.syntax.merge import trees
from faultbook.syntax.merge.scopes import bound
from faultbook.syntax.parsing import last_name
from faultbook.vcs.changes import Changes, text_or_empty

_SKIPPING = re.compile(r"skip|xfail|expectedFailure|__test__|pytestmark")
_WORD = re.compile(r"\w+")


def is_test_function(definition: Definition) -> bool:
    """A fixture may have such a name too, as in `test_client`."""
    is_named_so = definition.is_function and definition.own_name.startswith("test")
    return is_named_so and "fixture" not in map(last_name, definition.node.decorator_list)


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
    def __init__(self, changes: Changes, at_base: ProjectAtBase) -> None:
        self._at_base = at_base
        paths = sorted(path for path in changes.paths if is_test(path) and path.endswith(".py"))
        self.modules = [(parsed(x, changes.before(x)), parsed(x, changes.now(x))) for x in paths]
        self.new: list[Definition] = []
        """Those that it adds or edits."""
        for old, new in self.modules:
            known = {definition.text for definition in old.definitions}
            tests = filter(is_test_function, _by_name(new).values())
            self.new += [test for test in tests if test.text not in known]
        self.weakened = [test for pair in self.modules for test in self._weakened(*pair)]
        """Those that it removes, skips or edits, as the base has them."""
        users = [test for pair in self.modules for test in _users_of_own_helpers(*pair)]
        others = {pytest_id(test): test for test in (*users, *self._users_of_shared_helpers())}
        own = set(map(pytest_id, self.weakened))
        self.dependent = [test for name, test in others.items() if name not in own]
        """The others that may catch less, since a helper of theirs has changed."""

    def _weakened(self, old: Module, new: Module) -> Iterator[Definition]:
        later, lost = _by_name(new), _lost(old, new)
        arrived = {test.code for test in self.new}
        is_skipped = _skips(new) > _skips(old)
        for test in _tests(old):
            if is_skipped or (test in lost and (test.name in later or test.code not in arrived)):
                yield test

    def _users_of_shared_helpers(self) -> Iterator[Definition]:
        """Such as a fixture in `conftest.py`, or a file of data."""
        shared = [(old, new) for old, new in self.modules if not is_test_module(old.path)]
        names = {name for old, new in shared for name in _helper_names(_lost(old, new))}
        data = (path for path in self._at_base.files if is_test(path) and not is_python(path))
        names |= {max(_WORD.findall(PurePosixPath(path).stem) or [""], key=len) for path in data}
        if not names:
            return
        helpers = [parsed(x, text) for x, text in self._sources.items() if not is_test_module(x)]
        names = _with_their_users(names, helpers)
        for path, text in self._sources.items():
            if not names.isdisjoint(_WORD.findall(text)):
                module = parsed(path, text)
                own = _with_their_users(names, [module])
                yield from (test for test in _tests(module) if not own.isdisjoint(_words(test)))

    @cached_property
    def _sources(self) -> dict[str, str]:
        """The base's, of all that lies among the tests."""
        paths = sorted({*project_files(self._at_base), *self._at_base.files})
        wanted = (path for path in paths if is_test(path) and is_python(path))
        return {path: text_or_empty(path, self._at_base.read) for path in wanted}

    def at_base(self, tests: Sequence[str]) -> list[Definition]:
        """By pytest's ids. One that its file does not define is inherited from another."""
        wanted: dict[str, set[str]] = {}
        for test in tests:
            file, name = file_of(test), function_of(test)
            heading = f"def {name}("
            homes = (path for path, text in self._sources.items() if heading in text)
            for path in [file] if heading in text_or_empty(file, self._at_base.read) else homes:
                wanted.setdefault(path, set()).add(name)
        modules = (parsed(path, text_or_empty(path, self._at_base.read)) for path in wanted)
        return [test for x in modules for test in _tests(x) if test.own_name in wanted[x.path]]


def _users_of_own_helpers(old: Module, new: Module) -> list[Definition]:
    helpers = _with_their_users(_helper_names(_lost(old, new)), [old])
    return [test for test in _tests(old) if helpers and not helpers.isdisjoint(_words(test))]


def _tests(module: Module) -> list[Definition]:
    return list(filter(is_test_function, _by_name(module).values()))


def _words(definition: Definition) -> set[str]:
    """With the names of the classes that it is in."""
    return {*definition.name.split("."), *_WORD.findall(definition.text)}


def _lost(old: Module, new: Module) -> list[Definition]:
    later = _by_name(new)
    return [x for x in _by_name(old).values() if not _is_kept(x, later.get(x.name))]


def _helper_names(definitions: Iterable[Definition]) -> set[str]:
    """The names by which a test would use those that are not tests themselves."""
    names = set()
    for helper in (x for x in definitions if not is_test_function(x)):
        owner = helper.name.partition(".")[0]
        is_among_tests = any(x.name.startswith(f"{owner}.") for x in _tests(helper.module))
        # A test does not name its set-up, nor each member of a class that it uses.
        is_named = is_among_tests and not helper.own_name.lower().startswith(("setup", "teardown"))
        names.add(helper.own_name if is_named else owner)
    return names - {""}


def _with_their_users(names: set[str], modules: Sequence[Module]) -> set[str]:
    """And those of the helpers that use them, however indirectly."""
    helpers = [x for module in modules for x in module.definitions] if names else []
    while more := _helper_names(x for x in helpers if not names.isdisjoint(_words(x))) - names:
        names = names | more
    return names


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
    code = [text(x) for x in statements if x in kept and not isinstance(x, trees.Import)]
    used = _names(code)
    imports = [_cut_down(x, used) for x in statements if x in kept and isinstance(x, trees.Import)]
    return "\n\n\n".join(filter(None, ["\n".join(filter(None, imports)), *code])) + "\n"


def _cut_down(statement: trees.Import, used: set[str]) -> str:
    aliases = [alias for alias in statement.names if bound(alias) & used]
    return ast.unparse(trees.changed(statement, names=aliases)) if aliases else ""


def _names(texts: Iterable[str]) -> set[str]:
    return set(_WORD.findall(" ".join(texts)))

"""A repair and its failure, taken from two files or from a commit."""

import ast
import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from faultbook.authoring.clues import find_function, parse
from faultbook.authoring.differences import edits_between, same_code
from faultbook.errors import InputError
from faultbook.execution.history import Commit, read_commit
from faultbook.execution.imports import declared_roots, locate
from faultbook.execution.tree import project_files
from faultbook.records.builds import BuildError, build, is_python, read_text
from faultbook.records.edits import StaleEdit, apply_edit
from faultbook.records.model import Edit, Implementation
from faultbook.records.project import Project

_MAX_EDITS = 4
_PROSE = (".md", ".rst", ".toml", ".cfg", ".lock")
_PROBE = '''

def {name}(*args, **kwargs):
    """The result, and the arguments as the call leaves them."""
    return {{"result": {entry}(*args, **kwargs), "arguments": [*args, *kwargs.values()]}}


{name}.__wrapped__ = {entry}
'''


@dataclass(frozen=True)
class Pair:
    repair: Implementation
    failure: Implementation
    entry: str
    family: str
    title: str | None = None
    commit: str | None = None
    tests: Sequence[str] = ()
    """Texts that may show calls of the entry."""
    notes: Sequence[str] = ()


def _failure(repair: str, failure: str) -> Implementation:
    """Edits show the bug and follow live code, so they are used where they are few and exact."""
    edits = edits_between(repair, failure)
    if edits and len(edits) <= _MAX_EDITS:
        text = repair
        with contextlib.suppress(StaleEdit):
            for edit in edits:
                text = apply_edit(text, edit, python=True)
        if text == failure:
            return Implementation("failure", edits=edits)
    return Implementation("failure", failure)


def _inline(repair: str, failure: str, entry: str, family: str) -> Pair:
    return Pair(Implementation("repair", repair), _failure(repair, failure), entry, family)


def from_files(project: Project, repair: str, failure: str, entry: str, *, inline: bool) -> Pair:
    """A repair inside the project stays live code, unless `inline`."""
    try:
        fixed, broken = (
            read_text(each, lambda path: Path(path).read_bytes(), python=True)
            for each in (repair, failure)
        )
    except BuildError as error:
        raise InputError(str(error)) from None
    pair = _inline(fixed, broken, entry, Path(repair).stem)
    if not inline and is_python(repair):
        with contextlib.suppress(InputError):
            return replace(pair, repair=Implementation("repair", file=project.relative(repair)))
    if ":" in entry:
        raise InputError(f'the probe "{entry}" needs a repair that is live code in the project.')
    return pair


def observing_arguments(pair: Pair, repair: str, failure: str) -> Pair:
    """For code that works in place: copies of both texts, with an entry that shows the effect."""
    name = f"{pair.entry.replace('.', '_')}_in_place"
    probe = _PROBE.format(name=name, entry=pair.entry)
    copies = _inline(repair.rstrip() + "\n" + probe, failure.rstrip() + "\n" + probe, name, "")
    note = (
        f"{pair.entry} changes its arguments, so the record holds a copy of the code, with the "
        f"entry {name} that returns them."
    )
    notes = [*pair.notes, note]
    return replace(pair, repair=copies.repair, failure=copies.failure, entry=name, notes=notes)


def _is_test(path: str) -> bool:
    file = PurePosixPath(path)
    named = file.name.startswith("test_") or file.name.endswith(("_test.py", "conftest.py"))
    return named or bool({"test", "tests"} & set(file.parts[:-1]))


def _live_text(project: Project, path: str) -> str:
    try:
        return read_text(path, project.read, python=is_python(path))
    except BuildError:
        return ""


def _home(project: Project, entry: str, changed: Sequence[str], commit: Commit) -> str:
    """The file that defines the entry: one that the commit changed, if there is such a one."""
    module, _, name = entry.rpartition(":")
    roots = declared_roots(project)
    everything = [p for p in project_files(project, "") if p.endswith(".py") and not _is_test(p)]
    if module:
        named = [p for p in (*changed, *everything) if locate(project, p, roots)[0] == module]
        if named:
            return named[0]
        raise InputError(f'the project has no module "{module}".')
    homes = [p for p in changed if is_python(p) and _defines(commit.text(commit.id, p), name)]
    homes = homes or [p for p in everything if _defines(_live_text(project, p), name)]
    if not homes:
        raise InputError(f'no file of the project defines the entry "{entry}".')
    if len(homes) > 1:
        options = " or ".join(f"{locate(project, p, roots)[0]}:{entry}" for p in homes[:5])
        raise InputError(f'{len(homes)} files define "{entry}". Give the entry as {options}.')
    return homes[0]


def _defines(source: str, name: str) -> bool:
    if name.partition(".")[0] not in source:
        return False
    tree = parse(source)
    assigned = (t for node in tree.body if isinstance(node, ast.Assign) for t in node.targets)
    return bool(find_function(tree, name)) or name in map(ast.unparse, assigned)


def from_commit(project: Project, revision: str, entry: str) -> Pair:
    """The live code is the repair, and the failure undoes the commit."""
    commit = read_commit(project, revision)
    texts, tests = {}, []
    for path, earlier in commit.changed.items():
        with contextlib.suppress(BuildError, InputError):  # a binary file, or a submodule
            after = commit.text(commit.id, path)
            if _is_test(path):
                tests.append(after)
            elif earlier and not path.endswith(_PROSE):
                before = commit.text(commit.parent, earlier)
                if not (same_code(before, after) if is_python(path) else before == after):
                    texts[path] = before, after
    if not texts:
        raise InputError(f"{commit.id[:10]} changes no code of this project, tests aside.")
    home = _home(project, entry, list(texts), commit)
    # The entry reaches Python files anywhere, but data only beside it or if it names the file.
    source = _live_text(project, home)
    texts = {
        path: each
        for path, each in texts.items()
        if is_python(path)
        or PurePosixPath(path).name in source
        or (PurePosixPath(path).is_relative_to(PurePosixPath(home).parent) and "/" in home)
    }
    main = home if home in texts else next((p for p in texts if is_python(p)), home)
    name = entry.rpartition(":")[2]
    if main != home:
        name = f"{locate(project, home, declared_roots(project))[0]}:{name}"
    pair = Pair(
        Implementation("repair", file=main),
        Implementation("failure", edits=_undoing(texts, main)),
        name,
        PurePosixPath(main).stem,
        commit.subject or None,
        commit.id,
        tests,
    )
    try:
        if pair.failure.edits and build(pair.failure, pair.repair, project.read):
            return pair
        reason = "its changes can't be written as edits."
    except BuildError as error:
        reason = str(error)
    if list(texts) != [home]:
        raise InputError(
            f"{commit.id[:10]} can't be undone in the working tree: {reason}\n"
            "Check out a revision that still holds the fix as it was made."
        )
    return _moved_on(pair, *texts[home], source)


def _undoing(texts: dict[str, tuple[str, str]], main: str) -> tuple[Edit, ...]:
    edits: list[Edit] = []
    for path, (before, after) in texts.items():
        found = edits_between(after, before, None if path == main else path)
        if found is None:
            return ()
        edits += found
    return tuple(edits)


def _moved_on(pair: Pair, before: str, after: str, live: str) -> Pair:
    """The file is no longer as the commit left it, so whole texts take the place of edits."""
    path = pair.repair.file
    relative = any(isinstance(n, ast.ImportFrom) and n.level for n in ast.walk(parse(after)))
    if live == after or (relative and live and not same_code(live, before)):
        note = f"the failure is the whole of {path} as it was before the commit."
        return replace(pair, failure=Implementation("failure", before), notes=[note])
    copies = _inline(after, before, pair.entry, pair.family)
    note = f"{path} no longer holds the fix as it was made, so the record holds a copy of it."
    return replace(pair, repair=copies.repair, failure=copies.failure, notes=[note])

"""A repair and its failure, taken from a bug-fix commit."""

import ast
import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from faultbook.authoring.new import reaching
from faultbook.authoring.new.pairs import Pair, inline_pair
from faultbook.errors import InputError
from faultbook.execution.workspace.imports import declared_roots, locate
from faultbook.execution.workspace.tree import is_test, project_files
from faultbook.history.carry import FileChange, Lost
from faultbook.history.fixes.fix import Fix, PutBack, put_back, read_fix
from faultbook.records.builds import is_python
from faultbook.records.model import Edit
from faultbook.records.project import Project
from faultbook.search.inputs.hints import Hints
from faultbook.syntax.differences import Hunk, applied, edits_between, hunks, patched
from faultbook.syntax.parsing import find_function, parse
from faultbook.vcs.changes import text_or_empty
from faultbook.vcs.history import Commit
from faultbook.vcs.lineage import Lineage

_MAX_ENTRIES = 4

ChangedTexts = Mapping[str, tuple[str, str]]
"""Each file's text before the commit and after it."""


def _home(project: Project, entry: str, changed: Sequence[str], commit: Commit) -> str:
    """The file that defines the entry: one that the commit changed, if there is such a one."""
    module, _, name = entry.rpartition(":")
    roots = declared_roots(project)
    everything = [p for p in project_files(project, "") if p.endswith(".py") and not is_test(p)]
    if module:
        named = [p for p in (*changed, *everything) if locate(project, p, roots)[0] == module]
        if named:
            return named[0]
        raise InputError(f'the project has no module "{module}".')
    homes = [p for p in changed if is_python(p) and _defines(commit.revision.text(p), name)]
    homes = homes or [p for p in everything if _defines(text_or_empty(p, project.read), name)]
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
    in_class = name.partition(".")[0] in Hints(tree).classes
    return in_class or bool(find_function(tree, name)) or name in map(ast.unparse, assigned)


def _reached(project: Project, home: str, changed: Iterable[str]) -> set[str]:
    """The files that the entry's module names, directly or through other modules.

    Any mention of a file's name counts, since data files and late imports are named in strings.
    """
    modules = [p for p in project_files(project, "") if is_python(p) and not is_test(p)]
    unseen = {*modules, *changed} - {home}
    reached, due = {home}, [home]
    while due:
        path = due.pop()
        source = text_or_empty(path, project.read) if is_python(path) else ""
        words = set(re.findall(r"[\w-]+", source))
        package = {(folder / "__init__.py").as_posix() for folder in PurePosixPath(path).parents}
        named = {module for module in unseen if _name(module) in words or module in package}
        unseen -= named
        reached |= named
        due += named
    return reached


def _within_reach(project: Project, home: str, changes: ChangedTexts, entry: str) -> ChangedTexts:
    """The changes that can bear on the entry. Undoing others would only make the record brittle."""
    reached = _reached(project, home, changes)
    read = {entry.rpartition(":")[2]}
    for path in filter(is_python, reached):
        for source in (text_or_empty(path, project.read), *changes.get(path, ())):
            read.update(_names_read(source))
    near = [path for path in changes if path in reached]
    kept = {path: changes[path] for path in near if not is_python(path)}
    for path in filter(is_python, near):
        before, after = changes[path]
        if undone := [hunk for hunk in hunks(after, before) if not _is_idle(after, hunk, read)]:
            kept[path] = patched(after, undone), after
    return kept


def _names_read(source: str) -> Iterator[str]:
    for node in ast.walk(parse(source)):
        match node:
            case ast.Name(name, ast.Load()) | ast.Attribute(_, name) | ast.Constant(str(name)):
                yield name
            case ast.alias(name, str()):
                yield name


def _is_idle(text: str, hunk: Hunk, read: set[str]) -> bool:
    """Whether it only sets a constant that no code reads, such as the version.

    An edit that undid it would go stale at the next release.
    """
    start, end, new = hunk
    sides = ("\n".join(lines) for lines in (text.split("\n")[start:end], new))
    match [parse(side).body for side in sides]:
        case [
            [ast.Assign([ast.Name(one)], ast.Constant() | ast.Tuple())],
            [ast.Assign([ast.Name(other)])],
        ]:
            return one == other and one not in read and one != "__all__"
    return False


def _name(path: str) -> str:
    file = PurePosixPath(path)
    return file.parent.name if file.stem == "__init__" else file.name.partition(".")[0]


def _pair(project: Project, fix: Fix, bug: PutBack, home: str, name: str) -> Pair:
    module = locate(project, home, declared_roots(project))[0]
    return Pair(
        bug.repair,
        bug.failure,
        name if bug.path == home else f"{module}:{name}",
        PurePosixPath(bug.path).stem,
        fix.commit.heading.title or None,
        fix.id,
        [change.base for change in fix.tests],
    )


def changed_entries(project: Project, fix: Fix, bug: PutBack) -> list[Pair]:
    """A pair for each function or method through which the change may show."""
    found = reaching.entries(project, bug)[:_MAX_ENTRIES]
    return [_pair(project, fix, bug, path, name) for path, name in found]


def from_commit(project: Project, revision: str, entry: str, *, inline: bool = False) -> Pair:
    """The live code is the repair, and the failure undoes the commit."""
    fix = read_fix(project, revision)
    changes: ChangedTexts = {change.path: (change.changed, change.base) for change in fix.code}
    if not changes:
        raise InputError(f"{fix.id[:10]} changes no code of this project, tests aside.")
    lineage, name = Lineage(project), entry.rpartition(":")[2]
    home = _home(project, entry, list(changes), fix.commit)
    home_today = lineage.today(home, fix.id) or home
    if home_today == home:
        changes = _within_reach(project, home, changes, entry) or changes
    if inline:
        return _copy(fix, changes, home, name)
    untouched = all(text_or_empty(x, project.read) == after for x, (_, after) in changes.items())
    undoing = [FileChange(path, after, before) for path, (before, after) in changes.items()]
    bug = None
    if not untouched:
        with contextlib.suppress(Lost):
            bug = put_back(undoing, lineage, fix.id)
    bug = bug or _undone_by_lines(project, fix, changes, home)
    note = "the fixed lines have changed since, so the failure undoes that too."
    return replace(_pair(project, fix, bug, home_today, name), notes=[note] if bug.forced else [])


def _copy(fix: Fix, changes: ChangedTexts, home: str, name: str) -> Pair:
    if list(changes) != [home] or _imports_relatively(*changes[home]):
        raise InputError("--inline needs a fix to one file, which has no relative import.")
    before, after = changes[home]
    pair = inline_pair(after, before, name, PurePosixPath(home).stem)
    tests = [change.base for change in fix.tests]
    return replace(pair, title=fix.commit.heading.title or None, commit=fix.id, tests=tests)


def _undone_by_lines(project: Project, fix: Fix, changes: ChangedTexts, home: str) -> PutBack:
    """For a fresh fix, and for one outside the functions, such as to an import or to data."""
    # The repair's file is the one that is searched and mutated, so it had better hold functions.
    modules = sorted(filter(is_python, changes), key=lambda path: "def " not in changes[path][1])
    main = home if home in changes or not modules else modules[0]
    edits: list[Edit] = []
    forced = False
    for path, (before, after) in changes.items():
        live, file = text_or_empty(path, project.read), None if path == main else path
        undoing = edits_between(after, before, file)
        if not undoing or applied(undoing, live, python=is_python(path)) is None:
            undoing, forced = edits_between(live, before, file) if live else None, True
        if not undoing:
            raise InputError(
                f"{fix.id[:10]} can't be undone here, as this file does not hold the fix. Check "
                "out a revision that has it.",
                path,
            )
        edits += undoing
    return PutBack(main, tuple(edits), forced, ())


def _imports_relatively(*sources: str) -> bool:
    nodes = (node for source in sources for node in ast.walk(parse(source)))
    return any(isinstance(node, ast.ImportFrom) and node.level for node in nodes)

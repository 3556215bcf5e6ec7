"""Where the search starts: the suite's tests and the docstrings' examples, likeliest first."""

import ast
import contextlib
import doctest
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import PurePosixPath

from faultbook.execution.runner import Runner
from faultbook.execution.workspace.imports import declared_roots, locate
from faultbook.execution.workspace.layout import is_test_module
from faultbook.execution.workspace.tree import project_files
from faultbook.records.builds import BuildError, read_text
from faultbook.records.project import Project
from faultbook.search.scripts.assertions import slices
from faultbook.search.scripts.language import Script, qualified
from faultbook.search.scripts.modules import ImportedName, Module, Test
from faultbook.search.scripts.reading import Fixture, TestReader, returned
from faultbook.search.scripts.versions import Target
from faultbook.search.syntax import Definition, free_names, parameters_of
from faultbook.secrets.masking import holds_secret
from faultbook.syntax.parsing import parse

_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_NAME_WEIGHT = 3  # A test that is named after the code says more than one that uses the word.
_ARGUMENTS_A_KEYWORD = 12
_LONGEST_ARGUMENT = 80
_LONGEST_SCRIPT = 8000  # Characters. Nobody would merge what is left of a longer one.


def test_files(project: Project, targets: Sequence[str]) -> list[str]:
    files: list[str] = []
    for target in (test.partition("::")[0] for test in targets):
        if (project.root / target).is_dir():
            below = project_files(project, "" if target in ("", ".") else f"{target}/")
            files += sorted(filter(is_test_module, below))
        else:
            files.append(target)
    return list(dict.fromkeys(files))


def packages_of(project: Project, modules: Mapping[str, str]) -> tuple[str, ...]:
    """The top-level names under which the tests may import these, which go by their paths."""
    roots, names = declared_roots(project), set()
    for path, module in modules.items():
        _, base, _ = locate(project, path, roots)
        stem = PurePosixPath(path).with_suffix("")
        names |= {module.partition(".")[0], stem.parts[0], stem.relative_to(base).parts[0]}
    return tuple(sorted(names))


def _words(text: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(text)}


class Seeds:
    """The tests of some files. All is read from their text, and nothing runs."""

    def __init__(self, runner: Runner, targets: Sequence[str]) -> None:
        self._runner = runner
        self._modules: dict[str, Module] = {}
        self._imported: set[str] = set()
        modules = list(map(self._module, test_files(runner.project, targets)))
        imports = (x for module in modules for x in module.spellings.values())
        self._imported = {name.partition(".")[0] for name, _, _ in imports}
        self._tests = [test for module in modules for test in module.tests()]
        self._test_words = [
            (_words(test.id), _words(test.module.text_of(test.function))) for test in self._tests
        ]

    def module_name(self, path: str) -> str:
        """As the tests have it: a folder on the search path may have a stray `__init__.py`."""
        roots = declared_roots(self._runner.project)
        name = locate(self._runner.project, path, roots)[0]
        top, _, rest = name.partition(".")
        is_stray = top in ("src", *roots) and top not in self._imported
        return rest if is_stray and rest.partition(".")[0] in self._imported - {""} else name

    def _module(self, path: str) -> Module:
        if path not in self._modules:
            project, text = self._runner.project, ""
            with contextlib.suppress(BuildError):  # pytest says what is wrong with it
                if path.endswith(".py") and (project.root / path).is_file():
                    text = read_text(path, self._runner.read, python=True)
            self._modules[path] = Module(path, self.module_name(path) if text else "", text)
        return self._modules[path]

    def _fixtures(self, folders: Iterable[PurePosixPath]) -> dict[str, Fixture]:
        """Of the conftest.py files in these, the outermost first."""
        modules = (self._module(str(folder / "conftest.py")) for folder in folders)
        return {name: (module, x) for module in modules for name, x in module.fixtures.items()}

    def scripts(self, targets: Sequence[Target], destination: str) -> Iterator[list[Script]]:
        """Those of each test in turn, as they would run in the file `destination`."""
        seen_from = PurePosixPath(destination).parents
        shared = self._fixtures(reversed(seen_from))
        for test in self._ranked(targets):
            folders = reversed(PurePosixPath(test.module.path).parents)
            own = self._fixtures(folder for folder in folders if folder not in seen_from)
            own |= {name: (test.module, x) for name, x in test.module.fixtures.items()}
            # A test may be any Python, and one that can't be read as a script is passed over.
            with contextlib.suppress(SyntaxError, LookupError, ValueError, RecursionError):
                yield _fit(TestReader(test, shared, own).scripts())

    def _ranked(self, targets: Sequence[Target]) -> list[Test]:
        """By the words that they share with the changes, each weighted by how rare it is."""
        units = {unit for target in targets for unit in target.units}
        names = [f"{PurePosixPath(path).stem} {x.owner} {x.function}" for path, x in units]
        texts = [f"{target.words} {target.values}" for target in targets]
        weights = dict.fromkeys(_words(" ".join(texts)), 1)
        weights |= dict.fromkeys(_words(" ".join(names)), _NAME_WEIGHT)
        counts = Counter(word for name, body in self._test_words for word in name | body)
        rarity = {
            x: weights[x] * math.log(len(self._tests) / counts[x]) for x in weights if counts[x]
        }

        def score(number: int) -> float:
            name, body = self._test_words[number]
            return sum(
                rarity[x] * (_NAME_WEIGHT if x in name else x in body) for x in sorted(rarity)
            )

        return [self._tests[x] for x in sorted(range(len(self._tests)), key=score, reverse=True)]

    def examples(self, path: str) -> list[Script]:
        """Those in the docstrings of a source."""
        module = self._module(path)
        top, found = module.name.partition(".")[0], []
        nodes = (node for part in module.body for node in ast.walk(part))
        for node in (node for node in nodes if isinstance(node, Definition)):
            with contextlib.suppress(ValueError):
                examples = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
                body = [(x, bool(y.want)) for y in examples for x in parse(y.source).body]
                found += _example_scripts(module, top, body)
        return _fit(found)

    def recipes(self, destination: str) -> dict[str, str]:
        """By fixture, the one call that makes its value. The search may give that other options."""
        shared = self._fixtures(reversed(PurePosixPath(destination).parents))
        return {
            name: module.expression(value)
            for name, (module, fixture) in shared.items()
            if isinstance(value := returned(fixture), ast.Call) and not parameters_of(fixture)
            if len(fixture.body) == 1 + bool(ast.get_docstring(fixture))
        }

    @cached_property
    def arguments(self) -> dict[str, list[str]]:
        """What the suite passes under each keyword, of all that needs no variable."""
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for test in self._tests:
            for node in ast.walk(test.function):
                if (
                    not isinstance(node, ast.keyword)
                    or len(found[node.arg or ""]) >= _ARGUMENTS_A_KEYWORD
                ):
                    continue
                if all(name.id in test.module.imports for name in free_names([node.value])):
                    text = test.module.expression(node.value)
                    if len(text) <= _LONGEST_ARGUMENT and not holds_secret(text):
                        found[node.arg or ""][text] = None
        return {name: list(texts) for name, texts in found.items() if texts}

    def spellings(self, relative: str, destination: str) -> Mapping[str, ImportedName]:
        """How the file of a test imports its names, as far as the file `destination` can too."""
        path = relative.partition("::")[0]
        is_beside = PurePosixPath(path).parent == PurePosixPath(destination).parent
        found = self._module(path).spellings.items()
        return {name: how for name, how in found if is_beside or not how[0].startswith(".")}


def _example_scripts(module: Module, top: str, body: list[tuple[ast.stmt, bool]]) -> list[Script]:
    """An example's imports become part of its names, as a test's do."""
    imports = (x for x, _ in body if isinstance(x, ast.Import | ast.ImportFrom))
    own = Module("", "", "\n".join(map(ast.unparse, imports))).imports
    names = {top: qualified(top)} if top not in module.definitions else {}
    body = [pair for pair in body if not isinstance(pair[0], ast.Import | ast.ImportFrom)]
    for name in free_names(node for node, _ in body):
        name.id = (names | own).get(name.id, name.id)
    module.qualify([node for node, _ in body])
    return list(map(Script, filter(None, slices([(ast.unparse(x), y) for x, y in body]))))


def _fit(scripts: Iterable[Script]) -> list[Script]:
    """Without those that hold a secret, which varying would make hard to recognise."""
    short = (x for x in scripts if sum(map(len, x.statements)) <= _LONGEST_SCRIPT)
    return [script for script in dict.fromkeys(short) if not holds_secret(list(script.statements))]

"""Which tests spell out a text or a name. It only guides the order in which tests are tried."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from faultbook.execution.worker.messages import TestKey

# A test's text begins at the blank line before its first decorator. Parsing would cost far more.
_BETWEEN_TESTS = re.compile(r"\n\s*\n(?=[ \t]*(?:@|class |def test|async def test))")
_TEST_NAME = re.compile(r"def (test\w*)")


class Mentions:
    def __init__(self, files: Mapping[str, str], tests: Iterable[TestKey]) -> None:
        """`files` has the text of each test module, by path."""
        self._files, self._tests = files, tuple(tests)
        self._found: dict[str, tuple[TestKey, ...]] = {}

    @cached_property
    def _passages(self) -> list[tuple[str, list[TestKey]]]:
        named: dict[tuple[str, str], list[TestKey]] = {}
        for test in self._tests:
            parts = test.partition("#")[0].split("::")
            named.setdefault((parts[0], parts[-1]), []).append(test)
        return [
            (text, [test for name in names for test in named.get((path, name), ())])
            for path, whole in self._files.items()
            for text in _BETWEEN_TESTS.split(whole)
            if (names := _TEST_NAME.findall(text))
        ]

    def of(self, words: str) -> tuple[TestKey, ...]:
        """The tests that have these, as whole words."""
        if words not in self._found:
            whole = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)")
            near = (tests for text, tests in self._passages if words in text and whole.search(text))
            self._found[words] = tuple(dict.fromkeys(test for tests in near for test in tests))
        return self._found[words]

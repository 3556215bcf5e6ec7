"""Other numbers and texts to try, near the constants of a change; and plainer ones."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from random import Random

from faultbook.execution.worker.scripting.language import Script
from faultbook.search.generation.texts import Texts, tokens
from faultbook.search.scripts.sites import replaced, sites_of
from faultbook.search.scripts.versions import Constant, Version

_LONGEST = 60
_LARGEST = 10**120  # Past a googol, and far enough from the largest float to be multiplied.
_SMALL = (0, 0, 1, 1, 2, 3, -1, -1, -2, 5, 10, 100)
_PLAIN_NUMBERS = (1, 2, 0, 3, -1, 10, 100, 1000, 0.5, 1.5, -0.5)
_PLAIN_TEXTS = ("a", "b", "abc", "")
_MOST_FROM_DIFF = 6  # Of its numbers, and of its texts. Each is tried in every place of a script.
_MOST_CUTS = 10
_MOST_WORDS = 6  # Of a text, at whose edges the diff's own texts are put.
_WORD = re.compile(r"""[^\s'"(){}|,]+""")
_ODD_CHARACTERS_A_POINT = 3
_NOISE = re.compile(r"\(\?[aiLmsux]+\)|\?P<\w+>|(?<=\()\?:|(?<!\[)\^|\$|\\[bAZ]")
_CLASS = re.compile(r"\[(\^?)([^]]+)\]")
_GROUP = re.compile(r"\(([^()]*)\)([?*]?)\+?")
_REPEATED = re.compile(r"(\\?.)([?*+])")
_SHORTHANDS = {r"\d": "7", r"\w": "a", r"\s": " ", r"\W": "-", r"\S": "a", r"\D": "a"}
_FOREIGN = {"k": "\u212a", "s": "\u017f", "i": "\u0131"}
"""Letters outside ASCII that are the same as these when case is ignored."""


def literal(value: object) -> str:
    return (
        f"float('{value}')"
        if isinstance(value, float) and not math.isfinite(value)
        else repr(value)
    )


def _like(old: str | bytes, texts: Iterable[str]) -> list[object]:
    return [text if isinstance(old, str) else text.encode("latin-1", "replace") for text in texts]


def _text(value: str | bytes) -> str:
    return value if isinstance(value, str) else value.decode("latin-1")


def from_diff(old: object, version: Version) -> list[object]:
    """Values in place of `old`, on and beside the diff's numbers or with its texts in them."""
    if isinstance(old, int | float) and not isinstance(old, bool):
        edges = [x for x in version.values if isinstance(x, int | float) and abs(x) < _LARGEST]
        edges = list(dict.fromkeys(x for x in edges if not isinstance(x, bool)))[:_MOST_FROM_DIFF]
        return [edge + step for edge in edges for step in (0, -1, 1)]
    if not isinstance(old, str | bytes):
        return []
    given = [_text(x) for x in version.values if isinstance(x, str | bytes) and len(x) < _LONGEST]
    given += [part for pattern in given for part in _class_members(pattern)]
    # A text is often in a language of its own, and only one of its words reaches the change.
    text = _text(old)
    words = sorted(_WORD.finditer(text), key=lambda word: -len(word[0]))[:_MOST_WORDS]
    places = dict.fromkeys([0, len(text), *(at for word in words for at in word.span())])
    parts = sorted(dict.fromkeys(filter(None, given)), key=len)[:_MOST_FROM_DIFF]
    return _like(old, [*parts, *(text[:at] + part + text[at:] for part in parts for at in places)])


def _class_members(pattern: str) -> Iterator[str]:
    """The signs in a regular expression's `[…]`, since a fix often adds or drops one."""
    for found in _CLASS.finditer(pattern):
        yield from re.sub(r"\\?\w(-\w)?|\\", "", found[2])


def special(old: object, version: Version) -> list[object]:
    """Values in place of `old` that code tends to forget."""
    found: list[object] = []
    if isinstance(old, bool):
        found = [not old]
    elif isinstance(old, int | float):
        found = [0, -1]
        if isinstance(old, float) or version.by_hand:
            found += [0.5, math.inf, -math.inf, math.nan]
    elif isinstance(old, str | bytes):
        text = _text(old)
        texts = ["", " ", text.upper(), f" {text} ", f"{text}\n", f"{text}é"]
        if re.fullmatch(r"[-+.\d]+", text):  # it is likely to be read as a number
            texts += ["0", "-1", "0.5", "inf", "nan"]
        found = _like(old, texts)
    if version.by_hand:  # `is None` is often confused with being false, either way round
        found += [0, "", False] if old is None else [None]
    return found


class Naturalness:
    """A literal is natural if the suite or the source has it, or if anybody might choose it."""

    def __init__(self, constants: Sequence[Constant]) -> None:
        own = [value for _, value in constants]
        own += [value + step for value in own if type(value) is int for step in (-1, 1)]
        plain = [*_PLAIN_NUMBERS, *_PLAIN_TEXTS, *range(10), True, False, None]
        self._known = set(
            map(repr, [*plain, *(x for x in own if type(x) is not int or x < _LARGEST)])
        )

    def learn(self, script: Script) -> None:
        self._known.update(repr(value) for line in script for _, value in sites_of(line).constants)

    def oddness(self, script: Script) -> int:
        texts = (repr(value) for line in script for _, value in sites_of(line).constants)
        return sum(1 + len(x) // _ODD_CHARACTERS_A_POINT for x in texts if x not in self._known)

    def plainer(self, line: str) -> Iterator[str]:
        """The line with one odd literal made plain, rounder or shorter.

        Natural ones stay: a reader knows "octopus" from the suite, and would not know "us".
        """
        for node, value in sites_of(line).constants:
            if repr(value) not in self._known:
                yield from (replaced(line, node, literal(x)) for x in _plainer(value))


def _plainer(value: object) -> Iterator[object]:
    if isinstance(value, int | float):
        yield from _PLAIN_NUMBERS
        for digits in (1, 2, 3) if abs(value) < _LARGEST else ():
            yield type(value)(float(f"{value:.{digits}g}"))
    elif isinstance(value, bytes):
        yield from (str(x).encode("latin-1") for x in _plainer(value.decode("latin-1")))
    elif isinstance(value, str):
        yield from _PLAIN_TEXTS
        yield from (value[: len(value) // 2], value[len(value) // 2 :])
        parts = tokens(value) if len(tokens(value)) > 1 else list(value)
        size = len(parts) // _MOST_CUTS + 1
        yield from ("".join(parts[:at] + parts[at + size :]) for at in range(0, len(parts), size))


def landmarks(constants: Sequence[Constant]) -> list[int]:
    """Small numbers, the source's own, and those that it may mean as powers of ten."""
    own = sorted({value for _, value in constants if type(value) is int and value < _LARGEST})
    powers = [factor * 10**number for number in own if 2 < number <= 100 for factor in (1, 2)]
    return list(dict.fromkeys([*range(-1, 14), *own[:30], *powers[:40]]))


def matching(pattern: str, rng: Random) -> str:
    """A text that the pattern is likely to match. A plain word comes back as it is."""

    def letter(found: re.Match[str]) -> str:
        letters = found[2].replace("\\", "").replace("-", "") or "-"
        return rng.choice([x for x in "abtx1" if x not in letters] or "_" if found[1] else letters)

    def branch(found: re.Match[str]) -> str:
        return rng.choice(found[1].split("|")) * rng.choice([1, 0 if found[2] else 1])

    text = _NOISE.sub("", pattern)
    for shorthand, example in _SHORTHANDS.items():
        text = text.replace(shorthand, example)
    text, groups = _CLASS.sub(letter, text), 1
    while groups:
        text, groups = _GROUP.subn(branch, text)
    text = _REPEATED.sub(lambda x: x[1] * rng.choice([1, 2 if x[2] == "+" else 0]), text)
    return rng.choice(text.split("|")).replace("\\", "")


class Literals:
    def __init__(self, rng: Random, constants: Sequence[Constant], version: Version) -> None:
        self._rng, near = rng, list(version.values)
        functions = {line for site in version.sites for line in site.function}
        around = [value for line, value in constants if line in functions]
        # The nearer to the change a constant stands, the more often it is drawn.
        self._circles = [near, near, around, around, [value for _, value in constants]]
        words = [x for x in [*near, *near, *around] if isinstance(x, str) and len(x) < 20]
        self._texts = Texts(rng, "abcxyzABX0123456789 ._-", words, self._whole)

    def _constant(self, kinds: tuple[type, ...]) -> object:
        found = [item for item in self._rng.choice(self._circles) if type(item) in kinds]
        return self._rng.choice(found) if found else None

    def _whole(self, old: float) -> int:
        rng, known = self._rng, self._constant((int, float))
        base = int(old) if abs(old) < _LARGEST else 0
        edge = int(known) if isinstance(known, int | float) and abs(known) < _LARGEST else base
        step, power = rng.choice([0, 0, 1, -1]), 10 ** rng.choice([1, 2, 3, 3, 6, 9, 12])
        options = [edge + step, edge + step, -edge + step, base + rng.choice([1, -1]), -base]
        options += [rng.choice(_SMALL), rng.choice(_SMALL), base * power, base // 10, power + step]
        options += [10 ** min(abs(edge), 100) + step, edge * power + step, edge + 100]
        options += [rng.randrange(14), rng.choice([1, 2, 15]) * 10 ** rng.randrange(36)]
        return rng.choice(options)

    def number(self, old: float) -> float:
        rng = self._rng
        if isinstance(old, int):
            return found if abs(found := self._whole(old)) < _LARGEST else 0
        known, whole = self._constant((float,)), float(self._whole(old))
        edge = known if isinstance(known, float) else whole
        options = [whole, whole, edge, -edge, -old, edge + 0.5, edge - 0.5, edge * 0.99999]
        options += [old / 10, old * 1000, old / 1000, 10.0 ** -min(abs(whole), 40), 0.5, 1.25]
        special = rng.choice([math.inf, -math.inf, math.nan, 0.0])
        return float(f"{rng.choice([*options, special]):.12g}")

    def text(self, old: str) -> str:
        rng, known = self._rng, self._constant((str,))
        if isinstance(known, str) and len(known) < 200 and rng.random() < 0.45:
            word = rng.choice([known, matching(known, rng), matching(known, rng)])
            word = rng.choice([word, word, word, word.capitalize(), word.upper()])
            found = rng.choice([word, word, word, old + word, word + old, f"a{word}", f"{word}s"])
        elif old and rng.random() < 0.1:
            at = rng.randrange(len(old))
            found = (
                old[:at]
                + _FOREIGN.get(old[at], "\u0663" if old[at].isdigit() else "é")
                + old[at + 1 :]
            )
        else:
            found = "" if rng.random() < 0.04 else self._texts.vary(old)
        return found if len(found) <= max(_LONGEST, len(old)) else old

    def like(self, old: object) -> str:
        """Source for another value of the same type."""
        if isinstance(old, bool):
            return repr(not old)
        if isinstance(old, int | float):
            return literal(self.number(old))
        if isinstance(old, bytes):
            return repr(self.text(old.decode("latin-1")).encode("latin-1", "replace"))
        return repr(self.text(old)) if isinstance(old, str) else repr(self._rng.choice(_SMALL))

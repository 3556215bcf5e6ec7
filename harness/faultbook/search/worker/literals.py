"""Other numbers and texts to try: those of a change, special ones, and some drawn near them."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random

from faultbook.search.scripts.versions import Target
from faultbook.search.variation.maker import Constants, ValueMaker
from faultbook.search.variation.parts import is_number
from faultbook.search.variation.shapes import Stray

_LONGEST = 60
_LARGEST = 10**120  # Past a googol, and far enough from the largest float to be multiplied.
_MOST_FROM_DIFF = 8  # Of its numbers, and of its texts. Each is tried in every place of a script.
_MOST_WORDS = 5  # Of a text, at which the diff's own texts are put.
_MOST_SIGNS = 4
_LONGEST_PATTERN, _MATCHES = 200, 4
_WORD = re.compile(r"""[^\s'"(){}|,]+""")
_NAME = re.compile(r"[A-Za-z_]\w+")
_PATTERN = re.compile(r"\[.+\]|\\[dws]|\(\?")
_NOISE = re.compile(r"\(\?[aiLmsux]+\)|\?P<\w+>|(?<=\()\?:|(?<!\[)\^|\$|\\[bAZ]")
_CLASS = re.compile(r"\[(\^?)([^]]+)\]")
_GROUP = re.compile(r"\(([^()]*)\)([?*]?)\+?")
_REPEATED = re.compile(r"(\\?.)([?*+])")
_SHORTHANDS = {r"\d": "7", r"\w": "a", r"\s": " ", r"\W": "-", r"\S": "a", r"\D": "a"}
_FOREIGN = {"k": "\u212a", "s": "\u017f", "i": "\u0131", "1": "\u0661"}
"""Characters outside ASCII that pass for these, where case is ignored or any digit will do."""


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


def _diff_texts(target: Target) -> list[str]:
    """A regular expression stands for the signs in its `[…]`, and for a text that it matches."""
    texts: list[str] = []
    for text in (_text(x) for x in target.values if isinstance(x, str | bytes) and x):
        if _PATTERN.search(text):
            signs = (re.sub(r"\\?\w(-\w)?|\\", "", found[2]) for found in _CLASS.finditer(text))
            texts += [*dict.fromkeys("".join(signs)), matching(text, Random(0))]
        else:
            texts.append(text)
    return [text for text in dict.fromkeys(texts) if 0 < len(text) < _LONGEST][:_MOST_FROM_DIFF]


class Boundaries:
    """The values that are tried in turn, for one version. Each list has its likeliest first."""

    def __init__(self, target: Target) -> None:
        self._by_hand = target.version.by_hand
        edges = [x for x in target.values if type(x) in (int, float) and isinstance(x, int | float)]
        edges = [edge for edge in edges if abs(edge) < _LARGEST][:_MOST_FROM_DIFF]
        self.numbers = list(dict.fromkeys(x + step for step in (0, -1, 1) for x in edges))
        self.texts = _diff_texts(target)

    def from_diff(self, old: object) -> list[object]:
        """On and beside the diff's numbers, or with its texts in them."""
        if isinstance(old, int | float) and not isinstance(old, bool):
            return list(self.numbers)
        if not isinstance(old, str | bytes):
            return []
        text = _text(old)
        found = [*self.texts, *(x for part in self.texts for x in (part + text, text + part))]
        if text.isdecimal():
            found += map(str, self.numbers)
        # A text is often in a language of its own, and only one of its words reaches the change.
        names = [part for part in self.texts if _NAME.fullmatch(part)]
        words = sorted(_NAME.finditer(text), key=lambda word: word[0] not in names)[:_MOST_WORDS]
        found += [text[: x.start()] + name + text[x.end() :] for x in words for name in names]
        for word in sorted(_WORD.finditer(text), key=lambda word: -len(word[0]))[:_MOST_WORDS]:
            found += [text[:at] + part + text[at:] for part in self.texts for at in word.span()]
        return _like(old, dict.fromkeys(found))

    def special(self, old: object) -> list[object]:
        """Those that code tends to forget."""
        found: list[object] = []
        if isinstance(old, bool):
            found = [not old]
        elif isinstance(old, int | float):
            found = [0, -1, old + 1, -old, 1]
            if isinstance(old, float) or self._by_hand:
                found += [0.5, math.inf, 1e20, math.nan, -math.inf, 1e15]
        elif isinstance(old, str | bytes):
            text = _text(old)
            texts = ["", text.upper(), text.lower()]
            if re.fullmatch(r"[-+.\d]+", text):  # it is likely to be read as a number
                texts += ["0", "-1", "0.5", "inf", "nan"]
            signs = list(dict.fromkeys(re.findall(r"[^\w\s]", text)))[:_MOST_SIGNS]
            texts += [text.replace(sign, "") for sign in signs]
            texts += [
                f"{text}.a",
                f"{text},",
                f" {text} ",
                " ",
                f"{text}\n",
                f"{text}é",
                f"{text}/",
            ]
            texts += [text.replace(x, twin, 1) for x, twin in _FOREIGN.items() if x in text][:1]
            texts += [f"{text}?a=1", f"{{{text}}}", f"<{text}>", f"{text}%s"] * self._by_hand
            found = _like(old, texts)
        if self._by_hand or old is None:  # `is None` is often confused with being false
            found += [0, "", False, "a", 1] if old is None else [None]
        return found

    def within(self, text: str, seen: Iterable[object]) -> Iterator[str]:
        """With a part replaced that came to the change as a value of its own."""
        for value in seen:
            part = _text(value) if isinstance(value, str | bytes) else repr(value)
            pattern = rf"(?<!\w){re.escape(part)}(?!\w)"
            if (
                part.strip()
                and part != text
                and part in text
                and (found := re.search(pattern, text))
            ):
                for new in [*self.from_diff(value)[: 3 * _MOST_FROM_DIFF], *self.special(value)]:
                    other = _text(new) if isinstance(new, str | bytes) else repr(new)
                    yield text[: found.start()] + other + text[found.end() :]


def landmarks(constants: Sequence[object]) -> list[int]:
    """Small numbers, the source's own, and those that it may mean as powers of ten."""
    own = sorted({value for value in constants if type(value) is int and value < _LARGEST})
    powers = [factor * 10**number for number in own if 2 < number <= 100 for factor in (1, 2)]
    return list(dict.fromkeys([*own[:30], *range(-1, 14), *powers[:40]]))


class Literals:
    """Random ones, for one version."""

    def __init__(self, rng: Random, near: Sequence[object], around: Sequence[object]) -> None:
        """The constants of the diff, which count three times, and those of its functions."""
        known = [*near, *near, *near, *around]
        texts = [x for x in known if isinstance(x, str) and len(x) < _LONGEST_PATTERN]
        constants = Constants(
            [x for x in known if isinstance(x, int | float) and is_number(x)],
            [text for text in texts if not _PATTERN.search(text)],
            matches=[matching(x, rng) for x in texts * _MATCHES if _PATTERN.search(x)],
        )
        self._maker = ValueMaker(constants, rng, Stray.BEYOND)

    def like(self, old: object) -> str:
        """Source for another value of the same type."""
        new = old
        with suppress(ArithmeticError, ValueError):
            new = self._maker.draw([]) if old is None else self._maker.vary(old, [])
        return literal(new if len(repr(new)) <= max(_LONGEST, len(repr(old))) else old)

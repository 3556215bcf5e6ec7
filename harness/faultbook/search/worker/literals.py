"""Other numbers and texts to try: those of a change, special ones, and some drawn near them."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from random import Random

from faultbook.search.generation.texts import Texts
from faultbook.search.scripts.versions import Target

_LONGEST = 60
_LARGEST = 10**120  # Past a googol, and far enough from the largest float to be multiplied.
_SMALL = (0, 0, 1, 1, 2, 3, -1, -1, -2, 5, 10, 100)
_MOST_FROM_DIFF = 8  # Of its numbers, and of its texts. Each is tried in every place of a script.
_MOST_WORDS = 5  # Of a text, at which the diff's own texts are put.
_MOST_SIGNS = 4
_WORD = re.compile(r"""[^\s'"(){}|,]+""")
_NAME = re.compile(r"[A-Za-z_]\w+")
_PATTERN = re.compile(r"\[.+\]|\\[dws]|\(\?")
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
    """Random ones. The odds only share out the tries: every kind keeps a fair chance."""

    def __init__(
        self, rng: Random, near: Sequence[object], around: Sequence[object], far: Sequence[object]
    ) -> None:
        """The constants of the diff, of its functions, and of their sources."""
        self._rng, self._circles = rng, [near, near, around, around, far]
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

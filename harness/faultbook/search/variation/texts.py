"""Variations of a text that tend to keep its structure: its words, numbers and brackets."""

import contextlib
import re
import string
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from random import Random

from faultbook.search.variation.scalars import tokens

_DATE = re.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}")
_PAIRS = ("()", "[]", "{}", "<>", '""', "''")
_WIDE = string.ascii_letters + string.digits + string.punctuation + " " * 12 + "\t\n\n_-.,éßÉ"


def other_day(day: date, rng: Random) -> date:
    """Mostly around the turn of a month, a leap day or a year. A datetime keeps its time."""
    year = rng.choice([day.year, day.year + rng.randint(-8, 8), rng.choice([1900, 2000, 2100])])
    first = day.replace(year, rng.choice([1, 3, rng.randint(1, 12)]), 1)
    return first + timedelta(rng.choice([-1, rng.randint(-3, 3), rng.randrange(31)]))


class Texts:
    """`alphabet` is empty where any letter will do. `words` come from the source and the checks."""

    def __init__(
        self, rng: Random, alphabet: str, words: Sequence[str], number: Callable[[int], int]
    ) -> None:
        self.rng, self.alphabet, self.number = rng, alphabet or _WIDE, number
        self.words = [word for word in words if word] or ["a"]

    def letter(self, text: str = "") -> str:
        sources = [text or self.alphabet, self.alphabet, self.rng.choice(self.words)]
        return self.rng.choice(self.rng.choice(sources))

    def fresh(self) -> str:
        rng = self.rng
        if rng.random() < 0.4:
            words = rng.choices(self.words, k=rng.choice([1, 1, 1, 2, 3, 4]))
            return rng.choice(["", "", " "]).join(words)
        letters = [self.letter() for _ in range(rng.choice([1, 2, 2, 3, 4, 8]))]
        return "".join(rng.choices(letters, k=rng.choice([0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 12])))

    def vary(self, text: str) -> str:
        rng = self.rng
        if not text or rng.random() < 0.12:
            return self.fresh()
        if (found := _DATE.search(text)) and rng.random() < 0.4:
            with contextlib.suppress(ValueError, OverflowError):
                return text.replace(found[0], str(other_day(date.fromisoformat(found[0]), rng)))
        return self._edited(text)

    def _edited(self, text: str) -> str:
        """One edit to a stretch of the text's tokens or letters."""
        rng = self.rng
        units = tokens(text) if rng.random() < 0.55 else list(text)
        start = rng.randrange(len(units))
        end = min(len(units), start + rng.choice([1, 1, 1, 2, 2, 3, len(units)]))
        before, chosen, after = map("".join, (units[:start], units[start:end], units[end:]))
        match rng.randrange(16):
            case 0 | 1:
                chosen = ""
            case 2:
                chosen *= rng.choice([2, 2, 2, 3, 4, 10])
            case 3:
                return rng.choice([self.letter(text) + text, text + self.letter(text)])
            case 4:
                chosen = rng.choice([self.letter(text) + chosen, chosen + self.letter(text)])
            case 5:
                chosen = rng.choice([chosen, ""]) + rng.choice(self.words)
            case 6:
                chosen = rng.choice([str.upper, str.lower, str.title, str.swapcase])(chosen)
            case 7:
                pairs = [pair for pair in _PAIRS if pair[0] in text + "".join(self.words)]
                chosen = rng.choice([chosen, chosen, ""]).join(rng.choice(pairs or ["  "]))
            case 8:
                return rng.choice([chosen + before + after, before + after + chosen, text + chosen])
            case 9:
                gap = rng.choice([letter for letter in text if not letter.isalnum()] or [""])
                return text + rng.choice([text[::-1], text[-2::-1], gap + text, gap + chosen])
            case 10:
                chosen = rng.choice(units)
            case 11:
                return text.replace(chosen, self._like(chosen, text))
            case _:
                chosen = self._like(units[start], text) + "".join(units[start + 1 : end])
        return before + chosen + after

    def _like(self, unit: str, text: str) -> str:
        if unit.isdecimal() and len(unit) < 20 and self.rng.random() < 0.8:
            digits = str(abs(self.number(int(unit))))
            return digits.zfill(self.rng.choice([0, len(unit), len(unit)]))
        if len(unit) == 1:
            return self.letter(text)
        return self.rng.choice([self.fresh(), self.rng.choice(self.words), unit[1:], unit[0]])

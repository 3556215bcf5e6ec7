"""Counts and scores as text, in which a part of the mutants never passes for the whole."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import click

from faultbook.mutation import stryker
from faultbook.mutation.results import DETECTED, UNDETECTED, interval, score
from faultbook.reports.text import counted

PASSED_OVER = "PassedOver"
"""In place of `Ignored`, for a mutant that was not run and so is no accepted equivalent."""
STATUS_WORDS = {
    "Killed": "killed",
    "Timeout": "timed out",
    "Survived": "survived",
    "NoCoverage": "not reached",
    "Ignored": "equivalent",
}


def percent(value: float | None) -> str:
    """Rounded down, so that a score under a threshold never looks as if it met it."""
    # The 1e-9 keeps a score that floats put a hair under a tenth from losing that tenth.
    return "no score" if value is None else f"{math.floor(value * 10 + 1e-9) / 10:.1f}%"


def shown_status(mutant: stryker.MutantEntry) -> str:
    return PASSED_OVER if stryker.is_passed_over(mutant) else mutant["status"]


@dataclass(frozen=True)
class Scorecard:
    statuses: Counter[str]
    logic: Counter[str]
    """Those of the kind `logic`; empty for a report that has no kinds."""
    total: int
    """Run or not."""
    sampled: bool = False
    """Whether those that were run were drawn by lot."""
    narrowed: bool = False
    """Whether something else was left out, such as tests or other files."""
    too_few: bool = False
    """Whether it is part of a sample that is too small for any score."""

    @classmethod
    def of(cls, file: stryker.FileEntry) -> "Scorecard":
        mutants = file["mutants"]
        logic = (mutant for mutant in mutants if "kind" in mutant and stryker.is_logic(mutant))
        total = max(file.get("totalMutants", 0), len(mutants))
        return cls(Counter(map(shown_status, mutants)), Counter(map(shown_status, logic)), total)

    @classmethod
    def joined(cls, cards: Iterable["Scorecard"], *, sampled: bool, narrowed: bool) -> "Scorecard":
        statuses, logic, total = Counter[str](), Counter[str](), 0
        for card in cards:
            statuses.update(card.statuses)
            logic.update(card.logic)
            total += card.total
        counting = sum(statuses[status] for status in DETECTED + UNDETECTED)
        too_few = sampled and counting < stryker.LEAST_SAMPLE
        return cls(statuses, logic, total, sampled, narrowed, too_few)

    @property
    def detected(self) -> int:
        return sum(self.statuses[status] for status in DETECTED)

    @property
    def undetected(self) -> int:
        return sum(self.statuses[status] for status in UNDETECTED)

    @property
    def run(self) -> int:
        return self.statuses.total() - self.statuses[PASSED_OVER] - self.statuses["Pending"]

    @property
    def is_cut_short(self) -> bool:
        return self.run < self.total

    @property
    def partial(self) -> bool:
        return self.is_cut_short or self.narrowed

    @property
    def share(self) -> str:
        return f"{self.run:,} of {counted(self.total, 'mutant')}"

    @property
    def value(self) -> float | None:
        return None if self.too_few else score(self.statuses.elements())

    @property
    def score(self) -> str:
        """Whoever shows it must also say whether it is partial."""
        return percent(self.value)

    @property
    def logic_score(self) -> str:
        """A sample has none, since it would need an interval of its own."""
        value = None if self.sampled and self.is_cut_short else score(self.logic.elements())
        return "" if value is None or self.too_few else percent(value)

    @property
    def interval(self) -> str:
        """Where the score of all lies, if a sample can tell."""
        if not (self.sampled and self.is_cut_short) or self.value is None:
            return ""
        judged = [name for name in self.statuses.elements() if name not in (PASSED_OVER, "Pending")]
        low, high = interval(judged, self.total - self.statuses[PASSED_OVER])
        return f"{percent(low)} to {math.ceil(high * 10 - 1e-9) / 10:.1f}%"

    @property
    def estimate(self) -> str:
        return self.interval and f"the score of all is {self.interval}, at 95% confidence"

    def __str__(self) -> str:
        if not self.is_cut_short:
            return f"{self.score} (partial)" if self.narrowed else self.score
        all_of_them = f"; all: {self.interval}" if self.interval else ""
        return f"{self.score} (partial: {self.share}{all_of_them})"


def worst_first(cards: Mapping[str, Scorecard]) -> dict[str, Scorecard]:
    """Files without a score come last."""

    def rank(key: str) -> tuple[bool, float, int, str]:
        card = cards[key]
        return card.value is None, card.value or 0, -card.undetected, key

    return {key: cards[key] for key in sorted(cards, key=rank)}


def total_card(report: stryker.MutationReport) -> Scorecard:
    cards = map(Scorecard.of, report["files"].values())
    sampled = report["config"].get("sampled", False)
    return Scorecard.joined(cards, sampled=sampled, narrowed=bool(report.get("omissions")))


def file_cards(report: stryker.MutationReport) -> dict[str, Scorecard]:
    """The worst first."""
    total, narrowed = total_card(report), stryker.is_narrowed(report)
    cards = {
        key: replace(
            Scorecard.of(file), sampled=total.sampled, narrowed=narrowed, too_few=total.too_few
        )
        for key, file in report["files"].items()
    }
    return worst_first(cards)


def _score_text(report: stryker.MutationReport, card: Scorecard) -> str:
    if not card.detected + card.undetected:
        return "no score"
    if card.too_few:
        return f"no score from fewer than {stryker.LEAST_SAMPLE} verdicts"
    logic = f" (logic {card.logic_score})" if card.logic_score else ""
    is_mutmuts = "scope" in report and report["scope"]["operators"] == "mutmut"
    return f"{'partial ' * card.partial}score {card.score}{logic}" + (
        " with mutmut's operators" * is_mutmuts
    )


def mutation_summary(report: stryker.MutationReport) -> str:
    card = total_card(report)
    counts = card.statuses
    parts = [f"{counts[name]:,} {word}" for name, word in STATUS_WORDS.items() if counts[name]]
    text = card.share if card.is_cut_short else counted(card.total, "mutant")
    text += f": {', '.join(parts)}" if parts else ""
    if counts[PASSED_OVER]:
        text += f"; {counts[PASSED_OVER]:,} left out by --focus"
    if counts["Pending"]:
        text += f"; {counts['Pending']:,} pending"
    if report.get("leftOut"):
        text += f"; {counted(len(report['leftOut']), 'file')} left out"
    text += f"; {_score_text(report, card)}"
    if stryker.under_threshold(report):
        text += f", under the {report['config']['failUnder']:g}% asked for"
    if card.estimate:
        text += f"; {card.estimate}"
    if refuted := stryker.refuted(report):
        text += f"; {counted(len(refuted), 'accepted equivalent')} killed"
    if report["config"].get("failOnNew"):
        new = len(stryker.new_survivors(report))
        text += f"; {counted(new, 'logic survivor')} on changed lines"
    if stryker.exit_code(report):
        return f"{click.style('FAILED', fg='red', bold=True)}  {text}"
    if report["config"].get("failOnNew"):
        return f"{click.style('PASSED', fg='green', bold=True)}  {text}"
    return text

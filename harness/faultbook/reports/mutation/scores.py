"""Counts and scores as text, in which a part of the mutants never passes for the whole."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import click

from faultbook.mutation import stryker
from faultbook.mutation.results import DETECTED, UNDETECTED, score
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

    @classmethod
    def of(cls, file: stryker.FileEntry) -> "Scorecard":
        mutants = file["mutants"]
        logic = (each for each in mutants if "kind" in each and stryker.is_logic(each))
        total = max(file.get("totalMutants", 0), len(mutants))
        return cls(Counter(map(shown_status, mutants)), Counter(map(shown_status, logic)), total)

    @classmethod
    def joined(cls, cards: Iterable["Scorecard"]) -> "Scorecard":
        statuses, logic, total = Counter[str](), Counter[str](), 0
        for each in cards:
            statuses.update(each.statuses)
            logic.update(each.logic)
            total += each.total
        return cls(statuses, logic, total)

    @property
    def detected(self) -> int:
        return sum(self.statuses[each] for each in DETECTED)

    @property
    def undetected(self) -> int:
        return sum(self.statuses[each] for each in UNDETECTED)

    @property
    def run(self) -> int:
        return self.statuses.total() - self.statuses[PASSED_OVER] - self.statuses["Pending"]

    @property
    def partial(self) -> bool:
        return self.run < self.total

    @property
    def share(self) -> str:
        return f"{self.run:,} of {counted(self.total, 'mutant')}"

    @property
    def score(self) -> str:
        """Whoever shows it must also say whether it is partial."""
        return percent(score(self.statuses.elements()))

    @property
    def logic_score(self) -> str:
        value = score(self.logic.elements())
        return "" if value is None else percent(value)

    def __str__(self) -> str:
        return f"{self.score} (partial: {self.share})" if self.partial else self.score


def estimate(low: float, high: float) -> str:
    top = math.ceil(high * 10 - 1e-9) / 10
    return f"the score of all is between {percent(low)} and {top:.1f}%, at 95% confidence"


def _score_text(report: stryker.MutationReport, card: Scorecard) -> str:
    if not card.detected + card.undetected:
        return "no score"
    if report["score"] is None:
        return f"no score from fewer than {stryker.LEAST_SAMPLE} verdicts"
    logic = f" (logic {card.logic_score})" if card.logic_score else ""
    return f"{'partial ' * (card.partial or bool(report.get('leftOut')))}score {card.score}{logic}"


def mutation_summary(report: stryker.MutationReport) -> str:
    card = Scorecard.joined(map(Scorecard.of, report["files"].values()))
    counts = card.statuses
    parts = [f"{counts[name]:,} {word}" for name, word in STATUS_WORDS.items() if counts[name]]
    text = card.share if card.partial else counted(card.total, "mutant")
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
    if "interval" in report:
        text += f"; {estimate(*report['interval'])}"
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

"""The gate's results as lines for a person."""

from collections.abc import Iterator, Sequence

import click

from faultbook.execution.observations import ObservationEntry
from faultbook.gate.entries import GateEntry, ProblemEntry, RunEntry
from faultbook.gate.report import CheckReport
from faultbook.reports.commands import with_options
from faultbook.reports.text import counted, lines, printable, table
from faultbook.values.display import one_line, show
from faultbook.values.plain import decode

_COLOURS = {"verified": "green", "sealed": "green", "unchanged": "green", "unproven": "yellow"}
_MAX_ROWS = 12


def observation_row(observation: ObservationEntry, width: int = 48) -> list[str]:
    """Check, actual, expected and outcome."""
    outcome, expected = observation.get("outcome"), observation["expected"]
    actual = show(decode(observation["actual"]), width)
    if outcome:
        actual = observation["detail"].strip().partition("\n")[0][: 2 * width]
    wanted = show(decode(expected), width)
    if isinstance(expected, dict) and list(expected) in (["raises"], ["raises", "message"]):
        wanted = f"raises {expected['raises']}"
    elif isinstance(expected, dict) and list(expected) == ["ensures"]:
        wanted = one_line(f"ensures {expected['ensures']}", width)
    verdict = "passed" if observation["passed"] else outcome or "failed"
    return [observation["check"], actual, wanted, verdict]


def observation_table(observations: Sequence[ObservationEntry], indent: str = "") -> list[str]:
    """A long table keeps to the checks that failed."""
    rows = list(observations)
    if len(rows) > _MAX_ROWS:
        rows = ([row for row in rows if not row["passed"]] or rows)[:_MAX_ROWS]
    shown = table(
        ["check", "actual", "expected", "outcome"], list(map(observation_row, rows)), indent
    )
    for row in rows:
        if "reason" in row:
            shown += lines(f'"{row["check"]}": {row["reason"]}', indent)
    hidden = len(observations) - len(rows)
    if hidden:
        shown.append(f"{indent}… and {counted(hidden, 'more check')}")
    return shown


def entry_name(entry: GateEntry) -> str:
    """Of a case or a named mutant."""
    if "id" in entry:
        return entry["id"] or entry["path"]
    return f"{entry['path']}::{entry['name']}" if entry["name"] else entry["path"]


def message_lines(path: str, problem: ProblemEntry) -> Iterator[str]:
    place = ":".join(str(part) for part in (path, problem.get("line")) if part)
    prefix = "" if problem["code"] == "invalid" else f"{place}: {problem['code']}: "
    message = with_options(problem["message"])
    if "relapse" in problem:  # the news comes first, and then the check that shows it
        news, _, message = message.partition("\n")
        yield from (click.style(line, bold=True) for line in lines(news, "  "))
    yield from lines(prefix + message, "  ")


def problem_lines(entry: GateEntry) -> Iterator[str]:
    """What went wrong, each problem with the run that shows it."""
    ran = entry["runs"] if "id" in entry else []
    runs: dict[object, RunEntry] = {(run["implementation"], run["variant"]): run for run in ran}
    shown = set()
    bug_is_back = any("relapse" in problem for problem in entry["problems"])
    for problem in entry["problems"]:
        if bug_is_back and problem["code"] == "stale-edit":
            continue  # the edits will fit again once the code is mended
        yield from message_lines(entry["path"], problem)
        name = problem.get("implementation")
        if name not in shown and (run := runs.get((name, problem.get("variant")))):
            shown.add(name)
            yield from observation_table(run["observations"], "    ")


def note_lines(entry: GateEntry) -> list[str]:
    notes = entry["notes"] if "id" in entry else []
    return [f"note: {printable(with_options(note))}" for note in notes]


def entry_lines(entry: GateEntry, word: str | None = None) -> Iterator[str]:
    """`word` replaces the verdict."""
    word = word or entry["verdict"]
    status = click.style(f"{word:<9}", fg=_COLOURS.get(word, "red"))
    yield f"{status} {printable(entry_name(entry))}  {printable(entry.get('title') or '')}".rstrip()
    yield from problem_lines(entry)
    yield from (f"  {line}" for line in note_lines(entry))


def relapse_lines(report: CheckReport) -> Iterator[str]:
    """Said again at the end, where a long run's reader looks first."""
    for entry in report.cases() if report.exit_code else ():
        for problem in entry["problems"]:
            if "relapse" in problem:
                news = problem["message"].partition("\n")[0]
                yield click.style(printable(f"{entry_name(entry)}: {news}"), fg="red")


def verdict_counts(report: CheckReport) -> str:
    parts = [f"{count:,} {verdict}" for verdict, count in sorted(report.verdicts.items())]
    text = f"{counted(report.verdicts.total(), 'case')}{': ' if parts else ''}{', '.join(parts)}"
    if report.mutants:
        held = sum(entry["verdict"] == "verified" for entry in report.mutants)
        text += f"; {held} of {counted(len(report.mutants), 'named mutant')} verified"
    return text


def summary(report: CheckReport) -> str:
    text = verdict_counts(report)
    if report.exit_code:
        return f"{click.style('FAILED', fg='red', bold=True)}  {text}"
    return f"{click.style('PASSED', fg='green', bold=True)}  {text}"

"""Reading a mutation report in tests."""

DETECTED = ("Killed", "Timeout")
# Enough work, on a fast machine too, that skipping a check is thought worthwhile.
BURN = "sum(range(1_500_000))  # pragma: no mutate"


def mutate(project, *arguments, code=0, **options):
    return project.run("mutate", "--json", "-", *arguments, code=code, **options).json


def mutants(report):
    return [mutant for file in report["files"].values() for mutant in file["mutants"]]


def statuses(report):
    return {mutant["id"]: mutant["status"] for mutant in mutants(report)}


def mutated(source, mutant):
    """The mutant's text, by the report's own rule."""
    rows = source.split("\n")
    start, end = (
        sum(len(row) + 1 for row in rows[: place["line"] - 1]) + place["column"] - 1
        for place in (mutant["location"]["start"], mutant["location"]["end"])
    )
    return source[:start] + mutant["replacement"] + source[end:]


def status_of(report, text):
    """Of the one mutant whose text holds `text`."""
    (status,) = (
        mutant["status"]
        for file in report["files"].values()
        for mutant in file["mutants"]
        if text in mutated(file["source"], mutant)
    )
    return status

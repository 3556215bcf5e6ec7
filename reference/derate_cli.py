"""The command `python -m reference.derate`."""

from pathlib import Path

import click

from reference import derate
from reference import derate_study as study
from reference.planar_command import OUTPUT, Command, write_csv

SCENARIOS = {"example": study.example, "counterexample": study.counterexample}


@click.command(cls=Command)
@click.argument("part", type=click.Choice([*SCENARIOS, "sweep"]), required=False)
@click.option("--csv", type=OUTPUT, help="Write one row a scenario.")
@click.option("--plot", type=OUTPUT, help="Draw σ_min over time, or the sweep's least values.")
@click.option(
    "--speed-form",
    type=click.Choice(derate.SPEED_FORMS),
    default="clock",
    show_default=True,
    help="Whether the speed derate slows the path's clock, or scales only the commanded twist.",
)
def main(part: str | None, csv: Path | None, plot: Path | None, speed_form: str) -> None:
    """Compare the least σ_min of a two-link arm under no, gain and speed derating.

    With no argument, runs the example and the counterexample.
    """
    if part == "sweep":
        outcomes = study.sweep(speed_form)
        click.echo(f"{len(outcomes)} scenarios, {len(outcomes) * len(derate.MODES)} runs")
        for verdict, count in study.tally(outcomes).items():
            click.echo(f"{verdict}: {count}")
    else:
        runs = {name: list(SCENARIOS[name](speed_form)) for name in ([part] if part else SCENARIOS)}
        outcomes = []
        for name, states in runs.items():
            found = study.Outcome({"scenario": name}, *derate.lowest_sigma(states).tolist())
            sigmas = ", ".join(f"{mode} {getattr(found, mode):.3f}" for mode in derate.MODES)
            click.echo(f"{name}: {sigmas}")
            outcomes.append(found)
    if csv:
        _write(csv, outcomes)
    if plot:
        from reference import derate_plots

        if part == "sweep":
            derate_plots.plot_sweep(outcomes, plot)
        else:
            derate_plots.plot_runs(runs, plot)


def _write(path: Path, outcomes: list[study.Outcome]) -> None:
    names = dict.fromkeys(name for outcome in outcomes for name in outcome.settings)
    rows = (
        [*map(found.settings.get, names), found.none, found.gain, found.speed, found.verdict]
        for found in outcomes
    )
    write_csv(path, [*names, *(f"sigma_{mode}" for mode in derate.MODES), "verdict"], rows)


if __name__ == "__main__":
    main()
